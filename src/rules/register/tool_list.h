/* What identifies an MCP tool list, and how two lists differ. `tools` is the JSON array that
 * tools/list returns. The order of tools, of keys and of a schema's `required` names is ignored. */
#pragma once

#include "base/digest.h"
#include "base/word_diff.h"

/* The SHA-256 of the list's RFC 8785 form, with the tools sorted by name. */
Digest tool_list_digest(const json_t *tools);

/* The list in the order that is hashed. The caller unrefs. */
json_t *tool_list_canonical(const json_t *tools);

/* A list of changes, which is empty exactly when the digests are equal:
 *     {tool, change: "added" | "removed" | "changed", path, before, after}
 * `path` is a place in the tool, such as "inputSchema.properties.to.description", or null for the
 * whole tool. The caller unrefs. */
json_t *tool_list_difference(const json_t *before, const json_t *after);

/* The same, with the instructions as a tool named "(server)". */
json_t *server_text_difference(const json_t *old_tools, const char *old_instructions,
                               const json_t *tools, const char *instructions);

/* The words of one change, as word_diff() gives them; none for a removed tool. The caller unrefs.
 */
GArray *tool_change_spans(const json_t *change);

/* One change, whole, as a line that is safe at a terminal. The caller frees. */
char *tool_change_describe(const json_t *change);
