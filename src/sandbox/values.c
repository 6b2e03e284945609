#include "sandbox/values.h"

#include "base/json_write.h"

GVariant *variant_of_bytes(const void *bytes, size_t length)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, length, 1);
}

GVariant *variant_of_gbytes(GBytes *bytes)
{
    return g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE);
}

GVariant *variant_of_text(const char *text)
{
    return g_variant_new_maybe(G_VARIANT_TYPE_STRING,
                               text ? g_variant_new_take_string(g_utf8_make_valid(text, -1))
                                    : NULL);
}

GVariant *variant_of_json(const json_t *value)
{
    return g_variant_new_take_string(json_write(value, JSON_STYLE_COMPACT));
}

GBytes *variant_bytes_at(GVariant *tuple, size_t place)
{
    g_autoptr(GVariant) bytes = g_variant_get_child_value(tuple, place);
    return g_variant_get_size(bytes) > 0 ? g_variant_get_data_as_bytes(bytes)
                                         : g_bytes_new_static("", 0);
}

char *variant_path_at(GVariant *tuple, size_t place)
{
    g_autoptr(GBytes) bytes = variant_bytes_at(tuple, place);
    return g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}
