#include "app/admin/log.h"
#include "app/attestations/keys.h"
#include "app/jobs/report.h"
#include "app/lookup/lookup.h"
#include "app/registry_key.h"
#include "base/text.h"
#include "base/translatable.h"
#include "store/publication_store.h"
#include "view/admin/forms.h"
#include "view/admin/log_lines.h"
#include "view/admin/queues.h"
#include "view/company/assessment.h"
#include "web/admin/frame.h"
#include "web/admin/reads.h"

enum {
    RECENT_LINES = 6
};

/* A template can repeat itself for a list, but cannot ask whether it has anything. */
static void note_presence(json_t *context, const char *flag, const char *list)
{
    member_set(context, flag, json_boolean(json_array_size(member_get(context, list)) > 0));
}

/* To a template the number 0 is a value. */
static void note_positive(json_t *context, const char *flag, const json_t *counts,
                          const char *count)
{
    member_set(context, flag, json_boolean(member_integer(counts, count, 0) > 0));
}

static json_t *build_overview(Request *request, GError **error)
{
    App *app = request->app;
    g_autoptr(json_t) context = read_queues(request, error);
    g_autoptr(json_t) report = context ? report_build(app, &(ReportOptions){0}, error) : NULL;
    g_autoptr(json_t) lines =
        report ? log_store_page(app->store, NULL, G_MAXINT64, RECENT_LINES, error) : NULL;
    if (!lines || !log_lines_explain(app, lines, error))
        return NULL;
    size_t i;
    json_t *queue;
    json_array_foreach(member_get(context, "queues"), i, queue) {
        note_positive(queue, "has_items", queue, "count");
    }
    json_object_update(context, report);
    g_autoptr(GError) fault = NULL;
    g_autoptr(Policy) policy = lookup_policy(app, &fault);
    member_set_text(context, "policy_fault", policy ? NULL : fault->message);
    member_set(context, "lines", json_incref(lines));
    return g_steal_pointer(&context);
}

static json_t *build_queue(Request *request, GError **error)
{
    const Queue *queue = queue_find(request_parameter(request, "queue"), error);
    json_t *context = queue ? read_queue(request, error) : NULL;
    if (!context)
        return NULL;
    size_t i;
    json_t *item;
    json_array_foreach(member_get(context, "items"), i, item) {
        forms_dress_item(item);
        assessment_dress(member_get(item, "assessment"));
    }
    member_set_text(context, "title", queue->title);
    member_set_text(context, "queue_summary", queue->summary);
    member_set_text(context, "when_empty", queue->when_empty);
    member_set_text(context, "item_template", queue->item_template);
    return context;
}

static json_t *build_entries(Request *request, GError **error)
{
    json_t *context = read_entries(request, error);
    if (!context)
        return NULL;
    note_presence(context, "has_entries", "entries");
    member_set_text(context, "words", request_query(request, "q"));
    member_set(context, "states", forms_state_options(request_query(request, "state")));
    member_set(context, "kinds", forms_kind_options(request_query(request, "kind")));
    return context;
}

static json_t *build_entry(Request *request, GError **error)
{
    g_autoptr(json_t) dossier = read_entry(request, error);
    if (!dossier)
        return NULL;
    /* A faulty policy must not keep an operator from the entry. */
    g_autofree char *target = g_strconcat("id:", member_text(dossier, "id"), NULL);
    member_set(dossier, "assessment", assessment_of(request->app, target, NULL, NULL));
    assessment_dress(member_get(dossier, "assessment"));
    forms_dress_dossier(dossier);
    member_set_text(dossier, "title", member_text(dossier, "name"));
    member_set(dossier, "title_is_name", json_true());
    return g_steal_pointer(&dossier);
}

static json_t *build_sources(Request *request, GError **error)
{
    json_t *report = read_status(request, error);
    if (!report)
        return NULL;
    note_positive(report, "has_jobs", member_get(report, "totals"), "jobs");
    size_t i;
    json_t *source;
    json_array_foreach(member_get(report, "sources"), i, source) {
        note_positive(source, "has_jobs", source, "jobs");
        note_positive(source, "is_failing", source, "failed");
        note_positive(source, "is_overdue", source, "overdue");
        note_positive(source, "has_omitted", source, "failures_omitted");
        if (json_array_size(member_get(source, "quotas")) > 0)
            member_set(report, "has_quotas", json_true());
    }
    return report;
}

static json_t *build_signing(Request *request, GError **error)
{
    g_autoptr(json_t) history = key_history(request->app, error);
    /* Asking which key is current would make the first one. */
    g_autoptr(json_t) context = json_array_size(member_get(history, "keys")) > 0
                                    ? keys_document(request->app, error)
                                    : json_incref(history);
    json_t *publication = NULL;
    if (!context || !publication_get(request->app->store, PUBLICATION_LATEST, &publication, error))
        return NULL;
    member_set(context, "publication", publication);
    member_set(context, "can_sign", json_boolean(registry_key_check(request->app, NULL)));
    forms_dress_keys(context);
    return g_steal_pointer(&context);
}

static json_t *build_policy(Request *request, GError **error)
{
    json_t *context = read_policy(request, error);
    if (context)
        member_set(context, "is_shared",
                   json_boolean(text_equal(member_text(context, "source"), "database")));
    return context;
}

static json_t *build_log(Request *request, GError **error)
{
    g_autoptr(json_t) context = read_log(request, error);
    if (!context || !log_lines_explain(request->app, member_get(context, "lines"), error))
        return NULL;
    note_presence(context, "has_lines", "lines");
    member_set_text(context, "only", request_query(request, "operator"));
    return g_steal_pointer(&context);
}

static Reply *answer_overview(Request *request, GError **error)
{
    return console_show(request, &(ConsolePage){"console-overview", N_("Overview"), build_overview},
                        error);
}

static Reply *answer_queue(Request *request, GError **error)
{
    return console_show(request, &(ConsolePage){"console-queue", NULL, build_queue}, error);
}

static Reply *answer_entries(Request *request, GError **error)
{
    return console_show(request, &(ConsolePage){"console-entries", N_("Entries"), build_entries},
                        error);
}

static Reply *answer_entry(Request *request, GError **error)
{
    return console_show(request, &(ConsolePage){"console-entry", NULL, build_entry}, error);
}

static Reply *answer_sources(Request *request, GError **error)
{
    return console_show(
        request, &(ConsolePage){"console-sources", N_("Sources and jobs"), build_sources}, error);
}

static Reply *answer_signing(Request *request, GError **error)
{
    return console_show(request, &(ConsolePage){"console-signing", N_("Signing"), build_signing},
                        error);
}

static Reply *answer_policy(Request *request, GError **error)
{
    return console_show(request, &(ConsolePage){"console-policy", N_("Policy"), build_policy},
                        error);
}

static Reply *answer_log(Request *request, GError **error)
{
    return console_show(request, &(ConsolePage){"console-log", N_("Action log"), build_log}, error);
}

const Route console_overview_route = {"GET", CONSOLE_PATH, "The operators' console",
                                      answer_overview, CONSOLE_ROUTE};

const Route console_queue_route = {"GET", CONSOLE_PATH "/queues/{queue}",
                                   "One of the console's queues", answer_queue, CONSOLE_ROUTE};

const Route console_entries_route = {"GET", CONSOLE_PATH "/entries",
                                     "The console's search of all entries", answer_entries,
                                     CONSOLE_ROUTE};

const Route console_entry_route = {"GET", CONSOLE_PATH "/entries/{id}",
                                   "An entry in the console, with every decision on it",
                                   answer_entry, CONSOLE_ROUTE};

const Route console_sources_route = {"GET", CONSOLE_PATH "/sources",
                                     "The health of sources and jobs, in the console",
                                     answer_sources, CONSOLE_ROUTE};

const Route console_signing_route = {"GET", CONSOLE_PATH "/signing",
                                     "Publications, keys and revocation, in the console",
                                     answer_signing, CONSOLE_ROUTE};

const Route console_policy_route = {"GET", CONSOLE_PATH "/policy",
                                    "The policy for look-ups, in the console", answer_policy,
                                    CONSOLE_ROUTE};

const Route console_log_route = {"GET", CONSOLE_PATH "/log",
                                 "The console's log of what operators have done", answer_log,
                                 CONSOLE_ROUTE};
