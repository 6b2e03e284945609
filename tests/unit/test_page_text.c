#include "formats/html/page_text.h"

#include <string.h>

static PageText *read_html(const char *html)
{
    return page_text_read(html, strlen(html), "text/html");
}

typedef struct {
    const char *html, *text;
} Case;

static void expect_texts(const Case *cases)
{
    for (; cases->html; cases++) {
        g_autoptr(PageText) page = read_html(cases->html);
        g_assert_cmpstr(page->text, ==, cases->text);
    }
}

static void only_visible_text_is_kept(void)
{
    expect_texts((const Case[]){
        {"a<script>if (1<2) x='</div>$5'</script>b", "ab"},
        {"a<SCRIPT type=x>$5</ScRiPt >b<style>p::after{content:'$5'}</style>", "ab"},
        {"a<script><!-- w('<script>1</script>$5') --></script>b", "ab"},
        {"a<script><!-- </script>b", "ab"},
        {"a<!-- $5 > $6 -->b<!-->c<!-- $7 --!>d<!-- $8", "abcd"},
        {"<!DOCTYPE html><?xml x?><a title='1 > $5' href=x>b</a>", "b"},
        {"<template><template>$5</template>$6</template>a", "a"},
        {"<div hidden><div>$5</div>$6</div>a", "a"},
        {"<b style='color:red; DISPLAY : none'>$5</b>a<img hidden>b", "a b"},
        {"<ul><li hidden>$5<li>a<li hidden><b>$6</b></ul>b", "a\nb"},
        {"<p hidden>$5<div>a</div>", "a"},
        {"<body style='display:none'><div hidden id='S:0'>a</div>", "a"},
        {"<svg><title>logo</title><style/></svg>a", "a"},
        {"1 < 2 <3 a<", "1 < 2 <3 a<"},
        {"a<script>$5", "a"},
        {0},
    });
}

static void inline_tags_join_and_blocks_part(void)
{
    expect_texts((const Case[]){
        {"<sup>$</sup><span>2</span><b>0</b>", "$20"},
        {"$<!-- -->20", "$20"},
        {"<b>S</b>ear<wbr>ch <i>G</i><i>o</i>", "Search Go"},
        {"<a>Search</a><a>Docs</a>", "Search Docs"},
        {"<h1> One\n\t two </h1><p>three<br>four", "One two\nthree\nfour"},
        {"<ruby>検<rt>けん</rt>索<rt>さく</ruby>", "検索"},
        {0},
    });
}

static void character_references_are_read(void)
{
    expect_texts((const Case[]){
        {"&dollar;5 &euro;6 &#36;7 &#x20AC;8 &#128;9", "$5 €6 $7 €8 €9"},
        {"&pound5 &amp;amp; &AMP; R&D &nosuch; &#; &", "£5 &amp; & R&D &nosuch; &#; &"},
        {"a&nbsp; b&shy;c&NewLine;d&fjlig;", "a bc dfj"},
        {"&#0;&#xD800;&#99999999999;", "\uFFFD\uFFFD\uFFFD"},
        {0},
    });
}

static void title_and_descriptions_are_apart(void)
{
    g_autoptr(PageText) page = read_html(
        "<title> A &amp; <b> </title><meta content='One' NAME=Description><meta name=keywords "
        "content=no><meta property=\"og:description\" content=\"Two\"><title>Late</title>Body");
    g_autofree char *joined = page_text_joined(page);
    g_assert_cmpstr(page->title, ==, "A & <b>");
    g_assert_cmpstr(joined, ==, "A & <b>\nOne\nTwo\nBody");
}

static void any_charset_becomes_utf8(void)
{
    const struct {
        const char *charset, *type, *head, *text;
    } cases[] = {
        {"windows-1252", "text/html; charset=ISO-8859-1", "", "20 € café"},
        {"utf-8", "text/html", "", "20 € café"},
        {"utf-8", "text/html; charset=nonsense", "", "20 €"},
        {"cp932", "text/html", "<meta charset='Shift_JIS'>", "月額980円"},
        {"euc-jp", "text/html; charset=\"EUC-JP\"", "<meta charset=utf-8>", "月額980円"},
        {"iso-2022-jp", "text/html; charset=iso-2022-jp", "", "月額980円"},
        {"gbk", NULL, "<meta http-equiv=content-type content='text/html; charset=gb2312'>",
         "每月99元"},
        {"big5", "application/xhtml+xml", "<?xml version='1.0' encoding='Big5'?>", "每月99元"},
        {"koi8-r", "text/plain; charset=koi8-r", "", "500 руб"},
        {"utf-16", "text/html; charset=utf-8", "<p>", "20 €"},
        {"utf-16be", "text/html; charset=utf-16be", "<p>", "20 €"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *html = g_strconcat(cases[i].head, cases[i].text, NULL);
        gsize length = 0;
        g_autofree char *bytes =
            g_convert(html, -1, cases[i].charset, "utf-8", NULL, &length, NULL);
        g_autoptr(PageText) page = page_text_read(bytes, length, cases[i].type);
        g_assert_cmpstr(page->text, ==, cases[i].text);
    }
}

static void a_stray_byte_costs_only_its_words(void)
{
    static const char html[] = "<p>\xFF\xFF one</p><p>\xA8\x43\xA4\xEB 99</p>";
    g_autoptr(PageText) page = page_text_read(html, strlen(html), "text/html; charset=big5");
    g_assert_true(g_str_has_suffix(page->text, " one\n每月 99"));
}

static void script_shells_and_binaries_are_named(void)
{
    g_autoptr(PageText) shell = read_html("<noscript>You need to enable JavaScript to run this "
                                          "application in your browser.</noscript><div "
                                          "id=root>Loading…</div><script src=a.js></script>");
    g_autoptr(PageText) page = read_html("<script></script>An agent that reads your pull requests "
                                         "and reviews them for you.");
    g_autoptr(PageText) brief = read_html("Soon");
    g_autoptr(PageText) pdf = page_text_read("%PDF-1.7 $5", 11, "application/octet-stream");
    g_assert_true(shell->is_script_shell);
    g_assert_false(page->is_script_shell);
    g_assert_false(brief->is_script_shell);
    g_assert_true(pdf->is_binary);
    g_assert_cmpstr(pdf->text, ==, "");
}

static void any_bytes_give_valid_text(void)
{
    const char *const parts[] = {"<",        ">",        "</",        "<!--",     "-->",
                                 "script",   "<script>", "<p hidden", "&",        "&#",
                                 "amp",      ";",        "=",         "'",        " ",
                                 "\xE2\x82", "€",        "\xFF",      "<svg>",    "<meta charset=",
                                 "sjis",     "<title>",  "/",         "\xFF\xFE", "a"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) html = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 0, 12); count > 0; count--)
            g_string_append(html, parts[g_rand_int_range(random, 0, G_N_ELEMENTS(parts))]);
        g_autofree char *exact = g_memdup2(html->str, html->len); /* with no NUL to lean on */
        g_autoptr(PageText) page =
            page_text_read(exact, html->len, round % 4 ? NULL : "text/plain");
        g_autofree char *joined = page_text_joined(page);
        g_assert_true(g_utf8_validate(joined, -1, NULL));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/page-text/only-visible-text", only_visible_text_is_kept);
    g_test_add_func("/page-text/inline-joins-blocks-part", inline_tags_join_and_blocks_part);
    g_test_add_func("/page-text/character-references", character_references_are_read);
    g_test_add_func("/page-text/title-and-descriptions", title_and_descriptions_are_apart);
    g_test_add_func("/page-text/stray-byte", a_stray_byte_costs_only_its_words);
    g_test_add_func("/page-text/any-charset", any_charset_becomes_utf8);
    g_test_add_func("/page-text/shells-and-binaries", script_shells_and_binaries_are_named);
    g_test_add_func("/page-text/any-bytes", any_bytes_give_valid_text);
    return g_test_run();
}
