/* One command, while its words are being read into a Launch. */
#pragma once

#include "formats/project/launch.h"
#include "formats/project/launch_options.h"

#define READING_MAX_DEPTH 12

typedef struct Reading Reading;
struct Reading {
    Launch *launch;
    CommandFolders where;
    const char *input;
    int depth;
    /* Reads a command that this one runs. */
    void (*read_inner)(const Reading *outer, char **words);
    char **rest;
    GPtrArray *texts; /* owns the folders that it moves to */

    const OptionSet *options;
    PackageEcosystem ecosystem;
    SyntaxLanguage language;
    const char *registry, *other_source;
    const char *tag;
    gboolean chooses_otherwise; /* than by the newest release that fits */
    const char *entry;          /* the program that a container starts */
    gboolean names_package;     /* so its operand is a program */
    const Package *named;
    gboolean has_code;     /* an option gave what to run */
    gboolean may_be_value; /* the last operand followed an option that is not known */
};

void reading_refer(const Reading *reading, ReferenceKind kind, const char *name);

/* Each reads what the command runs in its turn. The last is `program` with the words that remain.
 */
void reading_run_line(const Reading *reading, const char *line);
void reading_run_windows_line(const Reading *reading, const char *line);
void reading_run_words(const Reading *reading, char **words);
void reading_run_rest(const Reading *reading, const char *program);

/* Gives the package, borrowed, or NULL when the word is a path or is not known. */
const Package *reading_add_package(const Reading *reading, const char *word);

void reading_take_variable(const Reading *reading, const char *assignment);
void reading_take_option(Reading *reading, OptionRole role, const char *value);
void reading_move(Reading *reading, const char *folder);

/* Takes the options up to the next operand, and that. NULL when none is left to read. */
const char *reading_next_operand(Reading *reading);

/* The next operand, passing over what may be an option's value unless it is one of `wanted`. */
const char *reading_next_verb(Reading *reading, const char *wanted);
