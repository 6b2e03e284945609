/* Working out what an outline's expressions stand for, as far as that needs nothing to run. */
#pragma once

#include "formats/outline/outline.h"

typedef struct Frame Frame;

/* An expression, within the calls that led to it. `expr` is NULL when nothing is known. */
typedef struct {
    const Expr *expr;
    const Frame *frame;
} Value;

typedef struct {
    const char *key; /* NULL in a list */
    Value value;
} Item;

/* What a function's parameters or a loop's variable stand for: a call, or an item. */
struct Frame {
    const void *binder; /* the Function, or the list that is looped over */
    Value value;
    const Frame *outer;
};

typedef struct {
    /* Bindings that the user supposes, which hold wherever no call says otherwise. */
    const Frame *supposed;
    /* The first parameter or loop variable that stood in the way. */
    const Expr *wanted;
    gboolean met_unknown; /* a part of a text, list or object could not be worked out */
    gint64 steps_left;    /* a byte of text counts as a step too */
    int depth;
    GPtrArray *owned;
} Evaluator;

Evaluator evaluator_start(gint64 steps);
void evaluator_clear(Evaluator *evaluator);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evaluator, evaluator_clear)

/* Brackets each step of a recursion. FALSE, with nothing to undo, when it must go no further. */
gboolean evaluator_enter(Evaluator *evaluator);
void evaluator_leave(Evaluator *evaluator);

static inline Value value_within(Value whole, const Expr *part)
{
    return (Value){part, whole.frame};
}

static inline gboolean value_is(Value value, ExprKind kind)
{
    return value.expr && value.expr->kind == kind;
}

/* Through one name, member or parameter; unknown for any other expression. */
Value value_step(Evaluator *evaluator, Value value);

/* Through names, members and parameters, and up to a call or a choice. */
Value value_follow(Evaluator *evaluator, Value value);

/* What a call of the package's own function gives; unknown for any other. */
Value value_result(Evaluator *evaluator, Value call);

/* Through those calls too, and to the first known of several choices. */
Value value_settle(Evaluator *evaluator, Value value);

Value value_member(Evaluator *evaluator, Value object, const char *name);
Value value_argument(Value call, int position, const char *keyword);

/* Of Item: a list's, an object's, or a call's keyword arguments. The caller unrefs. */
GArray *value_items(Evaluator *evaluator, Value value);

#define UNKNOWN_TEXT "…"

/* NULL unless it is text. An unknown part becomes UNKNOWN_TEXT, and of a choice between texts each
 * is given, on a line of its own. The caller frees. */
char *value_text(Evaluator *evaluator, Value value);

/* NULL when nothing is known. The caller unrefs. */
json_t *value_json(Evaluator *evaluator, Value value);
