#include "app/attestations/verify.h"

#include "app/reviews/evidence.h"
#include "base/text.h"
#include "formats/attestations/keyring.h"
#include "formats/text_file.h"
#include "net/client.h"

#include <string.h>

enum {
    MAX_FILE_BYTES = 16 << 20
};

typedef struct {
    App *app;
    const Verification *request;
    json_t *envelope, *pinned, *keys;
    NetClient *net;
    json_t *result;
} Check;

static void check_clear(Check *check)
{
    json_decref(check->envelope);
    json_decref(check->pinned);
    json_decref(check->keys);
    json_decref(check->result);
    g_clear_pointer(&check->net, net_client_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Check, check_clear)

json_t *attestation_file_read(const char *path, GError **error)
{
    g_autofree char *text = text_file_read(path, MAX_FILE_BYTES, error);
    json_t *value = text ? json_parse(text, -1, error) : NULL;
    if (text && !value)
        g_prefix_error(error, "%s: ", path);
    return value;
}

json_t *pinned_keys_read(const json_t *paths, GError **error)
{
    g_autoptr(json_t) pinned = json_array();
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        g_autofree char *pem = text_file_read(path, MAX_FILE_BYTES, error);
        if (!pem)
            return NULL;
        g_autoptr(SigningKey) key = signing_key_from_public_pem(pem, error);
        if (!key) {
            g_prefix_error(error, "%s: ", path);
            return NULL;
        }
        json_array_append_new(pinned, json_text(pem));
    }
    return g_steal_pointer(&pinned);
}

static json_t *ask_registry(Check *check, const char *path, GError **error)
{
    const char *registry = check->request->registry;
    g_autofree char *url = g_strconcat(registry, path + g_str_has_suffix(registry, "/"), NULL);
    g_autoptr(NetResponse) response = net_fetch(check->net, &(NetRequest){NET_SOURCE, url});
    if (response->failure != NET_OK)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot ask the registry: %s",
                         response->message);
    json_t *answer = net_response_is_success(response)
                         ? json_parse(response->body->str, (gssize)response->body->len, NULL)
                         : NULL;
    return answer ? answer
                  : fail_null(error, ERROR_UNAVAILABLE,
                              "the registry gave no usable answer (HTTP %d)", response->status);
}

static gboolean load(Check *check, GError **error)
{
    const Verification *request = check->request;
    if (!(check->envelope = attestation_file_read(request->envelope_path, error)) ||
        !(check->pinned = pinned_keys_read(request->key_paths, error)))
        return FALSE;
    if (request->registry) {
        if (!text_is_web_url(request->registry))
            return fail(error, ERROR_INPUT, "the registry must be an http or https URL");
        check->net = net_client_new(check->app->settings, check->app->offline);
        return (check->keys = ask_registry(check, "/v1/attestations/keys", error)) != NULL;
    }
    if (!request->keys_path)
        return TRUE;
    return (check->keys = attestation_file_read(request->keys_path, error)) &&
           (json_is_array(member_get(check->keys, "rotations")) ||
            fail(error, ERROR_INPUT, "%s: $.rotations: is missing", request->keys_path));
}

/* From here on, ERROR_FORBIDDEN is the verdict that the attestation is bad. */
static gboolean check_signature(Check *check, const json_t *revoked, GError **error)
{
    const json_t *rotations = member_get(check->keys, "rotations");
    g_autoptr(GPtrArray) all = keyring_new(check->pinned, rotations, NULL);
    g_autoptr(GPtrArray) sound = keyring_new(check->pinned, rotations, revoked);
    g_autoptr(json_t) statement = keyring_open(all, check->envelope, NULL, error);
    if (!statement)
        return FALSE;
    if (!statement_is(statement, PREDICATE_REVIEW) && !statement_is(statement, PREDICATE_RESULT))
        return fail(error, ERROR_FORBIDDEN, "it attests neither a review nor a result");
    member_set(check->result, "statement", json_incref(statement));

    Digest signer;
    g_autoptr(json_t) again = keyring_open(sound, check->envelope, &signer, NULL);
    if (!again)
        return fail(error, ERROR_FORBIDDEN, "it rests on a key that has been revoked");
    member_set_text(check->result, "key", signer.hex);
    return TRUE;
}

static gboolean check_times(const json_t *predicate, Instant now, GError **error)
{
    Instant expires_at = member_instant(predicate, "expires_at");
    if (expires_at == INSTANT_UNKNOWN)
        return fail(error, ERROR_FORBIDDEN, "it names no expiry");
    return now < expires_at ||
           fail(error, ERROR_FORBIDDEN, "it expired at %s", instant_rfc3339(expires_at).text);
}

static gboolean has_subject(const json_t *statement, Digest digest)
{
    for (size_t i = 0; i < json_array_size(member_get(statement, "subject")); i++)
        if (text_equal(statement_subject_digest(statement, i), digest.hex))
            return TRUE;
    return FALSE;
}

/* JSON that was indented or reordered since is the same content. */
static gboolean check_content(const json_t *statement, const char *path, GError **error)
{
    g_autoptr(GBytes) file = file_read(path, 2 * MAX_EVIDENCE_BYTES, error);
    if (!file)
        return FALSE;
    gsize size = 0;
    const char *bytes = g_bytes_get_data(file, &size);
    if (has_subject(statement, digest_bytes(bytes, size)))
        return TRUE;
    g_autoptr(json_t) value = attestation_file_read(path, NULL);
    return (value && has_subject(statement, digest_json(value))) ||
           fail(error, ERROR_FORBIDDEN, "it does not cover %s", path);
}

/* The answer is signed, and repeats our nonce, so that an old or forged one cannot stand in. */
static gboolean check_status(Check *check, const json_t *statement, GError **error)
{
    const char *digest = statement_subject_digest(statement, 0);
    const char *entry = member_text(member_get(statement, "predicate"), "entry");
    g_autofree char *id = g_uri_escape_string(entry ? entry : "", NULL, FALSE);
    g_autofree char *random = g_uuid_string_random();
    Digest nonce = digest_text(random);
    g_autofree char *path =
        g_strconcat("/v1/attestations/status/", id, "/", digest, "?nonce=", nonce.hex, NULL);
    g_autoptr(json_t) envelope = ask_registry(check, path, error);
    if (!envelope)
        return FALSE;

    g_autoptr(GPtrArray) keys =
        keyring_new(check->pinned, member_get(check->keys, "rotations"), NULL);
    g_autoptr(json_t) answer = keyring_open(keys, envelope, NULL, NULL);
    const json_t *predicate = member_get(answer, "predicate");
    if (!statement_is(answer, PREDICATE_STATUS) ||
        !text_equal(member_text(predicate, "nonce"), nonce.hex) ||
        !text_equal(member_text(predicate, "entry"), entry) ||
        !text_equal(statement_subject_digest(answer, 0), digest))
        return fail(error, ERROR_UNAVAILABLE,
                    "the registry's answer is not a fresh one signed by a trusted key");

    const char *status = member_text(predicate, "status");
    member_set_text(check->result, "status", status);
    if (!text_equal(status, "current") && !text_equal(status, "superseded"))
        return fail(error, ERROR_FORBIDDEN, "it was %s: %s", status,
                    member_text(predicate, "reason"));
    return check_signature(check, member_get(predicate, "revoked_keys"), error);
}

static gboolean run_checks(Check *check, GError **error)
{
    if (!check_signature(check, member_get(check->keys, "revoked_keys"), error))
        return FALSE;
    g_autoptr(json_t) statement = json_incref(member_get(check->result, "statement"));
    const json_t *paths = check->request->content_paths;
    for (size_t i = 0; i < json_array_size(paths); i++)
        if (!check_content(statement, json_string_value(json_array_get(paths, i)), error))
            return FALSE;
    return check_times(member_get(statement, "predicate"), app_now(check->app), error) &&
           (!check->net || check_status(check, statement, error));
}

json_t *attestation_verify(App *app, const Verification *request, GError **error)
{
    g_auto(Check) check = {app, request};
    check.result =
        json_pack("{s:n, s:n, s:n, s:n, s:n}", "valid", "reason", "status", "key", "statement");
    if (!load(&check, error))
        return NULL;
    g_autoptr(GError) problem = NULL;
    if (!run_checks(&check, &problem) && error_code(problem) != ERROR_FORBIDDEN) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    member_set(check.result, "valid", json_boolean(!problem));
    member_set_text(check.result, "reason", problem ? problem->message : NULL);
    return g_steal_pointer(&check.result);
}
