/* --help, from the table of commands. */
#pragma once

#include "cli/command.h"

/* One screen: the commands that each kind of user needs first. */
void help_print_overview(void);

/* Every command, or those whose first word is `family`. */
void help_print_commands(const char *family);
void help_print_command(const Command *command);

enum {
    GROUP_COUNT = GROUP_OPERATE + 1
};

extern const char *const group_titles[GROUP_COUNT];

/* "assay state ID STATE --reason TEXT". The caller frees. */
char *help_usage(const Command *command);
