/* Evidence for a draft, signed with Content Credentials unless it already is. */
#pragma once

#include "app/app.h"

enum {
    MAX_EVIDENCE_BYTES = 64 << 20
};

/* Attaches the NULL-ended files, all or none. A FILE.c2pa beside a file is taken as its manifest,
 * and a file replaces an earlier one of the same name. Gives the new items, which the caller
 * unrefs: [{name, kind, caption, media_type, bytes, sha256, c2pa, sidecar}]. */
MUST_CHECK json_t *evidence_attach(App *app, const char *entry_id, const char *const *paths,
                                   const char *caption, GError **error);

/* Takes an attached file out of the draft. A transcript cannot be taken out. */
MUST_CHECK gboolean evidence_detach(App *app, const char *entry_id, const char *name,
                                    GError **error);

/* Adds a transcript to what draft_gathered() gave, in place of an earlier one of that name. */
MUST_CHECK gboolean evidence_add_transcript(App *app, json_t *gathered, const char *name,
                                            const json_t *transcript, Digest *digest,
                                            GError **error);
