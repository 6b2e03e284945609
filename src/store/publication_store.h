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

/* A manifest's "retained": how far back retention keeps the registry. All zero until it first has.
 */
typedef struct {
    gint64 entries_from; /* the oldest publication whose entries are kept */
    gint64 record_from;  /* the publication after which every row is kept */
    gint64 position;     /* that publication's */
    Digest rows_digest;  /* of the rows up to there that are never removed */
} Horizon;

Horizon horizon_in(const json_t *manifest);
json_t *horizon_to_json(const Horizon *horizon); /* the caller unrefs */
gboolean horizons_equal(const Horizon *a, const Horizon *b);

/* That of the latest publication. */
MUST_CHECK gboolean horizon_get(Store *store, Horizon *horizon, GError **error);

/* ERROR_NOT_FOUND when retention has removed the publication's entries. */
MUST_CHECK gboolean publication_check_kept(Store *store, gint64 number, GError **error);

typedef struct {
    char *id;
    char *document; /* canonical JSON; NULL takes the entry out */
} EntryDocument;

/* Gives entries, each named once, their documents from this publication on. Nothing is stored for
 * one that already stood so; the others are added to `*changed`. */
MUST_CHECK gboolean publication_set_entries(Store *store, gint64 number,
                                            const EntryDocument *documents, size_t count,
                                            gint64 *changed, GError **error);

/* An entry's document as it stood in a publication; `*document` is NULL when it was not in it. One
 * that does not match its digest is an ERROR_CONFLICT. The caller unrefs. */
MUST_CHECK gboolean publication_document(Store *store, gint64 number, const char *entry_id,
                                         json_t **document, GError **error);

/* The same, for a publication that is known to be kept. */
MUST_CHECK gboolean publication_kept_document(Store *store, gint64 number, const char *entry_id,
                                              json_t **document, GError **error);

/* Whether that document is this very text, and matches its digest. */
MUST_CHECK gboolean publication_has_document(Store *store, gint64 number, const char *entry_id,
                                             const char *text, gboolean *has, GError **error);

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

/* The same for the publication being written, without documents, and much sooner. */
MUST_CHECK gboolean publication_each_latest(Store *store, PublishedVisitor visit, gpointer data,
                                            GError **error);

/* `digest` is NULL where the entry left. */
typedef gboolean (*VersionVisitor)(const char *id, gint64 publication, const char *digest,
                                   gpointer data, GError **error);

/* Visits each change to each entry in any publication, by id and then oldest first. */
MUST_CHECK gboolean publication_each_version(Store *store, VersionVisitor visit, gpointer data,
                                             GError **error);

/* Remembering a key twice changes nothing. */
MUST_CHECK gboolean public_key_remember(Store *store, const SigningKey *key, Instant now,
                                        GError **error);

/* [{id, algorithm, public_key (PEM), first_used_at}], oldest first. The caller unrefs. */
MUST_CHECK json_t *public_keys_list(Store *store, GError **error);
