#include "rules/skills/skill_state.h"

#include "base/digest.h"
#include "base/text.h"
#include "record/repo.h"
#include "rules/signal_fold.h"
#include "rules/skills/risk.h"
#include "rules/skills/series.h"

#include <string.h>

#define DEFAULT_CATEGORY "general"
#define USUAL_FOLDER "skills/"
#define MAX_ID_CHARACTERS 150

static json_t *summarise_scan(const Row *row)
{
    json_t *scan = json_object();
    members_copy(scan, row->body, "digest", "rules", "name", "license", "author", "outline",
                 "package", "texts", "basis", "complete");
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

/* The caller unrefs. */
static json_t *source_to_change(const SkillFacts *facts)
{
    return facts->source.stored ? json_copy(facts->source.stored) : json_object();
}

static void take_scan(SkillFacts *facts, const Row *row, json_t *events)
{
    gboolean has_changed =
        facts->scan.stored && !text_equal(facts->scan.digest, member_text(row->body, "digest"));
    latest_scan_take(&facts->scan, summarise_scan(row));
    if (!has_changed)
        return;
    /* The commit described the old content. A row that follows may name the new one. */
    json_t *source = source_to_change(facts);
    json_object_del(source, "commit");
    member_set(source, "changed_at", json_instant(row->at));
    skill_origin_take(&facts->source, source);
    events_add(
        events, "skill_changed",
        message_new(N_("[skill_changed] Its content changed; the gravest finding is now: %s"),
                    facts->scan.has_findings ? severity_name(facts->scan.worst) : "none"));
}

static void take_source(SkillFacts *facts, const Row *row)
{
    json_t *source = source_to_change(facts);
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
    skill_origin_take(&facts->source, source);
}

static void take_text(SkillFacts *facts, const Row *row)
{
    const char *language = member_text(row->body, "language");
    json_t **texts = member_get(row->body, "model") ? &facts->model_texts : &facts->operator_texts;
    if (!language)
        return;
    if (!*texts)
        *texts = json_object();
    json_object_set(*texts, language, row->body);
}

/* A source keeps the date of its first mention, so that repeating itself adds no momentum. */
static void take_mention(SkillFacts *facts, const Row *row)
{
    const char *source = member_text(row->body, "source");
    const SkillMention *before = skill_mentions_find(facts->mentions, source);
    if (!source || (!before && facts->mentions && facts->mentions->len >= MENTIONS_IN_STATE))
        return;
    json_t *mention = json_copy(row->body);
    if (before)
        member_set(mention, "mentioned_at", json_instant(before->at));
    skill_mentions_take(&facts->mentions, mention);
}

static void take_usage(SkillFacts *facts, const Row *row)
{
    usage_days_add(&facts->usage, member_text(row->body, "day"), row->body);
    for (guint i = facts->usage->len; i-- > 0;)
        if (whole_days_between(g_array_index(facts->usage, UsageDay, i).start, row->at) >
            HEAT_MEMORY_DAYS)
            g_array_remove_index(facts->usage, i);
}

/* The row's own values are read too, since the entry ignores those older than what it holds. */
static void follow_signal(SkillFacts *facts, const Row *row, const Entry *entry, int place)
{
    SignalId id = followed_signals[place];
    GArray **series = &facts->series[place];
    const char *name = signal_definitions[id].name;
    const Signal *signal = &entry->signals[id];
    if (!signal->value) {
        g_clear_pointer(series, g_array_unref);
        return;
    }
    facts->has_had_series = TRUE;
    if (!*series)
        *series = series_new();

    if (member_is_true(row->body, CLOCK_SET_BACK))
        series_cut(*series, row->at);
    const json_t *given = member_get(member_get(row->body, "signals"), name);
    Instant observed_at = member_instant(row->body, "observed_at");
    if (json_is_number(given) && observed_at != INSTANT_UNKNOWN)
        series_add(*series, observed_at, json_number_value(given));
    series_add(*series, signal->observed_at, json_number_value(signal->value));
}

void skill_state_apply(void *state, const Row *row, const Entry *entry, json_t *events)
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
        for (int i = 0; i < FOLLOWED_SIGNAL_COUNT; i++)
            follow_signal(state, row, entry, i);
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

static const SkillFacts *facts_of(const Entry *entry)
{
    static const SkillFacts empty;
    const SkillFacts *facts = entry ? entry_axis_state(entry, HEAT_AXIS) : NULL;
    return facts ? facts : &empty;
}

const LatestScan *skill_latest_scan(const Entry *entry)
{
    return &facts_of(entry)->scan;
}

const SkillOrigin *skill_origin(const Entry *entry)
{
    static const SkillOrigin unknown = {.changed_at = INSTANT_UNKNOWN,
                                        .source_changed_at = INSTANT_UNKNOWN};
    const SkillOrigin *source = &facts_of(entry)->source;
    return source->stored ? source : &unknown;
}

static const GArray *or_empty(const GArray *list)
{
    static const GArray empty;
    return list ? list : &empty;
}

const GArray *skill_mentions(const Entry *entry)
{
    return or_empty(facts_of(entry)->mentions);
}

const GArray *skill_usage(const Entry *entry)
{
    return or_empty(facts_of(entry)->usage);
}

const GArray *skill_series(const Entry *entry, SignalId signal)
{
    for (int i = 0; i < FOLLOWED_SIGNAL_COUNT; i++)
        if (followed_signals[i] == signal)
            return facts_of(entry)->series[i];
    return NULL;
}

gboolean skill_has_finding(const Entry *entry, Severity least)
{
    const LatestScan *scan = skill_latest_scan(entry);
    return scan->has_findings && scan->worst >= least;
}

static SkillText text_from(const json_t *text, const char *written_by)
{
    return (SkillText){member_text(text, "title"), member_text(text, "summary"), written_by,
                       member_text(text, "model")};
}

SkillText skill_text(const Entry *entry, const char *language)
{
    const LatestScan *scan = skill_latest_scan(entry);
    const json_t *operators = member_get(facts_of(entry)->operator_texts, language);
    const json_t *own = member_get(member_get(scan->stored, "texts"), language);
    const json_t *models = member_get(facts_of(entry)->model_texts, language);
    if (operators)
        return text_from(operators, "operator");
    if (own)
        return text_from(own, "skill");
    if (models && text_equal(member_text(models, "basis"), scan->basis))
        return text_from(models, "model");
    if (text_equal(language, "zh")) {
        SkillText traditional = skill_text(entry, "zh-Hant");
        return traditional.summary ? traditional : skill_text(entry, "zh-Hans");
    }
    return (SkillText){0};
}

json_t *skill_texts_json(const Entry *entry)
{
    json_t *by_author[] = {member_get(skill_latest_scan(entry)->stored, "texts"),
                           facts_of(entry)->operator_texts, facts_of(entry)->model_texts};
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
    const char *path = skill_origin(entry)->path;
    const char *commit = skill_origin(entry)->commit;
    g_autofree char *url = repo ? repo_url(repo) : NULL;
    if (!url || !path || !repo_is_on_github(repo) || skill_origin(entry)->is_path_assumed)
        return g_steal_pointer(&url);
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return g_strconcat(url, "/tree/", commit ? commit : "HEAD", *path ? "/" : "", escaped, NULL);
}
