/* The hosts and mail addresses that code spells out, whatever it then does with them. */
#pragma once

#include "formats/skills/skill.h"

/* Adds to a set of ReleaseTrait. */
void addresses_add(GTree *traits, const SkillFile *file);
