/* Reads the shape of a SKILL.md. It looks at lines rather than building a Markdown tree, which
 * would take several times as long as the scan itself. */
#pragma once

#include "record/skill_outline.h"

/* Fills in all but `front_matter` and `has_valid_name`. Gives the first top-level heading, which
 * the caller frees, or NULL. */
char *outline_read(SkillOutline *outline, const json_t *fields, const char *body, size_t length);

/* `folder` is NULL when the skill has no folder of its own to be named after. */
gboolean outline_name_is_valid(const char *name, const char *folder);
