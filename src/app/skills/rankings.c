#include "app/skills/rankings.h"

#include "app/paging.h"
#include "app/search.h"
#include "base/message.h"
#include "base/text.h"
#include "rules/skills/ranking.h"
#include "store/publication_store.h"
#include "store/ranking_store.h"

#include <string.h>

enum {
    MATCHES_SHOWN = 5
};

static json_t *unavailable(const App *app, const char *reason)
{
    RuleContext context = app_rule_context(app);
    json_t *ranking = ranking_freshness(INSTANT_UNKNOWN, &context);
    json_object_update_new(ranking, json_pack("{s:n, s:b, s:s, s:n, s:n, s:i, s:[]}", "id",
                                              "archived", FALSE, "reason", reason, "digest",
                                              "proof", "withheld", 0, "entries"));
    return ranking;
}

/* `head` is as ranking_store_heads() gives it. */
static json_t *describe_head(const App *app, const json_t *head)
{
    RuleContext context = app_rule_context(app);
    Instant generated_at = member_instant(head, "generated_at");
    Instant superseded_at = member_instant(head, "superseded_at");
    json_t *ranking = ranking_freshness(generated_at, &context);
    member_set(ranking, "id", json_incref(member_get(head, "id")));
    member_set(ranking, "archived", json_boolean(superseded_at != INSTANT_UNKNOWN));
    if (superseded_at != INSTANT_UNKNOWN) {
        context.now = superseded_at;
        g_autoptr(json_t) then = ranking_freshness(generated_at, &context);
        member_set(ranking, "superseded_at", json_instant(superseded_at));
        member_set_text(ranking, "state_when_superseded", member_text(then, "state"));
    }
    return ranking;
}

/* Completes the proof, and gives the public entries; NULL when a document is not as it was. */
static json_t *checked_entries(const json_t *places, json_t *proof)
{
    g_autoptr(json_t) entries = json_array();
    member_set(proof, "entry_digests", json_array());
    for (size_t i = 0; i < json_array_size(places); i++) {
        const json_t *place = json_array_get(places, i);
        json_t *document = member_get(place, "document");
        json_array_append(member_get(proof, "entry_digests"), member_get(place, "digest"));
        if (!member_is_true(place, "is_public"))
            continue;
        if (!text_equal(digest_json(document).hex, member_text(place, "digest")))
            return NULL;
        json_t *entry = json_pack("{s:I}", "rank", (json_int_t)i + 1);
        json_object_update(entry, document);
        json_array_append_new(entries, entry);
    }
    return g_steal_pointer(&entries);
}

static json_t *load(App *app, const json_t *head, GError **error)
{
    gint64 id = member_integer(head, "id", 0);
    g_autoptr(json_t) publication = NULL;
    g_autoptr(json_t) places = ranking_store_places(app->store, id, error);
    if (!places || !publication_get(app->store, id, &publication, error))
        return NULL;

    g_autoptr(json_t) proof = json_copy(member_get(head, "proof"));
    g_autoptr(json_t) entries = checked_entries(places, proof);
    const char *signed_digest =
        member_text(member_get(member_get(publication, "manifest"), "ranking"), "digest");
    if (!entries || !text_equal(digest_json(proof).hex, signed_digest) ||
        member_instant(proof, "generated_at") != member_instant(head, "generated_at"))
        return unavailable(app, "The stored ranking does not match the digest that was published.");

    json_t *ranking = describe_head(app, head);
    member_set_text(ranking, "digest", signed_digest);
    member_set(ranking, "withheld",
               json_integer((json_int_t)(json_array_size(places) - json_array_size(entries))));
    json_object_set(ranking, "entries", entries);
    json_object_set(ranking, "proof", proof);
    return ranking;
}

json_t *ranking_live(App *app, GError **error)
{
    g_autoptr(json_t) heads = ranking_store_heads(app->store, G_MAXINT64, NULL, 1, error);
    if (!heads)
        return NULL;
    return json_array_size(heads) > 0
               ? load(app, json_array_get(heads, 0), error)
               : unavailable(app,
                             N_("There is no ranking yet: too few skills are ready to be ranked."));
}

json_t *ranking_by_id(App *app, gint64 id, GError **error)
{
    g_autoptr(json_t) heads = ranking_store_heads(app->store, id, NULL, 1, error);
    if (!heads)
        return NULL;
    if (member_integer(json_array_get(heads, 0), "id", -1) != id)
        return fail_null_with(error, ERROR_NOT_FOUND,
                              message_new(N_("[no_ranking] there is no ranking %ld"), (long)id));
    return load(app, json_array_get(heads, 0), error);
}

json_t *rankings_list(App *app, const char *text, const char *cursor, int limit, GError **error)
{
    gint64 newest = G_MAXINT64;
    EntryQuery search = {.text = text, .kind = KIND_SKILL, .sort = SORT_MATCH};
    if (!paging_read_number(cursor, &newest, error) ||
        !search_prepare(app, app->store, &search, error))
        return NULL;
    g_autoptr(json_t) heads =
        ranking_store_heads(app->store, newest, search.text ? &search : NULL, limit + 1, error);
    if (!heads)
        return NULL;

    g_autoptr(json_t) list = json_pack("{s:[], s:n}", "rankings", "next_cursor");
    for (size_t i = 0; i < json_array_size(heads); i++) {
        const json_t *head = json_array_get(heads, i);
        gint64 id = member_integer(head, "id", 0);
        if (i == (size_t)limit) {
            member_set_printf(list, "next_cursor", "%" G_GINT64_FORMAT, id);
            break;
        }
        json_t *matches = search.text
                              ? ranking_store_matches(app->store, id, &search, MATCHES_SHOWN, error)
                              : json_array();
        if (!matches)
            return NULL;
        json_t *ranking = describe_head(app, head);
        member_set(ranking, "entry_count", json_incref(member_get(head, "entry_count")));
        member_set(ranking, "matches", matches);
        json_array_append_new(member_get(list, "rankings"), ranking);
    }
    return g_steal_pointer(&list);
}

/* As a set. The caller unrefs. */
static json_t *ids_found(App *app, const json_t *ranking, const EntryQuery *search, GError **error)
{
    g_autoptr(json_t) matches = ranking_store_matches(app->store, member_integer(ranking, "id", 0),
                                                      search, G_MAXINT, error);
    json_t *ids = matches ? json_object() : NULL;
    for (size_t i = 0; i < json_array_size(matches); i++)
        json_object_set_new(ids, member_text(json_array_get(matches, i), "id"), json_true());
    return ids;
}

gboolean ranking_filter(App *app, json_t *ranking, const char *text, const char *category,
                        GError **error)
{
    EntryQuery search = {.text = text, .kind = KIND_SKILL, .sort = SORT_MATCH};
    g_autoptr(json_t) found = NULL;
    if (!search_prepare(app, app->store, &search, error) ||
        (search.text && !(found = ids_found(app, ranking, &search, error))))
        return FALSE;
    const json_t *entries = member_get(ranking, "entries");
    json_t *kept = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        if ((!category || text_equal(category, member_text(entry, "category"))) &&
            (!found || member_is_true(found, member_text(entry, "id"))))
            json_array_append(kept, entry);
    }
    member_set(ranking, "entries", kept);
    return TRUE;
}
