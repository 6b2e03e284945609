/* What the quality score needs to know about a skill's SKILL.md. It is recorded with a scan, so
 * that the score can be recomputed without the file. */
#pragma once

#include "base/json.h"

typedef enum {
    FRONT_MATTER_MISSING,
    FRONT_MATTER_BROKEN, /* not valid YAML; what could be read of it was */
    FRONT_MATTER_VALID,
} FrontMatterState;

/* How plainly a skill states something. */
typedef enum {
    STATED_NOWHERE,
    STATED_IN_PASSING,
    STATED_UNDER_A_LABEL, /* a heading, a bold label or a field of its own */
} Statement;

typedef struct {
    FrontMatterState front_matter;
    gboolean has_valid_name;
    guint description_length; /* in characters */
    gboolean says_when_to_use;
    guint headings, steps, list_items, code_blocks;
    guint lines, words; /* of the body; two Chinese or Japanese characters count as a word */
    Statement inputs, outputs, examples;
} SkillOutline;

/* The caller unrefs. */
json_t *skill_outline_json(const SkillOutline *outline);
SkillOutline skill_outline_from_json(const json_t *object);
