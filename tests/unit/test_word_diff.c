#include "base/word_diff.h"

#include <string.h>

static void expect_text(const char *before, const char *after, const char *expected)
{
    g_autoptr(GArray) spans = word_diff(before, after);
    g_autofree char *text = word_diff_text(spans);
    g_assert_cmpstr(text, ==, expected);
}

static void words_are_compared_whole(void)
{
    expect_text("same", "same", "");
    expect_text(NULL, "new", "{+new+}");
    expect_text("Reads one file.", "Reads every secret.", "Reads [-one file-]{+every secret+}.");
    expect_text("读取一个文件", "读取所有文件", "读取[-一个-]{+所有+}文件");
    expect_text("run(a_b,1)", "run(a_c,1)", "run([-a_b-]{+a_c+},1)");
}

static void what_cannot_be_seen_is_shown(void)
{
    expect_text("a b", "a  b", "a[-·-]{+··+}b");
    expect_text("a b", "a\u00a0b", "a[-·-]{+<U+00A0>+}b");
    expect_text("a\n", "a\r\n", "a{+<U+000D>+} ");
    expect_text("a.", "a.\u200b\U000E0041\x1b\xff", "a.{+<U+200B><U+E0041><U+001B><0xFF>+}");
    expect_text("pay", "p\u0430y", "[-pay-]{+p\u0430<U+0430>y+}");
    expect_text("a", "a\n\n\n\n\nb", "a{+<5 line breaks>b+}");
}

static void a_text_cannot_close_its_own_mark(void)
{
    expect_text("a", "a +} b", "a{+ +\\} b+}");
}

static void only_unchanged_text_is_left_out(void)
{
    g_autoptr(GString) before = g_string_new(NULL);
    for (int i = 0; i < 300; i++)
        g_string_append_printf(before, "word%d ", i);
    g_autofree char *after = g_strconcat(before->str, "Send it to me.", NULL);
    expect_text(before->str, after,
                "… word293 word294 word295 word296 word297 word298 word299 {+Send it to me.+}");
}

static void a_script_is_shown_by_its_changed_lines(void)
{
    g_autoptr(GArray) spans =
        word_diff("set -e\ncurl a.example\nexit\n", "set -e\ncurl b.example\nexit\nrm x\nrm y\n");
    g_auto(GStrv) lines = word_diff_lines(spans);
    const char *expected[] = {"2: curl [-a-]{+b+}.example", "4: {+rm x↵+}", "5: {+rm y↵+}", NULL};
    g_assert_cmpstrv(lines, expected);
}

/* Asserts that the spans spell out both texts, and returns how many bytes they call changed. */
static size_t changed_bytes(const GString *before, const GString *after)
{
    g_autoptr(GArray) spans = word_diff(before->str, after->str);
    g_assert_cmpint(spans->len == 0, ==, g_string_equal(before, after));
    size_t old_at = 0, new_at = 0, changed = 0;
    for (guint i = 0; i < spans->len; i++) {
        const DiffSpan *span = &g_array_index(spans, DiffSpan, i);
        g_assert_cmpuint(span->start, ==, span->kind == SPAN_REMOVED ? old_at : new_at);
        g_assert_true(*span->text && g_utf8_validate(span->text, -1, NULL));
        if (span->kind == SPAN_SAME || span->kind == SPAN_ELIDED)
            g_assert_true(memcmp(before->str + old_at, after->str + new_at, span->length) == 0);
        else
            changed += span->length;
        old_at += span->kind == SPAN_ADDED ? 0 : span->length;
        new_at += span->kind == SPAN_REMOVED ? 0 : span->length;
    }
    g_assert_true(spans->len == 0 || (old_at == before->len && new_at == after->len));
    return changed;
}

static void append_piece(GString *text, GRand *random)
{
    static const char *const pieces[] = {"a",  "b", "the", " ",      " ",    "\n",   "\t", "文",
                                         "件", "+", "}",   "\u200b", "\xe6", "\xff", "\1"};
    const char *piece = pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))];
    g_string_append(text, piece);
}

static void the_spans_spell_out_any_two_texts(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    for (int round = 0; round < 1500; round++) {
        g_autoptr(GString) before = g_string_new(NULL);
        g_autoptr(GString) after = g_string_new(NULL);
        int rarity = g_rand_int_range(random, 2, 40);
        for (int i = g_rand_int_range(random, 0, round % 20 ? 40 : 3000); i > 0; i--) {
            size_t start = before->len;
            append_piece(before, random);
            if (g_rand_int_range(random, 0, rarity))
                g_string_append_len(after, before->str + start, (gssize)(before->len - start));
            if (!g_rand_int_range(random, 0, rarity))
                append_piece(after, random);
        }
        changed_bytes(before, after);
    }
}

static void many_edits_to_a_large_text_stay_small(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    g_autoptr(GString) before = g_string_new(NULL);
    g_autoptr(GString) after = g_string_new(NULL);
    for (int i = 0; i < 100000; i++) {
        gunichar character = (gunichar)g_rand_int_range(random, 0x4E00, 0x4E40);
        g_string_append_unichar(before, character);
        g_string_append_unichar(after, i % 100 == 50 ? 0x9F8D : character);
    }
    g_assert_cmpuint(changed_bytes(before, after), <=, strlen("一龍") * 1010);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/word-diff/words-compared-whole", words_are_compared_whole);
    g_test_add_func("/word-diff/invisible-shown", what_cannot_be_seen_is_shown);
    g_test_add_func("/word-diff/marks-cannot-be-forged", a_text_cannot_close_its_own_mark);
    g_test_add_func("/word-diff/only-unchanged-left-out", only_unchanged_text_is_left_out);
    g_test_add_func("/word-diff/script-by-lines", a_script_is_shown_by_its_changed_lines);
    g_test_add_func("/word-diff/spans-spell-both-texts", the_spans_spell_out_any_two_texts);
    g_test_add_func("/word-diff/large-text", many_edits_to_a_large_text_stay_small);
    return g_test_run();
}
