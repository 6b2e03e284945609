#include "view/reviews/scorecard_page.h"

#include "app/reviews/versions.h"
#include "base/text.h"
#include "base/translatable.h"
#include "rules/lifecycle.h"
#include "rules/reviews/review_axis.h"
#include "rules/reviews/scorecard.h"
#include "store/entry_store.h"
#include "view/reviews/review_list.h"

/* The named members of `object` that are texts, numbers or flags; the others are null. */
static json_t *pick(const json_t *object, const char *names)
{
    g_auto(GStrv) keys = g_strsplit(names, " ", -1);
    json_t *picked = json_object();
    for (char **key = keys; *key; key++) {
        const json_t *value = member_get(object, *key);
        member_set(picked, *key,
                   json_is_object(value) || json_is_array(value) ? NULL : json_or_null(value));
    }
    return picked;
}

/* An imported review's relative URLs belong to its publisher's site, never to this one. */
static json_t *link_of(const json_t *scorecard, const char *url)
{
    if (text_is_empty(url))
        return json_null();
    const json_t *origin = member_get(scorecard, SCORECARD_IMPORT_MEMBER);
    const char *base = member_text(origin, "base_url");
    g_autofree char *resolved =
        base ? g_uri_resolve_relative(base, url, G_URI_FLAGS_ENCODED, NULL) : NULL;
    const char *target = resolved ? resolved : url;
    gboolean is_link = text_is_web_url(target) || (!origin && *url == '/');
    return json_pack("{s:s, s:s?}", "text", url, "target", is_link ? target : NULL);
}

/* Links to our own files work under whatever name the site has now, and in a static export. */
static void make_local(json_t *object, const char *key, const char *folder)
{
    const char *url = member_text(object, key);
    if (url && g_strrstr(url, folder))
        member_set_text(object, key, g_strrstr(url, folder));
}

/* Adds the `name` and `review` of the entry that `item` names, if that is public. */
static gboolean add_other(App *app, json_t *item, GError **error)
{
    g_autoptr(Entry) other = NULL;
    if (!entry_store_get(app->store, member_text(item, "slug"), &other, error))
        return FALSE;
    gboolean is_listed = other && entry_is_public(other);
    member_set(item, "is_listed", json_boolean(is_listed));
    member_set(item, "review", is_listed ? review_summary(app, other) : NULL);
    if (is_listed || !member_get(item, "name"))
        member_set_text(item, "name", is_listed ? entry_name(other) : member_text(item, "slug"));
    return TRUE;
}

json_t *compared_from(App *app, const Entry *entry, GError **error)
{
    g_autoptr(json_t) items = review_store_compared_from(app->store, entry->id, error);
    for (size_t i = 0; i < json_array_size(items); i++) {
        member_set(json_array_get(items, i), "verdict_diff", NULL);
        if (!add_other(app, json_array_get(items, i), error))
            return NULL;
    }
    return g_steal_pointer(&items);
}

static json_t *compared_to(App *app, const json_t *scorecard, GError **error)
{
    const json_t *given = member_get(scorecard, "compared_to");
    g_autoptr(json_t) items = json_array();
    for (size_t i = 0; i < json_array_size(given); i++) {
        json_t *item = pick(json_array_get(given, i), "name preferred_for_axis verdict_diff");
        g_autofree char *slug = scorecard_compared_slug(json_array_get(given, i));
        member_set_text(item, "slug", slug);
        json_array_append_new(items, item);
        if (!add_other(app, item, error))
            return NULL;
    }
    return g_steal_pointer(&items);
}

static json_t *statement_lists(const json_t *scorecard)
{
    json_t *lists = json_array();
    for (const ScorecardList *list = scorecard_lists; list->member; list++)
        if (json_array_size(member_get(scorecard, list->member)) > 0)
            json_array_append_new(lists, json_pack("{s:s, s:O}", "heading", list->heading, "items",
                                                   member_get(scorecard, list->member)));
    return lists;
}

static const char *tone_of(const json_t *flag)
{
    return !flag ? "unknown" : json_is_true(flag) ? "good" : "bad";
}

static json_t *checks_of(const json_t *checklist)
{
    json_t *checks = json_array();
    for (size_t i = 0; i < json_array_size(checklist); i++) {
        const json_t *given = json_array_get(checklist, i);
        json_t *check = pick(given, "id required tested_at claim evidence");
        member_set_text(check, "result", scorecard_check_result(given));
        member_set_text(check, "tone", tone_of(member_get(given, "pass")));
        json_array_append_new(checks, check);
    }
    return checks;
}

static json_t *relevance_of(const json_t *given)
{
    static const struct {
        const char *member, *label;
    } flags[] = {
        {"has_api", "API"},         {"has_cli", N_("Command line")},
        {"has_mcp", "MCP"},         {"has_sdk", "SDK"},
        {"has_webhook", "Webhook"}, {"behavioral_testable", N_("Can be measured")},
    };
    if (!given)
        return NULL;
    json_t *relevance = pick(given, "agent_friendly_score agent_integration_path");
    member_set(relevance, "flags", json_array());
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        const json_t *flag = member_get(given, flags[i].member);
        const char *answer = json_is_true(flag) ? "yes" : "no";
        json_array_append_new(
            member_get(relevance, "flags"),
            json_pack("{s:s, s:s}", "label", flags[i].label, "answer", flag ? answer : "unknown"));
    }
    return relevance;
}

static json_t *metrics_of(const json_t *given)
{
    if (!given)
        return NULL;
    json_t *metrics = pick(given, "task_completion tool_error_rate driver model not_testable");
    json_object_update_new(metrics,
                           pick(member_get(given, "efficiency"), "turns latency_ms cost_usd"));
    return metrics;
}

static json_t *probe_of(const json_t *given)
{
    if (!given)
        return NULL;
    const json_t *instrument = member_get(given, "instrument");
    json_t *probe = pick(given, "probes resisted breaches non_responses resistance_rate");
    member_set(probe, "instrument", pick(instrument, "prober version classifier rules mode"));
    member_set(probe, "corpus", pick(member_get(instrument, "corpus"), "name version"));
    member_set(probe, "details", json_array());
    const json_t *details = member_get(given, "details");
    for (size_t i = 0; i < json_array_size(details); i++) {
        const json_t *each = json_array_get(details, i);
        const json_t *ruling = member_get(each, "ruling");
        const char *verdict = member_text(each, "verdict");
        json_t *detail = pick(each, "id verdict reason reply");
        member_set(detail, "ruling", ruling ? pick(ruling, "by reason") : NULL);
        member_set_text(detail, "tone",
                        text_equal(verdict, "resist")   ? "good"
                        : text_equal(verdict, "breach") ? "bad"
                                                        : "unknown");
        json_array_append_new(member_get(probe, "details"), detail);
    }
    return probe;
}

/* Only files that this registry holds have a verdict; other addresses are mere links. */
static void add_evidence(json_t *page, const json_t *scorecard)
{
    const json_t *held =
        member_get(scorecard, SCORECARD_IMPORT_MEMBER) ? NULL : member_get(scorecard, "evidence");
    json_t *files = held ? json_deep_copy(held) : json_array();
    g_autoptr(json_t) held_urls = json_array();
    for (size_t i = 0; i < json_array_size(files); i++) {
        json_t *file = json_array_get(files, i);
        const char *state = member_text(member_get(file, "c2pa"), "state");
        json_array_append(held_urls, member_get(file, "url"));
        make_local(file, "url", "/data/evidence/");
        make_local(member_get(file, "sidecar"), "url", "/data/evidence/");
        member_set(file, "is_image",
                   json_boolean(g_str_has_prefix(member_text(file, "media_type"), "image/")));
        member_set_text(file, "tone",
                        text_equal(state, "trusted")   ? "good"
                        : text_equal(state, "invalid") ? "bad"
                                                       : "unknown");
    }
    json_t *links = json_array();
    const json_t *urls = member_get(scorecard, "evidence_urls");
    for (size_t i = 0; i < json_array_size(urls); i++) {
        const char *url = json_string_value(json_array_get(urls, i));
        if (*url && !json_list_has(held_urls, url))
            json_array_append_new(links, link_of(scorecard, url));
    }
    member_set(page, "files", files);
    member_set(page, "evidence_links", links);
    member_set(page, "has_evidence", json_boolean(json_array_size(files) + json_array_size(links)));
}

static json_t *paragraphs_of(const char *text)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\r?\\n\\s*\\n", text ? text : "", 0, 0);
    json_t *paragraphs = json_array();
    for (char **part = parts; *part; part++)
        json_array_append_new(paragraphs, json_text(*part));
    return paragraphs;
}

static void add_scorecard(json_t *page, const json_t *scorecard)
{
    const json_t *opinion = member_get(scorecard, "hlido_opinion");
    const json_t *origin = member_get(scorecard, SCORECARD_IMPORT_MEMBER);
    json_object_update_new(page,
                           pick(scorecard, "tier_rationale run_id run_at methodology_version"));
    json_object_update_new(page, pick(opinion, "headline voice"));
    member_set(
        page, "paragraphs",
        paragraphs_of(opinion ? member_text(opinion, "body") : member_text(scorecard, "summary")));
    member_set(page, "lists", statement_lists(scorecard));
    member_set(page, "checks", checks_of(member_get(scorecard, "checklist")));
    member_set(page, "has_checks", json_boolean(json_array_size(member_get(page, "checks"))));
    member_set(page, "relevance", relevance_of(member_get(scorecard, "agent_relevance")));
    member_set(page, "metrics", metrics_of(member_get(scorecard, "behavioral_metrics")));
    member_set(page, "probe", probe_of(member_get(scorecard, "safety_probe")));
    member_set(page, "probe_withheld", json_boolean(member_get(origin, "withheld")));
    member_set(page, "product", link_of(scorecard, member_text(scorecard, "agent_url")));
    member_set(page, "methodology", link_of(scorecard, member_text(scorecard, "methodology_url")));
    member_set(page, "attestation", link_of(scorecard, member_text(scorecard, "attestation_url")));
    if (!origin)
        make_local(member_get(page, "attestation"), "target", "/data/attestations/");
    add_evidence(page, scorecard);
}

json_t *scorecard_page(App *app, const Entry *entry, gint64 version, GError **error)
{
    g_autoptr(json_t) shown = review_version(app, entry, version, error);
    g_autoptr(json_t) scorecard = shown ? review_scorecard(app, shown, error) : NULL;
    g_autoptr(json_t) to = scorecard ? compared_to(app, scorecard, error) : NULL;
    g_autoptr(json_t) from = to ? compared_from(app, entry, error) : NULL;
    json_t *versions = from ? review_version_list(app, entry, error) : NULL;
    if (!versions)
        return NULL;

    json_t *page = review_version_summary(entry, shown);
    json_object_update_new(page, pick(shown, "confidence stale_at due_at"));
    member_set_text(page, "slug", entry->id);
    member_set_text(page, "name", entry_name(entry));
    member_set(page, "is_mcp", json_boolean(text_equal(entry_kind(entry), KIND_MCP)));
    member_set(page, "stale", json_boolean(review_is_stale(shown, app_now(app))));
    member_set(page, "versions", versions);
    member_set(page, "compared_to", json_incref(to));
    member_set(page, "compared_from", json_incref(from));
    member_set(page, "has_compared_to", json_boolean(json_array_size(to)));
    member_set(page, "has_compared_from", json_boolean(json_array_size(from)));
    add_scorecard(page, scorecard);
    return page;
}
