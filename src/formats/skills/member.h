/* What the folder walk and the archive reader share: the files that make up a SkillSource. */
#pragma once

#include "formats/skills/search.h"

typedef struct {
    char *path;     /* within the skill */
    char *location; /* on disk; NULL when `bytes` is given */
    GBytes *bytes;
    size_t size;
    gboolean is_link; /* `bytes` is its target */
    gboolean is_executable;
} Member;

SkillSearch *skill_search_new(void);
void skill_search_sort(SkillSearch *search);

/* The search owns the result. */
SkillSource *skill_search_add(SkillSearch *search, const char *searched, const char *relative_path);

gboolean is_manifest_name(const char *name);

/* Version control's and the Finder's own files, which are no part of a skill. */
gboolean is_housekeeping_name(const char *name);

/* Source maps and type declarations, which are large and which nothing runs. */
gboolean is_inert_name(const char *name);

/* Whether a link at `path` could lead out of the folder to which `path` is relative. */
gboolean link_leaves(const char *path, const char *target);

/* The part of a searched path that lies below the skill's folder, which must hold it. */
const char *source_inner_path(const SkillSource *source, const char *path);

/* Adds a copy of `member`, or a gap when it passes a limit or is a link that leaves the skill. */
void source_add(SkillSource *source, const Member *member);

void gaps_add_too_large(GPtrArray *gaps, const char *file);

#define TOO_DEEP "it is nested deeper than the limit of " G_STRINGIFY(SEARCH_MAX_DEPTH) " folders"

/* Each fills `search`. The descriptor stays the caller's. */
void search_folder(SkillSearch *search, int descriptor, const char *path, gboolean follows_skills);
void search_archive_file(SkillSearch *search, int descriptor, const char *path);

/* As package_search_archive(), but a single compressed file counts as an archive of itself. */
SkillSearch *nested_search_archive(GBytes *archive, const char *name);
