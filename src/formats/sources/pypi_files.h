/* The files that a Python index lists for a project. */
#pragma once

#include "base/json.h"

typedef struct {
    char *name, *version;
    char *url;    /* perhaps relative */
    char *sha256; /* NULL when it gives none */
    gboolean is_yanked;
    Instant uploaded_at;
} IndexFile;

/* Both give a list of IndexFile, without those whose names give no version of the project. The
 * JSON is that of the simple API or of PyPI's own. The caller unrefs. */
GPtrArray *index_files_of_json(const json_t *listing, const char *project);
GPtrArray *index_files_of_page(const char *page, const char *project);
