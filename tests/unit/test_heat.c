#include "formats/license_text.h"
#include "formats/zip_write.h"
#include "rules/fold.h"
#include "rules/skills/heat_axis.h"
#include "rules/skills/mention.h"
#include "rules/skills/package.h"
#include "rules/skills/ranking.h"
#include "rules/skills/series.h"
#include "rules/skills/skill_state.h"
#include "rules/skills/usage.h"
#include "support/expect.h"

#define TODAY (20000 * DAY_SECONDS + 12 * HOUR_SECONDS)
#define DAYS_AGO(days) (TODAY - (days)*DAY_SECONDS)

static void take(Entry *entry, const char *topic, Instant at, const char *body)
{
    g_autoptr(json_t) json = test_json(body);
    entry_apply(entry, &(Row){ROW_OBSERVATION, topic, "test", json, entry->last_row + 1, at}, NULL);
}

/* Its quality is 13, for its source and that source's owner, which gives 2.6 of heat. */
static Entry *skill_new(void)
{
    Entry *entry = entry_new("wrap");
    take(entry, TOPIC_CLAIMS, DAYS_AGO(90),
         "{'state': 'listed', 'fields': {'kind': 'skill', 'name': 'wrap', 'repo': 'acme/kit'}}");
    take(entry, TOPIC_SKILL_SCAN, DAYS_AGO(90), "{'digest': 'a', 'complete': true}");
    return entry;
}

static json_t *heat_at(const Entry *entry, Instant now)
{
    g_autoptr(Settings) settings = settings_new();
    return heat_document(entry, &(RuleContext){now, settings});
}

static void expect_signal(const Entry *entry, Instant now, const char *signal, const char *expected)
{
    g_autoptr(json_t) heat = heat_at(entry, now);
    g_autoptr(json_t) listed =
        json_pack("[O]", json_object_get(member_get(heat, "breakdown"), signal));
    expect_json(listed, expected);
}

static void a_window_needs_an_earlier_observation(void)
{
    g_autoptr(GArray) series = series_new();
    series_add(series, TODAY, 170);
    g_assert_false(series_change(series, 1, TODAY).is_known);
    series_add(series, DAYS_AGO(14), 100);
    g_assert_cmpfloat(series_change(series, 7, TODAY).change, ==, 35);
    g_assert_false(series_change(series, 30, TODAY).is_known);
    series_add(series, DAYS_AGO(1) + HOUR_SECONDS, 160);
    g_assert_cmpfloat(series_change(series, 1, TODAY).change, ==, 10);
    g_assert_false(series_change(series, 1, DAYS_AGO(-31)).is_known);
}

static void a_series_stays_small_and_spans_the_longest_window(void)
{
    g_autoptr(GArray) series = series_new();
    for (int hours = 100 * 24; hours >= 0; hours--)
        series_add(series, TODAY - hours * HOUR_SECONDS, 10000 - hours);
    g_assert_cmpuint(series->len, ==, HEAT_MEMORY_DAYS + 2);
    g_assert_cmpfloat_with_epsilon(series_change(series, 30, TODAY).change, 30 * 24, 1e-6);
}

static void gains_at_the_anchors_earn_all_of_momentum(void)
{
    g_autoptr(Entry) entry = skill_new();
    take(entry, TOPIC_SIGNALS, DAYS_AGO(30),
         "{'signals': {'stars': 0, 'commits_30d': 0, 'hn_mentions_30d': 0}}");
    expect_signal(entry, TODAY, "momentum", "[null]");
    take(entry, TOPIC_SIGNALS, TODAY,
         "{'signals': {'stars': 9000, 'commits_30d': 200, 'hn_mentions_30d': 90}}");
    expect_signal(entry, TODAY, "momentum", "[35]");

    take(entry, TOPIC_CLAIMS, TODAY, "{'fields': {'repo': 'other/kit'}}");
    expect_signal(entry, TODAY, "momentum", "[null]");
}

static void an_outage_costs_nothing(void)
{
    g_autoptr(Entry) entry = skill_new();
    take(entry, TOPIC_SIGNALS, DAYS_AGO(7), "{'signals': {'stars': 10}}");
    take(entry, TOPIC_SIGNALS, TODAY,
         "{'signals': {'stars': 90, 'pushed_at': '2024-10-01T00:00:00Z'}}");
    g_autoptr(json_t) before = heat_at(entry, TODAY);
    take(entry, TOPIC_SIGNALS, DAYS_AGO(-9), "{'outcomes': {'stars': {'outcome': 'unavailable'}}}");
    g_autoptr(json_t) after = heat_at(entry, DAYS_AGO(-9));
    g_assert_true(json_same(before, after));
}

static void freshness_halves_and_usage_lapses(void)
{
    g_autoptr(Entry) entry = skill_new();
    expect_signal(entry, TODAY, "freshness", "[null]");
    take(entry, TOPIC_SKILL_SCAN, TODAY, "{'digest': 'b', 'complete': true}");
    take(entry, TOPIC_USAGE, TODAY, "{'day': '2024-10-04', 'view': 500, 'download': 100}");
    expect_signal(entry, TODAY, "freshness", "[20]");
    expect_signal(entry, DAYS_AGO(-60), "freshness", "[10]");
    expect_signal(entry, DAYS_AGO(-29), "usage", "[10]");
    expect_signal(entry, DAYS_AGO(-30), "usage", "[0]");
}

static void risk_takes_heat_to_zero_and_no_further(void)
{
    g_autoptr(Entry) entry = skill_new();
    take(entry, TOPIC_SKILL_SCAN, TODAY,
         "{'digest': 'a', 'findings': [{'rule': 'x', 'severity': 'high', 'file': 'f'}]}");
    g_autoptr(json_t) heat = heat_at(entry, TODAY);
    g_assert_cmpfloat(member_number(heat, "base", -1), ==, 2.6);
    g_assert_cmpint(member_integer(heat, "risk_deduction", -1), ==, 12);
    g_assert_cmpfloat(member_number(heat, "score", -1), ==, 0);
}

static void weights_are_scaled_to_a_hundred(void)
{
    g_autoptr(Entry) entry = skill_new();
    g_autoptr(Settings) settings = settings_new();
    g_assert_true(settings_set(settings, "ranking.weight_quality", "80", NULL));
    g_autoptr(json_t) heat = heat_document(entry, &(RuleContext){TODAY, settings});
    g_assert_cmpfloat(member_number(heat, "score", -1), ==, 6.5);
}

static void a_ranking_is_fresh_to_the_second(void)
{
    g_autoptr(Settings) settings = settings_new();
    g_autoptr(json_t) last = ranking_freshness(0, &(RuleContext){36 * HOUR_SECONDS, settings});
    g_autoptr(json_t) late = ranking_freshness(0, &(RuleContext){36 * HOUR_SECONDS + 1, settings});
    g_assert_cmpstr(member_text(last, "state"), ==, STATE_LIVE_FRESH);
    expect_json(late, "{'state': 'live-stale', 'generated_at': '1970-01-01T00:00:00Z', "
                      "'age_hours': 36, 'hours_past_sla': 0.1, 'sla_hours': 36}");
}

static void sources_are_told_apart_by_who_runs_them(void)
{
    const char *const cases[][2] = {
        {"https://raw.githubusercontent.com/Ann/list/main/README.md", "owner:ann"},
        {"https://ann.github.io/feed.xml", "owner:ann"},
        {"https://github.com/ann.atom", "owner:ann"},
        {"https://blog.example.co.uk/feed", "site:example.co.uk"},
        {"list.md", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = mention_source_of(cases[i][0]);
        g_assert_cmpstr(source, ==, cases[i][1]);
    }
}

static void a_link_mentions_only_what_it_points_at(void)
{
    g_autoptr(Entry) entry = skill_new();
    take(entry, TOPIC_SKILL_SOURCE, TODAY, "{'path': 'skills/wrap'}");
    const struct {
        const char *ending;
        MentionKind kind;
    } cases[] = {
        {"/blob/main/skills/wrap/SKILL.md#use", MENTION_DIRECT},
        {"/tree/main/skills/", MENTION_OF_REPOSITORY},
        {"", MENTION_OF_REPOSITORY},
        {"/tree/main/skills/wrapper", MENTION_NONE},
        {"/issues/4", MENTION_NONE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *url = g_strconcat("https://github.com/acme/kit", cases[i].ending, NULL);
        g_assert_cmpint(mention_kind(url, entry), ==, cases[i].kind);
    }
}

static void a_visitor_is_a_network_for_one_salt(void)
{
    g_assert_cmpint(usage_visitor("a", "2001:db8::1"), ==, usage_visitor("a", "2001:db8::ffff:2"));
    g_assert_cmpint(usage_visitor("a", "::ffff:192.0.2.1"), !=,
                    usage_visitor("a", "::ffff:192.0.2.2"));
    g_assert_cmpint(usage_visitor("a", "192.0.2.1"), !=, usage_visitor("b", "192.0.2.1"));
    g_assert_cmpint(usage_visitor("a", "192.0.2.1"), <, 1 << VISITOR_BITS);
}

static void licences_are_read_as_people_write_them(void)
{
    const struct {
        const char *words, *stored;
        gboolean allows_sharing;
    } cases[] = {
        {"mit", "MIT", TRUE},
        {"MIT License", "MIT", TRUE},
        {"Apache License, Version 2.0", "Apache-2.0", TRUE},
        {"MIT. See LICENSE.txt", "MIT", TRUE},
        {"GPL-3.0-or-later", "GPL-3.0-or-later", TRUE},
        {"BUSL-1.1 OR MIT", "BUSL-1.1 OR MIT", TRUE},
        {"MIT AND BUSL-1.1", "MIT AND BUSL-1.1", FALSE},
        {"MIT (internal use only)", "MIT (internal use only)", FALSE},
        {"MIT WITH Commons-Clause", "MIT WITH Commons-Clause", FALSE},
        {"CC-BY-NC-4.0", "CC-BY-NC-4.0", FALSE},
        {"UNLICENSED", LICENSE_PROPRIETARY, FALSE},
        {"Complete terms in LICENSE.txt", NULL, FALSE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *stored = license_from_words(cases[i].words);
        g_assert_cmpstr(stored, ==, cases[i].stored);
        g_assert_cmpint(license_allows_sharing(stored), ==, cases[i].allows_sharing);
    }
}

static void a_zip_takes_no_path_that_leads_out(void)
{
    g_autoptr(ZipWriter) zip = zip_writer_new();
    const char *const paths[] = {"../a", "/a", "a\\..\\..\\b", "C:a", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        g_assert_false(zip_writer_add(zip, paths[i], "", 0, FALSE, NULL));
    g_assert_true(zip_writer_add(zip, "a/..b", "", 0, FALSE, NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/heat/window-needs-earlier-observation",
                    a_window_needs_an_earlier_observation);
    g_test_add_func("/heat/series-stays-small", a_series_stays_small_and_spans_the_longest_window);
    g_test_add_func("/heat/anchors", gains_at_the_anchors_earn_all_of_momentum);
    g_test_add_func("/heat/outage-costs-nothing", an_outage_costs_nothing);
    g_test_add_func("/heat/freshness-and-usage-fade", freshness_halves_and_usage_lapses);
    g_test_add_func("/heat/never-below-zero", risk_takes_heat_to_zero_and_no_further);
    g_test_add_func("/heat/weights-scaled", weights_are_scaled_to_a_hundred);
    g_test_add_func("/heat/fresh-to-the-second", a_ranking_is_fresh_to_the_second);
    g_test_add_func("/heat/independent-sources", sources_are_told_apart_by_who_runs_them);
    g_test_add_func("/heat/links", a_link_mentions_only_what_it_points_at);
    g_test_add_func("/heat/visitors", a_visitor_is_a_network_for_one_salt);
    g_test_add_func("/heat/licences", licences_are_read_as_people_write_them);
    g_test_add_func("/heat/zip-paths", a_zip_takes_no_path_that_leads_out);
    return g_test_run();
}
