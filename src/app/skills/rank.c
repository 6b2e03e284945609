#include "app/skills/rank.h"

#include "app/find.h"
#include "app/publish.h"
#include "app/skills/ranking_audit.h"
#include "app/skills/usage.h"
#include "base/text.h"
#include "rules/fold.h"
#include "rules/skills/ranking.h"
#include "rules/skills/skill_state.h"
#include "store/entry_query.h"
#include "store/ranking_store.h"
#include "store/usage_store.h"

typedef struct {
    Ranker *ranker;
    const json_t *waiting_usage;
    Instant now;
} Gathering;

static gboolean add_skill(Entry *entry, gpointer data, GError **error G_GNUC_UNUSED)
{
    const Gathering *gathering = data;
    const json_t *days = member_get(gathering->waiting_usage, entry->id);
    for (size_t i = 0; i < json_array_size(days); i++) {
        Row row = {ROW_OBSERVATION,         TOPIC_USAGE,     "visitors",
                   json_array_get(days, i), entry->last_row, gathering->now};
        entry_apply(entry, &row, NULL);
    }
    ranker_add(gathering->ranker, entry);
    return TRUE;
}

static Ranker *rank_store(Store *store, const RuleContext *context, const json_t *waiting_usage,
                          GError **error)
{
    g_autoptr(Ranker) ranker = ranker_new(context);
    Gathering gathering = {ranker, waiting_usage, context->now};
    EntryQuery query = {.kind = KIND_SKILL, .sort = SORT_ID};
    return entry_query_each(store, &query, add_skill, &gathering, error) ? g_steal_pointer(&ranker)
                                                                         : NULL;
}

json_t *rank_skills(App *app, GError **error)
{
    g_autoptr(Store) past = NULL;
    if (!find_past_store(app, &past, error))
        return NULL;
    Store *store = past ? past : app->store;
    RuleContext context = app_rule_context(app);
    g_autoptr(Transaction) transaction = store_begin_read(store, error);
    g_autoptr(json_t) waiting = transaction ? usage_store_waiting(store, error) : NULL;
    g_autoptr(Ranker) ranker = waiting ? rank_store(store, &context, waiting, error) : NULL;
    return ranker ? json_pack("{s:o, s:o}", "gate", ranker_readiness(ranker), "entries",
                              ranker_skills(ranker))
                  : NULL;
}

static gboolean publish_ranking(App *app, gint64 number, Instant now, json_t *manifest,
                                GError **error)
{
    RuleContext context = {now, app->settings};
    g_autoptr(Ranker) ranker =
        usage_record(app, error) ? rank_store(app->store, &context, NULL, error) : NULL;
    if (!ranker)
        return FALSE;
    g_autoptr(json_t) readiness = ranker_readiness(ranker);
    if (member_integer(readiness, "skills", 0) == 0)
        return TRUE;

    gint64 eligible = member_integer(readiness, "eligible", 0),
           required = member_integer(readiness, "required", 0);
    json_t *ranking =
        json_pack("{s:b, s:I, s:I, s:n}", "live", member_is_true(readiness, "passed"), "eligible",
                  (json_int_t)eligible, "required", (json_int_t)required, "digest");
    member_set(manifest, "ranking", ranking);
    if (!member_is_true(readiness, "passed")) {
        member_set_printf(
            ranking, "summary",
            "No new ranking of skills: %s are eligible and %s are needed. `assay rank` says why.",
            text_count(eligible).text, text_count(required).text);
        return TRUE;
    }
    g_autoptr(json_t) places = ranker_places(ranker);
    g_autoptr(json_t) proof = ranking_proof(number, &context, places);
    member_set_text(ranking, "digest", digest_json(proof).hex);
    member_set_printf(ranking, "summary", "The ranking of skills is Live, with %s entries.",
                      text_count((gint64)json_array_size(places)).text);
    return ranking_store_put(app->store, proof, places, error);
}

const PublishStep ranking_step = {publish_ranking, ranking_audit};
