#include "record/row.h"

#include "base/text.h"

static const char *const type_names[] = {"claim", "observation", "decision"};

const char *row_type_name(RowType type)
{
    return type_names[type];
}

gboolean row_type_parse(const char *name, RowType *type)
{
    int position = text_position(name, type_names, G_N_ELEMENTS(type_names));
    if (position >= 0)
        *type = (RowType)position;
    return position >= 0;
}

gboolean row_is_about(const Row *row, const char *topic)
{
    /* Each row is asked this by every axis and projection, and mostly differs at once. */
    return row->topic && *row->topic == *topic && text_equal(row->topic, topic);
}

static void free_copy(gpointer data)
{
    Row *row = data;
    g_free((char *)row->topic);
    g_free((char *)row->actor);
    json_decref(row->body);
    g_free(row);
}

GPtrArray *rows_new(void)
{
    return g_ptr_array_new_with_free_func(free_copy);
}

void rows_add(GPtrArray *rows, const Row *row)
{
    Row *copy = g_memdup2(row, sizeof *row);
    copy->topic = g_strdup(row->topic);
    copy->actor = g_strdup(row->actor);
    json_incref(copy->body);
    g_ptr_array_add(rows, copy);
}
