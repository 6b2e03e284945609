#include "store/company/decision_store.h"

#include "base/random.h"
#include "base/text.h"
#include "store/driver.h"
#include "store/record_store.h"
#include "store/shared_store.h"

/* It changes with every decision, which also ends every cached reply. */
#define SHARED_DECISIONS "decisions"

GPtrArray *decision_store_rows(Store *store, gint64 position, GError **error)
{
    return record_query(store,
                        "SELECT " RECORD_COLUMNS " FROM record r WHERE r.topic IN ('" TOPIC_ALLOW
                        "', '" TOPIC_BLOCK "', '" TOPIC_UNDO "') AND r.number <= $1"
                        " ORDER BY r.number",
                        SQL_VALUES(sql_integer(position)), error);
}

DecisionBook *decision_store_book_at(Store *store, gint64 position, GError **error)
{
    g_autoptr(GPtrArray) rows = decision_store_rows(store, position, error);
    return rows ? decision_book_fold(rows, error) : NULL;
}

DecisionBook *decision_store_book(Store *store, GError **error)
{
    g_autofree char *stamp = NULL;
    if (!shared_value_get(store, SHARED_DECISIONS, &stamp, error))
        return NULL;
    if (!store->decisions || !text_equal(stamp, store->decisions_stamp)) {
        decision_book_unref(store->decisions);
        g_free(store->decisions_stamp);
        store->decisions_stamp = g_steal_pointer(&stamp);
        store->decisions = decision_store_book_at(store, RECORD_END, error);
    }
    return store->decisions ? decision_book_ref(store->decisions) : NULL;
}

gboolean decision_store_append(Store *store, Row *row, GError **error)
{
    return record_append(store, NULL, row, error) &&
           shared_value_set(store, SHARED_DECISIONS, secret_new().hex, error);
}
