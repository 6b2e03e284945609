#include "scan/code/reader.h"

#include <string.h>

#define STEPS_BETWEEN_CLOCK_READINGS 512
#define MAX_UNROLLED_NODES 4000
#define MAX_NESTED_UNROLLING 2

Spot spot_of(const Reader *reader, const Node *node)
{
    const Unit *unit = reader->frame->unit;
    return unit->string ? unit->spot : (Spot){unit->file, node->start, node->end};
}

gboolean reader_matches(Reader *reader, Pattern *pattern, const char *text)
{
    /* Decoding and cutting can leave bytes that are not UTF-8, which a pattern must not see. */
    const char *end = NULL;
    if (text)
        g_utf8_validate(text, -1, &end);
    return text && matcher_has(reader->matcher, pattern, text, (Span){0, (size_t)(end - text)});
}

static gboolean may_go_on(Reader *reader)
{
    if (reader->fault)
        return FALSE;
    if (reader->arena.total > CODE_MAX_MEMORY)
        reader->fault = "following its code takes more than the limit of memory";
    if (++reader->steps % STEPS_BETWEEN_CLOCK_READINGS == 0 &&
        g_get_monotonic_time() > reader->deadline)
        reader->fault = OUT_OF_TIME;
    return !reader->fault;
}

static Value *sequence(Reader *reader, Node *first)
{
    Value *last = NULL;
    for (Node *node = first; node; node = node->next)
        last = evaluate(reader, node);
    return last;
}

static gboolean declares_names(const Node *block)
{
    for (const Node *node = block->first; node; node = node->next)
        if (node->kind == NODE_LET || node->kind == NODE_EACH ||
            (node->kind == NODE_SEQUENCE && node->first && node->first->kind == NODE_LET))
            return TRUE;
    return FALSE;
}

static Value *block(Reader *reader, Node *node)
{
    Scope *outer = reader->frame->scope;
    if (declares_names(node))
        reader->frame->scope = scope_new(reader, outer, TRUE);
    Value *last = sequence(reader, node->first);
    reader->frame->scope = outer;
    return last;
}

static Value *in_branch(Reader *reader, Node *node)
{
    guint outer = reader->frame->branch;
    reader->frame->branch = ++reader->branches;
    Value *value = evaluate(reader, node);
    reader->frame->branch = outer;
    return value;
}

static Value *either(Reader *reader, Node *node)
{
    Value *value = NULL;
    for (Node *choice = node->first; choice; choice = choice->next) {
        Value *next = in_branch(reader, choice);
        value = choice == node->first ? next : value_either(&reader->arena, next, value);
    }
    return value;
}

static Value *branches(Reader *reader, Node *node)
{
    if (family_now(reader) == FAMILY_SHELL)
        return either(reader, node);
    for (Node *branch = node->first; branch; branch = branch->next)
        in_branch(reader, branch);
    return NULL;
}

static Value *joined(Reader *reader, Node *node)
{
    g_autoptr(GArray) parts = g_array_sized_new(FALSE, FALSE, sizeof(Slot), 8);
    for (Node *part = node->first; part; part = part->next) {
        Slot slot = {NULL, evaluate(reader, part)};
        /* An empty variable is usually filled somewhere that the reader has not been. */
        if (part->kind != NODE_TEXT && text_of(slot.value) && !*slot.value->text)
            slot.value = value_mix(&reader->arena, slot.value, NULL);
        g_array_append_val(parts, slot);
    }
    return string_join(reader, (Slot *)(void *)parts->data, parts->len,
                       node->kind == NODE_PATH ? "/" : "");
}

static Value *mixed(Reader *reader, Node *node)
{
    reader->xors += node->text != NULL;
    Value *value = NULL;
    for (Node *part = node->first; part; part = part->next)
        value = value_mix(&reader->arena, value, evaluate(reader, part));
    return value;
}

static Value *tested(Reader *reader, Node *node)
{
    for (Node *part = node->first; part; part = part->next)
        value_note_tested(evaluate(reader, part));
    return NULL;
}

static void put_pair(Reader *reader, Value *record, Node *pair)
{
    Value room, *key = pair->first && record->shape == SHAPE_RECORD
                           ? evaluate_key(reader, pair->first, &room)
                           : evaluate(reader, pair->first);
    Value *value = pair->first ? evaluate(reader, pair->first->next) : NULL;
    if (whole_text_of(key) && record->shape == SHAPE_RECORD) {
        reader->frame->spot = spot_of(reader, pair);
        sink_field(reader, key->text, value);
        value_put(&reader->arena, record, key->text, value);
        return;
    }
    value = settings_part(reader, value, FALSE);
    value_put_loose(&reader->arena, record, value_mix(&reader->arena, key, value));
}

static Value *collection(Reader *reader, Node *node)
{
    Value *all = value_new(&reader->arena, node->kind == NODE_LIST ? SHAPE_LIST : SHAPE_RECORD);
    guint count = 0;
    for (const Node *child = node->first; child; child = child->next)
        count++;
    table_reserve(&reader->arena, all->table, MIN(count, MAX_LIST_SLOTS));
    for (Node *child = node->first; child; child = child->next) {
        if (child->kind == NODE_PAIR) {
            put_pair(reader, all, child);
            continue;
        }
        Value *item = evaluate(reader, child);
        /* A shell spreads a plain word as itself. */
        if (child->kind == NODE_SPREAD && (shape_of(item) || family_now(reader) != FAMILY_SHELL))
            value_put_all(&reader->arena, all, item);
        else
            value_put(&reader->arena, all, NULL, item);
    }
    return all;
}

static Value *assigned(Reader *reader, Node *node)
{
    Node *target = node->first;
    Value *value = evaluate(reader, target->next);
    if (node->kind == NODE_APPEND) {
        Slot parts[] = {{NULL, evaluate(reader, target)},
                        {NULL, settings_part(reader, value, FALSE)}};
        value = string_join(reader, parts, G_N_ELEMENTS(parts), "");
    }
    assign(reader, target, value, node->kind == NODE_APPEND ? NODE_ASSIGN : node->kind);
    return value;
}

static Value *one_turn(Reader *reader, Node *loop, Value *item)
{
    assign(reader, loop->first, item, NODE_LET);
    return settings_part(reader, in_branch(reader, loop->first->next->next), FALSE);
}

guint turns_to_unroll(const Reader *reader, const Value *items, const Node *body)
{
    guint count = shape_of(items) == SHAPE_LIST ? count_of(items) : 0;
    return reader->unrolled < MAX_NESTED_UNROLLING &&
                   (size_t)count * body->size <= MAX_UNROLLED_NODES
               ? count
               : 0;
}

static Value *each(Reader *reader, Node *loop)
{
    Arena *arena = &reader->arena;
    Value *items = evaluate(reader, loop->first->next), *results = value_new(arena, SHAPE_LIST);
    guint count = turns_to_unroll(reader, items, loop->first->next->next);
    reader->unrolled += count > 1;
    for (guint i = 0; i < count; i++)
        value_put(arena, results, NULL, one_turn(reader, loop, items->table->slots[i].value));
    reader->unrolled -= count > 1;
    if (count == 0 || items->subject)
        value_put_loose(
            arena, results,
            one_turn(reader, loop, count ? items->subject : value_element(arena, items)));
    return results;
}

static Value *returned(Reader *reader, Node *node)
{
    Value *value = sequence(reader, node->first);
    Frame *frame = reader->frame;
    frame->result = frame->has_result ? value_either(&reader->arena, frame->result, value) : value;
    frame->has_result = TRUE;
    return NULL;
}

Value *evaluate_key(Reader *reader, Node *key, Value *room)
{
    if (key->kind != NODE_TEXT || strpbrk(key->text, HOLES))
        return evaluate(reader, key);
    *room = (Value){.text = key->text};
    return room;
}

static Value *member(Reader *reader, Node *node)
{
    Value room, *object = evaluate(reader, node->first);
    Value *key = evaluate_key(reader, node->first->next, &room);
    reader->frame->spot = spot_of(reader, node);
    return member_value(reader, object, key);
}

static Value *by_kind(Reader *reader, Node *node)
{
    switch (node->kind) {
    case NODE_UNKNOWN:
        return NULL;
    case NODE_TEXT:
        return string_literal(reader, node);
    case NODE_NAME:
        reader->frame->spot = spot_of(reader, node);
        return name_value(reader, node->text);
    case NODE_SEQUENCE:
    case NODE_SPREAD:
        return sequence(reader, node->first);
    case NODE_BLOCK:
        return block(reader, node);
    case NODE_BRANCHES:
        return branches(reader, node);
    case NODE_JOIN:
    case NODE_PATH:
        return joined(reader, node);
    case NODE_EITHER:
        return either(reader, node);
    case NODE_MIX:
    case NODE_PAIR:
        return mixed(reader, node);
    case NODE_TEST:
        return tested(reader, node);
    case NODE_LIST:
    case NODE_RECORD:
        return collection(reader, node);
    case NODE_MEMBER:
        return member(reader, node);
    case NODE_CALL:
        return evaluate_call(reader, node);
    case NODE_ASSIGN:
    case NODE_DECLARE:
    case NODE_LET:
    case NODE_APPEND:
        return assigned(reader, node);
    case NODE_EACH:
        return each(reader, node);
    case NODE_FUNCTION:
        return function_value(reader, node);
    case NODE_CLASS:
        return class_value(reader, node);
    case NODE_RETURN:
        return returned(reader, node);
    case NODE_IMPORT:
        return import_module(reader, node->text);
    case NODE_OUTER:
        name_set(reader, node->text, NULL, NODE_OUTER);
        return NULL;
    default:
        return evaluate_shell(reader, node);
    }
}

Value *evaluate(Reader *reader, Node *node)
{
    if (!node || !may_go_on(reader))
        return NULL;
    if (reader->depth == CODE_MAX_READING_DEPTH) {
        reader->fault = "its code is nested too deeply to follow";
        return NULL;
    }
    reader->depth++;
    Value *value = by_kind(reader, node);
    reader->depth--;
    return value;
}
