/* Each quick way of reading, writing or rounding gives exactly what the library's own does. */
#include "base/json_write.h"
#include "base/text.h"
#include "formats/delta.h"
#include "rules/trust.h"

#include <string.h>

#include <math.h>

static void numbers_are_rounded_and_written_as_printf_does(void)
{
    for (int thousandths = -1000; thousandths <= 101000; thousandths++) {
        double value = thousandths / 1000.0;
        char printed[G_ASCII_DTOSTR_BUF_SIZE];
        ShortText tenths = text_tenths(value);
        g_assert_cmpstr(tenths.text, ==, g_ascii_formatd(printed, sizeof printed, "%.1f", value));
        const double near[] = {nextafter(value, -1), value, nextafter(value, 200)};
        for (size_t i = 0; i < G_N_ELEMENTS(near); i++) {
            g_ascii_formatd(printed, sizeof printed, "%.1f", near[i]);
            g_assert_cmpfloat(round_to_tenths(near[i]), ==, g_ascii_strtod(printed, NULL));
        }
        g_autoptr(json_t) number = json_real(value);
        g_autofree char *written = json_write(number, JSON_STYLE_CANONICAL);
        g_assert_cmpstr(written, ==, g_ascii_formatd(printed, sizeof printed, "%.15g", value));
    }
}

static void times_are_read_and_written_as_glib_does(void)
{
    for (Instant instant = -400 * DAY_SECONDS; instant < 50000 * DAY_SECONDS;
         instant += 3 * DAY_SECONDS + 4111) {
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(instant);
        g_autofree char *text = g_date_time_format_iso8601(time);
        ShortText written = instant_rfc3339(instant);
        g_assert_cmpstr(written.text, ==, text);
        g_autofree char *date = g_date_time_format(time, "%-d %B %Y");
        ShortText in_words = instant_date(instant);
        g_assert_cmpstr(in_words.text, ==, date);
        Instant read = 0;
        g_assert_true(instant_parse(text, &read));
        g_assert_cmpint(read, ==, instant);
    }
    Instant read;
    g_assert_true(instant_parse("2000-02-29T00:00:00Z", &read));
    g_assert_false(instant_parse("2100-02-29T00:00:00Z", &read));
    g_assert_false(instant_parse("2026-04-31T00:00:00Z", &read));
    g_assert_false(instant_parse("2026-02-29T00:00:00Z", &read));
    g_assert_false(instant_parse("2026-01-01T00:60:00Z", &read));
}

static void a_delta_gives_its_text_back(void)
{
    g_autoptr(DeltaMaker) maker = delta_maker_new();
    g_autoptr(GString) base = g_string_new(NULL);
    for (int line = 0; line < 12000; line++) {
        g_string_append_printf(base, "%d ", line * 7919 % 10007);
        if (line % 1000 != 0)
            continue;
        g_autofree char *text = g_strconcat("changed ", base->str, NULL);
        g_assert_null(delta_make(maker, base->str, text, 2));
        g_autoptr(GBytes) delta = delta_make(maker, base->str, text, 2 * strlen(text));
        g_autofree char *back = delta_apply(base->str, delta);
        g_assert_cmpstr(back, ==, text);
        g_autoptr(GBytes) cut = g_bytes_new_from_bytes(delta, 0, g_bytes_get_size(delta) / 2);
        g_assert_null(delta_apply(base->str, cut));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/shortcuts/numbers", numbers_are_rounded_and_written_as_printf_does);
    g_test_add_func("/shortcuts/times", times_are_read_and_written_as_glib_does);
    g_test_add_func("/shortcuts/deltas", a_delta_gives_its_text_back);
    return g_test_run();
}
