#include "app/gate/lock.h"

#include "base/json_write.h"
#include "formats/text_file.h"

#include <string.h>

#define MAX_LOCK_BYTES (128 * MEBIBYTE)

static const char *const sections[USE_KIND_COUNT] = {"packages", "servers", "skills"};

json_t *lock_section(const json_t *lock, UseKind kind)
{
    return member_get(lock, sections[kind]);
}

json_t *lock_new(void)
{
    json_t *lock = json_pack("{si}", "format", LOCK_FORMAT);
    for (int kind = 0; kind < USE_KIND_COUNT; kind++)
        member_set(lock, sections[kind], json_object());
    return lock;
}

static json_t *lock_parse(const char *text, GError **error)
{
    if (strstr(text, "\n<<<<<<< "))
        return fail_null(error, ERROR_INPUT,
                         "it holds a merge conflict; take either side, then run assay approve");
    g_autoptr(json_t) lock = json_parse(text, -1, error);
    if (!lock)
        return NULL;
    gint64 format = member_integer(lock, "format", 0);
    if (format > LOCK_FORMAT)
        return fail_null(error, ERROR_INPUT,
                         "its format is %" G_GINT64_FORMAT ", and this Assay reads %d; upgrade it",
                         format, LOCK_FORMAT);
    for (int kind = 0; kind < USE_KIND_COUNT; kind++)
        if (format != LOCK_FORMAT || !json_is_object(lock_section(lock, (UseKind)kind)))
            return fail_null(error, ERROR_INPUT, "it is not a lock that assay approve wrote");
    return g_steal_pointer(&lock);
}

json_t *lock_read(const char *path, GError **error)
{
    g_autofree char *text = text_file_read(path, MAX_LOCK_BYTES, error);
    json_t *lock = text ? lock_parse(text, error) : NULL;
    if (text && !lock)
        g_prefix_error(error, "%s: ", path);
    return lock;
}

static gboolean is_invisible(gunichar character)
{
    gboolean is_selector = (character >= 0xFE00 && character <= 0xFE0F) || character >= 0xE0000;
    GUnicodeType type = g_unichar_type(character);
    return character >= 0x7F &&
           (is_selector || type == G_UNICODE_FORMAT || type == G_UNICODE_CONTROL ||
            type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR);
}

gboolean lock_write(const json_t *lock, const char *path, GError **error)
{
    /* Not by way of the canonical form, which rounds the large integers that schemas have. */
    g_autofree char *ordered = json_dumps(lock, JSON_SORT_KEYS | JSON_COMPACT);
    g_autoptr(json_t) sorted = ordered ? json_parse(ordered, -1, NULL) : NULL;
    if (!sorted)
        return fail(error, ERROR_INPUT, "a pin is nested too deeply to be written");
    g_autofree char *pretty = json_write(sorted, JSON_STYLE_PRETTY);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = pretty; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!is_invisible(character))
            g_string_append_unichar(text, character);
        else if (character <= 0xFFFF)
            g_string_append_printf(text, "\\u%04x", character);
        else
            g_string_append_printf(text, "\\u%04x\\u%04x", 0xD7C0 + (character >> 10),
                                   0xDC00 + (character & 0x3FF));
    }
    g_string_append_c(text, '\n');
    return file_replace(path, text->str, (gssize)text->len, 0644, error);
}
