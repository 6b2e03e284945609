/* --help, from the table of commands. */
#pragma once

#include "cli/command.h"

/* Every command, or those whose first word is `family`. */
void help_print_overview(const char *family);
void help_print_command(const Command *command);

enum {
    GROUP_COUNT = GROUP_OPERATE + 1
};

extern const char *const group_titles[GROUP_COUNT];

/* "assay state ID STATE --reason TEXT". The caller frees. */
char *help_usage(const Command *command);
