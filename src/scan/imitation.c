#include "scan/imitation.h"

#include <string.h>

#define SHORTEST_NAME 5

static char shape_of(char letter)
{
    if (letter == '1' || letter == 'i')
        return 'l';
    if (letter == '0')
        return 'o';
    return letter;
}

static gboolean looks_the_same(const char *a, const char *b)
{
    while (*a && shape_of(*a) == shape_of(*b))
        a++, b++;
    return !*a && !*b;
}

static gboolean imitates(const char *word, const char *name)
{
    size_t same = 0;
    while (word[same] && word[same] == name[same])
        same++;
    const char *a = word + same, *b = name + same;
    if (!*a && !*b)
        return FALSE;
    gboolean is_swapped = *a && *b && a[0] == b[1] && a[1] == b[0] && strcmp(a + 2, b + 2) == 0;
    gboolean is_doubled = same > 0 && *a == a[-1] && strcmp(a + 1, b) == 0;
    gboolean is_undoubled = same > 0 && *b == b[-1] && strcmp(a, b + 1) == 0;
    return is_swapped || is_doubled || is_undoubled || looks_the_same(a, b);
}

gboolean text_imitates(const char *text, size_t length, char *const *names)
{
    g_autofree char *lower = g_ascii_strdown(text, (gssize)length);
    g_strcanon(g_strdelimit(lower, "_", '-'), G_CSET_a_2_z G_CSET_DIGITS "-/@", ' ');
    for (char *rest = lower; rest;) {
        char *word = strsep(&rest, " ");
        word[strcspn(word, "@")] = '\0';
        for (char *const *name = names; strlen(word) >= SHORTEST_NAME && *name; name++)
            if (imitates(word, *name))
                return TRUE;
    }
    return FALSE;
}
