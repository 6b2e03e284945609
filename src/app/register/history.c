#include "app/register/history.h"

#include "app/find.h"
#include "app/ledger.h"
#include "app/register/inspection.h"
#include "base/json_write.h"
#include "base/text.h"
#include "rules/register/register.h"
#include "rules/register/tool_list.h"
#include "store/blob_store.h"

#include <string.h>

/* Resources are a server's data, which comes and goes, so their number is left out. */
static Digest fingerprint_of(const json_t *inspection)
{
    g_autoptr(json_t) steady = json_copy((json_t *)inspection);
    member_set(steady, "listing", json_copy(member_get(inspection, "listing")));
    json_object_del(member_get(steady, "listing"), "resource_count");
    return digest_json(steady);
}

gboolean inspection_is_unchanged(const Entry *entry, const json_t *inspection)
{
    return text_equal(register_state(entry)->fingerprint, fingerprint_of(inspection).hex);
}

gboolean inspection_details(App *app, const json_t *listing, json_t **details, GError **error)
{
    *details = NULL;
    const char *digest = member_text(listing, "details");
    return !digest || blob_get_json(app->store, digest, details, error);
}

static json_t *count_drift(const char *from, const json_t *before, const json_t *after)
{
    g_autoptr(json_t) changes =
        tool_list_difference(member_get(before, "tools"), member_get(after, "tools"));
    int added = 0, removed = 0, changed = 0;
    const char *counted = NULL;
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        if (member_text(change, "path"))
            changed += !text_equal(counted, member_text(change, "tool"));
        else if (text_equal(member_text(change, "change"), "added"))
            added++;
        else
            removed++;
        counted = member_text(change, "tool");
    }
    return json_pack("{s:s, s:i, s:i, s:i}", "from", from, "added", added, "removed", removed,
                     "changed", changed);
}

static gboolean note_drift(App *app, const Entry *entry, json_t *body, const json_t *details,
                           GError **error)
{
    const ListedTools *whole = &register_state(entry)->whole;
    const char *digest = member_text(member_get(body, "listing"), "digest");
    if (!whole->stored || !digest || text_equal(whole->digest, digest))
        return TRUE;
    g_autoptr(json_t) before = NULL;
    if (!inspection_details(app, whole->stored, &before, error))
        return FALSE;
    if (before)
        member_set(body, "drift", count_drift(whole->digest, before, details));
    return TRUE;
}

gboolean inspection_record(App *app, Entry *entry, const json_t *inspection, const char *actor,
                           GError **error)
{
    g_autoptr(json_t) body = json_copy((json_t *)inspection);
    json_object_del(body, "details");
    member_set_text(body, "fingerprint", fingerprint_of(inspection).hex);

    const json_t *details = member_get(inspection, "details");
    if (details) {
        g_autofree char *text = json_write(details, JSON_STYLE_COMPACT);
        Digest digest;
        if (!blob_put(app->store, text, strlen(text), &digest, error) ||
            !note_drift(app, entry, body, details, error))
            return FALSE;
        member_set(body, "listing", json_copy(member_get(inspection, "listing")));
        member_set_text(member_get(body, "listing"), "details", digest.hex);
    }
    Row row = {ROW_OBSERVATION, TOPIC_INSPECTION, actor, body};
    return ledger_append(app, entry, &row, error);
}

json_t *changes_in_words(const json_t *changes)
{
    json_t *lines = json_array();
    for (size_t i = 0; i < json_array_size(changes); i++) {
        g_autofree char *line = tool_change_describe(json_array_get(changes, i));
        json_array_append_new(lines, json_text(line));
    }
    return lines;
}

static json_t *listing_of(const Row *row)
{
    return row ? member_get(row->body, "listing") : NULL;
}

static json_t *history_item(App *app, const Row *previous, const Row *row, GError **error)
{
    g_autoptr(json_t) before = NULL;
    g_autoptr(json_t) after = NULL;
    if (!inspection_details(app, listing_of(previous), &before, error) ||
        (before && !inspection_details(app, listing_of(row), &after, error)))
        return NULL;
    json_t *changes = after ? inspection_difference(before, after) : NULL;
    json_t *lines = changes ? changes_in_words(changes) : NULL;
    return json_pack("{s:I, s:o, s:s, s:s, s:O, s:b, s:o?, s:o?}", "row", (json_int_t)row->number,
                     "at", json_instant(row->at), "source", member_text(row->body, "source"),
                     "digest", member_text(listing_of(row), "digest"), "tool_count",
                     member_get(listing_of(row), "tool_count"), "is_first", !previous, "changes",
                     changes, "lines", lines);
}

json_t *inspection_history(App *app, const Entry *entry, guint limit, GError **error)
{
    g_autoptr(GPtrArray) rows = find_rows(app, entry, error);
    if (!rows)
        return NULL;
    g_autoptr(GPtrArray) turns = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows->pdata[i];
        const Row *last = turns->len > 0 ? turns->pdata[turns->len - 1] : NULL;
        if (!row_is_about(row, TOPIC_INSPECTION) || row->retracted_by)
            continue;
        ListedTools before = listed_tools_read(listing_of(last)),
                    after = listed_tools_read(listing_of(row));
        if (after.is_complete && !listed_tools_match(&before, &after))
            g_ptr_array_add(turns, row);
    }
    g_autoptr(json_t) history = json_array();
    for (guint i = turns->len; i > 0 && json_array_size(history) < limit; i--) {
        json_t *item =
            history_item(app, i > 1 ? turns->pdata[i - 2] : NULL, turns->pdata[i - 1], error);
        if (!item)
            return NULL;
        json_array_append_new(history, item);
    }
    return g_steal_pointer(&history);
}
