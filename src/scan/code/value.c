#include "scan/code/value.h"

#include "base/translatable.h"

#include <string.h>

#define MAX_UNINDEXED_SLOTS 12
#define MAX_BASES 8
#define MAX_TRAIL_STEPS 8
#define MAX_MARKS (17 * MAX_MARKS_OF_A_KIND)

Slot *table_find(const Table *table, const char *key)
{
    if (!table)
        return NULL;
    if (table->index) {
        guint number = GPOINTER_TO_UINT(g_tree_lookup(table->index, key));
        return number ? &table->slots[number - 1] : NULL;
    }
    for (guint i = 0; i < MIN(table->count, MAX_UNINDEXED_SLOTS); i++)
        if (table->slots[i].key && *table->slots[i].key == *key &&
            strcmp(table->slots[i].key, key) == 0)
            return &table->slots[i];
    return NULL;
}

void table_reserve(Arena *arena, Table *table, guint room)
{
    if (room <= table->room)
        return;
    Slot *slots = arena_take(arena, room * sizeof(Slot));
    table->slots = table->count ? memcpy(slots, table->slots, table->count * sizeof(Slot)) : slots;
    table->room = room;
}

Slot *table_add(Arena *arena, Table *table, const char *key, Value *value)
{
    if (table->count == table->room)
        table_reserve(arena, table, MAX(2, 2 * table->room));
    table->slots[table->count++] = (Slot){key, value};
    if (key && table->count > MAX_UNINDEXED_SLOTS) {
        guint first = table->index ? table->count - 1 : 0;
        table->index = table->index ? table->index : arena_tree(arena);
        for (guint i = first; i < table->count; i++)
            if (table->slots[i].key)
                g_tree_insert(table->index, (char *)table->slots[i].key, GUINT_TO_POINTER(i + 1));
    }
    return &table->slots[table->count - 1];
}

const char *whole_text_of(const Value *value)
{
    return text_of(value) && !strpbrk(value->text, HOLES) ? value->text : NULL;
}

Value *value_new(Arena *arena, Shape shape)
{
    Value *value = arena_new(arena, Value);
    value->shape = shape;
    if (shape == SHAPE_LIST || shape == SHAPE_RECORD || shape == SHAPE_OBJECT)
        value->table = arena_new(arena, Table);
    return value;
}

Value *value_copy(Arena *arena, const Value *value)
{
    Value *copy = arena_new(arena, Value);
    if (value)
        *copy = *value;
    return copy;
}

Value *value_of_text(Arena *arena, const char *text)
{
    Value *value = arena_new(arena, Value);
    value->text = text;
    return value;
}

static MarkSet *mark_set_new(Arena *arena, const Mark *each, guint count)
{
    if (count == 0)
        return NULL;
    MarkSet *marks = arena_take(arena, sizeof(MarkSet) + count * sizeof(Mark));
    for (; marks->count < count; marks->count++) {
        marks->each[marks->count] = each[marks->count];
        marks->kinds |= each[marks->count].kind;
    }
    return marks;
}

static gboolean has_room_for(const Mark *each, guint count, const Mark *mark)
{
    guint of_kind = 0;
    for (guint i = 0; i < count; i++) {
        if (each[i].kind != mark->kind)
            continue;
        if (each[i].is_part == mark->is_part && each[i].is_encoded == mark->is_encoded &&
            g_strcmp0(each[i].label, mark->label) == 0)
            return FALSE;
        of_kind++;
    }
    return of_kind < MAX_MARKS_OF_A_KIND;
}

static const MarkSet *mark_set_with(Arena *arena, const MarkSet *marks, const Mark *more,
                                    guint more_count)
{
    guint first = 0;
    while (marks && first < more_count && !has_room_for(marks->each, marks->count, &more[first]))
        first++;
    if (first == more_count)
        return marks;

    Mark each[MAX_MARKS];
    guint count = marks ? marks->count : 0;
    if (marks)
        memcpy(each, marks->each, count * sizeof(Mark));
    for (guint i = first; i < more_count; i++)
        if (has_room_for(each, count, &more[i]))
            each[count++] = more[i];
    return mark_set_new(arena, each, count);
}

const MarkSet *mark_set_add(Arena *arena, const MarkSet *marks, Mark mark)
{
    return mark_set_with(arena, marks, &mark, 1);
}

static const MarkSet *mark_set_union(Arena *arena, const MarkSet *a, const MarkSet *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    return mark_set_with(arena, a, b->each, b->count);
}

const MarkSet *mark_set_only(Arena *arena, const MarkSet *marks, MarkKind kinds)
{
    if (!marks || !(marks->kinds & ~kinds))
        return marks;
    Mark each[MAX_MARKS];
    guint count = 0;
    for (guint i = 0; i < marks->count; i++)
        if (marks->each[i].kind & kinds)
            each[count++] = marks->each[i];
    return mark_set_new(arena, each, count);
}

const Mark *mark_of(const Value *value, MarkKind kinds)
{
    const Mark *gravest = NULL;
    for_each_mark(mark, value) if ((mark->kind & kinds) && (!gravest || mark->kind < gravest->kind))
        gravest = mark;
    return gravest;
}

const Trail *trail_add(Arena *arena, const Trail *trail, Spot spot, const char *verb,
                       const char *name)
{
    Trail *longer = arena_new(arena, Trail);
    *longer = (Trail){spot, verb, name, trail, trail ? trail->length + 1 : 1};
    return longer;
}

static gboolean takes_step(const Mark *mark, const char *name)
{
    return mark->trail && mark->trail->length < MAX_TRAIL_STEPS &&
           g_strcmp0(mark->trail->name, name) != 0;
}

Value *value_passing(Arena *arena, Value *value, Spot spot, const char *name)
{
    MarkSet *marks = NULL;
    for_each_mark(mark, value)
    {
        if (!takes_step(mark, name))
            continue;
        marks = marks ? marks : mark_set_new(arena, value->marks->each, value->marks->count);
        marks->each[mark - value->marks->each].trail =
            trail_add(arena, mark->trail, spot, N_("passes through"), name);
    }
    if (!marks)
        return value;
    Value *passed = value->shape < SHAPE_LIST ? value_copy(arena, value) : value;
    passed->marks = marks;
    return passed;
}

static Literal *literal_union(Arena *arena, Literal *a, Literal *b)
{
    if (!a || !b || a == b || a->right == b)
        return a ? a : b;
    Literal *both = arena_new(arena, Literal);
    *both = (Literal){a, b};
    return both;
}

const Slot *field_of(const Value *object, const char *key)
{
    for (guint depth = 0; shape_of(object) == SHAPE_OBJECT && depth < MAX_BASES; depth++) {
        const Slot *slot = table_find(object->table, key);
        if (slot)
            return slot;
        object = object->subject;
    }
    return shape_of(object) == SHAPE_RECORD ? table_find(object->table, key) : NULL;
}

static gboolean turns_into_text(const Value *object)
{
    static const char *const methods[] = {"toString", "valueOf",    "toJSON",   "__str__",
                                          "__repr__", "__format__", "__bytes__"};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (field_of(object, methods[i]))
            return TRUE;
    return FALSE;
}

/* All instances of a class count as one, so in a large program an object comes to hold something
 * of everything. But it is a field that gets run, and fields are followed by name. */
MarkKind kinds_as_whole(const Value *value)
{
    MarkKind kinds = kinds_of(value);
    return (kinds & MARKS_CODE) && value->shape == SHAPE_OBJECT && !turns_into_text(value)
               ? kinds & (MARKS_ALL & ~MARKS_CODE)
               : kinds;
}

void value_absorb(Arena *arena, Value *holder, const Value *value)
{
    if (!value)
        return;
    /* An object that holds a key, such as a client, is passed about without the key being so. */
    const MarkSet *marks =
        value->shape == SHAPE_OBJECT
            ? mark_set_only(arena, value->marks, kinds_as_whole(value) & (MARKS_ALL & ~MARKS_TOKEN))
            : value->marks;
    holder->marks = mark_set_union(arena, holder->marks, marks);
    holder->literal = literal_union(arena, holder->literal, value->literal);
}

static gboolean says_the_same(const Value *value, const Value *mixed)
{
    return value && value->marks == mixed->marks && value->literal == mixed->literal &&
           value->shape == SHAPE_PLAIN && !value->text && !value->api && !value->is_literal;
}

/* Most mixing adds nothing, and would be most of the memory. `a` and `b` are in the arena. */
static Value *kept_mix(Arena *arena, const Value *mixed, const Value *a, const Value *b)
{
    if (!mixed->marks && !mixed->literal)
        return NULL;
    if (says_the_same(a, mixed) || says_the_same(b, mixed))
        return (Value *)(says_the_same(a, mixed) ? a : b);
    return value_copy(arena, mixed);
}

Value *value_mix(Arena *arena, const Value *a, const Value *b)
{
    Value mixed = {0};
    value_absorb(arena, &mixed, a);
    value_absorb(arena, &mixed, b);
    return kept_mix(arena, &mixed, a, b);
}

Value *value_only(Arena *arena, const Value *value, MarkKind kinds)
{
    if (!value)
        return NULL;
    Value rest = {.marks = mark_set_only(arena, value->marks, kinds & kinds_as_whole(value)),
                  .literal = value->literal};
    return kept_mix(arena, &rest, value, NULL);
}

/* A default such as "" or "/" says nothing of the value that usually takes its place. */
static const char *telling_text(const Value *value, const Value *other)
{
    gboolean hides_marks = !text_of(other) && (kinds_of(other) & MARKS_FOLLOWED);
    return text_of(value) && strnlen(value->text, 3) == 3 && !hides_marks ? value->text : NULL;
}

Value *value_either(Arena *arena, Value *older, Value *newer)
{
    if (older == newer)
        return older;
    if (shape_of(older) == SHAPE_RECORD && shape_of(newer) == SHAPE_RECORD) {
        Value *both = value_new(arena, SHAPE_RECORD);
        if (count_of(older) + count_of(newer) <= 2 * MAX_UNINDEXED_SLOTS) {
            value_put_all(arena, both, newer);
            for (guint i = 0; i < count_of(older); i++)
                if (!table_find(both->table, older->table->slots[i].key))
                    value_put(arena, both, older->table->slots[i].key,
                              older->table->slots[i].value);
            value_absorb(arena, both, older);
            both->subject = value_mix(arena, older->subject, newer->subject);
            return both;
        }
    }
    gboolean keeps_older = older && (older->shape || older->api) &&
                           (!newer || !(newer->shape || newer->api) ||
                            (newer->table && !count_of(newer) && count_of(older)));
    Value *kept = keeps_older || !newer ? older : newer, *other = kept == older ? newer : older;
    if (!other && (!kept->text || telling_text(kept, NULL)))
        return kept;

    Value *either = value_copy(arena, kept);
    value_absorb(arena, either, other);
    if (either->shape == SHAPE_LIST || either->shape == SHAPE_RECORD)
        either->subject = value_mix(arena, either->subject, other);
    if (g_strcmp0(text_of(older), text_of(newer)) != 0) {
        either->text = telling_text(newer, older);
        either->text = either->text ? either->text : telling_text(older, newer);
    }
    return either;
}

void value_put_loose(Arena *arena, Value *collection, Value *item)
{
    value_absorb(arena, collection, item);
    if (collection->shape != SHAPE_OBJECT && collection->table)
        collection->subject = value_either(arena, collection->subject, item);
}

void value_put(Arena *arena, Value *collection, const char *key, Value *item)
{
    gboolean fits = key ? collection->shape != SHAPE_LIST : collection->shape == SHAPE_LIST;
    if (!fits || !collection->table || (!key && count_of(collection) == MAX_LIST_SLOTS)) {
        value_put_loose(arena, collection, item);
        return;
    }
    Slot *slot = key ? table_find(collection->table, key) : NULL;
    if (slot)
        slot->value = item;
    else
        table_add(arena, collection->table, key, item);
    value_absorb(arena, collection, item);
}

void value_put_all(Arena *arena, Value *collection, Value *items)
{
    gboolean is_alike = shape_of(items) == collection->shape ||
                        (shape_of(items) == SHAPE_OBJECT && collection->shape == SHAPE_RECORD);
    if (!is_alike || count_of(items) > MAX_LIST_SLOTS) {
        value_put_loose(arena, collection, value_mix(arena, items, NULL));
        return;
    }
    for (guint i = 0, count = count_of(items); i < count; i++)
        value_put(arena, collection, items->table->slots[i].key, items->table->slots[i].value);
    if (items->subject && items->shape != SHAPE_OBJECT)
        value_put_loose(arena, collection, items->subject);
    value_absorb(arena, collection, items);
}

Value *value_element(Arena *arena, Value *collection)
{
    if (!collection)
        return NULL;
    if (collection->shape == SHAPE_PROMISE)
        return collection->subject;
    if (collection->shape == SHAPE_CONNECTION)
        return collection;
    gboolean is_collection = collection->shape == SHAPE_LIST || collection->shape == SHAPE_RECORD;
    if (is_collection && count_of(collection) == 0 && collection->subject)
        return collection->subject;
    return value_mix(arena, collection, NULL);
}

/* A union is flagged with its parts, so each is visited once however often it is noted. */
static void note_literals(const Value *value, size_t flag)
{
    if (!value || !value->literal || G_STRUCT_MEMBER(gboolean, value->literal, flag))
        return;
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_ptr_array_add(waiting, value->literal);
    while (waiting->len) {
        Literal *literal = g_ptr_array_steal_index(waiting, waiting->len - 1);
        if (!literal || G_STRUCT_MEMBER(gboolean, literal, flag))
            continue;
        G_STRUCT_MEMBER(gboolean, literal, flag) = TRUE;
        g_ptr_array_add(waiting, literal->left);
        g_ptr_array_add(waiting, literal->right);
    }
}

void value_note_tested(const Value *value)
{
    note_literals(value, offsetof(Literal, is_tested));
}

void value_note_used(const Value *value)
{
    note_literals(value, offsetof(Literal, is_used));
}

void value_note_shown(const Value *value)
{
    note_literals(value, offsetof(Literal, is_shown));
}
