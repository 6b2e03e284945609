#include "app/gate/facts.h"

#include "app/audit/signed_export.h"
#include "app/company/remote.h"
#include "app/gate/project.h"
#include "app/lookup/lookup.h"
#include "app/releases/requests.h"
#include "base/text.h"
#include "base/text_map.h"
#include "formats/policy/policy_file.h"
#include "net/client.h"

#include <string.h>

enum {
    HTTP_UNAUTHORIZED = 401,
    HTTP_TOO_MANY_REQUESTS = 429,
    /* For a registry that limits its rate, over the whole run. */
    MAX_PATIENCE_SECONDS = 180,
    REQUESTS_AT_ONCE = 8,
};

struct Facts {
    FactsSource source;
    RuleContext context;
    char *failure;
    GTree *known;         /* of Fact, by the question's query */
    GTree *policies;      /* by their text */
    const Policy *policy; /* the operator's, or else the defaults */
    DecisionBook *decisions;
    Fact nothing;

    Store *store; /* borrowed */
    App *keeper;  /* of that store, when it is a live one */
    SignedExport *export;
    Policy *own_policy;

    NetClient *net;
    char *lookup_url;
    char *token_header[2]; /* NULL-ended */
    GPtrArray *asking;     /* of Question */
    guint64 waited_seconds;
    gboolean is_limited;
};

typedef struct {
    Facts *facts;
    char query[];
} Question;

static void fact_free(Fact *fact)
{
    evidence_free(fact->evidence);
    g_free(fact);
}

void facts_free(Facts *facts)
{
    if (!facts)
        return;
    g_clear_pointer(&facts->net, net_client_free);
    g_ptr_array_unref(facts->asking);
    g_tree_unref(facts->known);
    g_tree_unref(facts->policies);
    evidence_free(facts->nothing.evidence);
    signed_export_free(facts->export);
    policy_free(facts->own_policy);
    decision_book_unref(facts->decisions);
    g_free(facts->token_header[0]);
    g_free(facts->lookup_url);
    g_free(facts->failure);
    g_free(facts);
}

const char *facts_source_name(FactsSource source)
{
    static const char *const names[] = {"lock", "data", "registry", "export"};
    return names[source];
}

FactsSource facts_source(const Facts *facts)
{
    return facts->source;
}

const char *facts_failure(const Facts *facts)
{
    return facts->failure;
}

static const Policy *unless_default(const Policy *policy)
{
    return policy && policy_departs_from_defaults(policy) ? policy : NULL;
}

const Policy *facts_policy(const Facts *facts)
{
    return facts->source == FACTS_FROM_DATA ? unless_default(facts->policy) : facts->policy;
}

DecisionBook *facts_decisions(const Facts *facts)
{
    while (facts->asking->len > 0)
        net_wait(facts->net, 1);
    return facts->decisions;
}

static void note_failure(Facts *facts, const char *message)
{
    if (!facts->failure)
        facts->failure = g_strdup(message);
}

/* Takes `evidence`. */
static void remember(Facts *facts, const char *query, Evidence *evidence, const Policy *operators)
{
    Fact *fact = g_new(Fact, 1);
    *fact = (Fact){evidence, operators};
    evidence->will_run = TRUE;
    g_tree_insert(facts->known, g_strdup(query), fact);
}

/* Borrowed; NULL for no text. */
static const Policy *policy_of(Facts *facts, const char *text)
{
    Policy *policy = text ? g_tree_lookup(facts->policies, text) : NULL;
    if (policy || !text)
        return policy;
    g_autoptr(GError) error = NULL;
    policy = policy_parse(text, &error);
    g_prefix_error(&error, "its policy is not understood, so upgrade this Assay: ");
    if (!policy) {
        note_failure(facts, error->message);
        return NULL;
    }
    policy->decisions = decision_book_ref(facts->decisions);
    g_tree_insert(facts->policies, g_strdup(text), policy);
    return policy;
}

static void take_decisions(Facts *facts, const json_t *list)
{
    g_autoptr(GError) error = NULL;
    if (!decision_book_take(facts->decisions, list, &error))
        note_failure(facts, error->message);
}

/* Takes `evidence`, and gives it. */
static Evidence *about_query(Evidence *evidence, const char *query)
{
    g_autofree char *text = g_uri_unescape_segment(query, strchr(query, '&'), NULL);
    g_autoptr(LookupTarget) target = text ? lookup_target_parse(text, NULL) : NULL;
    g_autoptr(GArray) asked = target ? namings_of_target(text, target) : NULL;
    namings_add_all(evidence->asked, asked);
    return evidence;
}

static void take_response(Facts *facts, const char *query, const NetResponse *response)
{
    g_autofree char *refusal = g_strdup_printf(
        "it answered with status %d%s", response->status,
        response->status == HTTP_UNAUTHORIZED ? "; set " READ_TOKEN_VARIABLE " to a reader's token"
                                              : "");
    if (response->failure != NET_OK || !net_response_is_success(response)) {
        note_failure(facts, response->failure != NET_OK ? response->message : refusal);
        return;
    }
    /* Only an outright null means that there is no entry. */
    g_autoptr(json_t) answer = json_parse(response->body->str, (gssize)response->body->len, NULL);
    const json_t *entry = json_object_get(answer, "entry");
    if (!member_text(answer, "verdict") ||
        !(json_is_null(entry) || member_text(member_get(entry, "lifecycle"), "state"))) {
        note_failure(facts, "its reply is not that of an Assay server");
        return;
    }
    take_decisions(facts, member_get(answer, "decisions"));
    Evidence *evidence = member_is_true(answer, "disowned")
                             ? evidence_new(PRESENCE_DISOWNED)
                             : evidence_read(member_get(answer, "entry"));
    remember(facts, query, about_query(evidence, query),
             policy_of(facts, member_text(answer, "policy")));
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

static void ask_remote(Facts *facts, const char *query)
{
    g_autofree char *url = g_strconcat(facts->lookup_url, query, NULL);
    g_autoptr(NetResponse) response = NULL;
    do {
        g_clear_pointer(&response, net_response_unref);
        response = net_fetch(
            facts->net, &(NetRequest){.policy = NET_SOURCE,
                                      .url = url,
                                      .secret_headers = (const char *const *)facts->token_header});
    } while (wait_as_told(facts, response));
    take_response(facts, query, response);
}

/* Once the registry limits its rate, the rest are asked one by one. */
static void on_answer(NetResponse *response, gpointer data)
{
    Question *question = data;
    Facts *facts = question->facts;
    if (response->status == HTTP_TOO_MANY_REQUESTS)
        facts->is_limited = TRUE;
    else
        take_response(facts, question->query, response);
    g_ptr_array_remove_fast(facts->asking, question);
}

static char *query_for(const char *target, const char *kind)
{
    g_autofree char *escaped = g_uri_escape_string(target, NULL, FALSE);
    return g_strconcat(escaped, kind ? "&kind=" : NULL, kind, NULL);
}

void facts_expect(Facts *facts, const char *target, const char *kind)
{
    while (facts->asking->len >= REQUESTS_AT_ONCE)
        net_wait(facts->net, 1);
    g_autofree char *query = facts->net ? query_for(target, kind) : NULL;
    if (!query || facts->failure || facts->is_limited || g_tree_lookup(facts->known, query))
        return;
    Question *question = g_malloc(sizeof(Question) + strlen(query) + 1);
    question->facts = facts;
    g_strlcpy(question->query, query, strlen(query) + 1);
    g_ptr_array_add(facts->asking, question);
    g_autofree char *url = g_strconcat(facts->lookup_url, query, NULL);
    net_start(facts->net,
              &(NetRequest){.policy = NET_SOURCE,
                            .url = url,
                            .secret_headers = (const char *const *)facts->token_header},
              on_answer, question);
}

static void ask_store(Facts *facts, const char *query, const char *target, const char *kind)
{
    g_autoptr(GError) error = NULL;
    const ExportedDenials *denials = facts->export ? facts->export->denials : NULL;
    Presence presence = denials ? exported_denials_find(denials, target) : PRESENCE_NONE;
    g_autoptr(LookupMatch) match =
        lookup_find(facts->store, target, kind, facts->policy ? facts->policy : facts->own_policy,
                    &facts->context, &error);
    if (match && facts->keeper)
        release_request(facts->keeper, match);
    if (!match)
        note_failure(facts, error->message);
    else if (facts->export && !denials && !match->entry)
        note_failure(facts,
                     "the export is from a release that left out what is delisted; export again");
    else
        remember(facts, query,
                 presence != PRESENCE_NONE ? about_query(evidence_new(presence), query)
                                           : g_steal_pointer(&match->evidence),
                 facts_policy(facts));
}

const Fact *facts_about(Facts *facts, const char *target, const char *kind)
{
    while (facts->asking->len > 0)
        net_wait(facts->net, 1);
    g_autofree char *query = query_for(target, kind);
    if (!facts->failure && !g_tree_lookup(facts->known, query)) {
        if (facts->net)
            ask_remote(facts, query);
        else if (facts->store)
            ask_store(facts, query, target, kind);
    }
    const Fact *fact = g_tree_lookup(facts->known, query);
    return fact ? fact : &facts->nothing;
}

Evidence *facts_to_amend(Facts *facts, const char *target, const char *kind)
{
    g_autofree char *query = query_for(target, kind);
    if (facts_about(facts, target, kind) == &facts->nothing)
        remember(facts, query, evidence_new(PRESENCE_NONE), NULL);
    return facts_about(facts, target, kind)->evidence;
}

static void open_remote(Facts *facts, const App *app, const char *url)
{
    facts->source = FACTS_FROM_REGISTRY;
    facts->net = net_client_new(app->settings, app->offline);
    facts->token_header[0] = remote_token_header(READ_TOKEN_VARIABLE);
    facts->lookup_url = g_strconcat(url, g_str_has_suffix(url, "/") ? "" : "/",
                                    "v1/lookup?include=entry&target=", NULL);
    /* So that a wrong address is noticed even while the project has nothing to look up. */
    facts->policy = facts_about(facts, "assay", NULL)->operators;
}

/* NULL when it can be relied on. The caller frees. */
static char *fault_of_export(const SignedExport *export, const App *app)
{
    gint64 most = settings_integer(app->settings, "gate.export_max_days");
    gint64 age = app_now(app) - member_instant(export->manifest, "published_at");
    if (export->withheld > 0)
        return g_strdup("the export withholds entries, and any of them could be a denial; publish "
                        "and export again");
    if (age <= most * DAY_SECONDS)
        return NULL;
    return g_strdup_printf("the export was published %s ago, so it may lack a denial; publish and "
                           "export again, or raise gate.export_max_days",
                           duration_in_words(age).text);
}

static void open_export(Facts *facts, const App *app, const FactsChoice *choice)
{
    g_autoptr(GError) error = NULL;
    facts->source = FACTS_FROM_EXPORT;
    facts->export = signed_export_open(choice->export_path, choice->key_paths, &error);
    facts->failure = facts->export ? fault_of_export(facts->export, app) : g_strdup(error->message);
    if (facts->failure || !facts->export)
        return;
    facts->store = facts->export->store;
    facts->own_policy = policy_new();
    facts->own_policy->decisions = decision_book_ref(facts->decisions);
    take_decisions(facts, facts->export->denials ? facts->export->denials->decisions : NULL);
    facts->policy =
        policy_of(facts, facts->export->denials ? facts->export->denials->policy : NULL);
}

static void open_data(Facts *facts, App *app)
{
    g_autoptr(GError) error = NULL;
    if (app_open_store_if_any(app, &error) && app->store)
        facts->policy = facts->own_policy = lookup_policy(app, &error);
    if (error)
        note_failure(facts, error->message);
    if (facts->own_policy) {
        decision_book_unref(facts->decisions);
        facts->decisions = decision_book_ref(facts->own_policy->decisions);
    }
    facts->store = app->store;
    facts->keeper = app;
    facts->source = error || app->store ? FACTS_FROM_DATA : FACTS_FROM_LOCK;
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

Facts *facts_open(App *app, const FactsChoice *choice, GError **error)
{
    if (!check_choice(choice, error))
        return NULL;
    Facts *facts = g_new(Facts, 1);
    *facts = (Facts){
        .context = app_rule_context(app),
        .known = text_map_new((GDestroyNotify)fact_free),
        .policies = text_map_new((GDestroyNotify)policy_free),
        .decisions = decision_book_new(),
        .nothing = {evidence_new(PRESENCE_NONE)},
        .asking = g_ptr_array_new_with_free_func(g_free),
    };
    facts->context.is_only_judged = TRUE;
    if (choice->registry_url)
        open_remote(facts, app, choice->registry_url);
    else if (choice->export_path)
        open_export(facts, app, choice);
    else if (!choice->lock_only)
        open_data(facts, app);
    return facts;
}
