#include "cli/inspect_report.h"

#include "app/register/history.h"
#include "app/register/inspection.h"
#include "base/text.h"
#include "cli/output.h"
#include "rules/register/register.h"
#include "rules/register/tier.h"

enum {
    TOOLS_NAMED = 4
};

json_t *inspect_report_new(const json_t *survey, const json_t *inspection, const Entry *entry,
                           const json_t *baseline)
{
    json_t *report = register_rating(inspection, entry ? member_get(entry->claims, "auth") : NULL);
    const json_t *details = member_get(inspection, "details");
    member_set(report, "poisoning",
               details ? json_or_null(member_get(details, "poisoning")) : json_array());
    member_set(report, "capability_evidence",
               details ? json_or_null(member_get(details, "capabilities")) : json_array());
    members_copy(report, survey, "source", "notes", "trail");
    json_t *names = json_array();
    for (size_t i = 0; i < json_array_size(member_get(survey, "tools")); i++)
        json_array_append(names,
                          member_get(json_array_get(member_get(survey, "tools"), i), "name"));
    member_set(report, "tool_names", names);
    member_set(report, "code_findings", json_array());
    member_set(report, "release", NULL);
    if (baseline)
        member_set(report, "changes",
                   member_get(report, "digest") ? inspection_difference(baseline, survey) : NULL);
    return report;
}

static const char *text_or(const json_t *object, const char *key, const char *fallback)
{
    return text_is_empty(member_text(object, key)) ? fallback : member_text(object, key);
}

static void print_fact(const char *label, const char *value, const char *remark)
{
    print_line("%-13s %s%s%s", label, value, remark ? ": " : "", remark ? remark : "");
}

static void print_server(const json_t *server)
{
    if (!member_text(server, "name") && !member_text(server, "transport"))
        return;
    print_line("%-13s %s %s (protocol %s, %s)", "Server", text_or(server, "name", "unnamed"),
               text_or(server, "version", ""), text_or(server, "protocol_version", "unknown"),
               text_or(server, "transport", "from a file"));
}

static void print_auth(const json_t *report)
{
    const json_t *auth = member_get(report, "auth"), *oauth = member_get(auth, "oauth");
    const RegisterTerm *posture =
        register_term(register_postures, member_text(report, "auth_posture"));
    print_fact("Auth posture", posture->name, posture->meaning);
    g_autofree char *servers = json_list_join(member_get(oauth, "authorization_servers"), ", ");
    if (oauth)
        print_fact("OAuth", *servers ? servers : "its metadata could not be read", NULL);
    if (member_is_true(auth, "plain_http"))
        print_fact("Transport", "plain HTTP", "anyone on the path can read and alter it");
}

static void print_capability(const char *name, const json_t *evidence)
{
    g_autoptr(GString) tools = g_string_new(NULL);
    int count = 0;
    for (size_t i = 0; i < json_array_size(evidence); i++) {
        const json_t *item = json_array_get(evidence, i);
        if (!text_equal(member_text(item, "capability"), name) || ++count > TOOLS_NAMED)
            continue;
        g_autofree char *tool = text_shorten(text_or(item, "tool", "(unnamed)"), 64);
        g_string_append_printf(tools, "%s%s", count > 1 ? ", " : "", tool);
    }
    if (count > TOOLS_NAMED)
        g_string_append_printf(tools, " and %d more", count - TOOLS_NAMED);
    print_line("  %-8s %s", name, tools->str);
}

void inspect_report_print_findings(const json_t *findings, gboolean with_lines)
{
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        g_autofree char *line =
            with_lines ? g_strdup_printf(":%.0f", member_number(finding, "line", 1)) : g_strdup("");
        print_line("  %-8s %s in %s%s", member_text(finding, "severity"),
                   member_text(finding, "rule"), member_text(finding, "file"), line);
        print_line("           %s", member_text(finding, "message"));
        print_line("           > %s", member_text(finding, "excerpt"));
    }
}

static void print_axes(const json_t *report)
{
    const json_t *capabilities = member_get(report, "capabilities");
    const json_t *findings = member_get(report, "poisoning");
    const char *none = member_get(report, "digest") ? ": none found" : ": unknown";
    print_blank_line();
    print_line("Dangerous capabilities%s", json_array_size(capabilities) > 0 ? "" : none);
    for (size_t i = 0; i < json_array_size(capabilities); i++)
        print_capability(json_string_value(json_array_get(capabilities, i)),
                         member_get(report, "capability_evidence"));

    print_line("Poisoning%s", json_array_size(findings) > 0 ? "" : none);
    inspect_report_print_findings(findings, FALSE);
}

void inspect_report_print(const json_t *report)
{
    print_fact("Tier", member_text(report, "tier"), member_text(report, "tier_reason"));
    gboolean is_from_source = text_equal(member_text(report, "source"), "package");
    if (!is_from_source) {
        print_fact("Reachability", text_or(report, "reachability", "unknown"),
                   member_text(report, "cause"));
        print_server(member_get(report, "server"));
    } else if (member_text(report, "cause")) {
        print_fact("Cause", member_text(report, "cause"), NULL);
    }
    inspect_report_print_release(report);
    if (member_get(report, "digest") && !is_from_source) {
        print_line("%-13s %.0f tools, %.0f prompts, %.0f resources", "Lists",
                   member_number(report, "tool_count", 0), member_number(report, "prompt_count", 0),
                   member_number(report, "resource_count", 0));
        print_fact("Digest", member_text(report, "digest"), NULL);
    }
    if (!is_from_source)
        print_auth(report);
    const json_t *notes = member_get(report, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        print_fact(is_from_source ? "Partial list" : "Not read",
                   json_string_value(json_array_get(notes, i)), NULL);
    print_axes(report);
    if (member_get(report, "release"))
        inspect_report_print_package(report);

    const json_t *changes = member_get(report, "changes");
    if (changes) {
        g_autoptr(json_t) lines = changes_in_words(changes);
        print_line("Changes%s%s", member_get(report, "behaviour_changes") ? " in tools" : "",
                   json_array_size(lines) > 0 ? "" : ": none");
        print_indented(lines);
    }
}
