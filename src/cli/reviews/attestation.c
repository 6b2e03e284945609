#include "app/attestations/issue.h"
#include "app/attestations/keys.h"
#include "app/attestations/verify.h"
#include "app/find.h"
#include "app/reviews/versions.h"
#include "base/text.h"
#include "cli/admin/log.h"
#include "cli/command.h"
#include "cli/output.h"
#include "formats/attestations/keyring.h"

#include <stdio.h>

static ExitStatus run_show(Invocation *call, GError **error)
{
    gint64 version = REVIEW_CURRENT;
    g_autoptr(Entry) entry = find_entry(call->app, call->arguments[0], error);
    if (!entry || !review_version_parse(call->arguments[1], &version, error))
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) envelope = option_flag(call, "review") || call->arguments[1]
                                     ? attest_review(call->app, entry, version, error)
                                     : attest_result(call->app, entry, error);
    if (!envelope)
        return EXIT_WITH_ERROR;
    print_json(envelope);
    return EXIT_DONE;
}

static const Option show_options[] = {
    {"review", NULL, "That of its current review, in place of its result"},
    {0},
};

/* It signs with the present time, so it does not take --as-of. */
const Command attestation_show_command = {
    .name = "attestation show",
    .group = GROUP_REVIEW,
    .data = DATA_WRITE,
    .usage = "ID [REVIEW_VERSION]",
    .min_arguments = 1,
    .max_arguments = 2,
    .summary = "Print the signed attestation of an entry's result or review",
    .options = show_options,
    .run = run_show,
};

static void print_verdict(const json_t *result)
{
    const json_t *statement = member_get(result, "statement");
    const json_t *predicate = member_get(statement, "predicate");
    const char *status = member_text(result, "status");
    if (!member_is_true(result, "valid")) {
        print_line("Not valid: %s.", member_text(result, "reason"));
        return;
    }
    print_line("Valid: the %s of %s, attested by %s.",
               statement_is(statement, PREDICATE_REVIEW) ? "review" : "result",
               member_text(predicate, "entry"), member_text(predicate, "issuer"));
    g_autoptr(Table) table = table_new("|");
    const char *rows[] = {
        "Content",
        statement_subject_digest(statement, 0),
        "Key",
        member_text(result, "key"),
        "Issued",
        member_text(predicate, "issued_at"),
        "Expires",
        member_text(predicate, "expires_at"),
        "Revocation",
        !status                         ? "not checked; --registry URL asks"
        : text_equal(status, "current") ? "not revoked"
                                        : "not revoked, but there is a newer one",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        table_cell(table, rows[i]);
    table_print(table);
}

static ExitStatus run_verify(Invocation *call, GError **error)
{
    Verification request = {call->arguments[0], option_list(call, "key"), option_text(call, "keys"),
                            option_list(call, "content"), option_text(call, "registry")};
    g_autoptr(json_t) result = attestation_verify(call->app, &request, error);
    if (!result)
        return EXIT_WITH_ERROR;
    if (call->json)
        print_json(result);
    else
        print_verdict(result);
    return member_is_true(result, "valid") ? EXIT_DONE : EXIT_CHECK_SAID_NO;
}

static const Option verify_options[] = {
    {"key", "FILE", "The public key that you trust, in PEM; may be repeated", .is_required = TRUE},
    {"content", "FILE", "A scorecard or evidence that it must cover; may be repeated"},
    {"registry", "URL", "Ask this registry about revocation and key rotation"},
    {"keys", "FILE", "A saved /v1/attestations/keys, to follow key rotation offline"},
    {0},
};

const Command attestation_verify_command = {
    .name = "attestation verify",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "FILE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Check an attestation against a pinned key, and online for revocation",
    .details =
        "It exits 1 when the attestation is altered, expired or revoked, and 3 when the registry\n"
        "cannot be asked.\n\n"
        "  assay attestation verify aider.dsse.json --key registry.pem --content aider.json",
    .options = verify_options,
    .run = run_verify,
};

static const Option reason_options[] = {
    {"reason", "TEXT", "Why; verifiers are told", .is_required = TRUE},
    {0},
};

static ExitStatus run_revoke(Invocation *call, GError **error)
{
    g_autoptr(json_t) envelope = attestation_file_read(call->arguments[0], error);
    g_autoptr(Transaction) transaction =
        envelope ? store_begin_write(call->app->store, error) : NULL;
    g_autoptr(json_t) statement =
        transaction ? attestation_revoke(call->app, envelope, option_text(call, "reason"), error)
                    : NULL;
    if (!statement || !command_commit(call, transaction, error))
        return EXIT_WITH_ERROR;
    const char *digest = statement_subject_digest(statement, 0);
    g_autoptr(json_t) result = json_pack("{s:s}", "revoked", digest);
    if (call->json)
        print_json(result);
    else
        print_line("Every attestation of the content %s is revoked.", digest);
    return EXIT_DONE;
}

const Command attestation_revoke_command = {
    .name = "attestation revoke",
    .group = GROUP_REVIEW,
    .data = DATA_WRITE,
    .usage = "FILE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Revoke an attestation that this registry signed",
    .details = "  assay attestation show aider --review | assay attestation revoke - --reason "
               "\"Wrong build\"",
    .options = reason_options,
    .run = run_revoke,
};

static ExitStatus run_key(Invocation *call, GError **error)
{
    g_autoptr(json_t) document = keys_document(call->app, error);
    if (!document)
        return EXIT_WITH_ERROR;
    if (call->json) {
        print_json(document);
        return EXIT_DONE;
    }
    const json_t *keys = member_get(document, "keys");
    for (size_t i = 0; i < json_array_size(keys); i++)
        if (json_same(member_get(json_array_get(keys, i), "id"), member_get(document, "current")))
            fputs(member_text(json_array_get(keys, i), "public_key"), stdout);
    return EXIT_DONE;
}

const Command attestation_key_command = {
    .name = "attestation key",
    .group = GROUP_REVIEW,
    .data = DATA_WRITE,
    .summary = "Print the public key, for verifiers to pin; with --json, every key and rotation",
    .run = run_key,
};

static ExitStatus run_rotate(Invocation *call, GError **error)
{
    App *app = call->app;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    gboolean done = transaction &&
                    (option_flag(call, "lost") ? keys_replace_lost : keys_rotate)(app, error) &&
                    command_commit(call, transaction, error) && keys_finish_rotation(app, error);
    return done ? run_key(call, error) : EXIT_WITH_ERROR;
}

static const Option rotate_options[] = {
    {"lost", NULL, "The old key is gone for good, so it cannot vouch for the new one"},
    {0},
};

const Command attestation_rotate_command = {
    .name = "attestation rotate",
    .group = GROUP_REVIEW,
    .data = DATA_WRITE,
    .summary = "Replace the signing key, and print the new public key",
    .details =
        "The two keys vouch for each other, so old attestations, publications and pins still\n"
        "work. Copy the new signing.key to every other machine that signs for this registry.\n\n"
        "After --lost, every verifier must pin the new key, and `assay audit` needs both\n"
        "public keys with --key.",
    .options = rotate_options,
    .run = run_rotate,
};

static ExitStatus run_revoke_key(Invocation *call, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(call->app->store, error);
    if (!transaction ||
        !keys_revoke(call->app, call->arguments[0], option_text(call, "reason"), error) ||
        !command_commit(call, transaction, error))
        return EXIT_WITH_ERROR;
    if (call->json)
        return run_key(call, error);
    print_line(
        "The key is revoked. Verifiers that pinned it, or an earlier one, need the new key.");
    return EXIT_DONE;
}

const Command attestation_revoke_key_command = {
    .name = "attestation revoke-key",
    .group = GROUP_REVIEW,
    .data = DATA_WRITE,
    .usage = "KEY_ID",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Revoke a former signing key that has leaked",
    .options = reason_options,
    .run = run_revoke_key,
};
