/* Usage: compile_sieve RULE_FILE...
 *
 * Prints the C source of the Vectorscan database that src/scan/sieve.c loads. Patterns are numbered
 * in the order in which they are read, as src/scan/rule.c numbers them. */
#include "scan/sections.h"

#include <hs/hs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Counting costs Vectorscan states, and the build seconds. */
#define MAX_COUNTED_REPEAT 3
#define MAX_COUNTED_MINIMUM 24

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

/* Whether an escape or a class can match a character of several bytes. */
static gboolean is_wide(const char *atom)
{
    return *atom == '.' || g_str_has_prefix(atom, "[^") || !g_str_is_ascii(atom) ||
           strstr(atom, "\\x{") || strstr(atom, "\\p") || strstr(atom, "\\P") ||
           strstr(atom, "\\S") || strstr(atom, "\\W") || strstr(atom, "\\D");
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

static void append_repeat(GString *out, Repeat repeat)
{
    if (repeat.maximum > MAX_COUNTED_REPEAT)
        g_string_append_printf(out, "{%lu,}", MIN(repeat.minimum, MAX_COUNTED_MINIMUM));
    else if (repeat.minimum != 1 || repeat.maximum != 1)
        g_string_append_printf(out, "{%lu,%lu}", repeat.minimum, repeat.maximum);
}

static void loosen(GString *out, const char *pattern);

static void append_atom(GString *out, const char *atom, Repeat repeat)
{
    size_t length = strlen(atom);
    if (*atom == '(') {
        /* No opening of a group that matters here outlasts its first colon or angle bracket. */
        size_t opening = atom[1] == '?' ? strcspn(atom, ":>") + 1 : 1;
        if (opening >= length)
            return;
        g_autofree char *inner = g_strndup(atom + opening, length - opening - 1);
        g_string_append(out, g_str_has_prefix(atom, "(?-i:") ? "(?-i:" : "(?:");
        loosen(out, inner);
        g_string_append_c(out, ')');
    } else if (!is_wide(atom)) {
        g_string_append(out, atom);
    } else if (*atom == '.' || atom[1] == '^' || strstr(atom, "\\p") || strstr(atom, "\\P") ||
               strstr(atom, "\\S") || strstr(atom, "\\W") || strstr(atom, "\\D")) {
        gboolean suits_bytes =
            g_str_is_ascii(atom) && !strchr(atom, '{') && !strcasestr(atom, "\\p");
        g_string_append(out, suits_bytes ? atom : ".");
        repeat.maximum = G_MAXULONG;
    } else {
        append_choices(out, atom + (*atom == '['), atom + length - (*atom == '['));
    }
    append_repeat(out, repeat);
}

/* Appends a pattern over bytes that matches wherever the UTF-8 `pattern` does, and more. */
static void loosen(GString *out, const char *pattern)
{
    for (const char *at = pattern; *at;) {
        const char *start = at;
        at = skip_atom(at);
        g_autofree char *atom = g_strndup(start, (size_t)(at - start));
        Repeat repeat = *atom == '|' ? (Repeat){1, 1} : read_repeat(&at);
        gboolean is_back_reference = *atom == '\\' && g_ascii_isdigit(atom[1]);
        gboolean is_filler =
            *atom == '(' && repeat.minimum == 0 && repeat.maximum > MAX_COUNTED_REPEAT;
        if (is_back_reference || is_filler)
            g_string_append(out, g_str_has_suffix(out->str, ".{0,}") ? "" : ".{0,}");
        else if (!is_lookaround(atom) && !g_str_equal(atom, "\\K") && !g_str_equal(atom, "\\b"))
            append_atom(out, atom, repeat);
    }
}

static gboolean gather(const char *path, GHashTable *terms, GPtrArray *patterns, GError **error)
{
    g_autofree char *text = NULL;
    g_autoptr(GPtrArray) sections =
        g_file_get_contents(path, &text, NULL, error) ? sections_parse(text, path, error) : NULL;
    for (guint i = 0; sections && i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        if (g_str_equal(section->kind, "terms") && !terms_define(terms, section, path, error))
            return FALSE;
        for (guint j = 0; g_str_equal(section->kind, "rule") && j < section->fields->len; j++) {
            const Field *field = section->fields->pdata[j];
            if (!g_str_equal(field->key, "pattern"))
                continue;
            g_autofree char *exact = terms_expand(terms, field, path, error);
            if (!exact)
                return FALSE;
            GString *loose = g_string_new(NULL);
            loosen(loose, exact);
            g_ptr_array_add(patterns, g_string_free(loose, FALSE));
        }
    }
    return sections != NULL;
}

static gboolean print_database(const GPtrArray *patterns, GError **error)
{
    g_autofree unsigned *ids = g_new(unsigned, patterns->len);
    g_autofree unsigned *flags = g_new(unsigned, patterns->len);
    for (guint i = 0; i < patterns->len; i++) {
        ids[i] = i;
        flags[i] = HS_FLAG_CASELESS | HS_FLAG_MULTILINE;
    }
    /* No optional instructions, so that the program runs on processors older than this one. */
    const hs_platform_info_t any_processor = {.tune = HS_TUNE_FAMILY_GENERIC};
    hs_database_t *database;
    hs_compile_error_t *problem;
    if (hs_compile_multi((const char *const *)patterns->pdata, flags, ids, patterns->len,
                         HS_MODE_BLOCK, &any_processor, &database, &problem) != HS_SUCCESS)
        return fail(error, ERROR_INPUT, "%s %s", problem->message,
                    problem->expression < 0 ? "" : (char *)patterns->pdata[problem->expression]);

    char *bytes;
    size_t size;
    if (hs_serialize_database(database, &bytes, &size) != HS_SUCCESS)
        return fail(error, ERROR_UNAVAILABLE, "cannot serialise the database");
    printf("#include <stddef.h>\nconst size_t sieve_database_size = %zu;\n", size);
    printf("const char sieve_database[] = \"");
    for (size_t i = 0; i < size; i++)
        printf("\\%o%s", (guchar)bytes[i], i % 64 == 63 ? "\"\n\"" : "");
    printf("\";\n");
    free(bytes);
    hs_free_database(database);
    return TRUE;
}

int main(int argc, char **argv)
{
    g_autoptr(GHashTable) terms = terms_new();
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    gboolean is_read = TRUE;
    for (int i = 1; i < argc && is_read; i++)
        is_read = gather(argv[i], terms, patterns, &error);
    if (is_read && print_database(patterns, &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "compile_sieve: %s\n", error->message);
    return EXIT_FAILURE;
}
