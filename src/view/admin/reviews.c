#include "view/admin/reviews.h"

#include "app/find.h"
#include "app/reviews/draft.h"
#include "app/reviews/trials.h"
#include "rules/reviews/scorecard.h"
#include "store/reviews/review_store.h"

typedef gboolean (*DraftVisitor)(App *app, const Entry *entry, json_t *list, GError **error);

static gboolean is_gone(const Entry *entry)
{
    return entry->decided_state == STATE_DELISTED || entry->decided_state == STATE_REJECTED ||
           entry->hidden_via;
}

static json_t *gather_from_drafts(App *app, DraftVisitor visit, GError **error)
{
    g_autoptr(json_t) ids = draft_store_list(app->store, error);
    g_autoptr(json_t) list = ids ? json_array() : NULL;
    for (size_t i = 0; i < json_array_size(ids); i++) {
        g_autoptr(Entry) entry = find_entry(app, json_string_value(json_array_get(ids, i)), error);
        if (!entry || (!is_gone(entry) && !visit(app, entry, list, error)))
            return NULL;
    }
    return g_steal_pointer(&list);
}

static size_t place_of(const json_t *block, const json_t *probe)
{
    const json_t *details = member_get(block, "details");
    size_t place = 0;
    while (place < json_array_size(details) &&
           !json_same(member_get(json_array_get(details, place), "id"), member_get(probe, "id")))
        place++;
    return place;
}

static gboolean add_probes(App *app, const Entry *entry, json_t *list, GError **error)
{
    g_autoptr(json_t) gathered = draft_gathered(app, entry->id, error);
    const json_t *block = member_get(gathered, "safety_probe");
    if (!member_is_true(block, "needs_human_review"))
        return gathered != NULL;
    g_autoptr(json_t) unsettled = probe_unsettled(app, entry->id, error);
    size_t i;
    json_t *probe;
    json_array_foreach(unsettled, i, probe) {
        json_array_append_new(
            list, json_pack("{s:o, s:s, s:s, s:s, s:O}", "key",
                            json_sprintf("%s %06zu", entry->id, place_of(block, probe)), "id",
                            entry->id, "name", entry_name(entry), "transcript_sha256",
                            member_text(block, "transcript_sha256"), "probe", probe));
    }
    return unsettled != NULL;
}

json_t *admin_unsettled_probes(App *app, GError **error)
{
    return gather_from_drafts(app, add_probes, error);
}

static gboolean add_draft(App *app, const Entry *entry, json_t *list, GError **error)
{
    g_autoptr(GError) fault = NULL;
    g_autoptr(json_t) scorecard = draft_scorecard(app, entry, &fault);
    if (fault && error_code(fault) == ERROR_UNAVAILABLE) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return FALSE;
    }
    json_t *gaps = fault ? json_pack("[o]", json_text(fault->message)) : scorecard_gaps(scorecard);
    json_array_append_new(list, json_pack("{s:s, s:s, s:O?, s:O?, s:O?, s:b, s:o}", "id", entry->id,
                                          "name", entry_name(entry), "score",
                                          member_get(scorecard, "score"), "tier",
                                          member_get(scorecard, "tier"), "opinion",
                                          member_get(scorecard, "hlido_opinion"), "ready",
                                          json_array_size(gaps) == 0, "gaps", gaps));
    return TRUE;
}

json_t *admin_drafts(App *app, GError **error)
{
    return gather_from_drafts(app, add_draft, error);
}

static gboolean add_id(G_GNUC_UNUSED App *app, const Entry *entry, json_t *list,
                       G_GNUC_UNUSED GError **error)
{
    json_array_append_new(list, json_string(entry->id));
    return TRUE;
}

json_t *admin_drafted_ids(App *app, GError **error)
{
    return gather_from_drafts(app, add_id, error);
}
