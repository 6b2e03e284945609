"""What the operator and the monitors are told: the build report, staleness, proposals and events."""

import re
import time

import pytest

from support.upstreams import Upstreams, days_ago


@pytest.fixture
def upstreams(assay):
    with Upstreams() as stand_ins:
        assay.settings.update(stand_ins.settings())
        assay.add(*({"name": name, "hn_search_term": name} for name in ("alpha", "beta", "gamma")))
        yield stand_ins


def hours_ahead(hours):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + hours * 3600))


def samples(site):
    reply = site.get("/metrics")
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    lines = [line for line in reply.text.splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r'[a-z_]+(\{(,?[a-z]+="[^"]*")+\})? \d+', line) for line in lines)
    return {name: int(value) for name, value in (line.rsplit(" ", 1) for line in lines)}


def test_the_report_names_every_failure_but_no_hidden_entry(assay, upstreams):
    upstreams.hn.fail("html")
    assay.run("refresh", status=3)
    assay.run("hide", "gamma", "--reason", "Asked for")
    with assay.serve("--no-jobs") as site:
        reply = site.get("/data/build_report.json")
        metrics = samples(site)
    hn = next(source for source in reply.json()["sources"] if source["name"] == "hn")
    assert [failure["subject"] for failure in hn["failures"]] == ["alpha", "beta"]
    assert "gamma" not in reply.text and "gamma" in assay.run("status", "--failures").stdout
    assert hn["quotas"][0]["remaining"] == hn["quotas"][0]["limit"] - len(upstreams.hn.requests)
    assert reply.json()["refresh"]["succeeded_at"] is None
    assert metrics['assay_jobs_failed{source="hn"}'] == 3
    assert metrics['assay_job_turns_total{source="hn",outcome="failed"}'] == 3
    assert metrics['assay_entries{kind="agent"}'] == 2


def test_thirty_hours_without_a_refresh_is_stale(assay, upstreams):
    assay.run("refresh")
    fresh, stale = (assay.json("status", "--as-of", hours_ahead(hours)) for hours in (29, 31))
    assert (fresh["refresh"]["stale"], fresh["totals"]["due"], fresh["totals"]["overdue"]) == (False, 3, 0)
    assert (stale["refresh"]["stale"], stale["totals"]["overdue"]) == (True, 3)


def test_readiness_metrics_and_pages_all_show_staleness(assay, upstreams):
    assay.run("refresh")
    with assay.serve("--no-jobs") as site:
        assert (site.get("/readyz").status, samples(site)["assay_refresh_stale"]) == (200, 0)
        assert "No refresh has succeeded" not in site.get("/").text
    time.sleep(1)
    with assay.serve("--no-jobs", "--set", "jobs.stale_hours=0.0001") as site:
        readiness = site.get("/readyz")
        assert (readiness.status, readiness.json()["status"]) == (503, "stale")
        assert samples(site)["assay_refresh_stale"] == 1
        assert site.get("/healthz").status == 200
        for path in ("/", "/agents/alpha"):
            assert "No refresh has succeeded" in site.get(path).text


def proposed(assay):
    return {proposal["id"]: proposal["to"] for proposal in assay.json("proposals")["proposals"]}


def agent(name, **evidence):
    return {"name": name, "repo": f"acme/{name}", **evidence}


def test_evidence_proposes_and_only_an_operator_moves(each_database):
    assay = each_database
    assay.add(
        agent("idle", pushed_at=days_ago(400)),
        agent("shut", pushed_at=days_ago(400), archived=True),
        agent("unlicensed", license="NONE"),
        agent("well", pushed_at=days_ago(3)),
    )
    assert proposed(assay) == {"idle": "legacy", "shut": "delisted"}
    assert "'well'" in assay.run("proposals", "accept", "idle", "well", status=2).stderr
    assert len(proposed(assay)) == 2

    assay.run("proposals", "accept", "idle", "shut")
    states = {entry["id"]: entry["lifecycle"]["state"] for entry in assay.json("list", "--all")["entries"]}
    assert states == {"idle": "legacy", "shut": "delisted", "unlicensed": "warning", "well": "listed"}
    assert proposed(assay) == {}


def test_a_dismissal_holds_until_the_warning_has_cleared(each_database):
    assay = each_database
    assay.add(agent("shut", archived=True, observed_at=days_ago(3)))
    assay.run("proposals", "dismiss", "shut", "--reason", "It is moving house")
    assay.run("rebuild")
    assert proposed(assay) == {}
    assay.add(agent("shut", archived=False, observed_at=days_ago(2)))
    assay.add(agent("shut", archived=True, observed_at=days_ago(1)))
    assert proposed(assay) == {"shut": "delisted"}


def test_events_are_listed_newest_first_and_only_for_public_entries(assay):
    assay.add(agent("alpha", stars=1, has_provenance=False, observed_at=days_ago(1)), agent("beta"))
    assay.add(agent("alpha", stars=90000, has_provenance=True))
    assay.run("state", "alpha", "verified", "--reason", "Met them")
    assay.run("hide", "beta", "--reason", "Asked for")

    events = assay.json("events")["events"]
    kinds = [event["kind"] for event in events]
    assert kinds == ["state_changed", "provenance_gained", "score_moved", "added"]
    assert "beta" in {event["entry"] for event in assay.json("events", "--all")["events"]}
    with assay.serve("--no-jobs") as site:
        first = site.get("/v1/events?limit=3").json()
        rest = site.get(f"/v1/events?cursor={first['next_cursor']}").json()
        assert (first["events"] + rest["events"], rest["next_cursor"]) == (events, None)
        assert site.get("/v1/events?kind=score_moved").json()["events"] == events[2:3]
        assert site.get("/v1/events?entry=beta").status == 404
