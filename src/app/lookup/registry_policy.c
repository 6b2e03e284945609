#include "app/lookup/registry_policy.h"

#include "app/company/decisions.h"
#include "app/lookup/lookup.h"
#include "app/lookup/waivers.h"
#include "base/message.h"
#include "base/text.h"
#include "base/word_diff.h"
#include "formats/policy/policy_file.h"
#include "formats/text_file.h"
#include "store/shared_store.h"

Policy *lookup_policy(const App *app, GError **error)
{
    g_autofree char *shared = NULL;
    if (app->store && !shared_value_get(app->store, SHARED_POLICY, &shared, error))
        return NULL;
    g_autoptr(GError) fault = NULL;
    g_autoptr(Policy) policy =
        shared ? policy_parse(shared, &fault) : policy_read_in(app->data_dir, &fault);
    if (!policy)
        return fail_null(error, ERROR_UNAVAILABLE, "%s", fault->message);
    return (policy->decisions = decisions_in_force(app, error)) ? g_steal_pointer(&policy) : NULL;
}

static gboolean read_own_file(const App *app, char **text, GError **error)
{
    g_autofree char *path = app_path(app, POLICY_FILE);
    return !g_file_test(path, G_FILE_TEST_EXISTS) ||
           (*text = text_file_read(path, MAX_POLICY_BYTES, error));
}

gboolean registry_policy_text(const App *app, char **text, gboolean *is_shared, GError **error)
{
    *text = NULL;
    if (!shared_value_get(app->store, SHARED_POLICY, text, error))
        return FALSE;
    *is_shared = *text != NULL;
    return *is_shared || read_own_file(app, text, error);
}

json_t *registry_policy_document(App *app, GError **error)
{
    g_autofree char *text = NULL;
    if (!shared_value_get(app->store, SHARED_POLICY, &text, error))
        return NULL;
    g_autoptr(GError) fault = NULL;
    g_autoptr(Policy) policy = lookup_policy(app, &fault);
    g_autoptr(json_t) doubts = policy ? waivers_doubts(app, policy, error) : json_array();
    if (!doubts)
        return NULL;
    g_autoptr(json_t) in_english = json_array();
    for (size_t i = 0; i < json_array_size(doubts); i++)
        json_array_append_new(in_english, json_text(message_text(json_array_get(doubts, i))));
    const char *source = text ? "database" : "file";
    if (!text && read_own_file(app, &text, NULL) && !text && policy)
        source = "defaults";
    return json_pack("{s:s, s:o, s:s, s:o*, s:O*, s:O*}", "source", source, "text", json_text(text),
                     "sha256", digest_text(text ? text : "").hex, "fault",
                     fault ? json_text(fault->message) : NULL, "doubts",
                     json_array_size(doubts) > 0 ? in_english : NULL, "doubts_parts",
                     json_array_size(doubts) > 0 ? doubts : NULL);
}

static gboolean check_text(App *app, const char *text, GError **error)
{
    g_autoptr(Policy) policy = policy_parse(text, error);
    return policy && policy_check_covers(policy, error) && waivers_check(app, policy, error);
}

/* A form's line ends are not its author's. The caller frees. */
static char *text_in_force(const App *app)
{
    g_autofree char *text = NULL;
    gboolean is_shared;
    if (!registry_policy_text(app, &text, &is_shared, NULL) || !text)
        return NULL;
    GString *plain = g_string_new(g_strchomp(text));
    g_string_replace(plain, "\r\n", "\n", 0);
    return g_string_free(g_string_append_c(plain, '\n'), FALSE);
}

char *registry_policy_share(App *app, const char *text, GError **error)
{
    g_autofree char *before = text_in_force(app);
    if ((text && !check_text(app, text, error)) ||
        !shared_value_set(app->store, SHARED_POLICY, text, error))
        return NULL;
    g_autofree char *after = text_in_force(app);
    g_autoptr(GArray) spans = word_diff(before, after);
    g_auto(GStrv) lines = word_diff_lines(spans);
    return g_strjoinv("\n", lines);
}

void registry_policy_mention_file(const App *app)
{
    g_autofree char *own = NULL;
    g_autofree char *shared = NULL;
    if (!read_own_file(app, &own, NULL) || !own ||
        !shared_value_get(app->store, SHARED_POLICY, &shared, NULL) || text_equal(own, shared))
        return;
    if (shared)
        app_notice(app, "the data folder's " POLICY_FILE " is not in force, since the database has "
                        "another policy; see `assay policy show`");
    else if (store_is_postgres(app->store))
        app_notice(app, "the data folder's " POLICY_FILE " holds only on this machine; `assay "
                        "policy set` gives it to all");
}
