#include "app/find.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "view/explanation.h"
#include "view/sections.h"

#define INPUT_HEADINGS "|VALUE|SOURCE|AGE|>POINTS|>OF"

static void add_input(Table *table, const json_t *input, Instant now)
{
    Instant observed_at = member_instant(input, "observed_at");
    const char *source = member_text(input, "source");
    table_cell_printf(table, "  %s", member_text(input, "label"));
    table_cell(table, member_text(input, "text"));
    table_cell_printf(table, "%s%s", source ? source : "-",
                      member_is_true(input, "last_attempt_failed") ? " (last try failed)" : "");
    table_cell(table,
               observed_at == INSTANT_UNKNOWN ? NULL : duration_in_words(now - observed_at).text);
    table_cell(table, member_get(input, "points")
                          ? text_tenths(member_number(input, "points", 0)).text
                          : "?");
    table_cell_printf(table, "%g", member_number(input, "maximum", 0));
}

static void add_group(Table *table, const char *name, double points, double maximum,
                      const json_t *inputs, Instant now)
{
    table_cell_printf(table, "%c%s", g_ascii_toupper(*name), name + 1);
    for (int blank = 0; blank < 3; blank++)
        table_cell(table, "");
    table_cell(table, text_tenths(points).text);
    table_cell_printf(table, "%g", maximum);
    for (size_t i = 0; i < json_array_size(inputs); i++)
        add_input(table, json_array_get(inputs, i), now);
}

static void print_scores(const Entry *entry, const json_t *explanation, Instant now)
{
    const json_t *trust = member_get(explanation, "trust");
    print_line("%s: trust %.1f of 100; %.1f if every unknown (?) came in at its best.",
               entry_name(entry), member_number(trust, "score", 0),
               member_number(trust, "ceiling", 0));
    print_blank_line();

    g_autoptr(Table) table = table_new(INPUT_HEADINGS);
    const json_t *dimensions = member_get(explanation, "dimensions");
    for (size_t i = 0; i < json_array_size(dimensions); i++) {
        const json_t *dimension = json_array_get(dimensions, i);
        add_group(table, member_text(dimension, "name"), member_number(dimension, "points", 0),
                  member_number(dimension, "maximum", 0), member_get(dimension, "inputs"), now);
    }
    for (int blank = 0; blank < 6; blank++)
        table_cell(table, "");
    add_group(table, "health, a separate score", health_of(entry), 100,
              member_get(explanation, "health_inputs"), now);
    table_print(table);
    print_line("Figures are rounded, so parts may not add up exactly.");
}

static void print_grade(const json_t *explanation)
{
    g_autoptr(json_t) present = json_array();
    g_autoptr(json_t) missing = json_array();
    const json_t *types = member_get(explanation, "evidence_types");
    for (size_t i = 0; i < json_array_size(types); i++) {
        const json_t *type = json_array_get(types, i);
        json_array_append(member_is_true(type, "is_present") ? present : missing,
                          member_get(type, "label"));
    }
    g_autofree char *has = json_list_join(present, "; ");
    g_autofree char *lacks = json_list_join(missing, "; ");
    print_blank_line();
    print_line("Grade %s, from %zu of %zu types of evidence",
               member_text(member_get(explanation, "trust"), "grade"), json_array_size(present),
               json_array_size(types));
    if (*has)
        print_line("  Has: %s", has);
    if (*lacks)
        print_line("  Lacks: %s", lacks);
}

static void print_improvements(const json_t *improvements)
{
    if (json_array_size(improvements) == 0)
        return;
    print_blank_line();
    print_line("What would raise the trust score most");
    for (size_t i = 0; i < json_array_size(improvements); i++) {
        const json_t *improvement = json_array_get(improvements, i);
        print_line("  up to %+5.1f  %s", member_number(improvement, "gain", 0),
                   member_text(improvement, "advice"));
    }
}

static void print_for_people(const Entry *entry, const json_t *explanation, const json_t *sections,
                             Instant now)
{
    const json_t *trust = member_get(explanation, "trust");
    if (trust_is_measured(entry))
        print_scores(entry, explanation, now);
    else if (member_get(trust, "score"))
        print_line(
            "%s: trust is anywhere from %.1f to %.1f until `assay collect` has gathered evidence.",
            entry_name(entry), member_number(trust, "score", 0),
            member_number(trust, "ceiling", 0));
    else
        print_line("%s has no trust score, since it has no repository that is known to be its own.",
                   entry_name(entry));
    print_grade(explanation);
    if (trust_is_measured(entry))
        print_improvements(member_get(explanation, "improvements"));

    for (size_t i = 0; i < json_array_size(sections); i++) {
        const json_t *lines = member_get(json_array_get(sections, i), "lines");
        if (json_array_size(lines) > 0)
            print_blank_line();
        for (size_t j = 0; j < json_array_size(lines); j++)
            print_line("%s", json_string_value(json_array_get(lines, j)));
    }
    if (entry_credit(entry)) {
        print_blank_line();
        print_line("Imported evidence: %s", entry_credit(entry));
    }
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_autoptr(Entry) entry = find_entry(call->app, call->arguments[0], error);
    g_autoptr(json_t) sections = entry ? entry_sections_build(call->app, entry, error) : NULL;
    if (!sections)
        return EXIT_WITH_ERROR;

    Instant now = app_now(call->app);
    g_autoptr(json_t) explanation =
        json_pack("{s:s, s:s, s:o, s:o}", "id", entry->id, "name", entry_name(entry), "trust",
                  trust_to_json(entry), "health", health_to_json(entry));
    json_object_update_new(explanation, explanation_of(entry, now));
    if (!call->json) {
        print_for_people(entry, explanation, sections, now);
        return EXIT_DONE;
    }
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const json_t *section = json_array_get(sections, i);
        json_object_set(explanation, member_text(section, "name"), member_get(section, "context"));
    }
    print_json(explanation);
    return EXIT_DONE;
}

const Command explain_command = {
    .name = "explain",
    .group = GROUP_READ,
    .data = DATA_READ,
    .usage = "ID",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Show where each point came from, and what would raise the score most",
    .details =
        "Each input is shown with its source and age. An unknown input gives no points, and\n"
        "is marked ? rather than 0. The last push is measured to the day on which it was\n"
        "observed, not to today.",
    .run = run,
};
