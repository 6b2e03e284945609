/* Checking an attestation, which needs no data folder. */
#pragma once

#include "app/app.h"

typedef struct {
    const char *envelope_path;
    const json_t *key_paths;     /* a list: the pinned public keys */
    const char *keys_path;       /* a saved keys_document(), for rotations; may be NULL */
    const json_t *content_paths; /* a list of files that it must cover; may be NULL */
    const char *registry;        /* to ask about revocation; NULL stays offline */
} Verification;

/* {valid, reason, status, key, statement}. `status` is the registry's, or null when it was not
 * asked. A bad attestation is a result; an error means that the check could not be made. The
 * caller unrefs. */
MUST_CHECK json_t *attestation_verify(App *app, const Verification *request, GError **error);

/* The JSON in an envelope's or a key list's file. The caller unrefs. */
MUST_CHECK json_t *attestation_file_read(const char *path, GError **error);

/* The PEM texts of the public keys in a list of files. The caller unrefs. */
MUST_CHECK json_t *pinned_keys_read(const json_t *paths, GError **error);
