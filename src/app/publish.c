#include "app/publish.h"

#include "base/clock.h"
#include "base/json_write.h"
#include "base/text.h"
#include "rules/entry_form.h"
#include "rules/lifecycle.h"
#include "rules/trust.h"
#include "store/entry_query.h"
#include "store/publication_store.h"
#include "store/record_store.h"
#include "store/row_counts.h"

#include <string.h>

#define MANIFEST_FORMAT "assay.publication/1"

enum {
    DOCUMENTS_AT_ONCE = 250
};

typedef struct {
    App *app;
    const Horizon *horizon; /* NULL to keep the last one */
    GArray *waiting;        /* of EntryDocument */
    gint64 number;
    gint64 to_visit;
    gint64 visited;
    gint64 changed;
} Publishing;

json_t *published_document(const Entry *entry)
{
    return published_document_by(&(Methods){&present_lifecycle, &present_trust}, entry);
}

json_t *published_document_by(const Methods *methods, const Entry *entry)
{
    json_t *document = entry_to_json(entry);
    if (methods->lifecycle)
        member_set_text(document, "state", state_name(methods->lifecycle->state_of(entry)));
    if (methods->trust) {
        member_set(document, "trust", trust_json_by(methods->trust, entry));
        member_set(document, "health", health_json_by(methods->trust, entry));
    }
    return document;
}

static void entry_document_clear(gpointer data)
{
    EntryDocument *waiting = data;
    g_free(waiting->id);
    g_free(waiting->document);
}

static gboolean store_waiting(Publishing *work, GError **error)
{
    gboolean stored = publication_set_entries(work->app->store, work->number,
                                              (const EntryDocument *)work->waiting->data,
                                              work->waiting->len, &work->changed, error);
    g_array_set_size(work->waiting, 0);
    return stored;
}

static gboolean publish_entry(Entry *entry, gpointer data, GError **error)
{
    Publishing *work = data;
    g_autoptr(json_t) published = entry_is_public(entry) ? published_document(entry) : NULL;
    EntryDocument document = {g_strdup(entry->id),
                              published ? json_write(published, JSON_STYLE_CANONICAL) : NULL};
    g_array_append_val(work->waiting, document);
    app_progress(work->app, "Publishing", ++work->visited, work->to_visit);
    return work->waiting->len < DOCUMENTS_AT_ONCE || store_waiting(work, error);
}

/* What first differs between two such documents, in words such as "trust score"; NULL for nothing.
 */
static const char *published_difference(const json_t *a, const json_t *b)
{
    static const char *const parts[][2] = {{"signals", "evidence"},
                                           {"claims", "description"},
                                           {"state", "state"},
                                           {"trust", "trust score"},
                                           {"health", "health score"}};
    if (text_equal(digest_json(a).hex, digest_json(b).hex))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (!text_equal(digest_json(member_get(a, parts[i][0])).hex,
                        digest_json(member_get(b, parts[i][0])).hex))
            return parts[i][1];
    return "document";
}

const char *published_fault(const Methods *methods, const json_t *document, const Entry *entry)
{
    g_autoptr(json_t) recomputed = published_document_by(methods, entry);
    g_autoptr(json_t) ours = methods_checkable_part(methods, recomputed);
    g_autoptr(json_t) theirs = methods_checkable_part(methods, document);
    return published_difference(theirs, ours);
}

void published_digests_add(Hasher *digests, const char *digest)
{
    hasher_add(digests, digest, strlen(digest));
    hasher_add(digests, "\n", 1);
}

typedef struct {
    Hasher *digests;
    gint64 count;
} Tally;

static gboolean add_digest(const PublishedEntry *entry, gpointer data, G_GNUC_UNUSED GError **error)
{
    Tally *tally = data;
    published_digests_add(tally->digests, entry->digest);
    tally->count++;
    return TRUE;
}

static gboolean digest_entries(Store *store, Digest *digest, gint64 *count, GError **error)
{
    g_autoptr(Hasher) digests = hasher_new();
    Tally tally = {digests};
    if (!publication_each_latest(store, add_digest, &tally, error))
        return FALSE;
    *digest = hasher_finish(digests);
    *count = tally.count;
    return TRUE;
}

/* A document depends only on its entry's rows and on the methods, so under the same methods only
 * the entries with new rows are looked at. */
static gboolean publish_entries(Publishing *work, const json_t *previous, json_t *manifest,
                                GError **error)
{
    Store *store = work->app->store;
    EntryQuery query = {.include_private = TRUE, .sort = SORT_ID};
    if (json_same(member_get(previous, "methods"), member_get(manifest, "methods")))
        query.changed_after_row = member_integer(previous, "position", 0);

    Digest entries, rows;
    gint64 position, count;
    if (!record_head(store, &position, error) ||
        !entry_query_count(store, &query, &work->to_visit, error) ||
        !entry_query_each(store, &query, publish_entry, work, error) ||
        !store_waiting(work, error) || !digest_entries(store, &entries, &count, error) ||
        !record_digest(store, member_integer(previous, "position", 0), position, &rows, error))
        return FALSE;
    member_set(manifest, "position", json_integer(position));
    member_set(manifest, "entry_count", json_integer(count));
    member_set_text(manifest, "entries_digest", entries.hex);
    member_set_text(manifest, "rows_digest", rows.hex);
    return TRUE;
}

static gboolean write_publication(Publishing *work, GError **error)
{
    App *app = work->app;
    g_autoptr(json_t) previous = NULL;
    g_autoptr(SigningKey) key = app_signing_key(app, error);
    if (!key || !publication_get(app->store, PUBLICATION_LATEST, &previous, error))
        return FALSE;

    Instant now = clock_now();
    work->number = member_integer(previous, "number", 0) + 1;
    g_autoptr(json_t) manifest =
        json_pack("{s:s, s:I, s:s?, s:o, s:s, s:o, s:o}", "format", MANIFEST_FORMAT, "number",
                  (json_int_t)work->number, "previous", member_text(previous, "digest"),
                  "published_at", json_instant(now), "key_id", signing_key_id(key).hex, "methods",
                  method_versions(), "parameters", settings_parameters(app->settings));
    Horizon horizon = work->horizon ? *work->horizon : horizon_in(member_get(previous, "manifest"));
    if (horizon.entries_from > 0)
        member_set(manifest, "retained", horizon_to_json(&horizon));
    for (const PublishStep *const *step = publish_steps; *step; step++)
        if (!(*step)->run(app, work->number, now, manifest, error))
            return FALSE;
    if (!publish_entries(work, member_get(previous, "manifest"), manifest, error))
        return FALSE;

    g_autofree char *text = json_write(manifest, JSON_STYLE_CANONICAL);
    g_autofree char *signature = signing_key_sign(key, text, strlen(text));
    return publication_put(app->store, work->number, text, signature, error);
}

json_t *publish(App *app, GError **error)
{
    return publish_with_horizon(app, NULL, error);
}

json_t *publish_with_horizon(App *app, const Horizon *horizon, GError **error)
{
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(EntryDocument));
    g_array_set_clear_func(waiting, entry_document_clear);
    Publishing work = {app, horizon, waiting};
    g_autoptr(json_t) publication = NULL;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction || !write_publication(&work, error) ||
        !row_counts_compact(app->store, error) ||
        !publication_get(app->store, work.number, &publication, error) ||
        !transaction_commit(transaction, error))
        return NULL;
    member_set(publication, "changed", json_integer(work.changed));
    return g_steal_pointer(&publication);
}
