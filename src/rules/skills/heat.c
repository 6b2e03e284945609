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
    json_t *parts;
} Tally;

#define UNKNOWN (-1.0)

/* `weight` is the part's share of the signal, and `earned` the share of that which it earns.
 * It takes the message `label`. */
G_GNUC_PRINTF(5, 6)
static void add_part(Tally *tally, json_t *label, double weight, double earned,
                     const char *evidence_format, ...)
{
    va_list values;
    va_start(values, evidence_format);
    json_t *evidence = message_from_list(evidence_format, values);
    va_end(values);

    double points = tally->maximum * weight * CLAMP(earned, 0, 1);
    tally->points += points;
    tally->is_known |= earned >= 0;
    json_t *part = json_object();
    member_set_message(part, "label", label);
    member_set(part, "points", json_real(round_to_tenths(points)));
    member_set(part, "maximum", json_real(round_to_tenths(tally->maximum * weight)));
    member_set(part, "known", json_boolean(earned >= 0));
    member_set_message(part, "evidence", evidence);
    json_array_append_new(tally->parts, part);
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
    const char *source;
    json_t *mention;
    json_object_foreach(skill_mentions_state(tally->entry), source, mention) {
        Instant at = member_instant(mention, "mentioned_at");
        if (at != INSTANT_UNKNOWN)
            count = MAX(count, 0) + (whole_days_between(at, tally->context->now) < days);
    }
    return count;
}

static void add_window(Tally *tally, const MomentumMeasure *measure, size_t place)
{
    const MomentumWindow *window = &momentum_windows[place];
    json_t *label = message_new(N_("[heat_window] %s, %d %s"), measure->label, window->days,
                                days_word(window->days));
    double weight = measure->percent * window->percent / 1e4;
    SeriesChange seen = series_change(skill_series(tally->entry, measure->signal), window->days,
                                      tally->context->now);
    double listed =
        measure->signal == SIGNAL_MENTIONS ? new_mentions(tally, window->days) : UNKNOWN;
    if (!seen.is_known && listed < 0) {
        add_part(tally, label, weight, UNKNOWN, N_("too few observations"));
        return;
    }

    json_t *observed = seen.is_known
                           ? message_new(N_("[heat_observed] %s%s, by observations on %p and %p; "),
                                         seen.change < 0 ? "" : "+", text_tenths(seen.change).text,
                                         day_in_zone(tally, seen.from), day_in_zone(tally, seen.to))
                           : NULL;
    json_t *in_lists =
        listed >= 0 ? message_new(N_("[heat_listed] new in lists and feeds: %d; "), (int)listed)
                    : NULL;
    double gain = MAX(seen.change, 0) + MAX(listed, 0);
    add_part(tally, label, weight, on_log_scale(gain, measure->anchors[place]),
             N_("[heat_gain] %p%p%d earns all"), observed, in_lists, measure->anchors[place]);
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
        add_part(tally, json_string(label), percent / 100.0, UNKNOWN,
                 N_("the last change is not known"));
        return;
    }
    gint64 days = whole_days_between(changed_at, until);
    add_part(tally, json_string(label), percent / 100.0,
             exp2(-(double)days / FRESHNESS_HALF_LIFE_DAYS),
             N_("[heat_age] changed on %p, %d %s before %p"), day_in_zone(tally, changed_at),
             (int)days, days_word(days), day_in_zone(tally, until));
}

static void tally_freshness(Tally *tally)
{
    const json_t *source = skill_source_state(tally->entry);
    const Signal *push = &tally->entry->signals[SIGNAL_PUSHED_AT];
    Instant now = tally->context->now;
    Instant files_at = member_instant(source, "changed_at");
    Instant source_at = MAX(files_at, member_instant(source, "source_changed_at"));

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
    int direct = 0, of_repository = 0;
    const char *source;
    json_t *mention;
    json_object_foreach(skill_mentions_state(tally->entry), source, mention) {
        direct += member_is_true(mention, "is_direct");
        of_repository += !member_is_true(mention, "is_direct");
    }
    const json_t *stories = tally->entry->signals[SIGNAL_MENTIONS].value;
    gboolean on_hacker_news = json_number_value(stories) > 0;
    if (direct + of_repository == 0 && !stories) {
        add_part(tally, json_string(N_("Sources")), 1, UNKNOWN,
                 N_("no list, feed or search has named it yet"));
        return;
    }
    double sources = direct + of_repository / 2.0 + on_hacker_news;
    add_part(
        tally, json_string(N_("Sources")), 1, sources / BREADTH_ANCHOR,
        N_("[heat_breadth] %d for the skill, %d for its repository (half each)%s; %d earn all"),
        direct, of_repository, on_hacker_news ? N_(", and Hacker News") : "", BREADTH_ANCHOR);
}

static void tally_quality(Tally *tally)
{
    Requirements requirements = requirements_from(tally->context->settings);
    int quality = skill_quality(tally->entry, &requirements);
    if (quality < 0)
        add_part(tally, json_string(N_("Quality score")), 1, UNKNOWN,
                 N_("its content has not been read"));
    else
        add_part(tally, json_string(N_("Quality score")), 1, quality / 100.0,
                 N_("[heat_quality] %d of 100"), quality);
}

static int recent_usage(const Tally *tally, const UsageAction *action)
{
    double count = 0;
    const char *day;
    json_t *counts;
    json_object_foreach(skill_usage_state(tally->entry), day, counts) {
        Instant start;
        if (instant_parse(day, &start) &&
            whole_days_between(start, tally->context->now) < HEAT_MEMORY_DAYS)
            count += member_number(counts, action->name, 0);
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
    add_part(tally, json_string(N_("Visitors")), 1, on_log_scale(weighted, USAGE_ANCHOR),
             N_("[heat_usage] %sin %d days; that weighs %d, and %d earns all"), evidence->str,
             HEAT_MEMORY_DAYS, (int)weighted, USAGE_ANCHOR);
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

json_t *heat_explain(const Entry *entry, const RuleContext *context)
{
    json_t *signals = json_array();
    double scale = points_per_weight(context->settings);
    double base = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(heat_signals); i++) {
        const HeatSignal *signal = &heat_signals[i];
        Tally tally = {entry, context,
                       scale * settings_number(context->settings, signal->weight_setting),
                       .parts = json_array()};
        signal->tally(&tally);
        base += round_to_tenths(tally.points);
        json_array_append_new(signals,
                              json_pack("{s:s, s:s, s:s, s:f, s:f, s:b, s:o}", "id", signal->id,
                                        "title", signal->title, "meaning", signal->meaning,
                                        "points", round_to_tenths(tally.points), "maximum",
                                        round_to_tenths(tally.maximum), "known", tally.is_known,
                                        "parts", tally.parts));
    }
    base = MIN(round_to_tenths(base), HEAT_MAXIMUM);

    json_t *heat = json_pack("{s:n, s:f, s:n, s:n, s:o}", "score", "base", base, "risk_deduction",
                             "quality", "signals", signals);
    const json_t *scan = skill_scan_state(entry);
    if (scan) {
        Requirements requirements = requirements_from(context->settings);
        double risk = member_number(member_get(scan, "risk"), "deduction", 0);
        member_set(heat, "score", json_real(round_to_tenths(MAX(0, base - risk))));
        member_set(heat, "risk_deduction", json_integer((json_int_t)risk));
        member_set(heat, "quality", json_integer(skill_quality(entry, &requirements)));
    }
    return heat;
}
