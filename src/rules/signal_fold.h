/* How observations and changed claims act on an entry's signals.
 *
 * Besides values and outcomes, the body of a TOPIC_SIGNALS row may have:
 *     outcomes: {NAME: {..., stands: true}}  there is none now, but the last value still describes
 *                                            what there was, as for a deleted repository
 *     unchanged: [NAME]                      the source gave the same answers as last time
 *     clock_set_back: true                   the entry held dates later than the row's own time, so
 *                                            a clock was wrong and they do not outrank the row */
#pragma once

#include "record/entry.h"
#include "record/row.h"

#define CLOCK_SET_BACK "clock_set_back"

/* Whether its date is later than `now` by more than time zones explain. */
gboolean signal_is_misdated(const Signal *signal, Instant now);

/* Whether a TOPIC_SIGNALS row that is about to be appended needs CLOCK_SET_BACK. */
gboolean signals_are_ahead_of(const Entry *entry, const Row *row);

/* Takes a TOPIC_SIGNALS row. An answer replaces an older one; a failure keeps the last good value.
 */
void signals_observe(Entry *entry, const Row *row);

/* Brings the signals into line with the entry's claims and link: what a stranger's submission is no
 * longer entitled to is dropped, and what its packages lend is derived again. */
void signals_settle(Entry *entry);

typedef enum {
    NEWS_NONE,      /* the same failure again */
    NEWS_CONFIRMED, /* the same answers, only newer */
    NEWS_CHANGED,
} News;

/* What the row would tell the entry that it does not know. */
News signals_news(const Entry *entry, const Row *row);

/* Whether a change of that claim makes some signals the measurements of something else. */
gboolean signals_depend_on_claim(const char *field);

/* Forgets the signals that measured what the claim used to name. */
void signals_forget_for_claim(Entry *entry, const char *field);

/* Whether the row is a claim that names another repository, package or term to collect about. */
gboolean row_changes_subject(const Row *row);
