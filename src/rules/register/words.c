#include "rules/register/words.h"

#include <string.h>

static gboolean starts_word(gunichar previous, const char *at)
{
    if (!g_unichar_isupper(g_utf8_get_char(at)))
        return FALSE;
    const char *next = g_utf8_next_char(at);
    gboolean is_plural_acronym = next[0] == 's' && !g_ascii_islower(next[1]);
    return !g_unichar_isupper(previous) ||
           (g_unichar_islower(g_utf8_get_char(next)) && !is_plural_acronym);
}

GStrv words_split(const char *text)
{
    g_autofree char *normal = g_utf8_normalize(text ? text : "", -1, G_NORMALIZE_NFKC);
    g_autoptr(GString) spaced = g_string_new(NULL);
    gunichar previous = ' ';
    for (const char *at = normal; at && *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_type(character) == G_UNICODE_FORMAT)
            continue;
        if (g_unichar_isalnum(character)) {
            if (spaced->len > 0 && (!g_unichar_isalnum(previous) || starts_word(previous, at)))
                g_string_append_c(spaced, ' ');
            g_string_append_unichar(spaced, g_unichar_tolower(character));
        }
        previous = character;
    }
    return g_strsplit(spaced->str, " ", -1);
}

static const char *next_member(const char *member)
{
    member += strcspn(member, " ");
    return member + (*member == ' ');
}

static gboolean is_form(const char *word, const char *stem, size_t length)
{
    if (strncmp(word, stem, length) != 0)
        return FALSE;
    const char *ending = word + length;
    return !*ending || strcmp(ending, "s") == 0 || strcmp(ending, "es") == 0;
}

gboolean word_is_among(const char *word, const char *set)
{
    size_t length = word ? strlen(word) : 0;
    for (const char *at = set; length > 0 && (at = strstr(at, word)); at++) {
        if ((at == set || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return TRUE;
    }
    return FALSE;
}

gboolean word_is_form_of(const char *word, const char *set)
{
    for (const char *member = set; word && *member; member = next_member(member)) {
        if (*member == *word && is_form(word, member, strcspn(member, " ")))
            return TRUE;
    }
    return FALSE;
}

static gboolean begins_with_phrase(char *const *words, const char *phrase)
{
    for (; *words; words++) {
        size_t length = strcspn(phrase, " _");
        if (phrase[length] != '_')
            return is_form(*words, phrase, length);
        if (strncmp(*words, phrase, length) != 0 || (*words)[length])
            return FALSE;
        phrase += length + 1;
    }
    return FALSE;
}

int words_find(char *const *words, int from, const char *set)
{
    for (int i = from; words[i]; i++) {
        for (const char *member = set; *member; member = next_member(member)) {
            if (*member == *words[i] && begins_with_phrase(words + i, member))
                return i;
        }
    }
    return -1;
}
