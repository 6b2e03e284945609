#include "store/derived.h"

#include "base/digest.h"
#include "base/text.h"
#include "store/backup/cells.h"
#include "store/backup/tables.h"
#include "store/migrate.h"
#include "store/projection.h"
#include "store/sql.h"

#include <string.h>

static json_t *table_names(gboolean with_history)
{
    json_t *names = json_pack("[sssss]", "entries", WORDS_TABLE, "entry_keys", "entry_tallies",
                              "entry_trust_tallies");
    for (const Projection *const *projection = projections; *projection; projection++)
        for (const char *const *table = (*projection)->tables;
             *table && (with_history || !(*projection)->tells_history); table++)
            json_array_append_new(names, json_text(*table));
    return names;
}

json_t *derived_tables(void)
{
    return table_names(TRUE);
}

static gboolean hash_page(const json_t *table, GBytes *page, gpointer hasher, GError **error)
{
    const char *types = member_text(table, "types");
    size_t width = strlen(types);
    g_autoptr(GArray) cells = page_cells(page, width, error);
    for (guint i = 0; cells && i < cells->len; i++) {
        const PageCell *cell = &g_array_index(cells, PageCell, i);
        /* The two databases spell a real number differently. */
        if (cell->content && types[i % width] == COLUMN_REAL)
            hasher_add(hasher, &(double){g_ascii_strtod(cell->content, NULL)}, sizeof(double));
        else
            hasher_add(hasher, cell->content ? cell->content : "",
                       cell->content ? cell->length + 1 : 0);
    }
    return cells != NULL;
}

static gboolean digest_table(Store *store, const json_t *table, Digest *digest, GError **error)
{
    g_autoptr(Hasher) hasher = hasher_new();
    gboolean is_read = table_each_page(store, table, hash_page, hasher, error);
    *digest = hasher_finish(hasher);
    return is_read;
}

gboolean derived_tables_compare(Store *a, Store *b, char **name, GError **error)
{
    g_autoptr(json_t) derived = table_names(FALSE);
    g_autoptr(json_t) migrations = migration_names();
    g_autoptr(json_t) tables = tables_of_format(migrations, error);
    gint64 without_words = 0;
    if (!tables ||
        !sql_fetch_integer(
            a, "SELECT (SELECT count(*) FROM entries) - (SELECT count(*) FROM " WORDS_TABLE ")",
            NULL, &without_words, error))
        return FALSE;
    const char *differing = without_words == 0 ? NULL : WORDS_TABLE;
    for (size_t i = 0; !differing && i < json_array_size(tables); i++) {
        const json_t *table = json_array_get(tables, i);
        const char *each = member_text(table, "name");
        Digest of_a, of_b;
        if (!json_list_has(derived, each) || text_equal(each, "entries"))
            continue;
        if (!digest_table(a, table, &of_a, error) || !digest_table(b, table, &of_b, error))
            return FALSE;
        differing = text_equal(of_a.hex, of_b.hex) ? NULL : each;
    }
    if (differing)
        *name = g_strdup(differing);
    return TRUE;
}
