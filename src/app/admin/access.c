#include "app/admin/access.h"

#include "app/admin/tokens.h"
#include "base/text.h"
#include "base/translatable.h"
#include "store/admin/token_store.h"

#include <math.h>
#include <openssl/crypto.h>

#define ATTEMPTS "wrong tokens from"
#define ATTEMPT_WINDOW_SECONDS (15 * MINUTE_SECONDS)

static RequestLimit attempt_quota(const App *app)
{
    return (RequestLimit){settings_integer(app->settings, "console.attempt_limit"),
                          ATTEMPT_WINDOW_SECONDS};
}

static gboolean charge_attempt(Applicant *applicant, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_light_write(applicant->app->store, error);
    return transaction &&
           limits_charge_client_under(applicant, attempt_quota(applicant->app), ATTEMPTS, error) &&
           transaction_commit(transaction, error);
}

/* A token that was once ours is no guess, so a forgotten script locks nobody out. */
static gboolean check_usable(const App *app, const json_t *token, const char *kind, GError **error)
{
    if (!token_is_active(token, app_now(app)))
        return fail(error, ERROR_FORBIDDEN,
                    member_get(token, "revoked_at") ? N_("this token is revoked")
                                                    : N_("this token is expired"));
    const char *own = member_text(token, "kind");
    gboolean only_reports = text_equal(own, TOKEN_FOR_REPORTER);
    if (text_equal(own, kind) || (text_equal(kind, TOKEN_FOR_READER) && !only_reports))
        return TRUE;
    if (text_equal(kind, TOKEN_FOR_REPORTER))
        return fail(error, ERROR_FORBIDDEN,
                    "a report needs a token from `assay operators add NAME --reporter`");
    if (only_reports || text_equal(own, TOKEN_FOR_READER))
        return fail(error, ERROR_FORBIDDEN,
                    only_reports ? N_("this token only sends reports")
                                 : N_("this token only reads"));
    return fail(error, ERROR_FORBIDDEN, "%s",
                text_equal(kind, TOKEN_FOR_PERSON)
                    ? "a script's token cannot sign in"
                    : "a person's token only signs in; `assay operators add NAME --script` makes "
                      "one for a script");
}

static json_t *identify(Applicant *applicant, const char *text, const char *kind, GError **error)
{
    App *app = applicant->app;
    g_autofree char *trimmed = text_trim(text ? text : "");
    if (!*trimmed)
        return fail_null(error, ERROR_FORBIDDEN, "%s",
                         text_equal(kind, TOKEN_FOR_READER) || text_equal(kind, TOKEN_FOR_REPORTER)
                             ? "a token is needed"
                             : "an operator's token is needed");
    Digest digest = digest_text(trimmed);
    g_autoptr(json_t) token = NULL;
    if (!limits_check_client_under(applicant, attempt_quota(app), ATTEMPTS, error) ||
        !token_store_find(app->store, &digest, &token, error))
        return NULL;
    if (token)
        return check_usable(app, token, kind, error) ? g_steal_pointer(&token) : NULL;
    return charge_attempt(applicant, error)
               ? fail_null(error, ERROR_FORBIDDEN, "this registry has no such token")
               : NULL;
}

json_t *access_by_bearer(Applicant *applicant, const char *text, const char *kind, GError **error)
{
    return identify(applicant, text, kind, error);
}

Actor access_actor(const json_t *token)
{
    gboolean is_person = text_equal(member_text(token, "kind"), TOKEN_FOR_PERSON);
    return (Actor){member_text(token, "operator"), is_person ? VIA_CONSOLE : VIA_SCRIPT,
                   member_integer(token, "number", 0)};
}

gint64 access_session_seconds(const Settings *settings)
{
    return (gint64)ceil(settings_number(settings, "console.session_hours") * HOUR_SECONDS);
}

gboolean access_sign_in(Applicant *applicant, const char *text, Secret *session, GError **error)
{
    App *app = applicant->app;
    g_autoptr(json_t) token = identify(applicant, text, TOKEN_FOR_PERSON, error);
    if (!token)
        return FALSE;
    *session = secret_new();
    Digest digest = digest_text(session->hex);
    Actor actor = access_actor(token);
    Instant now = app_now(app);
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    return transaction &&
           session_store_add(app->store, &digest, actor.token, now,
                             now + access_session_seconds(app->settings), error) &&
           log_add(app, &actor, (LogLine){"sign-in"}, NULL, error) &&
           transaction_commit(transaction, error);
}

gboolean access_by_session(App *app, const char *session, json_t **token, GError **error)
{
    *token = NULL;
    if (!session)
        return TRUE;
    Digest digest = digest_text(session);
    if (!session_store_token(app->store, &digest, app_now(app), token, error))
        return FALSE;
    if (*token && !token_is_active(*token, app_now(app)))
        g_clear_pointer(token, json_decref);
    return TRUE;
}

gboolean access_sign_out(App *app, const Actor *actor, const char *session, GError **error)
{
    Digest digest = digest_text(session);
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    return transaction && session_store_remove(app->store, &digest, error) &&
           log_add(app, actor, (LogLine){"sign-out"}, NULL, error) &&
           transaction_commit(transaction, error);
}

/* Not the digest that the store holds, so a copy of the database does not give it. */
Digest access_form_key(const char *session)
{
    g_autofree char *text = g_strconcat("form key of ", session, NULL);
    return digest_text(text);
}

gboolean access_form_key_matches(const char *session, const char *given)
{
    Digest wanted = access_form_key(session);
    return given && strlen(given) == strlen(wanted.hex) &&
           CRYPTO_memcmp(given, wanted.hex, strlen(wanted.hex)) == 0;
}
