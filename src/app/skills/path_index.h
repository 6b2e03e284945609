/* Finds a skill from a path as an operator would write it: absolute, relative to here or to the
 * table that names it, or only its last parts, with or without SKILL.md. */
#pragma once

#include "app/app.h"

typedef struct PathIndex PathIndex;

/* Of every skill, public or not. The caller frees. */
MUST_CHECK PathIndex *path_index_new(App *app, GError **error);
void path_index_free(PathIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PathIndex, path_index_free)

/* The one skill's id, borrowed from the index. `repo`, which may be NULL, tells apart skills at the
 * same path in several repositories. */
MUST_CHECK const char *path_index_find(const PathIndex *index, const char *path, const char *repo,
                                       const char *table_path, GError **error);

/* With forward slashes, and without a leading "./", a final slash or SKILL.md. The caller frees. */
char *skill_path_tidy(const char *path);
