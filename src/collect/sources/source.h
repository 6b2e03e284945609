/* What every source is: a question that it can put about an entry, and a way to ask it. A source
 * only reads the entry; what it learns goes into the inquiry, to be recorded by the caller. */
#pragma once

#include "base/translatable.h"
#include "collect/sources/survey.h"
#include "rules/trust.h"

/* One source's question about one entry, and what came of it. */
typedef struct {
    const Entry *entry;
    const json_t *memo; /* what the source noted last time, or NULL */

    json_t *signals;         /* the values, by name */
    json_t *outcomes;        /* the non-answers, by name */
    const char *answered_by; /* the service, where that is not the source's name */
    json_t *new_memo;        /* to replace the memo; it is a cache, and no part of the record */
    GError *error;           /* of SURVEY_ERROR. Answers given beside it still count */
} Inquiry;

typedef struct Source {
    const char *name;
    const char *service; /* as a page credits it: "GitHub" */
    const char *summary; /* a few words: "Stars, commits and licences" */
    SignalSet signals;   /* those that it answers for */

    /* Whatever the answer depends on, or NULL when the source does not apply to the entry. An
     * answer is dropped if its question changed while it was fetched. The caller frees. */
    char *(*question)(const Entry *entry);

    /* One of these two. `inquiries` is of `Inquiry *`. */
    gboolean (*ask)(Survey *survey, Inquiry *inquiry, GError **error);
    void (*ask_together)(Survey *survey, GPtrArray *inquiries);

    gboolean keeps_memos;

    guint batch_size;  /* entries asked about in one job; 1 by default */
    guint concurrency; /* batches at once; 1 by default, as GitHub asks */

    /* Optional: the sources that go first. Most wait for GitHub, which may rename the repository.
     * Downloads wait for the release, so that another project's package lends none. */
    const char *const *after;
} Source;

#define SOURCES(...) ((const char *const[]){__VA_ARGS__, NULL})

extern const Source *const evidence_sources[]; /* NULL-ended; gathered by the build */
extern const Source backlink_source, github_source;

/* It borrows `entry` and `memo`. */
Inquiry *inquiry_new(const Entry *entry, const json_t *memo);
void inquiry_free(Inquiry *inquiry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inquiry, inquiry_free)

/* Takes the reference to `value`. */
void inquiry_answer(Inquiry *inquiry, SignalId id, json_t *value);

/* The source says that there is none. */
void inquiry_absent(Inquiry *inquiry, SignalId id, const char *reason);

/* No new value, though no request failed; the last one stands, with its age. */
void inquiry_keep(Inquiry *inquiry, SignalId id, Outcome outcome, const char *reason);

/* Keeps a copy of the first error that it is given. */
void inquiry_fail(Inquiry *inquiry, const GError *error);

/* Whether `error` is a 404 that can be believed: a mere web page never erases a known value. */
gboolean inquiry_found_nothing(const Inquiry *inquiry, SignalId id, const GError *error);

/* Puts the source's question for each inquiry, once for those that are alike. Afterwards every
 * signal of the source has a value or a named non-answer, unless the question went unasked. */
void source_ask(const Source *source, Survey *survey, GPtrArray *inquiries);
