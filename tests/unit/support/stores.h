/* One test, on both databases. */
#pragma once

#include "store/store.h"

/* Adds PATH/sqlite and PATH/postgres, each with an empty store. The second is skipped unless
 * ASSAY_TEST_POSTGRES is the URL of an empty database, as tests/test_units.py arranges. */
void add_store_test(const char *path, void (*test)(Store *store));
