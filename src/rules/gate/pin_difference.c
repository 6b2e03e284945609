#include "rules/gate/pin_difference.h"

#include "base/json_write.h"
#include "base/text.h"
#include "base/visible_text.h"
#include "base/word_diff.h"

#include <string.h>

enum {
    /* Longer values are compared word by word. */
    MAX_BYTES_SHOWN_WHOLE = 160
};

static void change_free(Change *change)
{
    g_free(change->path);
    g_free(change->tool);
    json_decref(change->before);
    json_decref(change->after);
    g_free(change->text);
    g_ptr_array_unref(change->lines);
    g_free(change);
}

GPtrArray *changes_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)change_free);
}

Change *changes_add(GPtrArray *changes, const char *path, const json_t *before, const json_t *after,
                    char *text)
{
    Change *change = g_new(Change, 1);
    *change = (Change){.path = g_strdup(path),
                       .before = json_incref((json_t *)before),
                       .after = json_incref((json_t *)after),
                       .text = text,
                       .lines = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(changes, change);
    return change;
}

const char *change_verb(const Change *change)
{
    return !change->before ? "added" : !change->after ? "removed" : "changed";
}

static char *visible(const char *text)
{
    return visible_text(text, strlen(text), SPACES_PLAIN);
}

static char *values_in_words(const char *before, const char *after)
{
    if (!before || !after)
        return visible(before ? before : after);
    if (MAX(strlen(before), strlen(after)) > MAX_BYTES_SHOWN_WHOLE) {
        g_autoptr(GArray) spans = word_diff(before, after);
        return word_diff_text(spans);
    }
    g_autofree char *both = g_strconcat(before, " -> ", after, NULL);
    return visible(both);
}

static void compare_values(const char *path, const json_t *before, const json_t *after,
                           GPtrArray *changes)
{
    g_autofree char *old_text = before ? json_write(before, JSON_STYLE_CANONICAL) : NULL;
    g_autofree char *new_text = after ? json_write(after, JSON_STYLE_CANONICAL) : NULL;
    if (text_equal(old_text, new_text))
        return;
    Change *change = changes_add(changes, path, before, after, NULL);
    g_autofree char *place = visible(path), *values = values_in_words(old_text, new_text);
    change->text = g_strdup_printf("%s %s: %s", change_verb(change), place, values);
}

static GPtrArray *names_in_either(const json_t *before, const json_t *after)
{
    GPtrArray *names = g_ptr_array_new();
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)before, name, value)
        g_ptr_array_add(names, (char *)name);
    json_object_foreach((json_t *)after, name, value)
        if (!json_object_get(before, name))
            g_ptr_array_add(names, (char *)name);
    g_ptr_array_sort(names, text_compare_items);
    return names;
}

static void compare_members(const char *prefix, const json_t *before, const json_t *after,
                            GPtrArray *changes)
{
    g_autoptr(GPtrArray) names = names_in_either(before, after);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        const json_t *old_value = member_get(before, name), *new_value = member_get(after, name);
        g_autofree char *path = g_strconcat(prefix, name, NULL);
        g_autofree char *below = g_strconcat(path, ".", NULL);
        /* An empty object can mean something, as when it names a server or lifts a limit. */
        if ((!old_value || json_is_object(old_value)) &&
            (!new_value || json_is_object(new_value)) &&
            json_object_size(old_value) + json_object_size(new_value) > 0)
            compare_members(below, old_value, new_value, changes);
        else
            compare_values(path, old_value, new_value, changes);
    }
}

static void compare_texts(const char *prefix, const char *name, const char *before,
                          const char *after, GPtrArray *changes)
{
    if (text_equal(before, after))
        return;
    g_autofree char *path = g_strconcat(prefix, name, NULL);
    g_autoptr(json_t) old_value = before ? json_text(before) : NULL;
    g_autoptr(json_t) new_value = after ? json_text(after) : NULL;
    compare_values(path, old_value, new_value, changes);
}

static void compare_package(const char *prefix, const PinnedPackage *before,
                            const PinnedPackage *after, int format, GPtrArray *changes)
{
    compare_texts(prefix, "extras", before->package->extras, after->package->extras, changes);
    compare_texts(prefix, "index", before->index, after->index, changes);
    /* What an earlier format left out is no change. */
    if (format == PIN_FORMAT)
        compare_texts(prefix, "registry", before->package->registry, after->package->registry,
                      changes);
    if (!after->lock_is_unread && (format == PIN_FORMAT || before->installed))
        compare_texts(prefix, "installed", before->installed, after->installed, changes);
    if (!after->lock_is_unread && (format == PIN_FORMAT || before->integrity))
        compare_texts(prefix, "integrity", before->integrity, after->integrity, changes);
    compare_texts(prefix, "version", before->package->version, after->package->version, changes);
}

static void compare_packages(const Pin *before, const Pin *after, GPtrArray *changes)
{
    for (guint i = 0; i < after->packages->len; i++) {
        const PinnedPackage *now = after->packages->pdata[i],
                            *was = pin_counterpart(now, after, before);
        g_autofree char *prefix = g_strconcat("packages.", now->package->name, ".", NULL);
        if (was)
            compare_package(i == 0 ? "package." : prefix, was, now, before->format, changes);
        else if (before->format == PIN_FORMAT)
            compare_texts(prefix, "version", NULL, now->package->version, changes);
    }
    for (guint i = 0; before->format == PIN_FORMAT && i < before->packages->len; i++) {
        const PinnedPackage *was = before->packages->pdata[i];
        g_autofree char *prefix = g_strconcat("packages.", was->package->name, ".", NULL);
        if (!pin_counterpart(was, before, after))
            compare_texts(prefix, "version", was->package->version, NULL, changes);
    }
}

static void add_file_change(GPtrArray *changes, const char *path, const char *before,
                            const char *after)
{
    g_autoptr(json_t) old_digest = before ? json_text(before) : NULL;
    g_autoptr(json_t) new_digest = after ? json_text(after) : NULL;
    Change *change = changes_add(changes, path, old_digest, new_digest, NULL);
    g_autofree char *place = visible(path);
    change->text = g_strdup_printf("%s file %s", change_verb(change), place);
    change->is_file = TRUE;
}

void files_difference(GTree *before, GTree *after, GPtrArray *changes)
{
    GTreeNode *was = before ? g_tree_node_first(before) : NULL,
              *now = after ? g_tree_node_first(after) : NULL;
    while (was || now) {
        int order = !was ? 1 : !now ? -1 : strcmp(g_tree_node_key(was), g_tree_node_key(now));
        const char *old_digest = order <= 0 ? g_tree_node_value(was) : NULL;
        const char *new_digest = order >= 0 ? g_tree_node_value(now) : NULL;
        if (!text_equal(old_digest, new_digest))
            add_file_change(changes, g_tree_node_key(order <= 0 ? was : now), old_digest,
                            new_digest);
        was = order <= 0 ? g_tree_node_next(was) : was;
        now = order >= 0 ? g_tree_node_next(now) : now;
    }
}

void pin_difference(const Pin *before, const Pin *after, GPtrArray *changes)
{
    compare_members("", before->config, after->config, changes);
    compare_members("", before->inputs, after->inputs, changes);
    compare_packages(before, after, changes);
    files_difference(before->files, after->files, changes);
}

void behaviour_difference(const Pin *before, const Pin *after, GPtrArray *changes)
{
    static const char *const verbs[BEHAVIOUR_KIND_COUNT] = {[BEHAVIOUR_HOST] = "sends to",
                                                            [BEHAVIOUR_READ] = "reads",
                                                            [BEHAVIOUR_VARIABLE] = "uses",
                                                            [BEHAVIOUR_COMMAND] = "runs"};
    g_autoptr(Behaviour) added = behaviour_added(before->behaviour, after->behaviour);
    for (int kind = 0; before->format == PIN_FORMAT && kind < BEHAVIOUR_KIND_COUNT; kind++) {
        g_autofree char *names = behaviour_names(added, (BehaviourKind)kind);
        g_autofree char *path =
            g_strconcat("behaviour.", behaviour_kind_name((BehaviourKind)kind), NULL);
        g_autofree char *shown = visible(names);
        g_autoptr(json_t) value = json_text(names);
        if (*names)
            changes_add(changes, path, NULL, value,
                        g_strdup_printf("now also %s %s", verbs[kind], shown));
    }
}
