#include "formats/project/declaring.h"

#include "base/text.h"
#include "formats/project/server.h"
#include "formats/project/words.h"

#include <string.h>

Declaration *declare(const Declaring *declaring, ItemKind kind, const char *name, const char *label,
                     json_t *config)
{
    Declaration *declaration = g_new(Declaration, 1);
    *declaration = (Declaration){kind, g_strdup(name), NULL, config, g_strdup(declaring->plugin)};
    g_ptr_array_add(declaring->all->items, declaration);
    for (gint64 count = 0; label && !declaration->label;) {
        g_autofree char *whole =
            count ? g_strdup_printf("%s%s#%" G_GINT64_FORMAT, declaring->prefix, label, count + 1)
                  : g_strconcat(declaring->prefix, label, NULL);
        g_autofree char *key = g_strconcat(item_kinds[kind].name, " ", whole, NULL);
        gint64 uses = member_integer(declaring->all->labels, key, 0);
        member_set(declaring->all->labels, key, json_integer(uses + 1));
        count += uses;
        if (uses == 0)
            declaration->label = g_steal_pointer(&whole);
    }
    return declaration;
}

void declare_linked(const Declaring *declaring, const json_t *paths, ClientFileRole holds)
{
    for (size_t i = 0; i < json_array_size(paths); i++)
        declare_linked(declaring, json_array_get(paths, i), holds);
    if (!json_is_string(paths))
        return;
    LinkedFile *linked = g_new(LinkedFile, 1);
    *linked = (LinkedFile){g_strdup(json_string_value(paths)), holds, g_strdup(declaring->plugin),
                           declaring->row->holds >= HOLDS_INSTRUCTIONS};
    g_ptr_array_add(declaring->all->linked, linked);
}

gboolean document_mentions(const json_t *value, const char *names)
{
    const char *name;
    json_t *inner;
    size_t i;
    json_object_foreach((json_t *)value, name, inner)
        if (name_fits(name, names) || document_mentions(inner, names))
            return TRUE;
    json_array_foreach(value, i, inner)
        if (document_mentions(inner, names))
            return TRUE;
    return FALSE;
}

static void sort_texts(json_t *list)
{
    g_autoptr(json_t) before = json_copy(list);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(before); i++)
        if (json_is_string(json_array_get(before, i)))
            g_ptr_array_add(texts, (char *)json_string_value(json_array_get(before, i)));
    g_ptr_array_sort(texts, text_compare_items);
    for (guint i = 0; texts->len == json_array_size(before) && i < texts->len; i++)
        json_array_set_new(list, i, json_text(texts->pdata[i]));
}

void settle_order(json_t *value, gboolean is_in_rules)
{
    g_autoptr(json_t) order = json_array();
    gboolean has_patterns = FALSE;
    const char *name;
    json_t *inner;
    json_object_foreach(value, name, inner) {
        if (json_is_array(inner) && word_is_in(name, "allow deny ask"))
            sort_texts(inner);
        settle_order(inner, is_in_rules || text_equal(name, "permission"));
        json_array_append_new(order, json_text(name));
        has_patterns |= strchr(name, '*') != NULL;
    }
    if (is_in_rules && has_patterns && json_array_size(order) > 1)
        json_object_set(value, "(order)", order);
}

gboolean name_fits(const char *name, const char *patterns)
{
    g_autofree char *lower = g_strdelimit(g_ascii_strdown(name, -1), "/", ' ');
    g_autofree char *all = g_strdelimit(g_strdup(patterns), " ", '\0');
    for (const char *each = all; each < all + strlen(patterns); each += strlen(each) + 1)
        if ((*each == *lower || *each == '*') && path_matches(each, lower))
            return TRUE;
    return FALSE;
}

static gboolean declare_server(const Declaring *declaring, const char *name, const json_t *given,
                               gboolean needs_launch, GError **error)
{
    json_t *server = server_read(name, given, needs_launch, error);
    if (server)
        declare(declaring, ITEM_SERVER, name, name, server);
    return server != NULL;
}

gboolean declare_servers_in(const Declaring *declaring, json_t *section, gboolean needs_launch,
                            GError **error)
{
    if (section && !json_is_object(section) && !json_is_array(section))
        return fail(error, ERROR_INPUT, "the servers must be an object, from names to servers");
    const char *name;
    json_t *each;
    size_t i;
    json_object_foreach(section, name, each)
        if (!declare_server(declaring, name, each, needs_launch, error))
            return FALSE;
    json_array_foreach(section, i, each) {
        const char *own = member_text(each, member_text(each, "name") ? "name" : "uses");
        if (json_is_string(each))
            return fail(error, ERROR_INPUT, "the servers must be an object, from names to servers");
        if (!(own ? declare_server(declaring, own, each, FALSE, error)
                  : declare_servers_in(declaring, each, TRUE, error)))
            return FALSE;
    }
    return TRUE;
}

/* A subagent may name servers that are configured elsewhere. Those names stay in the document. */
static json_t *take_section(json_t *document, const char *path, gboolean keeps_names)
{
    json_t *section = document_at(document, path);
    if (!keeps_names || (!json_is_array(section) && !json_is_string(section)))
        return document_take(document, path);
    json_t *taken = json_array();
    for (size_t i = 0; i < json_array_size(section);) {
        if (json_is_string(json_array_get(section, i))) {
            i++;
            continue;
        }
        json_array_append(taken, json_array_get(section, i));
        json_array_remove(section, i);
    }
    return taken;
}

gboolean declare_servers(const Declaring *declaring, json_t *document, GError **error)
{
    ClientFileRole holds = declaring->row->holds;
    /* "mcp.servers" may be both one name and two. */
    const char *const sections[] = {"mcpServers",
                                    "mcp-servers",
                                    "mcp.servers",
                                    "mcp.servers",
                                    holds == HOLDS_SERVERS || holds == HOLDS_SETTINGS ? "servers"
                                                                                      : NULL,
                                    declaring->row->servers};
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_autoptr(json_t) section =
            sections[i] ? take_section(document, sections[i],
                                       holds != HOLDS_SERVERS && holds != HOLDS_SETTINGS)
                        : NULL;
        /* Zed, OpenCode and Goose also configure servers that they bring themselves. */
        gboolean needs_launch = sections[i] != declaring->row->servers;
        if (!declare_servers_in(declaring, section, needs_launch, error))
            return FALSE;
    }
    return TRUE;
}

gboolean hook_can_refuse(const char *event)
{
    return name_fits(event, "pre* before* permission* userprompt* configchange") &&
           !name_fits(event, "precomp*");
}

/* `shared` holds the matcher, and whatever else its group gives every handler. */
static gboolean declare_handlers(const Declaring *declaring, const char *event,
                                 const json_t *shared, json_t *value, GError **error)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!declare_handlers(declaring, event, shared, json_array_get(value, i), error))
            return FALSE;
    if (json_is_array(value) || json_is_null(value))
        return TRUE;
    if (!json_is_object(value))
        return fail(error, ERROR_INPUT, "the hooks of '%s' must be a list of objects", event);
    g_autoptr(json_t) config = json_copy(value);
    g_autoptr(json_t) inner = document_take(config, "hooks");
    json_object_del(config, "description");
    json_object_del(config, "statusMessage");
    /* One client would run the group's own command, and another its handlers. */
    if (!inner || document_mentions(config, "command bash powershell")) {
        json_t *handler = json_copy(config);
        if (json_object_size(shared) > 0)
            json_object_set(handler, "group", (json_t *)shared);
        const char *matcher =
            member_text(member_text(config, "matcher") ? config : shared, "matcher");
        g_autofree char *label =
            text_is_empty(matcher) ? g_strdup(event) : g_strdup_printf("%s(%s)", event, matcher);
        declare(declaring, ITEM_HOOK, event, label, handler);
    }
    return !inner || declare_handlers(declaring, event, config, inner, error);
}

gboolean declare_hooks(const Declaring *declaring, json_t *document, GError **error)
{
    g_autoptr(json_t) hooks = take_section(document, "hooks",
                                           declaring->row->holds == HOLDS_PLUGIN ||
                                               declaring->row->holds == HOLDS_MARKETPLACE);
    /* A plugin may hold the whole of a hooks file. */
    if (json_is_object(member_get(hooks, "hooks")))
        return declare_hooks(declaring, hooks, error) &&
               json_object_set(document, "hooks", hooks) == 0;
    if (hooks && !json_is_object(hooks) && !json_is_array(hooks))
        return fail(error, ERROR_INPUT, "the hooks must be an object, from events to hooks");
    const char *event;
    json_t *each;
    size_t i;
    json_object_foreach(hooks, event, each) {
        g_autofree char *name = g_strconcat("hooks.", event, NULL);
        if (word_is_in(event, "enabled disabled notifications managed_dir state"))
            json_object_set(document, name, each);
        else if (!declare_handlers(declaring, event, NULL, each, error))
            return FALSE;
    }
    json_array_foreach(hooks, i, each)
        if (!declare_handlers(declaring,
                              member_text(each, "trigger") ? member_text(each, "trigger") : "hook",
                              NULL, each, error))
            return FALSE;
    return TRUE;
}
