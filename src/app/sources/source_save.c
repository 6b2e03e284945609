#include "app/sources/source_job.h"

#include "app/ledger.h"
#include "app/sources/consequences.h"
#include "base/text.h"
#include "rules/signal_fold.h"
#include "store/entry_store.h"
#include "store/memo_store.h"

typedef struct {
    const Source *source;
    App *app;
    GPtrArray *unchanged;    /* of Entry */
    Instant earliest;        /* of their observations */
    GPtrArray *to_follow_up; /* of ids, borrowed from the jobs */
} Saving;

/* A quota can run out between two requests for one entry. */
static gboolean covers_every_signal(const Source *source, const json_t *body)
{
    size_t covered = json_object_size(member_get(body, "signals")) +
                     json_object_size(member_get(body, "outcomes"));
    return covered == (size_t)__builtin_popcount(source->signals);
}

static gboolean save_job(Saving *saving, const Job *job, GError **error)
{
    Store *store = saving->app->store;
    g_autoptr(Entry) entry = NULL;
    if (!entry_store_get(store, job->subject, &entry, error))
        return FALSE;
    g_autofree char *question = entry ? saving->source->question(entry) : NULL;
    if (!entry || !text_equal(question, member_text(job->result, "question")))
        return TRUE;

    const json_t *memo = member_get(job->result, "memo");
    if (memo && !memo_put(store, saving->source->name, entry->id, memo, error))
        return FALSE;
    Row row = {ROW_OBSERVATION, TOPIC_SIGNALS, member_text(job->result, "actor"),
               member_get(job->result, "body")};
    News news = signals_news(entry, &row);
    if (news == NEWS_CONFIRMED && !covers_every_signal(saving->source, row.body))
        news = NEWS_CHANGED;
    if (news == NEWS_CHANGED && !ledger_append(saving->app, entry, &row, error))
        return FALSE;
    if (consequences_are_due(entry))
        g_ptr_array_add(saving->to_follow_up, job->subject);
    if (news == NEWS_CONFIRMED) {
        saving->earliest = MIN(saving->earliest, member_instant(row.body, "observed_at"));
        g_ptr_array_add(saving->unchanged, g_steal_pointer(&entry));
    }
    return TRUE;
}

/* The row is in the public history of each of its entries, so it counts the exceptions without
 * naming them; each has a row of its own. */
static gboolean save_unchanged(const Saving *saving, guint asked, GError **error)
{
    json_t *names = json_array();
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (saving->source->signals & SIGNAL_BIT(id))
            json_array_append_new(names, json_string(signal_definitions[id].name));
    g_autoptr(json_t) body =
        json_pack("{so so sI sI}", "observed_at", json_instant(saving->earliest), "unchanged",
                  names, "entries", (json_int_t)saving->unchanged->len, "exceptions",
                  (json_int_t)(asked - saving->unchanged->len));
    Row row = {ROW_OBSERVATION, TOPIC_SIGNALS, saving->source->name, body};
    return ledger_append_batch(saving->app, saving->unchanged, &row, error);
}

gboolean source_jobs_save(const Source *source, App *app, GPtrArray *jobs, GError **error)
{
    g_autoptr(GPtrArray) unchanged = entries_new();
    g_autoptr(GPtrArray) to_follow_up = g_ptr_array_new();
    Saving saving = {source, app, unchanged, G_MAXINT64, to_follow_up};
    for (guint i = 0; i < jobs->len; i++)
        if (!save_job(&saving, jobs->pdata[i], error))
            return FALSE;
    if (unchanged->len > 0 && !save_unchanged(&saving, jobs->len, error))
        return FALSE;
    /* These come last, since they may change an entry other than their own. */
    for (guint i = 0; i < to_follow_up->len; i++)
        if (!consequences_record(app, to_follow_up->pdata[i], error))
            return FALSE;
    return TRUE;
}
