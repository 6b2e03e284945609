/* JSON documents: cards, server.json, listings, scorecards, envelopes and sources' replies. */
#include "target.h"

#include "base/json_write.h"
#include "formats/agent_card.h"
#include "formats/attestations/keyring.h"
#include "formats/reviews/corpus.h"
#include "formats/reviews/schema_check.h"
#include "formats/reviews/scorecard_file.h"
#include "formats/reviews/task_file.h"
#include "formats/server_json.h"
#include "formats/sources/github.h"
#include "formats/sources/openssf.h"
#include "formats/sources/osv.h"
#include "formats/sources/pypi_files.h"
#include "formats/sources/release.h"
#include "rules/submissions/listing.h"

static void read_upstreams(const json_t *body)
{
    json_t *facts = NULL;
    github_batch_read(body, 0, &facts);
    check_json(facts);
    check_json(github_rest_facts(body));
    check_json(github_rest_signed_ratio(body));
    check_json(openssf_result(body));
    g_autoptr(Package) package = package_new(PACKAGE_PYPI, "tool", NULL);
    g_autoptr(Advisory) advisory = osv_advisory("GHSA-1", body, package);
    if (advisory)
        advisory_affects(advisory, PACKAGE_PYPI, "1.0");
    g_ptr_array_unref(index_files_of_json(body, "tool"));
    depsdev_default_version(body);
    check_json(depsdev_release(body, "1.0.0"));
    check_json(depsdev_provenance(body));
    check_json(npm_release(body));
    check_json(npm_provenance(body, "tool", body));
    check_json(pypi_release(body));
    pypi_release_file(body);
    check_json(pypi_provenance(body));
}

static void read_review(const FuzzInput *input, json_t *value)
{
    if (member_get(value, "tasks"))
        check_json(task_file_parse(input->bytes, input->length, TRUE, NULL));
    if (member_get(value, "probes"))
        check_json(corpus_parse(input->bytes, input->length, NULL));
    g_autoptr(json_t) schema =
        member_get(value, "checklist") ? schema_load(SCORECARD_SCHEMA) : NULL;
    if (schema && scorecard_check(schema, value, NULL)) {
        scorecard_fill(value);
        scorecard_adopt(value, NULL, NULL);
    }
}

static void read_envelope(const json_t *envelope)
{
    g_autoptr(json_t) pinned = json_pack("[O*]", member_get(envelope, "key"));
    g_autoptr(json_t) rotations = json_pack("[O]", envelope);
    g_autoptr(GPtrArray) keys = keyring_new(pinned, rotations, NULL);
    check_json(keyring_open(keys, envelope, NULL, NULL));
}

static void run(const FuzzInput *input)
{
    g_autoptr(json_t) value = json_parse(input->bytes, (gssize)input->length, NULL);
    if (!value)
        return;
    g_autofree char *written = json_write(value, JSON_STYLE_COMPACT);
    g_autoptr(json_t) again = json_parse(written, -1, NULL);
    g_assert_true(json_equal(value, again));

    check_json(agent_card_claims(value, NULL));
    g_autoptr(json_t) version = server_version_read(value, NULL);
    check_json(version ? server_claims(member_get(version, "server")) : NULL);
    g_autoptr(json_t) claims = json_is_object(value) ? listing_read(value, NULL) : NULL;
    if (claims && listing_check(claims, "example.com", NULL))
        g_assert_nonnull(member_text(claims, "name"));
    read_upstreams(value);
    read_envelope(value);
    read_review(input, value);
}

const FuzzTarget document_target = {"document", run};
