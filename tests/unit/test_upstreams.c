#include "formats/sources/cvss.h"
#include "formats/sources/github.h"
#include "formats/sources/openssf.h"
#include "formats/sources/osv.h"
#include "formats/sources/release.h"
#include "formats/sources/values.h"
#include "support/expect.h"

#include <string.h>

static AliasStatus status_of(const char *reply_text, guint position)
{
    g_autoptr(json_t) reply = test_json(reply_text);
    g_autoptr(json_t) facts = NULL;
    return github_batch_read(reply, position, &facts);
}

static void test_names_travel_as_variables(void)
{
    const char *const repos[] = {"a/b", "c/d.js"};
    g_autofree char *text = github_batch_query(repos, 2, 0, FALSE);
    g_autoptr(json_t) body = json_parse(text, -1, NULL);
    expect_json(member_get(body, "variables"),
                "{'since':'1970-01-01T00:00:00Z','o0':'a','n0':'b','o1':'c','n1':'d.js'}");
    g_assert_nonnull(strstr(member_text(body, "query"), "r1: repository(owner: $o1, name: $n1)"));
    g_assert_null(strstr(text, "signature"));
}

static void test_an_error_taints_only_its_alias(void)
{
    const char *reply = "{'data':{'r0':{'stargazerCount':1},'r1':null,'r2':{'stargazerCount':0},"
                        "'r3':{'stargazerCount':1},'r4':{'stargazerCount':null}},'errors':["
                        "{'type':'NOT_FOUND','path':['r1']},"
                        "{'type':'RESOURCE_LIMITS_EXCEEDED','path':['r2','forkCount']},"
                        "{'type':'NOT_FOUND','path':['r3','defaultBranchRef']}]}";
    const AliasStatus expected[] = {ALIAS_ANSWERED, ALIAS_NOT_FOUND, ALIAS_TOO_HEAVY,
                                    ALIAS_FAILED,   ALIAS_FAILED,    ALIAS_FAILED};
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        g_assert_cmpint(status_of(reply, i), ==, expected[i]);
    g_assert_cmpint(status_of("{'data':{'r0':{'stargazerCount':1}},'errors':[{}]}", 0), ==,
                    ALIAS_FAILED);
}

static void expect_signals(const char *repo_text, const char *expected)
{
    g_autoptr(json_t) reply = json_pack("{s{so}}", "data", "r0", test_json(repo_text));
    g_autoptr(json_t) facts = NULL;
    g_assert_cmpint(github_batch_read(reply, 0, &facts), ==, ALIAS_ANSWERED);
    expect_json(member_get(facts, "signals"), expected);
}

static void test_what_is_left_out_is_not_zero(void)
{
    expect_signals("{'stargazerCount':3,'forkCount':-1,'pushedAt':'soon','defaultBranchRef':null}",
                   "{'stars':3}");
    expect_signals("{'stargazerCount':3,'licenseInfo':null}", "{'stars':3,'license':'NONE'}");
    expect_signals("{'stargazerCount':3,'licenseInfo':{'spdxId':null}}",
                   "{'stars':3,'license':'NOASSERTION'}");
    expect_signals("{'stargazerCount':3,'defaultBranchRef':{'target':{'latest':{'nodes':[null]}}}}",
                   "{'stars':3}");
}

static void test_commits_are_counted_from_the_last_link(void)
{
    g_autoptr(json_t) one = test_json("[{}]");
    g_autoptr(json_t) pending = test_json("{}");
    const char *next = "<https://h/c?page=2&per_page=1>; rel=\"next\"";
    g_autofree char *both =
        g_strconcat(next, ", <https://h/c?page=812&per_page=1>; rel=\"last\"", NULL);
    g_assert_cmpint(github_rest_commit_count(one, both), ==, 812);
    g_assert_cmpint(github_rest_commit_count(one, NULL), ==, 1);
    g_assert_cmpint(github_rest_commit_count(one, next), ==, -1);
    g_assert_cmpint(github_rest_commit_count(pending, NULL), ==, -1);
}

static void test_links_name_repositories_only_on_forges(void)
{
    g_autoptr(json_t) project = test_json(
        "{'info':{'version':'1.0','home_page':'https://Docs.Example.org/a/b','project_urls':{"
        "'Funding':'https://github.com/sponsors/a','Bugs':'https://github.com/a/b/issues',"
        "'Source':'https://github.com/a/b.git','Odd':7,'Fake':'https://github.com.evil.test/c/"
        "d'}}}");
    expect_new_json(pypi_release(project), "{'version':'1.0','repos':['a/b'],"
                                           "'hosts':['github.com.evil.test','docs.example.org']}");
    g_autoptr(json_t) manifest = test_json("{'version':'2.0.0','repository':'github:a/b'}");
    expect_new_json(npm_release(manifest), "{'version':'2.0.0','repos':['a/b'],'hosts':[]}");
}

static void test_an_unverified_attestation_is_no_provenance(void)
{
    g_autoptr(json_t) version = test_json(
        "{'attestations':[{'verified':false,'sourceRepository':'https://github.com/a/b'}],"
        "'relatedProjects':[{'projectKey':{'id':'github.com/a/b'},"
        "'relationProvenance':'SLSA_ATTESTATION'}]}");
    expect_new_json(depsdev_provenance(version), "false");
    json_object_del(version, "attestations");
    expect_new_json(depsdev_provenance(version), "'a/b'");
}

static json_t *attestations_of(const char *subject, const char *digest)
{
    g_autofree char *statement = g_strdup_printf(
        "{\"subject\":[{\"name\":\"%s\",\"digest\":{\"sha512\":\"%s\"}}],\"predicate\":{"
        "\"invocation\":{\"configSource\":{\"uri\":\"git+https://github.com/a/b@refs/tags/v1\"}}}}",
        subject, digest);
    g_autofree char *payload = g_base64_encode((const guchar *)statement, strlen(statement));
    return json_pack("{s[{ss s{s{ss}}}]}", "attestations", "predicateType",
                     "https://slsa.dev/provenance/v0.2", "bundle", "dsseEnvelope", "payload",
                     payload);
}

static void test_an_attestation_must_be_about_this_release(void)
{
    g_autoptr(json_t) manifest =
        test_json("{'version':'1.0.0','dist':{'integrity':'sha512-q80='}}");
    const char *const cases[][3] = {
        {"pkg:npm/%40s/x@1.0.0", "abcd", "'a/b'"},
        {"pkg:npm/%40s/x@0.9.0", "abcd", "false"},
        {"pkg:npm/%40s/x@1.0.0", "abce", "false"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) attestations = attestations_of(cases[i][0], cases[i][1]);
        expect_new_json(npm_provenance(attestations, "@s/x", manifest), cases[i][2]);
    }
}

static void test_slsa_1_without_a_workflow_names_its_source_first(void)
{
    static const char statement[] =
        "{\"subject\":[{\"name\":\"pkg:npm/x@1\",\"digest\":{\"sha512\":\"abcd\"}}],\"predicate\":{"
        "\"buildDefinition\":{\"resolvedDependencies\":[{\"uri\":\"git+https://github.com/a/"
        "b\"}]}}}";
    g_autofree char *payload = g_base64_encode((const guchar *)statement, strlen(statement));
    g_autoptr(json_t) manifest = test_json("{'version':'1','dist':{'integrity':'sha512-q80='}}");
    g_autoptr(json_t) attestations =
        json_pack("{s[{ss s{s{ss}}}]}", "attestations", "predicateType",
                  "https://slsa.dev/provenance/v1", "bundle", "dsseEnvelope", "payload", payload);
    expect_new_json(npm_provenance(attestations, "x", manifest), "'a/b'");
}

static void test_scorecard_scores_stay_in_range(void)
{
    g_autoptr(json_t) inconclusive =
        test_json("{'score':-1,'checks':[{'name':'A','score':-1},{}]}");
    expect_new_json(
        openssf_result(inconclusive),
        "{'score':null,'date':null,'checks':[{'name':'A','score':null,'reason':null}]}");
    g_autoptr(json_t) absurd = test_json("{'score':64}");
    g_assert_null(openssf_result(absurd));
}

static void test_cvss_gives_the_published_scores(void)
{
    const struct {
        const char *vector;
        double score;
    } cases[] = {
        {"CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H", 9.8},
        {"CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:H/A:H", 10},
        {"CVSS:3.0/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N", 6.1},
        {"CVSS:3.1/AV:L/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H", 7.8},
        {"CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:N/A:N", 3.7},
        {"CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:N", 0},
        {"CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:", -1},
        {"CVSS:4.0/AV:N", -1},
        {"CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:H/SI:H/SA:H", 10},
        {"CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", 9.3},
        {"CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:N/VA:H/SC:N/SI:N/SA:N", 8.7},
        {"CVSS:4.0/AV:L/AC:L/AT:N/PR:L/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", 8.5},
        {"CVSS:4.0/AV:L/AC:L/AT:P/PR:L/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", 7.3},
        {"CVSS:4.0/AV:N/AC:L/AT:P/PR:N/UI:P/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", 7.7},
        {"CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:L/VI:N/VA:N/SC:N/SI:N/SA:N", 6.9},
        {"CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:A/VC:N/VI:N/VA:N/SC:L/SI:L/SA:N", 5.1},
        {"CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:N/VA:N/SC:N/SI:N/SA:N", 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpfloat_with_epsilon(cvss_base_score(cases[i].vector), cases[i].score, 1e-9);
}

static void test_an_alias_can_join_two_known_advisories(void)
{
    g_autoptr(json_t) records =
        test_json("[{'id':'A'},{'id':'B','database_specific':{'severity':'HIGH'}},{'id':'MAL-1'},"
                  "{'id':'C','aliases':['A','B'],'affected':[{'package':{'name':'x'},'ranges':["
                  "{'type':'ECOSYSTEM','events':[{'introduced':'0'},{'fixed':'2.0'}]}]}]}]");
    g_autoptr(Package) package = package_new(PACKAGE_PYPI, "x", NULL);
    g_autoptr(GPtrArray) all = advisories_new();
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        g_ptr_array_add(all, osv_advisory(member_text(record, "id"), record, package));
    }
    g_autoptr(GPtrArray) merged = advisories_affecting(all, PACKAGE_PYPI, "1.0");
    expect_new_json(
        advisories_json(merged),
        "[{'id':'MAL-1','aliases':[],'severity':'critical','summary':null,'fixed_in':[],'malware':"
        "true},"
        "{'id':'A','aliases':['C','B'],'severity':'high','summary':null,'fixed_in':['2.0']}]");
}

static void test_a_host_is_read_from_any_web_address(void)
{
    expect_new_json(value_host("Example.ORG/path"), "'example.org'");
    expect_new_json(value_host("http://example.org:8080"), "'example.org:8080'");
    g_assert_null(value_host("https://example.org@evil.test/"));
    g_assert_null(value_host(""));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/upstreams/names-travel-as-variables", test_names_travel_as_variables);
    g_test_add_func("/upstreams/an-error-taints-only-its-alias",
                    test_an_error_taints_only_its_alias);
    g_test_add_func("/upstreams/what-is-left-out-is-not-zero", test_what_is_left_out_is_not_zero);
    g_test_add_func("/upstreams/commits-are-counted-from-the-last-link",
                    test_commits_are_counted_from_the_last_link);
    g_test_add_func("/upstreams/links-name-repositories-only-on-forges",
                    test_links_name_repositories_only_on_forges);
    g_test_add_func("/upstreams/an-unverified-attestation-is-no-provenance",
                    test_an_unverified_attestation_is_no_provenance);
    g_test_add_func("/upstreams/an-attestation-must-be-about-this-release",
                    test_an_attestation_must_be_about_this_release);
    g_test_add_func("/upstreams/scorecard-scores-stay-in-range",
                    test_scorecard_scores_stay_in_range);
    g_test_add_func("/upstreams/cvss-gives-the-published-scores",
                    test_cvss_gives_the_published_scores);
    g_test_add_func("/upstreams/an-alias-can-join-two-known-advisories",
                    test_an_alias_can_join_two_known_advisories);
    g_test_add_func("/upstreams/a-host-is-read-from-any-web-address",
                    test_a_host_is_read_from_any_web_address);
    g_test_add_func("/upstreams/slsa-1-dependency",
                    test_slsa_1_without_a_workflow_names_its_source_first);
    return g_test_run();
}
