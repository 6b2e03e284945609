/* The YAML between the `---` lines at the top of a SKILL.md. */
#pragma once

#include "record/skill_outline.h"

typedef struct {
    FrontMatterState state;
    json_t *fields; /* an object in which every scalar is text; the caller unrefs */
    size_t body_offset;
} FrontMatter;

/* `text` is valid UTF-8. Where the YAML is broken, its `key: value` lines are still read. */
FrontMatter front_matter_read(const char *text, size_t length);
