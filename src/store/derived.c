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

typedef struct {
    Hasher *hasher;
    gboolean sorts_members; /* of JSON objects, which versions write in different orders */
} Hashing;

static void hash_text(const Hashing *hashing, const PageCell *cell)
{
    gboolean may_be_json = hashing->sorts_members && cell->content && *cell->content == '{';
    g_autoptr(json_t) object =
        may_be_json ? json_parse(cell->content, (gssize)cell->length, NULL) : NULL;
    if (object)
        hasher_add(hashing->hasher, digest_json(object).hex, sizeof(Digest));
    else
        hasher_add(hashing->hasher, cell->content ? cell->content : "",
                   cell->content ? cell->length + 1 : 0);
}

static gboolean hash_page(const json_t *table, GBytes *page, gpointer data, GError **error)
{
    const Hashing *hashing = data;
    const char *types = member_text(table, "types");
    size_t width = strlen(types);
    g_autoptr(GArray) cells = page_cells(page, width, error);
    for (guint i = 0; cells && i < cells->len; i++) {
        const PageCell *cell = &g_array_index(cells, PageCell, i);
        /* The two databases spell a real number differently. */
        if (cell->content && types[i % width] == COLUMN_REAL)
            hasher_add(hashing->hasher, &(double){g_ascii_strtod(cell->content, NULL)},
                       sizeof(double));
        else
            hash_text(hashing, cell);
    }
    return cells != NULL;
}

static gboolean compare_table(Store *a, Store *b, const json_t *table, gboolean sorts_members,
                              gboolean *is_same, GError **error)
{
    g_autoptr(Hasher) of_a = hasher_new(), of_b = hasher_new();
    if (!table_each_page(a, table, hash_page, &(Hashing){of_a, sorts_members}, error) ||
        !table_each_page(b, table, hash_page, &(Hashing){of_b, sorts_members}, error))
        return FALSE;
    *is_same = text_equal(hasher_finish(of_a).hex, hasher_finish(of_b).hex);
    return TRUE;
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
        gboolean is_same;
        if (!json_list_has(derived, each) || text_equal(each, "entries"))
            continue;
        if (!compare_table(a, b, table, FALSE, &is_same, error) ||
            (!is_same && !compare_table(a, b, table, TRUE, &is_same, error)))
            return FALSE;
        differing = is_same ? NULL : each;
    }
    if (differing)
        *name = g_strdup(differing);
    return TRUE;
}
