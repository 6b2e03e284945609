/* Where a home folder's places really are, once variables such as CODEX_HOME have moved some. */
#pragma once

#include "formats/project/client_files.h"

typedef struct {
    char *path;        /* from the root */
    const char *usual; /* from the home folder; "" for that folder itself */
} HomePlace;

/* Of HomePlace, the home folder first. Only this user's own has others. `*root` is that folder, or
 * the nearest above it that holds them all. The caller frees both. */
GArray *home_places_find(const char *folder, char **root);

/* As client_file_of(), for a path from that root. */
const ClientFile *home_places_file_of(const GArray *places, const char *path,
                                      size_t *folder_length);
