/* Where clients keep a person's own servers, skills and hooks, on Linux, macOS and Windows. */
#pragma once

#include "formats/project/client_files.h"

/* The files and folders to read, from the home folder. A star stands for part of a name. The caller
 * frees. */
GStrv home_places(void);

/* The row for a file that has no counterpart in a project, or NULL. */
const ClientFile *home_file_of(const char *path);

/* A variable that moves one of those places, or a folder above some. */
typedef struct {
    const char *variable;
    const char *below; /* what is added to its value; may be NULL */
    const char *usual; /* from the home folder */
} HomeMover;

/* Ended by {0}. */
extern const HomeMover home_movers[];
