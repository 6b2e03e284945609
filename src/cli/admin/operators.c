#include "app/admin/tokens.h"
#include "cli/command.h"
#include "cli/output.h"

static void cell_date(Table *table, const json_t *token, const char *key)
{
    Instant time = member_instant(token, key);
    table_cell(table, time == INSTANT_UNKNOWN ? NULL : instant_date(time).text);
}

/* Takes `list`, which is NULL after an error. */
static ExitStatus print_tokens(const Invocation *call, json_t *list)
{
    if (!list)
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) document = json_pack("{s:o}", "tokens", list);
    g_autoptr(Table) table = table_new(">Token|Operator|For|Status|Made|Expires|Last action");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *token = json_array_get(list, i);
        table_cell_printf(table, "%" G_GINT64_FORMAT, member_integer(token, "number", 0));
        table_cell(table, member_text(token, "operator"));
        table_cell(table, member_text(token, "kind"));
        table_cell(table, member_text(token, "status"));
        cell_date(table, token, "created_at");
        cell_date(table, token, "expires_at");
        cell_date(table, token, "last_action_at");
    }
    if (call->json)
        print_json(document);
    else if (json_array_size(list) > 0)
        table_print(table);
    else
        print_line("Nobody can use the console yet. `assay operators add NAME` makes a token.");
    return EXIT_DONE;
}

static ExitStatus run_list(Invocation *call, GError **error)
{
    return print_tokens(call, tokens_list(call->app, error));
}

const Command operators_command = {
    .name = "operators",
    .group = GROUP_OPERATE,
    .data = DATA_READ,
    .summary = "List the operators' tokens",
    .run = run_list,
};

/* Each but the first has a flag of its name. */
static const struct {
    const char *kind, *advice;
} uses[] = {
    {TOKEN_FOR_PERSON, "sign in with it at /admin"},
    {TOKEN_FOR_SCRIPT, "send it to /v1/admin/ as \"Authorization: Bearer TOKEN\""},
    {TOKEN_FOR_REPORTER, "set ASSAY_REPORT_TOKEN to it wherever --report is used"},
    {TOKEN_FOR_READER, "set ASSAY_TOKEN to it, or give it to a browser as the password"},
};

static ExitStatus run_add(Invocation *call, GError **error)
{
    gint64 days = 0;
    size_t use = 0;
    for (size_t i = 1; i < G_N_ELEMENTS(uses); i++) {
        if (use > 0 && option_flag(call, uses[i].kind))
            return fail_command(error, ERROR_INPUT, "a token has one use");
        use = option_flag(call, uses[i].kind) ? i : use;
    }
    g_autoptr(json_t) token =
        option_integer(call, "days", 1, 36500, &days, error)
            ? token_add(call->app, call->arguments[0], uses[use].kind, days, error)
            : NULL;
    if (!token)
        return EXIT_WITH_ERROR;
    if (call->json)
        print_json(token);
    else
        print_line("%s", member_text(token, "token"));
    app_notice(call->app, "token %" G_GINT64_FORMAT " is shown only now; %s",
               member_integer(token, "number", 0), uses[use].advice);
    return EXIT_DONE;
}

const Command operators_add_command = {
    .name = "operators add",
    .group = GROUP_OPERATE,
    .data = DATA_WRITE,
    .usage = "NAME",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Make and print a token for the console at /admin, or for a script",
    .details =
        "What is done with it is recorded under NAME. Only its digest is stored. A person's token\n"
        "only signs in, and a script's cannot.\n\n"
        "  assay operators add Mei\n"
        "  assay operators add nightly-triage --script --days 90",
    .options =
        (const Option[]){
            {"script", NULL, "Make a bearer token for the routes under /v1/admin/"},
            {"reporter", NULL, "Make a token that sends reports of use, and can do nothing else"},
            {"reader", NULL, "Make a token that reads, for server.require_token"},
            {"days", "N", "Let it expire after this many days"},
            {0},
        },
    .run = run_add,
};

static ExitStatus run_revoke(Invocation *call, GError **error)
{
    return print_tokens(call, tokens_revoke(call->app, call->arguments[0], error));
}

const Command operators_revoke_command = {
    .name = "operators revoke",
    .group = GROUP_OPERATE,
    .data = DATA_WRITE,
    .usage = "NUMBER|NAME",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Revoke one token, or all of an operator's, and end their sessions at once",
    .run = run_revoke,
};
