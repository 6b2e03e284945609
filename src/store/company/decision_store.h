/* The company's decisions, which are read from the record itself. */
#pragma once

#include "rules/company/decision.h"
#include "store/store.h"

/* A connection reads them again only after a change. The caller unrefs this and the next. */
MUST_CHECK DecisionBook *decision_store_book(Store *store, GError **error);

/* As they stood at a row of the record. */
MUST_CHECK DecisionBook *decision_store_book_at(Store *store, gint64 position, GError **error);

/* Appends a row of one of their topics, and sets its number. Needs a write transaction. */
MUST_CHECK gboolean decision_store_append(Store *store, Row *row, GError **error);

/* Every such `Row *` up to `position`, oldest first. The caller unrefs. */
MUST_CHECK GPtrArray *decision_store_rows(Store *store, gint64 position, GError **error);
