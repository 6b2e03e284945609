#include "stores.h"

typedef void (*StoreTest)(Store *store);

static void run_in(const char *location, StoreTest test)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Store) store = store_open(location, &error);
    g_assert_no_error(error);
    test(store);
}

static void run_on_sqlite(gconstpointer test)
{
    run_in("", (StoreTest)test);
}

static void run_on_postgres(gconstpointer test)
{
    const char *location = g_getenv("ASSAY_TEST_POSTGRES");
    if (location)
        run_in(location, (StoreTest)test);
    else
        g_test_skip("ASSAY_TEST_POSTGRES is not set");
}

void add_store_test(const char *path, void (*test)(Store *store))
{
    g_autofree char *on_sqlite = g_strconcat(path, "/sqlite", NULL);
    g_autofree char *on_postgres = g_strconcat(path, "/postgres", NULL);
    g_test_add_data_func(on_sqlite, (gconstpointer)test, run_on_sqlite);
    g_test_add_data_func(on_postgres, (gconstpointer)test, run_on_postgres);
}
