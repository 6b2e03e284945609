#include "store/search_words.h"

#include "base/han.h"
#include "base/text.h"

#include <string.h>

/* A name's words are indexed again after this, which both databases take for a letter and Assay
 * does not. */
#define NAME_MARK "§"

enum {
    MAX_WORD_BYTES = 64,
    MAX_QUERY_WORDS = 32,
};

/* The keys of a JSON object serve as a set whose hash strangers cannot predict. */
static void add_word(json_t *words, const char *start, const char *end)
{
    while (end - start > MAX_WORD_BYTES)
        end = g_utf8_prev_char(end);
    json_object_setn_new_nocheck(words, start, (size_t)(end - start), json_null());
}

static gboolean is_word_character(gunichar character)
{
    return (g_unichar_isalnum(character) || g_unichar_ismark(character)) &&
           !text_is_unspaced(character);
}

static void add_ascii_words(json_t *words, const char *text)
{
    while (*text) {
        char word[MAX_WORD_BYTES];
        size_t length = 0;
        for (; g_ascii_isalnum(*text); text++)
            if (length < sizeof word)
                word[length++] = g_ascii_tolower(*text);
        if (length > 0)
            add_word(words, word, word + length);
        else
            text++;
    }
}

static void add_words(json_t *words, const char *text)
{
    if (g_str_is_ascii(text)) {
        add_ascii_words(words, text);
        return;
    }
    g_autofree char *as_written = text_slug(text);
    g_autofree char *slug = han_fold(as_written);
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

static char *join(json_t *words, const char *before_each, const char *after_each,
                  const char *separator, int most)
{
    GString *joined = g_string_sized_new(200);
    for (void *at = json_object_iter(words); at && most-- > 0;
         at = json_object_iter_next(words, at)) {
        if (joined->len > 0)
            g_string_append(joined, separator);
        g_string_append(joined, before_each);
        g_string_append(joined, json_object_iter_key(at));
        g_string_append(joined, after_each);
    }
    return g_string_free(joined, FALSE);
}

char *search_words(const json_t *texts, const char *name)
{
    g_autoptr(json_t) words = json_object();
    for (size_t i = 0; i < json_array_size(texts); i++) {
        const char *text = json_string_value(json_array_get(texts, i));
        if (!text)
            continue;
        add_words(words, text);
        add_camel_case_parts(words, text);
    }
    g_autoptr(json_t) name_words = json_object();
    add_words(name_words, name);
    add_camel_case_parts(name_words, name);
    g_autofree char *anywhere = join(words, "", "", " ", G_MAXINT);
    g_autofree char *in_name = join(name_words, " " NAME_MARK, "", "", G_MAXINT);
    return g_strconcat(anywhere, in_name + (*in_name && !*anywhere), NULL);
}

char *search_query(const char *text, SearchScope scope, SearchDialect dialect)
{
    /* A word has only letters and digits, so nothing in it can end its quotes. */
    static const struct {
        const char *open, *close, *separator;
    } dialects[] = {
        [SEARCH_PLAIN] = {"", "", " "},
        [SEARCH_FTS5] = {"\"", "\"*", " "},
        [SEARCH_TSQUERY] = {"'", "':*", " & "},
    };
    g_autoptr(json_t) words = json_object();
    add_words(words, text);
    g_autofree char *open =
        g_strconcat(dialects[dialect].open, scope == SEARCH_NAME ? NAME_MARK : "", NULL);
    return join(words, open, dialects[dialect].close, dialects[dialect].separator, MAX_QUERY_WORDS);
}

static gboolean has_word_beginning(const char *words, const char *start, size_t length)
{
    for (const char *word = words; word; word = strchr(word, ' ')) {
        word += *word == ' ';
        if (*word == *start && strncmp(word, start, length) == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean search_words_have(const char *words, const char *wanted)
{
    while (*wanted) {
        size_t length = strcspn(wanted, " ");
        if (!has_word_beginning(words, wanted, length))
            return FALSE;
        wanted += length + (wanted[length] == ' ');
    }
    return TRUE;
}
