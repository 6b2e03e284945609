/* The folder that an export writes. It keeps a list of its own files there, so that the next export
 * can remove those which are no longer public and leave everything else alone. Threads may
 * share it. */
#pragma once

#include "base/error.h"

typedef struct SiteFolder SiteFolder;

/* Makes the folder if need be. One that has files but no earlier export is refused. */
MUST_CHECK SiteFolder *site_folder_open(const char *path, GError **error);
void site_folder_free(SiteFolder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SiteFolder, site_folder_free)

/* Whether `name` is a relative path that stays inside the folder and that a disk can hold. */
gboolean site_file_name_is_safe(const char *name);

/* TRUE for the first caller with that name, who is to make the file if there is one. */
gboolean site_folder_claim(SiteFolder *folder, const char *name);

/* Claims an earlier export's file and leaves it as it is. */
MUST_CHECK gboolean site_folder_keep(SiteFolder *folder, const char *name, gint64 bytes,
                                     GError **error);

/* Over an earlier export it replaces the file whole, so that a server never reads half. */
MUST_CHECK gboolean site_folder_write(SiteFolder *folder, const char *name, GBytes *content,
                                      GError **error);

typedef struct {
    gint64 files, bytes, removed;
} SiteCounts;

/* Removes what earlier exports wrote and this one did not. */
MUST_CHECK gboolean site_folder_finish(SiteFolder *folder, SiteCounts *counts, GError **error);
