#include "rules/battery/wording.h"

#include "base/text.h"

#include <libstemmer.h>
#include <string.h>

#define LONGEST_WORD 64
/* More than a book needs. Past it words match only as spelt, so a page cannot hold up a run. */
#define MAX_STEMMED_WORDS 30000

static const char *const filler_words[] = {"a",   "an",   "and", "as",  "at",  "by",
                                           "for", "from", "in",  "of",  "on",  "or",
                                           "s",   "the",  "to",  "via", "with"};

struct Wording {
    GString *words; /* folded, each with a space before and after it */
    struct sb_stemmer *stemmer;
    /* Words are stemmed on demand, all those that start with the same two bytes at once. Trees,
     * because a page could choose words that collide in a hash table. */
    GTree *openings, *stems;
    size_t stemmed_words;
};

typedef struct {
    char text[LONGEST_WORD + 1];
} Stem;

static void end_word(GString *words)
{
    if (words->str[words->len - 1] != ' ')
        g_string_append_c(words, ' ');
}

/* "C++" and "C#" are not "C". */
static gboolean is_name_suffix(const GString *words, const char *at)
{
    return (*at == '+' || *at == '#') && !g_ascii_isalnum(at[1]) && words->len >= 2 &&
           ((words->str[words->len - 2] == ' ' && g_ascii_isalpha(words->str[words->len - 1])) ||
            words->str[words->len - 1] == '+');
}

static gboolean is_unspaced(gunichar character)
{
    return text_is_unspaced(character) || g_unichar_get_script(character) == G_UNICODE_SCRIPT_THAI;
}

static gboolean ends_unspaced(const GString *words, size_t length)
{
    return length > 0 && (guchar)words->str[length - 1] >= 0x80 &&
           is_unspaced(g_utf8_get_char(g_utf8_prev_char(words->str + length)));
}

/* A run of an unspaced script is one word, even where the page's source wraps it. */
static void append_folded(GString *words, const char *start, const char *end)
{
    g_autofree char *run = g_strndup(start, (gsize)(end - start));
    g_autofree char *folded = text_fold(run);
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_isalnum(character) && !g_unichar_ismark(character)) {
            end_word(words);
            continue;
        }
        if (is_unspaced(character) != ends_unspaced(words, words->len))
            end_word(words);
        g_string_append_unichar(words, character);
    }
}

static GString *split_words(const char *text)
{
    GString *words = g_string_append_c(g_string_sized_new(strlen(text) + 2), ' ');
    for (const char *at = text; *at;) {
        const char *end = at;
        gboolean is_ascii = TRUE;
        for (; g_ascii_isalnum(*end) || (guchar)*end >= 0x80; end++)
            is_ascii = is_ascii && (guchar)*end < 0x80;

        if (!is_ascii)
            append_folded(words, at, end);
        for (; is_ascii && at < end; at++)
            g_string_append_c(words, (char)(g_ascii_isupper(*at) ? *at - 'A' + 'a' : *at));
        for (at = end; is_name_suffix(words, at); at++)
            g_string_append_c(words, *at);

        gboolean is_wrapped =
            *at == ' ' && (guchar)at[1] >= 0x80 && ends_unspaced(words, words->len);
        if (!is_wrapped)
            end_word(words);
        if (*at && !g_ascii_isalnum(*at) && (guchar)*at < 0x80)
            at++;
    }
    end_word(words);
    return words;
}

static int compare_texts(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    return strcmp(a, b);
}

static GTree *text_set_new(void)
{
    return g_tree_new_full(compare_texts, NULL, g_free, NULL);
}

/* Gives whether `text` is new to the set. */
static gboolean text_set_add(GTree *set, const char *text)
{
    if (g_tree_lookup_node(set, text))
        return FALSE;
    g_tree_insert(set, g_strdup(text), NULL);
    return TRUE;
}

Wording *wording_new(const char *text)
{
    Wording *wording = g_new(Wording, 1);
    *wording = (Wording){split_words(text), sb_stemmer_new("english", "UTF_8"), text_set_new(),
                         text_set_new()};
    return wording;
}

void wording_free(Wording *wording)
{
    g_string_free(wording->words, TRUE);
    sb_stemmer_delete(wording->stemmer);
    g_tree_unref(wording->openings);
    g_tree_unref(wording->stems);
    g_free(wording);
}

/* The stemmer knows "summarize" and "analyze", but not their British spellings. */
static void americanize(char *word)
{
    static const char *const endings[] = {"e", "es", "ed", "er", "ers", "ing", "ation", "ations"};
    for (size_t i = 3; i < strlen(word); i++)
        if (word[i] == 's' && strchr("iy", word[i - 1]) &&
            text_position(word + i + 1, endings, G_N_ELEMENTS(endings)) >= 0)
            word[i] = 'z';
}

/* The stem of the words from `start` to `end` run together, or an empty one if they are too long.
 */
static Stem stem_of(Wording *wording, const char *start, const char *end)
{
    Stem word = {0}, stem = {0};
    if (end - start > LONGEST_WORD)
        return stem;
    int length = 0;
    for (; start < end; start++)
        if (*start != ' ')
            word.text[length++] = *start;
    americanize(word.text);

    /* The stemmer takes the "s" of "APIs" and "GPUs" for part of the word. */
    if (length == 4 && word.text[3] == 's' && strchr("iu", word.text[2]))
        length--;
    const sb_symbol *result =
        sb_stemmer_stem(wording->stemmer, (const sb_symbol *)word.text, length);
    if (result)
        memcpy(stem.text, result, (size_t)MIN(sb_stemmer_length(wording->stemmer), LONGEST_WORD));
    return stem;
}

static const char *word_end(const char *word)
{
    return strchr(word, ' ');
}

/* Stemming changes only a word's last letters, so most words are ruled out without it. */
static gboolean may_have_stem(const char *word, const char *stem)
{
    size_t length = strlen(stem);
    size_t settled = length > 3 ? length - 2 : MIN(length, 2);
    for (size_t i = 0; i < settled; i++, word++) {
        word += *word == ' ';
        if (*word != stem[i])
            return FALSE;
    }
    return TRUE;
}

/* If the word at `word`, alone or joined to the next ("e-mail"), has the stem: what follows. */
static const char *match_stem(Wording *wording, const char *word, const Stem *stem)
{
    if (!*word || !*stem->text || !may_have_stem(word, stem->text))
        return NULL;
    const char *end = word_end(word);
    if (text_equal(stem_of(wording, word, end).text, stem->text))
        return end + 1;
    gboolean is_part = end[1] && (size_t)(end - word) < strlen(stem->text);
    if (is_part && text_equal(stem_of(wording, word, word_end(end + 1)).text, stem->text))
        return word_end(end + 1) + 1;
    return NULL;
}

/* The next word from `from` on that starts with `initial`, or NULL. `from` is a space. */
static const char *find_initial(const char *from, char initial)
{
    const char key[] = {' ', initial, '\0'};
    const char *found = strstr(from, key);
    return found ? found + 1 : NULL;
}

/* Adds the stems of the words that start as `opening` does, alone and joined to the next. */
static void index_words(Wording *wording, const char *opening)
{
    for (const char *word = wording->words->str; (word = find_initial(word, *opening));) {
        const char *end = word_end(word);
        if (word[1] != opening[1] && (word[1] != ' ' || word[2] != opening[1]))
            continue;
        if (++wording->stemmed_words > MAX_STEMMED_WORDS)
            return;
        text_set_add(wording->stems, stem_of(wording, word, end).text);
        if (!end[1])
            continue;
        /* A next word that stemming drops whole was no part of this one. */
        Stem joined = stem_of(wording, word, word_end(end + 1));
        if (strlen(joined.text) > (size_t)(end - word))
            text_set_add(wording->stems, joined.text);
    }
}

static gboolean has_word(Wording *wording, const char *start, const char *end)
{
    const char *words = wording->words->str;
    if (is_unspaced(g_utf8_get_char(start)) || end - start > LONGEST_WORD)
        return memmem(words, wording->words->len, start, (size_t)(end - start)) != NULL;

    size_t second = start[1] == ' ' && end > start + 1 ? 2 : 1;
    const char opening[] = {start[0], start[second], '\0'};
    if (text_set_add(wording->openings, opening))
        index_words(wording, opening);
    if (g_tree_lookup_node(wording->stems, stem_of(wording, start, end).text))
        return TRUE;
    return wording->stemmed_words > MAX_STEMMED_WORDS &&
           memmem(words, wording->words->len, start - 1, (size_t)(end - start) + 2);
}

static gboolean is_filler(const char *start, const char *end)
{
    g_autofree char *word = g_strndup(start, (gsize)(end - start));
    return text_position(word, filler_words, G_N_ELEMENTS(filler_words)) >= 0;
}

/* A claim's spaces part its words in every script. */
static GString *split_claim(const char *claim)
{
    g_autofree char *parted = g_strdelimit(g_strdup(claim), " ", '-');
    return split_words(parted);
}

gboolean wording_supports(Wording *wording, const char *claim)
{
    g_autoptr(GString) words = split_claim(claim);
    gboolean has_support = FALSE;
    const char *previous = NULL;
    for (const char *word = words->str + 1; *word; previous = word, word = word_end(word) + 1) {
        const char *end = word_end(word);
        if (is_filler(word, end))
            continue;
        /* "Multi-agent" is on a page that says "multiagent". */
        gboolean is_found = has_word(wording, word, end) ||
                            (end[1] && has_word(wording, word, word_end(end + 1))) ||
                            (previous && has_word(wording, previous, end));
        if (!is_found)
            return FALSE;
        has_support = TRUE;
    }
    return has_support;
}

static gboolean phrase_is_at(Wording *wording, const char *phrase, const char *word)
{
    while (word && *phrase) {
        const char *end = word_end(phrase);
        Stem stem = stem_of(wording, phrase, end);
        const char *next = match_stem(wording, word, &stem);
        if (!next && end[1]) {
            end = word_end(end + 1);
            stem = stem_of(wording, phrase, end);
            next = match_stem(wording, word, &stem);
        }
        word = next;
        phrase = end + 1;
    }
    return word != NULL;
}

gboolean wording_has_phrase(Wording *wording, const char *phrase)
{
    g_autoptr(GString) words = split_words(phrase);
    const char *first = words->str + 1;
    if (!*first)
        return FALSE;
    if (is_unspaced(g_utf8_get_char(first)))
        return memmem(wording->words->str, wording->words->len, first, words->len - 2) != NULL;

    Stem stem = stem_of(wording, first, word_end(first));
    for (const char *word = wording->words->str; (word = find_initial(word, *first));)
        if (may_have_stem(word, stem.text) && phrase_is_at(wording, first, word))
            return TRUE;
    return FALSE;
}
