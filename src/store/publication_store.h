/* Publications, and the public keys that signed them. */
#pragma once

#include "base/signing.h"
#include "store/store.h"

#define PUBLICATION_LATEST G_MAXINT64

/* {number, digest, signature, manifest}; `*publication` is NULL when there is none. The digest and
 * the signature are over the manifest's canonical form. The caller unrefs. */
MUST_CHECK gboolean publication_get(Store *store, gint64 number, json_t **publication,
                                    GError **error);

MUST_CHECK gboolean publication_put(Store *store, gint64 number, const char *manifest,
                                    const char *signature, GError **error);

/* Gives an entry its document from this publication on, or takes it out when that is NULL.
 * Nothing is stored, and `*changed` is FALSE, when it already stood so. */
MUST_CHECK gboolean publication_set_entry(Store *store, gint64 number, const char *entry_id,
                                          const char *document, gboolean *changed, GError **error);

/* An entry's document as it stood in a publication; `*document` is NULL when it was not in it. One
 * that does not match its digest is an ERROR_CONFLICT. The caller unrefs. */
MUST_CHECK gboolean publication_document(Store *store, gint64 number, const char *entry_id,
                                         json_t **document, GError **error);

/* Borrowed by the visitor. */
typedef struct {
    const char *id;
    const char *digest;
    const char *document; /* canonical JSON; NULL unless asked for and public now */
} PublishedEntry;

typedef gboolean (*PublishedVisitor)(const PublishedEntry *entry, gpointer data, GError **error);

/* Visits a publication's entries in the order of their ids. */
MUST_CHECK gboolean publication_each_entry(Store *store, gint64 number, gboolean with_documents,
                                           PublishedVisitor visit, gpointer data, GError **error);

/* Remembering a key twice changes nothing. */
MUST_CHECK gboolean public_key_remember(Store *store, const SigningKey *key, Instant now,
                                        GError **error);

/* [{id, algorithm, public_key (PEM), first_used_at}], oldest first. The caller unrefs. */
MUST_CHECK json_t *public_keys_list(Store *store, GError **error);
