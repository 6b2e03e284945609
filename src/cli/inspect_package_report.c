/* The parts of an inspection's report that only a package has. */
#include "cli/inspect_report.h"

#include "base/text.h"
#include "cli/output.h"
#include "record/release.h"

enum {
    NAMES_SHOWN = 12,
    DESCRIPTION_CHARACTERS = 70
};

void inspect_report_print_release(const json_t *report)
{
    const json_t *release = member_get(report, "release"),
                 *provenance = member_get(release, "provenance");
    Instant published_at = member_instant(release, "published_at");
    if (member_text(release, "purl"))
        print_line("%-13s %s%s%s", "Release", member_text(release, "purl"),
                   member_is_true(release, "yanked") ? " (YANKED)" : "",
                   member_is_true(release, "deprecated") ? " (deprecated)" : "");
    if (member_text(release, "digest"))
        print_line("%-13s %s", "Integrity", member_text(release, "digest"));
    if (member_integer(release, "other_files", 0) > 0)
        print_line("%-13s %s, and not the release's other files", "Read",
                   member_text(release, "file"));
    if (published_at != INSTANT_UNKNOWN)
        print_line(
            "%-13s %s, %s ago", "Published", instant_date(published_at).text,
            duration_in_words(member_integer(release, "age_days", 0) * DAY_SECONDS + HOUR_SECONDS)
                .text);
    if (member_text(release, "server_name"))
        print_line("%-13s %s", "Listed as", member_text(release, "server_name"));
    if (provenance)
        print_line("%-13s %s%s", "Provenance",
                   json_is_string(provenance) ? "its registry says that it was built from "
                                              : "none",
                   json_is_string(provenance) ? json_string_value(provenance) : "");
}

static void print_tools(const json_t *report)
{
    const json_t *tools = member_get(report, "tools"), *tool;
    print_line("Tools%s", json_array_size(tools) == 0                ? ": none found"
                          : member_is_true(report, "may_be_partial") ? " (the list may be partial)"
                                                                     : "");
    g_autoptr(Table) table = table_new("||");
    size_t i;
    json_array_foreach(tools, i, tool) {
        const char *description =
            member_text(tool, "description") ? member_text(tool, "description") : "";
        g_autofree char *trimmed = text_trim(description),
                        *shown =
                            text_shorten(g_strdelimit(trimmed, "\n", '\0'), DESCRIPTION_CHARACTERS);
        table_cell(table, "");
        table_cell(table, member_text(tool, "name"));
        table_cell(table, shown);
    }
    table_print(table);
}

static void print_behaviour(const json_t *behaviour)
{
    gboolean has_any = FALSE;
    for (int kind = 0; kind < TRAIT_KIND_COUNT; kind++) {
        const json_t *items = member_get(behaviour, trait_definitions[kind].name);
        g_autoptr(GString) names = g_string_new(NULL);
        for (size_t i = 0; i < MIN(json_array_size(items), NAMES_SHOWN); i++)
            g_string_append_printf(names, "%s%s", i ? ", " : "",
                                   member_text(json_array_get(items, i), "name"));
        if (json_array_size(items) > NAMES_SHOWN)
            g_string_append_printf(names, " and %zu more", json_array_size(items) - NAMES_SHOWN);
        if (names->len > 0 && !has_any)
            print_line("What it does");
        if (names->len > 0)
            print_line("  %-18s %s", trait_definitions[kind].label, names->str);
        has_any |= names->len > 0;
    }
}

static void print_advisories(const json_t *report)
{
    const json_t *advisories = member_get(report, "advisories"), *advisory;
    const char *note = member_text(report, "advisories_note");
    print_line("Advisories%s%s%s%s",
               !advisories                        ? ": not checked"
               : json_array_size(advisories) == 0 ? ": none known"
                                                  : "",
               note ? " (" : "", note ? note : "", note ? ")" : "");
    size_t i;
    json_array_foreach(advisories, i, advisory) {
        const char *severity =
            member_is_true(advisory, "malware") ? "MALWARE" : member_text(advisory, "severity");
        const char *dependency = member_text(advisory, "dependency"),
                   *summary = member_text(advisory, "summary");
        g_autofree char *fixes = json_list_join(member_get(advisory, "fixed_in"), ", ");
        print_line("  %-8s %s%s%s%s%s%s%s", severity ? severity : "unrated",
                   member_text(advisory, "id"), dependency ? " in " : "",
                   dependency ? dependency : "", summary ? ": " : "", summary ? summary : "",
                   *fixes ? "; fixed in " : "", fixes);
    }
}

void inspect_report_print_package(const json_t *report)
{
    const json_t *findings = member_get(report, "code_findings");
    const char *none = !member_text(member_get(report, "release"), "digest") ? ": unknown"
                       : member_text(report, "digest")                       ? ": none"
                                                       : ": none in what was read";
    print_line("Findings in its code%s", json_array_size(findings) > 0 ? "" : none);
    inspect_report_print_findings(findings, TRUE);
    print_advisories(report);
    print_behaviour(member_get(report, "behaviour"));
    print_tools(report);
    const json_t *lines = member_get(member_get(report, "behaviour_changes"), "lines");
    if (!lines)
        return;
    const char *earlier = member_text(member_get(report, "against"), "version");
    print_blank_line();
    print_line("%s since %s%s",
               json_array_size(lines) > 0 ? "ITS BEHAVIOUR HAS CHANGED" : "Changes in behaviour",
               earlier ? earlier : "the other", json_array_size(lines) > 0 ? "" : ": none");
    print_indented(lines);
}
