/* Finds the skills in a folder, a single file or an archive. A skill is a folder that holds a
 * SKILL.md, with everything below it. Nothing is written to disk. */
#pragma once

#include "base/error.h"

#define MEBIBYTE ((size_t)1024 * 1024)

/* Passing a limit is never an error: it leaves a gap, and the scan is then incomplete. */
#define SKILL_MAX_FILE_BYTES (8 * MEBIBYTE)
#define SKILL_MAX_BYTES (48 * MEBIBYTE) /* of one skill, and of all the skills in one archive */
#define SKILL_MAX_FILES 5000
#define PACKAGE_MAX_FILES 20000
#define SEARCH_MAX_DEPTH 32
#define ARCHIVE_MAX_ENTRIES 100000
#define ARCHIVE_MAX_SKILLS 5000
#define ARCHIVE_MAX_UNPACKED_BYTES (256 * MEBIBYTE) /* skills or not */

/* Something that was not read. */
typedef struct {
    char *file;
    char *reason;
} Gap;

/* An empty list that owns its gaps. The caller unrefs. */
GPtrArray *gaps_new(void);
void gaps_add(GPtrArray *gaps, const char *file, const char *format, ...) G_GNUC_PRINTF(3, 4);
void gaps_add_all(GPtrArray *gaps, const GPtrArray *more);

/* A skill that was found; skill_read reads it. */
typedef struct {
    char *path;           /* to show: the searched path and `relative_path` */
    char *relative_path;  /* of its folder, below what was searched; "" for the top */
    char *archive;        /* the name of the archive that holds it, or NULL */
    const char *encoding; /* of its files that are not Unicode, or NULL; borrowed */
    gboolean is_single_file;
    gboolean is_package;
    size_t bytes;       /* that reading it will take */
    GPtrArray *members; /* private to this folder */
    GPtrArray *gaps;
} SkillSource;

typedef struct {
    GPtrArray *sources; /* of SkillSource, in order of path */
    GPtrArray *gaps;    /* places where a skill may have been missed */
} SkillSearch;

void skill_search_free(SkillSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SkillSearch, skill_search_free)

/* `path` is a folder, a zip or tar archive, or any text file, which counts as a skill of one file.
 * Fails only when it cannot be opened. The caller frees. */
MUST_CHECK SkillSearch *skill_search_path(const char *path, GError **error);

/* Gives each source the value of --encoding, which must outlive the search. */
void skill_search_set_encoding(SkillSearch *search, const char *encoding);

/* The same for a path that the user names, where a skill directly in it may be a link to a folder
 * or to a SKILL.md elsewhere. No link inside a skill is followed. */
MUST_CHECK SkillSearch *skill_search_own_path(const char *path, GError **error);

/* Whether skill_search_path() would unpack it. */
gboolean skill_path_is_archive(const char *path);

/* A zip or tar archive in memory, compressed or not; `name` stands for it in paths. A damaged one
 * leaves a gap. A repository's tarball keeps its top folder in `relative_path`. The caller frees.
 */
SkillSearch *skill_search_archive(GBytes *archive, const char *name);

/* Each gives one source that holds a whole package, skill or not, less its source maps and type
 * declarations. What was installed into a folder is left out too. The caller frees. */
SkillSearch *package_search_archive(GBytes *archive, const char *name);
MUST_CHECK SkillSearch *package_search_folder(const char *path, GError **error);
