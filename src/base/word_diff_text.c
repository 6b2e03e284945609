/* A word difference at a terminal, in the marks of `git diff --word-diff`. */
#include "base/word_diff.h"

#include <string.h>

static const struct {
    const char *open, *close;
} marks[] = {
    [SPAN_SAME] = {"", ""},
    [SPAN_REMOVED] = {"[-", "-]"},
    [SPAN_ADDED] = {"{+", "+}"},
    [SPAN_ELIDED] = {"", ""},
};

static gboolean is_change(SpanKind kind)
{
    return kind == SPAN_REMOVED || kind == SPAN_ADDED;
}

/* A text could pass its own words off as unchanged or removed by closing its mark early, so a
 * backslash breaks up whatever would read as a mark. */
static gboolean reads_as_mark(const char *at, SpanKind kind)
{
    if (is_change(kind))
        return strncmp(at, marks[kind].close, 2) == 0;
    return strncmp(at, marks[SPAN_REMOVED].open, 2) == 0 ||
           strncmp(at, marks[SPAN_ADDED].open, 2) == 0;
}

static void append_marked(GString *line, SpanKind kind, const char *text, size_t length)
{
    if (length == 0)
        return;
    g_string_append(line, marks[kind].open);
    for (const char *at = text; at < text + length; at++) {
        if (*at != '\n' || !is_change(kind)) /* which has its ↵ */
            g_string_append_c(line, *at == '\n' || *at == '\t' ? ' ' : *at);
        if (reads_as_mark(at, kind))
            g_string_append_c(line, '\\');
    }
    g_string_append(line, marks[kind].close);
}

char *word_diff_text(const GArray *spans)
{
    GString *line = g_string_new(NULL);
    for (guint i = 0; i < spans->len; i++) {
        const DiffSpan *span = &g_array_index(spans, DiffSpan, i);
        append_marked(line, span->kind, span->text, strlen(span->text));
    }
    return g_string_free(line, FALSE);
}

typedef struct {
    GStrvBuilder *finished;
    GString *text;
    size_t number; /* of the line's first change, or 0 while it has none */
} Lines;

static void end_line(Lines *lines)
{
    if (lines->number > 0) {
        g_autofree char *line = g_strdup_printf("%zu: %s", lines->number, lines->text->str);
        g_strv_builder_add(lines->finished, line);
    }
    g_string_truncate(lines->text, 0);
    lines->number = 0;
}

static void add_to_lines(Lines *lines, const DiffSpan *span)
{
    size_t number = span->line;
    for (const char *at = span->text; *at;) {
        size_t length = strcspn(at, "\n");
        append_marked(lines->text, span->kind, at, length);
        if (is_change(span->kind) && lines->number == 0)
            lines->number = number;
        at += length;
        if (*at == '\n') {
            end_line(lines);
            number += span->kind != SPAN_REMOVED;
            at++;
        }
    }
}

GStrv word_diff_lines(const GArray *spans)
{
    g_autoptr(GStrvBuilder) finished = g_strv_builder_new();
    g_autoptr(GString) text = g_string_new(NULL);
    Lines lines = {finished, text, 0};
    for (guint i = 0; i < spans->len; i++) {
        const DiffSpan *span = &g_array_index(spans, DiffSpan, i);
        add_to_lines(&lines, span);
        if (span->kind == SPAN_ELIDED) {
            end_line(&lines);
            g_string_assign(text, span->text);
        }
    }
    end_line(&lines);
    return g_strv_builder_end(finished);
}
