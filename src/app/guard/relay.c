#include "app/guard/relay.h"

#include "base/json_write.h"
#include "base/random.h"
#include "base/text.h"
#include "formats/mcp/message.h"
#include "formats/mcp/rpc_outline.h"

#include <string.h>

#define VERSION_KEY "io.modelcontextprotocol/protocolVersion"
#define PROTOCOL_KEY_PREFIX "io.modelcontextprotocol/"
#define TOOLS_CHANGED "notifications/tools/list_changed"

enum {
    /* A longer message is passed on as it comes, so that a large result takes no memory. */
    HELD_LINE_BYTES = 1024 * 1024,
    LIST_HOLDS_SECONDS = 60,
    LIST_WAIT_SECONDS = 60,
    MOST_PAGES = 1000,
    RPC_INTERNAL_ERROR = -32603,
};

typedef enum {
    FLOW_HELD,
    FLOW_PASSING,
    FLOW_DROPPED,
} Flow;

typedef struct {
    GString *text;
    RpcOutline *outline;
    Flow flow;
} Line;

typedef struct {
    GString *text;
    json_t *id, *name;
    gboolean is_stateless;
} Call;

/* The relay's own request for the tools. */
typedef struct {
    json_t *id; /* NULL when none is under way */
    json_t *meta;
    int pages;
    gint64 deadline;
} Listing;

struct Relay {
    const App *app;
    Screen *screen;
    GString *to_client, *to_server;
    GString *own_lines; /* for the client, kept back while a message of the server is passing */
    Line request, reply;
    json_t *asked;      /* the OfferKind of each greeting and listing under way, by its id */
    GPtrArray *waiting; /* of Call */
    Listing listing;
    gint64 list_holds_until;
    gboolean has_handshake;
};

static void call_free(Call *call)
{
    if (call->text)
        g_string_free(call->text, TRUE);
    json_decref(call->id);
    json_decref(call->name);
    g_free(call);
}

Relay *relay_new(const App *app, Screen *screen, GString *to_client, GString *to_server)
{
    Relay *relay = g_new(Relay, 1);
    *relay = (Relay){
        .app = app,
        .screen = screen,
        .to_client = to_client,
        .to_server = to_server,
        .own_lines = g_string_new(NULL),
        .request = {g_string_new(NULL), rpc_outline_new()},
        .reply = {g_string_new(NULL), rpc_outline_new()},
        .asked = json_object(),
        .waiting = g_ptr_array_new_with_free_func((GDestroyNotify)call_free),
    };
    return relay;
}

static void listing_clear(Listing *listing)
{
    json_decref(listing->id);
    json_decref(listing->meta);
    *listing = (Listing){0};
}

void relay_free(Relay *relay)
{
    if (!relay)
        return;
    g_string_free(relay->own_lines, TRUE);
    g_string_free(relay->request.text, TRUE);
    g_string_free(relay->reply.text, TRUE);
    rpc_outline_free(relay->request.outline);
    rpc_outline_free(relay->reply.outline);
    json_decref(relay->asked);
    g_ptr_array_unref(relay->waiting);
    listing_clear(&relay->listing);
    g_free(relay);
}

static void line_reset(Line *line)
{
    if (line->text->allocated_len > (size_t)4 * HELD_LINE_BYTES) {
        g_string_free(line->text, TRUE);
        line->text = g_string_new(NULL);
    }
    g_string_truncate(line->text, 0);
    rpc_outline_reset(line->outline);
    line->flow = FLOW_HELD;
}

static void send_text(GString *out, const GString *text)
{
    g_string_append_c(g_string_append_len(out, text->str, (gssize)text->len), '\n');
}

static void send_json(GString *out, const json_t *message)
{
    json_append(out, message, JSON_STYLE_COMPACT);
    g_string_append_c(out, '\n');
}

static void tell_client(Relay *relay, const json_t *message)
{
    send_json(relay->reply.flow == FLOW_PASSING ? relay->own_lines : relay->to_client, message);
}

/* As a tool's own failure, which clients show to the model and to the user. */
static void refuse_call(Relay *relay, const Call *call, const char *words)
{
    if (!call->id)
        return;
    g_autoptr(json_t) reply =
        json_pack("{s:s, s:O, s:{s:[{s:s, s:o}], s:b, s:s*}}", "jsonrpc", "2.0", "id", call->id,
                  "result", "content", "type", "text", "text", json_text(words), "isError", TRUE,
                  "resultType", call->is_stateless ? "complete" : NULL);
    tell_client(relay, reply);
}

static void settle_call(Relay *relay, const Call *call)
{
    g_autofree char *refusal = screen_refusal(relay->screen, json_string_value(call->name));
    if (refusal)
        refuse_call(relay, call, refusal);
    else
        send_text(relay->to_server, call->text);
}

static void end_listing(Relay *relay, gboolean is_whole)
{
    listing_clear(&relay->listing);
    if (is_whole)
        relay->list_holds_until = g_get_monotonic_time() + LIST_HOLDS_SECONDS * G_TIME_SPAN_SECOND;
    for (guint i = 0; i < relay->waiting->len; i++) {
        if (is_whole)
            settle_call(relay, relay->waiting->pdata[i]);
        else
            refuse_call(relay, relay->waiting->pdata[i],
                        "Assay refused this call: the server did not list its tools, so the tool "
                        "could not be compared with the approved one.");
    }
    g_ptr_array_set_size(relay->waiting, 0);
}

static void ask_for_page(Relay *relay, json_t *cursor)
{
    Listing *listing = &relay->listing;
    json_decref(listing->id);
    listing->id = json_sprintf("assay-%.16s", secret_new().hex);
    listing->pages++;
    g_autoptr(json_t) request =
        json_pack("{s:s, s:O, s:s, s:{s:O*, s:O*}}", "jsonrpc", "2.0", "id", listing->id, "method",
                  "tools/list", "params", "cursor", cursor, "_meta", listing->meta);
    send_json(relay->to_server, request);
}

/* In the stateless era every request says who asks. The rest of a call's _meta is its own. */
static void start_listing(Relay *relay, json_t *meta)
{
    Listing *listing = &relay->listing;
    listing->deadline = g_get_monotonic_time() + LIST_WAIT_SECONDS * G_TIME_SPAN_SECOND;
    listing->meta = member_get(meta, VERSION_KEY) ? json_object() : NULL;
    const char *key;
    json_t *value;
    json_object_foreach(meta, key, value)
        if (listing->meta && g_str_has_prefix(key, PROTOCOL_KEY_PREFIX))
            json_object_set(listing->meta, key, value);
    ask_for_page(relay, NULL);
}

static void take_call(Relay *relay, const Line *line)
{
    g_autoptr(json_t) name = rpc_outline_part(line->outline, OUTLINE_NAME);
    gboolean is_listed = g_get_monotonic_time() < relay->list_holds_until;
    g_autofree char *refusal = screen_refusal(relay->screen, json_string_value(name));
    if (is_listed && !refusal) {
        send_text(relay->to_server, line->text);
        return;
    }
    /* A server may have gained or mended the tool without saying so. */
    g_autoptr(json_t) meta = rpc_outline_part(line->outline, OUTLINE_META);
    Call *call = g_new(Call, 1);
    *call = (Call){g_string_new_len(line->text->str, (gssize)line->text->len),
                   rpc_outline_part(line->outline, OUTLINE_ID), g_steal_pointer(&name),
                   member_get(meta, VERSION_KEY) != NULL};
    g_ptr_array_add(relay->waiting, call);
    if (!relay->listing.id)
        start_listing(relay, meta);
}

/* TRUE if it cancels a call that the server has not heard of. */
static gboolean cancel_waiting(Relay *relay, const RpcOutline *outline)
{
    g_autoptr(json_t) id = rpc_outline_part(outline, OUTLINE_REQUEST_ID);
    for (guint i = 0; id && i < relay->waiting->len; i++)
        if (json_same(((const Call *)relay->waiting->pdata[i])->id, id)) {
            g_ptr_array_remove_index(relay->waiting, i);
            return TRUE;
        }
    return FALSE;
}

static void note_question(Relay *relay, const RpcOutline *outline, const char *method)
{
    OfferKind kind = OFFER_GREETING;
    relay->has_handshake |= text_equal(method, "initialize");
    if (text_equal(method, "tools/list")) {
        g_autoptr(json_t) cursor = rpc_outline_part(outline, OUTLINE_CURSOR);
        kind = json_is_string(cursor) ? OFFER_LATER_PAGE : OFFER_FIRST_PAGE;
    } else if (!text_equal(method, "initialize") && !text_equal(method, "server/discover")) {
        return;
    }
    g_autoptr(json_t) id = rpc_outline_part(outline, OUTLINE_ID);
    g_autofree char *key = json_write(id, JSON_STYLE_CANONICAL);
    member_set(relay->asked, key, json_integer(kind));
}

typedef void (*LineTaker)(Relay *relay, Line *line);

/* Takes each message of a batch as if it had come alone. */
static void split_batch(Relay *relay, const json_t *batch, LineTaker take)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(RpcOutline) outline = rpc_outline_new();
    for (size_t i = 0; i < json_array_size(batch); i++) {
        json_append(g_string_truncate(text, 0), json_array_get(batch, i), JSON_STYLE_COMPACT);
        rpc_outline_reset(outline);
        rpc_outline_feed(outline, text->str, text->len);
        take(relay, &(Line){text, outline});
    }
}

static json_t *parse_line(const Line *line)
{
    size_t values = 0;
    return mcp_json_parse(line->text->str, line->text->len, &values, NULL);
}

static void take_request(Relay *relay, Line *line);

static void take_request_batch(Relay *relay, const Line *line)
{
    g_autoptr(json_t) batch = parse_line(line);
    gboolean is_about_tools = FALSE;
    for (size_t i = 0; i < json_array_size(batch); i++) {
        const char *method = member_text(json_array_get(batch, i), "method");
        is_about_tools |= method && g_str_has_prefix(method, "tools/");
    }
    if (is_about_tools)
        split_batch(relay, batch, take_request);
    else if (batch)
        send_text(relay->to_server, line->text);
    else
        app_notice(relay->app, "dropped a batch from the client that could not be read");
}

static void take_request(Relay *relay, Line *line)
{
    LineShape shape = rpc_outline_shape(line->outline);
    g_autoptr(json_t) given = rpc_outline_part(line->outline, OUTLINE_METHOD);
    const char *method = json_string_value(given);
    if (shape == LINE_BATCH) {
        take_request_batch(relay, line);
    } else if (shape == LINE_BROKEN) {
        app_notice(relay->app, "dropped a line from the client that is not one JSON message");
    } else if (text_equal(method, "tools/call")) {
        take_call(relay, line);
    } else if (!text_equal(method, "notifications/cancelled") ||
               !cancel_waiting(relay, line->outline)) {
        note_question(relay, line->outline, method);
        send_text(relay->to_server, line->text);
    }
}

void relay_from_client(Relay *relay, char *bytes, size_t length)
{
    Line *line = &relay->request;
    gboolean has_ended = length == 0 && line->text->len > 0;
    for (char *end = bytes + length; bytes < end || has_ended; has_ended = FALSE) {
        char *line_end = memchr(bytes, '\n', (size_t)(end - bytes));
        size_t piece = (size_t)((line_end ? line_end : end) - bytes);
        rpc_outline_feed(line->outline, bytes, piece);
        g_string_append_len(line->text, bytes, (gssize)piece);
        bytes += piece + (line_end != NULL);
        if (line_end || has_ended) {
            rpc_outline_end_line(line->outline);
            take_request(relay, line);
            line_reset(line);
        }
    }
}

static OfferKind take_question(Relay *relay, const json_t *id)
{
    if (!id || json_object_size(relay->asked) == 0)
        return OFFER_UNASKED;
    g_autofree char *key = json_write(id, JSON_STYLE_CANONICAL);
    OfferKind kind = (OfferKind)member_integer(relay->asked, key, OFFER_UNASKED);
    json_object_del(relay->asked, key);
    return kind;
}

static gboolean is_own_id(const Relay *relay, const json_t *id)
{
    return id && json_same(id, relay->listing.id);
}

static void drop_reply(Relay *relay, const RpcOutline *outline)
{
    g_autoptr(json_t) id = rpc_outline_part(outline, OUTLINE_ID);
    g_autoptr(json_t) method = rpc_outline_part(outline, OUTLINE_METHOD);
    app_notice(relay->app, "dropped a line from the server that could not be checked");
    if (is_own_id(relay, id)) {
        end_listing(relay, FALSE);
    } else if (id && !method) {
        take_question(relay, id);
        g_autoptr(json_t) reply = json_pack(
            "{s:s, s:O, s:{s:i, s:s}}", "jsonrpc", "2.0", "id", id, "error", "code",
            RPC_INTERNAL_ERROR, "message",
            "Assay withheld the server's reply, which is malformed or too large to check");
        tell_client(relay, reply);
    }
}

/* Some clients would take "Tools" for "tools", and others would not. */
static gboolean has_other_spelling(json_t *object, const char *wanted)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        g_autofree char *folded = text_fold(key);
        if (text_equal(folded, wanted) && !text_equal(key, wanted))
            return TRUE;
    }
    return FALSE;
}

static json_t *parse_offer(const Line *line)
{
    g_autoptr(json_t) message = parse_line(line);
    json_t *result = member_get(message, "result");
    return has_other_spelling(message, "result") || has_other_spelling(result, "tools") ||
                   has_other_spelling(result, "instructions")
               ? NULL
               : g_steal_pointer(&message);
}

static void take_own_page(Relay *relay, json_t *result)
{
    gboolean is_page = json_is_array(member_get(result, "tools"));
    json_t *cursor = member_get(result, "nextCursor");
    if (is_page)
        screen_result(relay->screen, result,
                      relay->listing.pages == 1 ? OFFER_FIRST_PAGE : OFFER_LATER_PAGE);
    if (is_page && cursor && relay->listing.pages < MOST_PAGES)
        ask_for_page(relay, cursor);
    else
        end_listing(relay, is_page && !cursor);
}

static void take_offer(Relay *relay, const Line *line, const json_t *id, OfferKind kind)
{
    g_autoptr(json_t) message = parse_offer(line);
    json_t *result = member_get(message, "result");
    if (!message)
        drop_reply(relay, line->outline);
    else if (is_own_id(relay, id))
        take_own_page(relay, result);
    else if (json_is_object(result) && screen_result(relay->screen, result, kind))
        send_json(relay->to_client, message);
    else
        send_text(relay->to_client, line->text);
    if (kind == OFFER_FIRST_PAGE && member_get(result, "tools") &&
        !member_get(result, "nextCursor"))
        relay->list_holds_until = g_get_monotonic_time() + LIST_HOLDS_SECONDS * G_TIME_SPAN_SECOND;
}

static void take_reply(Relay *relay, Line *line);

static void take_reply_batch(Relay *relay, const Line *line)
{
    g_autoptr(json_t) batch = parse_line(line);
    if (!batch) {
        drop_reply(relay, line->outline);
        return;
    }
    GString *out = relay->to_client;
    g_autoptr(GString) lines = relay->to_client = g_string_new(NULL);
    split_batch(relay, batch, take_reply);
    relay->to_client = out;
    if (lines->len > 0)
        g_string_append_printf(
            out, "[%s]\n", g_strdelimit(g_string_truncate(lines, lines->len - 1)->str, "\n", ','));
}

/* Whatever offers tools is screened, whichever id it has: clients differ in how they match ids. */
static void take_reply(Relay *relay, Line *line)
{
    LineShape shape = rpc_outline_shape(line->outline);
    if (shape == LINE_BATCH) {
        take_reply_batch(relay, line);
        return;
    }
    if (shape == LINE_BROKEN || line->flow == FLOW_DROPPED) {
        drop_reply(relay, line->outline);
        return;
    }
    g_autoptr(json_t) method = rpc_outline_part(line->outline, OUTLINE_METHOD);
    if (text_equal(json_string_value(method), TOOLS_CHANGED))
        relay->list_holds_until = 0;
    gboolean is_awaited = !method && (relay->listing.id || json_object_size(relay->asked) > 0);
    g_autoptr(json_t) id = is_awaited ? rpc_outline_part(line->outline, OUTLINE_ID) : NULL;
    OfferKind kind = take_question(relay, id);
    if (line->flow == FLOW_HELD &&
        (rpc_outline_has_offer(line->outline) || kind != OFFER_UNASKED || is_own_id(relay, id)))
        take_offer(relay, line, id, kind);
    else
        send_text(relay->to_client, line->text);
}

static void stop_passing(Relay *relay, Flow flow)
{
    relay->reply.flow = flow;
    g_string_append_len(relay->to_client, relay->own_lines->str, (gssize)relay->own_lines->len);
    g_string_truncate(relay->own_lines, 0);
}

/* What has gone cannot be taken back, but a control character makes it no JSON. */
static void spoil_passing_line(Relay *relay)
{
    g_string_append(relay->to_client, "\x01\n");
    stop_passing(relay, FLOW_DROPPED);
}

/* The message is not complete for any client until its last byte, which is kept back. */
static void pass_on_long_line(Relay *relay)
{
    Line *line = &relay->reply;
    gboolean is_plain =
        rpc_outline_shape(line->outline) == LINE_OBJECT && !rpc_outline_has_offer(line->outline);
    if (line->flow == FLOW_PASSING && !is_plain)
        spoil_passing_line(relay);
    if (line->flow == FLOW_HELD && line->text->len > (is_plain ? HELD_LINE_BYTES : MCP_MAX_BYTES))
        line->flow = is_plain ? FLOW_PASSING : FLOW_DROPPED;
    if (line->flow == FLOW_PASSING && line->text->len > 1) {
        g_string_append_len(relay->to_client, line->text->str, (gssize)line->text->len - 1);
        g_string_erase(line->text, 0, (gssize)line->text->len - 1);
    }
    if (line->flow == FLOW_DROPPED)
        g_string_truncate(line->text, 0);
}

/* Some clients end a line at a carriage return too. In JSON it is only white space. */
static void blank_returns(char *bytes, size_t length)
{
    for (char *end = bytes + length; (bytes = memchr(bytes, '\r', (size_t)(end - bytes))); bytes++)
        if (bytes + 1 == end || bytes[1] != '\n')
            *bytes = ' ';
}

static void end_reply(Relay *relay)
{
    Line *line = &relay->reply;
    rpc_outline_end_line(line->outline);
    if (line->flow == FLOW_PASSING)
        pass_on_long_line(relay);
    take_reply(relay, line);
    stop_passing(relay, FLOW_HELD);
    line_reset(line);
}

void relay_from_server(Relay *relay, char *bytes, size_t length)
{
    Line *line = &relay->reply;
    if (length == 0) {
        if (line->text->len > 0 || line->flow != FLOW_HELD)
            end_reply(relay);
        end_listing(relay, FALSE);
        return;
    }
    blank_returns(bytes, length);
    for (char *end = bytes + length; bytes < end;) {
        char *line_end = memchr(bytes, '\n', (size_t)(end - bytes));
        size_t piece = (size_t)((line_end ? line_end : end) - bytes);
        rpc_outline_feed(line->outline, bytes, piece);
        g_string_append_len(line->text, bytes, (gssize)piece);
        bytes += piece + (line_end != NULL);
        if (line_end)
            end_reply(relay);
        else
            pass_on_long_line(relay);
    }
}

void relay_renew(Relay *relay, Approval *approval)
{
    if (!screen_renew(relay->screen, approval))
        return;
    relay->list_holds_until = 0;
    /* In the stateless era a notice needs a subscription, which is the server's to keep. */
    g_autoptr(json_t) notice = rpc_request(0, TOOLS_CHANGED, NULL);
    if (relay->has_handshake)
        tell_client(relay, notice);
}

int relay_check_waiting(Relay *relay)
{
    if (!relay->listing.id)
        return -1;
    gint64 left = (relay->listing.deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
    if (left > 0)
        return (int)left;
    end_listing(relay, FALSE);
    return -1;
}
