#include "mcp/stdio.h"

#include "base/json_write.h"
#include "mcp/protocol.h"

#include <errno.h>
#include <string.h>

#define MAX_LINE_BYTES ((size_t)1024 * 1024)

/* Keeps one byte past the limit, and drops the rest of such a line. FALSE at the end. */
static gboolean read_line(FILE *input, GString *line)
{
    g_string_truncate(line, 0);
    int byte;
    while ((byte = getc(input)) != EOF && byte != '\n')
        if (line->len <= MAX_LINE_BYTES)
            g_string_append_c(line, (char)byte);
    return byte != EOF || line->len > 0;
}

static json_t *answer_line(App *app, const GString *line)
{
    unsigned status;
    if (line->len > MAX_LINE_BYTES)
        return mcp_unreadable("the message is too long");
    if (strspn(line->str, " \t\r") == line->len)
        return NULL;
    return mcp_answer(app, line->str, line->len, NULL, &status);
}

gboolean mcp_serve_lines(App *app, FILE *input, FILE *output, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    while (!feof(input) && !ferror(input) && read_line(input, line)) {
        g_autoptr(json_t) reply = answer_line(app, line);
        g_autofree char *text = reply ? json_write(reply, JSON_STYLE_COMPACT) : NULL;
        if (text && (fprintf(output, "%s\n", text) < 0 || fflush(output) != 0))
            return fail(error, ERROR_UNAVAILABLE, "cannot write a reply: %s", g_strerror(errno));
    }
    return !ferror(input) || fail(error, ERROR_UNAVAILABLE, "cannot read standard input");
}
