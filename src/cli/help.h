/* --help, from the table of commands. */
#pragma once

#include "cli/command.h"

/* Every command, or those whose first word is `family`. */
void help_print_overview(const char *family);
void help_print_command(const Command *command);
