/* stdio: one message a line, to and from a local program. */
#include "base/json_write.h"
#include "collect/mcp/program.h"
#include "collect/mcp/transport.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    READ_BYTES = 65536,
    LOG_BYTES = 2000
};

typedef struct {
    Transport base;
    Program *program;
    GString *unsent, *line;
    gboolean log_ended, printed_other_text;
} Stdio;

/* Writing waits for receive(), so that a program that reads nothing cannot block us. */
static gboolean send_message(Transport *transport, const json_t *message,
                             G_GNUC_UNUSED const GPtrArray *headers, G_GNUC_UNUSED GError **error)
{
    Stdio *self = (Stdio *)transport;
    json_append(self->unsent, message, JSON_STYLE_COMPACT);
    g_string_append_c(self->unsent, '\n');
    return TRUE;
}

static void write_some(Stdio *self)
{
    ssize_t count = send(self->program->input, self->unsent->str, self->unsent->len,
                         MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count >= 0)
        g_string_erase(self->unsent, 0, count);
    else if (errno != EAGAIN && errno != EINTR)
        g_string_truncate(self->unsent, 0);
}

static void read_log(Stdio *self)
{
    char bytes[READ_BYTES];
    GString *log = self->base.call->log;
    ssize_t count = read(self->program->log, bytes, sizeof bytes);
    self->log_ended = count == 0;
    if (count > 0)
        g_string_append_len(log, bytes, count);
    if (log->len > LOG_BYTES)
        g_string_erase(log, 0, (gssize)(log->len - LOG_BYTES));
}

/* Many servers print a banner or a log on standard output, though the protocol forbids it. */
static gboolean finish_line(Stdio *self, GError **error)
{
    const GString *line = self->line;
    char first = line->str[strspn(line->str, " \t\xEF\xBB\xBF")];
    gboolean is_message = (first == '{' || first == '[') && strstr(line->str, "\"jsonrpc\"");
    self->printed_other_text |= !is_message && line->len > 0;
    gboolean delivered = !is_message || call_deliver(self->base.call, line->str, line->len, error);
    g_string_truncate(self->line, 0);
    return delivered;
}

static gboolean fail_ended(Stdio *self, GError **error)
{
    g_autofree char *ending = program_ending(self->program);
    struct pollfd log = {self->program->log, POLLIN};
    if (poll(&log, 1, 0) > 0)
        read_log(self);
    return call_fail(self->base.call,
                     self->printed_other_text ? MCP_FAULT_NOT_MCP : MCP_FAULT_UNREACHABLE, error,
                     "the program %s %s", ending ? "ended" : "closed its output",
                     ending ? ending : "without a reply");
}

static gboolean read_output(Stdio *self, GError **error)
{
    char bytes[READ_BYTES];
    ssize_t count = read(self->program->output, bytes, sizeof bytes);
    if (count < 0 && errno == EINTR)
        return TRUE;
    if (count <= 0)
        return self->line->len > 0 ? finish_line(self, error) : fail_ended(self, error);
    if (!call_count(self->base.call, (size_t)count, error)) {
        g_string_truncate(self->line, 0);
        return FALSE;
    }
    for (const char *at = bytes, *end = bytes + count; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        g_string_append_len(self->line, at, (newline ? newline : end) - at);
        if (newline && !finish_line(self, error))
            return FALSE;
        at = newline ? newline + 1 : end;
    }
    return TRUE;
}

static gboolean receive(Transport *transport, GError **error)
{
    Stdio *self = (Stdio *)transport;
    double seconds = call_seconds_left(transport->call);
    if (seconds <= 0)
        return call_fail_timeout(transport->call, error);
    struct pollfd watched[] = {
        {self->unsent->len > 0 ? self->program->input : -1, POLLOUT},
        {self->log_ended ? -1 : self->program->log, POLLIN},
        {self->program->output, POLLIN},
    };
    if (poll(watched, G_N_ELEMENTS(watched), (int)(seconds * 1000) + 1) <= 0)
        return TRUE;
    if (watched[0].revents)
        write_some(self);
    if (watched[1].revents)
        read_log(self);
    return !watched[2].revents || read_output(self, error);
}

static void free_stdio(Transport *transport)
{
    Stdio *self = (Stdio *)transport;
    program_stop(self->program);
    g_string_free(self->unsent, TRUE);
    g_string_free(self->line, TRUE);
    g_free(self);
}

Transport *transport_stdio_start(const McpTarget *target, McpCall *call, GError **error)
{
    Program *program = program_start(target->command, target->environment, error);
    if (!program) {
        call->fault = MCP_FAULT_OURS;
        return NULL;
    }
    g_string_truncate(call->log, 0);
    Stdio *self = g_new0(Stdio, 1);
    self->base = (Transport){"stdio", call, send_message, receive, free_stdio};
    self->program = program;
    self->unsent = g_string_new(NULL);
    self->line = g_string_new(NULL);
    return &self->base;
}
