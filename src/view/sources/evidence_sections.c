/* What the sources found beyond the signals, on an entry's page and in `assay explain`. */
#include "base/message.h"
#include "base/text.h"
#include "view/sections.h"

/* Each section here shows one member of ENTRY. */
static json_t *describe_axis(App *app, const Entry *entry, const char *name)
{
    RuleContext context = app_rule_context(app);
    for (const Axis *const *axis = axes; *axis; axis++)
        if (text_equal((*axis)->name, name))
            return axis_describe(*axis, entry, &context);
    return NULL;
}

static void explain_age(const json_t *seen, json_t *lines)
{
    Instant observed_at = member_instant(seen, "observed_at");
    if (observed_at != INSTANT_UNKNOWN)
        lines_add(lines, "From %s on %s.", member_text(seen, "source"),
                  instant_date(observed_at).text);
    if (outcome_is_failure(outcome_parse(member_text(seen, "outcome"))))
        lines_add(lines, "The latest attempt failed: %s.", member_text(seen, "reason"));
}

static gboolean build_advisories(App *app, const Entry *entry, json_t **context,
                                 GError **error G_GNUC_UNUSED)
{
    *context = describe_axis(app, entry, "advisories");
    if (*context)
        member_set(*context, "has_items", json_boolean(member_integer(*context, "count", 0) > 0));
    return TRUE;
}

static void explain_advisories(const json_t *context, json_t *lines)
{
    const json_t *items = member_get(context, "items");
    const json_t *releases = member_get(context, "releases");
    if (!member_get(context, "count"))
        lines_add(lines, "Advisories: unknown");
    else if (member_text(context, "worst"))
        lines_add(lines, "Advisories: %zu, the worst %s", json_array_size(items),
                  member_text(context, "worst"));
    else
        lines_add(lines, "Advisories: %zu known", json_array_size(items));
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        const char *severity = member_text(item, "severity");
        const char *summary = member_text(item, "summary");
        lines_add(lines, "%s (%s) in %s %s%s%s", member_text(item, "id"),
                  severity ? severity : "severity unknown", member_text(item, "package"),
                  member_text(item, "version"), summary ? ": " : "", summary ? summary : "");
    }
    if (json_array_size(items) > 0)
        lines_add(lines, "They do not change the score.");
    for (size_t i = 0; json_array_size(items) == 0 && i < json_array_size(releases); i++)
        lines_add(lines, "None is known against %s %s.",
                  member_text(json_array_get(releases, i), "package"),
                  member_text(json_array_get(releases, i), "version"));
    explain_age(context, lines);
}

const EntrySection advisories_section = {
    "advisories", 20, "entry-advisories", .build = build_advisories, .explain = explain_advisories,
};

static gboolean build_packages(App *app, const Entry *entry, json_t **context,
                               GError **error G_GNUC_UNUSED)
{
    json_t *packages = describe_axis(app, entry, "package_links");
    for (size_t i = 0; i < json_array_size(packages); i++) {
        json_t *package = json_array_get(packages, i);
        gboolean has_failed = outcome_is_failure(outcome_parse(member_text(package, "outcome")));
        member_set_message(package, "failure",
                           has_failed ? member_message(package, "reason") : NULL);
    }
    *context = packages ? json_pack("{so}", "packages", packages) : NULL;
    return TRUE;
}

static void explain_packages(const json_t *context, json_t *lines)
{
    const json_t *packages = member_get(context, "packages");
    g_autoptr(GString) heading = g_string_new("Packages:");
    for (size_t i = 0; i < json_array_size(packages); i++) {
        const json_t *package = json_array_get(packages, i);
        g_string_append_printf(heading, "%s %s on %s (%s%s)", i > 0 ? "," : "",
                               member_text(package, "name"), member_text(package, "ecosystem"),
                               member_is_true(package, "flagged") ? "flagged as " : "",
                               member_text(package, "link"));
    }
    lines_add(lines, "%s", heading->str);
    for (size_t i = 0; i < json_array_size(packages); i++) {
        const json_t *package = json_array_get(packages, i);
        lines_add(lines, "The %s package %s %s.%s", member_text(package, "ecosystem"),
                  member_text(package, "name"), member_text(package, "meaning"),
                  member_is_true(package, "counts") ? "" : " It lends no downloads or provenance.");
        explain_age(package, lines);
    }
}

const EntrySection packages_section = {
    "package_links", 21, "entry-packages", .build = build_packages, .explain = explain_packages,
};

static gboolean build_openssf(App *app, const Entry *entry, json_t **context,
                              GError **error G_GNUC_UNUSED)
{
    *context = describe_axis(app, entry, "openssf");
    return TRUE;
}

static void explain_openssf(const json_t *context, json_t *lines)
{
    const json_t *checks = member_get(context, "checks");
    double score = member_number(context, "score", -1);
    lines_add(lines, "OpenSSF Scorecard: %s, from %zu checks",
              score < 0 ? "inconclusive" : text_tenths(score).text, json_array_size(checks));
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        const char *name = member_text(check, "name");
        if (member_get(check, "score"))
            lines_add(lines, "%s: %.0f of 10", name, member_number(check, "score", 0));
        else
            lines_add(lines, "%s: inconclusive", name);
    }
    explain_age(context, lines);
}

const EntrySection openssf_section = {
    "openssf", 22, "entry-openssf", .build = build_openssf, .explain = explain_openssf,
};

static gboolean build_backlink(App *app, const Entry *entry, json_t **context,
                               GError **error G_GNUC_UNUSED)
{
    *context = describe_axis(app, entry, "backlink");
    return TRUE;
}

static void explain_backlink(const json_t *context, json_t *lines)
{
    lines_add(lines, "Link to its repository and packages: %s",
              member_is_true(context, "confirmed") ? "confirmed" : "not confirmed");
    if (member_is_true(context, "by_operator")) {
        lines_add(lines, "An operator decided this.");
        return;
    }
    if (member_text(context, "finding"))
        lines_add(lines, "Found that %s.", member_text(context, "finding"));
    explain_age(context, lines);
}

const EntrySection backlink_section = {
    "backlink", 19, "entry-backlink", .build = build_backlink, .explain = explain_backlink,
};
