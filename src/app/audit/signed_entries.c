#include "app/audit/signed_entries.h"

#include "app/publish.h"
#include "base/text.h"
#include "store/publication_store.h"

typedef struct {
    gint64 first;
    GPtrArray *hashers; /* one for each publication from the first */
    /* The version last seen, which stands until the entry's next. */
    GString *id;
    GString *digest;
    gint64 since;
} Pass;

static void add_until(const Pass *pass, gint64 end)
{
    gint64 last = pass->first + pass->hashers->len - 1;
    for (gint64 number = MAX(pass->since, pass->first);
         pass->digest->len > 0 && number < end && number <= last; number++)
        published_digests_add(pass->hashers->pdata[number - pass->first], pass->digest->str);
}

static gboolean take_version(const char *id, gint64 publication, const char *digest, gpointer data,
                             G_GNUC_UNUSED GError **error)
{
    Pass *pass = data;
    add_until(pass, text_equal(id, pass->id->str) ? publication : G_MAXINT64);
    g_string_assign(pass->id, id);
    g_string_assign(pass->digest, digest ? digest : "");
    pass->since = publication;
    return TRUE;
}

static void free_hasher(gpointer hasher)
{
    hasher_free(hasher);
}

gboolean check_signed_entries(Store *store, const GArray *milestones, gint64 first, GError **error)
{
    g_autoptr(GPtrArray) hashers = g_ptr_array_new_with_free_func(free_hasher);
    for (gint64 number = first; number <= milestones->len; number++)
        g_ptr_array_add(hashers, hasher_new());
    g_autoptr(GString) id = g_string_new(NULL);
    g_autoptr(GString) digest = g_string_new(NULL);
    Pass pass = {first, hashers, id, digest};
    if (!publication_each_version(store, take_version, &pass, error))
        return FALSE;
    add_until(&pass, G_MAXINT64);

    for (gint64 number = first; number <= milestones->len; number++)
        if (!text_equal(hasher_finish(hashers->pdata[number - first]).hex,
                        g_array_index(milestones, Milestone, number - 1).entries.hex))
            return fail(error, ERROR_CONFLICT,
                        "publication %" G_GINT64_FORMAT
                        ": its entries are not the ones that were signed",
                        number);
    return TRUE;
}
