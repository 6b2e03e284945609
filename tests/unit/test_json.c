#include "base/json_write.h"
#include "support/expect.h"

static void expect_written(const char *input, JsonStyle style, const char *expected)
{
    g_autoptr(json_t) value = test_json(input);
    g_autofree char *written = json_write(value, style);
    g_assert_cmpstr(written, ==, expected);
}

static void numbers_are_written_as_javascript_does(void)
{
    expect_written("[4.50, -0.0, 54.2, 1e-6, 1e-7, 1e21, 1e20, 0.30000000000000004, 5e-324, -25.0]",
                   JSON_STYLE_CANONICAL,
                   "[4.5,0,54.2,0.000001,1e-7,1e+21,100000000000000000000,0.30000000000000004,"
                   "5e-324,-25]");
}

static void compact_form_keeps_order_and_types(void)
{
    expect_written("{'b': 25.0, 'a': 25}", JSON_STYLE_COMPACT, "{\"b\":25.0,\"a\":25}");
}

static void canonical_keys_sort_by_utf16(void)
{
    expect_written("{'\\ufb33': 1, '\\ud83d\\ude02': 2, 'b': 3, 'a\\n\\u001f/': 4}",
                   JSON_STYLE_CANONICAL, "{\"a\\n\\u001f/\":4,\"b\":3,\"😂\":2,\"\xEF\xAC\xB3\":1}");
}

static void duplicate_keys_are_refused_with_their_place(void)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(json_parse("{\"a\": 1,\n\"a\": 2}", -1, &error));
    expect_error(&error, ERROR_INPUT, "line 2");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/json/numbers-as-javascript", numbers_are_written_as_javascript_does);
    g_test_add_func("/json/compact-keeps-order-and-types", compact_form_keeps_order_and_types);
    g_test_add_func("/json/canonical-keys-sort-by-utf16", canonical_keys_sort_by_utf16);
    g_test_add_func("/json/duplicate-keys-refused", duplicate_keys_are_refused_with_their_place);
    return g_test_run();
}
