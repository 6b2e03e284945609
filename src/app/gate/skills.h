/* Reads, hashes and scans a project's skills. */
#pragma once

#include "app/gate/project.h"

/* Skills depend on nothing that the clients' files say, so spare processors read them meanwhile. */
typedef struct SkillsAhead SkillsAhead;

/* Once the project's exclusions are set. The caller frees. */
SkillsAhead *skills_ahead_start(const Project *project);
void skills_ahead_stop(SkillsAhead *ahead);
void skills_ahead_free(SkillsAhead *ahead);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkillsAhead, skills_ahead_free)

/* Fills a skill's pin and findings. `ahead` has been stopped, or is NULL. */
void use_read_skill(Use *use, const Project *project, const SkillsAhead *ahead);
