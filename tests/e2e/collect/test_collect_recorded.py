"""Replies that the real services once gave."""

import base64
import json

import pytest

from support.collecting import point_at, show, values
from support.upstreams import Reply


@pytest.fixture
def recorded(shared_data):
    return lambda name: json.loads((shared_data / "samples" / f"{name}.json").read_text())


def test_a_recorded_repository_is_read(assay, up, recorded):
    del assay.env["GITHUB_TOKEN"]
    body = recorded("github-rest-repo")["body"]
    up.github.add(body["full_name"])
    up.github.fail(Reply(body), path="hello-world$")
    assay.add({"id": "rocket", "repo": body["full_name"]})
    assay.run("collect", "--source", "github")
    found = values(show(assay))
    assert (found["stars"], found["pushed_at"]) == (body["stargazers_count"], body["pushed_at"])


def test_recorded_scorecard_and_search_results_are_read(assay, up, recorded):
    result, search = recorded("scorecard-result"), recorded("github-search-issues")["body"]
    up.scorecard.fail(Reply(result))
    up.github.fail(Reply(search), path="/search/")
    assay.add({"id": "rocket", "repo": "a/b", "fingerprints": [{"type": "pr_body", "pattern": "sesame"}]})
    assay.run("collect", "--source", "scorecard", "--source", "public_actions")
    entry = show(assay)
    assert (values(entry)["scorecard_score"], len(entry["openssf"]["checks"])) == (5.1, len(result["checks"]))
    assert values(entry)["public_actions_30d"] == search["total_count"]


def test_recorded_attestations_name_their_repositories(assay, up, recorded):
    point_at(assay, up, registries=True)
    attestations = recorded("npm-attestations-slsa-v0.2")
    payload = attestations["attestations"][0]["bundle"]["dsseEnvelope"]["payload"]
    digest = bytes.fromhex(json.loads(base64.b64decode(payload))["subject"][0]["digest"]["sha512"])
    dist = {"integrity": f"sha512-{base64.b64encode(digest).decode()}", "attestations": {}}
    up.npm_registry.fail(Reply({"version": "0.4.0", "dist": dist}), path="/latest")
    up.npm_registry.fail(Reply(attestations), path="/attestations/")
    up.add_package("pypi", "sampleproject")
    up.pypi_index.fail(Reply(recorded("pypi-integrity-provenance")), path="/integrity/")
    up.osv.fail(Reply({"results": recorded("osv-querybatch")["results"][:2]}), path="querybatch")
    assay.add(
        {"id": "a", "repo": "sigstore/sigstore-js", "npm_package": "sigstore"},
        {"id": "b", "repo": "pypa/sampleproject", "pypi_package": "sampleproject"},
    )
    assay.run("collect")
    entries = assay.json("list")["entries"]
    assert [entry["package_links"][0]["link"] for entry in entries] == ["attested", "attested"]
    assert sorted(entry["advisories"]["count"] for entry in entries) == [1, 4]
