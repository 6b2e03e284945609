/* Decisions on one entry. */
#include "app/decide.h"
#include "app/vouch.h"
#include "cli/admin/log.h"
#include "cli/command.h"
#include "cli/output.h"
#include "rules/lifecycle.h"
#include "rules/tested.h"
#include "store/record_store.h"
#include "view/entry_json.h"

static const Option options[] = {
    {"reason", "TEXT", "Why; it is kept in the record with your name", .is_required = TRUE},
    {0},
};

/* For people, `outcome` stands between the entry's id and the row that recorded it. */
static ExitStatus print_decided(const Invocation *call, const Entry *entry, const char *outcome)
{
    RuleContext context = app_rule_context(call->app);
    g_autoptr(json_t) document = entry_document(entry, &context);
    if (call->json)
        print_json(document);
    else
        print_line("%s: %s (row %" G_GINT64_FORMAT ").", entry->id, outcome, entry->last_row);
    return EXIT_DONE;
}

static ExitStatus print_standing(const Invocation *call, const Entry *entry)
{
    g_autofree char *standing = g_strdup_printf("%s%s; %s", state_name(lifecycle_state(entry)),
                                                entry->hidden ? " and hidden" : "",
                                                entry_is_public(entry) ? "public" : "not public");
    return print_decided(call, entry, standing);
}

static ExitStatus run_state(Invocation *call, GError **error)
{
    State state;
    if (!state_parse(call->arguments[1], &state, error))
        return EXIT_WITH_ERROR;
    g_autoptr(Transaction) transaction = store_begin_write(call->app->store, error);
    g_autoptr(Entry) entry = transaction ? decide_state(call->app, call->arguments[0], state,
                                                        option_text(call, "reason"), error)
                                         : NULL;
    return entry && command_commit(call, transaction, error) ? print_standing(call, entry)
                                                             : EXIT_WITH_ERROR;
}

const Command state_command = {
    .name = "state",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "ID STATE",
    .min_arguments = 2,
    .max_arguments = 2,
    .summary = "Move an entry to another lifecycle state",
    .details =
        "The states are discovered, candidate, listed, verified, warning, legacy, delisted\n"
        "and rejected. A move that is not allowed exits 2 and names those that are. Only\n"
        "evidence raises and clears a warning. Listing a candidate affirms that it meets the\n"
        "eligibility rules.\n\n"
        "  assay state xagent legacy --reason \"No push since 2024\"",
    .options = options,
    .run = run_state,
};

static ExitStatus set_hidden(const Invocation *call, gboolean hidden, GError **error)
{
    gint64 head;
    g_autoptr(Transaction) transaction = store_begin_write(call->app->store, error);
    if (!transaction || !record_head(call->app->store, &head, error))
        return EXIT_WITH_ERROR;
    g_autoptr(Entry) entry =
        decide_hidden(call->app, call->arguments[0], hidden, option_text(call, "reason"), error);
    /* The log must not tell of a decision that the record lacks. */
    if (!entry || (entry->last_row > head && !command_commit(call, transaction, error)))
        return EXIT_WITH_ERROR;
    return print_standing(call, entry);
}

static ExitStatus run_hide(Invocation *call, GError **error)
{
    return set_hidden(call, TRUE, error);
}

const Command hide_command = {
    .name = "hide",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "ID",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Take an entry off every public page, route and list, until it is unhidden",
    .details =
        "Its state and history stay as they are. Earlier publications then show only its digest.",
    .options = options,
    .run = run_hide,
};

static ExitStatus run_unhide(Invocation *call, GError **error)
{
    return set_hidden(call, FALSE, error);
}

const Command unhide_command = {
    .name = "unhide",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "ID",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Show a hidden entry again",
    .options = options,
    .run = run_unhide,
};

static ExitStatus run_retract(Invocation *call, GError **error)
{
    gint64 number;
    if (!g_ascii_string_to_signed(call->arguments[0], 10, 1, G_MAXINT64, &number, NULL))
        return fail_command(error, ERROR_INPUT,
                            "'%s' is not a row's number; `assay history ID` shows them",
                            call->arguments[0]);
    g_autoptr(Transaction) transaction = store_begin_write(call->app->store, error);
    g_auto(GStrv) owners =
        transaction ? decide_retraction(call->app, number, option_text(call, "reason"), error)
                    : NULL;
    if (!owners || !command_commit(call, transaction, error))
        return EXIT_WITH_ERROR;

    g_autoptr(json_t) result = json_pack("{s:I, s:[]}", "retracted", (json_int_t)number, "entries");
    for (char **id = owners; *id; id++)
        json_array_append_new(member_get(result, "entries"), json_text(*id));
    g_autofree char *ids = g_strjoinv(", ", owners);
    if (call->json)
        print_json(result);
    else if (!*owners)
        print_line("Decision %" G_GINT64_FORMAT " is undone.", number);
    else
        print_line("Row %" G_GINT64_FORMAT " is retracted. Worked out again without it: %s.",
                   number, ids);
    return EXIT_DONE;
}

const Command retract_command = {
    .name = "retract",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "ROW",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Withdraw a mistaken claim, observation or decision",
    .details =
        "The row stays in the history, marked, and its entry is worked out again without it.\n"
        "This is how a mistaken delisting is undone. `assay history ID` shows the rows'\n"
        "numbers.",
    .options = options,
    .run = run_retract,
};

static ExitStatus run_tested(Invocation *call, GError **error)
{
    const char *notes = option_text(call, option_text(call, "notes") ? "notes" : "reason");
    g_autoptr(Transaction) transaction = store_begin_write(call->app->store, error);
    g_autoptr(Entry) entry =
        transaction ? vouch_tested(call->app, call->arguments[0], call->arguments[1], notes, error)
                    : NULL;
    if (!entry || !command_commit(call, transaction, error))
        return EXIT_WITH_ERROR;
    const OperatorTest *test = entry_operator_test(entry);
    g_autofree char *outcome =
        g_strdup_printf("tested by %s, verdict \"%s\"", test->by, test->verdict->label);
    return print_decided(call, entry, outcome);
}

const Command tested_command = {
    .name = "tested",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "ID VERDICT",
    .min_arguments = 2,
    .max_arguments = 2,
    .summary = "Record your verdict on an agent that you have used",
    .details = "VERDICT is keep, keep_with_caveats or pass, which means \"passed over\". It is\n"
               "shown with your name (--by) and the date, and changes no score. A later verdict\n"
               "replaces it, and `assay retract` withdraws it.",
    .options =
        (const Option[]){
            {"notes", "TEXT", "What you tried and found; these are public"},
            {"reason", "TEXT", "The same as --notes"},
            {0},
        },
    .run = run_tested,
};

static ExitStatus run_link(Invocation *call, GError **error)
{
    gboolean confirmed = !option_flag(call, "deny");
    g_autoptr(Transaction) transaction = store_begin_write(call->app->store, error);
    g_autoptr(Entry) entry = transaction ? vouch_link(call->app, call->arguments[0], confirmed,
                                                      option_text(call, "reason"), error)
                                         : NULL;
    if (!entry || !command_commit(call, transaction, error))
        return EXIT_WITH_ERROR;
    return print_decided(call, entry,
                         confirmed ? "its repository and packages now count as its own"
                                   : "its repository and packages lend it nothing");
}

const Command link_command = {
    .name = "link",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "ID",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Confirm that a submission's repository and packages are its own",
    .details =
        "Until they are confirmed, or point back at the proven domain, they lend the entry no\n"
        "signals. Naming another repository or package ends the confirmation.",
    .options =
        (const Option[]){
            {"reason", "TEXT", "How you know", .is_required = TRUE},
            {"deny", NULL, "Record that they are not its own"},
            {0},
        },
    .run = run_link,
};
