/* The state of the heat axis: what a skill's rows (skill_state.h) add up to. A struct with `stored`
 * holds a reference to that, its published form, and borrows its other members from it. */
#pragma once

#include "record/entry.h"
#include "record/finding.h"
#include "record/skill_outline.h"
#include "rules/skills/usage.h"

typedef struct {
    json_t *stored; /* NULL before the first scan */
    const char *digest, *rules, *name, *folder, *license, *author, *package, *basis;
    gboolean is_complete;
    gboolean has_findings;
    Severity worst;
    int risk_deduction;
    SkillOutline outline;
} LatestScan;

/* The members of TOPIC_SKILL_SOURCE, with `folder_key` in place of `folder`. */
typedef struct {
    json_t *stored;
    const char *origin, *folder_key, *path, *commit, *remote_key, *license, *repo_license;
    gboolean is_path_assumed, is_stated, is_missing, has_failed;
    Instant changed_at, source_changed_at; /* unknown unless `stored` has them */
} SkillOrigin;

typedef struct {
    json_t *stored;
    const char *source, *label;
    gboolean is_direct;
    Instant at;
} SkillMention;

typedef struct {
    ShortText day;
    Instant start;
    double counts[USAGE_ACTION_COUNT]; /* in the order of usage_actions */
} UsageDay;

enum {
    FOLLOWED_SIGNAL_COUNT = 3
};
extern const SignalId followed_signals[FOLLOWED_SIGNAL_COUNT];

/* Each list is NULL until a row has begun it. */
typedef struct {
    LatestScan scan;
    SkillOrigin source;
    json_t *operator_texts, *model_texts; /* bodies of TOPIC_SKILL_TEXT, by language */
    GArray *mentions;                     /* of SkillMention */
    GArray *usage;                        /* of UsageDay */
    gboolean has_had_series;
    GArray *series[FOLLOWED_SIGNAL_COUNT]; /* see series.h */
} SkillFacts;

extern const StateForm skill_facts_form;

/* Each takes the reference to `stored`, in place of what it held. */
void latest_scan_take(LatestScan *scan, json_t *stored);
void skill_origin_take(SkillOrigin *source, json_t *stored);
void skill_mentions_take(GArray **mentions, json_t *stored);

/* Of that source, or NULL. Borrowed. */
const SkillMention *skill_mentions_find(const GArray *mentions, const char *source);

/* Adds a day's {view, download, copy}, unless `day` is no date. */
void usage_days_add(GArray **usage, const char *day, const json_t *counts);
