#include "base/ini.h"

/* As "line[kind|name] line:key=value ...". The caller frees. */
static char *outline_of(const char *text, IniStyle style)
{
    guint line;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) sections = ini_parse(text, style, &line, &error);
    if (!sections)
        return g_strdup_printf("%u: %s", line, error->message);
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        if (section->heading)
            g_string_append_printf(out, "%u[%s|%s] ", section->line, section->kind, section->name);
        for (guint j = 0; j < section->fields->len; j++) {
            const Field *field = section->fields->pdata[j];
            g_string_append_printf(out, "%u:%s=%s ", field->line, field->key, field->value->str);
        }
    }
    return g_strchomp(g_string_free(out, FALSE));
}

static void expect_outline(const char *text, IniStyle style, const char *expected)
{
    g_autofree char *outline = outline_of(text, style);
    g_assert_cmpstr(outline, ==, expected);
}

static void line_ends_and_blanks_change_nothing(void)
{
    static const char *const lines[] = {"Top = 1",   "; note",  "",    "[Waiver A b] # why",
                                        "k = x = y", "# k = 2", "k =", NULL};
    static const char *const ends[] = {"\n", "\r\n", "\r", " \t\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        g_autofree char *text = g_strjoinv(ends[i], (GStrv)lines);
        for (IniStyle style = INI_PLAIN; style <= INI_PATTERNS; style++)
            expect_outline(text, style, "1:top=1 4[waiver|A b] 5:k=x = y 7:k=");
    }
}

static void only_patterns_continue_and_keep_odd_blanks(void)
{
    const char *text = "[a]\nx = 1\u00a0\n  y: z = 2\n\n  w = 3";
    expect_outline(text, INI_PLAIN, "1[a|] 2:x=1 3:y=z = 2 5:w=3");
    expect_outline(text, INI_PATTERNS, "1[a|] 2:x=1\u00a0\ny: z = 2 5:w=3");
}

static void a_fault_names_its_line(void)
{
    expect_outline("a = 1\r\n[b\r\n", INI_PLAIN, "2: a heading ends with ]");
    expect_outline("[b] a = 1", INI_PLAIN, "1: a heading ends with ]");
    expect_outline("\n\n= 1", INI_PLAIN, "3: expected [section] or name = value");
    expect_outline("[a]\nb: 1", INI_PATTERNS, "2: expected [section] or name = value");
}

static void a_bare_value_has_no_quotes_or_comment(void)
{
    static const char *const cases[][2] = {
        {"a b ; c", "a b"},       {"a#b;c", "a#b;c"}, {"\"a #b\" # \"c\"", "a #b"},
        {"'it's' ; c", "it's"},   {"“a”", "a"},       {"\"a", "\"a"},
        {"#1 in it", "#1 in it"}, {"# none", ""},     {"\"", "\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *bare = ini_bare(cases[i][0]);
        g_assert_cmpstr(bare, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ini/line-ends", line_ends_and_blanks_change_nothing);
    g_test_add_func("/ini/styles", only_patterns_continue_and_keep_odd_blanks);
    g_test_add_func("/ini/faults", a_fault_names_its_line);
    g_test_add_func("/ini/bare-values", a_bare_value_has_no_quotes_or_comment);
    return g_test_run();
}
