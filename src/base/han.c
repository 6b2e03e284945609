#include "base/han.h"

#include <glib.h>

enum {
    FIRST_HAN = 0x4E00,
    HAN_COUNT = 0xA000 - FIRST_HAN,
};

/* glibc converts Big5 to GB2312 directly, by a table of equivalent characters. */
static const char *const encodings[] = {"UTF-8", "BIG5", "GB2312", "UTF-8"};
#define STEP_COUNT (G_N_ELEMENTS(encodings) - 1)

static gboolean is_han(gunichar character)
{
    return character >= FIRST_HAN && character < FIRST_HAN + HAN_COUNT;
}

/* 0 when it has no such form. */
static gunichar simplified_form(const GIConv *steps, gunichar character)
{
    char forms[STEP_COUNT + 1][8] = {""};
    gsize length = (gsize)g_unichar_to_utf8(character, forms[0]);
    for (size_t step = 0; step < STEP_COUNT; step++) {
        char *from = forms[step], *to = forms[step + 1];
        gsize room = sizeof forms[0] - 1;
        if (g_iconv(steps[step], &from, &length, &to, &room) == (gsize)-1)
            return 0;
        length = (gsize)(to - forms[step + 1]);
    }
    gunichar simplified = g_utf8_get_char(forms[STEP_COUNT]);
    return is_han(simplified) ? simplified : 0;
}

static void fill_table(guint16 *table)
{
    GIConv steps[STEP_COUNT];
    size_t opened = 0;
    for (; opened < STEP_COUNT; opened++) {
        steps[opened] = g_iconv_open(encodings[opened + 1], encodings[opened]);
        if ((gssize)steps[opened] == -1)
            break;
    }
    for (gunichar i = 0; opened == STEP_COUNT && i < HAN_COUNT; i++)
        table[i] = (guint16)simplified_form(steps, FIRST_HAN + i);
    while (opened > 0)
        g_iconv_close(steps[--opened]);
}

static gunichar fold_character(gunichar character)
{
    static guint16 table[HAN_COUNT];
    static gsize is_filled;
    if (!is_han(character))
        return character;
    if (g_once_init_enter(&is_filled)) {
        fill_table(table);
        g_once_init_leave(&is_filled, TRUE);
    }
    return table[character - FIRST_HAN] ? table[character - FIRST_HAN] : character;
}

char *han_fold(const char *text)
{
    GString *folded = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text))
        g_string_append_unichar(folded, fold_character(g_utf8_get_char(text)));
    return g_string_free(folded, FALSE);
}
