#include "app/mirror/sync.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

static ExitStatus run(Invocation *call, GError **error)
{
    App *app = call->app;
    g_autoptr(NetClient) net = net_client_new(app->settings, app->offline);
    g_auto(SyncResult) result = {0};
    gboolean stored = registry_sync(app, &(QuotaFetcher){app->store, net, app->settings},
                                    option_flag(call, "full"), &result, error);
    const char *problem = result.problem;
    if (!stored)
        return EXIT_WITH_ERROR;

    const ImportCounts *counts = &result.counts;
    g_autoptr(json_t) document =
        json_pack("{s:I, s:I, s:I, s:I, s:I, s:b, s:o}", "added", (json_int_t)counts->added,
                  "updated", (json_int_t)counts->updated, "unchanged",
                  (json_int_t)counts->unchanged, "invalid", (json_int_t)result.invalid, "pages",
                  (json_int_t)result.pages, "complete", !problem, "problem", json_text(problem));
    if (result.invalid > 0)
        json_object_set(document, "passed_over", result.passed_over);
    if (call->json)
        print_json(document);
    else
        print_line("%s added, %s updated, %s unchanged.", text_count(counts->added).text,
                   text_count(counts->updated).text, text_count(counts->unchanged).text);
    if (result.invalid > 0)
        app_notice(app, "rows passed over in all: %s", text_count(result.invalid).text);
    if (problem)
        app_notice(app, "the sync is partial: %s. What came is kept, and the next sync goes on",
                   problem);
    return problem ? EXIT_UNDECIDED : EXIT_DONE;
}

static const Option options[] = {
    {"full", NULL, "Ask for every server again, not only for what has changed"},
    {0},
};

const Command sync_command = {
    .name = "sync",
    .group = GROUP_ADD,
    .data = DATA_WRITE,
    .summary = "List the servers of the official MCP registry, and follow it from then on",
    .details = "An interrupted sync resumes. After the first, `serve`, `work` and `refresh` fetch\n"
               "the changes every registry.sync_hours. sources.mcp_registry_url names another\n"
               "registry with the same API.",
    .options = options,
    .run = run,
};
