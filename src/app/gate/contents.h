/* Reads, hashes and scans what a project's uses pin or say, on all processors. */
#pragma once

#include "app/gate/project.h"

/* `pins_prose` adds the digest of each instruction file to its pin. */
void project_read_contents(Project *project, const Scanner *scanner, gboolean pins_prose);
