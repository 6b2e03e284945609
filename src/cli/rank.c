#include "app/skills/rank.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

#define ROWS_SHOWN 20

static void number_cell(Table *table, const json_t *number)
{
    if (json_is_integer(number))
        table_cell(table, text_count(json_integer_value(number)).text);
    else
        table_cell(table, number ? text_tenths(json_number_value(number)).text : NULL);
}

static void print_skills(const json_t *skills, gboolean all)
{
    g_autoptr(Table) table = table_new(">RANK|ID|>HEAT|>QUALITY|>RISK|LACKS");
    size_t shown = all ? json_array_size(skills) : MIN(json_array_size(skills), ROWS_SHOWN);
    gint64 rank = 0;
    for (size_t i = 0; i < shown; i++) {
        const json_t *skill = json_array_get(skills, i);
        g_autofree char *lacks = json_list_join(member_get(skill, "lacks"), ", ");
        table_cell(table, member_is_true(skill, "eligible") ? text_count(++rank).text : NULL);
        table_cell(table, member_text(skill, "id"));
        number_cell(table, member_get(skill, "heat"));
        number_cell(table, member_get(skill, "quality"));
        number_cell(table, member_get(skill, "risk_deduction"));
        table_cell(table, lacks);
    }
    table_print(table);
    if (shown < json_array_size(skills))
        print_line("... and %s more; --all lists them.",
                   text_count((gint64)(json_array_size(skills) - shown)).text);
    print_blank_line();
}

static void print_suggestions(const json_t *suggestions)
{
    if (json_array_size(suggestions) == 0)
        return;
    print_blank_line();
    print_line("For a small or one-language registry, any of these would go Live now:");
    for (size_t i = 0; i < json_array_size(suggestions); i++) {
        const json_t *suggestion = json_array_get(suggestions, i);
        g_autofree char *settings = json_list_join(member_get(suggestion, "settings"), " --set ");
        print_line("  assay publish --set %s   # %s eligible", settings,
                   text_count(member_integer(suggestion, "eligible", 0)).text);
    }
    print_line("To keep a setting, put it under [ranking] in assay.ini.");
}

static void print_readiness(const json_t *readiness)
{
    gint64 eligible = member_integer(readiness, "eligible", 0),
           required = member_integer(readiness, "required", 0);
    print_line(
        "The ranking is %s: %s of %s public skills are eligible, and ranking.min_entries is %s.",
        member_is_true(readiness, "passed") ? "ready" : "not ready", text_count(eligible).text,
        text_count(member_integer(readiness, "skills", 0)).text, text_count(required).text);
    if (member_is_true(readiness, "passed"))
        print_line("`assay publish` makes this ranking Live.");
    else
        print_line("It needs %s more. Until then the last Live ranking, if any, stays up and ages.",
                   text_count(required - eligible).text);

    const json_t *lacks = member_get(readiness, "lacks");
    for (size_t i = 0; i < json_array_size(lacks); i++) {
        const json_t *lack = json_array_get(lacks, i);
        gint64 count = member_integer(lack, "count", 0);
        print_line("  %s %s %s: %s.", text_count(count).text, count == 1 ? "lacks" : "lack",
                   member_text(lack, "lack"), member_text(lack, "remedy"));
    }
    print_suggestions(member_get(readiness, "suggestions"));
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_autoptr(json_t) ranking = rank_skills(call->app, error);
    if (!ranking)
        return EXIT_WITH_ERROR;
    const json_t *readiness = member_get(ranking, "gate");
    const json_t *skills = member_get(ranking, "entries");
    if (call->json) {
        print_json(ranking);
    } else {
        if (json_array_size(skills) > 0)
            print_skills(skills, option_flag(call, "all"));
        print_readiness(readiness);
        if (json_array_size(skills) == 0)
            print_line("Add skills with `assay import FOLDER` or `assay skills add OWNER/REPO`.");
    }
    return option_flag(call, "check") && !member_is_true(readiness, "passed") ? EXIT_CHECK_SAID_NO
                                                                              : EXIT_DONE;
}

static const Option options[] = {
    {"all", NULL, "List every public skill, not only the hottest " G_STRINGIFY(ROWS_SHOWN)},
    {"check", NULL, "Exit 1 when too few skills are eligible"},
    {0},
};

const Command rank_command = {
    .name = "rank",
    .group = GROUP_READ,
    .data = DATA_READ,
    .summary = "Show the heat ranking of skills as it would be now, and what it lacks to go Live",
    .details = "Nothing is published. `assay explain ID` shows where a skill's points come from.",
    .options = options,
    .run = run,
};
