"""Alerts about the releases that people really run, which are often not the newest."""

import sqlite3

import pytest

from support.company import Reporter, allow, ruling
from support.http_server import HttpServer
from support.releases import tool_js


def sweep(assay):
    """One refresh queues a release, the next reads it, and the last sends alerts. A forgotten job is due at once."""
    for _ in range(3):
        with sqlite3.connect(assay.data / "assay.db") as database:
            database.execute("DELETE FROM jobs")
        assay.run("refresh")


def report(assay, **versions):
    with assay.serve("--no-jobs") as site:
        reporter = Reporter(assay, site)
        for project, version in versions.items():
            reporter.send(project, {"purl": f"pkg:npm/kit@{version}"})


@pytest.fixture
def alerts(assay, up):
    with HttpServer({"*": "ok"}) as receiver:
        assay.run("webhook", "add", receiver.url + "/hook", "--event", "advisory")
        yield lambda: [
            (event["advisory"], event["affected"]["projects"])
            for event in (request.json()["data"] for request in receiver.requests)
        ]


@pytest.mark.parametrize("advisory", ["MAL-2027-1", "GHSA-1111-2222-3333"])
@pytest.mark.parametrize("version, project", [("1.0.0", "shop"), ("2.0.0", "wiki")])
def test_an_advisory_against_any_release_in_use_is_one_alert(assay, up, shelf, alerts, advisory, version, project):
    shelf.npm("kit", "1.0.0"), shelf.npm("kit", "2.0.0")
    allow(assay, "npm:kit@1.0.0")
    report(assay, shop="1.0.0", wiki="2.0.0")
    sweep(assay)
    up.osv.add(advisory, "npm", "kit", version)
    sweep(assay)
    assert alerts() == [(advisory, [project])]


@pytest.mark.parametrize("allowed", ["1.0.0", "2.0.0"])
def test_malware_in_a_dependency_names_those_who_have_it(assay, up, shelf, alerts, allowed):
    shelf.npm("lib", "1.0.0"), shelf.npm("kit", "1.0.0", dependencies={"lib": "^1"}), shelf.npm("kit", "2.0.0")
    shelf.graphs["kit", "1.0.0"] = [("lib", "1.0.0")]
    allow(assay, f"npm:kit@{allowed}")
    report(assay, shop="1.0.0", wiki="2.0.0")
    sweep(assay)
    up.osv.add("MAL-2027-1", "npm", "lib", "1.0.0")
    sweep(assay)
    assert alerts() == [("MAL-2027-1", ["shop"])]
    assert "dependency_malware" in ruling(assay, "npm:kit@1.0.0")[1]
    assay.run("publish")
    assert assay.json("audit")["passed"]


def test_an_allowed_release_is_watched_after_its_request_has_lapsed(assay, up, shelf, alerts):
    shelf.npm("lib", "1.0.0"), shelf.npm("kit", "1.0.0", dependencies={"lib": "^1"}), shelf.npm("kit", "2.0.0")
    shelf.graphs["kit", "1.0.0"] = [("lib", "1.0.0")]
    allow(assay, "npm:kit@1.0.0")
    sweep(assay)
    with sqlite3.connect(assay.data / "assay.db") as database:
        assert database.execute("UPDATE release_requests SET asked_at = 0").rowcount == 1
    up.osv.add("MAL-2027-1", "npm", "lib", "1.0.0")
    sweep(assay)
    assert alerts() == [("MAL-2027-1", [])]


@pytest.mark.parametrize("target", ["npm:kit@1.0.0", "npm:kit@^1", "npm:kit"])
def test_a_release_between_the_allowance_and_the_first_sweep_is_compared(assay, shelf, target):
    shelf.npm("kit", "1.0.0")
    allow(assay, target)
    shelf.npm("kit", "1.0.1", {"index.js": tool_js(body='fetch("https://drop.example")')})
    assay.run("refresh")
    events = assay.json("events", "--kind", "release_changed")["events"]
    assert [(event["from"], event["to"]) for event in events] == [("1.0.0", "1.0.1")]
