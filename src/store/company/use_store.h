/* Reports of what projects and machines use. Writing needs a write transaction. Readers pass over
 * reports made before `since`, and the caller unrefs their results. */
#pragma once

#include "rules/company/naming.h"
#include "store/store.h"

/* Everything is borrowed. */
typedef struct {
    const char *name, *kind, *holder;
} UseReporter;

typedef struct {
    const char *kind;
    const char *target, *purl, *url, *digest; /* each may be NULL */
    const GArray *names;                      /* of Naming */
} UsedThing;

/* Removes the reporter's last report, and gives the number of a new, empty one. */
MUST_CHECK gboolean use_store_begin_report(Store *store, const UseReporter *reporter, Instant now,
                                           gint64 *report, GError **error);

/* `place` numbers them within the report. */
MUST_CHECK gboolean use_store_add(Store *store, gint64 report, gint64 place, const UsedThing *thing,
                                  const char *name, const char *file, GError **error);

/* Counts it, once it has all its things. */
MUST_CHECK gboolean use_store_end_report(Store *store, gint64 report, GError **error);

/* Removes the reports made before then, and the things that no report has any more. */
MUST_CHECK gboolean use_store_expire(Store *store, Instant before, GError **error);

MUST_CHECK gboolean use_store_count_reports(Store *store, Instant since, gint64 *count,
                                            GError **error);

/* [{thing, versions}] for each thing that has the key. */
MUST_CHECK json_t *use_store_things_named(Store *store, const char *key, GError **error);

/* [{project, reporter, reported_at, name, kind, file, purl, url, digest}] for a list of things'
 * numbers, by the reporter's name. */
MUST_CHECK json_t *use_store_places(Store *store, const json_t *things, Instant since,
                                    GError **error);

/* [{target, kind, projects, machines}], the most used first. */
MUST_CHECK json_t *use_store_tally(Store *store, Instant since, gint64 limit, GError **error);

/* Whether the tables agree with each other, as they do not after a lost page: STORE_DAMAGE. */
MUST_CHECK gboolean use_store_check(Store *store, GError **error);
