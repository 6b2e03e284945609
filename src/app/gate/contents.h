/* Reads, hashes and scans what a project's uses pin or say, on all processors. */
#pragma once

#include "app/gate/skills.h"

/* `pins_prose` adds the digest of each instruction file to its pin. `ahead` has been stopped, or is
 * NULL. */
void project_read_contents(Project *project, const SkillsAhead *ahead, gboolean pins_prose);
