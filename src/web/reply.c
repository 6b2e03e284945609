#include "web/reply.h"

#include "base/json_write.h"

#include <errno.h>
#include <libmicrohttpd_on_demand.h>
#include <string.h>

static Reply *reply_new(const char *content_type)
{
    Reply *reply = g_new(Reply, 1);
    *reply = (Reply){MHD_HTTP_OK, json_object()};
    reply_set_header(reply, "Content-Type", content_type);
    return reply;
}

void reply_free(Reply *reply)
{
    if (!reply)
        return;
    json_decref(reply->headers);
    json_decref(reply->source);
    g_clear_pointer(&reply->body, g_bytes_unref);
    if (reply->file)
        fclose(reply->file);
    g_free(reply);
}

void reply_set_header(Reply *reply, const char *name, const char *value)
{
    g_autofree char *safe = g_strdup(value);
    for (char *at = safe; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    member_set_text(reply->headers, name, safe);
}

Reply *reply_bytes(const char *content_type, GBytes *body)
{
    Reply *reply = reply_new(content_type);
    reply->body = body;
    return reply;
}

Reply *reply_file(const char *content_type, FILE *file, GError **error)
{
    g_autoptr(Reply) reply = reply_new(content_type);
    reply->file = file;
    if (fflush(file) != 0 || ferror(file) || fseek(file, 0, SEEK_SET) != 0)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot write a temporary file: %s",
                         g_strerror(errno));
    return g_steal_pointer(&reply);
}

Reply *reply_text(const char *content_type, const char *text)
{
    return reply_bytes(content_type, g_bytes_new(text, strlen(text)));
}

Reply *reply_json(const json_t *document)
{
    GString *text = g_string_sized_new(4096);
    json_append(text, document, JSON_STYLE_COMPACT);
    g_string_append_c(text, '\n');
    return reply_bytes("application/json", g_string_free_to_bytes(text));
}

Reply *reply_redirect(const char *location)
{
    Reply *reply = reply_text("text/plain; charset=utf-8", "");
    reply->status = MHD_HTTP_MOVED_PERMANENTLY;
    reply_set_header(reply, "Location", location);
    return reply;
}

Reply *reply_problem(unsigned status, const char *detail)
{
    g_autoptr(json_t) problem = json_pack("{s:s, s:s, s:i, s:o}", "type", "about:blank", "title",
                                          MHD_get_reason_phrase_for(status), "status", (int)status,
                                          "detail", json_text(detail));
    Reply *reply = reply_json(problem);
    reply->status = status;
    reply_set_header(reply, "Content-Type", "application/problem+json");
    return reply;
}

unsigned status_for_error(ErrorCode code)
{
    static const unsigned statuses[] = {
        [ERROR_INPUT] = MHD_HTTP_BAD_REQUEST,
        [ERROR_NOT_FOUND] = MHD_HTTP_NOT_FOUND,
        [ERROR_CONFLICT] = MHD_HTTP_CONFLICT,
        [ERROR_FORBIDDEN] = MHD_HTTP_FORBIDDEN,
        [ERROR_LIMITED] = MHD_HTTP_TOO_MANY_REQUESTS,
        [ERROR_UNAVAILABLE] = MHD_HTTP_SERVICE_UNAVAILABLE,
    };
    return statuses[code];
}
