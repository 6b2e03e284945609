/* The titles and summaries that a skill gives of itself. */
#pragma once

#include "formats/skills/skill.h"

enum {
    MAX_TITLE_CHARACTERS = 200,
    MAX_SUMMARY_CHARACTERS = 1024,
};

/* {LANGUAGE: {title, summary}}: its description under the language that it is in, and any
 * translation in a field such as `description_zh-Hant` or `metadata.title-ja`. The caller unrefs.
 */
json_t *skill_own_texts(const Skill *skill);

/* On one line, and cut to the limit. The caller frees. */
char *text_as_line(const char *text, size_t max_characters);
