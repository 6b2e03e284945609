/* For a long reading that meets the same entries again and again, as an export does. Nothing can
 * change within a read transaction, so what was worked out once holds until that ends. */
#pragma once

#include "record/entry.h"
#include "store/store.h"

typedef struct ReadMemory ReadMemory;

/* Within a read transaction. */
void read_memory_start(Store *store);
void read_memory_free(ReadMemory *memory);

/* An object in which to keep what was worked out on that subject, or NULL when there is no such
 * reading. Borrowed; the next call may empty it. */
json_t *read_memory_notes(Store *store, const char *subject);

/* A copy of the entry if it was read before, else NULL. The caller frees. */
Entry *read_memory_entry(const Store *store, const char *id);
void read_memory_add_entry(Store *store, const Entry *entry, size_t stored_bytes);
