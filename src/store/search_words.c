#include "store/search_words.h"

#include "base/text.h"

enum {
    MAX_WORD_BYTES = 64,
    MAX_QUERY_WORDS = 32,
};

/* The keys of a JSON object serve as a set whose hash strangers cannot predict. */
static void add_word(json_t *words, const char *start, const char *end)
{
    while (end - start > MAX_WORD_BYTES)
        end = g_utf8_prev_char(end);
    g_autofree char *word = g_strndup(start, (gsize)(end - start));
    json_object_set_new_nocheck(words, word, json_null());
}

static gboolean is_word_character(gunichar character)
{
    return (g_unichar_isalnum(character) || g_unichar_ismark(character)) &&
           !text_is_unspaced(character);
}

static void add_words(json_t *words, const char *text)
{
    g_autofree char *slug = text_slug(text);
    for (const char *at = slug; *at;) {
        const char *end = g_utf8_next_char(at);
        if (text_is_unspaced(g_utf8_get_char(at))) {
            add_word(words, at, end);
            if (text_is_unspaced(g_utf8_get_char(end)))
                add_word(words, at, g_utf8_next_char(end));
        } else if (is_word_character(g_utf8_get_char(at))) {
            while (is_word_character(g_utf8_get_char(end)))
                end = g_utf8_next_char(end);
            add_word(words, at, end);
        }
        at = end;
    }
}

static void add_camel_case_parts(json_t *words, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (!g_ascii_islower(at[0]) || !g_ascii_isupper(at[1]))
            continue;
        size_t length = 1;
        while (length < MAX_WORD_BYTES && g_ascii_isalnum(at[1 + length]))
            length++;
        g_autofree char *part = g_ascii_strdown(at + 1, (gssize)length);
        add_word(words, part, part + length);
    }
}

char *search_words(const json_t *texts)
{
    g_autoptr(json_t) words = json_object();
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const char *text = json_string_value(json_array_get(texts, i));
        if (!text)
            continue;
        add_words(words, text);
        add_camel_case_parts(words, text);
    }
    GString *joined = g_string_new(NULL);
    for (void *at = json_object_iter(words); at; at = json_object_iter_next(words, at)) {
        if (joined->len > 0)
            g_string_append_c(joined, ' ');
        g_string_append(joined, json_object_iter_key(at));
    }
    return g_string_free(joined, FALSE);
}

char *search_query(const char *text, gboolean for_postgres)
{
    g_autoptr(json_t) words = json_object();
    add_words(words, text);

    /* A word has only letters and digits, so nothing in it can end its quotes. */
    GString *query = g_string_new(NULL);
    int count = 0;
    for (void *at = json_object_iter(words); at && count < MAX_QUERY_WORDS;
         at = json_object_iter_next(words, at), count++) {
        if (count > 0)
            g_string_append(query, for_postgres ? " & " : " ");
        g_string_append_printf(query, for_postgres ? "'%s':*" : "\"%s\"*",
                               json_object_iter_key(at));
    }
    return g_string_free(query, FALSE);
}
