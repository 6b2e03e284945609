#include "app/company/decisions.h"
#include "app/lookup/registry_policy.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "formats/policy/policy_file.h"
#include "view/lookup/answer.h"

static void print_reasons(const json_t *reasons)
{
    g_autoptr(Table) table = table_new("|||");
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        const json_t *reason = json_array_get(reasons, i);
        const char *effect = member_text(reason, "verdict");
        if (text_equal(effect, "allow"))
            effect = member_get(reason, "waiver") ? "waived" : "note";
        table_cell(table, "");
        table_cell(table, effect);
        table_cell(table, member_text(reason, "code"));
        table_cell(table, member_text(reason, "message"));
    }
    table_print(table);
}

static void print_answer(const json_t *answer, Instant now)
{
    const char *id = member_text(answer, "id");
    if (id)
        print_line("%s: %s (%s, matched by its %s)", member_text(answer, "verdict"), id,
                   member_text(answer, "kind"), member_text(answer, "matched_by"));
    else
        print_line("%s", member_text(answer, "verdict"));
    print_reasons(member_get(answer, "reasons"));

    if (member_text(answer, "version"))
        print_line("Version: %s", member_text(answer, "version"));
    Instant observed_at = member_instant(member_get(answer, "evidence"), "observed_at");
    if (observed_at != INSTANT_UNKNOWN)
        print_line("Newest evidence: %s old", duration_in_words(MAX(now - observed_at, 0)).text);
    if (id)
        print_line("Attestation: %s", member_text(answer, "attestation_url"));
    g_autofree char *others = json_list_join(member_get(answer, "others"), ", ");
    if (*others)
        print_line("Also matches: %s", others);
    if (member_text(answer, "next"))
        print_line("Next: %s", member_text(answer, "next"));
}

/* Here a faulty file is the asker's own. */
static Policy *own_policy(const App *app, GError **error)
{
    g_autofree char *text = NULL;
    gboolean is_shared = FALSE;
    if (!registry_policy_text(app, &text, &is_shared, error))
        return NULL;
    if (is_shared)
        registry_policy_mention_file(app);
    return is_shared ? policy_parse(text, error) : policy_read_in(app->data_dir, error);
}

/* Several words are a command. The caller frees. */
static char *target_of(const Invocation *call)
{
    GString *line = g_string_new(call->arguments[0]);
    for (int i = 1; i < call->argument_count; i++) {
        g_autofree char *quoted = word_quote(call->arguments[i]);
        g_string_append_printf(line, " %s", quoted);
    }
    return g_string_free(line, FALSE);
}

static ExitStatus run(Invocation *call, GError **error)
{
    if (call->argument_count > 1 && !launch_begins_command(call->arguments[0]))
        return fail_command(error, ERROR_INPUT,
                            "give one target, or a launch command such as npx NAME");
    const char *path = option_text(call, "policy");
    g_autoptr(Policy) policy = path ? policy_read(path, error) : own_policy(call->app, error);
    if (policy && !(policy->decisions = decisions_in_force(call->app, error)))
        return EXIT_WITH_ERROR;
    g_autofree char *target = target_of(call);
    Question question = {target, option_text(call, "kind")};
    g_autoptr(json_t) answer = policy ? lookup_answer(call->app, policy, &question, error) : NULL;
    if (!answer)
        return EXIT_WITH_ERROR;
    if (call->json)
        print_json(answer);
    else
        print_answer(answer, app_now(call->app));

    const char *verdict = member_text(answer, "verdict");
    if (text_equal(verdict, "allow"))
        return EXIT_DONE;
    gboolean is_undecided = text_equal(verdict, "unknown") ||
                            (text_equal(verdict, "review") && member_is_true(answer, "undecided"));
    return is_undecided ? EXIT_UNDECIDED : EXIT_CHECK_SAID_NO;
}

static const Option options[] = {
    {"kind", "KIND", "Prefer an agent, mcp or skill when several entries match"},
    {"policy", "FILE", "Judge by this policy instead of the registry's"},
    {0},
};

const Command lookup_command = {
    .name = "lookup",
    .group = GROUP_READ,
    .data = DATA_READ,
    .without_registry = ANSWERS_AS_IF_EMPTY,
    .usage = "TARGET | -- COMMAND...",
    .min_arguments = 1,
    .max_arguments = ANY_NUMBER,
    .summary = "Answer allow, review, deny or unknown for an id, URL, release, digest or command",
    .details =
        "Exits 0 for allow, 1 for review or deny, and 3 for unknown or when a requirement of\n"
        "the policy could not be checked.\n"
        "\n"
        "  assay lookup langgraph\n"
        "  assay lookup https://mcp.example.com/mcp\n"
        "  assay lookup npm:@acme/server@1.2.0\n"
        "  assay lookup pkg:pypi/crewai\n"
        "  assay lookup -- npx -y @acme/server@1.2.0",
    .options = options,
    .run = run,
};
