#include "formats/syntax/syntax.h"

#include <string.h>

static Syntax *parse(SyntaxLanguage language, const char *text)
{
    Syntax *syntax = syntax_parse(language, text, strlen(text), SYNTAX_DEFAULT_MICROSECONDS, NULL);
    g_assert_nonnull(syntax);
    return syntax;
}

static SyntaxLanguage of_file(const char *path, const char *text)
{
    return syntax_of_file(path, text, strlen(text));
}

static void test_a_language_is_known_by_name_shebang_or_tag(void)
{
    g_assert_cmpint(of_file("a.b/RUN.PY", ""), ==, SYNTAX_PYTHON);
    g_assert_cmpint(of_file("a.py/run", ""), ==, SYNTAX_NONE);
    g_assert_cmpint(of_file("run.sh", "#!/usr/bin/env -S python3.12 -u\r\n"), ==, SYNTAX_PYTHON);
    g_assert_cmpint(of_file("run.ts", "#!/usr/bin/env node\n"), ==, SYNTAX_TYPESCRIPT);
    g_assert_cmpint(of_file("run", "#!/usr/bin/perl\nbash"), ==, SYNTAX_NONE);
    g_assert_cmpint(syntax_of_fence("tsx title=a"), ==, SYNTAX_TSX);
    g_assert_cmpint(syntax_of_fence("{.Python3}"), ==, SYNTAX_PYTHON);
    g_assert_cmpint(syntax_of_fence("console"), ==, SYNTAX_SHELL);
    g_assert_cmpint(syntax_of_fence(""), ==, SYNTAX_NONE);
}

static void test_each_grammar_parses_its_language(void)
{
    const char *samples[] = {
        [SYNTAX_SHELL] = "cat <<E | wc\n$x\nE\n",
        [SYNTAX_PYTHON] = "def f(x):\n    return f'{x}'\n",
        [SYNTAX_JAVASCRIPT] = "const a = <b>{`${c}`}</b>",
        [SYNTAX_TYPESCRIPT] = "const a = <T>b as string",
        [SYNTAX_TSX] = "const a: T = <b />",
    };
    for (SyntaxLanguage language = SYNTAX_SHELL; language <= SYNTAX_TSX; language++) {
        g_autoptr(Syntax) syntax = parse(language, samples[language]);
        g_assert_false(ts_node_has_error(syntax->root));
    }
}

static void test_a_walk_stays_under_its_top_and_can_skip(void)
{
    g_autoptr(Syntax) syntax = parse(SYNTAX_PYTHON, "f(a, # no\n g(b), c)\nd\n");
    g_autoptr(GString) seen = g_string_new("");
    g_auto(SyntaxWalk) walk = syntax_walk(ts_node_named_child(syntax->root, 0));
    while (syntax_walk_next(&walk)) {
        walk.skip_children = syntax_text_is(syntax, syntax_field(walk.node, "function"), "g");
        g_autofree char *text = syntax_text(syntax, walk.node);
        if (syntax_is(walk.node, "identifier"))
            g_string_append(seen, text);
    }
    g_assert_cmpstr(seen->str, ==, "fac");
}

static void test_children_come_with_their_fields_and_without_comments(void)
{
    g_autoptr(Syntax) syntax = parse(SYNTAX_JAVASCRIPT, "f /* no */ (a)");
    g_auto(SyntaxChildren) children =
        syntax_children(ts_node_named_child(ts_node_named_child(syntax->root, 0), 0));
    g_assert_true(syntax_children_next(&children) && syntax_children_at(&children, "function"));
    g_assert_true(syntax_children_next(&children) && syntax_children_at(&children, "arguments"));
    g_assert_false(syntax_children_next(&children));

    g_auto(SyntaxChildren) none = syntax_children(syntax_field(syntax->root, "body"));
    g_assert_false(syntax_children_next(&none));
}

static void test_code_past_a_limit_is_refused(void)
{
    g_autofree char *text = g_strnfill(SYNTAX_MAX_BYTES + 1, ';');
    const size_t lengths[] = {SYNTAX_MAX_BYTES + 1, SYNTAX_MAX_BYTES};
    const gint64 times[] = {SYNTAX_DEFAULT_MICROSECONDS, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(syntax_parse(SYNTAX_JAVASCRIPT, text, lengths[i], times[i], &error));
        g_assert_error(error, ASSAY_ERROR, ERROR_LIMITED);
    }
}

static void test_tangled_code_is_refused_and_corrupts_nothing(void)
{
    static const char *const units[] = {
        [SYNTAX_SHELL] = "a|", [SYNTAX_PYTHON] = "(", [SYNTAX_JAVASCRIPT] = "[a,"};
    for (SyntaxLanguage language = SYNTAX_SHELL; language <= SYNTAX_JAVASCRIPT; language++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < (language == SYNTAX_SHELL ? 10000 : 70000); i++)
            g_string_append(text, units[language]);
        g_autoptr(GError) error = NULL;
        g_assert_null(syntax_parse(language, text->str, text->len, G_TIME_SPAN_HOUR, &error));
        g_assert_error(error, ASSAY_ERROR, ERROR_LIMITED);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/syntax/language", test_a_language_is_known_by_name_shebang_or_tag);
    g_test_add_func("/syntax/grammars", test_each_grammar_parses_its_language);
    g_test_add_func("/syntax/walk", test_a_walk_stays_under_its_top_and_can_skip);
    g_test_add_func("/syntax/children", test_children_come_with_their_fields_and_without_comments);
    g_test_add_func("/syntax/limits", test_code_past_a_limit_is_refused);
    g_test_add_func("/syntax/tangled", test_tangled_code_is_refused_and_corrupts_nothing);
    return g_test_run();
}
