/* From the words of a command line to a command, its arguments and its options. */
#pragma once

#include "cli/command.h"

/* Accepted before and after any command; ended by {0}. */
extern const Option global_options[];

typedef struct {
    const Command *command; /* NULL when the words name none */
    char *family;           /* "review", when they name only the first word of several commands */
    GPtrArray *arguments;   /* borrowed from argv; NULL follows the last */
    json_t *options;        /* by name, a list of the values given */
} CommandLine;

void command_line_clear(CommandLine *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CommandLine, command_line_clear)

/* `words` leaves out the program's name. `help WORDS` is read as `WORDS --help`. */
MUST_CHECK gboolean command_line_parse(CommandLine *line, char **words, GError **error);

/* Whether the command has as many arguments as it needs, and its required options. */
MUST_CHECK gboolean command_line_check(const CommandLine *line, GError **error);

/* NULL when there is none. */
const Command *command_named(const char *name);

gboolean command_is_in_family(const Command *command, const char *family);
