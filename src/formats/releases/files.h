/* The files of one package, by their paths as installed. Nothing is written to disk. */
#pragma once

#include "formats/skills/skill.h"

#define PACKAGE_MAX_ARCHIVE_BYTES (64 * MEBIBYTE)

/* A tarball, a wheel or a bundle. What cannot be read is a gap. The caller frees both results. */
Skill *package_files_of_archive(GBytes *archive, const char *name);
MUST_CHECK Skill *package_files_of_folder(const char *path, GError **error);

/* Whether the file's name is that of a package's archive. */
gboolean package_is_archive_name(const char *path);

/* Three lists that borrow a package's SkillFile. Its documents are in none of them. */
typedef struct {
    GPtrArray *own;     /* its code, and whatever that code or its manifest names */
    GPtrArray *aside;   /* tests, examples and scripts that nothing else in it names */
    GPtrArray *bundled; /* the code of other packages that it carries */
} PackageParts;

/* `named` is the text of the manifest's entry points and install steps. */
PackageParts package_parts(const GPtrArray *files, const char *named);

/* Whether its own code has the file's name in a text, from which it could put the path together. */
gboolean package_parts_may_load(const PackageParts *parts, const char *path);

/* Whether it runs a source map or a type declaration, which are not read, as code. */
gboolean package_parts_run_inert_file(const PackageParts *parts, const char *named);

void package_parts_clear(PackageParts *parts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PackageParts, package_parts_clear)
