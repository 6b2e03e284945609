/* Each of these reads the signing key and signs, so each is slow. */
#include "web/route.h"

#include "app/attestations/issue.h"
#include "app/attestations/keys.h"
#include "app/find.h"
#include "web/reviews/reviewed_entry.h"

/* Takes `document`, which is NULL after an error. */
static Reply *reply_with(json_t *document)
{
    Reply *reply = document ? reply_json(document) : NULL;
    json_decref(document);
    return reply;
}

static Reply *answer_review(Request *request, GError **error)
{
    gint64 version;
    g_autoptr(Entry) entry = request_reviewed_entry(request, &version, error);
    return entry ? reply_with(attest_review(request->app, entry, version, error)) : NULL;
}

const Route review_attestation_route = {
    .method = "GET",
    .pattern = "/data/attestations/{id}.json",
    .summary = "The DSSE attestation of an entry's current review",
    .answer = answer_review,
    .is_slow = TRUE,
    .is_exported = TRUE,
};

const Route review_version_attestation_route = {
    .method = "GET",
    .pattern = "/data/attestations/{id}/{version}.json",
    .summary = "The DSSE attestation of one version of that review",
    .answer = answer_review,
    .is_slow = TRUE,
    .is_exported = TRUE,
};

static Reply *answer_result(Request *request, GError **error)
{
    g_autoptr(Entry) entry =
        find_public_entry(request->app, request_parameter(request, "id"), error);
    return entry ? reply_with(attest_result(request->app, entry, error)) : NULL;
}

const Route result_attestation_route = {
    .method = "GET",
    .pattern = "/v1/entries/{id}/attestation",
    .summary = "A DSSE attestation of an entry's current result",
    .answer = answer_result,
    .is_slow = TRUE,
    .is_costly = TRUE,
};

static Reply *answer_keys(Request *request, GError **error)
{
    return reply_with(keys_document(request->app, error));
}

const Route attestation_keys_route = {
    .method = "GET",
    .pattern = "/v1/attestations/keys",
    .summary = "The registry's public keys, their rotations and their revocations",
    .answer = answer_keys,
    .is_slow = TRUE,
};

static Reply *answer_status(Request *request, GError **error)
{
    Reply *reply = reply_with(attest_status(request->app, request_parameter(request, "id"),
                                            request_parameter(request, "digest"),
                                            request_query(request, "nonce"), error));
    if (reply)
        reply_set_header(reply, "Cache-Control", "no-store");
    return reply;
}

const Route attestation_status_route = {
    .method = "GET",
    .pattern = "/v1/attestations/status/{id}/{digest}",
    .summary = "A signed answer to whether the attestation of that content was revoked",
    .answer = answer_status,
    .is_uncached = TRUE,
    .is_slow = TRUE,
    .is_costly = TRUE,
};
