#include "rules/skills/skill_facts.h"

#include "base/text.h"
#include "rules/skills/series.h"

const SignalId followed_signals[FOLLOWED_SIGNAL_COUNT] = {SIGNAL_STARS, SIGNAL_COMMITS,
                                                          SIGNAL_MENTIONS};

void latest_scan_take(LatestScan *scan, json_t *stored)
{
    json_decref(scan->stored);
    *scan = (LatestScan){
        .stored = stored,
        .digest = member_text(stored, "digest"),
        .rules = member_text(stored, "rules"),
        .name = member_text(stored, "name"),
        .folder = member_text(stored, "folder"),
        .license = member_text(stored, "license"),
        .author = member_text(stored, "author"),
        .package = member_text(stored, "package"),
        .basis = member_text(stored, "basis"),
        .is_complete = member_is_true(stored, "complete"),
        .risk_deduction = (int)member_number(member_get(stored, "risk"), "deduction", 0),
        .outline = skill_outline_from_json(member_get(stored, "outline")),
    };
    const char *worst = member_text(stored, "worst_severity");
    scan->has_findings = worst && severity_parse(worst, &scan->worst);
}

void skill_origin_take(SkillOrigin *source, json_t *stored)
{
    json_decref(source->stored);
    *source = (SkillOrigin){
        .stored = stored,
        .origin = member_text(stored, "origin"),
        .folder_key = member_text(stored, "folder_key"),
        .path = member_text(stored, "path"),
        .commit = member_text(stored, "commit"),
        .remote_key = member_text(stored, "remote_key"),
        .license = member_text(stored, "license"),
        .repo_license = member_text(stored, "repo_license"),
        .is_path_assumed = member_is_true(stored, "is_path_assumed"),
        .is_stated = member_is_true(stored, "is_stated"),
        .is_missing = member_is_true(stored, "is_missing"),
        .has_failed = member_get(stored, "failure") != NULL,
        .changed_at = member_instant(stored, "changed_at"),
        .source_changed_at = member_instant(stored, "source_changed_at"),
    };
}

const SkillMention *skill_mentions_find(const GArray *mentions, const char *source)
{
    for (guint i = 0; mentions && i < mentions->len; i++)
        if (text_equal(g_array_index(mentions, SkillMention, i).source, source))
            return &g_array_index(mentions, SkillMention, i);
    return NULL;
}

static void mention_clear(gpointer mention)
{
    json_decref(((SkillMention *)mention)->stored);
}

void skill_mentions_take(GArray **mentions, json_t *stored)
{
    SkillMention mention = {stored, member_text(stored, "source"), member_text(stored, "label"),
                            member_is_true(stored, "is_direct"),
                            member_instant(stored, "mentioned_at")};
    if (!*mentions) {
        *mentions = g_array_new(FALSE, FALSE, sizeof(SkillMention));
        g_array_set_clear_func(*mentions, mention_clear);
    }
    SkillMention *held = (SkillMention *)skill_mentions_find(*mentions, mention.source);
    if (held) {
        mention_clear(held);
        *held = mention;
    } else {
        g_array_append_val(*mentions, mention);
    }
}

void usage_days_add(GArray **usage, const char *day, const json_t *counts)
{
    if (!*usage)
        *usage = g_array_new(FALSE, FALSE, sizeof(UsageDay));
    UsageDay fresh = {0};
    if (!day || !instant_parse(day, &fresh.start))
        return;
    g_strlcpy(fresh.day.text, day, sizeof fresh.day.text);
    guint place = 0;
    while (place < (*usage)->len &&
           !text_equal(g_array_index(*usage, UsageDay, place).day.text, day))
        place++;
    if (place == (*usage)->len)
        g_array_append_val(*usage, fresh);
    for (int i = 0; i < USAGE_ACTION_COUNT; i++)
        g_array_index(*usage, UsageDay, place).counts[i] +=
            member_number(counts, usage_actions[i].name, 0);
}

static void read_state(void *state, const json_t *json)
{
    SkillFacts *facts = state;
    if (member_get(json, "scan"))
        latest_scan_take(&facts->scan, json_incref(member_get(json, "scan")));
    if (member_get(json, "source"))
        skill_origin_take(&facts->source, json_incref(member_get(json, "source")));
    facts->operator_texts = json_copy(member_get(json, "operator_texts"));
    facts->model_texts = json_copy(member_get(json, "model_texts"));

    const char *key;
    json_t *value;
    json_object_foreach(member_get(json, "mentions"), key, value)
        skill_mentions_take(&facts->mentions, json_incref(value));
    if (member_get(json, "usage"))
        usage_days_add(&facts->usage, NULL, NULL);
    json_object_foreach(member_get(json, "usage"), key, value)
        usage_days_add(&facts->usage, key, value);
    facts->has_had_series = member_get(json, "series") != NULL;
    for (int i = 0; i < FOLLOWED_SIGNAL_COUNT; i++) {
        value =
            member_get(member_get(json, "series"), signal_definitions[followed_signals[i]].name);
        facts->series[i] = value ? series_from_json(value) : NULL;
    }
}

static json_t *mentions_json(const GArray *mentions)
{
    json_t *by_source = json_object();
    for (guint i = 0; i < mentions->len; i++) {
        const SkillMention *mention = &g_array_index(mentions, SkillMention, i);
        json_object_set(by_source, mention->source, mention->stored);
    }
    return by_source;
}

static json_t *usage_json(const GArray *usage)
{
    json_t *by_day = json_object();
    for (guint i = 0; i < usage->len; i++) {
        const UsageDay *day = &g_array_index(usage, UsageDay, i);
        json_t *counts = json_object();
        for (int action = 0; action < USAGE_ACTION_COUNT; action++)
            member_set(counts, usage_actions[action].name, json_real(day->counts[action]));
        member_set(by_day, day->day.text, counts);
    }
    return by_day;
}

static json_t *all_series_json(const SkillFacts *facts)
{
    json_t *by_signal = json_object();
    for (int i = 0; i < FOLLOWED_SIGNAL_COUNT; i++)
        if (facts->series[i])
            member_set(by_signal, signal_definitions[followed_signals[i]].name,
                       series_json(facts->series[i]));
    return by_signal;
}

static void write_state(json_t *json, const void *state)
{
    const SkillFacts *facts = state;
    json_object_update_new(json, json_pack("{s:O*, s:O*, s:o*, s:o*, s:o*, s:o*, s:o*}", "scan",
                                           facts->scan.stored, "source", facts->source.stored,
                                           "operator_texts", json_copy(facts->operator_texts),
                                           "model_texts", json_copy(facts->model_texts), "mentions",
                                           facts->mentions ? mentions_json(facts->mentions) : NULL,
                                           "usage", facts->usage ? usage_json(facts->usage) : NULL,
                                           "series",
                                           facts->has_had_series ? all_series_json(facts) : NULL));
}

static void clear_state(void *state)
{
    SkillFacts *facts = state;
    json_decref(facts->scan.stored);
    json_decref(facts->source.stored);
    json_decref(facts->operator_texts);
    json_decref(facts->model_texts);
    g_clear_pointer(&facts->mentions, g_array_unref);
    g_clear_pointer(&facts->usage, g_array_unref);
    for (int i = 0; i < FOLLOWED_SIGNAL_COUNT; i++)
        g_clear_pointer(&facts->series[i], g_array_unref);
}

const StateForm skill_facts_form = {sizeof(SkillFacts), read_state, write_state, clear_state};
