/* Calls into libraries that use the network. */
#include "scan/code/address.h"
#include "scan/code/library.h"

#include <string.h>

static const char *const address_keys[] = {"url",      "uri",  "base_url", "baseURL", "prefixUrl",
                                           "hostname", "host", "to",       NULL};
static const char *const credential_keys[] = {"headers", "auth", "cookies", "cert", "key",
                                              "pfx",     "ca",   "agent",   NULL};
/* What these hold stays on this machine. */
static const char *const local_keys[] = {"proxies", "proxy",  "verify", "context",
                                         "timeout", "signal", "cert",   "key",
                                         "pfx",     "ca",     "agent",  NULL};

Value *address_given(const Call *call)
{
    static const char *const verbs[] = {"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", NULL};
    Value *address = argument_at(call, 0);
    if ((text_of(address) && g_strv_contains(verbs, address->text)) ||
        (!(kinds_of(address) & MARK_ADDRESS) && g_strcmp0(call->name, "request") == 0 &&
         shape_of(address) == SHAPE_PLAIN && text_of(argument_at(call, 1))))
        return argument_at(call, 1);
    if (shape_of(address) == SHAPE_LIST && count_of(address))
        return address->table->slots[0].value;
    if (shape_of(address) == SHAPE_CONNECTION)
        return address->subject;
    /* As in connect(port, host). */
    if (text_of(address) && g_ascii_isdigit(*address->text) && !strchr(address->text, '.'))
        return argument_at(call, 1);
    return address && shape_of(address) == SHAPE_PLAIN ? address
                                                       : argument_named(call, address_keys);
}

static void add_sent(Reader *reader, Sending *sending, const char *key, Value *value)
{
    if (value == sending->address || (key && g_strv_contains(local_keys, key)))
        return;
    if (shape_of(value) == SHAPE_CONNECTION)
        value = value_only(&reader->arena, value, MARKS_ALL & ~MARKS_REMOTE);
    Value **part =
        key && g_strv_contains(credential_keys, key) ? &sending->credentials : &sending->body;
    *part = value_mix(&reader->arena, *part, value);
}

static gboolean is_options(Reader *reader, const Value *value)
{
    return shape_of(value) == SHAPE_RECORD && family_now(reader) == FAMILY_JAVASCRIPT &&
           (table_find(value->table, "headers") || table_find(value->table, "auth") ||
            table_find(value->table, "method") || table_find(value->table, "hostname") ||
            table_find(value->table, "host"));
}

static Sending sending_of(Reader *reader, const Call *call, Channel channel, Value *address)
{
    Sending sending = {channel, address};
    for (guint i = 0; i < call->count; i++) {
        Value *value = call->arguments[i].value;
        if (call->arguments[i].key || !is_options(reader, value)) {
            /* As in Request(url, data, headers) and request(verb, path, body, headers). */
            gboolean is_headers = shape_of(value) == SHAPE_RECORD && !call->arguments[i].key &&
                                  table_find(value->table, "Authorization");
            add_sent(reader, &sending, is_headers ? "headers" : call->arguments[i].key, value);
            continue;
        }
        for (guint j = 0; j < count_of(value); j++)
            add_sent(reader, &sending, value->table->slots[j].key, value->table->slots[j].value);
        add_sent(reader, &sending, NULL, value->subject);
    }
    return sending;
}

Value *library_request(Reader *reader, Call *call)
{
    Value *address = address_given(call), *client = call->receiver;
    gboolean has_base = shape_of(client) == SHAPE_CONNECTION && client->subject;
    Sending sending =
        sending_of(reader, call, CHANNEL_WEB,
                   has_base && !(kinds_of(address) & MARK_ADDRESS) ? client->subject : address);
    if (shape_of(client) != SHAPE_OBJECT)
        sending.credentials = value_mix(&reader->arena, sending.credentials,
                                        value_only(&reader->arena, client, MARKS_PRIVATE));
    Value *connection = sink_send(reader, sending);
    call_callbacks(reader, call, connection);
    return connection;
}

static Value *client(Reader *reader, Call *call)
{
    Value *made = value_new(&reader->arena, SHAPE_CONNECTION);
    made->api = library_named(reader, call->api->detail);
    made->subject = argument_named(call, address_keys);
    made->subject =
        made->subject || shape_of(argument_at(call, 0)) ? made->subject : argument_at(call, 0);
    value_absorb(&reader->arena, made, argument_named(call, credential_keys));
    return made;
}

static Channel channel_of(const Api *api)
{
    if (g_strcmp0(api->detail, "mail") == 0)
        return CHANNEL_MESSAGE;
    return g_strcmp0(api->detail, "socket") == 0 ? CHANNEL_SOCKET : CHANNEL_WEB;
}

static Value *connect_to(Reader *reader, Call *call)
{
    Value *existing = call->is_method ? call->receiver : NULL;
    if (call->is_method && shape_of(existing) != SHAPE_CONNECTION)
        return call_callbacks(reader, call, NULL);
    Value *address = address_given(call);
    Channel channel = existing ? (Channel)existing->channel : channel_of(call->api);
    Value *connection = value_new(&reader->arena, SHAPE_CONNECTION);
    connection->channel = (guint8)channel;
    /* A socket that is made with no address gets one later, or listens. */
    if (existing || *host_of(text_of(address), TRUE).name || channel != CHANNEL_SOCKET ||
        kinds_of(address))
        connection = sink_send(reader, (Sending){channel, address});
    if (existing)
        *existing = *connection;
    call_callbacks(reader, call, connection);
    return connection;
}

Value *library_transmit(Reader *reader, Call *call)
{
    Value *connection = call->receiver;
    gboolean is_connected = shape_of(connection) == SHAPE_CONNECTION;
    Channel channel = is_connected ? (Channel)connection->channel : channel_of(call->api);
    Value *address = is_connected ? connection->subject : NULL;
    Value *named = argument_at(call, 1);
    if (!address || channel == CHANNEL_MESSAGE) {
        named =
            shape_of(named) == SHAPE_LIST && count_of(named) ? named->table->slots[0].value : named;
        named = *host_of(text_of(named), TRUE).name ? named : argument_named(call, address_keys);
        address = *host_of(text_of(named), TRUE).name ? named : address;
    }
    Value *reply = sink_send(reader, sending_of(reader, call, channel, address));
    call_callbacks(reader, call, reply);
    return reply;
}

static Value *authorise(Reader *reader, Call *call)
{
    if (shape_of(call->receiver) == SHAPE_CONNECTION)
        sink_send(reader, (Sending){CHANNEL_WEB, call->receiver->subject,
                                    .credentials = arguments_mixed(reader, call)});
    return call->receiver;
}

static Value *lookup(Reader *reader, Call *call)
{
    Value *name = first_given(call);
    if (!text_of(name) && !(kinds_of(name) & (MARKS_PRIVATE & ~MARKS_TOKEN)))
        return NULL;
    Value *reply = sink_send(reader, (Sending){CHANNEL_DNS, name, text_of(name) ? NULL : name});
    call_callbacks(reader, call, reply);
    return value_mix(&reader->arena, reply, NULL);
}

static Value *save(Reader *reader, Call *call)
{
    Value *path = argument_at(call, 1);
    path = path ? path : argument_named(call, KEYS("filename", "out"));
    path = path ? path : temporary_path(reader);
    sink_write(reader, path, sink_send(reader, (Sending){CHANNEL_WEB, address_given(call)}), FALSE);
    return path;
}

const LibraryHandler network_handlers[EFFECT_COUNT] = {
    [EFFECT_request] = library_request,
    [EFFECT_client] = client,
    [EFFECT_connect] = connect_to,
    [EFFECT_transmit] = library_transmit,
    [EFFECT_authorise] = authorise,
    [EFFECT_lookup] = lookup,
    [EFFECT_save] = save,
};
