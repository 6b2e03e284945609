#include "app/find.h"

#include "base/text.h"
#include "record/repo.h"
#include "rules/fold.h"
#include "rules/identity.h"
#include "rules/lifecycle.h"
#include "rules/policy/target.h"
#include "rules/register/register.h"
#include "rules/search/terms.h"
#include "store/blob_store.h"
#include "store/entry_query.h"
#include "store/entry_store.h"
#include "store/publication_store.h"
#include "store/record_store.h"

gboolean find_position(App *app, gint64 *position, GError **error)
{
    *position = RECORD_END;
    if (app->as_of == INSTANT_UNKNOWN)
        return TRUE;
    gint64 head;
    gint64 then;
    Horizon horizon;
    if (!record_head(app->store, &head, error) || !horizon_get(app->store, &horizon, error) ||
        !record_position_at(app->store, app->as_of, &then, error))
        return FALSE;
    if (then < horizon.position)
        return fail(error, ERROR_INPUT,
                    "the record is kept whole only from publication %" G_GINT64_FORMAT
                    " on, and %s is before that",
                    horizon.record_from, instant_rfc3339(app->as_of).text);
    if (then < head)
        *position = then;
    return TRUE;
}

GPtrArray *find_rows(App *app, const Entry *entry, GError **error)
{
    gint64 position;
    return find_position(app, &position, error)
               ? record_rows_of(app->store, entry->id, position, error)
               : NULL;
}

/* Takes `present`. */
static Entry *as_it_stood(App *app, Entry *present, GError **error)
{
    g_autoptr(Entry) entry = present;
    if (app->as_of == INSTANT_UNKNOWN)
        return g_steal_pointer(&entry);
    g_autoptr(GPtrArray) rows = find_rows(app, entry, error);
    if (rows && rows->len == 0)
        return fail_null(error, ERROR_NOT_FOUND,
                         "'%s' was not in the registry at %s; it was added at %s", entry->id,
                         instant_rfc3339(app->as_of).text, instant_rfc3339(entry->added_at).text);
    return rows ? entry_fold(entry->id, rows) : NULL;
}

static gboolean find_by_repo(App *app, const char *repo, const char *kind, Entry **entry,
                             GError **error)
{
    *entry = NULL;
    g_autofree char *key = key_for_repo(repo);
    g_autoptr(GPtrArray) found = entry_store_find(app->store, key, kind, error);
    if (!found)
        return FALSE;
    /* When a rename shows two entries to be one, the other points to it. */
    for (guint i = 0; i < found->len && !*entry; i++)
        if (!entry_claim(found->pdata[i], "same_as") || i + 1 == found->len)
            *entry = g_ptr_array_steal_index(found, i);
    if (*entry && !kind && found->len > 0) {
        g_autoptr(Entry) first = g_steal_pointer(entry);
        return fail(error, ERROR_INPUT,
                    "several entries share the repository %s, such as '%s' and '%s'; give an id",
                    repo, first->id, ((const Entry *)found->pdata[0])->id);
    }
    return TRUE;
}

gboolean find_agent_by_repo(App *app, const char *repo, Entry **entry, GError **error)
{
    return find_by_repo(app, repo, KIND_AGENT, entry, error);
}

static Entry *report_missing(App *app, const char *reference, GError **error)
{
    /* Entries whose words begin as this does are few enough to compare. */
    g_autofree char *slug = text_slug(reference);
    const char *own = without_github_namespace(slug);
    g_autofree char *start = g_utf8_substring(own, 0, MIN(g_utf8_strlen(own, -1), 2));
    EntryQuery query = {.include_private = TRUE, .text = start, .limit = 500};
    g_autoptr(GPtrArray) near = entry_query_page(app->store, &query, NULL, error);
    if (!near)
        return NULL;
    g_autofree const char **ids = g_new0(const char *, near->len + 1);
    for (guint i = 0; i < near->len; i++)
        ids[i] = ((const Entry *)near->pdata[i])->id;

    const char *nearest = text_nearest(slug, ids);
    if (nearest)
        return fail_null(error, ERROR_NOT_FOUND, "there is no entry '%s'; did you mean '%s'?",
                         reference, nearest);
    return fail_null(error, ERROR_NOT_FOUND, "there is no entry '%s'; try `assay search`",
                     reference);
}

Entry *find_entry(App *app, const char *reference, GError **error)
{
    if (!g_utf8_validate(reference, -1, NULL))
        return fail_null(error, ERROR_INPUT, "the id is not UTF-8");
    g_autofree char *id = g_utf8_strdown(reference, -1);
    Entry *entry = NULL;
    if (!entry_store_get(app->store, id, &entry, error))
        return NULL;

    g_autofree char *repo = entry ? NULL : repo_parse(reference, NULL);
    if (repo && !find_agent_by_repo(app, repo, &entry, error))
        return NULL;
    if (repo && !entry && !find_by_repo(app, repo, NULL, &entry, error))
        return NULL;
    return entry ? as_it_stood(app, entry, error) : report_missing(app, reference, error);
}

Entry *find_public_entry(App *app, const char *id, GError **error)
{
    g_autoptr(Entry) entry = NULL;
    if (!entry_store_get(app->store, id, &entry, error))
        return NULL;
    if (!entry || !entry_is_public(entry))
        return fail_null(error, ERROR_NOT_FOUND, "no public entry has that id");
    return as_it_stood(app, g_steal_pointer(&entry), error);
}

typedef struct {
    Store *present;
    Store *past;
    gint64 position;
} PastCopy;

/* Its tools are searched, unless retention has removed their list. */
static gboolean copy_tool_list(const PastCopy *copying, const Entry *entry, GError **error)
{
    const char *digest = register_listing(entry)->details;
    g_autoptr(GBytes) body = digest ? blob_get(copying->present, digest, NULL) : NULL;
    Digest same;
    return !body || blob_put(copying->past, g_bytes_get_data(body, NULL), g_bytes_get_size(body),
                             &same, error);
}

static gboolean rewind_entry(const char *id, const GPtrArray *rows, gpointer data, GError **error)
{
    const PastCopy *copying = data;
    if (rows->len == 0)
        return TRUE;
    g_autoptr(Entry) entry = entry_fold(id, rows);
    return copy_tool_list(copying, entry, error) && entry_store_add(copying->past, entry, error);
}

/* Only the entries that a look-up of `target` could meet. */
static gboolean rewind_candidates(PastCopy *copying, const LookupTarget *target, GError **error)
{
    g_autoptr(json_t) ids = json_object();
    for (Clue clue = 0; clue < CLUE_COUNT; clue++) {
        if (text_is_empty(target->values[clue]))
            continue;
        g_autofree char *key = clue == CLUE_ID ? NULL : lookup_target_key(target, clue);
        if (!key)
            member_set(ids, target->values[clue], json_true());
        else if (!entry_store_ids_since(copying->present, key, copying->position, ids, error))
            return FALSE;
    }
    for (void *at = json_object_iter(ids); at; at = json_object_iter_next(ids, at)) {
        const char *id = json_object_iter_key(at);
        g_autoptr(GPtrArray) rows = record_rows_of(copying->present, id, copying->position, error);
        if (!rows || !rewind_entry(id, rows, copying, error))
            return FALSE;
    }
    return TRUE;
}

gboolean find_past_store_for(App *app, const char *target, Store **past, GError **error)
{
    *past = NULL;
    PastCopy copying = {app->store};
    if (!find_position(app, &copying.position, error))
        return FALSE;
    if (copying.position == RECORD_END)
        return TRUE;

    g_autoptr(LookupTarget) parsed = NULL;
    if (target && !(parsed = lookup_target_parse(target, error)))
        return FALSE;
    g_autoptr(Store) store = copying.past = store_open("", error);
    g_autoptr(Transaction) transaction = store ? store_begin_write(store, error) : NULL;
    if (!transaction ||
        !(parsed
              ? rewind_candidates(&copying, parsed, error)
              : record_each_entry(app->store, copying.position, rewind_entry, &copying, error)) ||
        !transaction_commit(transaction, error))
        return FALSE;
    *past = g_steal_pointer(&store);
    return TRUE;
}

gboolean find_past_store(App *app, Store **past, GError **error)
{
    return find_past_store_for(app, NULL, past, error);
}
