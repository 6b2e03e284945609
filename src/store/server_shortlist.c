#include "store/server_shortlist.h"

#include "base/text.h"
#include "base/text_map.h"
#include "store/changes.h"
#include "store/driver.h"

#include <string.h>

void server_shortlist_free(ServerShortlist *list)
{
    if (!list)
        return;
    g_free(list->reached);
    g_tree_unref(list->names);
    g_free(list);
}

static gboolean add_changed(Store *store, ServerShortlist *list, GError **error)
{
    g_autoptr(SqlRows) rows =
        sql_query(store,
                  "SELECT v.name FROM entries e CROSS JOIN server_versions v"
                  " WHERE e.last_row > $1 AND v.entry = e.id AND v.is_latest = 1",
                  SQL_VALUES(sql_integer(list->last_row)), error);
    while (rows && sql_next(rows))
        if (strcmp(sql_get_text(rows, 0), list->reached) <= 0)
            g_tree_replace(list->names, g_strdup(sql_get_text(rows, 0)), NULL);
    return rows != NULL;
}

ServerShortlist *server_shortlist(Store *store, const Digest *policy, Instant now, GError **error)
{
    StorePlace place;
    if (!changes_place(store, &place, error))
        return NULL;
    g_autofree char *both = g_strconcat(policy->hex, place.shared.hex, NULL);
    Digest rules = digest_text(both);
    ServerShortlist *list = store->shortlist;
    if (!list || !text_equal(list->rules.hex, rules.hex) || place.last_row < list->last_row ||
        ABS(now - list->begun_at) >= REFUSAL_KEPT_SECONDS) {
        server_shortlist_free(list);
        list = store->shortlist = g_new(ServerShortlist, 1);
        *list = (ServerShortlist){g_strdup(""), text_map_new(NULL), rules, place.last_row, now};
    }
    if (place.last_row > list->last_row && !add_changed(store, list, error))
        return NULL;
    list->last_row = place.last_row;
    return list;
}

void server_shortlist_note(ServerShortlist *list, const char *name, gboolean is_allowed)
{
    if (strcmp(name, list->reached) > 0) {
        g_free(list->reached);
        list->reached = g_strdup(name);
    }
    if (is_allowed)
        g_tree_replace(list->names, g_strdup(name), NULL);
    else
        g_tree_remove(list->names, name);
}

const char *server_shortlist_from(const ServerShortlist *list, const char *name,
                                  gboolean is_exclusive)
{
    GTreeNode *node = is_exclusive ? g_tree_upper_bound(list->names, name)
                                   : g_tree_lower_bound(list->names, name);
    return node ? g_tree_node_key(node) : NULL;
}
