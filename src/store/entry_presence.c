#include "store/entry_presence.h"

#include "store/driver.h"
#include "store/entry_query.h"

enum {
    FILTER_WORDS = 1 << 20, /* with three million names, it is wrong once in 400 times */
    BITS_PER_NAME = 4,
    FEWEST_MISSES = 200,
    ENTRIES_READ_PER_MISS = 10, /* in about the same time */
    PAGE = 20000,
};

typedef struct {
    size_t word;
    guint64 bits;
} Mark;

/* FNV-1a, then mixed. A collision costs only the look-up that would have been made anyway. */
static Mark mark_of(const char *name)
{
    guint64 hash = 0xcbf29ce484222325;
    for (; *name; name++)
        hash = (hash ^ (guchar)*name) * 0x100000001b3;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32;
    Mark mark = {hash % FILTER_WORDS};
    hash /= FILTER_WORDS;
    for (int i = 0; i < BITS_PER_NAME; i++, hash /= 64)
        mark.bits |= (guint64)1 << hash % 64;
    return mark;
}

static void add(guint64 *filter, const char *name)
{
    Mark mark = mark_of(name);
    filter[mark.word] |= mark.bits;
}

gboolean entry_presence_rules_out(const Store *store, const char *id_or_key)
{
    if (!store->memory.presence || !id_or_key)
        return FALSE;
    Mark mark = mark_of(id_or_key);
    return (store->memory.presence[mark.word] & mark.bits) != mark.bits;
}

void entry_presence_add(Store *store, const char *id_or_key)
{
    if (store->memory.presence && id_or_key)
        add(store->memory.presence, id_or_key);
}

static gboolean add_all(Store *store, const char *sql, guint64 *filter, GError **error)
{
    g_autoptr(GString) after = g_string_new(NULL);
    for (int count = PAGE; count == PAGE;) {
        g_autoptr(SqlRows) rows =
            sql_query(store, sql, SQL_VALUES(sql_text(after->str), sql_integer(PAGE)), error);
        if (!rows)
            return FALSE;
        for (count = 0; sql_next(rows); count++)
            add(filter, g_string_assign(after, sql_get_text(rows, 0))->str);
    }
    return TRUE;
}

gboolean entry_presence_missed(Store *store, GError **error)
{
    WriterMemory *memory = &store->memory;
    if (!store->is_writing || memory->presence || ++memory->misses < FEWEST_MISSES)
        return TRUE;
    if (memory->misses_for_filter == 0) {
        gint64 entries = 0;
        if (!entry_query_count(store, &(EntryQuery){.include_private = TRUE}, &entries, error))
            return FALSE;
        memory->misses_for_filter = 1 + entries / ENTRIES_READ_PER_MISS;
    }
    if (memory->misses < memory->misses_for_filter)
        return TRUE;

    g_autofree guint64 *filter = g_new0(guint64, FILTER_WORDS);
    if (!add_all(store, "SELECT id FROM entries WHERE id > $1 ORDER BY id LIMIT $2", filter,
                 error) ||
        !add_all(store, "SELECT key FROM entry_keys WHERE key > $1 ORDER BY key LIMIT $2", filter,
                 error))
        return FALSE;
    memory->presence = g_steal_pointer(&filter);
    return TRUE;
}
