#include "rules/company/decision.h"

#include "base/text.h"

struct DecisionBook {
    GPtrArray *all;
    GTree *by_number;
    GTree *by_key; /* of a list of Decision */
};

Decision *decision_new(gboolean is_block)
{
    Decision *decision = g_new(Decision, 1);
    *decision = (Decision){.is_block = is_block,
                           .at = INSTANT_UNKNOWN,
                           .expires_at = G_MAXINT64,
                           .scopes = namings_new(),
                           .releases = seen_releases_new(),
                           .accepted = json_array(),
                           .commands = json_array()};
    return decision;
}

void decision_free(Decision *decision)
{
    if (!decision)
        return;
    g_free(decision->made.by);
    g_free(decision->made.reason);
    g_free(decision->owner);
    g_free(decision->target);
    g_array_unref(decision->scopes);
    g_free(decision->instead);
    g_free(decision->digest);
    g_free(decision->details);
    g_free(decision->declared);
    g_array_unref(decision->releases);
    json_decref(decision->accepted);
    g_free(decision->name);
    g_free(decision->url);
    json_decref(decision->commands);
    g_free(decision);
}

static Decision *decision_from_json(const json_t *json, GError **error)
{
    const char *kind = member_text(json, "decision");
    g_autoptr(Decision) decision = decision_new(text_equal(kind, TOPIC_BLOCK));
    decision->number = member_integer(json, "number", 0);
    decision->at = member_instant(json, "at");
    if (member_get(json, "expires_at"))
        decision->expires_at = member_instant(json, "expires_at");
    decision->made =
        (Acceptance){g_strdup(member_text(json, "by")), g_strdup(member_text(json, "reason"))};
    decision->owner = g_strdup(member_text(json, "owner"));
    decision->target = g_strdup(member_text(json, "target"));
    decision->instead = g_strdup(member_text(json, "instead"));
    decision->digest = g_strdup(member_text(json, "digest"));
    decision->details = g_strdup(member_text(json, "details"));
    decision->declared = g_strdup(member_text(json, "declared"));
    seen_releases_add_json(decision->releases, member_get(json, "releases"));
    decision->name = g_strdup(member_text(json, "name"));
    decision->url = g_strdup(member_text(json, "url"));
    json_array_extend(decision->accepted, member_get(json, "accepted"));
    json_array_extend(decision->commands, member_get(json, "commands"));
    json_t *scope;
    size_t i;
    json_array_foreach(member_get(json, "covers"), i, scope)
        namings_add(decision->scopes, member_text(scope, "key"), member_text(scope, "versions"));
    if ((!decision->is_block && !text_equal(kind, TOPIC_ALLOW)) || decision->scopes->len == 0 ||
        !decision->target || !decision->made.reason || !decision->owner ||
        decision->expires_at == INSTANT_UNKNOWN)
        return fail_null(error, ERROR_UNAVAILABLE, "decision %" G_GINT64_FORMAT " cannot be read",
                         decision->number);
    return g_steal_pointer(&decision);
}

Decision *decision_of_row(const Row *row, GError **error)
{
    g_autoptr(json_t) json =
        json_pack("{s:I, s:s, s:s, s:o}", "number", (json_int_t)row->number, "decision", row->topic,
                  "by", row->actor, "at", json_instant(row->at));
    json_object_update_missing(json, row->body);
    return decision_from_json(json, error);
}

static json_t *expiry_json(const Decision *decision)
{
    return json_instant(decision->expires_at == G_MAXINT64 ? INSTANT_UNKNOWN
                                                           : decision->expires_at);
}

json_t *decision_json(const Decision *decision)
{
    json_t *covers = json_array();
    for (guint i = 0; i < decision->scopes->len; i++) {
        const Naming *scope = &g_array_index(decision->scopes, Naming, i);
        json_array_append_new(covers, json_pack("{s:o, s:o}", "key", json_text(scope->key),
                                                "versions", json_text(scope->versions)));
    }
    json_t *json = json_pack("{s:I, s:s}", "number", (json_int_t)decision->number, "decision",
                             decision->is_block ? TOPIC_BLOCK : TOPIC_ALLOW);
    member_set_text(json, "by", decision->made.by);
    member_set(json, "at", json_instant(decision->at));
    member_set_text(json, "target", decision->target);
    member_set(json, "covers", covers);
    member_set_text(json, "reason", decision->made.reason);
    member_set_text(json, "owner", decision->owner);
    member_set(json, "expires_at", expiry_json(decision));
    member_set_text(json, "instead", decision->instead);
    member_set_text(json, "digest", decision->digest);
    member_set_text(json, "details", decision->details);
    member_set_text(json, "declared", decision->declared);
    member_set(json, "releases", seen_releases_json(decision->releases));
    member_set(json, "accepted", json_deep_copy(decision->accepted));
    member_set_text(json, "name", decision->name);
    member_set_text(json, "url", decision->url);
    member_set(json, "commands", json_deep_copy(decision->commands));
    return json;
}

json_t *decision_brief(const Decision *decision)
{
    return json_pack("{s:I, s:s, s:s, s:s, s:s?, s:o}", "number", (json_int_t)decision->number,
                     "target", decision->target, "reason", decision->made.reason, "owner",
                     decision->owner, "instead", decision->instead, "expires_at",
                     expiry_json(decision));
}

json_t *decisions_json(const GPtrArray *decisions)
{
    json_t *list = json_array();
    for (guint i = 0; i < decisions->len; i++)
        json_array_append_new(list, decision_json(decisions->pdata[i]));
    return list;
}

gboolean decision_is_broad(const Decision *decision)
{
    const char *key = g_array_index(decision->scopes, Naming, 0).key;
    return g_str_has_prefix(key, KEY_HOST) || g_str_has_prefix(key, KEY_DOMAIN) ||
           (g_str_has_prefix(key, KEY_REPO) && !namings_find_kind(decision->scopes, KEY_ID));
}

static int compare_numbers(const void *a, const void *b)
{
    gint64 first = *(const gint64 *)a, second = *(const gint64 *)b;
    return (first > second) - (first < second);
}

static int compare_keys(const void *a, const void *b, G_GNUC_UNUSED gpointer data)
{
    return g_strcmp0(a, b);
}

DecisionBook *decision_book_new(void)
{
    DecisionBook *book = g_atomic_rc_box_new(DecisionBook);
    *book = (DecisionBook){
        g_ptr_array_new_with_free_func((GDestroyNotify)decision_free), g_tree_new(compare_numbers),
        g_tree_new_full(compare_keys, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
    return book;
}

DecisionBook *decision_book_ref(DecisionBook *book)
{
    return g_atomic_rc_box_acquire(book);
}

static void book_clear(gpointer data)
{
    DecisionBook *book = data;
    g_tree_unref(book->by_key);
    g_tree_unref(book->by_number);
    g_ptr_array_unref(book->all);
}

void decision_book_unref(DecisionBook *book)
{
    if (book)
        g_atomic_rc_box_release_full(book, book_clear);
}

/* Takes `decision`, which is NULL after an error. */
static gboolean take_one(DecisionBook *book, Decision *decision)
{
    if (!decision)
        return FALSE;
    g_ptr_array_add(book->all, decision);
    g_tree_insert(book->by_number, &decision->number, decision);
    for (guint i = 0; i < decision->scopes->len; i++) {
        char *key = g_array_index(decision->scopes, Naming, i).key;
        if (!g_tree_lookup(book->by_key, key))
            g_tree_insert(book->by_key, key, g_ptr_array_new());
        g_ptr_array_add(g_tree_lookup(book->by_key, key), decision);
    }
    return TRUE;
}

gboolean decision_book_take(DecisionBook *book, const json_t *list, GError **error)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!decision_book_get(book, member_integer(json_array_get(list, i), "number", 0)) &&
            !take_one(book, decision_from_json(json_array_get(list, i), error)))
            return FALSE;
    return TRUE;
}

DecisionBook *decision_book_fold(const GPtrArray *rows, GError **error)
{
    g_autoptr(GHashTable) ended = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        const char *member = row_is_about(row, TOPIC_UNDO) ? "row" : "replaces";
        g_hash_table_add(ended, GSIZE_TO_POINTER(member_integer(row->body, member, 0)));
    }
    g_autoptr(DecisionBook) book = decision_book_new();
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (row_is_about(row, TOPIC_UNDO) ||
            g_hash_table_contains(ended, GSIZE_TO_POINTER(row->number)))
            continue;
        if (!take_one(book, decision_of_row(row, error)))
            return NULL;
    }
    return g_steal_pointer(&book);
}

const GPtrArray *decision_book_all(const DecisionBook *book)
{
    return book->all;
}

const Decision *decision_book_get(const DecisionBook *book, gint64 number)
{
    return g_tree_lookup(book->by_number, &number);
}

static void gather(const DecisionBook *book, const GArray *names, GPtrArray *found)
{
    for (guint i = 0; book && names && i < names->len; i++) {
        const GPtrArray *list = g_tree_lookup(book->by_key, g_array_index(names, Naming, i).key);
        for (guint j = 0; list && j < list->len; j++)
            if (!g_ptr_array_find(found, list->pdata[j], NULL))
                g_ptr_array_add(found, list->pdata[j]);
    }
}

static int compare_newest_first(const void *a, const void *b)
{
    return compare_numbers(&(*(Decision *const *)b)->number, &(*(Decision *const *)a)->number);
}

GPtrArray *decision_book_find(const DecisionBook *book, const GArray *names, const GArray *more)
{
    GPtrArray *found = g_ptr_array_new();
    gather(book, names, found);
    gather(book, more, found);
    g_ptr_array_sort(found, compare_newest_first);
    return found;
}
