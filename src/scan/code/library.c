/* Finds what a call into a library of Python or JavaScript does. */
#include "scan/code/library.h"

#include <string.h>

Value *operand(const Call *call, guint position)
{
    if (!call->is_method)
        return argument_at(call, position);
    return position == 0 ? call->receiver : argument_at(call, position - 1);
}

Value *first_given(const Call *call)
{
    return argument_at(call, 0) || !call->count ? argument_at(call, 0) : call->arguments[0].value;
}

Value *everything_given(Reader *reader, const Call *call)
{
    return value_mix(&reader->arena, call->is_method ? call->receiver : NULL,
                     arguments_mixed(reader, call));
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

static LibraryHandler handler_of(const Api *api)
{
    static const LibraryHandler *const tables[] = {value_handlers, string_handlers, file_handlers,
                                                   network_handlers, running_handlers};
    for (size_t i = 0; api && i < G_N_ELEMENTS(tables); i++)
        if (tables[i][api->effect])
            return tables[i][api->effect];
    return unknown;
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
    return handler_of(call->api)(reader, call);
}
