#include "formats/mcp/sse.h"

#include "base/text.h"

#include <string.h>

struct SseReader {
    size_t max_event_bytes;
    GString *line, *data;
    char *type, *id, *last_id;
    gint64 retry_ms;
    gboolean after_carriage_return, past_first_line;
    GQueue events;
};

void sse_event_free(SseEvent *event)
{
    g_free(event->type);
    g_string_free(event->data, TRUE);
    g_free(event);
}

SseReader *sse_reader_new(size_t max_event_bytes)
{
    SseReader *reader = g_new0(SseReader, 1);
    reader->max_event_bytes = max_event_bytes;
    reader->line = g_string_new(NULL);
    reader->data = g_string_new(NULL);
    reader->retry_ms = -1;
    return reader;
}

void sse_reader_free(SseReader *reader)
{
    g_queue_clear_full(&reader->events, (GDestroyNotify)sse_event_free);
    g_string_free(reader->line, TRUE);
    g_string_free(reader->data, TRUE);
    g_free(reader->type);
    g_free(reader->id);
    g_free(reader->last_id);
    g_free(reader);
}

static void finish_event(SseReader *reader)
{
    if (reader->id) {
        g_free(reader->last_id);
        reader->last_id = g_steal_pointer(&reader->id);
    }
    g_autofree char *type = g_steal_pointer(&reader->type);
    if (reader->data->len == 0)
        return;
    SseEvent *event = g_new(SseEvent, 1);
    event->type = g_strdup(text_is_empty(type) ? "message" : type);
    event->data = reader->data;
    reader->data = g_string_new(NULL);
    g_queue_push_tail(&reader->events, event);
}

static void read_field(SseReader *reader, char *name, const char *end)
{
    char *colon = memchr(name, ':', (size_t)(end - name));
    const char *value = colon ? colon + 1 + (colon[1] == ' ') : end;
    if (colon)
        *colon = '\0';

    guint64 retry_ms;
    if (text_equal(name, "data")) {
        if (reader->data->len > 0)
            g_string_append_c(reader->data, '\n');
        g_string_append_len(reader->data, value, end - value);
    } else if (text_equal(name, "event")) {
        text_replace(&reader->type, value);
    } else if (text_equal(name, "id")) {
        text_replace(&reader->id, value);
    } else if (text_equal(name, "retry") &&
               g_ascii_string_to_unsigned(value, 10, 0, G_MAXINT32, &retry_ms, NULL)) {
        reader->retry_ms = (gint64)retry_ms;
    }
}

static void finish_line(SseReader *reader)
{
    GString *line = reader->line;
    if (!reader->past_first_line && g_str_has_prefix(line->str, "\xEF\xBB\xBF"))
        g_string_erase(line, 0, 3);
    reader->past_first_line = TRUE;
    if (line->len == 0)
        finish_event(reader);
    else
        read_field(reader, line->str, line->str + line->len);
    g_string_truncate(line, 0);
}

gboolean sse_reader_add(SseReader *reader, const char *bytes, size_t length, GError **error)
{
    for (size_t i = 0; i < length; i++) {
        gboolean second_of_pair = reader->after_carriage_return && bytes[i] == '\n';
        reader->after_carriage_return = bytes[i] == '\r';
        if (second_of_pair)
            continue;
        if (bytes[i] == '\r' || bytes[i] == '\n')
            finish_line(reader);
        else if (reader->line->len + reader->data->len < reader->max_event_bytes)
            g_string_append_c(reader->line, bytes[i]);
        else
            return fail(error, ERROR_INPUT, "an event is larger than %s bytes",
                        text_count((gint64)reader->max_event_bytes).text);
    }
    return TRUE;
}

SseEvent *sse_reader_next(SseReader *reader)
{
    return g_queue_pop_head(&reader->events);
}

const char *sse_reader_last_id(const SseReader *reader)
{
    return text_is_empty(reader->last_id) ? NULL : reader->last_id;
}

gint64 sse_reader_retry_ms(const SseReader *reader)
{
    return reader->retry_ms;
}
