#include "app/admin/log.h"
#include "app/lookup/registry_policy.h"
#include "cli/command.h"
#include "cli/output.h"
#include "formats/policy/policy_file.h"
#include "formats/text_file.h"

static ExitStatus run_show(Invocation *call, GError **error)
{
    g_autoptr(json_t) policy = registry_policy_document(call->app, error);
    if (!policy)
        return EXIT_WITH_ERROR;
    registry_policy_mention_file(call->app);
    if (member_text(policy, "fault"))
        app_notice(call->app, "no policy is in force, so look-ups fail: %s",
                   member_text(policy, "fault"));
    const json_t *doubts = member_get(policy, "doubts");
    for (size_t i = 0; i < json_array_size(doubts); i++)
        app_notice(call->app, "%s", json_string_value(json_array_get(doubts, i)));
    json_object_del(policy, "sha256"); /* only the console's form needs it */
    if (call->json) {
        print_json(policy);
        return EXIT_DONE;
    }
    app_notice(call->app, "the policy comes from the %s", member_text(policy, "source"));
    g_autofree char *text = g_strdup(member_text(policy, "text"));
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
    const char *path = call->arguments[0];
    g_autofree char *text = path ? text_file_read(path, MAX_POLICY_BYTES, error) : NULL;
    g_autoptr(Transaction) transaction =
        text || !path ? store_begin_write(call->app->store, error) : NULL;
    if (!transaction)
        return EXIT_WITH_ERROR;
    g_autofree char *difference = registry_policy_share(call->app, text, error);
    if (!difference) {
        if (path)
            g_prefix_error(error, "%s, ", path);
        return EXIT_WITH_ERROR;
    }
    LogLine line = {path ? "policy-set" : "policy-clear", path, *difference ? difference : NULL};
    Actor actor = {call->app->operator_name, VIA_COMMAND};
    return log_add(call->app, &actor, line, NULL, error) && transaction_commit(transaction, error)
               ? run_show(call, error)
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
