#include "app/company/requests.h"

#include "app/company/remote.h"
#include "app/company/user_source.h"
#include "cli/admin/log.h"
#include "cli/output.h"
#include "view/company/queues.h"

static ExitStatus print_status(const Invocation *call, const char *registry, json_t *taken)
{
    g_autoptr(json_t) request = taken;
    if (!request)
        return EXIT_WITH_ERROR;
    if (call->json) {
        print_json(request);
        return EXIT_DONE;
    }
    const char *answer = member_text(request, "answer"), *receipt = member_text(request, "receipt");
    print_line("Request %" G_GINT64_FORMAT " for %s: %s%s%s", member_integer(request, "number", 0),
               member_text(request, "target"), member_text(request, "status"), answer ? ". " : "",
               answer ? answer : "");
    const char *site = registry ? registry : app_site_url(call->app);
    if (receipt && !answer && *site)
        print_line("The answer will be at %s%srequests/%s", site,
                   g_str_has_suffix(site, "/") ? "" : "/", receipt);
    else if (receipt && !answer)
        print_line("To read the answer, run `assay request show %s`", receipt);
    return EXIT_DONE;
}

static ExitStatus run_request(Invocation *call, GError **error)
{
    App *app = call->app;
    const char *registry = remote_registry(option_text(call, "registry"));
    /* The registry would ask public services about a bare name. */
    gboolean may_be_public;
    g_autoptr(Package) placed = target_from_user_source(app, call->arguments[0], &may_be_public);
    g_autofree char *private = placed ? package_purl_as_asked(placed) : NULL;
    g_autoptr(json_t) body =
        json_pack("{s:o, s:s, s:s}", "target", json_text(private ? private : call->arguments[0]),
                  "reason", option_text(call, "reason"), "requester", app->operator_name);
    if (registry)
        return print_status(
            call, registry,
            remote_ask(app, &(RemoteQuestion){registry, "/v1/requests", body}, error));
    return app_open_existing_store(app, error)
               ? print_status(call, NULL, request_open(&(Applicant){app}, body, error))
               : EXIT_WITH_ERROR;
}

#define REGISTRY_OPTION                                                                            \
    {                                                                                              \
        "registry", "URL", "The company's registry (default: $ASSAY_REGISTRY, or the data folder)" \
    }

const Command request_command = {
    .name = "request",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "TARGET",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Ask the registry's operators to allow something",
    .options =
        (const Option[]){{"reason", "TEXT", "What you need it for", TRUE}, REGISTRY_OPTION, {0}},
    .run = run_request,
};

static ExitStatus run_show(Invocation *call, GError **error)
{
    App *app = call->app;
    const char *registry = remote_registry(option_text(call, "registry"));
    g_autofree char *receipt = g_uri_escape_string(call->arguments[0], NULL, FALSE);
    g_autofree char *path = g_strconcat("/v1/requests/", receipt, NULL);
    if (registry)
        return print_status(call, registry,
                            remote_ask(app, &(RemoteQuestion){registry, path}, error));
    return app_open_existing_store(app, error)
               ? print_status(call, NULL, request_by_receipt(app, receipt, error))
               : EXIT_WITH_ERROR;
}

const Command request_show_command = {
    .name = "request show",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "RECEIPT",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Read the answer to a request",
    .options = (const Option[]){REGISTRY_OPTION, {0}},
    .run = run_show,
};

static void print_assessment(const json_t *assessment)
{
    const json_t *rating = member_get(assessment, "rating");
    json_t *reason;
    size_t i;
    json_array_foreach(member_get(assessment, "reasons"), i, reason)
        print_line("  %s: %s", member_text(reason, "verdict"), member_text(reason, "message"));
    if (member_get(assessment, "tools"))
        print_line("  Tools read: %zu", json_array_size(member_get(assessment, "tools")));
    if (member_get(rating, "cause"))
        print_line("  Its tools could not be read: %s", member_text(rating, "cause"));
    print_indented(member_get(assessment, "changes"));
}

static void print_waiting(const json_t *document)
{
    json_t *item;
    size_t i;
    json_array_foreach(member_get(document, "requests"), i, item) {
        print_line("Request %" G_GINT64_FORMAT ": %s, from %s: %s",
                   member_integer(item, "number", 0), member_text(item, "target"),
                   member_get(item, "requester") ? member_text(item, "requester") : "someone",
                   member_text(item, "reason"));
        print_assessment(member_get(item, "assessment"));
    }
    json_array_foreach(member_get(document, "outdated"), i, item) {
        print_line("Allowed before: %s", member_text(item, "name"));
        print_assessment(member_get(item, "assessment"));
    }
    gboolean is_empty = json_array_size(member_get(document, "requests")) == 0 &&
                        json_array_size(member_get(document, "outdated")) == 0;
    print_line(is_empty ? "Nothing is waiting."
                        : "Answer with `assay allow`, `assay block` or `assay requests decline`.");
}

static ExitStatus run_list(Invocation *call, GError **error)
{
    g_autoptr(json_t) requests = requests_page(call->app, NULL, NULL, G_MAXINT - 1, error);
    g_autoptr(json_t) outdated =
        requests ? outdated_page(call->app, NULL, NULL, G_MAXINT - 1, error) : NULL;
    if (!outdated)
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) document = json_pack("{s:O, s:O}", "requests", member_get(requests, "items"),
                                           "outdated", member_get(outdated, "items"));
    if (call->json)
        print_json(document);
    else
        print_waiting(document);
    return EXIT_DONE;
}

const Command requests_command = {
    .name = "requests",
    .group = GROUP_DECIDE,
    .data = DATA_READ,
    .without_registry = REFUSES,
    .summary = "List what staff ask to use, and the allowances that no longer cover what would run",
    .run = run_list,
};

static ExitStatus run_decline(Invocation *call, GError **error)
{
    json_t *input = json_pack("{s:o}", "request", json_text(call->arguments[0]));
    return print_status(call, NULL, command_perform(call, "requests-decline", input, error));
}

const Command requests_decline_command = {
    .name = "requests decline",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "NUMBER",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Answer a request with no, and block nothing",
    .options =
        (const Option[]){{"reason", "TEXT", "The answer, which its sender reads", TRUE}, {0}},
    .run = run_decline,
};
