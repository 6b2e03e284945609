/* What the translations of each language into nodes share. */
#pragma once

#include "scan/code/node.h"

typedef struct Translation Translation;

/* What becomes of one type of syntax node. With no function, it is a `kind` of its children, and a
 * type that has no form is a NODE_MIX of them. */
typedef struct {
    const char *type;
    NodeKind kind;
    Node *(*translate)(Translation *translation, TSNode node);
} Form;

/* Each ends with a form that has no type. */
extern const Form python_forms[], javascript_forms[], shell_forms[];

/* A copy without what the shell's grammar cannot read, or NULL if there is none. The caller frees.
 */
char *shell_respelt(CodeText code);

enum {
    MAX_SYMBOLS = 512
};

struct Translation {
    Arena *arena;
    const Syntax *syntax;
    size_t offset;
    const Form *forms;
    const Form *form_of_symbol[MAX_SYMBOLS]; /* filled as they are met */
    guint depth;
    gboolean is_too_deep;
};

/* Never NULL, even for a null node. */
Node *translate(Translation *translation, TSNode node);
Node *translate_field(Translation *translation, TSNode node, const char *field);
Node *translate_fields(Translation *translation, TSNode node, NodeKind kind, const char *first,
                       const char *second);
Node *translate_children(Translation *translation, TSNode node, NodeKind kind);

/* A chain of operators, without recursion however long it is. */
Node *translate_operators(Translation *translation, TSNode node);

/* For forms. */
Node *translate_name(Translation *translation, TSNode node);
Node *translate_verbatim(Translation *translation, TSNode node);
Node *translate_first(Translation *translation, TSNode node);
Node *translate_pair(Translation *translation, TSNode node);
Node *translate_append(Translation *translation, TSNode node);
Node *translate_nothing(Translation *translation, TSNode node);

typedef enum {
    ESCAPES_NONE,
    ESCAPES_C,
    ESCAPES_SHELL_WORD,
    ESCAPES_SHELL_QUOTED,
} Escapes;

/* The bytes from `start` to `end` as a string, in which the children of `node` that have a form are
 * substitutions. */
Node *translate_string(Translation *translation, TSNode node, guint32 start, guint32 end,
                       Escapes escapes);

/* `first` and `second` may be NULL, and `first` may be the start of a list. */
Node *node_new(Translation *translation, TSNode place, NodeKind kind, Node *first, Node *second);
/* The same, in the memory of a node that is no longer needed. */
Node *node_remade(Translation *translation, Node *node, TSNode place, NodeKind kind, Node *first,
                  Node *second);
Node *node_with_text(Translation *translation, TSNode place, NodeKind kind, const char *text);
Node *node_member(Translation *translation, TSNode place, Node *object, const char *key);
const char *node_source(Translation *translation, TSNode node);

/* Children that are being gathered. */
typedef struct {
    Node *first, *last;
} Nodes;

void nodes_add(Nodes *nodes, Node *node);

/* Null when there is none. */
TSNode first_child(TSNode node);
