/* What the followers of each language's references share. Paths are within the project. */
#pragma once

#include "app/gate/project.h"

/* A file, or a piece of code, that is still to be read. */
typedef struct {
    char *path, *code; /* one of them */
    char *folder;      /* in which it runs, as an expanded word */
    SyntaxLanguage language;
} Step;

typedef struct {
    Project *project;
    Use *use;
    GTree *files;        /* a set */
    GTree *data;         /* a set of those that are only pinned */
    GTree *seen;         /* a set of the steps that have been taken */
    GQueue waiting;      /* of the steps that have not */
    GTree *python_roots; /* a set of folders */
    gboolean python_path_is_computed;
    gboolean climbs;      /* the step under way names a folder above its own */
    CommandFolders where; /* of the step under way */
} Following;

/* Pins a file, and has it read in its turn. FALSE when the project has none at that path. */
gboolean follow_file(Following *following, const char *path, SyntaxLanguage language);

/* Has `code` read in its turn, as run in `folder`. */
void follow_code(Following *following, const char *code, SyntaxLanguage language,
                 const char *folder);

/* Pins the folder of the package that holds `path`. */
void follow_package(Following *following, const char *path);

/* The same for the code that is being read. */
void follow_lost(Following *following);

/* For a file that is not there: it may be built from the package around it. */
void follow_missing(Following *following, const char *path);

/* Follows every file whose path ends as the word does. FALSE when there is none. */
gboolean follow_by_ending(Following *following, const char *word, SyntaxLanguage language);

/* The path that a reference names, or NULL when it is outside the project or not wholly known. The
 * caller frees this and the next. */
char *reference_path(const Following *following, const Reference *reference);

/* Its folder, or the workspace when that is not in the project. */
char *reference_folder(const Following *following, const Reference *reference);

/* Adds something that the use reads to its pin, without its secrets. */
void follow_input(Following *following, const char *place, const char *member, const json_t *value);

/* As Node finds a file: with the usual endings, or as a folder's index. */
gboolean follow_javascript_file(Following *following, const char *path);
/* A copy in the project's node_modules runs in place of the registry's. */
gboolean follow_committed_package(Following *following, const char *name, const char *folder);
void follow_import(Following *following, const Reference *reference);
void follow_npm_script(Following *following, const Reference *reference);
void follow_npm_install(Following *following, const Reference *reference);
void follow_npm_program(Following *following, const char *name, const char *folder);

/* The folder of the project's own npm package of that name, or NULL. Borrowed. */
const char *own_package_folder(Project *project, const char *name);

void follow_module(Following *following, const Reference *reference);
void follow_python_program(Following *following, const char *name, const char *folder);
