/* What a skill needs in order to be ranked, and its quality under the same settings. */
#pragma once

#include "record/entry.h"
#include "rules/skills/quality.h"
#include "settings/settings.h"

enum {
    MAX_LANGUAGES = 24
};

typedef struct {
    const char *languages[MAX_LANGUAGES]; /* tags of base/language.h, each once */
    guint language_count;
    int min_quality;
    gboolean needs_source;
} Requirements;

Requirements requirements_from(const Settings *settings);

QualityInput skill_quality_input(const Entry *entry, const Requirements *requirements);

/* -1 until its content has been read. */
int skill_quality(const Entry *entry, const Requirements *requirements);

/* Whether it is bilingual, enrichment-ready and good enough. Being public is a separate matter. */
gboolean skill_is_eligible(const Entry *entry, const Requirements *requirements);

/* [{id, lack, remedy}], which is empty for an eligible skill. The ids are "scan", "source",
 * "text:LANGUAGE" and "quality". The caller unrefs. */
json_t *skill_lacks(const Entry *entry, const Requirements *requirements);
