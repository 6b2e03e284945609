"""Outcomes and statuses in a registry, over HTTP and HTTPS, and the pages that show them."""

import datetime
import json
import sqlite3
import time

import pytest

from support.http_server import HANG_UP, Authority, HttpServer, Reply
from support.listings import HOME, listing, results, site_routes


def serve_site(assay, scheme):
    assay.set("net.allow", "127.0.0.0/8")
    if scheme == "http":
        return HttpServer(site_routes())
    authority = Authority(assay.folder)
    assay.set("net.ca_file", authority.ca_file)
    return HttpServer(site_routes(), certificate=authority.issue("quill.localhost"), name="quill.localhost")


@pytest.fixture(params=["http", "https"])
def site(assay, request):
    with serve_site(assay, request.param) as server:
        assay.add(listing(server.url))
        yield server


plain_only = pytest.mark.parametrize("site", ["http"], indirect=True)


def verification(assay, *options):
    return assay.json("show", "quill", *options)["verification"]


def verify(assay, status=0):
    run, = assay.json("verify", "quill", status=status)["runs"]
    return run["outcome"], run["status"]


def in_days(days):
    moment = datetime.datetime.now(datetime.timezone.utc) + datetime.timedelta(days=days)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def test_a_pass_verifies_until_it_expires(assay, site):
    assert (verification(assay)["status"], verification(assay)["last_run"]) == ("listed", None)
    assert verify(assay) == ("pass", "verified")
    assert set(results(verification(assay)["last_run"]).values()) == {"pass"}
    assert verification(assay, "--as-of", in_days(179.9))["status"] == "verified"
    expired = verification(assay, "--as-of", in_days(180.1))
    assert expired["status"] == "listed" and "expired" in expired["summary"]


def test_a_partial_run_keeps_a_pass_and_a_failed_one_ends_it(assay, site):
    verify(assay)
    site.routes["/pricing"] = Reply(404)
    assert verify(assay) == ("partial", "verified")
    site.routes["/api"] = Reply(500)
    assert verify(assay) == ("fail", "failed")
    site.routes["/api"] = Reply(401)
    assert verify(assay) == ("partial", "listed")


def test_three_unreachable_runs_over_enough_time_are_a_death(assay, site):
    verify(assay)
    site.routes["/"] = HANG_UP
    assert [verify(assay) for _ in range(3)] == [("unreachable", "verified")] * 3
    assay.set("battery.dead_after_hours", 0)
    assert verification(assay)["status"] == "dead"
    site.routes.update({"/": HOME, "/pricing": Reply(404)})
    assert verify(assay) == ("partial", "listed")
    site.routes.update(site_routes())
    assert verify(assay) == ("pass", "verified")


@plain_only
def test_a_standing_passes_the_audit_in_any_order_of_members_but_not_with_other_values(assay, site):
    verify(assay)
    with sqlite3.connect(assay.data / "assay.db", isolation_level=None) as database:
        standing = json.loads(database.execute("SELECT standing FROM battery_standings").fetchone()[0])
        for stored, status in ((dict(reversed(standing.items())), 0), ({**standing, "answer": "fail"}, 1)):
            database.execute("UPDATE battery_standings SET standing = ?", [json.dumps(stored)])
            assay.run("audit", status=status)
    database.close()


@pytest.mark.parametrize("path", ["/", "/pricing"])
def test_a_429_aborts_the_run_and_changes_nothing(assay, site, path):
    verify(assay)
    site.routes[path] = Reply(429)
    assert verify(assay) == ("aborted", "verified")


@plain_only
def test_only_a_change_to_the_checked_claims_ends_a_pass(assay, site):
    verify(assay)
    reordered = listing(site.url)["capabilities"][::-1]
    assay.add(listing(site.url, description="New words", capabilities=reordered))
    assert verification(assay)["status"] == "verified"
    assay.add(listing(site.url, capabilities=["time travel"]))
    assert verification(assay)["status"] == "listed" and "changed" in verification(assay)["summary"]


def test_being_offline_makes_nothing_dead(assay):
    assay.set("battery.dead_after_runs", 1)
    assay.set("battery.dead_after_hours", 0)
    assay.add(listing("https://quill.test"))
    assert verify(assay, status=3) == ("aborted", "listed")
    assert "offline" in verification(assay)["last_run"]["reason"]


@plain_only
def test_verify_takes_all_listed_entries_or_the_named_ones(assay, site):
    assay.add({"id": "bare", "name": "Bare"}, {"id": "thin", "homepage": site.url})
    assay.add(listing(site.url, id="gone"))
    assay.run("hide", "gone", "--reason", "asked to")
    assert "quil" in assay.run("verify", "thin", "quil", status=2).stderr and site.requests == []
    assert "no homepage" in assay.run("verify", "bare").stderr
    runs = assay.json("verify")["runs"]
    assert {run["id"]: run["outcome"] for run in runs} == {"quill": "pass", "thin": "partial"}


@plain_only
def test_the_schedule_runs_what_is_new_changed_or_due(assay, site):
    def runs_after_refresh():
        site.requests.clear()
        assay.run("refresh", status=None)
        return site.paths().count("/")

    assert runs_after_refresh() == 1 and verification(assay)["status"] == "verified"
    assert runs_after_refresh() == 0
    assay.add(listing(site.url, capabilities=["code review"]))
    assert runs_after_refresh() == 1 and verification(assay)["status"] == "verified"

    assay.add(listing(site.url, capabilities=["summarise"]))
    site.routes["/"] = [Reply(429), HOME]
    assay.set("jobs.retry_seconds", 1)
    deadline = time.monotonic() + 60
    while verification(assay)["status"] != "verified" and time.monotonic() < deadline:
        assay.run("refresh", status=None)
    assert verification(assay)["status"] == "verified"
    assert assay.run("history", "quill").stdout.count("aborted") == 1


def test_history_and_pass_rates_count_public_runs(each_database):
    assay = each_database
    with serve_site(assay, "http") as site:
        hostile = "<script>alert(1)</script>"
        assay.add(listing(site.url), listing(site.url, id="gone"), {"id": "bare", "name": "Bare"},
                  listing(site.url, id="thin", pricing_url=None, capabilities=[hostile]))
        assay.run("verify")
        for reply in (Reply(429), Reply(404)):
            site.routes["/pricing"] = reply
            verify(assay)
    assay.run("hide", "gone", "--reason", "asked to")
    assay.run("rebuild")

    with assay.serve("--no-jobs") as registry:
        first = registry.get("/v1/entries/quill/runs?limit=2").json()
        rest = registry.get(f"/v1/entries/quill/runs?cursor={first['next_cursor']}").json()
        assert [run["outcome"] for run in first["runs"] + rest["runs"]] == ["partial", "aborted", "pass"]
        assert rest["next_cursor"] is None
        assert registry.get("/v1/entries/quill/runs?cursor=x").status == 400
        assert registry.get("/v1/entries/gone/runs").status == registry.get("/agents/gone/runs").status == 404

        stats = registry.get("/v1/stats").json()
        assert stats["statuses"] == {"verified": 1, "listed": 2, "failed": 0, "dead": 0}
        assert stats["outcomes"] == {"pass": 1, "partial": 2, "fail": 0, "unreachable": 0}
        assert (stats["runs"], stats["aborted_runs"], stats["pass_rate"]) == (3, 1, 0.3333)
        assert stats["checks"]["pricing"] == {"pass": 1, "fail": 1, "skip": 1, "pass_rate": 0.5}
        assert "50%" in registry.get("/stats").text

        assert 'href="/agents/thin/runs"' in registry.get("/agents/thin").text
        history = registry.get("/agents/thin/runs").text
        assert "No pricing URL is declared" in history and f"{site.url}/api" in history
        assert hostile not in history and "&lt;script&gt;" in history
        assert "within the last 180 days" in registry.get("/methodology").text
