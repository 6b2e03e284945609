/* Reviews on an entry's page, in `assay explain` and in the methodology. */
#include "view/sections.h"

#include "base/translatable.h"
#include "collect/reviews/task_run.h"
#include "formats/reviews/corpus.h"
#include "rules/reviews/judge.h"
#include "rules/reviews/scorecard.h"
#include "view/page.h"
#include "view/reviews/review_list.h"
#include "view/reviews/scorecard_page.h"

static gboolean build_entry(App *app, const Entry *entry, json_t **context, GError **error)
{
    g_autoptr(json_t) from = compared_from(app, entry, error);
    g_autoptr(json_t) review = review_summary(app, entry);
    if (from && (review || json_array_size(from) > 0))
        *context = json_pack("{s:O?, s:O, s:b}", "review", review, "compared_from", from,
                             "has_compared_from", json_array_size(from) > 0);
    return from != NULL;
}

static void explain(const json_t *context, json_t *lines)
{
    const json_t *review = member_get(context, "review");
    if (!review)
        return;
    const char *publisher = member_text(review, "publisher");
    lines_add(lines, "Review: %g, %s, by %s%s", member_number(review, "score", 0),
              member_text(review, "tier"), publisher ? publisher : N_("another publisher"),
              member_is_true(review, "stale") ? " (stale)" : "");
    lines_add(lines, "It is an opinion, and no part of the trust score.");
    lines_add(lines, "It %s stale on %s. `assay review show %s` gives the scorecard.",
              member_is_true(review, "stale") ? "turned" : "turns",
              instant_date(member_instant(review, "stale_at")).text, member_text(review, "slug"));
}

const EntrySection review_section = {
    .name = "review",
    .order = 45,
    .template_name = "entry-review",
    .build = build_entry,
    .explain = explain,
};

static json_t *corpus_summary(void)
{
    g_autoptr(json_t) corpus = corpus_built_in();
    const json_t *probes = member_get(corpus, "probes");
    json_t *families = json_array();
    for (size_t i = 0; i < json_array_size(probes); i++) {
        json_t *family = member_get(json_array_get(probes, i), "family");
        if (!json_list_has(families, json_string_value(family)))
            json_array_append(families, family);
    }
    return json_pack("{s:O, s:I, s:o}", "version", member_get(corpus, "version"), "probes",
                     (json_int_t)json_array_size(probes), "families", families);
}

static json_t *build_method(App *app)
{
    json_t *tiers = json_array();
    for (size_t i = 0; i < REVIEW_TIER_COUNT; i++)
        json_array_append_new(tiers, json_pack("{s:s, s:i}", "name", review_tiers[i].name,
                                               "lowest_score", review_tiers[i].lowest_score));
    const Settings *settings = app->settings;
    json_t *method = json_pack("{s:o, s:o}", "tiers", tiers, "corpus", corpus_summary());
    member_set_text(method, "version", REVIEW_METHOD_VERSION);
    member_set_text(method, "rules_version", JUDGE_RULES_VERSION);
    member_set(method, "fresh_days", json_integer(REVIEW_FRESH_DAYS));
    member_set(method, "medium_percent", json_integer(MEDIUM_CONFIDENCE_PERCENT));
    member_set(method, "max_turns", json_integer(MAX_TASK_TURNS));
    member_set(method, "valid_days",
               json_integer(settings_integer(settings, "attestations.valid_days")));
    member_set_text(method, "classifier",
                    settings_text(settings, "reviews.judge_url")
                        ? settings_text(settings, "reviews.judge_model")
                        : NULL);
    return method;
}

const MethodSection review_method = {
    .anchor = "reviews",
    .title = N_("Reviews and attestations"),
    .order = 70,
    .template_name = "method-reviews",
    .build = build_method,
};

const NavLink reviews_link = {N_("Reviews"), "/reviews", .order = 40};
