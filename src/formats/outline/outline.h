/* What a package's JavaScript, TypeScript and Python say about values, without their control flow.
 * An outline is much smaller than a syntax tree and the same for each language, so that a value can
 * be followed from file to file. Files are outlined only when something asks about them. */
#pragma once

#include "formats/skills/skill.h"
#include "formats/syntax/store.h"

typedef enum {
    EXPR_UNKNOWN,
    EXPR_TEXT,
    EXPR_LITERAL, /* `text` is JSON: a number, true, false or null */
    EXPR_NAME,    /* `text`, in `scope` */
    EXPR_MEMBER,  /* `text` of `subject` */
    EXPR_INDEX,   /* the parts, of `subject` */
    EXPR_CALL,    /* of `subject`, with the parts; keyword arguments have keys */
    EXPR_OBJECT,  /* a class too, whose `subject` lists its bases */
    EXPR_LIST,
    EXPR_JOIN,   /* the parts, one after another */
    EXPR_CHOICE, /* `subject` or `first`; neither's `next` belongs to it */
    EXPR_FUNCTION,
    EXPR_PARAMETER, /* `text`, of type `subject` and by default `first`; a class's has no function
                     */
    EXPR_EACH,      /* any item of `subject` */
    EXPR_IMPORT,    /* the module `text`, as `scope` names it */
} ExprKind;

#define SPREAD_KEY "..."
/* The part's value is `subject`, and its key is `first`. */
#define COMPUTED_KEY "[]"

typedef struct Expr Expr;
typedef struct Module Module;

typedef struct Scope {
    struct Scope *parent;
    Module *module;
} Scope;

typedef struct {
    const char *name, *doc;        /* either may be NULL */
    Expr *parameters, *decorators; /* lists */
    Expr *result;
    gboolean is_method;
} Function;

struct Expr {
    ExprKind kind;
    const char *text;
    const char *key; /* under which its object or call holds it */
    Expr *subject;
    Expr *first, *next; /* its first part, and the part after itself */
    union {
        Scope *scope;
        Function *function;
    };
};

/* A call, an object or a decorated function, and where it stands. */
typedef struct {
    const Expr *expr;
    const char *file;
    guint line;
} Site;

/* These bound the memory that one package's outline takes. */
enum {
    OUTLINE_MAX_VALUES = 1500000,
    OUTLINE_WINDOW_BYTES = 256 * 1024,
};

typedef struct Outline Outline;

/* Borrows the list of SkillFile, and leaves its trees in `trees`, which may be NULL. The caller
 * frees. */
Outline *outline_new(const GPtrArray *files, SyntaxStore *trees);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

/* Outlines whatever code holds `word`, so that its sites are listed. */
void outline_read_mentions(Outline *outline, const char *word);

/* Of Site. It grows as more is outlined. */
const GArray *outline_sites(const Outline *outline);

/* Visits each name that has a value in what is outlined so far. `visit` may outline more. */
typedef void (*BindingVisitor)(const char *file, const char *name, const Expr *value, void *data);
void outline_each_binding(Outline *outline, BindingVisitor visit, void *data);

/* Why some code that was asked about could not be outlined, or NULL. */
const char *outline_shortfall(const Outline *outline);

/* Each gives NULL for what is not in the package. */
const Expr *outline_find_name(Scope *scope, const char *name);
const Expr *outline_find_export(const Expr *import, const char *name);

/* The last name in `a.b.c`, or NULL for any other expression. */
const char *expr_last_name(const Expr *expr);
