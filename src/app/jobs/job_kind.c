#include "app/jobs/job_kind.h"

#include "app/sources/source_job.h"
#include "base/text.h"

static JobKind *kind_of_source(const Source *source)
{
    JobKind kind = {
        .name = source->name,
        .summary = source->summary,
        .source = source,
        .period_setting = "sources.every_hours",
        .batch_size = source->batch_size,
        .concurrency = source->concurrency,
        .after = source->after,
    };
    return g_memdup2(&kind, sizeof kind);
}

static int compare_names(const void *a, const void *b)
{
    return g_strcmp0((*(const JobKind *const *)a)->name, (*(const JobKind *const *)b)->name);
}

static gpointer list_kinds(G_GNUC_UNUSED gpointer data)
{
    GPtrArray *kinds = g_ptr_array_new();
    for (const JobKind *const *kind = defined_job_kinds; *kind; kind++)
        g_ptr_array_add(kinds, (gpointer)*kind);
    for (const Source *const *source = evidence_sources; *source; source++)
        g_ptr_array_add(kinds, kind_of_source(*source));
    g_ptr_array_sort(kinds, compare_names);
    g_ptr_array_add(kinds, NULL);
    return g_ptr_array_free(kinds, FALSE);
}

const JobKind *const *job_kinds(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, list_kinds, NULL);
}

const JobKind *job_kind_named(const char *name)
{
    const JobKind *const *kind = job_kinds();
    while (*kind && !text_equal((*kind)->name, name))
        kind++;
    return *kind;
}

gboolean job_kind_wants(const JobKind *kind, const Entry *entry, const Settings *settings,
                        JobWish *wish)
{
    return kind->source ? source_job_wanted(kind->source, entry, wish)
                        : kind->wants(entry, settings, wish);
}

gboolean job_kind_run(const JobKind *kind, JobBatch *batch, GError **error)
{
    return kind->source ? source_jobs_run(kind->source, batch, error) : kind->run(batch, error);
}

gboolean job_kind_save(const JobKind *kind, App *app, GPtrArray *jobs, GError **error)
{
    if (kind->source)
        return source_jobs_save(kind->source, app, jobs, error);
    return !kind->save || kind->save(app, jobs, error);
}

gboolean job_kind_is_by_entry(const JobKind *kind)
{
    return kind->source || kind->wants;
}
