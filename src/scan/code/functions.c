/* Functions and classes. A function is read again for each call that tells it something new, within
 * an allowance, so that the time taken stays in proportion to the code. */
#include "scan/code/reader.h"

#include <string.h>

#define MAX_CALL_DEPTH 32
#define SIGNED_BYTES 256

/* For one function: how many readings, and how many nodes in all, beyond the first few. */
#define FEW_READINGS 3
#define MAX_READINGS 100
#define NODES_TO_FOLLOW_EFFECTS 12000
#define NODES_TO_FOLLOW_MARKS 2000
#define NODES_TO_FOLLOW_TEXT 300

typedef struct Reading Reading;
struct Reading {
    guint64 signature;
    Value *result;
    MarkKind given;
    Reading *next;
};

/* What all the functions made from one definition share. */
typedef struct {
    Reading *readings;
    guint count;
    MarkKind kinds;  /* that it has been shown */
    MarkKind passes; /* from its arguments to its result */
    gboolean has_effects, is_being_read;
} Definition;

struct Function {
    Node *node;
    Definition *definition;
    Unit *unit;
    Scope *scope;
    Value *owner, *members;
};

Value *function_value(Reader *reader, Node *node)
{
    Value *value = value_new(&reader->arena, SHAPE_FUNCTION);
    value->function = arena_new(&reader->arena, Function);
    if (!node->memo) {
        memo_set(reader, node, arena_new(&reader->arena, Definition));
        g_ptr_array_add(reader->functions, value->function);
    }
    *value->function =
        (Function){node, memo_of(reader, node), reader->frame->unit, reader->frame->scope};
    return value;
}

void adopt_method(const Value *method, Value *owner)
{
    if (shape_of(method) == SHAPE_FUNCTION && !method->function->owner)
        method->function->owner = owner;
}

gboolean function_is_being_read(const Value *function)
{
    return function->function->definition->is_being_read;
}

Value *function_members(Reader *reader, const Value *function)
{
    if (!function->function->members)
        function->function->members = value_new(&reader->arena, SHAPE_OBJECT);
    return function->function->members;
}

Value *class_value(Reader *reader, Node *node)
{
    Value *class = value_new(&reader->arena, SHAPE_OBJECT);
    Frame *frame = reader->frame;
    Scope *outer = frame->scope;
    class->subject = evaluate(reader, node->first);
    Scope *around = scope_new(reader, outer, FALSE);
    table_add(&reader->arena, &around->names, "super", class->subject);
    table_add(&reader->arena, &around->names, "this", class);
    Scope *inside = frame->scope = scope_new(reader, around, FALSE);
    Value *record = evaluate(reader, node->first->next);
    frame->scope = outer;

    const Table *members =
        node->first->next->kind == NODE_RECORD && record ? record->table : &inside->names;
    for (guint i = 0; i < members->count; i++) {
        Value *member = members->slots[i].value;
        value_put(&reader->arena, class, members->slots[i].key, member);
        adopt_method(member, class);
        /* A method does not see its class's names, and may share one with a library. */
        if (shape_of(member) == SHAPE_FUNCTION && member->function->scope == inside)
            member->function->scope = around;
    }
    return class;
}

void call_add(Reader *reader, Call *call, const char *key, Value *value)
{
    Slot *last = &call->arguments[MAX_ARGUMENTS - 1];
    if (call->count < MAX_ARGUMENTS) {
        call->arguments[call->count++] = (Slot){key, value};
        return;
    }
    if (!call->listed)
        call->listed = arguments_from(reader, call, 0, FALSE);
    value_put(&reader->arena, call->listed, NULL, value);
    *last = (Slot){NULL, value_mix(&reader->arena, last->value, value)};
}

Value *argument_at(const Call *call, guint position)
{
    for (guint i = 0; i < call->count; i++)
        if (!call->arguments[i].key && position-- == 0)
            return call->arguments[i].value;
    return NULL;
}

Value *argument_named(const Call *call, const char *const *keys)
{
    for (; *keys; keys++) {
        for (guint i = 0; i < call->count; i++) {
            const Slot *argument = &call->arguments[i];
            if (!argument->key && argument->value && argument->value->shape == SHAPE_RECORD)
                argument = table_find(argument->value->table, *keys);
            if (argument && argument->value && g_strcmp0(argument->key, *keys) == 0)
                return argument->value;
        }
    }
    return NULL;
}

Value *arguments_mixed(Reader *reader, const Call *call)
{
    Value all = {0};
    for (guint i = 0; i < call->count; i++)
        value_absorb(&reader->arena, &all, call->arguments[i].value);
    return all.marks || all.literal ? value_copy(&reader->arena, &all) : NULL;
}

/* What a call tells a function. */
typedef struct {
    guint64 signature;
    MarkKind kinds;
} News;

static void note_number(News *news, guint64 number)
{
    news->signature = (news->signature ^ number) * G_GUINT64_CONSTANT(0x100000001B3);
}

static void note_text(News *news, const char *text)
{
    for (size_t i = 0; text && text[i] && i < SIGNED_BYTES; i++)
        note_number(news, (guchar)text[i]);
    note_number(news, text ? strlen(text) + 1 : 0);
}

static void note_value(News *news, const Value *value, guint depth)
{
    note_number(news, shape_of(value));
    if (!value)
        return;
    note_text(news, value->text);
    news->kinds |= kinds_of(value);
    for_each_mark(mark, value)
    {
        note_number(news, 4 * mark->kind + 2 * (guint)mark->is_encoded + (guint)mark->is_part);
        note_text(news, mark->label);
    }
    if (value && value->api)
        note_text(news, value->api->name);
    if (shape_of(value) == SHAPE_FUNCTION)
        note_number(news, value->function->node->start);
    gboolean is_data = shape_of(value) == SHAPE_LIST || shape_of(value) == SHAPE_RECORD;
    for (guint i = 0; is_data && depth > 0 && i < MIN(count_of(value), MAX_ARGUMENTS); i++)
        note_value(news, value->table->slots[i].value, depth - 1);
}

static News news_of(const Reader *reader, const Function *function, const Call *call)
{
    News news = {1};
    for (guint i = 0; i < call->count; i++) {
        note_text(&news, call->arguments[i].key);
        note_value(&news, call->arguments[i].value, 1);
    }
    if (function->unit->language == SYNTAX_SHELL)
        note_value(&news, reader->frame->input, 0);
    for (const Scope *scope = function->scope; scope; scope = scope->parent) {
        news.kinds |= scope->kinds;
        note_number(&news, scope->kinds);
        note_number(&news, scope->number);
    }
    news.kinds |= kinds_of(function->owner);
    note_number(&news, kinds_of(function->owner));
    return news;
}

static gboolean is_worth_reading(const Function *function, const Call *call, News news)
{
    const Definition *definition = function->definition;
    if (definition->count == 0 || (news.kinds & ~definition->kinds))
        return TRUE;
    MarkKind given = 0;
    for (guint i = 0; i < call->count; i++)
        given |= kinds_of(call->arguments[i].value);
    size_t allowance = definition->has_effects ? NODES_TO_FOLLOW_EFFECTS
                       : given                 ? NODES_TO_FOLLOW_MARKS
                                               : NODES_TO_FOLLOW_TEXT;
    return (given && definition->count < FEW_READINGS) ||
           (definition->count < MAX_READINGS &&
            (size_t)definition->count * function->node->size < allowance);
}

static const char *parameter_name(const Node *parameter)
{
    if (parameter->kind == NODE_ASSIGN || parameter->kind == NODE_DECLARE)
        parameter = parameter->first;
    return parameter->kind == NODE_NAME ? parameter->text : "";
}

Value *arguments_from(Reader *reader, const Call *call, guint position, gboolean keywords)
{
    Value *rest = value_new(&reader->arena, keywords ? SHAPE_RECORD : SHAPE_LIST);
    for (guint i = 0, seen = 0; i < call->count; i++)
        if (call->arguments[i].key ? keywords : !keywords && seen++ >= position)
            value_put(&reader->arena, rest, call->arguments[i].key, call->arguments[i].value);
    return rest;
}

static void bind_parameters(Reader *reader, const Function *function, const Call *call)
{
    Family family = family_of(function->unit->language);
    Node *parameter = function->node->first->first;
    Value *self =
        shape_of(call->receiver) == SHAPE_OBJECT && !call->receiver->text && family == FAMILY_PYTHON
            ? call->receiver
            : function->owner;
    if (family == FAMILY_SHELL)
        name_set(reader, "@", call->listed ? call->listed : arguments_from(reader, call, 0, FALSE),
                 NODE_LET);
    if (family == FAMILY_JAVASCRIPT && (self || function->members))
        name_set(reader, "this", function->members ? function->members : self, NODE_LET);
    if (family == FAMILY_PYTHON && parameter && function->owner &&
        (g_str_equal(parameter_name(parameter), "self") ||
         g_str_equal(parameter_name(parameter), "cls"))) {
        name_set(reader, parameter_name(parameter), self, NODE_LET);
        parameter = parameter->next;
    }
    for (guint position = 0; parameter; parameter = parameter->next) {
        Value *value = NULL;
        if (parameter->kind == NODE_SPREAD)
            value = arguments_from(reader, call, position, parameter->text != NULL);
        for (guint i = 0; !value && i < call->count; i++)
            if (g_strcmp0(call->arguments[i].key, parameter_name(parameter)) == 0)
                value = call->arguments[i].value;
        assign(reader, parameter, value ? value : argument_at(call, position++), NODE_LET);
        if (parameter->kind == NODE_ASSIGN && parameter->text && self)
            value_put(&reader->arena, self, parameter_name(parameter),
                      name_value(reader, parameter_name(parameter)));
    }
}

static Value *read_function(Reader *reader, const Function *function, const Call *call)
{
    Definition *definition = function->definition;
    Frame *caller = reader->frame;
    gboolean sees_caller = function->unit->language == SYNTAX_SHELL && caller;
    Frame frame = {function->unit,
                   scope_new(reader, sees_caller ? caller->scope : function->scope, FALSE),
                   .input = caller ? caller->input : NULL};
    guint effects = reader->effects;
    reader->frame = &frame;
    reader->calls++;
    definition->is_being_read = TRUE;
    bind_parameters(reader, function, call);
    evaluate(reader, function->node->first->next);
    definition->is_being_read = FALSE;
    definition->has_effects |= reader->effects != effects;
    reader->calls--;
    reader->frame = caller;
    if (caller)
        caller->printed = value_mix(&reader->arena, caller->printed, frame.printed);
    return frame.result;
}

static Value *call_function(Reader *reader, const Function *function, const Call *call)
{
    Definition *definition = function->definition;
    News news = news_of(reader, function, call);
    reader->effects += (guint)definition->has_effects;
    Value *given = arguments_mixed(reader, call);
    Reading *reading = definition->readings, *first = NULL;
    for (; reading && reading->signature != news.signature; reading = reading->next)
        first = reading;
    if (reading)
        return reading->result;

    if (definition->is_being_read || reader->calls == MAX_CALL_DEPTH ||
        reader->depth > CODE_MAX_READING_DEPTH / 2 || !is_worth_reading(function, call, news)) {
        if (definition->has_effects)
            value_note_used(given);
        return value_mix(&reader->arena, value_only(&reader->arena, given, definition->passes),
                         first ? value_only(&reader->arena, first->result, ~first->given) : NULL);
    }
    definition->count++;
    definition->kinds |= news.kinds;
    reading = arena_new(&reader->arena, Reading);
    *reading = (Reading){news.signature, read_function(reader, function, call), kinds_of(given)};
    definition->passes |= kinds_of(reading->result) & kinds_of(given);
    reading->next = definition->readings;
    definition->readings = reading;
    return reading->result;
}

static Value *construct(Reader *reader, Value *class, Call *call)
{
    const char *name = family_now(reader) == FAMILY_PYTHON ? "__init__" : "constructor";
    Value *constructor = member_value(reader, class, &(Value){.text = name});
    if (shape_of(constructor) == SHAPE_FUNCTION) {
        call->receiver = class;
        call_function(reader, constructor->function, call);
        return class;
    }
    /* Such as a dataclass, whose fields are its parameters. */
    Value *instance = value_new(&reader->arena, SHAPE_OBJECT);
    instance->subject = class;
    for (guint i = 0; i < call->count; i++) {
        const char *key = call->arguments[i].key;
        key = key || i >= count_of(class) ? key : class->table->slots[i].key;
        if (key && call->arguments[i].value)
            value_put(&reader->arena, instance, key, call->arguments[i].value);
    }
    return instance;
}

/* Bundlers wrap `require`, and the modules that it gives, in helpers of their own. */
static Value *wrapped_library(Reader *reader, const Call *call)
{
    Value *first = argument_at(call, 0);
    if (family_now(reader) != FAMILY_JAVASCRIPT || call->count > 2 || !first || call->receiver_node)
        return NULL;
    if (first->api && first->api->members && !first->marks)
        return first;
    const Api *module = whole_text_of(first) ? library_named(reader, first->text) : NULL;
    return module && module->members && call->count == 1 ? api_value(reader, module) : NULL;
}

Value *call_value(Reader *reader, Value *callee, Call *call)
{
    Value *result = NULL;
    switch (shape_of(callee)) {
    case SHAPE_FUNCTION:
        result = call_function(reader, callee->function, call);
        result = result ? result : callee->function->members;
        break;
    case SHAPE_OBJECT:
        if (table_find(callee->table, "default"))
            callee = table_find(callee->table, "default")->value;
        if (shape_of(callee) == SHAPE_FUNCTION)
            return call_function(reader, callee->function, call);
        return shape_of(callee) == SHAPE_OBJECT ? construct(reader, callee, call) : NULL;
    case SHAPE_PROMISE:
        callee->subject = value_either(&reader->arena, callee->subject, argument_at(call, 0));
        value_absorb(&reader->arena, callee, argument_at(call, 0));
        return NULL;
    default:
        call->api = callee && callee->api && callee->api->effect ? callee->api : NULL;
        result = call_library(reader, call);
    }
    Value *library =
        result && (result->api || result->marks) ? NULL : wrapped_library(reader, call);
    return library ? library : result;
}

static Value *call_back(Reader *reader, const Function *function, Value *argument)
{
    Call call = {0};
    call_add(reader, &call, NULL, argument);
    return call_function(reader, function, &call);
}

static Value *call_for_each(Reader *reader, const Function *function, Value *items)
{
    Arena *arena = &reader->arena;
    guint count = turns_to_unroll(reader, items, function->node);
    if (shape_of(items) != SHAPE_LIST)
        return call_back(reader, function, value_element(arena, items));
    Value *results = value_new(arena, SHAPE_LIST);
    reader->unrolled += count > 1;
    for (guint i = 0; i < count; i++) {
        Call call = {0};
        call_add(reader, &call, NULL, items->table->slots[i].value);
        Definition *definition = function->definition;
        value_put(arena, results, NULL,
                  definition->is_being_read ? NULL : read_function(reader, function, &call));
    }
    reader->unrolled -= count > 1;
    if (count == 0 || items->subject)
        value_put_loose(arena, results, call_back(reader, function, value_element(arena, items)));
    return results;
}

Value *call_callbacks(Reader *reader, const Call *call, Value *given)
{
    Value *result = NULL;
    Spot spot = reader->frame->spot;
    for (guint i = 0; i < call->count; i++) {
        const Value *callback = call->arguments[i].value;
        if (shape_of(callback) != SHAPE_FUNCTION)
            continue;
        /* As Thread(target=f, args=(x,)) and submit(f, x) pass them on. */
        Value *listed = argument_named(call, (const char *[]){"args", NULL});
        Call passed = {0};
        for (guint j = 0; j < count_of(listed); j++)
            call_add(reader, &passed, NULL, listed->table->slots[j].value);
        for (guint j = i + 1; !given && !listed && j < call->count; j++)
            call_add(reader, &passed, call->arguments[j].key, call->arguments[j].value);
        /* A callback of Node's takes an error first, and one of reduce() takes the total. */
        for (guint j = 0; given && call->api && call->api->effect != EFFECT_carry && j < 2; j++)
            call_add(reader, &passed, NULL, given);
        Value *one = passed.count || !given ? call_function(reader, callback->function, &passed)
                                            : call_for_each(reader, callback->function, given);
        result = result ? value_either(&reader->arena, result, one) : one;
    }
    reader->frame->spot = spot;
    return result;
}

static void add_arguments(Reader *reader, Call *call, Node *first)
{
    for (Node *node = first; node; node = node->next) {
        gboolean is_keyword = node->kind == NODE_PAIR && node->first;
        Value *value = evaluate(reader, is_keyword ? node->first->next : node);
        if (node->kind != NODE_SPREAD || !count_of(value) || value->shape == SHAPE_OBJECT) {
            call_add(reader, call, is_keyword ? node->first->text : NULL, value);
            continue;
        }
        for (guint i = 0; i < count_of(value); i++)
            call_add(reader, call, value->table->slots[i].key, value->table->slots[i].value);
        if (value->subject)
            call_add(reader, call, NULL, value->subject);
    }
}

/* A method that the receiver is known to have; reading any other member would narrow it. */
static Value *method_of(Reader *reader, Value *receiver, Value *key)
{
    const char *name = whole_text_of(key);
    if (!receiver || !name)
        return NULL;
    if (receiver->shape == SHAPE_FUNCTION)
        receiver = receiver->function->members;
    if (shape_of(receiver) == SHAPE_OBJECT || (receiver && table_find(receiver->table, name)))
        return member_value(reader, receiver, key);
    if (receiver && receiver->api && g_str_equal(name, "default"))
        return receiver;
    return receiver ? api_value(reader, api_member(receiver->api, name)) : NULL;
}

Value *evaluate_call(Reader *reader, Node *node)
{
    Call call = {0};
    Node *head = node->first;
    Value *callee;
    if (head->kind == NODE_MEMBER) {
        call.receiver_node = head->first;
        call.receiver = evaluate(reader, head->first);
        Value room, *key = evaluate_key(reader, head->first->next, &room);
        call.name = whole_text_of(key);
        reader->frame->spot = spot_of(reader, node);
        callee = method_of(reader, call.receiver, key);
    } else {
        callee = evaluate(reader, head);
        call.name = head->kind == NODE_NAME ? head->text : NULL;
        call.is_undefined = call.name && !callee && !scope_find(reader->frame->scope, call.name);
    }
    guint xors = reader->xors;
    add_arguments(reader, &call, head->next);
    call.has_xor = reader->xors != xors;
    reader->frame->spot = spot_of(reader, node);
    for (guint i = 0; i < call.count; i++)
        sink_field(reader, call.arguments[i].key, call.arguments[i].value);
    if (g_strcmp0(call.name, "super") == 0 && family_now(reader) == FAMILY_PYTHON)
        return callee;
    return reader->fault ? NULL : call_value(reader, callee, &call);
}

static void read_those_unread(Reader *reader, guint first)
{
    for (guint i = first; i < reader->functions->len && !reader->fault; i++) {
        const Function *function = reader->functions->pdata[i];
        Frame frame = {function->unit, function->scope};
        reader->frame = &frame;
        if (function->definition->count == 0)
            call_function(reader, function, &(Call){0});
        reader->frame = NULL;
    }
}

void read_functions(Reader *reader)
{
    guint first = reader->functions_read;
    reader->has_escaped = FALSE;
    read_those_unread(reader, first);
    /* One function may keep a secret that another, read before it, sends. */
    for (guint round = 0; round < 2 && reader->has_escaped; round++) {
        reader->has_escaped = FALSE;
        for (guint i = first; i < reader->functions->len; i++) {
            Definition *definition = ((const Function *)reader->functions->pdata[i])->definition;
            if (definition->has_effects)
                *definition = (Definition){.has_effects = TRUE, .passes = definition->passes};
        }
        read_those_unread(reader, first);
    }
    reader->functions_read = reader->functions->len;
}
