/* A waiver as it is written, in a policy or in a file for a scan:
 *
 *     [waiver NAME]           or [waive RULE], which covers that rule wherever it is found
 *     covers = RULE, CODE
 *     reason = TEXT
 *
 * It may also have an owner, an expiry and the conditions of record/waiver.h. */
#pragma once

#include "base/ini.h"
#include "record/waiver.h"

gboolean section_is_waiver(const Section *section);

/* On failure `*line` is the one at fault. The caller frees. */
MUST_CHECK Waiver *waiver_from_section(const Section *section, guint *line, GError **error);
