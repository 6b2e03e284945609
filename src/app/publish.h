/* Publications: immutable, chained and signed. */
#pragma once

#include "app/app.h"
#include "rules/method.h"
#include "store/publication_store.h"

/* A part of a publication beside its entries. It runs in the publication's transaction, before the
 * entries are read, and may add members to `manifest` so that they are signed too. */
typedef struct {
    gboolean (*run)(App *app, gint64 number, Instant now, json_t *manifest, GError **error);
    /* Optional. Checks what it added; whatever was altered is an ERROR_CONFLICT. */
    gboolean (*audit)(App *app, const json_t *manifest, GError **error);
} PublishStep;

extern const PublishStep *const publish_steps[];

/* The new publication as publication_get() gives it, with "changed": how many entries differ from
 * the one before. The caller unrefs. */
MUST_CHECK json_t *publish(App *app, GError **error);

/* The same, saying how far back the registry is now kept. Later publications repeat that. */
MUST_CHECK json_t *publish_with_horizon(App *app, const Horizon *horizon, GError **error);

/* What is published of an entry: its state, its scores, and the methods' versions. Its digest is
 * that of its canonical form. The caller unrefs. */
json_t *published_document(const Entry *entry);
json_t *published_document_by(const Methods *methods, const Entry *entry);

/* The same between a document and what those methods make of its entry, as far as this program has
 * them. */
const char *published_fault(const Methods *methods, const json_t *document, const Entry *entry);

/* A manifest's entries_digest covers each entry's digest, on a line of its own, in order of id. */
void published_digests_add(Hasher *digests, const char *digest);
