/* What an export made of each entry, noted in its folder so that the next can leave those files
 * alone while nothing that they show has changed. Threads may share it. */
#pragma once

#include "app/app.h"
#include "base/digest.h"

typedef struct KeptEntries KeptEntries;

/* Takes the notes out of the folder, so that an export which is stopped leaves none. */
MUST_CHECK KeptEntries *kept_entries_open(App *app, const char *folder, GError **error);
void kept_entries_free(KeptEntries *kept);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeptEntries, kept_entries_free)

/* The note of an entry is {fingerprint, files: {NAME: bytes}, links: {ADDRESS: true}}. This gives
 * the earlier one if it is still true and its files are as they were written, and otherwise one
 * with no files, to be filled. The caller unrefs. */
MUST_CHECK json_t *kept_entries_note(const KeptEntries *kept, App *app, const Entry *entry,
                                     GError **error);

void kept_entries_add(KeptEntries *kept, const char *id, const json_t *note);
MUST_CHECK gboolean kept_entries_save(const KeptEntries *kept, GError **error);
