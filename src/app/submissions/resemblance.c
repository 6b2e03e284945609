#include "app/submissions/resemblance.h"

#include "app/ledger.h"
#include "base/text.h"
#include "rules/identity.h"
#include "rules/lifecycle.h"
#include "rules/submissions/lookalike.h"
#include "rules/submissions/similar_names.h"
#include "store/entry_store.h"
#include "store/submission_store.h"

#define MAX_MATCHES 5
#define MAX_NAMESAKES 100

typedef struct {
    const json_t *claims;
    const char *skeleton;
    const Entry *own;
    json_t *matches;
} Search;

gboolean resemblance_may_change(const json_t *changes)
{
    return json_object_get(changes, "name") || json_object_get(changes, "repo") ||
           json_object_get(changes, "npm_package") || json_object_get(changes, "pypi_package");
}

static gboolean is_matched(const Search *search, const Entry *other)
{
    for (size_t i = 0; i < json_array_size(search->matches); i++)
        if (text_equal(member_text(json_array_get(search->matches, i), "id"), other->id))
            return TRUE;
    return FALSE;
}

static void compare_with(Search *search, const Entry *other)
{
    gint64 own_row = search->own ? search->own->first_row : G_MAXINT64;
    /* An original does not become a look-alike of its own copy. */
    gboolean is_later_copy = other->first_row > own_row && lookalike_has_matches(other);
    if (other->first_row == own_row || is_later_copy || !entry_is_public(other) ||
        is_matched(search, other) || json_array_size(search->matches) == MAX_MATCHES)
        return;

    json_t *match = lookalike_match(search->claims, search->skeleton, other);
    if (match)
        json_array_append_new(search->matches, match);
}

static gboolean search_source(Store *store, Search *search, const char *field,
                              char *(*make_key)(const char *), GError **error)
{
    if (!member_text(search->claims, field))
        return TRUE;
    g_autofree char *key = make_key(member_text(search->claims, field));
    g_autoptr(GPtrArray) owners = entry_store_find(store, key, NULL, error);
    for (guint i = 0; owners && i < owners->len; i++)
        compare_with(search, owners->pdata[i]);
    return owners != NULL;
}

static gboolean search_names(Store *store, Search *search, GError **error)
{
    g_auto(GStrv) ids =
        public_ids_by_name(store, name_looks_like, search->skeleton, MAX_NAMESAKES, error);
    for (char **id = ids; id && *id; id++) {
        g_autoptr(Entry) other = NULL;
        if (!entry_store_get(store, *id, &other, error))
            return FALSE;
        if (other)
            compare_with(search, other);
    }
    return ids != NULL;
}

json_t *resemblance_search(App *app, const json_t *claims, const Entry *own, GError **error)
{
    g_autofree char *skeleton = name_skeleton(member_text(claims, "name"));
    g_autoptr(json_t) matches = json_array();
    Search search = {claims, skeleton, own, matches};
    if (!search_names(app->store, &search, error) ||
        !search_source(app->store, &search, "repo", key_for_repo, error) ||
        !search_source(app->store, &search, "npm_package", key_for_npm, error) ||
        !search_source(app->store, &search, "pypi_package", key_for_pypi, error))
        return NULL;
    return g_steal_pointer(&matches);
}

gboolean resemblance_record(App *app, Entry *entry, json_t *matches, GError **error)
{
    g_autoptr(json_t) recorded = lookalike_matches(entry);
    if (json_same(recorded, json_array_size(matches) > 0 ? matches : NULL))
        return TRUE;
    g_autoptr(json_t) body = json_pack("{s:O}", "matches", matches);
    return ledger_append(app, entry, &(Row){ROW_OBSERVATION, TOPIC_LOOKALIKE, "assay", body},
                         error);
}
