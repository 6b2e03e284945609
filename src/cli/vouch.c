#include "app/vouch.h"

#include "cli/command.h"
#include "cli/output.h"
#include "view/entry_json.h"

static ExitStatus run_tested(Invocation *call, GError **error)
{
    const char *notes = option_text(call, option_text(call, "notes") ? "notes" : "reason");
    g_autoptr(Entry) entry =
        vouch_tested(call->app, call->arguments[0], call->arguments[1], notes, error);
    if (!entry)
        return EXIT_WITH_ERROR;

    RuleContext context = app_rule_context(call->app);
    g_autoptr(json_t) document = entry_document(entry, &context);
    const json_t *tested = member_get(document, "operator_tested");
    if (call->json)
        print_json(document);
    else
        print_line("%s: tested by %s, verdict \"%s\" (row %" G_GINT64_FORMAT ")", entry->id,
                   member_text(tested, "by"), member_text(tested, "label"), entry->last_row);
    return EXIT_DONE;
}

static ExitStatus run_link(Invocation *call, GError **error)
{
    gboolean confirmed = !option_flag(call, "deny");
    g_autoptr(Entry) entry =
        vouch_link(call->app, call->arguments[0], confirmed, option_text(call, "reason"), error);
    if (!entry)
        return EXIT_WITH_ERROR;

    RuleContext context = app_rule_context(call->app);
    g_autoptr(json_t) document = entry_document(entry, &context);
    if (call->json)
        print_json(document);
    else
        print_line("%s: its repository and packages %s (row %" G_GINT64_FORMAT ")", entry->id,
                   confirmed ? "now count as its own" : "lend it nothing", entry->last_row);
    return EXIT_DONE;
}

const Command tested_command = {
    .name = "tested",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "ID VERDICT",
    .min_arguments = 2,
    .max_arguments = 2,
    .summary = "Record your verdict on an agent that you have used",
    .details =
        "VERDICT is keep, keep_with_caveats or pass, which means \"passed over\". It is shown "
        "with\n"
        "your name (--by) and the date, and changes no score. A later verdict replaces it, and\n"
        "`assay retract` withdraws it.",
    .options =
        (const Option[]){
            {"notes", "TEXT", "What you tried and found; these are public"},
            {"reason", "TEXT", "The same as --notes"},
            {0},
        },
    .run = run_tested,
};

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
