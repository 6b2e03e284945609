/* A skill's quality, from 0 to 100, and where each point came from. */
#pragma once

#include "record/skill_outline.h"

typedef struct {
    SkillOutline outline;
    gboolean has_source, has_revision, has_licence, has_author;
    guint languages_wanted;
    guint languages_complete; /* those of the wanted in which it has a title and a summary */
} QualityInput;

int quality_score(const QualityInput *input);

/* {score, groups: [{id, title, points, maximum, parts: [{id, points, maximum, rule}]}]}, where
 * `rule` says in words how the part is scored. For a zeroed input this is the method itself.
 * The caller unrefs. */
json_t *quality_explain(const QualityInput *input);
