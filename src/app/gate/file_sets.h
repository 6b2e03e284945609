/* The project's files that a use pins. */
#pragma once

#include "app/gate/project.h"

/* A larger script is a bundle: it is scanned by itself, and its imports are not followed. */
#define MAX_FOLLOWED_BYTES ((size_t)256 * 1024)

/* `paths` is a set of files in the tree. */
void use_add_files(Project *project, Use *use, GTree *paths);
void use_add_data(Project *project, Use *use, GTree *paths);

/* All in a folder but prose, pictures, skills and what is pinned by its content elsewhere. FALSE
 * when the use has it already. */
gboolean use_add_folder(Project *project, Use *use, const char *folder);

/* Reads, hashes and scans its files. Any thread may call it. */
void file_set_read(FileSet *set, const Project *project);

/* The bytes that a file's digest is of; NULL when it cannot be read or is too large. Any thread may
 * call it. The caller unrefs. */
GBytes *project_file_content(const Project *project, const char *path);
