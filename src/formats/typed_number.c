#include "formats/typed_number.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

#define DIGITS "0123456789"
#define MAX_COUNT 9e15 /* beyond this, JSON readers lose digits */

/* With every kind of space and apostrophe as '_', and full-width digits as plain ones. */
static char *plain_spelling(const char *text)
{
    g_autofree char *folded = text_fold(text + (*text == '+'));
    GString *plain = g_string_new(folded);
    g_string_replace(plain, "’", "_", 0);
    return g_strdelimit(g_string_free(plain, FALSE), " '", '_');
}

/* 1,234,567, or in the Indian way 12,34,567. */
static gboolean is_grouped(const char *text, size_t length, char separator)
{
    size_t at = strspn(text, DIGITS);
    if (at == 0 || at > 3 || *text == '0')
        return FALSE;
    size_t group = 0;
    for (; at < length; at += 1 + group) {
        group = strspn(text + at + 1, DIGITS);
        if (text[at] != separator || group < 2 || group > 3)
            return FALSE;
    }
    return group == 3;
}

static gboolean read_decimal(const char *text, double *number)
{
    g_autofree char *dotted = g_strdelimit(g_strdup(text), ",", '.');
    char *end = NULL;
    *number = g_ascii_strtod(dotted, &end);
    return dotted[strspn(dotted, DIGITS ".e+-")] == '\0' && end > dotted && !*end &&
           isfinite(*number);
}

/* Digit groups, perhaps with a fraction of zeros after another mark. */
static gboolean read_grouped(const char *text, double *number)
{
    char separator = text[strspn(text, DIGITS)];
    size_t length = strspn(
        text, (const char[]){'0', '1', '2', '3', '4', '5', '6', '7', '8', '9', separator, '\0'});
    const char *fraction = text + length;
    if (!separator || !strchr(",._", separator) || !is_grouped(text, length, separator))
        return FALSE;
    if (*fraction && (!strchr(",.", *fraction) || fraction[1 + strspn(fraction + 1, "0")]))
        return FALSE;
    *number = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i] != separator)
            *number = *number * 10 + (text[i] - '0');
    return TRUE;
}

static gboolean has_one_dotted_group(const char *text)
{
    const char *dot = strchr(text, '.');
    return dot && strlen(dot) == strlen(".234") && is_grouped(text, strlen(text), '.') &&
           dot == strrchr(text, '.');
}

Reading typed_count(const char *text, char decimal_mark, gint64 *count)
{
    g_autofree char *plain = plain_spelling(text);
    gboolean is_doubtful = has_one_dotted_group(plain);
    if (is_doubtful && !decimal_mark)
        return READING_AMBIGUOUS;

    double number;
    gboolean may_be_grouped = !is_doubtful || decimal_mark == ',';
    if (!(may_be_grouped && read_grouped(plain, &number)) && !read_decimal(plain, &number))
        return READING_INVALID;
    if (number < 0 || number > MAX_COUNT || number != floor(number))
        return READING_INVALID;
    *count = (gint64)number;
    return READING_SURE;
}

Reading typed_decimal(const char *text, double *number)
{
    g_autofree char *plain = plain_spelling(text);
    if (!g_str_has_suffix(plain, "%"))
        return read_decimal(plain, number) ? READING_SURE : READING_INVALID;

    /* Moving the point in the text keeps 7% equal to 0.07, which dividing would not always. */
    int length = (int)strlen(plain) - (g_str_has_suffix(plain, "_%") ? 2 : 1);
    g_autofree char *scaled = g_strdup_printf("%.*se-2", length, plain);
    return read_decimal(scaled, number) ? READING_SURE : READING_INVALID;
}

char typed_decimal_mark_shown(const char *text, gboolean is_count)
{
    g_autofree char *plain = plain_spelling(text);
    double number;
    if (is_count && has_one_dotted_group(plain))
        return 0;
    const char *mark = strpbrk(plain, ".,");
    if (mark && is_count && read_grouped(plain, &number) && mark == plain + strspn(plain, DIGITS))
        return *mark == '.' ? ',' : '.';
    return (char)(mark ? *mark : 0);
}

Reading typed_flag(const char *text, gboolean *flag)
{
    /* In pairs, no before yes; the later ones are what spreadsheets write in other languages. */
    static const char *const words[] = {
        "false", "true", "no",  "yes", "0",  "1",      "n",    "y",    "f",    "t",     "off",
        "on",    "0.0",  "1.0", "否",  "是", "falsch", "wahr", "faux", "vrai", "falso", "verdadero",
    };
    g_autofree char *folded = text_fold(text);
    int position = text_position(folded, words, G_N_ELEMENTS(words));
    *flag = position % 2 == 1;
    return position < 0 ? READING_INVALID : READING_SURE;
}
