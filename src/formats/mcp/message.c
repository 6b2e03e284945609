#include "formats/mcp/message.h"

#include "base/json_sharing.h"
#include "base/text.h"

#include <string.h>

#define ESCAPED_NUL "\\u0000"
#define ESCAPED_NUL_SYMBOL "\\u2400"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef struct {
    size_t values, deepest;
    char *mended; /* a copy without escaped NULs, if the text has any */
} Shape;

/* Returns the position of the closing quote. */
static size_t skip_string(const char *text, size_t length, size_t at, Shape *shape)
{
    for (at++; at < length && text[at] != '"'; at++) {
        if (text[at] != '\\')
            continue;
        if (length - at >= strlen(ESCAPED_NUL) &&
            memcmp(text + at, ESCAPED_NUL, strlen(ESCAPED_NUL)) == 0) {
            shape->mended = shape->mended ? shape->mended : g_memdup2(text, length);
            memcpy(shape->mended + at, ESCAPED_NUL_SYMBOL, sizeof ESCAPED_NUL_SYMBOL - 1);
        }
        at++;
    }
    return at;
}

static Shape measure(const char *text, size_t length)
{
    Shape shape = {.values = 1};
    size_t depth = 0;
    for (size_t at = 0; at < length; at++) {
        char byte = text[at];
        gboolean opens = byte == '[' || byte == '{';
        if (byte == '"')
            at = skip_string(text, length, at, &shape);
        depth += (size_t)opens;
        depth -= (byte == ']' || byte == '}') && depth > 0;
        shape.values += opens || byte == ',';
        shape.deepest = MAX(shape.deepest, depth);
    }
    return shape;
}

typedef json_t *JsonLoader(const char *text, size_t length, json_error_t *problem);

static json_t *parse(JsonLoader *load, const char *text, size_t length, size_t *values,
                     GError **error)
{
    if (!g_utf8_validate_len(text, length, NULL))
        return fail_null(error, ERROR_UNAVAILABLE, "the text is not valid UTF-8");
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (length >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0) {
        text += mark;
        length -= mark;
    }

    Shape shape = measure(text, length);
    g_autofree char *mended = shape.mended;
    *values += shape.values;
    if (shape.deepest > MCP_MAX_DEPTH)
        return fail_null(error, ERROR_UNAVAILABLE, "the JSON is nested more than %d deep",
                         MCP_MAX_DEPTH);
    if (*values > MCP_MAX_VALUES)
        return fail_null(error, ERROR_UNAVAILABLE,
                         "the JSON is too large: it has more than %s values",
                         text_count(MCP_MAX_VALUES).text);

    json_error_t problem;
    json_t *value = load(mended ? mended : length > 0 ? text : "", length, &problem);
    if (value)
        return value;
    g_autofree char *cause = json_error_cause(&problem);
    return fail_null(error, ERROR_INPUT, "line %d, column %d: not valid JSON: %s", problem.line,
                     problem.column, cause);
}

json_t *mcp_json_parse(const char *text, size_t length, size_t *values, GError **error)
{
    return parse(json_load_any, text, length, values, error);
}

json_t *mcp_json_parse_lists(const char *text, size_t length, size_t *values, GError **error)
{
    return parse(json_load_sharing, text, length, values, error);
}

json_t *rpc_request(gint64 id, const char *method, const json_t *params)
{
    json_t *message =
        json_pack("{s:s, s:s, s:O*}", "jsonrpc", "2.0", "method", method, "params", params);
    if (id != 0)
        member_set(message, "id", json_integer(id));
    return message;
}

gboolean rpc_is_request(const json_t *message)
{
    return member_text(message, "method") && member_get(message, "id");
}

gboolean rpc_is_reply(const json_t *message)
{
    return member_text(message, "jsonrpc") &&
           (json_object_get(message, "result") || json_is_object(member_get(message, "error")));
}

gboolean rpc_is_reply_to(const json_t *message, gint64 id)
{
    if (!rpc_is_reply(message))
        return FALSE;
    const json_t *own = member_get(message, "id");
    if (!own)
        return member_get(message, "error") != NULL;
    if (json_is_string(own))
        return g_ascii_strtoll(json_string_value(own), NULL, 10) == id;
    return json_number_value(own) == (double)id;
}

json_t *rpc_answer(const json_t *request)
{
    json_t *answer = json_pack("{s:s, s:O}", "jsonrpc", "2.0", "id", member_get(request, "id"));
    if (text_equal(member_text(request, "method"), "ping"))
        member_set(answer, "result", json_object());
    else
        member_set(
            answer, "error",
            json_pack("{s:i, s:s}", "code", RPC_METHOD_NOT_FOUND, "message", "Method not found"));
    return answer;
}
