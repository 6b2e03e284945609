/* Checking publications one after another. A fault is an ERROR_CONFLICT that names it. */
#pragma once

#include "base/signing.h"

typedef struct {
    GPtrArray *keys;           /* the pinned ones, and those that they vouch for */
    GPtrArray *unrevoked_keys; /* the same, without passing through a revoked one */
    json_t *last;              /* the last publication taken, or NULL */
    json_t *last_ranked;       /* the manifest of the last that signs a ranking, or NULL */
} Chain;

/* `pinned` is a list of PEM texts; `rotations` and `revoked` are as in keys_document(). */
void chain_init(Chain *chain, const json_t *pinned, const json_t *rotations, const json_t *revoked);
void chain_clear(Chain *chain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chain, chain_clear)

/* Takes the next publication, as publication_get() gives it. */
MUST_CHECK gboolean chain_take(Chain *chain, json_t *publication, GError **error);

/* A revoked key's signatures stand only because a later publication vouches for them. */
MUST_CHECK gboolean chain_finish(const Chain *chain, GError **error);
