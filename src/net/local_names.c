#include "net/local_names.h"

#include <string.h>

/* Tables from a name, or "*.name", to an array of Address. The first that knows a name answers. */
enum {
    CONFIGURED,
    LOOPBACK,
    SYSTEM,
    TABLE_COUNT
};

struct LocalNames {
    GHashTable *tables[TABLE_COUNT];
};

static void add_name(GHashTable *table, const char *name, const char *text)
{
    Address address;
    g_autofree char *key = g_hostname_to_ascii(name);
    if (!key || !*key || !address_parse(text, &address))
        return;
    GArray *addresses = g_hash_table_lookup(table, key);
    if (!addresses) {
        addresses = g_array_new(FALSE, FALSE, sizeof(Address));
        g_hash_table_insert(table, g_steal_pointer(&key), addresses);
    }
    g_array_append_val(addresses, address);
}

static void add_pairs(GHashTable *table, const char *const *pairs)
{
    for (; *pairs; pairs++) {
        g_auto(GStrv) pair = g_strsplit(*pairs, "=", 2);
        if (g_strv_length(pair) == 2)
            add_name(table, g_strstrip(pair[0]), g_strstrip(pair[1]));
    }
}

static void add_hosts_file(GHashTable *table, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        (*line)[strcspn(*line, "#")] = '\0';
        g_auto(GStrv) words = g_strsplit_set(g_strstrip(*line), " \t", -1);
        for (guint i = 1; words[0] && words[i]; i++)
            add_name(table, words[i], words[0]);
    }
}

LocalNames *local_names_new(const char *const *pairs, const char *hosts_text)
{
    static const char *const loopback[] = {"localhost=127.0.0.1", "localhost=::1",
                                           "*.localhost=127.0.0.1", "*.localhost=::1", NULL};
    LocalNames *names = g_new(LocalNames, 1);
    for (int i = 0; i < TABLE_COUNT; i++)
        names->tables[i] =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    add_pairs(names->tables[CONFIGURED], pairs);
    add_pairs(names->tables[LOOPBACK], loopback);
    add_hosts_file(names->tables[SYSTEM], hosts_text);
    return names;
}

void local_names_free(LocalNames *names)
{
    for (int i = 0; i < TABLE_COUNT; i++)
        g_hash_table_unref(names->tables[i]);
    g_free(names);
}

static const GArray *find_in(GHashTable *table, const char *name)
{
    const GArray *found = g_hash_table_lookup(table, name);
    for (const char *dot = strchr(name, '.'); !found && dot; dot = strchr(dot + 1, '.')) {
        g_autofree char *wildcard = g_strconcat("*", dot, NULL);
        found = g_hash_table_lookup(table, wildcard);
    }
    return found;
}

const GArray *local_names_find(const LocalNames *names, const char *name)
{
    g_autofree char *bare = g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".") ? 1 : 0));
    const GArray *found = NULL;
    for (int i = 0; !found && i < TABLE_COUNT; i++)
        found = find_in(names->tables[i], bare);
    return found;
}
