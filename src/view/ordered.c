#include "view/ordered.h"

static int compare_orders(gconstpointer a, gconstpointer b, gpointer data)
{
    glong offset = *(const glong *)data;
    return G_STRUCT_MEMBER(int, *(void *const *)a, offset) -
           G_STRUCT_MEMBER(int, *(void *const *)b, offset);
}

GPtrArray *table_in_order(const void *const *table, glong order_offset)
{
    GPtrArray *ordered = g_ptr_array_new();
    for (; *table; table++)
        g_ptr_array_add(ordered, (gpointer)*table);
    g_ptr_array_sort_with_data(ordered, compare_orders, &order_offset);
    return ordered;
}
