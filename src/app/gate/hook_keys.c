#include "app/gate/hook_keys.h"

#include "base/text_map.h"

#include <string.h>

/* Without the "#2" of a second hook. */
static char *stem_of(const char *key)
{
    const char *number = strrchr(key, '#');
    gboolean has_number =
        number != strchr(key, '#') && number[1] && !number[1 + strspn(number + 1, G_CSET_DIGITS)];
    return has_number ? g_strndup(key, (size_t)(number - key)) : g_strdup(key);
}

static char *likeness_of(const char *key, const Pin *pin)
{
    g_autofree char *stem = stem_of(key);
    return g_strconcat(digest_json(pin->config).hex, stem, NULL);
}

/* Takes `key`. */
static void set_key(Use *use, char *key, GTree *taken)
{
    g_free(use->key);
    use->key = key;
    g_tree_insert(taken, g_strdup(key), NULL);
}

/* `counts` has the last number that was tried for each stem. */
static void take_free_key(Use *use, GTree *taken, GTree *counts)
{
    char *stem = stem_of(use->key), *key = NULL;
    guint number = GPOINTER_TO_UINT(g_tree_lookup(counts, stem));
    do {
        g_free(key);
        key = ++number == 1 ? g_strdup(stem) : g_strdup_printf("%s#%u", stem, number);
    } while (g_tree_lookup_node(taken, key));
    g_tree_insert(counts, stem, GUINT_TO_POINTER(number));
    set_key(use, key, taken);
}

void hooks_take_pinned_keys(const GPtrArray *uses, GTree *pinned)
{
    g_autoptr(GTree) keys = text_map_new((GDestroyNotify)g_queue_free);
    for (GTreeNode *node = g_tree_node_first(pinned); node; node = g_tree_node_next(node)) {
        g_autofree char *likeness = likeness_of(g_tree_node_key(node), g_tree_node_value(node));
        if (!g_tree_lookup(keys, likeness))
            g_tree_insert(keys, g_strdup(likeness), g_queue_new());
        g_queue_push_tail(g_tree_lookup(keys, likeness), g_tree_node_key(node));
    }
    g_autoptr(GTree) taken = text_map_new(NULL), counts = text_map_new(NULL);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < uses->len; i++) {
        Use *use = uses->pdata[i];
        if (use->kind != ITEM_HOOK)
            continue;
        g_autofree char *likeness = likeness_of(use->key, use->pin);
        GQueue *alike = g_tree_lookup(keys, likeness);
        if (alike && alike->length > 0)
            set_key(use, g_strdup(g_queue_pop_head(alike)), taken);
        else
            g_ptr_array_add(others, use);
    }
    for (guint i = 0; i < others->len; i++)
        take_free_key(others->pdata[i], taken, counts);
}
