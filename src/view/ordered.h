/* The build gathers tables in the order of their names; pages want the order that they ask for. */
#pragma once

#include <glib.h>

/* The elements of a NULL-ended table, sorted by their `int order`. The caller unrefs. */
#define in_order(Type, table)                                                                      \
    table_in_order((const void *const *)(table), G_STRUCT_OFFSET(Type, order))

GPtrArray *table_in_order(const void *const *table, glong order_offset);
