/* A project's files, listed once. Paths are relative to its folder, and "" is that folder. */
#pragma once

#include "formats/project/checkout.h"
#include "formats/skills/search.h"

#define MAX_LINK_DEPTH 4

typedef struct {
    char *path;
    gboolean is_link;
    gboolean is_installed; /* among other people's packages, so it declares nothing */
    gboolean is_ignored;   /* by git, and untracked; listed only where a client would read it */
    gboolean is_alias;     /* another file, as it is reached through a link to a folder */
} TreeFile;

typedef struct {
    char *root;          /* absolute, with links resolved */
    Checkout *checkout;  /* NULL outside one */
    GArray *files;       /* of TreeFile, in order of path */
    GPtrArray *by_name;  /* the same by their last names; made when first needed */
    GPtrArray *gaps;     /* of Gap: folders that could not be listed */
    GArray *home_places; /* of HomePlace, when it holds only some parts of a home folder */
} Tree;

/* With no files listed yet. Fails only when `folder` is not one. The caller frees. */
MUST_CHECK Tree *tree_new(const char *folder, GError **error);
void tree_list(Tree *tree);
/* One with only these files and folders, any of which may be a link. */
MUST_CHECK Tree *tree_read_parts(const char *folder, const GPtrArray *parts, GError **error);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

typedef struct {
    const TreeFile *first, *end;
} TreeRange;

/* All that is below a folder. */
TreeRange tree_below(const Tree *tree, const char *folder);

/* NULL when there is none, or git ignores it. */
const TreeFile *tree_find(const Tree *tree, const char *path);

/* The paths that are `tail`, or end in a slash and `tail`. The caller unrefs the list alone. */
GPtrArray *tree_ending_in(Tree *tree, const char *tail);

/* `path` with links resolved, or NULL if it is missing or leads outside. The caller frees. */
char *tree_resolve(const Tree *tree, const char *path);

/* The place on disk of a regular file within the project. The caller frees. */
MUST_CHECK char *tree_place(const Tree *tree, const char *path, GError **error);
/* The same, without need of the list. */
MUST_CHECK char *tree_real_place(const Tree *tree, const char *path, GError **error);

/* Of a path within the project. The caller frees the first two. */
char *path_join(const char *folder, const char *name);
char *path_parent(const char *path);
const char *path_name(const char *path);
gboolean path_is_below(const char *path, const char *folder);
