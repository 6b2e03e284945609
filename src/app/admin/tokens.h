/* Operators' tokens. A person's only signs in to the console, and a script's is only a bearer
 * token, so that what a script holds cannot reach what is kept for people.
 *
 * TOKEN is that of store/admin/token_store.h, with a "status": active, expired or revoked. The
 * caller unrefs each result. */
#pragma once

#include "app/app.h"

#define TOKEN_FOR_PERSON "person"
#define TOKEN_FOR_SCRIPT "script"
#define TOKEN_FOR_REPORTER "reporter" /* sends reports of use, and can do nothing else */
#define TOKEN_FOR_READER "reader"     /* reads what is public, as the first two can */

/* TOKEN, with its text as "token", which is kept nowhere. `days` is 0 for no expiry. */
MUST_CHECK json_t *token_add(App *app, const char *operator_name, const char *kind, gint64 days,
                             GError **error);

MUST_CHECK json_t *tokens_list(App *app, GError **error);

/* Revokes the token with this number, or all of the operator with this name, and gives them. */
MUST_CHECK json_t *tokens_revoke(App *app, const char *reference, GError **error);

gboolean token_is_active(const json_t *token, Instant now);
