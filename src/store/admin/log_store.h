/* What operators have done, which only grows. */
#pragma once

#include "store/store.h"

typedef struct {
    const char *action;
    const char *subject; /* these three may be NULL */
    const char *detail;
    const char *reason;
    const char *operator_name;
    const char *via;
    gint64 token; /* 0 for none */
    Instant at;
    const char *form_digest; /* NULL unless it came from a form of the console */
} LogLine;

/* Needs a write transaction. */
MUST_CHECK gboolean log_store_add(Store *store, const LogLine *line, gint64 *number,
                                  GError **error);

/* [{number, at, operator, via, token, action, subject, detail, reason}] with numbers below
 * `before`, newest first; of one operator unless that is NULL. The caller unrefs. */
MUST_CHECK json_t *log_store_page(Store *store, const char *operator_name, gint64 before, int limit,
                                  GError **error);

/* The number of the token's latest line, if that came from this form at `since` or later; else
 * `*number` is left alone. */
MUST_CHECK gboolean log_store_find_form(Store *store, gint64 token, const char *form_digest,
                                        Instant since, gint64 *number, GError **error);
