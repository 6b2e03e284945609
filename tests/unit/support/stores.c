#include "stores.h"

typedef struct {
    void (*test)(Store *store);
    gboolean on_postgres;
} StoreCase;

static void run_case(gconstpointer data)
{
    const StoreCase *store_case = data;
    const char *location = store_case->on_postgres ? g_getenv("ASSAY_TEST_POSTGRES") : "";
    if (!location) {
        g_test_skip("ASSAY_TEST_POSTGRES is not set");
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(Store) store = store_open(location, &error);
    g_assert_no_error(error);
    store_case->test(store);
}

void add_store_test(const char *path, void (*test)(Store *store))
{
    for (int on_postgres = FALSE; on_postgres <= TRUE; on_postgres++) {
        StoreCase *store_case = g_new(StoreCase, 1);
        *store_case = (StoreCase){test, on_postgres};
        g_autofree char *name = g_strconcat(path, on_postgres ? "/postgres" : "/sqlite", NULL);
        g_test_add_data_func_full(name, store_case, run_case, g_free);
    }
}
