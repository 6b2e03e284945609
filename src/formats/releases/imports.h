/* Which file of a package an import names. */
#pragma once

#include "formats/skills/skill.h"

typedef struct FileIndex FileIndex;

/* Borrows the list of SkillFile. The caller frees. */
FileIndex *file_index_new(const GPtrArray *files);
void file_index_free(FileIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileIndex, file_index_free)

/* Both give NULL for a file that the package lacks. */
const SkillFile *file_index_find(const FileIndex *index, const char *path);
const SkillFile *file_index_resolve(const FileIndex *index, const char *from, const char *specifier,
                                    gboolean is_python);

/* What a file's text seems to import, or to name by a relative path. The caller unrefs the list of
 * texts. */
GPtrArray *file_imports(const SkillFile *file);

gboolean file_is_python(const SkillFile *file);
