/* What a call into a library of Python or JavaScript does. */
#include "scan/code/address.h"
#include "scan/code/reader.h"

#include <string.h>

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define LONGEST_SPLIT 1024

static const char *const address_keys[] = {"url",      "uri",  "base_url", "baseURL", "prefixUrl",
                                           "hostname", "host", "to",       NULL};
static const char *const credential_keys[] = {"headers", "auth", "cookies", "cert", "key",
                                              "pfx",     "ca",   "agent",   NULL};
/* What these hold stays on this machine. */
static const char *const local_keys[] = {"proxies", "proxy",  "verify", "context",
                                         "timeout", "signal", "cert",   "key",
                                         "pfx",     "ca",     "agent",  NULL};

/* A method works on its receiver, and a function on its first argument. */
static Value *operand(const Call *call, guint position)
{
    if (!call->is_method)
        return argument_at(call, position);
    return position == 0 ? call->receiver : argument_at(call, position - 1);
}

static Value *first_given(const Call *call)
{
    return argument_at(call, 0) || !call->count ? argument_at(call, 0) : call->arguments[0].value;
}

static Value *everything(Reader *reader, const Call *call)
{
    return value_mix(&reader->arena, call->is_method ? call->receiver : NULL,
                     arguments_mixed(reader, call));
}

static Value *address_given(const Call *call)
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

static Value *request(Reader *reader, Call *call)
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

static Value *transmit(Reader *reader, Call *call)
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

static Value *evaluate_code(Reader *reader, Call *call)
{
    /* Function() takes its body last. */
    Value *code = argument_at(call, call->api->detail && call->count ? call->count - 1 : 0);
    if (shape_of(code) == SHAPE_FUNCTION)
        return call_callbacks(reader, call, NULL);
    if (text_of(code) && strstr(code->text, HOLE_OF_CODE))
        sink_run(reader, value_mix(&reader->arena, code, NULL));
    return run_string(reader, code, reader->frame->unit->language, TRUE);
}

static Value *deserialise(Reader *reader, Call *call)
{
    sink_run(reader, value_mix(&reader->arena, first_given(call), NULL));
    return everything(reader, call);
}

/* A list of words, or one line that a shell reads. */
static Value *start_program(Reader *reader, const Call *call, Value *program)
{
    Table words = {0};
    Value *rest = argument_at(call, 1);
    gboolean is_line = call->api->effect == EFFECT_shell ||
                       (shape_of(program) != SHAPE_LIST && shape_of(rest) != SHAPE_LIST &&
                        (!text_of(rest) || !text_of(program)));
    if (is_line && shape_of(program) != SHAPE_LIST)
        return run_string(reader, program, SYNTAX_SHELL, FALSE);
    for (guint i = 0; i < call->count; i++) {
        Value *given = call->arguments[i].value;
        if ((call->arguments[i].key && given != program) || shape_of(given) == SHAPE_RECORD ||
            shape_of(given) == SHAPE_FUNCTION)
            continue;
        for (guint j = 0; shape_of(given) == SHAPE_LIST && j < count_of(given); j++)
            table_add(&reader->arena, &words, NULL, given->table->slots[j].value);
        if (shape_of(given) != SHAPE_LIST || given->subject)
            table_add(&reader->arena, &words, NULL, shape_of(given) ? given->subject : given);
    }
    /* The exec family gives the program, and then its name again. */
    guint skipped = call->api->detail && words.count > 1;
    return run_command(reader, words.slots + skipped, words.count - skipped);
}

static Value *spawn(Reader *reader, Call *call)
{
    Frame *frame = reader->frame;
    Value *outer_input = frame->input, *program = first_given(call);
    frame->input = argument_named(call, KEYS("input", "stdin", "stdio"));
    reader->awaits_code = FALSE;
    Value *output = start_program(reader, call, program);
    frame->input = outer_input;

    Value *process = value_copy(&reader->arena, shape_of(output) ? NULL : output);
    value_absorb(&reader->arena, process, output);
    if (reader->awaits_code)
        process->shape = SHAPE_INTERPRETER;
    Value *file = argument_named(call, KEYS("stdout"));
    if (shape_of(file) == SHAPE_FILE)
        sink_write(reader, file->subject, output, TRUE);
    call_callbacks(reader, call, process);
    return process;
}

static Value *duplicate(Reader *reader, Call *call)
{
    sink_run(reader, value_only(&reader->arena, first_given(call), MARK_SOCKET));
    return NULL;
}

static Value *open_file(Reader *reader, Call *call)
{
    Value *path = call->is_method ? call->receiver : first_given(call), *mode = operand(call, 1);
    if (shape_of(path) == SHAPE_CONNECTION)
        return request(reader, call);
    mode = text_of(mode) ? mode : argument_named(call, KEYS("mode", "flags", "flag"));
    const char *letters = text_of(mode)                        ? mode->text
                          : call->api->effect == EFFECT_create ? "w"
                                                               : "r";
    Value *file = value_new(&reader->arena, SHAPE_FILE);
    file->subject = shape_of(path) == SHAPE_FILE ? path->subject : path;
    file->appends = (guint8)(*letters == 'a');
    if (!strchr("wax", *letters) || !*letters)
        value_absorb(&reader->arena, file, source_read(reader, path));
    else
        sink_write(reader, file->subject, NULL, file->appends);
    return file;
}

static Value *read_file(Reader *reader, Call *call)
{
    Value *content = source_read(reader, call->is_method ? call->receiver : first_given(call));
    call_callbacks(reader, call, content);
    return content;
}

static Value *write_file(Reader *reader, Call *call)
{
    Value *path = operand(call, 0), *mode = argument_named(call, KEYS("flag"));
    sink_write(reader, shape_of(path) == SHAPE_FILE ? path->subject : path, operand(call, 1),
               call->api->detail || (text_of(mode) && *mode->text == 'a'));
    return call_callbacks(reader, call, NULL);
}

static Value *keep(Reader *reader, Call *call)
{
    Value *holder =
        holder_of(reader, call->receiver_node, arguments_mixed(reader, call), SHAPE_LIST);
    for (guint i = 0; holder && i < call->count; i++) {
        Value *item = settings_part(reader, call->arguments[i].value, FALSE);
        if (call->api->detail && shape_of(item) == holder->shape)
            value_put_all(&reader->arena, holder, item);
        else
            value_put(&reader->arena, holder, call->arguments[i].key, item);
    }
    return everything(reader, call);
}

static void put_into(Reader *reader, Value *target, Value *data)
{
    if (shape_of(target) == SHAPE_FILE) {
        sink_write(reader, target->subject, data, TRUE);
        value_absorb(&reader->arena, target, data);
    } else if (shape_of(target) == SHAPE_CONNECTION) {
        sink_send(reader, (Sending){(Channel)target->channel, target->subject, data});
    } else if (shape_of(target) == SHAPE_INTERPRETER) {
        run_string(reader, shape_of(data) ? value_mix(&reader->arena, data, NULL) : data,
                   SYNTAX_SHELL, FALSE);
    }
}

static Value *put(Reader *reader, Call *call)
{
    Value *target = call->receiver, *data = first_given(call);
    if (shape_of(target) == SHAPE_CONNECTION && call->count)
        return transmit(reader, call);
    if (shape_of(target) < SHAPE_FILE)
        return call->count && kinds_of(data) ? keep(reader, call)
                                             : value_mix(&reader->arena, target, NULL);
    /* An archive's write() takes the path of what it is to hold. */
    if (target->api)
        data = value_mix(&reader->arena, data, source_read(reader, source_list(reader, data)));
    put_into(reader, target, data);
    return value_mix(&reader->arena, target, NULL);
}

static Value *pack(Reader *reader, Call *call)
{
    Value *archive = open_file(reader, call);
    archive->api = call->api;
    return archive;
}

static Value *pipe_into(Reader *reader, Call *call)
{
    Value *data = operand(call, 0), *target = operand(call, 1);
    put_into(reader, target, data);
    return shape_of(target) >= SHAPE_FILE ? target : everything(reader, call);
}

static Value *copy(Reader *reader, Call *call)
{
    Value *from = operand(call, 0), *to = operand(call, 1);
    if (call->api->detail) { /* make_archive(name, format, folder) */
        to = string_join(reader, (Slot[]){{NULL, from}, {NULL, to}}, 2, ".");
        from = argument_at(call, 2) ? argument_at(call, 2) : argument_named(call, KEYS("root_dir"));
        from = source_list(reader, from);
    }
    sink_write(reader, to, source_read(reader, from), FALSE);
    return to;
}

static Value *delete_file(Reader *reader, Call *call)
{
    sink_delete(reader, call->is_method ? call->receiver : first_given(call));
    return NULL;
}

static Value *list(Reader *reader, Call *call)
{
    Value *folder = call->is_method ? call->receiver : first_given(call);
    Value *found = source_list(reader, folder);
    if (call->is_method)
        found = value_mix(&reader->arena, found, argument_at(call, 0));
    call_callbacks(reader, call, found);
    return found;
}

/* Rules about commands then know it for what it is. */
static Value *permit(Reader *reader, Call *call)
{
    const char *mode = whole_text_of(operand(call, 1)), *path = text_of(operand(call, 0));
    if (mode && g_str_has_prefix(mode, "0o"))
        add_command_line(reader,
                         arena_printf(&reader->arena, "chmod %s %s", mode + 2, path ? path : "_"));
    return NULL;
}

static Value *verify(Reader *reader, Call *call)
{
    reader->checks += (kinds_of(everything(reader, call)) & MARKS_REMOTE) != 0;
    return NULL;
}

static Value *temporary(Reader *reader, Call *call)
{
    Value *path = temporary_path(reader);
    if (call->api->detail) {
        path->shape = SHAPE_FILE;
        path->subject = value_of_text(&reader->arena, path->text);
    }
    return path;
}

static Value *constant(Reader *reader, Call *call)
{
    return value_of_text(&reader->arena, call->api->detail);
}

static Value *member(Reader *reader, Call *call)
{
    Value *object = operand(call, 0), *fallback = operand(call, 2);
    if (shape_of(object) == SHAPE_CONNECTION && object->api)
        return request(reader, call);
    Value *found = member_value(reader, object, operand(call, 1));
    return fallback ? value_either(&reader->arena, fallback, found) : found;
}

static Value *variable(Reader *reader, Call *call)
{
    Value *name = argument_at(call, 0), *fallback = argument_at(call, 1);
    Value *found = whole_text_of(name) ? variable_value(reader, name->text)
                                       : value_only(&reader->arena, name, MARK_ENVIRONMENT);
    return fallback ? value_either(&reader->arena, fallback, found) : found;
}

static Value *private_source(Reader *reader, Call *call)
{
    Value *value = source_of_api(reader, call->api);
    call_callbacks(reader, call, value);
    return value;
}

static Value *input(Reader *reader, G_GNUC_UNUSED Call *call)
{
    return reader->frame->input;
}

static Value *print(Reader *reader, Call *call)
{
    Value *printed = arguments_mixed(reader, call), *file = argument_named(call, KEYS("file"));
    value_note_shown(printed);
    if (shape_of(file) == SHAPE_FILE)
        put_into(reader, file, argument_at(call, 0));
    else
        reader->frame->printed = value_mix(&reader->arena, reader->frame->printed,
                                           value_only(&reader->arena, printed, MARKS_FOLLOWED));
    return NULL;
}

static Value *import(Reader *reader, Call *call)
{
    Value *name = argument_at(call, 0);
    if (kinds_of(name) & MARK_ADDRESS && text_of(name))
        sink_run(reader, sink_send(reader, (Sending){CHANNEL_WEB, name}));
    sink_run_file(reader, name);
    return whole_text_of(name) ? import_module(reader, name->text) : NULL;
}

static Value *test(Reader *reader, Call *call)
{
    value_note_tested(everything(reader, call));
    call_callbacks(reader, call, call->is_method ? call->receiver : NULL);
    return NULL;
}

static Value *search(Reader *reader, Call *call)
{
    Value *all = everything(reader, call);
    value_note_tested(all);
    return settings_part(reader, all, TRUE);
}

static Value *drop(Reader *reader, Call *call)
{
    call_callbacks(reader, call, NULL);
    return NULL;
}

static Value *carry(Reader *reader, Call *call)
{
    Value *items = call->is_method ? call->receiver : argument_at(call, 1);
    Value *result = call_callbacks(reader, call, items);
    return value_mix(&reader->arena, everything(reader, call), result);
}

static Value *same(Reader *reader, Call *call)
{
    Value *value = operand(call, 0);
    if (text_of(operand(call, 1)) && api_lists(call->api, "encodings", operand(call, 1)->text))
        return string_encoded(reader, value);
    gboolean is_keywords = !call->is_method && call->count && call->arguments[call->count - 1].key;
    if (!is_keywords || g_strcmp0(call->name, "dict") != 0)
        return shape_of(value) == SHAPE_PROMISE ? value->subject : value;
    Value *record = value_new(&reader->arena, SHAPE_RECORD);
    for (guint i = 0; i < call->count; i++)
        value_put(&reader->arena, record, call->arguments[i].key, call->arguments[i].value);
    return record;
}

static Value *parse(Reader *reader, Call *call)
{
    const Mark *own = mark_of(first_given(call), MARK_OWN_JSON);
    if (own && kinds_of(first_given(call)) == MARK_OWN_JSON)
        return document_of(reader, file_at(reader, own->label));
    return everything(reader, call);
}

static Value *encode(Reader *reader, Call *call)
{
    return string_encoded(reader, everything(reader, call));
}

static Value *decode(Reader *reader, Call *call)
{
    Value *value = call->is_method ? call->receiver : first_given(call);
    const char *codec = call->api->detail ? call->api->detail : text_of(operand(call, 1));
    if (call->has_xor)
        return string_decoded(reader, value_mix(&reader->arena, value, NULL), "XOR");
    if (shape_of(value) == SHAPE_LIST)
        return call->api->detail ? string_decoded(reader, value, codec)
                                 : characters_of(reader, value);
    if (codec && g_str_has_prefix(codec, "rot"))
        codec = "rot13";
    else if (codec && g_str_has_prefix(codec, "base64"))
        codec = "base64";
    else if (!call->api->detail && g_strcmp0(codec, "hex") != 0)
        return shape_of(value) ? value_mix(&reader->arena, value, NULL) : value;
    return string_decoded(reader, value, codec);
}

static Value *path(Reader *reader, Call *call)
{
    Slot parts[MAX_ARGUMENTS + 1] = {{NULL, call->receiver}};
    memcpy(parts + 1, call->arguments, call->count * sizeof(Slot));
    guint skipped = !call->is_method;
    return call->count ? string_join(reader, parts + skipped, call->count + 1 - skipped, "/")
                       : NULL;
}

static Value *format(Reader *reader, Call *call)
{
    guint skipped = !call->is_method && call->count;
    return string_format(reader, operand(call, 0), call->arguments + skipped,
                         call->count - skipped);
}

static Value *replace(Reader *reader, Call *call)
{
    const char *text = text_of(call->receiver), *sought = whole_text_of(argument_at(call, 0));
    const char *replacement = whole_text_of(argument_at(call, 1));
    if (!text || !sought || !*sought || !replacement || strlen(text) > LONGEST_SPLIT ||
        strlen(replacement) > strlen(sought) + 8)
        return value_mix(&reader->arena, call->receiver, argument_at(call, 1));
    g_autoptr(GString) replaced = g_string_new(text);
    g_string_replace(replaced, sought, replacement, 0);
    return string_made(reader, arena_text(&reader->arena, replaced->str, replaced->len),
                       value_only(&reader->arena, call->receiver, MARKS_ALL & ~MARK_ADDRESS));
}

static Value *join(Reader *reader, Call *call)
{
    guint is_python = family_now(reader) == FAMILY_PYTHON;
    Value *items = operand(call, is_python), *separator = operand(call, !is_python);
    if (shape_of(items) != SHAPE_LIST || items->subject || !whole_text_of(separator) ||
        !count_of(items))
        return value_mix(&reader->arena, items, NULL);
    return string_join(reader, items->table->slots, count_of(items), separator->text);
}

static Value *split(Reader *reader, Call *call)
{
    Arena *arena = &reader->arena;
    Value *whole = operand(call, 0);
    const char *separator = operand(call, 1) ? whole_text_of(operand(call, 1)) : " ";
    if (!text_of(whole) || !separator || strlen(whole->text) > LONGEST_SPLIT)
        return settings_part(reader, value_mix(arena, whole, NULL), call->count > 1);
    Value *pieces = value_new(arena, SHAPE_LIST);
    for (const char *at = whole->text, *end; *at; at = *end ? end + strlen(separator) : end) {
        end = *separator ? strstr(at, separator) : at + 1;
        end = end ? end : strchr(at, '\0');
        value_put(arena, pieces, NULL,
                  string_made(reader, arena_text(arena, at, (size_t)(end - at)),
                              value_only(arena, whole, MARKS_FOLLOWED)));
    }
    return pieces;
}

static Value *reverse(Reader *reader, Call *call)
{
    return string_reversed(reader, operand(call, 0));
}

static Value *characters(Reader *reader, Call *call)
{
    if (call->has_xor)
        return string_decoded(reader, arguments_mixed(reader, call), "XOR");
    return characters_of(reader,
                         call->listed ? call->listed : arguments_from(reader, call, 0, FALSE));
}

/* The pairs of a record, so that a loop over them can be followed item by item. */
static Value *entries(Reader *reader, Call *call)
{
    Arena *arena = &reader->arena;
    Value *record = operand(call, 0);
    if (shape_of(record) != SHAPE_RECORD)
        return value_mix(arena, record, NULL);
    Value *all = value_new(arena, SHAPE_LIST);
    for (guint i = 0; i < count_of(record); i++) {
        Value *pair = value_new(arena, SHAPE_LIST), *value = record->table->slots[i].value;
        value_put(arena, pair, NULL, string_made(reader, record->table->slots[i].key, NULL));
        value_put(arena, pair, NULL, value);
        value_put(arena, all, NULL, call->api->detail ? value : pair);
    }
    if (record->subject)
        value_put_loose(arena, all, record->subject);
    return all;
}

static Value *promise(Reader *reader, Call *call)
{
    Value *made = value_new(&reader->arena, SHAPE_PROMISE);
    Call passed = {.count = 1, .arguments = {{NULL, made}}};
    if (shape_of(argument_at(call, 0)) == SHAPE_FUNCTION)
        call_value(reader, argument_at(call, 0), &passed);
    return made->subject;
}

/* Function's call(), apply() and bind(). */
static Value *apply(Reader *reader, Call *call)
{
    Value *listed = argument_at(call, 1);
    if (g_str_equal(call->api->name, "bind") || !call->receiver)
        return call->receiver;
    Call passed = {0};
    gboolean is_listed = g_str_equal(call->api->name, "apply") && shape_of(listed) == SHAPE_LIST;

    for (guint i = !is_listed; i < (is_listed ? count_of(listed) : call->count); i++)
        call_add(reader, &passed, NULL,
                 (is_listed ? listed->table->slots : call->arguments)[i].value);
    return call_value(reader, call->receiver, &passed);
}

/* Most libraries use a key without giving it back, but what they are given of a file they keep. */
static Value *unknown(Reader *reader, Call *call)
{
    Arena *arena = &reader->arena;
    Value *given = arguments_mixed(reader, call), *receiver = call->receiver;
    if (given && given->literal && reader_matches(reader, reader->catalogue->test_name, call->name))
        value_note_tested(given);
    else
        value_note_used(given);
    if (shape_of(receiver) == SHAPE_OBJECT)
        receiver = NULL;
    Value *result = call_callbacks(reader, call, receiver);
    if (result && shape_of(receiver) != SHAPE_CONNECTION && g_strcmp0(call->name, "filter") != 0)
        return result;
    MarkKind kept = call->is_undefined ? MARKS_FOLLOWED : MARK_KEYS | MARK_PERSONAL;
    if (call->is_undefined && (kinds_of(given) & MARK_PRIVATE_PATH) &&
        strstr(call->name, "load") == call->name)
        given = source_read(reader, given);
    if (result)
        return result;
    if (shape_of(receiver) == SHAPE_CONNECTION && !kinds_of(given))
        return receiver;
    return value_mix(arena, receiver, value_only(arena, given, kept));
}

static Value *(*const handlers[EFFECT_COUNT])(Reader *, Call *) = {
    [EFFECT_request] = request,
    [EFFECT_client] = client,
    [EFFECT_connect] = connect_to,
    [EFFECT_transmit] = transmit,
    [EFFECT_authorise] = authorise,
    [EFFECT_lookup] = lookup,
    [EFFECT_save] = save,
    [EFFECT_evaluate] = evaluate_code,
    [EFFECT_deserialise] = deserialise,
    [EFFECT_shell] = spawn,
    [EFFECT_spawn] = spawn,
    [EFFECT_duplicate] = duplicate,
    [EFFECT_open] = open_file,
    [EFFECT_create] = open_file,
    [EFFECT_read] = read_file,
    [EFFECT_search] = search,
    [EFFECT_write] = write_file,
    [EFFECT_put] = put,
    [EFFECT_pipe] = pipe_into,
    [EFFECT_pack] = pack,
    [EFFECT_copy] = copy,
    [EFFECT_delete] = delete_file,
    [EFFECT_list] = list,
    [EFFECT_permit] = permit,
    [EFFECT_verify] = verify,
    [EFFECT_temporary] = temporary,
    [EFFECT_constant] = constant,
    [EFFECT_variable] = variable,
    [EFFECT_personal] = private_source,
    [EFFECT_machine] = private_source,
    [EFFECT_secret] = private_source,
    [EFFECT_settings] = private_source,
    [EFFECT_input] = input,
    [EFFECT_print] = print,
    [EFFECT_import] = import,
    [EFFECT_member] = member,
    [EFFECT_keep] = keep,
    [EFFECT_test] = test,
    [EFFECT_drop] = drop,
    [EFFECT_carry] = carry,
    [EFFECT_same] = same,
    [EFFECT_parse] = parse,
    [EFFECT_encode] = encode,
    [EFFECT_decode] = decode,
    [EFFECT_path] = path,
    [EFFECT_format] = format,
    [EFFECT_replace] = replace,
    [EFFECT_join] = join,
    [EFFECT_split] = split,
    [EFFECT_reverse] = reverse,
    [EFFECT_characters] = characters,
    [EFFECT_entries] = entries,
    [EFFECT_promise] = promise,
    [EFFECT_apply] = apply,
};

/* On a receiver of no known library, a method is known by its name alone. */
static const Api *method_named(Reader *reader, const Call *call)
{
    const Api *root = reader->catalogue->roots[family_now(reader)];
    Value *address = address_given(call);
    gboolean is_web = ((kinds_of(address) & MARK_ADDRESS) && text_of(address) &&
                       !(whole_text_of(address) && (kinds_of(address) & MARKS_PRIVATE))) ||
                      (shape_of(call->receiver) == SHAPE_CONNECTION &&
                       (call->receiver->api || g_str_equal(call->name, "request")));
    const Api *api = is_web ? api_member(api_member(root, "@"), call->name) : NULL;
    return api ? api : api_member(api_member(root, "*"), call->name);
}

static gboolean is_environment(const Value *value)
{
    return value && value->api && value->api->effect == EFFECT_environment;
}

Value *call_library(Reader *reader, Call *call)
{
    if (!call->api && call->receiver_node && call->name) {
        call->api = method_named(reader, call);
        call->is_method = TRUE;
    }
    if (is_environment(argument_at(call, 0)) ||
        (is_environment(call->receiver) && call->api && call->api->effect == EFFECT_entries))
        add_behaviour(reader, BEHAVIOUR_READ, WHOLE_ENVIRONMENT);
    Value *(*handler)(Reader *, Call *) = call->api ? handlers[call->api->effect] : NULL;
    return (handler ? handler : unknown)(reader, call);
}
