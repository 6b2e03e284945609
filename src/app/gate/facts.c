#include "app/gate/facts.h"

#include "app/audit/signed_export.h"
#include "app/lookup/lookup.h"
#include "base/text.h"
#include "net/client.h"

#include <string.h>

enum {
    HTTP_TOO_MANY_REQUESTS = 429,
    /* For a registry that limits its rate, over the whole run. */
    MAX_PATIENCE_SECONDS = 180
};

struct Facts {
    const char *source;
    const Policy *policy;
    RuleContext context;
    Store *store; /* borrowed */
    SignedExport *export;
    NetClient *net;
    char *lookup_url;
    guint64 waited_seconds;
    json_t *answers; /* a remote registry's {entry, disowned}, by kind and target */
    char *failure;
};

void facts_free(Facts *facts)
{
    g_clear_pointer(&facts->export, signed_export_free);
    g_clear_pointer(&facts->net, net_client_free);
    json_decref(facts->answers);
    g_free(facts->lookup_url);
    g_free(facts->failure);
    g_free(facts);
}

const char *facts_source(const Facts *facts)
{
    return facts->source;
}

const char *facts_failure(const Facts *facts)
{
    return facts->failure;
}

static gboolean wait_as_told(Facts *facts, const NetResponse *response)
{
    const char *delay = net_response_header(response, "Retry-After");
    guint64 seconds;
    if (response->status != HTTP_TOO_MANY_REQUESTS || !delay ||
        facts->waited_seconds >= MAX_PATIENCE_SECONDS ||
        !g_ascii_string_to_unsigned(delay, 10, 1, MAX_PATIENCE_SECONDS - facts->waited_seconds,
                                    &seconds, NULL))
        return FALSE;
    facts->waited_seconds += seconds;
    g_usleep(seconds * G_USEC_PER_SEC);
    return TRUE;
}

static json_t *ask_remote(Facts *facts, const char *target, const char *kind, GError **error)
{
    g_autofree char *escaped = g_uri_escape_string(target, NULL, FALSE);
    g_autofree char *url =
        g_strconcat(facts->lookup_url, escaped, kind ? "&kind=" : NULL, kind, NULL);
    g_autoptr(NetResponse) response = NULL;
    do {
        g_clear_pointer(&response, net_response_unref);
        response = net_fetch(facts->net, &(NetRequest){.policy = NET_SOURCE, .url = url});
    } while (wait_as_told(facts, response));
    if (response->failure != NET_OK)
        return fail_null(error, ERROR_UNAVAILABLE, "%s", response->message);
    if (!net_response_is_success(response))
        return fail_null(error, ERROR_UNAVAILABLE, "it answered with status %d", response->status);

    /* Only an outright null means that there is no entry. */
    g_autoptr(json_t) answer = json_parse(response->body->str, (gssize)response->body->len, NULL);
    const json_t *entry = json_object_get(answer, "entry");
    if (!member_text(answer, "verdict") ||
        !(json_is_null(entry) || member_text(member_get(entry, "lifecycle"), "state")))
        return fail_null(error, ERROR_UNAVAILABLE, "its reply is not that of an Assay server");
    return g_steal_pointer(&answer);
}

static json_t *ask_store(const Facts *facts, const char *target, const char *kind, GError **error)
{
    g_autoptr(LookupMatch) match =
        lookup_find(facts->store, target, kind, facts->policy, &facts->context, error);
    return match ? json_pack("{sO? sb}", "entry", match->document, "disowned",
                             match->evidence->presence == PRESENCE_DISOWNED)
                 : NULL;
}

json_t *facts_entry(Facts *facts, const char *target, const char *kind, gboolean *is_disowned)
{
    g_autofree char *key = g_strconcat(target, " ", kind, NULL);
    g_autoptr(json_t) answer = json_incref(member_get(facts->answers, key));
    if (!answer && !facts->failure && (facts->net || facts->store)) {
        g_autoptr(GError) error = NULL;
        answer = facts->net ? ask_remote(facts, target, kind, &error)
                            : ask_store(facts, target, kind, &error);
        if (error)
            facts->failure = g_strdup(error->message);
        else if (facts->net)
            json_object_set(facts->answers, key, answer);
    }
    *is_disowned = member_is_true(answer, "disowned");
    return json_incref(member_get(answer, "entry"));
}

static void open_remote(Facts *facts, const App *app, const char *url)
{
    facts->source = "registry";
    facts->net = net_client_new(app->settings, app->offline);
    facts->lookup_url = g_strconcat(url, g_str_has_suffix(url, "/") ? "" : "/",
                                    "v1/lookup?include=entry&target=", NULL);
    /* So that a wrong address is noticed even while the project has nothing to look up. */
    gboolean is_disowned;
    json_decref(facts_entry(facts, "assay", NULL, &is_disowned));
}

static void open_export(Facts *facts, const FactsChoice *choice)
{
    g_autoptr(GError) error = NULL;
    facts->source = "export";
    facts->export = signed_export_open(choice->export_path, choice->key_paths, &error);
    if (!facts->export)
        facts->failure = g_strdup(error->message);
    else if (facts->export->withheld > 0)
        facts->failure =
            g_strdup("the export withholds entries, and any of them could be a denial");
    else
        facts->store = facts->export->store;
}

static void open_data(Facts *facts, App *app)
{
    if (!app_has_store(app))
        return;
    g_autoptr(GError) error = NULL;
    facts->source = "data";
    if (app_open_store(app, &error))
        facts->store = app->store;
    else
        facts->failure = g_strdup(error->message);
}

static gboolean check_choice(const FactsChoice *choice, GError **error)
{
    if (choice->lock_only + (choice->registry_url != NULL) + (choice->export_path != NULL) > 1)
        return fail(error, ERROR_INPUT, "choose one of --registry, --export and --lock-only");
    if (!choice->export_path != !choice->key_paths)
        return fail(error, ERROR_INPUT,
                    "--export and --key go together: an export is trusted by a key that you pin");
    if (choice->registry_url &&
        (!text_is_web_url(choice->registry_url) || strpbrk(choice->registry_url, "?#")))
        return fail(error, ERROR_INPUT,
                    "--registry takes the server's address, as in https://assay.example.com");
    return TRUE;
}

Facts *facts_open(App *app, const FactsChoice *choice, const Policy *policy, GError **error)
{
    if (!check_choice(choice, error))
        return NULL;
    Facts *facts = g_new(Facts, 1);
    *facts = (Facts){"lock", policy, app_rule_context(app), .answers = json_object()};
    facts->context.is_only_judged = TRUE;
    if (choice->registry_url)
        open_remote(facts, app, choice->registry_url);
    else if (choice->export_path)
        open_export(facts, choice);
    else if (!choice->lock_only)
        open_data(facts, app);
    return facts;
}
