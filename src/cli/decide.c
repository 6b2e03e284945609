#include "app/decide.h"
#include "cli/command.h"
#include "cli/output.h"
#include "rules/lifecycle.h"
#include "view/entry_json.h"

static const Option options[] = {
    {"reason", "TEXT", "Why; it is kept in the record with your name", .is_required = TRUE},
    {0},
};

/* Takes `decided`, which is NULL when the decision failed. */
static ExitStatus report(const Invocation *call, Entry *decided)
{
    g_autoptr(Entry) entry = decided;
    if (!entry)
        return EXIT_WITH_ERROR;
    RuleContext context = app_rule_context(call->app);
    g_autoptr(json_t) document = entry_document(entry, &context);
    if (call->json)
        print_json(document);
    else
        print_line("%s: %s%s; %s (row %" G_GINT64_FORMAT ").", entry->id,
                   state_name(lifecycle_state(entry)), entry->hidden ? " and hidden" : "",
                   entry_is_public(entry) ? "public" : "not public", entry->last_row);
    return EXIT_DONE;
}

static ExitStatus run_state(Invocation *call, GError **error)
{
    State state;
    if (!state_parse(call->arguments[1], &state, error))
        return EXIT_WITH_ERROR;
    return report(call, decide_state(call->app, call->arguments[0], state,
                                     option_text(call, "reason"), error));
}

const Command state_command = {
    "state",
    GROUP_DECIDE,
    DATA_WRITE,
    "ID STATE",
    2,
    2,
    "Move an entry to another lifecycle state",
    "The states are discovered, candidate, listed, verified, warning, legacy, delisted and "
    "rejected.\n"
    "A move that is not allowed exits 2 and names those that are. Only evidence raises and clears\n"
    "a warning. Listing a candidate affirms that it meets the eligibility rules.\n\n"
    "  assay state xagent legacy --reason \"No push since 2024\"",
    options,
    run_state,
};

static ExitStatus run_hide(Invocation *call, GError **error)
{
    return report(call, decide_hidden(call->app, call->arguments[0], TRUE,
                                      option_text(call, "reason"), error));
}

const Command hide_command = {
    "hide",
    GROUP_DECIDE,
    DATA_WRITE,
    "ID",
    1,
    1,
    "Take an entry off every public page, route and list, until it is unhidden",
    "Its state and history stay as they are. Earlier publications then show only its digest.",
    options,
    run_hide,
};

static ExitStatus run_unhide(Invocation *call, GError **error)
{
    return report(call, decide_hidden(call->app, call->arguments[0], FALSE,
                                      option_text(call, "reason"), error));
}

const Command unhide_command = {
    "unhide", GROUP_DECIDE, DATA_WRITE, "ID", 1, 1, "Show a hidden entry again",
    NULL,     options,      run_unhide,
};

static ExitStatus run_retract(Invocation *call, GError **error)
{
    gint64 number;
    if (!g_ascii_string_to_signed(call->arguments[0], 10, 1, G_MAXINT64, &number, NULL)) {
        g_set_error(error, ASSAY_ERROR, ERROR_INPUT,
                    "'%s' is not a row's number; `assay history ID` shows them",
                    call->arguments[0]);
        return EXIT_WITH_ERROR;
    }
    g_auto(GStrv) owners = decide_retraction(call->app, number, option_text(call, "reason"), error);
    if (!owners)
        return EXIT_WITH_ERROR;

    g_autoptr(json_t) result = json_pack("{s:I, s:[]}", "retracted", (json_int_t)number, "entries");
    for (char **id = owners; *id; id++)
        json_array_append_new(member_get(result, "entries"), json_text(*id));
    g_autofree char *ids = g_strjoinv(", ", owners);
    if (call->json)
        print_json(result);
    else
        print_line("Row %" G_GINT64_FORMAT " is retracted. Worked out again without it: %s.",
                   number, ids);
    return EXIT_DONE;
}

const Command retract_command = {
    "retract",
    GROUP_DECIDE,
    DATA_WRITE,
    "ROW",
    1,
    1,
    "Withdraw a mistaken claim, observation or decision",
    "The row stays in the history, marked, and its entry is worked out again without it. This is "
    "how\n"
    "a mistaken delisting is undone. `assay history ID` shows the rows' numbers.",
    options,
    run_retract,
};
