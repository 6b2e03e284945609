#include "rules/skills/skill_state.h"

#include "base/digest.h"
#include "base/text.h"
#include "record/repo.h"
#include "rules/signal_fold.h"
#include "rules/skills/risk.h"
#include "rules/skills/series.h"
#include "rules/skills/usage.h"

#include <string.h>

#define DEFAULT_CATEGORY "general"
#define USUAL_FOLDER "skills/"
#define MAX_ID_CHARACTERS 150

static const SignalId followed_signals[] = {SIGNAL_STARS, SIGNAL_COMMITS, SIGNAL_MENTIONS};

static json_t *ensure_object(json_t *parent, const char *key)
{
    if (!member_get(parent, key))
        member_set(parent, key, json_object());
    return member_get(parent, key);
}

static json_t *summarise_scan(const Row *row)
{
    static const char *const kept[] = {"digest",  "rules",   "name",  "license", "author",
                                       "outline", "package", "texts", "basis",   "complete"};
    json_t *scan = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        member_set(scan, kept[i], json_or_null(member_get(row->body, kept[i])));
    if (member_text(row->body, "folder"))
        member_set_text(scan, "folder", member_text(row->body, "folder"));
    if (member_get(row->body, "behaviour"))
        member_set(scan, "behaviour", json_or_null(member_get(row->body, "behaviour")));

    g_autoptr(GPtrArray) findings = findings_from_json(member_get(row->body, "findings"));
    findings_sort(findings);
    const Finding *worst = findings->len > 0 ? findings->pdata[0] : NULL;
    member_set(scan, "scanned_at", json_instant(row->at));
    member_set_text(scan, "worst_severity", worst ? severity_name(worst->severity) : NULL);
    member_set(scan, "finding_count", json_integer(findings->len));
    member_set(scan, "risk", risk_explain(findings));
    g_ptr_array_set_size(findings, (gint)MIN(findings->len, FINDINGS_IN_STATE));
    member_set(scan, "findings", findings_json(findings));
    return scan;
}

static void take_scan(json_t *state, const Row *row, json_t *events)
{
    const json_t *before = member_get(state, "scan");
    json_t *scan = summarise_scan(row);
    if (before && !text_equal(member_text(before, "digest"), member_text(scan, "digest"))) {
        /* The commit described the old content. A row that follows may name the new one. */
        json_t *source = ensure_object(state, "source");
        json_object_del(source, "commit");
        member_set(source, "changed_at", json_instant(row->at));
        const char *worst = member_text(scan, "worst_severity");
        events_add(
            events, "skill_changed",
            message_new(N_("[skill_changed] Its content changed; the gravest finding is now: %s"),
                        worst ? worst : "none"));
    }
    member_set(state, "scan", scan);
}

static void take_source(json_t *state, const Row *row)
{
    json_t *source = ensure_object(state, "source");
    const char *key;
    json_t *value;
    json_object_foreach(row->body, key, value) {
        gboolean is_folder = text_equal(key, "folder");
        if (json_is_null(value)) {
            json_object_del(source, is_folder ? "folder_key" : key);
        } else if (is_folder && json_is_string(value)) {
            g_autofree char *identity = skill_identity_in_folder(json_string_value(value));
            member_set_text(source, "folder_key", identity);
        } else {
            json_object_set(source, key, value);
        }
    }
}

static void take_text(json_t *state, const Row *row)
{
    const char *language = member_text(row->body, "language");
    const char *member = member_get(row->body, "model") ? "model_texts" : "operator_texts";
    if (language)
        json_object_set(ensure_object(state, member), language, row->body);
}

/* A source keeps the date of its first mention, so that repeating itself adds no momentum. */
static void take_mention(json_t *state, const Row *row)
{
    json_t *mentions = ensure_object(state, "mentions");
    const char *source = member_text(row->body, "source");
    const json_t *before = source ? member_get(mentions, source) : NULL;
    if (!source || (!before && json_object_size(mentions) >= MENTIONS_IN_STATE))
        return;
    json_t *mention = json_deep_copy(row->body);
    if (before)
        member_set(mention, "mentioned_at", json_or_null(member_get(before, "mentioned_at")));
    member_set(mentions, source, mention);
}

static void take_usage(json_t *state, const Row *row)
{
    json_t *days = ensure_object(state, "usage");
    const char *day = member_text(row->body, "day");
    json_t *counts = day ? ensure_object(days, day) : NULL;
    for (const UsageAction *action = usage_actions; counts && action->name; action++)
        member_set(counts, action->name,
                   json_real(member_number(counts, action->name, 0) +
                             member_number(row->body, action->name, 0)));

    void *next;
    json_object_foreach_safe(days, next, day, counts) {
        Instant start;
        if (!instant_parse(day, &start) || whole_days_between(start, row->at) > HEAT_MEMORY_DAYS)
            json_object_del(days, day);
    }
}

/* The row's own values are read too, since the entry ignores those older than what it holds. */
static void follow_signal(json_t *state, const Row *row, const Entry *entry, SignalId id)
{
    const char *name = signal_definitions[id].name;
    const Signal *signal = &entry->signals[id];
    if (!signal->value) {
        json_object_del(member_get(state, "series"), name);
        return;
    }
    json_t *all = ensure_object(state, "series");
    if (!member_get(all, name))
        member_set(all, name, json_array());

    if (member_is_true(row->body, CLOCK_SET_BACK))
        series_cut(member_get(all, name), row->at);
    const json_t *given = member_get(member_get(row->body, "signals"), name);
    Instant observed_at = member_instant(row->body, "observed_at");
    if (json_is_number(given) && observed_at != INSTANT_UNKNOWN)
        series_add(member_get(all, name), observed_at, json_number_value(given));
    series_add(member_get(all, name), signal->observed_at, json_number_value(signal->value));
}

void skill_state_apply(json_t *state, const Row *row, const Entry *entry, json_t *events)
{
    if (!entry_is_skill(entry))
        return;
    if (row_is_about(row, TOPIC_SKILL_SCAN))
        take_scan(state, row, events);
    else if (row_is_about(row, TOPIC_SKILL_SOURCE))
        take_source(state, row);
    else if (row_is_about(row, TOPIC_SKILL_TEXT))
        take_text(state, row);
    else if (row_is_about(row, TOPIC_MENTION))
        take_mention(state, row);
    else if (row_is_about(row, TOPIC_USAGE))
        take_usage(state, row);
    else if (row_is_about(row, TOPIC_SIGNALS) || row_is_about(row, TOPIC_CLAIMS))
        for (size_t i = 0; i < G_N_ELEMENTS(followed_signals); i++)
            follow_signal(state, row, entry, followed_signals[i]);
}

gboolean entry_is_skill(const Entry *entry)
{
    return text_equal(entry_kind(entry), KIND_SKILL);
}

json_t *skill_failure(const char *reason)
{
    return json_pack("{s:s, s:o}", "outcome", outcome_name(OUTCOME_ERROR), "reason",
                     json_text(reason));
}

static json_t *part_of(const Entry *entry, const char *part)
{
    return member_get(entry_axis_state(entry, HEAT_AXIS), part);
}

json_t *skill_scan_state(const Entry *entry)
{
    return part_of(entry, "scan");
}

json_t *skill_source_state(const Entry *entry)
{
    return part_of(entry, "source");
}

json_t *skill_mentions_state(const Entry *entry)
{
    return part_of(entry, "mentions");
}

json_t *skill_usage_state(const Entry *entry)
{
    return part_of(entry, "usage");
}

json_t *skill_series(const Entry *entry, SignalId signal)
{
    return member_get(part_of(entry, "series"), signal_definitions[signal].name);
}

static SkillText text_from(const json_t *text, const char *written_by)
{
    return (SkillText){member_text(text, "title"), member_text(text, "summary"), written_by,
                       member_text(text, "model")};
}

SkillText skill_text(const Entry *entry, const char *language)
{
    const json_t *scan = skill_scan_state(entry);
    const json_t *operators = member_get(part_of(entry, "operator_texts"), language);
    const json_t *own = member_get(member_get(scan, "texts"), language);
    const json_t *models = member_get(part_of(entry, "model_texts"), language);
    if (operators)
        return text_from(operators, "operator");
    if (own)
        return text_from(own, "skill");
    if (models && text_equal(member_text(models, "basis"), member_text(scan, "basis")))
        return text_from(models, "model");
    if (text_equal(language, "zh")) {
        SkillText traditional = skill_text(entry, "zh-Hant");
        return traditional.summary ? traditional : skill_text(entry, "zh-Hans");
    }
    return (SkillText){0};
}

json_t *skill_texts_json(const Entry *entry)
{
    json_t *by_author[] = {member_get(skill_scan_state(entry), "texts"),
                           part_of(entry, "operator_texts"), part_of(entry, "model_texts")};
    json_t *texts = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(by_author); i++)
        for (void *at = json_object_iter(by_author[i]); at;
             at = json_object_iter_next(by_author[i], at)) {
            SkillText text = skill_text(entry, json_object_iter_key(at));
            if (text.summary)
                member_set(texts, json_object_iter_key(at),
                           json_pack("{s:s?, s:s, s:s, s:s?, s:b}", "title", text.title, "summary",
                                     text.summary, "written_by", text.written_by, "model",
                                     text.model, "machine_written", text.model != NULL));
        }
    return texts;
}

const char *skill_category(const Entry *entry)
{
    const char *category = entry_claim(entry, "category");
    return category ? category : DEFAULT_CATEGORY;
}

char *skill_identity_in_repo(const char *repo, const char *path)
{
    g_autofree char *lower = g_ascii_strdown(repo, -1);
    return g_strconcat("skill:", lower, "/", path, NULL);
}

char *skill_identity_in_folder(const char *absolute_folder)
{
    return g_strconcat("skill:folder:", digest_text(absolute_folder).hex, NULL);
}

Digest skill_remote_key(const char *repo)
{
    g_autofree char *lower = repo ? g_ascii_strdown(repo, -1) : NULL;
    return lower ? digest_text(lower) : (Digest){""};
}

char *skill_wished_id(const char *repo, const char *path)
{
    const char *telling = g_str_has_prefix(path, USUAL_FOLDER) ? path + strlen(USUAL_FOLDER) : path;
    g_autofree char *words = g_strconcat(repo ? repo : "", "/", telling, NULL);
    g_autofree char *shortened = text_shorten(words, MAX_ID_CHARACTERS);
    g_autofree char *id = text_slug(shortened);
    return *id ? g_steal_pointer(&id) : g_strdup(KIND_SKILL);
}

gboolean skill_is_followed(const Entry *entry)
{
    return entry_is_skill(entry) && entry->decided_state != STATE_REJECTED &&
           entry->decided_state != STATE_DELISTED;
}

char *skill_source_url(const Entry *entry)
{
    const char *repo = entry_claim(entry, "repo");
    const char *path = member_text(skill_source_state(entry), "path");
    const char *commit = member_text(skill_source_state(entry), "commit");
    g_autofree char *url = repo ? repo_url(repo) : NULL;
    if (!url || !path || !repo_is_on_github(repo) ||
        member_is_true(skill_source_state(entry), "is_path_assumed"))
        return g_steal_pointer(&url);
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return g_strconcat(url, "/tree/", commit ? commit : "HEAD", *path ? "/" : "", escaped, NULL);
}
