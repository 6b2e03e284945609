#include "app/lookup/registry_policy.h"
#include "cli/command.h"
#include "cli/output.h"
#include "formats/policy/policy_file.h"

static ExitStatus run_show(Invocation *call, GError **error)
{
    g_autofree char *text = NULL;
    gboolean is_shared = FALSE;
    if (!registry_policy_text(call->app, &text, &is_shared, error))
        return EXIT_WITH_ERROR;
    registry_policy_mention_file(call->app);
    const char *own_source = text ? "file" : "defaults";
    const char *source = is_shared ? "database" : own_source;
    if (call->json) {
        g_autoptr(json_t) result = json_pack("{ss so}", "source", source, "text", json_text(text));
        print_json(result);
        return EXIT_DONE;
    }
    app_notice(call->app, "the policy comes from the %s", source);
    g_auto(GStrv) lines = g_strsplit(text ? g_strchomp(text) : "", "\n", -1);
    for (char **line = lines; *line; line++)
        print_line("%s", g_strchomp(*line));
    return EXIT_DONE;
}

const Command policy_show_command = {
    .name = "policy show",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .summary = "Print the policy that look-ups are judged by, and say where it comes from",
    .run = run_show,
};

/* With no argument, this clears it. */
static ExitStatus run_set(Invocation *call, GError **error)
{
    return registry_policy_share(call->app, call->arguments[0], error) ? run_show(call, error)
                                                                       : EXIT_WITH_ERROR;
}

const Command policy_set_command = {
    .name = "policy set",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "FILE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Put a policy for look-ups in the database, where every server finds it",
    .details = "It takes the place of each data folder's " POLICY_FILE ", with no restart.",
    .run = run_set,
};

const Command policy_clear_command = {
    .name = "policy clear",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .summary = "Take the policy out of the database, so that each data folder's own applies",
    .run = run_set,
};
