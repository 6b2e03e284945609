/* Who has what, from the reports of use. The caller unrefs each result. */
#pragma once

#include "app/app.h"

/* [{project, reporter, reported_at, name, kind, file, purl, url, digest}] for every place that a
 * block of the target would reach. */
MUST_CHECK json_t *uses_of(App *app, const char *target, GError **error);

/* {projects, machines}: the names of those that an event's entry concerns. An advisory leaves out
 * those whose exact version it does not affect. */
MUST_CHECK json_t *uses_affected_by(App *app, const json_t *event, GError **error);

/* The same two lists, from what uses_of() gave. */
json_t *uses_reporters(const json_t *uses);

typedef enum {
    USES_ALL,
    USES_UNAPPROVED, /* neither allowed by a decision nor denied */
    USES_DENIED,
} UsesFilter;

MUST_CHECK gboolean uses_filter_parse(const char *name, UsesFilter *filter, GError **error);

/* {reports, things: [{target, kind, projects, machines, verdict, code, id}], next_cursor}, the most
 * used first. `code` is that of the first reason. */
MUST_CHECK json_t *uses_overview(App *app, UsesFilter filter, const char *cursor, int limit,
                                 GError **error);
