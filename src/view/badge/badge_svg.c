/* Draws a badge in three parts: its label, its value and its date. */
#include "view/badge/badge.h"

enum {
    PADDING = 6, /* pixels on each side of a text */
    TENTHS = 10,
    FULL_WIDTH = 110, /* tenths of a pixel, for Chinese and emoji */
    OTHER_WIDTH = 70, /* the usual for letters of other scripts */
};

/* The advances of DejaVu Sans at 11 pixels, in tenths, from the space to the tilde. Verdana's are
 * close, and textLength fits whichever font the reader has to the room that these give. */
static const guint8 ascii_widths[] = {
    35, 44,  51, 92, 70, 105, 86, 30, 43, 43, 55, 92, 35, 40,  35, 37, 70, 70,  70,
    70, 70,  70, 70, 70, 70,  70, 37, 37, 92, 92, 92, 58, 110, 75, 75, 77, 85,  70,
    63, 85,  83, 32, 32, 72,  61, 95, 82, 87, 66, 87, 76, 70,  67, 81, 75, 109, 75,
    67, 75,  43, 37, 43, 92,  55, 55, 67, 70, 60, 70, 68, 39,  70, 70, 31, 31,  64,
    31, 107, 70, 67, 70, 70,  45, 57, 43, 70, 65, 90, 65, 65,  58, 70, 37, 70,  92,
};

static int tenths_for(gunichar character)
{
    gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    g_unichar_fully_decompose(character, FALSE, parts, G_N_ELEMENTS(parts));
    gunichar unaccented = parts[0];
    if (unaccented >= ' ' && unaccented <= '~')
        return ascii_widths[unaccented - ' '];
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? FULL_WIDTH : OTHER_WIDTH;
}

static int pixels_for(const char *text)
{
    int tenths = 0;
    for (; *text; text = g_utf8_next_char(text))
        tenths += tenths_for(g_utf8_get_char(text));
    return (tenths + TENTHS / 2) / TENTHS;
}

/* The caller frees. */
static char *as_xml(const char *text)
{
    g_autoptr(GString) allowed = g_string_new(text);
    /* XML has no way to write these two. */
    g_string_replace(allowed, "\xEF\xBF\xBE", "\xEF\xBF\xBD", 0);
    g_string_replace(allowed, "\xEF\xBF\xBF", "\xEF\xBF\xBD", 0);
    return g_markup_escape_text(allowed->str, -1);
}

/* Gives where the next part begins. */
static int append_part(GString *svg, int x, const char *text, const char *ground, const char *ink)
{
    g_autofree char *escaped = as_xml(text);
    int width = pixels_for(text);
    g_string_append_printf(svg,
                           "<rect x=\"%d\" width=\"%d\" height=\"20\" fill=\"#%s\"/>"
                           "<text x=\"%d\" y=\"14\" textLength=\"%d\" fill=\"#%s\">%s</text>",
                           x, width + 2 * PADDING, ground, x + PADDING, width, ink, escaped);
    return x + width + 2 * PADDING;
}

char *badge_svg(const Badge *badge)
{
    g_autoptr(GString) parts = g_string_new(NULL);
    int width = append_part(parts, 0, badge->label, "3b4252", "fff");
    width = append_part(parts, width, badge->value, badge->colour, "fff");
    width = append_part(parts, width, badge->date.text, "e3e6ec", "1c2330");

    g_autofree char *description = as_xml(badge->description);
    return g_strdup_printf(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"20\""
        " viewBox=\"0 0 %d 20\" role=\"img\" aria-label=\"%s\"><title>%s</title>"
        "<clipPath id=\"round\"><rect width=\"%d\" height=\"20\" rx=\"3\"/></clipPath>"
        "<g clip-path=\"url(#round)\" font-family=\"DejaVu Sans,Verdana,sans-serif\""
        " font-size=\"11\" text-rendering=\"geometricPrecision\" "
        "aria-hidden=\"true\">%s</g></svg>\n",
        width, width, description, description, width, parts->str);
}
