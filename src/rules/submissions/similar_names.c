#include "rules/submissions/similar_names.h"

#include "base/text.h"

#include <string.h>

/* Lower-case characters that pass for an ASCII letter, or whose capitals do: digits, then
 * Cyrillic, Greek, Armenian and unusual Latin. */
static const struct {
    char letter;
    const char *others;
} twins[] = {
    {'a', "4аαɑᴀ"}, {'b', "8вьβʙ"}, {'c', "сςᴄ"},    {'d', "ԁđᴅ"}, {'e', "3еєεᴇ"},
    {'g', "9ɡցɢ"},  {'h', "нһհʜ"},  {'j', "јϳȷ"},    {'k', "кκᴋ"}, {'l', "1iіӏιıɩǀłɪʟ"},
    {'m', "мμᴍ"},   {'n', "пηոɴ"},  {'o', "0оοօøᴏ"}, {'p', "рρᴘ"}, {'q', "ԛ"},
    {'r', "гʀ"},    {'s', "5ѕ"},    {'t', "7тτᴛ"},   {'u', "υսᴜ"}, {'v', "νѵᴠ"},
    {'w', "ԝѡωᴡ"},  {'x', "хχ"},    {'y', "уүγʏ"},   {'z', "ζᴢ"},
};

static gunichar plain_twin(gunichar character)
{
    if (character >= 'a' && character <= 'z' && character != 'i')
        return character;
    for (size_t i = 0; i < G_N_ELEMENTS(twins); i++)
        if (g_utf8_strchr(twins[i].others, -1, character))
            return (gunichar)twins[i].letter;
    return character;
}

char *name_skeleton(const char *name)
{
    g_autofree char *lettered = g_strdelimit(g_strdup(name), "|", 'l');
    g_autofree char *slug = text_slug(g_strdelimit(g_strdelimit(lettered, "$", 's'), "@", 'a'));
    GString *skeleton = g_string_new(NULL);
    for (const char *at = slug; *at; at = g_utf8_next_char(at))
        if (*at != '-')
            g_string_append_unichar(skeleton, plain_twin(g_utf8_get_char(at)));
    g_string_replace(skeleton, "rn", "m", 0);
    g_string_replace(skeleton, "vv", "w", 0);
    return g_string_free(skeleton, FALSE);
}

static gboolean skeletons_are_alike(const char *a, const char *b)
{
    if (text_equal(a, b))
        return *a != '\0';
    size_t shorter = MIN(strlen(a), strlen(b)), longer = MAX(strlen(a), strlen(b));
    if (shorter < LOOKALIKE_SLIP_LETTERS || longer - shorter > 1 || !g_str_is_ascii(a) ||
        !g_str_is_ascii(b) || text_distance(a, b) > 1)
        return FALSE;

    size_t same = 0;
    while (a[same] == b[same])
        same++;
    if (longer > shorter || (a[same] == b[same + 1] && a[same + 1] == b[same]))
        return TRUE;
    /* Another letter often makes another word, and at the end it numbers a series. */
    return shorter >= LOOKALIKE_CHANGE_LETTERS && same < shorter - 1;
}

gboolean name_looks_like(const char *skeleton, const char *name)
{
    g_autofree char *other = name_skeleton(name);
    return skeletons_are_alike(skeleton, other);
}
