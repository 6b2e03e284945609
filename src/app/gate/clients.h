/* Finds what the project's clients are told to use. */
#pragma once

#include "app/gate/project.h"

/* Adds a use for each server, hook, plugin, setting, instruction file and skill, and follows its
 * commands. What they pin is read later. */
void project_read_clients(Project *project);
