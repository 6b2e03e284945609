/* What a company has allowed and blocked. These are rows of the record that belong to no entry. */
#pragma once

#include "record/row.h"
#include "rules/company/naming.h"
#include "rules/company/seen_releases.h"
#include "rules/policy/reason.h"

/* The body of each is the decision's JSON without number, decision, by and at. */
#define TOPIC_ALLOW "allow"
#define TOPIC_BLOCK "block"
/* {row, reason} */
#define TOPIC_UNDO "undo"

typedef struct Decision {
    gint64 number; /* of its row */
    gboolean is_block;
    Instant at;
    Instant expires_at; /* G_MAXINT64 for never */
    Acceptance made;
    char *owner;
    char *target;   /* for people, and for looking it up again */
    GArray *scopes; /* of Naming: the target's, and then its entry's other names */
    char *instead;  /* what a block offers in its place, or NULL */

    /* What was seen of an allowed thing. */
    char *digest;     /* of its tools or a skill's content, or NULL */
    char *details;    /* the stored body that holds those tools, or NULL */
    char *declared;   /* the one that holds the tools read from its source, or NULL */
    GArray *releases; /* of SeenRelease */
    json_t *accepted; /* [{code, about, required}]: what spoke against it */

    /* For the clients' allowlists. */
    char *name, *url;
    json_t *commands; /* a list of words for each */
} Decision;

/* With empty lists. The caller frees this and the next two. */
Decision *decision_new(gboolean is_block);
MUST_CHECK Decision *decision_of_row(const Row *row, GError **error);
void decision_free(Decision *decision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decision, decision_free)

/* {number, decision, by, at, target, covers: [{key, versions}], reason, owner, expires_at, instead,
 * digest, details, declared, releases, accepted, name, url, commands}. The caller unrefs. */
json_t *decision_json(const Decision *decision);

/* {number, target, reason, owner, instead, expires_at}, for a reason. The caller unrefs. */
json_t *decision_brief(const Decision *decision);

/* Whether it is about a place from which many things may come: a host or a repository. */
gboolean decision_is_broad(const Decision *decision);

/* The decisions that have been neither undone nor replaced, expired ones included. */
typedef struct DecisionBook DecisionBook;

/* The caller unrefs each book. */
DecisionBook *decision_book_new(void);
/* From the `Row *` of the three topics, oldest first. */
MUST_CHECK DecisionBook *decision_book_fold(const GPtrArray *rows, GError **error);
DecisionBook *decision_book_ref(DecisionBook *book);
void decision_book_unref(DecisionBook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DecisionBook, decision_book_unref)

/* Adds those of a list of their JSON that it does not have. */
MUST_CHECK gboolean decision_book_take(DecisionBook *book, const json_t *list, GError **error);

/* Every `const Decision *`, borrowed, oldest first. */
const GPtrArray *decision_book_all(const DecisionBook *book);

const Decision *decision_book_get(const DecisionBook *book, gint64 number);

/* The `const Decision *` that have a key among either list of names, newest first. Any argument may
 * be NULL. The caller unrefs. */
GPtrArray *decision_book_find(const DecisionBook *book, const GArray *names, const GArray *more);

/* The JSON of each `const Decision *`. The caller unrefs. */
json_t *decisions_json(const GPtrArray *decisions);
