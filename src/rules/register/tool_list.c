#include "rules/register/tool_list.h"

#include "base/json_write.h"
#include "base/text.h"
#include "base/visible_text.h"

#include <string.h>

static const char *tool_name(const json_t *tool)
{
    const char *name = member_text(tool, "name");
    return name ? name : "";
}

/* Values with one name, which a server should not send, still need a fixed order. */
static int compare_values(const void *a, const void *b)
{
    const json_t *first = *(json_t *const *)a, *second = *(json_t *const *)b;
    if (json_is_string(first) && json_is_string(second))
        return strcmp(json_string_value(first), json_string_value(second));
    int order = strcmp(tool_name(first), tool_name(second));
    if (order != 0)
        return order;
    g_autofree char *first_text = json_write(first, JSON_STYLE_CANONICAL);
    g_autofree char *second_text = json_write(second, JSON_STYLE_CANONICAL);
    return strcmp(first_text, second_text);
}

static json_t *sorted(const json_t *list)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(list); i++)
        g_ptr_array_add(items, json_array_get(list, i));
    g_ptr_array_sort(items, compare_values);
    json_t *result = json_array();
    for (guint i = 0; i < items->len; i++)
        json_array_append(result, items->pdata[i]);
    return result;
}

/* Servers often build `required` from a set, whose order changes at each start. What is already in
 * order is shared, not copied. The caller unrefs. */
static json_t *with_required_sorted(json_t *value)
{
    json_t *copy = NULL;
    for (size_t i = 0; i < json_array_size(value); i++) {
        g_autoptr(json_t) item = with_required_sorted(json_array_get(value, i));
        if (item == json_array_get(value, i))
            continue;
        copy = copy ? copy : json_copy(value);
        json_array_set(copy, i, item);
    }
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member) {
        g_autoptr(json_t) inner = with_required_sorted(member);
        g_autoptr(json_t) names =
            json_is_array(inner) && text_equal(key, "required") ? sorted(inner) : NULL;
        json_t *result = names && !json_equal(names, inner) ? names : inner;
        if (result == member)
            continue;
        copy = copy ? copy : json_copy(value);
        json_object_set_nocheck(copy, key, result);
    }
    return copy ? copy : json_incref(value);
}

json_t *tool_list_canonical(const json_t *tools)
{
    g_autoptr(json_t) ordered = with_required_sorted((json_t *)tools);
    return sorted(ordered);
}

/* As digest_json() of the canonical list, without the text of all of it at once. */
Digest tool_list_digest(const json_t *tools)
{
    g_autoptr(json_t) canonical = tool_list_canonical(tools);
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add(hasher, "[", 1);
    for (size_t i = 0; i < json_array_size(canonical); i++) {
        g_autofree char *text = json_write(json_array_get(canonical, i), JSON_STYLE_CANONICAL);
        hasher_add(hasher, ",", i > 0);
        hasher_add(hasher, text, strlen(text));
    }
    hasher_add(hasher, "]", 1);
    return hasher_finish(hasher);
}

static void add_change(json_t *changes, const char *tool, const char *path, const json_t *before,
                       const json_t *after)
{
    const char *change = !before ? "added" : !after ? "removed" : "changed";
    json_array_append_new(changes,
                          json_pack("{s:s, s:s, s:s?, s:O?, s:O?}", "tool", tool, "change", change,
                                    "path", path, "before", before, "after", after));
}

static gboolean same_value(const json_t *a, const json_t *b)
{
    return a && b && (json_equal(a, b) || text_equal(digest_json(a).hex, digest_json(b).hex));
}

static char *path_below(const char *path, const char *key)
{
    return path ? g_strconcat(path, ".", key, NULL) : g_strdup(key);
}

static void compare(json_t *changes, const char *tool, const char *path, json_t *before,
                    json_t *after)
{
    if (!json_is_object(before) || !json_is_object(after)) {
        if (!same_value(before, after))
            add_change(changes, tool, path, before, after);
        return;
    }
    const char *key;
    json_t *value;
    json_object_foreach(after, key, value) {
        g_autofree char *below = path_below(path, key);
        compare(changes, tool, below, json_object_get(before, key), value);
    }
    json_object_foreach(before, key, value) {
        if (json_object_get(after, key))
            continue;
        g_autofree char *below = path_below(path, key);
        add_change(changes, tool, below, value, NULL);
    }
}

json_t *tool_list_difference(const json_t *before, const json_t *after)
{
    g_autoptr(json_t) old_tools = tool_list_canonical(before);
    g_autoptr(json_t) new_tools = tool_list_canonical(after);
    json_t *changes = json_array();
    for (size_t i = 0, j = 0; i < json_array_size(old_tools) || j < json_array_size(new_tools);) {
        json_t *old = json_array_get(old_tools, i), *new = json_array_get(new_tools, j);
        int order = !old ? 1 : !new ? -1 : strcmp(tool_name(old), tool_name(new));
        compare(changes, tool_name(order <= 0 ? old : new), NULL, order <= 0 ? old : NULL,
                order >= 0 ? new : NULL);
        i += order <= 0;
        j += order >= 0;
    }
    return changes;
}

static char *value_text(const json_t *value)
{
    if (!value)
        return NULL;
    return json_is_string(value) ? g_strdup(json_string_value(value))
                                 : json_write(value, JSON_STYLE_CANONICAL);
}

/* A new tool is told by its description, and then by whatever else it says. */
static char *whole_tool_text(const json_t *tool)
{
    const char *description = member_text(tool, "description");
    g_autoptr(json_t) rest = json_copy((json_t *)tool);
    json_object_del(rest, "name");
    if (description)
        json_object_del(rest, "description");
    g_autofree char *more = json_object_size(rest) > 0 ? value_text(rest) : NULL;
    return g_strconcat(description ? description : "", description && more ? " " : "", more, NULL);
}

GArray *tool_change_spans(const json_t *change)
{
    const char *kind = member_text(change, "change");
    const json_t *before = text_equal(kind, "added") ? NULL : json_object_get(change, "before");
    const json_t *after = text_equal(kind, "removed") ? NULL : json_object_get(change, "after");
    if (!member_text(change, "path")) {
        g_autofree char *added = after ? whole_tool_text(after) : NULL;
        return word_diff(NULL, added);
    }
    /* Quoted where the type changed, or "1" would look like 1. */
    gboolean is_retyped = before && after && json_typeof(before) != json_typeof(after);
    g_autofree char *old =
        is_retyped ? json_write(before, JSON_STYLE_CANONICAL) : value_text(before);
    g_autofree char *new = is_retyped ? json_write(after, JSON_STYLE_CANONICAL) : value_text(after);
    return word_diff(old, new);
}

char *tool_change_describe(const json_t *change)
{
    const char *path = member_text(change, "path"), *kind = member_text(change, "change");
    g_autofree char *heading =
        g_strdup_printf("%s: %s %s", member_text(change, "tool"), path ? path : "tool", kind);
    g_autofree char *shown = visible_text(heading, strlen(heading), SPACES_MARKED);
    g_autoptr(GArray) spans = tool_change_spans(change);
    g_autofree char *words = word_diff_text(spans);
    g_autofree char *line = g_strconcat(shown, *words ? ": " : "", words, NULL);
    return text_printable(line);
}

static json_t *server_as_tool(const char *instructions)
{
    return json_pack("[{s:s, s:s*}]", "name", "(server)", "instructions",
                     text_is_empty(instructions) ? NULL : instructions);
}

json_t *server_text_difference(const json_t *old_tools, const char *old_instructions,
                               const json_t *tools, const char *instructions)
{
    g_autoptr(json_t) old_server = server_as_tool(old_instructions),
                      server = server_as_tool(instructions);
    g_autoptr(json_t) of_tools = tool_list_difference(old_tools, tools);
    json_t *changes = tool_list_difference(old_server, server);
    json_array_extend(changes, of_tools);
    return changes;
}
