/* The publisher's side of self-registration, against any Assay server. */
#pragma once

#include "app/app.h"
#include "rules/submissions/listing.h"

/* The claims in a JSON file, which holds a listing or an A2A card, with the "domain" that the file
 * or else its homepage names. The file is the whole listing, so a claim that it lacks is null.
 * The caller unrefs. */
MUST_CHECK json_t *publisher_read_listing(const char *path, const char *encoding, GError **error);

/* The server's {nonce, token, expires_at, challenge_url}. The caller unrefs. */
MUST_CHECK json_t *publisher_ask_nonce(const App *app, const char *server, const char *domain,
                                       GError **error);

/* Writes the challenge file under a site's root folder, and returns its path. The caller frees. */
MUST_CHECK char *publisher_place_challenge(const char *webroot, const char *nonce, GError **error);

/* The server's ENTRY, or its refusal as the error. The caller unrefs. */
MUST_CHECK json_t *publisher_send(const App *app, const char *server, const json_t *submission,
                                  gboolean *is_new, GError **error);
