#include "rules/skills/heat.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/skills/eligibility.h"
#include "rules/skills/series.h"
#include "rules/skills/skill_state.h"
#include "rules/skills/usage.h"
#include "rules/trust.h"

#include <math.h>

const MomentumWindow momentum_windows[WINDOW_COUNT] = {{1, 25}, {7, 40}, {HEAT_MEMORY_DAYS, 35}};

const MomentumMeasure momentum_measures[] = {
    {SIGNAL_STARS, N_("Stars"), 60, {100, 500, 1500}},
    {SIGNAL_COMMITS, N_("Commits"), 15, {5, 20, 50}},
    {SIGNAL_MENTIONS, N_("Mentions"), 25, {2, 4, 8}},
    {0},
};

/* One signal while its parts are added up. */
typedef struct {
    const Entry *entry;
    const RuleContext *context;
    double maximum;
    double points;
    gboolean is_known;
    json_t *parts; /* NULL when only the points are wanted */
} Tally;

#define UNKNOWN (-1.0)

/* `weight` is the part's share of the signal, and `earned` the share of that which it earns. TRUE
 * if the part is listed, and word_part() is to follow. */
static gboolean add_part(Tally *tally, double weight, double earned)
{
    double points = tally->maximum * weight * CLAMP(earned, 0, 1);
    tally->points += points;
    tally->is_known |= earned >= 0;
    if (tally->parts)
        json_array_append_new(tally->parts, json_pack("{s:n, s:f, s:f, s:b}", "label", "points",
                                                      round_to_tenths(points), "maximum",
                                                      round_to_tenths(tally->maximum * weight),
                                                      "known", earned >= 0));
    return tally->parts != NULL;
}

/* Takes both messages. */
static void word_part(Tally *tally, json_t *label, json_t *evidence)
{
    json_t *part = json_array_get(tally->parts, json_array_size(tally->parts) - 1);
    member_set_message(part, "label", label);
    member_set_message(part, "evidence", evidence);
}

static void add_unknown(Tally *tally, const char *label, double weight, const char *why)
{
    if (add_part(tally, weight, UNKNOWN))
        word_part(tally, json_string(label), json_string(why));
}

static double on_log_scale(double value, int anchor)
{
    return log1p(MAX(value, 0)) / log1p(anchor);
}

static const char *days_word(gint64 days)
{
    return days == 1 ? "day" : "days";
}

static json_t *day_in_zone(const Tally *tally, Instant instant)
{
    return message_date(instant + tally->context->utc_offset);
}

/* Lists and feeds that first mentioned it within the window; UNKNOWN when none has a date. */
static double new_mentions(const Tally *tally, int days)
{
    double count = UNKNOWN;
    const GArray *mentions = skill_mentions(tally->entry);
    for (guint i = 0; i < mentions->len; i++) {
        Instant at = g_array_index(mentions, SkillMention, i).at;
        if (at != INSTANT_UNKNOWN)
            count = MAX(count, 0) + (whole_days_between(at, tally->context->now) < days);
    }
    return count;
}

static json_t *gain_in_words(const Tally *tally, SeriesChange seen, double listed, int anchor)
{
    if (!seen.is_known && listed < 0)
        return json_string(N_("too few observations"));
    json_t *observed = seen.is_known
                           ? message_new(N_("[heat_observed] %s%s, by observations on %p and %p; "),
                                         seen.change < 0 ? "" : "+", text_tenths(seen.change).text,
                                         day_in_zone(tally, seen.from), day_in_zone(tally, seen.to))
                           : NULL;
    json_t *in_lists =
        listed >= 0 ? message_new(N_("[heat_listed] new in lists and feeds: %d; "), (int)listed)
                    : NULL;
    return message_new(N_("[heat_gain] %p%p%d earns all"), observed, in_lists, anchor);
}

static void add_window(Tally *tally, const MomentumMeasure *measure, size_t place)
{
    const MomentumWindow *window = &momentum_windows[place];
    int days = window->days, anchor = measure->anchors[place];
    SeriesChange seen =
        series_change(skill_series(tally->entry, measure->signal), days, tally->context->now);
    double listed = measure->signal == SIGNAL_MENTIONS ? new_mentions(tally, days) : UNKNOWN;
    double earned = seen.is_known || listed >= 0
                        ? on_log_scale(MAX(seen.change, 0) + MAX(listed, 0), anchor)
                        : UNKNOWN;
    if (add_part(tally, measure->percent * window->percent / 1e4, earned))
        word_part(tally,
                  message_new(N_("[heat_window] %s, %d %s"), measure->label, days, days_word(days)),
                  gain_in_words(tally, seen, listed, anchor));
}

static void tally_momentum(Tally *tally)
{
    for (const MomentumMeasure *measure = momentum_measures; measure->label; measure++)
        for (size_t place = 0; place < WINDOW_COUNT; place++)
            add_window(tally, measure, place);
}

static void add_age(Tally *tally, const char *label, int percent, Instant changed_at, Instant until)
{
    if (changed_at == INSTANT_UNKNOWN) {
        add_unknown(tally, label, percent / 100.0, N_("the last change is not known"));
        return;
    }
    gint64 days = whole_days_between(changed_at, until);
    if (add_part(tally, percent / 100.0, exp2(-(double)days / FRESHNESS_HALF_LIFE_DAYS)))
        word_part(tally, json_string(label),
                  message_new(N_("[heat_age] changed on %p, %d %s before %p"),
                              day_in_zone(tally, changed_at), (int)days, days_word(days),
                              day_in_zone(tally, until)));
}

static void tally_freshness(Tally *tally)
{
    const SkillOrigin *source = skill_origin(tally->entry);
    const Signal *push = &tally->entry->signals[SIGNAL_PUSHED_AT];
    Instant now = tally->context->now;
    Instant files_at = source->changed_at;
    Instant source_at = MAX(files_at, source->source_changed_at);

    /* While a push was observed lately, a failure to look again does not age it. */
    Instant pushed_at, until = now;
    if (json_is_string(push->value) && instant_parse(json_string_value(push->value), &pushed_at) &&
        pushed_at >= source_at) {
        source_at = pushed_at;
        if (whole_days_between(push->observed_at, now) <= HEAT_MEMORY_DAYS)
            until = push->observed_at;
    }
    add_age(tally, N_("Its source"), FRESHNESS_SOURCE_PERCENT, source_at, until);
    add_age(tally, N_("Its own files"), 100 - FRESHNESS_SOURCE_PERCENT, files_at, now);
}

static void tally_breadth(Tally *tally)
{
    const GArray *mentions = skill_mentions(tally->entry);
    int direct = 0;
    for (guint i = 0; i < mentions->len; i++)
        direct += g_array_index(mentions, SkillMention, i).is_direct;
    int of_repository = (int)mentions->len - direct;
    const json_t *stories = tally->entry->signals[SIGNAL_MENTIONS].value;
    gboolean on_hacker_news = json_number_value(stories) > 0;
    if (direct + of_repository == 0 && !stories) {
        add_unknown(tally, N_("Sources"), 1, N_("no list, feed or search has named it yet"));
        return;
    }
    double sources = direct + of_repository / 2.0 + on_hacker_news;
    if (add_part(tally, 1, sources / BREADTH_ANCHOR))
        word_part(tally, json_string(N_("Sources")),
                  message_new(N_("[heat_breadth] %d for the skill, %d for its repository (half "
                                 "each)%s; %d earn all"),
                              direct, of_repository, on_hacker_news ? N_(", and Hacker News") : "",
                              BREADTH_ANCHOR));
}

static void tally_quality(Tally *tally)
{
    Requirements requirements = requirements_from(tally->context->settings);
    int quality = skill_quality(tally->entry, &requirements);
    if (quality < 0)
        add_unknown(tally, N_("Quality score"), 1, N_("its content has not been read"));
    else if (add_part(tally, 1, quality / 100.0))
        word_part(tally, json_string(N_("Quality score")),
                  message_new(N_("[heat_quality] %d of 100"), quality));
}

static int recent_usage(const Tally *tally, const UsageAction *action)
{
    const GArray *usage = skill_usage(tally->entry);
    double count = 0;
    for (guint i = 0; i < usage->len; i++) {
        const UsageDay *day = &g_array_index(usage, UsageDay, i);
        if (whole_days_between(day->start, tally->context->now) < HEAT_MEMORY_DAYS)
            count += day->counts[action - usage_actions];
    }
    return (int)count;
}

static void tally_usage(Tally *tally)
{
    g_autoptr(GString) evidence = g_string_new(NULL);
    double weighted = 0;
    for (const UsageAction *action = usage_actions; action->name; action++) {
        int count = recent_usage(tally, action);
        weighted += (double)count * action->weight;
        g_string_append_printf(evidence, "%s: %d, ", action->label, count);
    }
    if (add_part(tally, 1, on_log_scale(weighted, USAGE_ANCHOR)))
        word_part(tally, json_string(N_("Visitors")),
                  message_new(N_("[heat_usage] %sin %d days; that weighs %d, and %d earns all"),
                              evidence->str, HEAT_MEMORY_DAYS, (int)weighted, USAGE_ANCHOR));
}

typedef struct {
    const char *id, *weight_setting, *title, *meaning;
    void (*tally)(Tally *tally);
} HeatSignal;

static const HeatSignal heat_signals[] = {
    {"momentum", "ranking.weight_momentum", N_("Momentum"),
     N_("Gains in stars, commits and mentions"), tally_momentum},
    {"freshness", "ranking.weight_freshness", N_("Freshness"),
     N_("How lately its source and its own files changed"), tally_freshness},
    {"breadth", "ranking.weight_breadth", N_("Source breadth"),
     N_("Independent sources that mention it"), tally_breadth},
    {"quality", "ranking.weight_quality", N_("Content quality"),
     N_("Structure, inputs and outputs, provenance and languages"), tally_quality},
    {"usage", "ranking.weight_usage", N_("Usage"), N_("Views and package actions on this site"),
     tally_usage},
};

static double points_per_weight(const Settings *settings)
{
    double total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(heat_signals); i++)
        total += settings_number(settings, heat_signals[i].weight_setting);
    return total > 0 ? HEAT_MAXIMUM / total : 0;
}

static json_t *heat_of(const Entry *entry, const RuleContext *context, gboolean with_parts)
{
    json_t *signals = json_array();
    double scale = points_per_weight(context->settings);
    double base = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(heat_signals); i++) {
        const HeatSignal *signal = &heat_signals[i];
        Tally tally = {entry, context,
                       scale * settings_number(context->settings, signal->weight_setting),
                       .parts = with_parts ? json_array() : NULL};
        signal->tally(&tally);
        base += round_to_tenths(tally.points);
        json_array_append_new(signals,
                              json_pack("{s:s, s:s, s:s, s:f, s:f, s:b, s:o*}", "id", signal->id,
                                        "title", signal->title, "meaning", signal->meaning,
                                        "points", round_to_tenths(tally.points), "maximum",
                                        round_to_tenths(tally.maximum), "known", tally.is_known,
                                        "parts", tally.parts));
    }
    base = MIN(round_to_tenths(base), HEAT_MAXIMUM);

    json_t *heat = json_pack("{s:n, s:f, s:n, s:n, s:o}", "score", "base", base, "risk_deduction",
                             "quality", "signals", signals);
    const LatestScan *scan = skill_latest_scan(entry);
    if (scan->stored) {
        Requirements requirements = requirements_from(context->settings);
        double risk = scan->risk_deduction;
        member_set(heat, "score", json_real(round_to_tenths(MAX(0, base - risk))));
        member_set(heat, "risk_deduction", json_integer((json_int_t)risk));
        member_set(heat, "quality", json_integer(skill_quality(entry, &requirements)));
    }
    return heat;
}

json_t *heat_explain(const Entry *entry, const RuleContext *context)
{
    return heat_of(entry, context, TRUE);
}

json_t *heat_points(const Entry *entry, const RuleContext *context)
{
    return heat_of(entry, context, FALSE);
}
