/* One row of the record, which only grows. */
#pragma once

#include "base/json.h"

typedef enum {
    ROW_CLAIM,       /* what a submitter or a roster says */
    ROW_OBSERVATION, /* what was seen */
    ROW_DECISION,    /* an operator's act; its body has a "reason" */
} RowType;

/* The topics that every entry has, with their bodies. An axis adds topics of its own. */

/* {fields: {NAME: value, or null to drop it}}. An entry's first row also has {admitted, state}.
 * With {renamed: true}, a new repository is the old one under another name; {former_repos} adds
 * further old names. */
#define TOPIC_CLAIMS "claims"
/* {observed_at, signals: {NAME: value}, outcomes: {NAME: {outcome, reason}}, imported, credit} */
#define TOPIC_SIGNALS "signals"
/* {to, reason}, and {via} when the move was made by an import, a submission or a proof. */
#define TOPIC_STATE "state"
/* {hidden, reason}, and {via} when no operator did it: "withdrawal" or "upstream". */
#define TOPIC_HIDING "hiding"
/* {confirmed, reason}: whether the repository and packages that a stranger named are theirs. */
#define TOPIC_LINK "link"
/* {row, reason} */
#define TOPIC_RETRACTION "retraction"

/* A row borrows everything that it points to. */
typedef struct {
    RowType type;
    const char *topic;
    const char *actor; /* the operator, the source or the submitter */
    json_t *body;
    /* The record sets the rest. */
    gint64 number;
    Instant at;
    gint64 retracted_by; /* the number of the row that withdrew it, or 0 */
} Row;

const char *row_type_name(RowType type);
MUST_CHECK gboolean row_type_parse(const char *name, RowType *type);

gboolean row_is_about(const Row *row, const char *topic);

/* An empty array of `Row *` that owns the copies which rows_add puts in it. The caller unrefs. */
GPtrArray *rows_new(void);
void rows_add(GPtrArray *rows, const Row *row);
