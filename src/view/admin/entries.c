#include "view/admin/entries.h"

#include "app/find.h"
#include "app/paging.h"
#include "app/submissions/updates.h"
#include "app/vouch.h"
#include "base/message.h"
#include "rules/battery/verification.h"
#include "rules/entry_document.h"
#include "rules/lifecycle.h"
#include "rules/submissions/domain.h"
#include "rules/trust.h"
#include "store/admin/dispute_store.h"
#include "view/history.h"
#include "view/reviews/review_list.h"

enum {
    DISPUTES_SHOWN = 20
};

static json_t *moves_from(State from)
{
    json_t *moves = json_array();
    for (size_t i = 0; i < lifecycle_move_count; i++)
        if (lifecycle_moves[i].from == from && !lifecycle_moves[i].is_automatic)
            json_array_append_new(moves, json_string(state_name(lifecycle_moves[i].to)));
    return moves;
}

static json_t *failed_checks(const Entry *entry)
{
    const json_t *run = verification_last_run(entry);
    const json_t *checks = member_get(run, "checks");
    json_t *failed = json_array();
    for (CheckId id = 0; id < MIN(CHECK_COUNT, json_array_size(checks)); id++) {
        if (run_result(run, id) != RESULT_FAIL)
            continue;
        json_t *check = json_pack("{s:s}", "title", battery_checks[id].title);
        member_set_message(check, "reason", member_message(json_array_get(checks, id), "reason"));
        json_array_append_new(failed, check);
    }
    return failed;
}

static json_t *brief_of(const Entry *entry)
{
    static const char *const claims[] = {"description", "repo",        "homepage",
                                         "endpoint",    "npm_package", "pypi_package"};
    g_autoptr(json_t) trust = trust_to_json(entry);
    json_t *brief = json_pack("{s:s, s:s, s:s}", "id", entry->id, "kind", entry_kind(entry), "name",
                              entry_name(entry));
    for (size_t i = 0; i < G_N_ELEMENTS(claims); i++)
        member_set_text(brief, claims[i], entry_claim(entry, claims[i]));
    member_set(brief, "repo_url", entry_repo_url(entry));
    member_set_text(brief, "domain", entry_claim(entry, CLAIM_DOMAIN));
    member_set_text(brief, "state", state_name(lifecycle_state(entry)));
    member_set(brief, "hidden", json_boolean(entry->hidden));
    member_set_text(brief, "hidden_via", entry->hidden_via);
    member_set(brief, "public", json_boolean(entry_is_public(entry)));
    member_set_text(brief, "admitted", admission_name(entry->admitted));
    member_set(brief, "added_at", json_instant(entry->added_at));
    member_set(brief, "warnings", entry_warnings(entry));
    member_set(brief, "failed_checks", failed_checks(entry));
    gboolean is_measured = entry_observed_at(entry) != INSTANT_UNKNOWN;
    member_set(brief, "trust_score", is_measured ? json_or_null(member_get(trust, "score")) : NULL);
    member_set(brief, "stars", json_or_null(entry->signals[SIGNAL_STARS].value));
    member_set(brief, "license", json_or_null(entry->signals[SIGNAL_LICENSE].value));
    member_set_text(brief, "claims_sha256", digest_json(entry->claims).hex);
    member_set(brief, "moves", moves_from(lifecycle_state(entry)));
    return brief;
}

json_t *admin_entries(App *app, EntryQuery query, const char *name, GError **error)
{
    g_autofree char *next = NULL;
    g_autoptr(GPtrArray) entries = entry_query_page(app->store, &query, &next, error);
    if (!entries)
        return NULL;
    json_t *briefs = json_array();
    for (guint i = 0; i < entries->len; i++)
        json_array_append_new(briefs, brief_of(entries->pdata[i]));
    return json_pack("{s:o, s:s?}", name, briefs, "next_cursor", next);
}

static json_t *page_of_history(App *app, const Entry *entry, const char *cursor, int limit,
                               GError **error)
{
    gint64 before = G_MAXINT64;
    if (!paging_read_number(cursor, &before, error))
        return NULL;
    gboolean has_more;
    HistoryPage wanted = {AUDIENCE_OPERATOR, before, (size_t)limit + 1};
    g_autoptr(json_t) rows = history_page(app, entry, &wanted, &has_more, error);
    if (!rows)
        return NULL;
    size_t i;
    json_t *row;
    json_array_foreach(rows, i, row) {
        gboolean is_retractable = member_integer(row, "row", 0) != entry->first_row &&
                                  !member_get(row, "retracted_by") &&
                                  g_strcmp0(member_text(row, "topic"), TOPIC_RETRACTION) != 0;
        member_set(row, "retractable", json_boolean(is_retractable));
    }
    return paging_cut("history", rows, limit, "row");
}

json_t *admin_entry(App *app, const char *reference, const char *cursor, int limit, GError **error)
{
    g_autoptr(Entry) entry = find_entry(app, reference, error);
    g_autoptr(json_t) history = entry ? page_of_history(app, entry, cursor, limit, error) : NULL;
    g_autoptr(json_t) reviews = history ? review_version_list(app, entry, error) : NULL;
    g_autoptr(json_t) disputes =
        reviews ? dispute_store_of_entry(app->store, entry->id, DISPUTES_SHOWN, error) : NULL;
    json_t *update = NULL;
    if (!disputes || !update_of_entry(app, entry, &update, error))
        return NULL;

    RuleContext context = app_rule_context(app);
    json_t *dossier = brief_of(entry);
    member_set(dossier, "entry", entry_document(entry, &context));
    member_set(dossier, "claims", json_incref(entry->claims));
    member_set(dossier, "has_links", json_boolean(entry->is_submission && entry_has_links(entry)));
    member_set(dossier, "link_confirmed", json_boolean(entry->link_confirmed));
    member_set(dossier, "update", update);
    member_set(dossier, "disputes", json_incref(disputes));
    member_set(dossier, "reviews", json_incref(reviews));
    json_object_update(dossier, history);
    return dossier;
}
