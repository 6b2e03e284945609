/* A local program that an operator has asked Assay to start. */
#pragma once

#include "base/error.h"

typedef struct {
    GPid pid; /* and the id of its process group */
    int input, output, log;
    char *home;
} Program;

/* The program sees PATH, a locale, an empty home folder and `environment`, which may be NULL.
 * `input` is a socket, so that writing to a program that has ended need raise no signal. */
MUST_CHECK Program *program_start(const char *const *command, const char *const *environment,
                                  GError **error);

/* How it ended, such as "with status 1", or NULL if it outlasts a short wait. The caller frees. */
char *program_ending(const Program *program);

/* Closes its input, then terminates and kills its process group, and removes its home. */
void program_stop(Program *program);
