/* Who is at the other end of a request. Nothing is remembered between requests but in the store, so
 * every server agrees, and a revocation holds at once.
 *
 * A TOKEN is returned for the caller to unref. One that is refused is ERROR_FORBIDDEN, and a client
 * that has offered too many wrong ones gets ERROR_LIMITED, even for a right one. */
#pragma once

#include "app/admin/log.h"
#include "app/submissions/limits.h"
#include "base/random.h"

/* `text` may be NULL. `kind` is the kind of token that is needed. */
MUST_CHECK json_t *access_by_bearer(Applicant *applicant, const char *text, const char *kind,
                                    GError **error);

MUST_CHECK gboolean access_sign_in(Applicant *applicant, const char *text, Secret *session,
                                   GError **error);

/* `*token` is NULL when the session, which may be NULL, is unknown or has ended. */
MUST_CHECK gboolean access_by_session(App *app, const char *session, json_t **token,
                                      GError **error);

MUST_CHECK gboolean access_sign_out(App *app, const Actor *actor, const char *session,
                                    GError **error);

gint64 access_session_seconds(const Settings *settings);

/* What a session's forms repeat, to show that they came from its pages. */
Digest access_form_key(const char *session);
gboolean access_form_key_matches(const char *session, const char *given);

/* It borrows from `token`. */
Actor access_actor(const json_t *token);
