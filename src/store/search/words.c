#include "store/search/words.h"

#include "base/han.h"
#include "base/text.h"
#include "base/translations.h"
#include "rules/search/naming.h"

#include <string.h>

/* Both databases take these for letters, and Assay does not, so no text can hold one. A word is
 * indexed after the mark of each way in which it can match. Up to MATCH_NAME the "word" is a whole
 * name, and the mark ends it too, since queries match the beginnings of words. */
static const char *const marks[] = {
    [MATCH_OFFICIAL] = "©", [MATCH_MAKER] = "¤",    [MATCH_NAME] = "¶",
    [MATCH_IN_NAME] = "§",  [MATCH_DESCRIBED] = "", [MATCH_IN_TOOLS] = "¦",
};
#define DOMAIN_DOT "·"

enum {
    MAX_WORD_BYTES = 64,
    MAX_QUERY_WORDS = 32,
    MAX_TOOL_WORDS = 5000,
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

static void add_text(json_t *words, const char *text)
{
    if (!text)
        return;
    add_words(words, text);
    add_camel_case_parts(words, text);
}

/* A set of words as a list. The caller frees the list, which borrows them. */
static const char **in_order(json_t *words)
{
    const char **list = g_new(const char *, json_object_size(words) + 1), **next = list;
    for (void *at = json_object_iter(words); at; at = json_object_iter_next(words, at))
        *next++ = json_object_iter_key(at);
    *next = NULL;
    return list;
}

/* Two neighbours as one word; NULL where words are not parted by spaces anyway. */
static char *joined(const char *first, const char *second)
{
    return g_str_is_ascii(first) && g_str_is_ascii(second) &&
                   strlen(first) + strlen(second) <= MAX_WORD_BYTES
               ? g_strconcat(first, second, NULL)
               : NULL;
}

static void add_name(json_t *words, const char *name)
{
    g_autofree char *essence = name_essence(name);
    g_auto(GStrv) parts = g_strsplit(essence, "-", -1);
    add_text(words, name);
    for (char **part = parts; *part && part[1]; part++) {
        g_autofree char *pair = joined(part[0], part[1]);
        if (pair)
            add_word(words, pair, pair + strlen(pair));
    }
}

/* A whole name as one word, however it is spaced, written or padded with "MCP server". */
static char *whole_name(const char *name)
{
    g_autofree char *essence = name_essence(name);
    g_autoptr(GString) whole = g_string_new(essence);
    g_string_replace(whole, "-", "", 0);
    return g_str_is_ascii(whole->str) ? g_strdup(whole->str) : han_fold(whole->str);
}

/* NULL for a text that can be no domain. */
static char *whole_domain(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_strstrip(lower);
    if (!strchr(lower, '.') || lower[strspn(lower, G_CSET_a_2_z G_CSET_DIGITS ".-")])
        return NULL;
    GString *whole = g_string_new(lower);
    g_string_replace(whole, ".", DOMAIN_DOT, 0);
    g_string_replace(whole, "-", DOMAIN_DOT DOMAIN_DOT, 0);
    return g_string_free(whole, FALSE);
}

static char *marked_whole(Match match, const char *whole)
{
    g_autofree char *kept =
        g_utf8_substring(whole, 0, MIN(g_utf8_strlen(whole, -1), MAX_WORD_BYTES));
    return g_strconcat(marks[match], kept, marks[match], NULL);
}

static void add_whole(json_t *wholes, Match match, const char *whole)
{
    g_autofree char *marked = text_is_empty(whole) ? NULL : marked_whole(match, whole);
    if (marked)
        json_object_set_new_nocheck(wholes, marked, json_null());
}

/* Only at a break between words, or the account "b" would make "brave". */
static gboolean begins_with_maker(const char *name, const char *maker)
{
    g_autofree char *essence = name_essence(name);
    const char *at = essence;
    for (; *maker && (*at == *maker || *at == '-'); at++)
        maker += *at != '-';
    return !*maker && (!*at || *at == '-');
}

/* The account perplexityai calls its server "Perplexity API". That counts only as a name, which
 * anyone can choose, since anyone can open such an account too. */
static void add_brand(json_t *wholes, const char *whole_maker, const char *name)
{
    static const char *const endings[] = {"ai", "app",  "community", "dev",  "hq",   "inc", "io",
                                          "js", "labs", "oss",       "team", "tech", NULL};
    g_autofree char *brand = name_essence(name);
    brand[strcspn(brand, "-")] = '\0';
    if (g_str_has_prefix(whole_maker, brand) &&
        g_strv_contains(endings, whole_maker + strlen(brand)))
        add_whole(wholes, MATCH_NAME, brand);
}

static void add_maker(json_t *wholes, const char *maker, const json_t *names)
{
    g_autofree char *whole_maker = whole_name(maker);
    add_whole(wholes, MATCH_MAKER, whole_maker);
    for (size_t i = 0; *whole_maker && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        g_autofree char *whole = whole_name(name);
        g_autofree char *both =
            g_strconcat(begins_with_maker(name, whole_maker) ? "" : whole_maker, whole, NULL);
        add_whole(wholes, text_equal(both, whole_maker) ? MATCH_OFFICIAL : MATCH_MAKER, both);
        add_brand(wholes, whole_maker, name);
    }
}

static json_t *wholes_of(const SearchTerms *terms)
{
    json_t *wholes = json_object();
    for (size_t i = 0; i < json_array_size(terms->names); i++) {
        g_autofree char *whole = whole_name(json_string_value(json_array_get(terms->names, i)));
        add_whole(wholes, MATCH_NAME, whole);
    }
    for (size_t i = 0; i < json_array_size(terms->makers); i++)
        add_maker(wholes, json_string_value(json_array_get(terms->makers, i)), terms->names);
    /* mcp.figma.com answers for figma.com too. */
    for (const char *at = terms->domain; at; at = strchr(at, '.') ? strchr(at, '.') + 1 : NULL) {
        g_autofree char *whole = whole_domain(at);
        add_whole(wholes, MATCH_OFFICIAL, whole);
        if (text_equal(at, terms->site))
            break;
    }
    return wholes;
}

static json_t *words_of_names(const SearchTerms *terms)
{
    json_t *words = json_object();
    for (size_t i = 0; i < json_array_size(terms->names); i++)
        add_name(words, json_string_value(json_array_get(terms->names, i)));
    return words;
}

static json_t *words_of_texts(const SearchTerms *terms)
{
    json_t *words = json_object();
    add_text(words, terms->domain);
    for (size_t i = 0; i < json_array_size(terms->texts); i++) {
        const char *text = json_string_value(json_array_get(terms->texts, i));
        add_text(words, text);
        const json_t *translations = text ? translations_of(text) : NULL;
        for (size_t j = 0; j < json_array_size(translations); j++)
            add_text(words, json_string_value(json_array_get(translations, j)));
    }
    return words;
}

/* A name such as read_file as one word; NULL for other text. */
static char *whole_tool_name(const char *text)
{
    if (!text || !strchr(text, '_') || strchr(text, ' '))
        return NULL;
    g_autofree char *whole = whole_name(text);
    return *whole && strlen(whole) <= MAX_WORD_BYTES ? g_steal_pointer(&whole) : NULL;
}

/* The names first, since only so many words are kept. */
static json_t *words_of_tools(const json_t *tools)
{
    static const char *const members[] = {"name", "title", "description"};
    json_t *words = json_object();
    for (size_t i = 0; i < json_array_size(tools); i++) {
        g_autofree char *whole = whole_tool_name(member_text(json_array_get(tools, i), "name"));
        if (whole)
            add_word(words, whole, whole + strlen(whole));
    }
    for (size_t member = 0; member < G_N_ELEMENTS(members); member++)
        for (size_t i = 0; i < json_array_size(tools); i++)
            add_text(words, member_text(json_array_get(tools, i), members[member]));
    return words;
}

static void append_marked(GString *all, json_t *words, const char *mark, size_t most)
{
    for (void *at = json_object_iter(words); at && most-- > 0;
         at = json_object_iter_next(words, at)) {
        g_string_append(g_string_append(all, all->len > 0 ? " " : ""), mark);
        g_string_append(all, json_object_iter_key(at));
    }
}

char *search_words(const SearchTerms *terms, const json_t *tools)
{
    g_autoptr(json_t) wholes = wholes_of(terms);
    g_autoptr(json_t) in_name = words_of_names(terms);
    g_autoptr(json_t) described = words_of_texts(terms);
    g_autoptr(json_t) in_tools = words_of_tools(tools);
    json_object_update(described, in_name);
    GString *all = g_string_sized_new(300);
    append_marked(all, described, marks[MATCH_DESCRIBED], G_MAXSIZE);
    append_marked(all, in_name, marks[MATCH_IN_NAME], G_MAXSIZE);
    append_marked(all, wholes, "", G_MAXSIZE);
    append_marked(all, in_tools, marks[MATCH_IN_TOOLS], MAX_TOOL_WORDS);
    return g_string_free(all, FALSE);
}

/* A query wants all of its clauses, and a clause any of its words. A word has only letters, digits
 * and marks, so nothing in it can end its quotes. */
static const struct {
    const char *word_open, *word_close, *either, *clause_open, *clause_close, *both;
} dialects[] = {
    [SEARCH_PLAIN] = {"", "", "|", "", "", " "},
    [SEARCH_FTS5] = {"\"", "\"*", " OR ", "(", ")", " AND "},
    [SEARCH_TSQUERY] = {"'", "':*", " | ", "(", ")", " & "},
};

static void add_choice(GString *clause, const char *mark, const char *word, SearchDialect dialect)
{
    if (word)
        g_string_append_printf(clause, "%s%s%s%s%s", clause->len ? dialects[dialect].either : "",
                               dialects[dialect].word_open, mark, word,
                               dialects[dialect].word_close);
}

/* Without the parts of a pasted address or registry name that say nothing of the entry. */
static char *bare_text(const char *text)
{
    static const char *const starts[] = {"https://", "http://", "www.", "github.com/"};
    static const char *const ends[] = {"/", ".git"};
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    char *bare = trimmed;
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_ascii_strncasecmp(bare, starts[i], strlen(starts[i])) == 0 && bare[strlen(starts[i])])
            bare += strlen(starts[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        if (g_str_has_suffix(bare, ends[i]) && !text_equal(bare, ends[i]))
            bare[strlen(bare) - strlen(ends[i])] = '\0';
    return g_strdup(without_github_namespace(bare));
}

/* Whoever asks for the official one wants its maker's, and not those that call themselves so. */
static json_t *words_asked(const char *text)
{
    g_autofree char *bare = bare_text(text);
    json_t *words = json_object();
    add_words(words, bare);
    if (json_object_size(words) > 1)
        json_object_del(words, "official");
    return words;
}

static void add_each_word_as_maker(GString *clause, const char *text, SearchDialect dialect)
{
    g_autoptr(json_t) set = words_asked(text);
    g_autofree const char **words = in_order(set);
    for (size_t i = 0; words[i] && words[1] && i < MAX_QUERY_WORDS; i++) {
        g_autofree char *marked = marked_whole(MATCH_MAKER, words[i]);
        add_choice(clause, "", marked, dialect);
    }
}

static void add_whole_choice(GString *clause, const char *text, Match match, SearchDialect dialect)
{
    if (match == MATCH_BY_MAKER) {
        add_each_word_as_maker(clause, text, dialect);
        return;
    }
    g_autofree char *bare = bare_text(text);
    g_autofree char *domain = match == MATCH_OFFICIAL ? whole_domain(bare) : NULL;
    g_autofree char *name = whole_name(bare);
    g_autofree char *marked = marked_whole(match, domain ? domain : name);
    add_choice(clause, "", marked, dialect);
}

char *search_query_up_to(const char *text, Match last, SearchDialect dialect)
{
    GString *clause = g_string_new(NULL);
    for (Match match = MATCH_OFFICIAL; match <= last; match++)
        add_whole_choice(clause, text, match, dialect);
    return g_string_free(clause, FALSE);
}

/* "file system" finds "filesystem", which begins with the first word and is both together. */
static char *query_of_words(const char *text, Match match, SearchDialect dialect)
{
    g_autoptr(json_t) set = words_asked(text);
    g_autofree const char **words = in_order(set);
    /* A large server has "read" and "file" somewhere, which is not to have read_file. */
    g_autofree char *tool = whole_tool_name(text);
    GString *query = g_string_new(NULL);
    for (size_t i = 0; words[i] && i < MAX_QUERY_WORDS; i++) {
        g_autofree char *pair = i > 0 ? joined(words[i - 1], words[i]) : NULL;
        g_autoptr(GString) clause = g_string_new(NULL);
        for (Match way = MIN(match, MATCH_DESCRIBED); way <= MIN(match, MATCH_IN_TOOLS); way++) {
            gboolean wants_tool = tool && way == MATCH_IN_TOOLS;
            add_choice(clause, marks[way], wants_tool ? tool : words[i], dialect);
            add_choice(clause, marks[way], wants_tool ? NULL : pair, dialect);
        }
        g_string_append_printf(query, "%s%s%s%s", i > 0 ? dialects[dialect].both : "",
                               dialects[dialect].clause_open, clause->str,
                               dialects[dialect].clause_close);
    }
    return g_string_free(query, FALSE);
}

char *search_query(const char *text, Match match, SearchDialect dialect)
{
    if (match > MATCH_NAME)
        return query_of_words(text, match, dialect);
    GString *clause = g_string_new(NULL);
    add_whole_choice(clause, text, match, dialect);
    return g_string_free(clause, FALSE);
}

static gboolean has_word_beginning(const char *words, const char *start, size_t length)
{
    const char *end = words + strlen(words);
    for (const char *at = words; (at = memmem(at, (size_t)(end - at), start, length)); at++)
        if (at == words || at[-1] == ' ')
            return TRUE;
    return FALSE;
}

gboolean search_words_have(const char *words, const char *wanted)
{
    gboolean has_clause = FALSE;
    while (*wanted) {
        size_t length = strcspn(wanted, " |");
        has_clause = has_clause || has_word_beginning(words, wanted, length);
        wanted += length;
        if (*wanted != '|' && !has_clause)
            return FALSE;
        has_clause &= *wanted == '|';
        wanted += *wanted != '\0';
    }
    return TRUE;
}
