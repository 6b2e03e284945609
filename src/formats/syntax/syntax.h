/* Syntax trees of shell, Python, JavaScript and TypeScript, by tree-sitter.
 *
 * Node types and field names are the grammars' own; `node-types.json` in each lists them. Text
 * that does not parse still gives a tree, with ERROR nodes in it. ts_node_parent(), ts_node_child()
 * and the sibling functions search from the top, so loops use a SyntaxWalk or SyntaxChildren. */
#pragma once

#include "base/error.h"

#include <tree_sitter/api.h>

typedef enum {
    SYNTAX_NONE,
    SYNTAX_SHELL,
    SYNTAX_PYTHON,
    SYNTAX_JAVASCRIPT, /* with JSX */
    SYNTAX_TYPESCRIPT,
    SYNTAX_TSX,
} SyntaxLanguage;

/* Each gives SYNTAX_NONE for any other language. */
SyntaxLanguage syntax_of_name(const char *path);
SyntaxLanguage syntax_of_interpreter(const char *program); /* such as "/usr/bin/python3.12" */
SyntaxLanguage syntax_of_fence(const char *info);          /* what follows the backticks */
/* By the shebang, and failing that by the name. */
SyntaxLanguage syntax_of_file(const char *path, const char *text, size_t length);

/* A tree takes up to a hundred times the memory of its text. */
#define SYNTAX_MAX_BYTES ((size_t)1024 * 1024)
#define SYNTAX_DEFAULT_MICROSECONDS ((gint64)10 * G_USEC_PER_SEC)

typedef struct {
    SyntaxLanguage language;
    const char *text; /* borrowed: it must outlive the tree */
    size_t length;
    TSNode root;
    TSTree *tree;
    void *memory; /* that the tree is in */
} Syntax;

/* Fails with ERROR_LIMITED past SYNTAX_MAX_BYTES or the time given, and when the memory or the work
 * is out of all proportion to the text. */
Syntax *syntax_parse(SyntaxLanguage language, const char *text, size_t length, gint64 microseconds,
                     GError **error) MUST_CHECK;
void syntax_free(Syntax *syntax);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Syntax, syntax_free)

/* All of these take a null node, which has no type, no field and empty text. */
gboolean syntax_is(TSNode node, const char *type);
TSNode syntax_field(TSNode node, const char *field);
char *syntax_text(const Syntax *syntax, TSNode node); /* the caller frees it */
gboolean syntax_text_is(const Syntax *syntax, TSNode node, const char *text);

/* Every named node from `top` down, parents first, at any depth without recursion:
 *
 *     g_auto(SyntaxWalk) walk = syntax_walk(syntax->root);
 *     while (syntax_walk_next(&walk))
 *         use(walk.node);
 */
typedef struct {
    TSNode node;
    gboolean skip_children; /* set it to pass over what is inside `node` */
    TSTreeCursor cursor;
    gboolean started;
} SyntaxWalk;

SyntaxWalk syntax_walk(TSNode top);
gboolean syntax_walk_next(SyntaxWalk *walk);
void syntax_walk_clear(SyntaxWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SyntaxWalk, syntax_walk_clear)

/* The named children of one node but for comments, used in the same way. */
typedef struct {
    TSNode node;
    TSTreeCursor cursor;
    gboolean started;
} SyntaxChildren;

SyntaxChildren syntax_children(TSNode parent);
gboolean syntax_children_next(SyntaxChildren *children);
/* Whether the present child is this field of its parent. */
gboolean syntax_children_at(const SyntaxChildren *children, const char *field);
void syntax_children_clear(SyntaxChildren *children);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SyntaxChildren, syntax_children_clear)
