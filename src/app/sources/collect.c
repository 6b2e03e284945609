#include "app/sources/collect.h"

#include "app/find.h"
#include "app/jobs/sweep.h"
#include "app/ledger.h"
#include "app/releases/requests.h"
#include "app/sources/source_job.h"

gboolean job_kind_collects(const JobKind *kind)
{
    return kind->source || kind == &release_job;
}

static GStrv chosen_kinds(const json_t *names, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const JobKind *const *kind = job_kinds(); *kind; kind++)
        if (job_kind_collects(*kind))
            g_strv_builder_add(builder, (*kind)->name);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    if (!names)
        return g_steal_pointer(&all);

    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!g_strv_contains((const char *const *)all, name)) {
            g_autofree char *known = g_strjoinv(", ", all);
            return fail_null(error, ERROR_INPUT, "'%s' is not a source; they are: %s", name, known);
        }
        g_strv_builder_add(builder, name);
    }
    return g_strv_builder_end(builder);
}

static gboolean has_a_source(const App *app, const Entry *entry)
{
    for (const JobKind *const *kind = job_kinds(); *kind; kind++) {
        JobWish wish = {0};
        gboolean is_wanted =
            job_kind_collects(*kind) && job_kind_wants(*kind, entry, app->settings, &wish);
        g_free(wish.input);
        if (is_wanted)
            return TRUE;
    }
    return FALSE;
}

static GStrv chosen_ids(App *app, const char *const *references, GError **error)
{
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (const char *const *reference = references; *reference; reference++) {
        g_autoptr(Entry) entry = find_entry(app, *reference, error);
        if (!entry)
            return NULL;
        if (!entry_is_swept(entry))
            app_notice(app, "nothing is collected for %s, since it is %s", entry->id,
                       entry->hidden ? "no longer listed" : state_name(entry->decided_state));
        else if (!has_a_source(app, entry))
            app_notice(app, "%s names no repository, package, search term or fingerprint",
                       entry->id);
        g_strv_builder_add(ids, entry->id);
    }
    return g_strv_builder_end(ids);
}

static gboolean forget_identities(App *app, char **ids, GError **error)
{
    const char *reason = "whichever repository now has the name is to be taken as the entry's";
    g_autoptr(json_t) body = json_pack("{ss s{s{ss}}}", "reason", reason, "outcomes",
                                       signal_definitions[SIGNAL_REPO_IDENTITY].name, "outcome",
                                       outcome_name(OUTCOME_ABSENT));
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    for (char **id = ids; transaction && *id; id++) {
        g_autoptr(Entry) entry = find_entry(app, *id, error);
        Row row = {ROW_DECISION, TOPIC_SIGNALS, app->operator_name, body};
        if (!entry || !ledger_append(app, entry, &row, error))
            return FALSE;
    }
    return transaction && transaction_commit(transaction, error);
}

json_t *collect_now(App *app, const CollectRequest *request, GError **error)
{
    if (request->adopt && !*request->entries)
        return fail_null(error, ERROR_INPUT, "--adopt needs the entries that it is for");
    g_auto(GStrv) kinds = chosen_kinds(request->sources, error);
    g_auto(GStrv) ids = kinds ? chosen_ids(app, request->entries, error) : NULL;
    if (!ids || (request->adopt && !forget_identities(app, ids, error)))
        return NULL;
    SweepOptions options = {
        .kinds = (const char *const *)kinds,
        .subjects = *ids ? (const char *const *)ids : NULL,
        .force = TRUE,
        .stop = request->stop,
    };
    return sweep_run(app, &options, error);
}
