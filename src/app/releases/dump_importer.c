/* `assay import all.zip`: OSV's advisories for a site that cannot ask OSV. */
#include "app/importer.h"
#include "base/text.h"
#include "formats/sources/osv.h"
#include "formats/sources/osv_dump.h"
#include "rules/releases/entry_packages.h"
#include "rules/sources/advisories.h"
#include "store/advisory_store.h"
#include "store/entry_query.h"

typedef struct {
    Import *import;
    Store *store;
    Instant now;
    gint64 kept;
    gboolean covers[PACKAGE_PYPI + 1];
} DumpImport;

static gboolean take_record(const json_t *record, gpointer data, GError **error)
{
    DumpImport *work = data;
    g_autoptr(GPtrArray) packages = osv_affected_packages(record);
    if (!advisory_store_forget(work->store, member_text(record, "id"), error))
        return FALSE;
    for (guint i = 0; i < packages->len; i++) {
        const Package *package = packages->pdata[i];
        g_autoptr(Advisory) advisory = osv_advisory(member_text(record, "id"), record, package);
        if (advisory && !advisory_store_add(work->store, package, advisory, error))
            return FALSE;
        work->kept += advisory != NULL;
        /* One ecosystem's dump also has the records that it shares with another. */
        work->covers[package->ecosystem] |= packages->len == 1;
    }
    return TRUE;
}

/* So that its page and its exports say what look-ups do. */
static gboolean update_entry(Entry *entry, gpointer data, GError **error)
{
    const DumpImport *work = data;
    g_autoptr(GPtrArray) packages = entry_public_packages(entry);
    const json_t *before = entry->signals[SIGNAL_ADVISORIES].value;
    g_autoptr(json_t) value = before ? json_deep_copy(before) : json_object();
    for (guint i = 0; i < packages->len; i++) {
        const Package *package = packages->pdata[i];
        g_autoptr(GPtrArray) advisories = advisories_new();
        gboolean is_whole;
        if (!work->covers[package->ecosystem])
            continue;
        if (!advisory_store_find(work->store, package, work->now, advisories, &is_whole, error))
            return FALSE;
        /* The dump may be older than what OSV has said since. */
        g_autoptr(GPtrArray) held = entry->signals[SIGNAL_ADVISORIES].imported
                                        ? NULL
                                        : entry_package_advisories(entry, package);
        for (guint j = 0; held && j < held->len; j++)
            if (!advisories_find(advisories, ((Advisory *)held->pdata[j])->id))
                g_ptr_array_add(advisories, advisory_copy(held->pdata[j]));
        advisories_signal_add(value, entry, package, advisories);
    }
    if (json_object_size(value) == 0 || json_same(value, before))
        return TRUE;
    g_autoptr(json_t) body =
        json_pack("{s:o, s:b, s:{s:O}}", "observed_at", json_instant(work->now), "imported",
                  !before || entry->signals[SIGNAL_ADVISORIES].imported, "signals",
                  signal_definitions[SIGNAL_ADVISORIES].name, value);
    return import_append(work->import, entry, &(Row){ROW_OBSERVATION, TOPIC_SIGNALS, "osv", body},
                         error);
}

static gboolean recognises(const ImportSource *source)
{
    return !source->is_folder && osv_dump_recognise(source->path);
}

static gboolean read_dump(Import *import, const ImportSource *source, GError **error)
{
    App *app = import_app(import);
    DumpImport work = {import, app->store, app_now(app)};
    if (!osv_dump_each(source->path, take_record, &work, error))
        return FALSE;
    for (PackageEcosystem each = PACKAGE_NPM; each <= PACKAGE_PYPI; each++)
        if (work.covers[each] && !advisory_store_mark_dump(app->store, each, work.now, error))
            return FALSE;
    app_notice(app, "%s: %s advisories of npm and PyPI packages.", source->path,
               text_count(work.kept).text);
    return entry_query_each(app->store, &(EntryQuery){.include_private = TRUE, .sort = SORT_ID},
                            update_entry, &work, error);
}

const Importer advisory_dump_importer = {"OSV dump", recognises, read_dump};
