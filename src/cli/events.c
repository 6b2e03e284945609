#include "app/find.h"
#include "cli/command.h"
#include "cli/output.h"
#include "store/event_store.h"

enum {
    DEFAULT_LIMIT = 50,
    LARGEST_LIMIT = 100000,
};

static const Option options[] = {
    {"kind", "KIND", "Only events of this kind, such as state_changed or score_moved"},
    {"all", NULL, "Include entries that are not public"},
    {"limit", "N", "How many to show; 50 by default"},
    {"cursor", "CURSOR", "Go on from where an earlier page ended"},
    {0},
};

static void print_events(const json_t *events)
{
    g_autoptr(Table) table = table_new("When|Entry|Kind|What");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        table_cell(table, member_text(event, "at"));
        table_cell(table, member_text(event, "entry"));
        table_cell(table, member_text(event, "kind"));
        table_cell(table, member_text(event, "summary"));
    }
    if (json_array_size(events) > 0)
        table_print(table);
    else
        print_line("No events.");
}

static ExitStatus run(Invocation *call, GError **error)
{
    gint64 limit = DEFAULT_LIMIT;
    g_autoptr(Entry) entry = NULL;
    g_autoptr(Store) past = NULL;
    if (!option_integer(call, "limit", 1, LARGEST_LIMIT, &limit, error) ||
        (call->argument_count > 0 && !(entry = find_entry(call->app, call->arguments[0], error))) ||
        !find_past_store(call->app, &past, error))
        return EXIT_WITH_ERROR;

    const EventQuery query = {
        .entry_id = entry ? entry->id : NULL,
        .kind = option_text(call, "kind"),
        .include_private = entry || option_flag(call, "all"),
        .cursor = option_text(call, "cursor"),
        .limit = (int)limit,
    };
    g_autofree char *next = NULL;
    g_autoptr(json_t) events =
        event_store_page(past ? past : call->app->store, &query, &next, error);
    if (!events)
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) document = json_pack("{sO ss?}", "events", events, "next_cursor", next);
    if (call->json)
        print_json(document);
    else
        print_events(events);
    if (next && !call->json)
        app_notice(call->app, "there are more: --cursor %s", next);
    return EXIT_DONE;
}

const Command events_command = {
    .name = "events",
    .group = GROUP_READ,
    .data = DATA_READ,
    .usage = "[ID]",
    .max_arguments = 1,
    .summary = "List what changed, newest first: states, warnings, scores and provenance",
    .options = options,
    .run = run,
};
