/* Follows what any process changes, so that a kept reply is sent only while it is true. Threads
 * may share it. */
#pragma once

#include "app/answer_inputs.h"
#include "app/app.h"
#include "web/serving/outage.h"

typedef struct ChangeWatch ChangeWatch;

typedef struct {
    Instant now;
    guint64 generation; /* rises with each change; 0 while changes cannot be followed */
} Moment;

enum {
    MAX_VALIDITY_SLOTS = 7
};

/* An answer's inputs, in a form that is small and quick to check. */
typedef struct {
    guint64 generation;
    Instant until;
    guint32 slot_count; /* 0: any change ends it */
    guint32 slots[MAX_VALIDITY_SLOTS];
} Validity;

/* `app` must outlive it. */
ChangeWatch *change_watch_start(const App *app, Outage *outage);
void change_watch_stop(ChangeWatch *watch);

/* Takes in every commit so far on SQLite, and all but the last 10 ms of them on PostgreSQL. */
Moment change_watch_look(ChangeWatch *watch);

/* This process may just have written, so the next look must be exact on PostgreSQL too. */
void change_watch_expect_change(ChangeWatch *watch);

/* For an answer that was made after `began`. */
Validity change_watch_validity(const ChangeWatch *watch, const AnswerInputs *inputs, Moment began);

/* Whether the answer is true for a request that came at that moment. */
gboolean change_watch_is_valid(const ChangeWatch *watch, const Validity *validity, Moment asked);

/* As change_watch_look(), for a thread that must not wait: FALSE where PostgreSQL has to be asked.
 */
gboolean change_watch_glance(ChangeWatch *watch, Moment *moment);
