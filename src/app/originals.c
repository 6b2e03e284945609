#include "app/originals.h"

#include "app/ledger.h"
#include "base/text.h"
#include "rules/lifecycle.h"
#include "rules/submissions/lookalike.h"
#include "store/entry_store.h"

#include <string.h>

/* The id of a duplicate stays known, since its addresses lead to the entry that was kept. */
static gboolean may_be_named(const Entry *entry)
{
    return entry_is_public(entry) || text_equal(entry->hidden_via, "duplicate");
}

gboolean originals_follow(App *app, const Entry *original, GError **error)
{
    gboolean is_named = may_be_named(original);
    g_autofree char *key = lookalike_key(is_named ? NULL : original->id, original->first_row);
    g_autoptr(json_t) body = json_pack("{s:s, s:I, s:b}", "id", original->id, "row",
                                       (json_int_t)original->first_row, "named", is_named);
    /* The row changes each copy's key, so the next search finds others. */
    for (;;) {
        g_autoptr(GPtrArray) copies = entry_store_find(app->store, key, NULL, error);
        if (!copies || copies->len == 0)
            return copies != NULL;
        for (guint i = 0; i < copies->len; i++)
            if (!ledger_append(app, copies->pdata[i],
                               &(Row){ROW_OBSERVATION, TOPIC_ORIGINAL, "assay", body}, error))
                return FALSE;
    }
}

/* The `Entry *` that the matches name. */
static GPtrArray *originals_of(App *app, const json_t *matches, GError **error)
{
    g_autoptr(GPtrArray) originals = entries_new();
    for (size_t i = 0; i < json_array_size(matches); i++) {
        const char *id = member_text(json_array_get(matches, i), "id");
        Entry *original = NULL;
        if (id && !entry_store_get(app->store, id, &original, error))
            return NULL;
        if (original)
            g_ptr_array_add(originals, original);
    }
    return g_steal_pointer(&originals);
}

gboolean originals_follow_replay(App *app, const char *id, GError **error)
{
    g_autoptr(Entry) entry = NULL;
    if (!entry_store_get(app->store, id, &entry, error))
        return FALSE;
    if (!entry)
        return TRUE;
    g_autoptr(json_t) matches = lookalike_matches(entry);
    g_autoptr(GPtrArray) originals = originals_of(app, matches, error);
    for (guint i = 0; originals && i < originals->len; i++)
        if (!originals_follow(app, originals->pdata[i], error))
            return FALSE;
    return originals && originals_follow(app, entry, error);
}

gboolean originals_named_in(App *app, const char *document, gboolean *names_private, GError **error)
{
    *names_private = FALSE;
    if (!strstr(document, "\"" LOOKALIKE_AXIS "\":{"))
        return TRUE;
    g_autoptr(json_t) parsed = json_parse(document, -1, error);
    const json_t *flag = member_get(member_get(parsed, "axes"), LOOKALIKE_AXIS);
    g_autoptr(GPtrArray) originals =
        parsed ? originals_of(app, member_get(flag, "matches"), error) : NULL;
    for (guint i = 0; originals && i < originals->len; i++)
        *names_private |= !may_be_named(originals->pdata[i]);
    return originals != NULL;
}
