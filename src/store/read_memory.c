#include "store/read_memory.h"

#include "base/text_map.h"
#include "store/driver.h"

enum {
    KEPT_TEXT_BYTES = 4 * 1024 * 1024,
    MAX_NOTES = 5000,
};

struct ReadMemory {
    GTree *entries;
    size_t stored_bytes;
    json_t *notes; /* by subject */
};

static void free_entry(gpointer entry)
{
    entry_free(entry);
}

void read_memory_start(Store *store)
{
    g_assert(store->depth > 0 && !store->is_writing && !store->read_memory);
    store->read_memory = g_new(ReadMemory, 1);
    *store->read_memory = (ReadMemory){text_map_new(free_entry), .notes = json_object()};
    store->batches = known_batches_new();
}

void read_memory_free(ReadMemory *memory)
{
    g_tree_unref(memory->entries);
    json_decref(memory->notes);
    g_free(memory);
}

json_t *read_memory_notes(Store *store, const char *subject)
{
    if (!store || !store->read_memory)
        return NULL;
    json_t *notes = json_object_get(store->read_memory->notes, subject);
    if (!notes)
        member_set(store->read_memory->notes, subject, notes = json_object());
    if (json_object_size(notes) >= MAX_NOTES)
        json_object_clear(notes);
    return notes;
}

Entry *read_memory_entry(const Store *store, const char *id)
{
    const Entry *known =
        store->read_memory && id ? g_tree_lookup(store->read_memory->entries, id) : NULL;
    return known ? entry_copy(known) : NULL;
}

void read_memory_add_entry(Store *store, const Entry *entry, size_t stored_bytes)
{
    ReadMemory *memory = store->read_memory;
    if (!memory)
        return;
    if ((memory->stored_bytes += stored_bytes) > KEPT_TEXT_BYTES) {
        g_tree_remove_all(memory->entries);
        memory->stored_bytes = stored_bytes;
    }
    g_tree_replace(memory->entries, g_strdup(entry->id), entry_copy(entry));
}
