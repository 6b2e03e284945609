#include "base/text.h"
#include "web/route.h"

static const char *text_or_null(const json_t *object, const char *name)
{
    const char *text = member_text(object, name);
    return text_is_empty(text) ? NULL : text;
}

const char *request_parameter(const Request *request, const char *name)
{
    return text_or_null(request->parameters, name);
}

const char *request_query(const Request *request, const char *name)
{
    return text_or_null(request->query, name);
}

const char *request_header(const Request *request, const char *name)
{
    return text_or_null(request->headers, name);
}

gboolean request_limit(const Request *request, int fallback, int maximum, int *limit,
                       GError **error)
{
    const char *text = request_query(request, "limit");
    gint64 number = fallback;
    if (text && !g_ascii_string_to_signed(text, 10, 1, G_MAXINT64, &number, NULL))
        return fail(error, ERROR_INPUT, "limit must be a whole number from 1 to %d", maximum);
    *limit = (int)MIN(number, maximum);
    return TRUE;
}

json_t *request_json(const Request *request, GError **error)
{
    gsize length = 0;
    const char *text = request->body ? g_bytes_get_data(request->body, &length) : "";
    g_autoptr(json_t) body = json_parse(text, (gssize)length, error);
    if (body && !json_is_object(body))
        return fail_null(error, ERROR_INPUT, "the body must be a JSON object");
    return g_steal_pointer(&body);
}
