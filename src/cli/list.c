#include "app/find.h"
#include "app/search.h"
#include "base/json_write.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "rules/lifecycle.h"
#include "rules/search/naming.h"
#include "rules/trust.h"
#include "store/entry_query.h"
#include "view/entry_json.h"
#include "view/feeds/roster_export.h"

#include <stdio.h>

enum {
    ROWS_PER_PART = 250,
    MAX_NAME_CHARACTERS = 32,
};

/* Entries are printed as they are read, so that a list of any length needs little memory. */
typedef struct {
    RuleContext context;
    Table *table; /* NULL for JSON and CSV */
    gboolean is_csv;
    gint64 count;
} Listing;

static void add_table_row(Table *table, const Entry *entry)
{
    Trust trust = trust_of(entry);
    g_autofree char *name = text_shorten(entry_title(entry), MAX_NAME_CHARACTERS);
    g_autoptr(GString) state = g_string_new(state_name(lifecycle_state(entry)));
    for (const WarningRule *rule = warning_rules; rule->id; rule++)
        if (warning_is_raised(rule, entry))
            g_string_append_printf(state, " !%s", rule->id);

    table_cell(table, entry->id);
    table_cell(table, name);
    table_cell(table, entry_kind(entry));
    const char *unmeasured = trust.is_scored ? "?" : NULL;
    table_cell(table, trust_is_measured(entry) ? text_tenths(trust.score).text : unmeasured);
    table_cell(table, trust.is_scored
                          ? text_tenths(trust_assuming(entry, unknown_signals(entry)).score).text
                          : NULL);
    table_cell(table, trust.grade->letter);
    table_cell(table, trust_is_measured(entry) ? text_tenths(health_of(entry)).text : unmeasured);
    table_cell_printf(table, "%s%s", state->str, entry->hidden ? " (hidden)" : "");
}

static gboolean print_entry(Entry *entry, gpointer data, G_GNUC_UNUSED GError **error)
{
    Listing *listing = data;
    if (listing->table) {
        add_table_row(listing->table, entry);
    } else if (listing->is_csv) {
        roster_export_entry(stdout, entry);
    } else {
        g_autoptr(json_t) document = entry_document(entry, &listing->context);
        g_autofree char *text = json_write(document, JSON_STYLE_COMPACT);
        puts(listing->count > 0 ? "," : "{\"entries\": [");
        print_json_text(text);
    }
    if (++listing->count % ROWS_PER_PART == 0 && listing->table) {
        table_print(listing->table);
        fflush(stdout);
    }
    return TRUE;
}

static gboolean read_query(const Invocation *call, EntryQuery *query, GError **error)
{
    if (call->json && option_flag(call, "csv"))
        return fail(error, ERROR_INPUT, "give either --csv or --json");
    query->include_private = option_flag(call, "all");
    query->category = option_text(call, "category");
    const char *kind = option_text(call, "kind");
    if (kind && !(query->kind = kind_parse(kind, error)))
        return FALSE;

    const json_t *states = option_list(call, "state");
    for (size_t i = 0; i < json_array_size(states); i++) {
        State state;
        if (!state_parse(json_string_value(json_array_get(states, i)), &state, error))
            return FALSE;
        query->states |= STATE_BIT(state);
        query->include_private |= !state_is_public(state);
    }
    gint64 limit = 0;
    if (!option_integer(call, "limit", 1, 10000, &limit, error))
        return FALSE;
    query->limit = (int)limit;
    return !option_text(call, "sort") ||
           entry_sort_parse(option_text(call, "sort"), &query->sort, error);
}

static gboolean print_matches(Store *store, const EntryQuery *query, Listing *listing,
                              GError **error)
{
    g_autoptr(Transaction) moment = store_begin_read(store, error);
    if (!moment)
        return FALSE;
    if (query->limit == 0)
        return entry_query_each(store, query, print_entry, listing, error);
    g_autoptr(GPtrArray) entries = entry_query_page(store, query, NULL, error);
    for (guint i = 0; entries && i < entries->len; i++)
        print_entry(entries->pdata[i], listing, error);
    return entries != NULL;
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_autofree char *text = call->argument_count > 0 ? g_strjoinv(" ", call->arguments) : NULL;
    EntryQuery query = {.text = text, .sort = SORT_MATCH};
    g_autoptr(Store) past = NULL;
    if (!read_query(call, &query, error) || !find_past_store(call->app, &past, error) ||
        !search_prepare(call->app, past ? past : call->app->store, &query, error))
        return EXIT_WITH_ERROR;

    gboolean is_csv = option_flag(call, "csv");
    g_autoptr(Table) table =
        call->json || is_csv ? NULL : table_new("ID|NAME|KIND|>TRUST|>CEILING|GRADE|>HEALTH|STATE");
    Listing listing = {app_rule_context(call->app), table, is_csv};
    if (is_csv)
        roster_export_header(stdout);
    if (!print_matches(past ? past : call->app->store, &query, &listing, error))
        return EXIT_WITH_ERROR;

    if (is_csv)
        return EXIT_DONE;
    if (call->json)
        puts(listing.count > 0 ? "\n]}" : "{\"entries\": []}");
    else if (listing.count > 0)
        table_print(table);
    else
        print_line("No entries%s. `assay import` adds some%s.", text ? " match" : "",
                   query.include_private ? "" : ", and --all shows those that are not public");
    return EXIT_DONE;
}

static const Option options[] = {
    {"all", NULL, "Also those that are hidden, discovered, candidate, delisted or rejected"},
    {"kind", "KIND", "Only agent, mcp or skill"},
    {"category", "NAME", "Only that category"},
    {"state", "STATE", "Only that lifecycle state; may be repeated"},
    {"sort", "ORDER",
     "trust, health, id, name, newest or match; by default trust, and match for a search"},
    {"limit", "N", "At most that many"},
    {"csv", NULL, "Print a roster that spreadsheets and `assay import` read"},
    {0},
};

const Command list_command = {
    .name = "list",
    .group = GROUP_READ,
    .data = DATA_READ,
    .summary = "List the public entries, best first",
    .details =
        "CEILING is the score if every unknown signal came in at its best. An entry without\n"
        "a repository has no scores (-), and one without evidence has none yet (?). After a\n"
        "state, !4.2.1 and the like name the warnings, which `assay show` spells out.",
    .options = options,
    .run = run,
};

const Command search_command = {
    .name = "search",
    .group = GROUP_READ,
    .data = DATA_READ,
    .usage = "TEXT...",
    .min_arguments = 1,
    .max_arguments = ANY_NUMBER,
    .summary = "Find entries by name, maker, description, tools, address or package",
    .details =
        "Each word must begin a word of the entry. Letter case and accents do not matter.\n"
        "What `assay lookup` would answer with comes first, then the maker of that name, then\n"
        "matches in names, descriptions and tools, each with the best evidence first.\n\n"
        "  assay search coding agent --sort health",
    .options = options,
    .run = run,
};
