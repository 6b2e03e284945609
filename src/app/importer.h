/* An importer reads one format for `assay import` and hands each entry to import_add(). */
#pragma once

#include "app/import.h"

#include <stdio.h>

typedef struct {
    const char *path;
    gboolean is_folder;
    /* A text file as seekable UTF-8, at its start; NULL for a folder or a file that is not text. */
    FILE *text;
    /* The member names of the first JSON object in the file, as keys; NULL when it is not JSON.
     * For a top-level array, those of its first element. */
    const json_t *first_members;
} ImportSource;

typedef struct {
    const char *name;
    gboolean (*recognises)(const ImportSource *source);
    gboolean (*read)(Import *import, const ImportSource *source, GError **error);
} Importer;

/* Whatever none of them recognises is read as a roster. */
extern const Importer *const importers[];
