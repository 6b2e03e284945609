#include "app/attestations/issue.h"
#include "app/find.h"
#include "app/ledger.h"
#include "app/reviews/draft.h"
#include "app/reviews/versions.h"
#include "base/text.h"
#include "formats/reviews/schema_check.h"
#include "formats/reviews/scorecard_file.h"
#include "formats/text_file.h"
#include "rules/reviews/known_checks.h"
#include "rules/reviews/review_axis.h"
#include "rules/reviews/scorecard.h"
#include "store/reviews/review_store.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    MAX_WEIGHTS_BYTES = 1 << 20
};
#define MAX_WEIGHT 1e9

/* No message here may quote the file, not even a parser's. */
static gboolean read_weights(const App *app, json_t **weights, GError **error)
{
    const char *named = settings_text(app->settings, "reviews.weights_file");
    g_autofree char *path = named ? g_strdup(named) : app_path(app, "review-weights.json");
    if (!named && !g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autofree char *text = text_file_read(path, MAX_WEIGHTS_BYTES, error);
    if (!text)
        return FALSE;
    *weights = json_parse(text, -1, NULL);
    gboolean is_valid = json_is_object(*weights);
    const char *id;
    json_t *weight;
    json_object_foreach(*weights, id, weight)
        is_valid &= json_is_number(weight) && json_number_value(weight) >= 0 &&
                    json_number_value(weight) <= MAX_WEIGHT;
    return is_valid ||
           fail(error, ERROR_INPUT,
                "%s: must be a JSON object that gives each check id a number from 0 to %g", path,
                MAX_WEIGHT);
}

static gboolean check_left_to_assay(const json_t *edited, GError **error)
{
    static const struct {
        const char *member, *cause;
    } reserved[] = {
        {"behavioral_metrics", "only `assay review run` fills it"},
        {"safety_probe", "only `assay review probe` fills it"},
        {"evidence", "only `assay review attach` fills it"},
        {"weights", "weights are private, and belong in the weights file"},
        {SCORECARD_IMPORT_MEMBER, "only imported reviews have it"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++)
        if (member_get(edited, reserved[i].member))
            return fail(error, ERROR_INPUT, "$.%s: remove it; %s", reserved[i].member,
                        reserved[i].cause);

    const json_t *checklist = member_get(edited, "checklist");
    for (size_t i = 0; i < json_array_size(checklist); i++)
        if (member_get(json_array_get(checklist, i), "weight"))
            return fail(error, ERROR_INPUT,
                        "$.checklist[%zu].weight: remove it; weights are private, and belong in "
                        "the weights file",
                        i);
    return TRUE;
}

/* As the published schema, except that the score may still be open. */
static gboolean check_edited(const json_t *edited, const char *id, GError **error)
{
    g_autoptr(json_t) schema = schema_load(SCORECARD_SCHEMA);
    g_autoptr(json_t) scored = json_copy((json_t *)edited);
    if (json_is_object(scored) && !member_get(scored, "score")) {
        member_set(scored, "score", json_integer(0));
        member_set(scored, "tier", NULL);
    }
    return scorecard_check(schema, scored, error) &&
           (text_equal(member_text(edited, "slug"), id) ||
            fail(error, ERROR_INPUT, "$.slug: must stay '%s'", id)) &&
           check_left_to_assay(edited, error);
}

static json_t *read_edited(const App *app, const char *id, GError **error)
{
    g_autofree char *path = draft_path(app, id);
    g_autofree char *text = text_file_read(path, MAX_SCORECARD_BYTES, error);
    if (!text)
        return NULL;
    g_autoptr(json_t) edited = json_parse(text, -1, error);
    if (edited && check_edited(edited, id, error))
        return g_steal_pointer(&edited);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

static json_t *list_member(json_t *object, const char *key)
{
    if (!member_get(object, key))
        member_set(object, key, json_array());
    return member_get(object, key);
}

static void add_gathered(const App *app, json_t *scorecard, const json_t *gathered)
{
    json_t *checklist = list_member(scorecard, "checklist");
    json_array_extend(checklist, member_get(gathered, "task_checks"));
    json_t *probe = member_get(gathered, "safety_probe");
    if (probe && !member_get(probe, "resistance_rate")) {
        json_t *untested =
            check_new("safety_probe", NULL, FALSE, member_instant(probe, "tested_at"));
        member_set_text(untested, "source", "safety probe");
        json_array_append_new(checklist, untested);
    }
    member_set(scorecard, "safety_probe", json_or_null(probe));
    member_set(scorecard, "behavioral_metrics",
               json_or_null(member_get(gathered, "behavioral_metrics")));

    if (member_get(scorecard, "behavioral_metrics")) {
        g_autoptr(json_t) shown = json_pack("{s:{s:b, s:b}}", "agent_relevance", "has_mcp", TRUE,
                                            "behavioral_testable", TRUE);
        json_object_update_recursive(scorecard, shown);
    }

    json_t *evidence = json_deep_copy(member_get(gathered, "evidence"));
    member_set(scorecard, "evidence", evidence);
    for (size_t i = 0; i < json_array_size(evidence); i++) {
        json_t *item = json_array_get(evidence, i);
        for (json_t *file = item; file; file = member_get(file, "sidecar")) {
            g_autofree char *name =
                g_strconcat("/", member_text(file, "sha256"), member_text(file, "extension"), NULL);
            g_autofree char *url =
                app_entry_url(app, "/data/evidence/", member_text(scorecard, "slug"), name);
            member_set_text(file, "url", url);
            json_object_del(file, "extension");
        }
        json_array_append(list_member(scorecard, "evidence_urls"), member_get(item, "url"));
    }
}

static gboolean add_score(const App *app, json_t *scorecard, GError **error)
{
    const json_t *checklist = member_get(scorecard, "checklist");
    if (!schema_check_unique_ids(checklist, "$.checklist", error))
        return FALSE;
    member_set_text(scorecard, "confidence",
                    scorecard_confidence(checklist, member_text(scorecard, "confidence")));
    member_set_text(scorecard, "scored_by",
                    member_get(scorecard, "score") ? "reviewer" : "checklist");

    if (!member_get(scorecard, "score")) {
        g_autoptr(json_t) weights = NULL;
        int computed = 0;
        if (!read_weights(app, &weights, error))
            return FALSE;
        if (!scorecard_weighted_score(checklist, weights, &computed))
            return TRUE;
        member_set(scorecard, "score", json_integer(computed));
    }
    double score = member_number(scorecard, "score", 0);
    const char *claimed = member_text(scorecard, "tier");
    if (claimed && !text_equal(claimed, scorecard_tier(score)))
        return fail(error, ERROR_INPUT, "$.tier: the checklist gives %g, which is %s, not %s",
                    score, scorecard_tier(score), claimed);
    member_set_text(scorecard, "tier", scorecard_tier(score));
    return TRUE;
}

static void default_text(json_t *object, const char *key, const char *text)
{
    if (text_is_empty(member_text(object, key)))
        member_set_text(object, key, text);
}

static void default_date(json_t *object, const char *key, Instant instant)
{
    g_autofree char *date = g_strndup(instant_rfc3339(instant).text, strlen("2026-05-03"));
    default_text(object, key, date);
}

static void add_provenance(const App *app, json_t *scorecard, const char *id, gint64 version)
{
    Instant now = app_now(app);
    json_t *opinion = member_get(scorecard, "hlido_opinion");
    if (opinion) {
        default_text(opinion, "voice", app->operator_name);
        default_date(opinion, "as_of", now);
    }
    default_text(scorecard, "run_at", instant_rfc3339(now).text);
    default_date(scorecard, "staleness_after", now + REVIEW_FRESH_DAYS * DAY_SECONDS);
    default_text(scorecard, "next_review_due_at", member_text(scorecard, "staleness_after"));

    g_autofree char *suffix = g_strdup_printf("/%" G_GINT64_FORMAT ".json", version);
    g_autofree char *attestation = app_entry_url(app, "/data/attestations/", id, suffix);
    g_autofree char *methodology = g_strconcat(app_site_url(app), "/methodology#reviews", NULL);
    member_set_text(scorecard, "schema_version", SCORECARD_SCHEMA_VERSION);
    member_set_text(scorecard, "publisher", settings_text(app->settings, "site.name"));
    member_set_printf(scorecard, "run_id", "%s-%" G_GINT64_FORMAT, id, version);
    member_set_text(scorecard, "attestation_url", attestation);
    member_set_text(scorecard, "methodology_version", REVIEW_METHOD_VERSION);
    member_set_text(scorecard, "methodology_url", methodology);
}

static json_t *assemble(App *app, const Entry *entry, gint64 *version, GError **error)
{
    g_autoptr(json_t) gathered = draft_gathered(app, entry->id, error);
    g_autoptr(json_t) versions = gathered ? review_versions(app, entry, version, error) : NULL;
    g_autoptr(json_t) scorecard = versions ? read_edited(app, entry->id, error) : NULL;
    if (!scorecard)
        return NULL;
    add_gathered(app, scorecard, gathered);
    add_provenance(app, scorecard, entry->id, *version);
    scorecard_fill(scorecard);
    return add_score(app, scorecard, error) ? g_steal_pointer(&scorecard) : NULL;
}

json_t *draft_scorecard(App *app, const Entry *entry, GError **error)
{
    gint64 version = 0;
    return assemble(app, entry, &version, error);
}

static gboolean check_complete(const App *app, const json_t *scorecard, GError **error)
{
    g_autoptr(json_t) gaps = scorecard_gaps(scorecard);
    if (scorecard_stale_at(scorecard) <= app_now(app))
        json_array_append_new(gaps, json_string("$.staleness_after: has already passed"));
    g_autofree char *listed = json_list_join(gaps, "; ");
    return json_array_size(gaps) == 0 ||
           fail(error, ERROR_CONFLICT, "the review is not ready: %s", listed);
}

static json_t *files_of(const json_t *scorecard)
{
    const json_t *evidence = member_get(scorecard, "evidence");
    json_t *files = json_array();
    for (size_t i = 0; i < json_array_size(evidence); i++)
        for (json_t *file = json_array_get(evidence, i); file; file = member_get(file, "sidecar"))
            json_array_append_new(files,
                                  json_pack("{s:s, s:s}", "sha256", member_text(file, "sha256"),
                                            "media_type", member_text(file, "media_type")));
    return files;
}

static gboolean record_version(App *app, Entry *entry, const json_t *scorecard, gint64 version,
                               GError **error)
{
    Digest digest;
    if (!document_put(app, scorecard, &digest, error))
        return FALSE;
    g_autoptr(json_t) body = review_row_body(scorecard, digest.hex, version, app_now(app));
    g_autoptr(json_t) envelope = attest_new_review(app, entry, scorecard, body, error);
    if (!envelope || !document_put(app, envelope, &digest, error))
        return FALSE;
    member_set(body, "files", files_of(scorecard));
    member_set_text(body, "attestation", digest.hex);
    Row row = {ROW_OBSERVATION, TOPIC_REVIEW, app->operator_name, body};
    return ledger_append(app, entry, &row, error);
}

json_t *draft_publish(App *app, const char *reference, gboolean dry_run, GError **error)
{
    gint64 version = 0;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(Entry) entry = transaction ? find_entry(app, reference, error) : NULL;
    g_autoptr(json_t) scorecard = entry ? assemble(app, entry, &version, error) : NULL;
    if (!scorecard || !check_complete(app, scorecard, error))
        return NULL;
    if (dry_run)
        return g_steal_pointer(&scorecard);

    if (!record_version(app, entry, scorecard, version, error) ||
        !draft_store_put(app->store, entry->id, NULL, error) ||
        !transaction_commit(transaction, error))
        return NULL;
    return g_steal_pointer(&scorecard);
}

void draft_remove_file(const App *app, const json_t *scorecard)
{
    g_autofree char *path = draft_path(app, member_text(scorecard, "slug"));
    g_unlink(path);
}
