#include "rules/skills/ranking.h"

#include "base/text.h"
#include "rules/lifecycle.h"
#include "rules/skills/eligibility.h"
#include "rules/skills/heat.h"
#include "rules/skills/heat_axis.h"
#include "rules/skills/skill_state.h"
#include "rules/trust.h"

#include <string.h>

enum {
    MAX_SUGGESTIONS = 3
};

/* Looser settings, and how many skills they would make eligible. */
typedef struct {
    Requirements requirements;
    gint64 eligible;
} Alternative;

struct Ranker {
    RuleContext context;
    Requirements requirements;
    GPtrArray *skills;    /* of json_t */
    json_t *lacks;        /* by id */
    GArray *alternatives; /* the nearest to the settings first, which are themselves the first */
};

static void add_alternatives(Ranker *ranker, Requirements base)
{
    static const char *const common[] = {"en", "zh-Hans"};
    g_array_append_vals(ranker->alternatives, &(Alternative){base}, 1);
    for (guint i = 0; i < base.language_count + G_N_ELEMENTS(common); i++) {
        gboolean is_configured = i < base.language_count;
        const char *tag = is_configured ? base.languages[i] : common[i - base.language_count];
        if (is_configured ? base.language_count == 1
                          : text_position(tag, base.languages, base.language_count) >= 0)
            continue;
        Alternative single = {{{tag}, 1, base.min_quality, base.needs_source}};
        g_array_append_val(ranker->alternatives, single);
    }
}

Ranker *ranker_new(const RuleContext *context)
{
    Ranker *ranker = g_new(Ranker, 1);
    *ranker = (Ranker){*context, requirements_from(context->settings),
                       g_ptr_array_new_with_free_func((GDestroyNotify)json_decref), json_object(),
                       g_array_new(FALSE, FALSE, sizeof(Alternative))};
    Requirements looser = ranker->requirements;
    add_alternatives(ranker, looser);
    if (looser.needs_source) {
        looser.needs_source = FALSE;
        add_alternatives(ranker, looser);
    }
    return ranker;
}

void ranker_free(Ranker *ranker)
{
    if (!ranker)
        return;
    g_ptr_array_unref(ranker->skills);
    json_decref(ranker->lacks);
    g_array_unref(ranker->alternatives);
    g_free(ranker);
}

static json_t *texts_in_order(const Entry *entry, const Requirements *wanted)
{
    json_t *listed = json_array();
    for (guint i = 0; i < wanted->language_count; i++) {
        SkillText text = skill_text(entry, wanted->languages[i]);
        if (text.summary)
            json_array_append_new(listed,
                                  json_pack("{s:s, s:s?, s:s, s:b}", "language",
                                            wanted->languages[i], "title", text.title, "summary",
                                            text.summary, "machine_written", text.model != NULL));
    }
    return listed;
}

static json_t *skill_row(const Ranker *ranker, const Entry *entry)
{
    g_autoptr(json_t) heat = heat_document(entry, &ranker->context);
    json_t *row = json_pack("{s:s, s:s, s:o}", "id", entry->id, "name", entry_name(entry), "heat",
                            json_or_null(member_get(heat, "score")));
    members_copy(row, heat, "quality", "eligible", "lacks", "base", "breakdown", "risk_deduction",
                 "category");
    member_set_text(row, "repo", entry_claim(entry, "repo"));
    member_set_text(row, "content_digest", member_text(member_get(heat, "scan"), "digest"));
    member_set(row, "texts", texts_in_order(entry, &ranker->requirements));
    return row;
}

static void count_lacks(Ranker *ranker, const Entry *entry)
{
    g_autoptr(json_t) lacks = skill_lacks(entry, &ranker->requirements);
    for (size_t i = 0; i < json_array_size(lacks); i++) {
        json_t *lack = json_array_get(lacks, i);
        const char *id = member_text(lack, "id");
        gint64 count = member_integer(member_get(ranker->lacks, id), "count", 0);
        member_set(lack, "count", json_integer(count + 1));
        json_object_set(ranker->lacks, id, lack);
    }
}

void ranker_add(Ranker *ranker, const Entry *entry)
{
    if (!entry_is_skill(entry) || !entry_is_public(entry))
        return;
    g_ptr_array_add(ranker->skills, skill_row(ranker, entry));
    count_lacks(ranker, entry);
    for (guint i = 0; i < ranker->alternatives->len; i++) {
        Alternative *alternative = &g_array_index(ranker->alternatives, Alternative, i);
        alternative->eligible += skill_is_eligible(entry, &alternative->requirements);
    }
}

static int hottest_first(const void *left, const void *right)
{
    const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
    double difference = member_number(b, "heat", -1) - member_number(a, "heat", -1);
    if (difference != 0)
        return difference > 0 ? 1 : -1;
    return strcmp(member_text(a, "id"), member_text(b, "id"));
}

json_t *ranker_skills(Ranker *ranker)
{
    g_ptr_array_sort(ranker->skills, hottest_first);
    json_t *skills = json_array();
    for (guint i = 0; i < ranker->skills->len; i++)
        json_array_append(skills, ranker->skills->pdata[i]);
    return skills;
}

static gint64 required_entries(const RuleContext *context)
{
    return settings_integer(context->settings, "ranking.min_entries");
}

size_t ranker_capacity(const Ranker *ranker)
{
    return (size_t)MAX(required_entries(&ranker->context),
                       settings_integer(ranker->context.settings, "ranking.max_entries"));
}

json_t *ranker_places(Ranker *ranker)
{
    size_t most = ranker_capacity(ranker);
    g_autoptr(json_t) skills = ranker_skills(ranker);
    json_t *places = json_array();
    for (size_t i = 0; i < json_array_size(skills) && json_array_size(places) < most; i++) {
        json_t *skill = json_array_get(skills, i);
        if (!member_is_true(skill, "eligible"))
            continue;
        json_t *place = json_copy(skill);
        json_object_del(place, "lacks");
        json_array_append_new(places, place);
    }
    return places;
}

static json_t *language_list(const Requirements *requirements)
{
    json_t *languages = json_array();
    for (guint i = 0; i < requirements->language_count; i++)
        json_array_append_new(languages, json_string(requirements->languages[i]));
    return languages;
}

static json_t *suggestion_for(const Ranker *ranker, const Alternative *alternative)
{
    const Requirements *now = &ranker->requirements, *then = &alternative->requirements;
    json_t *settings = json_array();
    if (then->language_count != now->language_count ||
        !text_equal(then->languages[0], now->languages[0]))
        json_array_append_new(settings, json_sprintf("ranking.languages=%s", then->languages[0]));
    if (then->needs_source != now->needs_source)
        json_array_append_new(settings, json_string("ranking.require_source=false"));
    if (alternative->eligible < required_entries(&ranker->context))
        json_array_append_new(
            settings, json_sprintf("ranking.min_entries=%" G_GINT64_FORMAT, alternative->eligible));
    return json_pack("{s:o, s:I}", "settings", settings, "eligible",
                     (json_int_t)alternative->eligible);
}

/* A looser alternative is offered only if it ranks more skills than the nearer ones. */
static json_t *suggestions_of(const Ranker *ranker)
{
    json_t *suggestions = json_array();
    gint64 best = 0;
    for (guint i = 0; i < ranker->alternatives->len && best < required_entries(&ranker->context);
         i++) {
        const Alternative *alternative = &g_array_index(ranker->alternatives, Alternative, i);
        if (alternative->eligible <= best)
            continue;
        best = alternative->eligible;
        json_array_insert_new(suggestions, 0, suggestion_for(ranker, alternative));
        json_array_remove(suggestions, MAX_SUGGESTIONS);
    }
    return suggestions;
}

json_t *ranker_readiness(const Ranker *ranker)
{
    gint64 eligible = g_array_index(ranker->alternatives, Alternative, 0).eligible;
    gboolean passed = eligible >= required_entries(&ranker->context);
    json_t *lacks = json_array();
    const char *id;
    json_t *lack;
    json_object_foreach(ranker->lacks, id, lack)
        json_array_append(lacks, lack);
    return json_pack(
        "{s:b, s:I, s:I, s:I, s:i, s:o, s:o, s:o}", "passed", passed, "eligible",
        (json_int_t)eligible, "required", (json_int_t)required_entries(&ranker->context), "skills",
        (json_int_t)ranker->skills->len, "min_quality", ranker->requirements.min_quality,
        "languages", language_list(&ranker->requirements), "lacks", lacks, "suggestions",
        passed ? json_array() : suggestions_of(ranker));
}

json_t *ranking_proof(gint64 id, const RuleContext *context, const json_t *places)
{
    json_t *digests = json_array();
    for (size_t i = 0; i < json_array_size(places); i++)
        json_array_append_new(digests, json_string(digest_json(json_array_get(places, i)).hex));
    Requirements requirements = requirements_from(context->settings);
    return json_pack("{s:I, s:o, s:s, s:o, s:I, s:o}", "id", (json_int_t)id, "generated_at",
                     json_instant(context->now), "method", HEAT_VERSION, "languages",
                     language_list(&requirements), "min_entries",
                     (json_int_t)required_entries(context), "entry_digests", digests);
}

json_t *ranking_freshness(Instant generated_at, const RuleContext *context)
{
    double sla = settings_number(context->settings, "ranking.sla_hours");
    if (generated_at == INSTANT_UNKNOWN)
        return json_pack("{s:s, s:n, s:n, s:n, s:f}", "state", STATE_UNAVAILABLE, "generated_at",
                         "age_hours", "hours_past_sla", "sla_hours", sla);

    /* Rounding must not make a stale ranking late by nothing. */
    double seconds = (double)MAX(0, context->now - generated_at);
    double late = MAX(0, seconds - sla * HOUR_SECONDS);
    return json_pack(
        "{s:s, s:o, s:f, s:f, s:f}", "state", late > 0 ? STATE_LIVE_STALE : STATE_LIVE_FRESH,
        "generated_at", json_instant(generated_at), "age_hours",
        round_to_tenths(seconds / HOUR_SECONDS), "hours_past_sla",
        late > 0 ? MAX(0.1, round_to_tenths(late / HOUR_SECONDS)) : 0.0, "sla_hours", sla);
}
