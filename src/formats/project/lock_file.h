/* assay.lock: JSON with a format number and a section for each kind of thing. */
#pragma once

#include "record/release.h"
#include "rules/gate/kind.h"
#include "rules/gate/pin.h"

#define LOCK_FILE "assay.lock"

typedef struct {
    int format;
    GTree *pins[ITEM_PINNED_KINDS]; /* of Pin, by key */
    GTree *folders;  /* the files of each folder that is pinned whole, by its digest */
    GTree *passages; /* of each text file, by its digest; see rules/gate/passages.h */
    GTree *releases; /* the ReleaseContents of each release that was read, by its digest */
} Lock;

/* With no pins. The caller frees this and the next. */
Lock *lock_new(void);
MUST_CHECK Lock *lock_parse(const char *text, GError **error);
void lock_free(Lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lock, lock_free)

/* Sorted, one value a line, with invisible characters as escapes, and without the folders, releases
 * and passages that no pin refers to. The caller frees. */
MUST_CHECK char *lock_text(const Lock *lock, GError **error);
