/* Variables and members: finding them and setting them. */
#include "scan/code/address.h"
#include "scan/code/reader.h"

#include <stdlib.h>
#include <string.h>

#define OUTER_NAME G_MAXUINT /* as a slot's branch: the name belongs to an enclosing scope */

Scope *scope_new(Reader *reader, Scope *parent, gboolean is_block)
{
    Scope *scope = arena_new(&reader->arena, Scope);
    *scope = (Scope){.parent = parent, .number = ++reader->scopes, .is_block = is_block};
    return scope;
}

static Scope *owner_of(const Scope *scope, const char *name, Slot **slot)
{
    for (; scope; scope = scope->parent)
        if ((*slot = table_find(&scope->names, name)) && (*slot)->branch != OUTER_NAME)
            return (Scope *)scope;
    *slot = NULL;
    return NULL;
}

Slot *scope_find(const Scope *scope, const char *name)
{
    Slot *slot;
    owner_of(scope, name, &slot);
    return slot;
}

Value *variable_value(Reader *reader, const char *name)
{
    if (g_str_equal(name, "HOME") || g_str_equal(name, "USERPROFILE"))
        return value_of_text(&reader->arena, "~");
    if (!reader_matches(reader, reader->catalogue->secret_name, name))
        return NULL;
    add_behaviour(reader, BEHAVIOUR_VARIABLE, name);
    const Service *service = service_of_variable(reader->catalogue, name);
    return source_named(reader, service ? MARK_KNOWN_TOKEN : MARK_OTHER_TOKEN, name, service);
}

Value *api_value(Reader *reader, const Api *api)
{
    if (!api)
        return NULL;
    Value *value = NULL;
    if (api->effect == EFFECT_environment)
        value = source_named(reader, MARK_ENVIRONMENT, WHOLE_ENVIRONMENT, NULL);
    else if (api->effect == EFFECT_constant && member_get(api->facts, "value"))
        value = value_of_text(&reader->arena, api->detail);
    else if (api->effect == EFFECT_input)
        value = value_copy(&reader->arena, value_mix(&reader->arena, reader->frame->input, NULL));
    value = value ? value : value_new(&reader->arena, SHAPE_PLAIN);
    value->api = api;
    return value;
}

static Value *from_wildcards(Reader *reader, const Scope *scope, const char *name)
{
    for (guint i = 0; i < count_of(scope->wildcards); i++) {
        const Value *module = scope->wildcards->table->slots[i].value;
        const Slot *slot = module ? table_find(module->table, name) : NULL;
        const Api *api = module ? api_member(module->api, name) : NULL;
        if (slot || api)
            return slot ? slot->value : api_value(reader, api);
    }
    return NULL;
}

Value *name_value(Reader *reader, const char *name)
{
    const Slot *slot = scope_find(reader->frame->scope, name);
    if (slot)
        return slot->value;
    for (const Scope *scope = reader->frame->scope; scope; scope = scope->parent) {
        Value *value = from_wildcards(reader, scope, name);
        if (value)
            return value;
    }
    /* Examples often leave out their imports, so an unknown name may be any library's. */
    return api_value(reader, api_member(reader->catalogue->roots[family_now(reader)], name));
}

static Scope *function_scope(Scope *scope)
{
    while (scope->is_block)
        scope = scope->parent;
    return scope;
}

static void note_escape(Reader *reader, const Value *holder, const Value *added)
{
    reader->has_escaped |=
        (kinds_of(added) & ~kinds_of(holder) & (MARKS_FOLLOWED | MARK_ADDRESS)) != 0;
}

static void add_wildcard(Reader *reader, Scope *scope, Value *module)
{
    if (!scope->wildcards)
        scope->wildcards = value_new(&reader->arena, SHAPE_LIST);
    value_put(&reader->arena, scope->wildcards, NULL, module);
    for (guint i = 0; shape_of(module) == SHAPE_OBJECT && i < count_of(module); i++) {
        Slot exported = module->table->slots[i];
        if (!table_find(&scope->names, exported.key))
            table_add(&reader->arena, &scope->names, exported.key, exported.value);
    }
}

void name_set(Reader *reader, const char *name, Value *value, NodeKind how)
{
    Frame *frame = reader->frame;
    Scope *local = function_scope(frame->scope), *scope = how == NODE_LET ? frame->scope : local;
    if (*name == '*') {
        add_wildcard(reader, local, value);
        return;
    }
    Slot *slot = table_find(&scope->names, name);
    if (how == NODE_ASSIGN || (slot && slot->branch == OUTER_NAME && how != NODE_OUTER)) {
        scope = owner_of(frame->scope, name, &slot);
        for (Scope *outer = local; !slot && outer; outer = outer->parent)
            scope = outer;
    }
    gboolean is_local = function_scope(scope) == local;
    if (!is_local)
        note_escape(reader, slot ? slot->value : NULL, value);
    /* What was set before this branch is still there when the branch is not taken. */
    if (slot && how != NODE_LET && (!is_local || slot->branch < frame->branch))
        value = value_either(&reader->arena, slot->value, value);
    slot = slot ? slot : table_add(&reader->arena, &scope->names, name, NULL);
    slot->value = value;
    slot->branch = how == NODE_OUTER && scope->parent ? OUTER_NAME : frame->branch;
    scope->kinds |= kinds_of(value);
}

/* One named thing out of the environment, or out of a file of settings, is no longer all of it. */
static Value *narrowed(Reader *reader, Value *whole, const char *key)
{
    static const char *const all_of_it[] = {"stdout", "output", "text", "content", "data",
                                            "body",   "parsed", "env",  NULL};
    if (!(kinds_of(whole) & (MARK_ENVIRONMENT | MARK_SETTINGS)) || g_strv_contains(all_of_it, key))
        return shape_of(whole) >= SHAPE_FILE ? whole : value_mix(&reader->arena, whole, NULL);
    gboolean is_index = g_ascii_isdigit(*key);
    MarkKind dropped = is_index ? 0 : MARK_ENVIRONMENT | MARK_SETTINGS;
    Value *rest = value_only(&reader->arena, whole, MARKS_ALL & ~dropped);
    if (is_index)
        return settings_part(reader, rest, TRUE);
    Value *variable = variable_value(reader, key);
    return kinds_of(rest) ? value_mix(&reader->arena, rest, variable) : variable;
}

static Value *item_of(Reader *reader, Value *list, const char *key)
{
    char *end;
    guint64 position = g_ascii_strtoull(key, &end, 0);
    if (end == key || *end)
        return NULL;
    return position < count_of(list) && !list->subject ? list->table->slots[position].value
                                                       : value_element(&reader->arena, list);
}

/* A library that is named by two words is also imported by one, and the other way round. */
static Value *module_member(Reader *reader, Value *object, const char *name)
{
    if (g_str_equal(name, "default") || g_str_equal(name, "prototype") ||
        g_str_equal(name, "__dict__"))
        return object;
    if (object->api && object->api->effect == EFFECT_environment)
        return variable_value(reader, name);
    if (object->shape == SHAPE_OBJECT && object->text)
        return import_module(reader, arena_printf(&reader->arena, "%s.%s", object->text, name));
    return NULL;
}

Value *member_value(Reader *reader, Value *object, Value *key)
{
    const char *name = whole_text_of(key);
    if (!object)
        return value_only(&reader->arena, key, MARK_ENVIRONMENT);
    if (!name) {
        MarkKind kinds = object->shape == SHAPE_OBJECT ? 0 : MARKS_ALL & ~MARK_ENVIRONMENT;
        Value *any = value_only(&reader->arena, settings_part(reader, object, TRUE), kinds);
        return value_mix(&reader->arena, any, value_only(&reader->arena, key, MARK_ENVIRONMENT));
    }
    const Slot *slot = field_of(object, name);
    if (slot)
        return slot->value;
    if (api_member(object->api, name))
        return api_value(reader, api_member(object->api, name));
    Value *member = module_member(reader, object, name);
    if (member || object->shape == SHAPE_OBJECT || g_str_equal(name, "length"))
        return member;
    if (object->shape == SHAPE_LIST && g_ascii_isdigit(*name))
        return item_of(reader, object, name);
    if (object->shape == SHAPE_PROMISE)
        return member_value(reader, value_mix(&reader->arena, object, NULL), key);
    return narrowed(reader, object->shape == SHAPE_RECORD ? object->subject : object, name);
}

static Value *changeable(Reader *reader, Value *value, Shape shape)
{
    if (shape_of(value) >= SHAPE_LIST)
        return value;
    if (shape_of(value) == SHAPE_FUNCTION)
        return function_members(reader, value);
    Value *holder = value_new(&reader->arena, shape);
    value_put_loose(&reader->arena, holder, value_mix(&reader->arena, value, NULL));
    holder->api = value ? value->api : NULL;
    return holder;
}

static Value *holder_in_name(Reader *reader, const char *name, Value *added, Shape shape)
{
    Slot *slot;
    Scope *scope = owner_of(reader->frame->scope, name, &slot);
    if (!scope && api_member(reader->catalogue->roots[family_now(reader)], name))
        return NULL;
    if (!scope) {
        name_set(reader, name, NULL, NODE_ASSIGN);
        scope = owner_of(reader->frame->scope, name, &slot);
    }
    if (!scope)
        return NULL;
    scope->kinds |= kinds_of(added);
    Value *holder = changeable(reader, slot->value, shape);
    if (shape_of(slot->value) != SHAPE_FUNCTION)
        slot->value = holder;
    return holder;
}

static Value *holder_in_member(Reader *reader, const Node *node, Value *added, Shape shape)
{
    Value *parent = holder_of(reader, node->first, added, SHAPE_RECORD);
    const Node *key = node->first->next;
    if (!parent || parent->api)
        return NULL;
    if (key->kind != NODE_TEXT || !parent->table || parent->shape == SHAPE_LIST) {
        value_put_loose(&reader->arena, parent, added);
        return parent->shape >= SHAPE_FILE ? parent : NULL;
    }
    if (g_str_equal(key->text, "prototype"))
        return parent;
    Slot *slot = (Slot *)field_of(parent, key->text);
    slot = slot ? slot : table_add(&reader->arena, parent->table, key->text, NULL);
    Value *holder = changeable(reader, slot->value, shape);
    if (shape_of(slot->value) != SHAPE_FUNCTION)
        slot->value = holder;
    return holder;
}

Value *holder_of(Reader *reader, const Node *node, Value *added, Shape shape)
{
    Value *holder = NULL;
    if (node && node->kind == NODE_NAME)
        holder = holder_in_name(reader, node->text, added, shape);
    else if (node && node->kind == NODE_MEMBER)
        holder = holder_in_member(reader, node, added, shape);
    if (holder && !(holder->api && holder->shape == SHAPE_RECORD && !holder->marks)) {
        note_escape(reader, holder, added);
        value_absorb(&reader->arena, holder, added);
    }
    return holder;
}

static void assign_member(Reader *reader, Node *target, Value *value)
{
    Value room, *object = evaluate(reader, target->first);
    Value *key = evaluate_key(reader, target->first->next, &room);
    if (object && object->api && object->api->effect == EFFECT_environment)
        return;
    const char *name = whole_text_of(key);
    reader->frame->spot = spot_of(reader, target);
    sink_field(reader, name, value);
    if (name)
        value = value_passing(&reader->arena, value, spot_of(reader, target), name);
    else
        value = settings_part(reader, value_mix(&reader->arena, key, value), FALSE);
    Value *holder = holder_of(reader, target->first, value, SHAPE_RECORD);
    holder = holder || shape_of(object) < SHAPE_LIST ? holder : object;
    if (!holder)
        return;
    const Slot *slot = name ? table_find(holder->table, name) : NULL;
    note_escape(reader, slot ? slot->value : NULL, value);
    if (slot && !g_str_equal(name, "exports"))
        value = value_either(&reader->arena, slot->value, value);
    if (name)
        value_put(&reader->arena, holder, name, value);
    else
        value_put_loose(&reader->arena, holder, value);
    adopt_method(value, holder);
}

static void assign_parts(Reader *reader, Node *pattern, Value *value, NodeKind how)
{
    guint position = 0;
    for (Node *part = pattern->first; part; part = part->next, position++) {
        if (part->kind == NODE_PAIR && part->first && part->first->next) {
            reader->frame->spot = spot_of(reader, part);
            assign(reader, part->first->next,
                   member_value(reader, value, evaluate(reader, part->first)), how);
        } else if (shape_of(value) == SHAPE_LIST && position < count_of(value) &&
                   part->kind != NODE_SPREAD) {
            assign(reader, part, value->table->slots[position].value, how);
        } else {
            Value *any = value_element(&reader->arena, value);
            assign(reader, part, settings_part(reader, any, TRUE), how);
        }
    }
}

void assign(Reader *reader, Node *target, Value *value, NodeKind how)
{
    switch (target ? target->kind : NODE_UNKNOWN) {
    case NODE_NAME:
        name_set(reader, target->text,
                 value_passing(&reader->arena, value, spot_of(reader, target), target->text), how);
        break;
    case NODE_MEMBER:
        assign_member(reader, target, value);
        break;
    case NODE_LIST:
    case NODE_RECORD:
        assign_parts(reader, target, value, how);
        break;
    case NODE_SPREAD:
        assign(reader, target->first, value, how);
        break;
    case NODE_ASSIGN:
    case NODE_DECLARE: {
        Value *fallback = evaluate(reader, target->first->next);
        assign(reader, target->first, value ? value : value_either(&reader->arena, fallback, NULL),
               how);
        break;
    }
    default:
        evaluate(reader, target);
    }
}
