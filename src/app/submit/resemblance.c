#include "app/submit/resemblance.h"

#include "app/ledger.h"
#include "rules/submission/lookalike.h"
#include "store/entry_query.h"

#define MAX_MATCHES 5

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

static gboolean compare_with(Entry *other, gpointer data, G_GNUC_UNUSED GError **error)
{
    Search *search = data;
    gint64 own_row = search->own ? search->own->first_row : G_MAXINT64;
    /* An original does not become a look-alike of its own copy. */
    gboolean is_later_copy = other->first_row > own_row && lookalike_matches(other);
    if (other->first_row == own_row || is_later_copy ||
        json_array_size(search->matches) == MAX_MATCHES)
        return TRUE;

    json_t *match = lookalike_match(search->claims, search->skeleton, other);
    if (match)
        json_array_append_new(search->matches, match);
    return TRUE;
}

json_t *resemblance_search(App *app, const json_t *claims, const Entry *own, GError **error)
{
    g_autofree char *skeleton = name_skeleton(member_text(claims, "name"));
    g_autoptr(json_t) matches = json_array();
    Search search = {claims, skeleton, own, matches};
    if (!entry_query_each(app->store, &(EntryQuery){.sort = SORT_TRUST}, compare_with, &search,
                          error))
        return NULL;
    return g_steal_pointer(&matches);
}

gboolean resemblance_record(App *app, Entry *entry, json_t *matches, GError **error)
{
    if (json_same(lookalike_matches(entry), json_array_size(matches) > 0 ? matches : NULL))
        return TRUE;
    g_autoptr(json_t) body = json_pack("{s:O}", "matches", matches);
    return ledger_append(app, entry, &(Row){ROW_OBSERVATION, TOPIC_LOOKALIKE, "assay", body},
                         error);
}
