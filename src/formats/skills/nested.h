/* Archives among a skill's or a package's files. */
#pragma once

#include "formats/skills/skill.h"

#define NESTED_MAX_DEPTH 3
#define NESTED_MAX_ARCHIVES 16

/* The files of every archive among `files`, and of those inside them, named as in "a.zip/b.py".
 * Together they have the limits of one skill, and what is not read is added to `gaps`. Both lists
 * hold SkillFile. The caller unrefs. */
GPtrArray *nested_files(const GPtrArray *files, GPtrArray *gaps);
