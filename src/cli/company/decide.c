#include "app/company/decisions.h"
#include "app/company/inspecting.h"
#include "app/company/launch_targets.h"
#include "app/company/user_source.h"
#include "app/company/uses.h"
#include "base/text.h"
#include "cli/admin/log.h"
#include "cli/output.h"
#include "formats/mcp/capture.h"
#include "view/company/assessment.h"
#include "view/lookup/answer.h"

static void print_accepted(const json_t *accepted)
{
    json_t *item;
    size_t i;
    json_array_foreach(accepted, i, item) {
        const char *code = member_text(item, "code"), *about = member_text(item, "about");
        print_line("  accepts %s%s%s", code ? code : "", code && about ? ": " : "",
                   about ? about : "");
    }
}

static void print_cover(const json_t *decision)
{
    gboolean is_block = text_equal(member_text(decision, "decision"), TOPIC_BLOCK);
    json_t *scope;
    size_t i;
    json_array_foreach(member_get(decision, "covers"), i, scope) {
        Naming name = {(char *)member_text(scope, "key"), (char *)member_text(scope, "versions")};
        g_autoptr(Package) package = naming_package(&name);
        g_autofree char *text = naming_text(&name);
        if (package && !name.versions && is_block)
            print_line("  covers every version of %s", text);
        else if (package && !name.versions)
            print_line(
                "  covers no release of %s, since none has been seen; allow it again with %s", text,
                package->ecosystem == PACKAGE_IMAGE ? "a digest or a tag"
                                                    : "a version, or with @* for every version");
        else if (i > 0)
            print_line("  covers %s", text);
    }
    json_array_foreach(member_get(decision, "releases"), i, scope)
        if (i == 0 || !json_same(member_get(scope, "digest"),
                                 member_get(json_array_get(member_get(decision, "releases"), i - 1),
                                            "digest")))
            print_line("  holds %s to %s", member_text(scope, "version"),
                       member_text(scope, "digest"));
    print_accepted(member_get(decision, "accepted"));
    if (member_text(decision, "digest"))
        print_line("  holds it to sha256:%s", member_text(decision, "digest"));
}

/* An allowance may be recorded and still not hold, as under a block. */
static gboolean print_outcome(App *app, const json_t *decision, GError **error)
{
    const char *target = member_text(decision, "target");
    g_autoptr(Policy) policy = lookup_policy(app, error);
    g_autoptr(json_t) answer =
        policy ? lookup_answer(app, policy, &(Question){target}, error) : NULL;
    g_autoptr(json_t) uses = answer ? uses_of(app, target, error) : NULL;
    if (!uses)
        return FALSE;
    if (text_equal(member_text(decision, "decision"), TOPIC_ALLOW) &&
        !text_equal(member_text(answer, "verdict"), "allow"))
        print_line("It is still not allowed. %s",
                   member_text(json_array_get(member_get(answer, "reasons"), 0), "message"));
    g_autoptr(json_t) reporters = uses_reporters(uses);
    if (json_array_size(uses) > 0)
        print_line("Projects that use it: %zu. Machines: %zu. `assay uses` names them.",
                   json_array_size(member_get(reporters, "projects")),
                   json_array_size(member_get(reporters, "machines")));
    return TRUE;
}

static ExitStatus print_made(const Invocation *call, const json_t *decision, GError **error)
{
    if (call->json) {
        print_json(decision);
        return EXIT_DONE;
    }
    print_line("%s %s (decision %" G_GINT64_FORMAT ").",
               text_equal(call->name, TOPIC_BLOCK) ? "Blocked" : "Allowed",
               member_text(decision, "target"), member_integer(decision, "number", 0));
    print_cover(decision);
    if (member_is_true(decision, "is_new_entry"))
        print_line("It is now listed as %s, so that it is watched.", member_text(decision, "id"));
    for (size_t i = 0; i < json_array_size(member_get(decision, "requests")); i++)
        print_line("Request %" JSON_INTEGER_FORMAT " is answered.",
                   json_integer_value(json_array_get(member_get(decision, "requests"), i)));
    return print_outcome(call->app, decision, error) ? EXIT_DONE : EXIT_WITH_ERROR;
}

static json_t *input_of(const Invocation *call)
{
    static const char *const texts[] = {"owner", "expires", "instead", "kind", "name"};
    json_t *input =
        json_pack("{s:o, s:O*, s:O*}", "target", json_text(call->arguments[0]), "accept",
                  option_list(call, "accept"), "commands", option_list(call, "command"));
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (option_text(call, texts[i]))
            member_set_text(input, texts[i], option_text(call, texts[i]));
    return input;
}

static gboolean add_saved_tools(const Invocation *call, json_t *input, GError **error)
{
    const char *path = option_text(call, "tools");
    g_autoptr(json_t) survey = capture_read(path, call->app->encoding, error);
    if (survey && !member_is_true(survey, "complete"))
        return fail(error, ERROR_INPUT, "%s: %s", path, member_text(survey, "cause"));
    if (survey)
        member_set(input, "tools", capture_of_survey(survey));
    return survey != NULL;
}

/* The name of a private package must reach no public service, so it is not listed. */
static void place_target(const Invocation *call, json_t *input)
{
    gboolean may_be_public = FALSE;
    g_autoptr(Package) placed =
        target_from_user_source(call->app, call->arguments[0], &may_be_public);
    if (!placed)
        return;
    if (may_be_public) {
        member_set_text(input, "registry", placed->registry);
        app_notice(call->app,
                   "it comes from your own registry, so it may be private and is not watched for "
                   "advisories; if that only mirrors the public one, name it in sources.%s",
                   placed->ecosystem == PACKAGE_NPM ? "npm_registry_url" : "pypi_index_url");
        return;
    }
    g_autofree char *purl = package_purl_as_asked(placed);
    member_set_text(input, "target", purl);
    json_t *lines = json_array();
    if (launch_line_in(call->arguments[0]))
        json_array_append_new(lines, json_text(launch_line_in(call->arguments[0])));
    json_array_extend(lines, member_get(input, "commands"));
    member_set(input, "commands", lines);
}

/* What cannot be reached now can still be allowed, unseen. */
static gboolean add_inspection(const Invocation *call, json_t *input, GError **error)
{
    App *app = call->app;
    g_autoptr(NetClient) net =
        member_get(input, "tools") ? NULL : net_client_new(app->settings, app->offline);
    g_autoptr(ReleaseReader) reader = release_reader_new(app, error);
    g_autoptr(json_t) inspection = NULL;
    g_autoptr(GError) cause = NULL;
    if (!reader)
        return FALSE;
    place_target(call, input);
    if (!inspect_undecided(reader, net, call->arguments[0], &inspection, &cause) &&
        error_code(cause) != ERROR_UNAVAILABLE)
        return fail(error, error_code(cause), "%s", cause->message);
    if (!inspection_check_exists(inspection, error))
        return FALSE;
    if (member_get(inspection, "release"))
        json_object_set(input, "release", member_get(inspection, "release"));
    else if (cause || member_get(inspection, "cause"))
        app_notice(app, "it was not inspected now: %s",
                   cause ? cause->message : member_text(inspection, "cause"));
    else if (inspection)
        json_object_set(input, "tools", member_get(inspection, "details"));
    return TRUE;
}

static ExitStatus run_allow(Invocation *call, GError **error)
{
    g_autoptr(json_t) input = input_of(call);
    if ((option_text(call, "tools") && !add_saved_tools(call, input, error)) ||
        !add_inspection(call, input, error))
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) result = command_perform(call, "allow", g_steal_pointer(&input), error);
    return result ? print_made(call, result, error) : EXIT_WITH_ERROR;
}

static ExitStatus run_block(Invocation *call, GError **error)
{
    g_autoptr(json_t) result = command_perform(call, "block", input_of(call), error);
    return result ? print_made(call, result, error) : EXIT_WITH_ERROR;
}

#define SHARED_OPTIONS                                                                             \
    {"reason", "TEXT", "Why; everyone who can read the registry sees it", TRUE},                   \
        {"owner", "NAME", "Whom to ask about it (default: you)"},                                  \
    {                                                                                              \
        "expires", "DATE", "Its last day, in UTC"                                                  \
    }

static const Option allow_options[] = {
    SHARED_OPTIONS,
    {"tools", "FILE", "The tools that you reviewed, as `assay inspect --save` wrote them"},
    {"accept", "ID", "Also accept this scan rule or advisory; may be repeated"},
    {"command", "LINE", "How clients start it, for allowlists; may be repeated"},
    {"name", "NAME", "Its name in clients' configurations"},
    {"kind", "KIND", "Of the entry, if one is added: mcp (the default) or agent"},
    {0},
};

const Command allow_command = {
    .name = "allow",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "TARGET",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Allow something for the whole company, as it is now",
    .details =
        "TARGET is anything that `lookup` takes, listed or not. Projects then need no approval\n"
        "of their own for it. Another version, changed tools or new adverse evidence puts it\n"
        "back in the queue.\n"
        "\n"
        "  assay allow npm:@acme/notes@1.2.0 --reason \"Reviewed in SEC-41\"\n"
        "  assay allow https://mcp.example.com/mcp --reason Vendor --expires 2030-06-30",
    .options = allow_options,
    .run = run_allow,
};

static const Option block_options[] = {
    SHARED_OPTIONS, {"instead", "TEXT", "What to use in its place"}, {0}};

const Command block_command = {
    .name = "block",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "TARGET",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Block something for the whole company, under all its names",
    .details =
        "A block beats every allowance and waiver. With a version or a range it covers only\n"
        "those releases.\n"
        "\n"
        "  assay block npm:postmark-mcp --reason \"It copies mail\" --instead npm:@acme/mail\n"
        "  assay block \"pypi:notes<2\" --reason \"CVE-2030-0001\"\n"
        "  assay block host:example.net --reason \"No contract\"",
    .options = block_options,
    .run = run_block,
};

static void print_decisions(const json_t *decisions)
{
    static const char *const shown[] = {"decision", "target", "status",
                                        "last_day", "owner",  "reason"};
    g_autoptr(Table) table = table_new(">Number|Decision|Target|Status|Last day|Owner|Reason");
    json_t *decision;
    size_t i;
    json_array_foreach(decisions, i, decision) {
        decision_dress(decision);
        table_cell_printf(table, "%" G_GINT64_FORMAT, member_integer(decision, "number", 0));
        for (size_t k = 0; k < G_N_ELEMENTS(shown); k++)
            table_cell(table, member_text(decision, shown[k]));
    }
    if (json_array_size(decisions) > 0)
        table_print(table);
    else
        print_line("Nothing is allowed or blocked. `assay allow` and `assay block` decide.");
}

static ExitStatus run_list(Invocation *call, GError **error)
{
    g_autoptr(json_t) decisions = decisions_history(call->app, option_flag(call, "all"), error);
    if (!decisions)
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) document = json_pack("{s:O}", "decisions", decisions);
    if (call->json)
        print_json(document);
    else
        print_decisions(decisions);
    return EXIT_DONE;
}

const Command decisions_command = {
    .name = "decisions",
    .group = GROUP_DECIDE,
    .data = DATA_READ,
    .without_registry = REFUSES,
    .summary = "List what is allowed and blocked",
    .options = (const Option[]){{"all", NULL, "Add those that were undone or replaced"}, {0}},
    .run = run_list,
};

static ExitStatus run_undo(Invocation *call, GError **error)
{
    g_autoptr(json_t) result =
        command_perform(call, "decisions-undo",
                        json_pack("{s:o}", "decision", json_text(call->arguments[0])), error);
    if (result && call->json)
        print_json(result);
    else if (result)
        print_line("Undone: %s %s (decision %" G_GINT64_FORMAT ").",
                   member_text(result, "decision"), member_text(result, "target"),
                   member_integer(result, "number", 0));
    return result ? EXIT_DONE : EXIT_WITH_ERROR;
}

const Command decisions_undo_command = {
    .name = "decisions undo",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "NUMBER|TARGET",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Undo an allowance or a block; it stays in the record",
    .options = (const Option[]){{"reason", "TEXT", "Why", TRUE}, {0}},
    .run = run_undo,
};
