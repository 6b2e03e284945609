/* Calls into libraries that give a value, look at one or pass it on. */
#include "scan/code/library.h"

Value *library_keep(Reader *reader, Call *call)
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
    return everything_given(reader, call);
}

static Value *constant(Reader *reader, Call *call)
{
    return value_of_text(&reader->arena, call->api->detail);
}

static Value *member(Reader *reader, Call *call)
{
    Value *object = operand(call, 0), *fallback = operand(call, 2);
    if (shape_of(object) == SHAPE_CONNECTION && object->api)
        return library_request(reader, call);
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

static Value *test(Reader *reader, Call *call)
{
    value_note_tested(everything_given(reader, call));
    call_callbacks(reader, call, call->is_method ? call->receiver : NULL);
    return NULL;
}

static Value *search(Reader *reader, Call *call)
{
    Value *all = everything_given(reader, call);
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
    return value_mix(&reader->arena, everything_given(reader, call), result);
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

const LibraryHandler value_handlers[EFFECT_COUNT] = {
    [EFFECT_search] = search,
    [EFFECT_constant] = constant,
    [EFFECT_variable] = variable,
    [EFFECT_personal] = private_source,
    [EFFECT_machine] = private_source,
    [EFFECT_secret] = private_source,
    [EFFECT_settings] = private_source,
    [EFFECT_input] = input,
    [EFFECT_print] = print,
    [EFFECT_member] = member,
    [EFFECT_keep] = library_keep,
    [EFFECT_test] = test,
    [EFFECT_drop] = drop,
    [EFFECT_carry] = carry,
    [EFFECT_same] = same,
    [EFFECT_entries] = entries,
    [EFFECT_promise] = promise,
    [EFFECT_apply] = apply,
};
