/* The tools that a release's source declares, as a bound on what the running server may list. */
#pragma once

#include "record/release.h"

/* {tools, instructions}; NULL when `contents` is, or declares no tool. The caller unrefs. */
json_t *declared_list_of(const ReleaseContents *contents);

/* Whether the list has a tool of that name, and the live one adds no words and no parameter to it.
 * An SDK reflows text and writes the schema itself, so the two are never equal. */
gboolean declared_list_has(const json_t *declared, const json_t *tool);

/* The same for the server's instructions. Those that were not read bound nothing. */
gboolean declared_list_has_instructions(const json_t *declared, const char *text);
