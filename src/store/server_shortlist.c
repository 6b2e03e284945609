#include "store/server_shortlist.h"

#include "base/json_write.h"
#include "base/text.h"
#include "base/text_map.h"
#include "rules/company/decision.h"
#include "rules/identity.h"
#include "rules/policy/minimum.h"
#include "rules/register/register.h"
#include "store/changes.h"
#include "store/driver.h"
#include "store/entry_listing.h"
#include "store/entry_table.h"

#include <string.h>

/* How long a refusal is remembered, since time alone can end one, as when a block runs out. */
#define REFUSAL_KEPT_SECONDS 600
/* After more changes, starting again is quicker than judging every server that they touched. */
#define MOST_ROWS_FOLLOWED 2000

#define SERVERS_OF(tables, test)                                                                   \
    "SELECT v.name FROM " tables " CROSS JOIN server_versions v WHERE " test                       \
    " AND v.entry = e.id AND v.is_latest = 1"
#define SERVERS_BY_KEY(test)                                                                       \
    SERVERS_OF("entry_keys k CROSS JOIN entries e", test " AND e.first_row = k.first_row")

struct ServerShortlist {
    GTree *names; /* as keys */
    Digest rules;
    gint64 last_row;
    Instant begun_at;
};

void server_shortlist_free(ServerShortlist *list)
{
    if (list)
        g_tree_unref(list->names);
    g_free(list);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ServerShortlist, server_shortlist_free)

static gboolean add_found(Store *store, GTree *names, const char *sql, const SqlValue *values,
                          GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(store, sql, values, error);
    while (rows && sql_next(rows))
        g_tree_replace(names, g_strdup(sql_get_text(rows, 0)), NULL);
    return rows != NULL;
}

static gboolean add_by_evidence(Store *store, GTree *names, PolicyMinimum least, GError **error)
{
    TrustOrders too_low = trust_orders_below(least.least_trust);
    for (TierRisk tier = RISK_NONE; tier <= least.worst_tier; tier++) {
        if (tier == RISK_NONE && least.worst_tier < RISK_NOT_SCANNED)
            continue;
        g_autofree char *key =
            register_key("tier", tier == RISK_NONE ? "none" : tier_risk_names[tier]);
        if (!add_found(
                store, names, SERVERS_BY_KEY("k.key = $1 AND e.trust_order NOT BETWEEN $2 AND $3"),
                SQL_VALUES(sql_text(key), sql_integer(too_low.first), sql_integer(too_low.last)),
                error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_by_id(Store *store, GTree *names, const char *id, GError **error)
{
    return add_found(store, names, SERVERS_OF("entries e", "e.id = $1"), SQL_VALUES(sql_text(id)),
                     error);
}

static gboolean add_by_key(Store *store, GTree *names, const char *key, GError **error)
{
    g_autofree char *stored = stored_key(key);
    return add_found(store, names, SERVERS_BY_KEY("k.key = $1"), SQL_VALUES(sql_text(stored)),
                     error);
}

/* Those with an address that has `host` anywhere in it, in either of its spellings. */
static gboolean add_by_host(Store *store, GTree *names, const char *host, GError **error)
{
    g_autofree char *unicode = g_hostname_to_unicode(host);
    return add_found(
        store, names,
        SERVERS_BY_KEY("k.key > 'url:' AND k.key < 'url;' AND (k.key LIKE '%' || $1 || '%'"
                       " OR k.key LIKE '%' || $2 || '%')"),
        SQL_VALUES(sql_text(host), sql_text(unicode)), error);
}

static gboolean add_by_scope(Store *store, GTree *names, const char *key, GError **error)
{
    const char *value = strchr(key, ':') ? strchr(key, ':') + 1 : key;
    if (g_str_has_prefix(key, KEY_ID))
        return add_by_id(store, names, value, error);
    if (g_str_has_prefix(key, KEY_HOST) || g_str_has_prefix(key, KEY_DOMAIN))
        return add_by_host(store, names, value, error);
    g_autofree char *on_pypi = g_str_has_prefix(key, "pypi:") ? key_for_pypi(value) : NULL;
    return add_by_key(store, names, on_pypi ? on_pypi : key, error);
}

static gboolean add_allowed(Store *store, GTree *names, const DecisionBook *book, GError **error)
{
    const GPtrArray *decisions = decision_book_all(book);
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = decisions->pdata[i];
        for (guint j = 0; !decision->is_block && j < decision->scopes->len; j++)
            if (!add_by_scope(store, names, g_array_index(decision->scopes, Naming, j).key, error))
                return FALSE;
    }
    return TRUE;
}

/* A waiver names an id or a server, in any letter case. */
static gboolean add_waived(Store *store, GTree *names, const GPtrArray *waivers, GError **error)
{
    g_autoptr(json_t) servers = json_array();
    for (guint i = 0; i < waivers->len; i++) {
        g_autofree char *target = g_ascii_strdown(((const Waiver *)waivers->pdata[i])->target, -1);
        if (strchr(target, '/'))
            json_array_append_new(servers, json_text(target));
        else if (!add_by_id(store, names, target, error))
            return FALSE;
    }
    g_autofree char *list = json_write(servers, JSON_STYLE_COMPACT);
    return json_array_size(servers) == 0 ||
           add_found(
               store, names,
               SQL_IN_LIST(store, "SELECT name FROM server_versions WHERE lower(name)", "TEXT", ""),
               SQL_VALUES(sql_text(list)), error);
}

static ServerShortlist *shortlist_new(Store *store, const Policy *policy, GError **error)
{
    g_autoptr(ServerShortlist) list = g_new0(ServerShortlist, 1);
    list->names = text_map_new(NULL);
    return add_by_evidence(store, list->names, policy_minimum_for_servers(policy), error) &&
                   add_allowed(store, list->names, policy->decisions, error) &&
                   add_waived(store, list->names, policy->waivers, error)
               ? g_steal_pointer(&list)
               : NULL;
}

ServerShortlist *server_shortlist(Store *store, const Policy *policy, const Digest *text,
                                  Instant now, GError **error)
{
    StorePlace place;
    if (!changes_place(store, &place, error))
        return NULL;
    g_autofree char *both = g_strconcat(text->hex, place.shared.hex, NULL);
    Digest rules = digest_text(both);
    ServerShortlist *list = store->shortlist;
    if (!list || !text_equal(list->rules.hex, rules.hex) || place.last_row < list->last_row ||
        place.last_row - list->last_row > MOST_ROWS_FOLLOWED ||
        ABS(now - list->begun_at) >= REFUSAL_KEPT_SECONDS) {
        server_shortlist_free(list);
        if (!(list = store->shortlist = shortlist_new(store, policy, error)))
            return NULL;
        *list = (ServerShortlist){list->names, rules, place.last_row, now};
    }
    if (place.last_row > list->last_row &&
        !add_found(store, list->names, SERVERS_OF("entries e", "e.last_row > $1"),
                   SQL_VALUES(sql_integer(list->last_row)), error))
        return NULL;
    list->last_row = place.last_row;
    return list;
}

void server_shortlist_drop(ServerShortlist *list, const char *name)
{
    g_tree_remove(list->names, name);
}

const char *server_shortlist_from(const ServerShortlist *list, const char *name,
                                  gboolean is_exclusive)
{
    GTreeNode *node = is_exclusive ? g_tree_upper_bound(list->names, name)
                                   : g_tree_lower_bound(list->names, name);
    return node ? g_tree_node_key(node) : NULL;
}
