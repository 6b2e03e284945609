/* What the outline shares with the two readers that fill it. */
#pragma once

#include "formats/outline/outline.h"
#include "formats/syntax/syntax.h"

#define EXPORT_PREFIX "exports."
#define MAX_NESTING_DEPTH 400

struct Module {
    Outline *outline;
    const char *path, *text;
    SyntaxLanguage language;
    Scope top;
    GArray *windows;
    GTree *bindings;
    GTree *imported; /* the Module, or NULL, by each specifier that has been resolved */
    Expr *passes_on; /* a list of the imports whose every name it exports */
};

typedef struct Reading Reading;

/* Gives what a node stands for, or NULL for nothing known. */
typedef Expr *(*NodeReader)(Reading *reading, TSNode node);

typedef struct {
    const char *type;
    NodeReader read;
} NodeKind;

/* Each is ended by {0}. Nodes of other types are searched for these. */
extern const NodeKind script_node_kinds[], python_node_kinds[];

/* One window of one module, on its way into the outline. */
struct Reading {
    Module *module;
    const Syntax *syntax;
    guint first_line;
    NodeReader *readers; /* by symbol */
    int depth;

    Scope *scope;
    Function *function;
    Expr *class; /* the innermost */
};

void reading_run(Module *module, const Syntax *syntax, guint first_line);

/* Everything below is owned by the outline. Neither of these two gives NULL. */
Expr *read_node(Reading *reading, TSNode node);
Expr *read_field(Reading *reading, TSNode node, const char *field);

/* Readers that both languages have. */
Expr *read_children(Reading *reading, TSNode node);
Expr *read_first_child(Reading *reading, TSNode node);
Expr *read_name(Reading *reading, TSNode node);
Expr *read_literal(Reading *reading, TSNode node);
Expr *read_list(Reading *reading, TSNode node);
Expr *read_spread(Reading *reading, TSNode node);
Expr *read_pair(Reading *reading, TSNode node);
Expr *read_operation(Reading *reading, TSNode node);
Expr *read_return(Reading *reading, TSNode node);

/* The node's children as the parts of a new expression. */
Expr *read_parts(Reading *reading, TSNode node, ExprKind kind);

Expr *expr_new(Reading *reading, ExprKind kind, const char *text);
Expr *expr_about(Reading *reading, ExprKind kind, Expr *subject, const char *text);
Expr *expr_name(Reading *reading, const char *name);
Expr *expr_import(Reading *reading, const char *specifier);
Expr *expr_choice(Reading *reading, Expr *first, Expr *second); /* `first` may be NULL */
Expr *expr_function(Reading *reading, const char *name);

/* What stands for `value` under `key`, in a list of parts other than its own. */
Expr *expr_keyed(Reading *reading, const char *key, Expr *value);

/* Appends a part, and gives the place of the next. */
Expr **expr_append(Expr **place, Expr *part);

const char *reading_text(Reading *reading, TSNode node);
const char *reading_join(Reading *reading, const char *first, const char *second,
                         const char *third);

/* Bytes of the window, with their backslash escapes undone. */
const char *reading_unescape(Reading *reading, guint32 start, guint32 end);

void reading_add_site(Reading *reading, const Expr *expr, TSNode node);
Scope *reading_enter_scope(Reading *reading); /* gives the scope to go back to */

/* `value` may be NULL. */
void reading_declare(Reading *reading, const char *name, Expr *value);

/* To a name, a member of a name, or a member of the class's own instance. */
void reading_assign(Reading *reading, const Expr *target, Expr *value, gboolean appends);

/* For outline.c and reading.c. */
typedef struct {
    const Scope *scope;
    const char *name;
    Expr *value;
    gboolean is_sought; /* in the windows that were not yet outlined */
} Binding;

void *outline_allocate(Outline *outline, size_t bytes);
const char *outline_keep_text(Outline *outline, const char *text, size_t length);
void outline_add_site(Outline *outline, Site site);
void outline_fall_short(Outline *outline, const char *reason);
gboolean outline_is_full(Outline *outline);
Binding *module_binding(Module *module, const Scope *scope, const char *name);
Binding *module_add_binding(Module *module, const Scope *scope, const char *name);
