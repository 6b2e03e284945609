#include "record/behaviour.h"

#include <string.h>

static void item_free(BehaviourItem *item)
{
    g_free(item->name);
    g_free(item->file);
    g_free(item);
}

Behaviour *behaviour_new(void)
{
    Behaviour *behaviour = g_new0(Behaviour, 1);
    for (BehaviourKind kind = 0; kind < BEHAVIOUR_KIND_COUNT; kind++)
        behaviour->items[kind] = g_ptr_array_new_with_free_func((GDestroyNotify)item_free);
    return behaviour;
}

void behaviour_free(Behaviour *behaviour)
{
    if (!behaviour)
        return;
    for (BehaviourKind kind = 0; kind < BEHAVIOUR_KIND_COUNT; kind++)
        g_ptr_array_unref(behaviour->items[kind]);
    g_free(behaviour);
}

/* The item of that name, or NULL with the position where it belongs. */
static BehaviourItem *find(const GPtrArray *items, const char *name, guint *position)
{
    guint low = 0, high = items->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        BehaviourItem *item = items->pdata[middle];
        int order = strcmp(item->name, name);
        if (order == 0)
            return item;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *position = low;
    return NULL;
}

void behaviour_add(Behaviour *behaviour, BehaviourKind kind, const char *name, const char *file,
                   guint line)
{
    GPtrArray *items = behaviour->items[kind];
    guint position = 0;
    BehaviourItem *item = find(items, name, &position);
    if (item) {
        int order = strcmp(file, item->file);
        if (order > 0 || (order == 0 && line >= item->line))
            return;
        g_free(item->file);
        item->file = g_strdup(file);
        item->line = line;
    } else if (items->len == BEHAVIOUR_MAX_OF_A_KIND) {
        behaviour->is_cut_short = TRUE;
    } else {
        item = g_new(BehaviourItem, 1);
        *item = (BehaviourItem){kind, g_strdup(name), g_strdup(file), line};
        g_ptr_array_insert(items, (gint)position, item);
    }
}

static void add_missing(Behaviour *behaviour, const Behaviour *more, const Behaviour *except)
{
    for (BehaviourKind kind = 0; kind < BEHAVIOUR_KIND_COUNT; kind++) {
        for (guint i = 0; i < more->items[kind]->len; i++) {
            const BehaviourItem *item = more->items[kind]->pdata[i];
            if (!except || !behaviour_has(except, kind, item->name))
                behaviour_add(behaviour, kind, item->name, item->file, item->line);
        }
    }
    behaviour->is_cut_short |= more->is_cut_short;
}

void behaviour_add_all(Behaviour *behaviour, const Behaviour *more)
{
    add_missing(behaviour, more, NULL);
}

Behaviour *behaviour_added(const Behaviour *before, const Behaviour *after)
{
    Behaviour *added = behaviour_new();
    add_missing(added, after, before);
    return added;
}

gboolean behaviour_has(const Behaviour *behaviour, BehaviourKind kind, const char *name)
{
    guint position;
    return find(behaviour->items[kind], name, &position) != NULL;
}

char *behaviour_names(const Behaviour *behaviour, BehaviourKind kind)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < behaviour->items[kind]->len; i++) {
        const BehaviourItem *item = behaviour->items[kind]->pdata[i];
        g_string_append_printf(names, "%s%s", i ? ", " : "", item->name);
    }
    return g_string_free(names, FALSE);
}

const char *behaviour_kind_name(BehaviourKind kind)
{
    static const char *const names[] = {"hosts", "reads", "variables", "commands"};
    return names[kind];
}

json_t *behaviour_json(const Behaviour *behaviour)
{
    json_t *object = json_object();
    for (BehaviourKind kind = 0; kind < BEHAVIOUR_KIND_COUNT; kind++) {
        json_t *list = json_array();
        for (guint i = 0; i < behaviour->items[kind]->len; i++) {
            const BehaviourItem *item = behaviour->items[kind]->pdata[i];
            json_array_append_new(list,
                                  json_pack("{so so sI}", "name", json_text(item->name), "file",
                                            json_text(item->file), "line", (json_int_t)item->line));
        }
        member_set(object, behaviour_kind_name(kind), list);
    }
    member_set(object, "cut_short", json_boolean(behaviour->is_cut_short));
    return object;
}

Behaviour *behaviour_from_json(const json_t *object)
{
    Behaviour *behaviour = behaviour_new();
    behaviour->is_cut_short = member_is_true(object, "cut_short");
    for (BehaviourKind kind = 0; kind < BEHAVIOUR_KIND_COUNT; kind++) {
        size_t i;
        const json_t *item;
        json_array_foreach(member_get(object, behaviour_kind_name(kind)), i, item) {
            if (member_text(item, "name") && member_text(item, "file"))
                behaviour_add(behaviour, kind, member_text(item, "name"), member_text(item, "file"),
                              (guint)member_integer(item, "line", 1));
        }
    }
    return behaviour;
}
