#include "factor.h"

#include <stdlib.h>
#include <string.h>

/* Counting costs Vectorscan states. */
#define MAX_COUNTED_REPEAT 3
#define MAX_COUNTED_MINIMUM 24

/* A longer piece would save no time, and cost some to compile. */
#define RARE_ENOUGH 1e-10

/* Just past the escape, class, group or character at `at`. */
static const char *skip_atom(const char *at)
{
    if (*at == '\\' && strchr("xpP", at[1]) && at[2] == '{')
        return strchr(at, '}') + 1;
    if (*at == '\\')
        return at[1] == 'x' ? at + 4 : g_utf8_next_char(at + 1);
    if (*at != '[' && *at != '(')
        return g_utf8_next_char(at);
    char closer = *at == '[' ? ']' : ')';
    for (at++; *at && *at != closer;)
        at = closer == ')' || *at == '\\' ? skip_atom(at) : at + 1;
    return *at ? at + 1 : at;
}

static gboolean is_lookaround(const char *at)
{
    return g_str_has_prefix(at, "(?=") || g_str_has_prefix(at, "(?!") ||
           g_str_has_prefix(at, "(?<=") || g_str_has_prefix(at, "(?<!");
}

/* Whether a dot, an escape or a class matches too many characters to list. */
static gboolean is_open_ended(const char *atom)
{
    return *atom == '.' || g_str_has_prefix(atom, "[^") || strcasestr(atom, "\\p") ||
           strstr(atom, "\\S") || strstr(atom, "\\W") || strstr(atom, "\\D") ||
           (*atom == '\\' && g_ascii_isdigit(atom[1]));
}

static void append_bytes(GString *out, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        g_string_append_printf(out, "\\x%02x", (guchar)bytes[i]);
}

static gunichar read_class_member(const char **at)
{
    const char *start = *at;
    *at = *start == '\\' ? skip_atom(start) : g_utf8_next_char(start);
    if (g_str_has_prefix(start, "\\x{"))
        return (gunichar)strtoul(start + 3, NULL, 16);
    return *start == '\\' ? 0 : g_utf8_get_char(start);
}

/* The bytes that the two ends of a range share, a range for the next, and any for the rest. */
static void append_range(GString *out, gunichar low, gunichar high)
{
    char from[8], to[8];
    size_t length = (size_t)g_unichar_to_utf8(low, from), shared = 0;
    if ((size_t)g_unichar_to_utf8(high, to) != length) {
        g_string_append(out, "[\\x00-\\x7f\\xc2-\\xf4][\\x80-\\xbf]*");
        return;
    }
    while (shared < length && from[shared] == to[shared])
        shared++;
    append_bytes(out, from, shared);
    if (shared < length)
        g_string_append_printf(out, "[\\x%02x-\\x%02x]", (guchar)from[shared], (guchar)to[shared]);
    for (size_t i = shared + 1; i < length; i++)
        g_string_append(out, "[\\x80-\\xbf]");
}

/* A class or a single character, as a choice of byte sequences. */
static void append_choices(GString *out, const char *members, const char *end)
{
    g_autoptr(GString) narrow = g_string_new(NULL);
    g_string_append(out, "(?:");
    for (const char *at = members; at < end;) {
        const char *start = at;
        gunichar low = read_class_member(&at), high = low;
        if (*at == '-' && at + 1 < end) {
            at++;
            high = read_class_member(&at);
        }
        if (high < 0x80) {
            g_string_append_printf(narrow, "%s%.*s", strchr("^-", *start) ? "\\" : "",
                                   (int)(at - start), start);
            continue;
        }
        append_range(out, low, high);
        g_string_append_c(out, '|');
        if (low == high && g_unichar_toupper(low) != g_unichar_tolower(low)) {
            gunichar other =
                g_unichar_isupper(low) ? g_unichar_tolower(low) : g_unichar_toupper(low);
            append_range(out, other, other);
            g_string_append_c(out, '|');
        }
    }
    if (narrow->len)
        g_string_append_printf(out, "[%s]", narrow->str);
    else
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, ')');
}

typedef struct {
    unsigned long minimum, maximum; /* G_MAXULONG for no bound */
} Repeat;

static Repeat read_repeat(const char **at)
{
    Repeat repeat = {**at == '+', **at == '?' ? 1 : G_MAXULONG};
    if (**at == '{' && g_ascii_isdigit((*at)[1])) {
        char *end;
        repeat.minimum = repeat.maximum = strtoul(*at + 1, &end, 10);
        if (*end == ',')
            repeat.maximum = end[1] == '}' ? G_MAXULONG : strtoul(end + 1, NULL, 10);
        *at = strchr(end, '}');
    } else if (!**at || !strchr("*+?", **at)) {
        return (Repeat){1, 1};
    }
    *at += (*at)[1] == '?' || (*at)[1] == '+' ? 2 : 1;
    return repeat;
}

/* A pattern over bytes, and a rough chance that it matches at any one place in a text. */
typedef struct {
    GString *text; /* NULL for none */
    double chance;
} Piece;

typedef struct {
    Piece whole;  /* none if it has a gap */
    Piece rarest; /* none if it has nothing that must match */
} Analysis;

static void piece_clear(Piece *piece)
{
    if (piece->text)
        g_string_free(g_steal_pointer(&piece->text), TRUE);
}

static void analysis_clear(Analysis *analysis)
{
    piece_clear(&analysis->whole);
    piece_clear(&analysis->rarest);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Piece, piece_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

static void keep_rarer(Piece *rarest, const char *text, size_t length, double chance)
{
    if (chance >= 1 || (rarest->text && rarest->chance <= chance))
        return;
    piece_clear(rarest);
    *rarest = (Piece){g_string_new_len(text, (gssize)length), chance};
}

static double chance_of(const char *atom)
{
    if (!g_str_is_ascii(atom) || strstr(atom, "\\x{"))
        return 0.005;
    if (*atom == '[' || (*atom == '\\' && g_ascii_isalpha(atom[1])))
        return strchr(atom, '-') || strchr(atom, 'w') ? 0.8 : 0.4;
    return g_ascii_isalpha(*atom) ? 0.15 : 0.1;
}

static Analysis analyse_choice(const char *pattern);

static Analysis analyse_group(const char *atom)
{
    size_t length = strlen(atom);
    size_t opening = atom[1] == '?' ? strcspn(atom, ":>") + 1 : 1;
    if (opening >= length) /* it only sets a flag */
        return (Analysis){{g_string_new(NULL), 1}};
    g_autofree char *inner = g_strndup(atom + opening, length - opening - 1);
    Analysis analysis = analyse_choice(inner);
    if (analysis.whole.text && g_str_has_prefix(atom, "(?-i:"))
        g_string_insert(analysis.whole.text, strlen("(?"), "-i");
    return analysis;
}

static Analysis analyse_atom(const char *atom)
{
    if (is_lookaround(atom) || g_str_equal(atom, "\\K"))
        return (Analysis){{g_string_new(NULL), 1}};
    if (*atom == '(')
        return analyse_group(atom);
    if (g_str_equal(atom, "\\b") || *atom == '^' || *atom == '$')
        return (Analysis){{g_string_new(*atom == '\\' ? atom : ""), 1}};
    if (is_open_ended(atom))
        return (Analysis){0};
    Piece piece = {g_string_new(NULL), chance_of(atom)};
    if (g_str_is_ascii(atom) && !strstr(atom, "\\x{"))
        g_string_append(piece.text, atom);
    else
        append_choices(piece.text, atom + (*atom == '['), strchr(atom, '\0') - (*atom == '['));
    return (Analysis){piece};
}

static void repeat_piece(Piece *piece, Repeat repeat)
{
    unsigned long minimum = MIN(repeat.minimum, MAX_COUNTED_MINIMUM);
    if (repeat.maximum > MAX_COUNTED_REPEAT)
        g_string_append_printf(piece->text, "{%lu,}", minimum);
    else if (minimum != 1 || repeat.maximum != 1)
        g_string_append_printf(piece->text, "{%lu,%lu}", minimum, repeat.maximum);
    double once = MIN(piece->chance, 1);
    for (piece->chance = 1; minimum > 0; minimum--)
        piece->chance *= once;
}

/* Reads up to the next `|`. */
static Analysis analyse_sequence(const char **at)
{
    Analysis result = {{g_string_new(NULL), 1}};
    g_auto(Piece) stretch = {g_string_new(NULL), 1}; /* since the last gap */
    while (**at && **at != '|') {
        const char *start = *at;
        *at = skip_atom(start);
        g_autofree char *atom = g_strndup(start, (size_t)(*at - start));
        Repeat repeat = read_repeat(at);
        g_auto(Analysis) part = analyse_atom(atom);
        if (part.rarest.text && repeat.minimum > 0)
            keep_rarer(&result.rarest, part.rarest.text->str, part.rarest.text->len, part.rarest.chance);
        if (!part.whole.text || (*atom == '(' && repeat.minimum == 0 && repeat.maximum > 1)) {
            piece_clear(&result.whole);
            g_string_truncate(stretch.text, 0);
            stretch.chance = 1;
            continue;
        }
        repeat_piece(&part.whole, repeat);
        if (result.whole.text) {
            g_string_append(result.whole.text, part.whole.text->str);
            result.whole.chance *= part.whole.chance;
        }
        if (stretch.text->len > 0 || repeat.minimum > 0)
            g_string_append(stretch.text, part.whole.text->str);
        stretch.chance *= part.whole.chance;
        if (!result.rarest.text || result.rarest.chance > RARE_ENOUGH)
            keep_rarer(&result.rarest, stretch.text->str, stretch.text->len, stretch.chance);
    }
    return result;
}

/* A choice has a piece only if each of its alternatives has. */
static void add_alternative(Piece *choice, const Piece *alternative, char next)
{
    if (!choice->text || !alternative->text) {
        piece_clear(choice);
        return;
    }
    g_string_append_printf(choice->text, "%s%c", alternative->text->str, next ? '|' : ')');
    choice->chance += alternative->chance;
}

static Analysis analyse_choice(const char *pattern)
{
    Analysis result = {{g_string_new("(?:")}, {g_string_new("(?:")}};
    for (const char *at = pattern;; at++) {
        g_auto(Analysis) alternative = analyse_sequence(&at);
        add_alternative(&result.whole, &alternative.whole, *at);
        add_alternative(&result.rarest, &alternative.rarest, *at);
        if (!*at)
            return result;
    }
}

char *factor_of(const char *pattern)
{
    g_auto(Analysis) analysis = analyse_choice(pattern);
    return g_strdup(analysis.rarest.text ? analysis.rarest.text->str : ".");
}
