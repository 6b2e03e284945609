/* Whether the database itself is sound, and holds what the record gives. Either fault is
 * ERROR_CONFLICT, as any other of an audit. */
#pragma once

#include "app/app.h"

MUST_CHECK gboolean audit_pages(App *app, GError **error);

/* Derives the tables again in a temporary database, and compares. */
MUST_CHECK gboolean audit_derived_tables(App *app, GError **error);
