/* Whether the database itself is sound, and holds what the record gives. Either fault is
 * ERROR_CONFLICT, as any other of an audit. */
#pragma once

#include "app/app.h"

MUST_CHECK gboolean audit_pages(App *app, GError **error);

/* `derived` is what recompute_entries() made of the same moment. */
MUST_CHECK gboolean audit_derived_tables(App *app, Store *derived, GError **error);
