#include "app/submissions/proof.h"

#include "base/random.h"
#include "base/text.h"
#include "net/client.h"
#include "rules/submissions/domain.h"
#include "rules/submissions/listing.h"

#include <openssl/crypto.h>

#define MAX_CHALLENGE_BYTES 4096
#define KEPT_SECONDS DAY_SECONDS /* after it expires, so that a refusal can say so */

static gboolean allows_http(const App *app)
{
    return settings_boolean(app->settings, "submissions.allow_http");
}

static gboolean prefers_http(const App *app, const char *domain)
{
    return allows_http(app) && domain_has_port(domain);
}

static char *challenge_url(const char *domain, gboolean is_plain)
{
    return g_strconcat(is_plain ? "http://" : "https://", domain, CHALLENGE_PATH, NULL);
}

json_t *proof_issue(Applicant *applicant, const char *domain_given, GError **error)
{
    App *app = applicant->app;
    g_autofree char *domain = domain_parse(domain_given, error);
    if (!domain)
        return NULL;

    Secret text = secret_new(), token = secret_new();
    Nonce nonce = {domain, digest_text(token.hex), app_now(app) + NONCE_VALID_SECONDS};
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction || !limits_charge_client(applicant, "nonces", error) ||
        !nonce_store_forget(app->store, app_now(app) - KEPT_SECONDS, error) ||
        !nonce_store_add(app->store, text.hex, &nonce, error) ||
        !transaction_commit(transaction, error))
        return NULL;

    g_autofree char *url = challenge_url(domain, prefers_http(app, domain));
    return json_pack("{s:s, s:s, s:s, s:o, s:s}", "domain", domain, "nonce", text.hex, "token",
                     token.hex, "expires_at", json_instant(nonce.expires_at), "challenge_url", url);
}

gboolean proof_check_nonce(App *app, const Proof *proof, GError **error)
{
    g_autoptr(Nonce) nonce = NULL;
    if (!nonce_store_get(app->store, proof->nonce, &nonce, error))
        return FALSE;
    if (!nonce)
        return fail(error, ERROR_FORBIDDEN,
                    "the nonce is unknown here; ask " NONCE_ROUTE " for one");

    Digest token = digest_text(proof->token);
    if (CRYPTO_memcmp(token.hex, nonce->token_digest.hex, sizeof token.hex) != 0)
        return fail(error, ERROR_FORBIDDEN, "the token is not the one that came with the nonce");
    if (!text_equal(nonce->domain, proof->domain))
        return fail(error, ERROR_FORBIDDEN, "the nonce is for another domain, %s", nonce->domain);
    if (nonce->is_used)
        return fail(error, ERROR_CONFLICT, "the nonce has already been used; ask for a new one");
    if (nonce->expires_at <= app_now(app))
        return fail(error, ERROR_FORBIDDEN, "the nonce expired at %s; ask for a new one",
                    instant_rfc3339(nonce->expires_at).text);
    return TRUE;
}

static gboolean body_is(const GString *body, const char *nonce)
{
    if (!g_utf8_validate_len(body->str, body->len, NULL))
        return FALSE;
    g_autofree char *trimmed = text_trim(body->str);
    return text_equal(trimmed, nonce);
}

/* No message quotes the body, or a proof would let strangers read pages through us. */
static gboolean fetch_challenge(NetClient *client, const Proof *proof, gboolean is_plain,
                                GError **error)
{
    g_autofree char *url = challenge_url(proof->domain, is_plain);
    const char *const headers[] = {"Cache-Control: no-cache", NULL};
    NetRequest request = {NET_PROOF, url, .headers = headers, .max_bytes = MAX_CHALLENGE_BYTES,
                          .is_last = TRUE};
    g_autoptr(NetResponse) response = net_fetch(client, &request);

    /* Offline, the operator has ruled the domain out, and trying again will not help. */
    if (response->failure == NET_LOCAL_FAULT)
        return fail(error, ERROR_UNAVAILABLE, "the registry cannot fetch %s now: %s", url,
                    response->message);
    gboolean has_reply = response->failure == NET_OK || response->failure == NET_TOO_LARGE;
    if (!has_reply)
        return fail(error, ERROR_FORBIDDEN, "cannot fetch the challenge at %s: %s", url,
                    response->message);
    if (response->status != 200)
        return fail(error, ERROR_FORBIDDEN,
                    "the challenge at %s answered HTTP %d; serve the nonce there", url,
                    response->status);
    if (response->failure != NET_OK || !body_is(response->body, proof->nonce))
        return fail(error, ERROR_FORBIDDEN,
                    "the challenge at %s does not hold this nonce and nothing else", url);
    return TRUE;
}

gboolean proof_check_challenge(App *app, const Proof *proof, GError **error)
{
    g_autoptr(NetClient) client = net_client_new(app->settings, app->offline);
    g_autoptr(GError) refusal = NULL;
    gboolean is_plain = prefers_http(app, proof->domain);
    if (fetch_challenge(client, proof, is_plain, &refusal) ||
        (allows_http(app) && fetch_challenge(client, proof, !is_plain, NULL)))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&refusal));
    return FALSE;
}
