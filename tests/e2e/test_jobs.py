"""Sweeps, workers and budgets, with Hacker News and GitHub as the sources."""

import contextlib
import signal
import sqlite3
import threading
from collections import Counter

import pytest

from support.upstreams import TOKEN, Pace, Quota, Reply, Upstreams
from support.workers import PATIENCE_SECONDS, running, source, stalling, wait_until


@pytest.fixture
def upstreams():
    with Upstreams() as stand_ins:
        yield stand_ins


def add_searched(assay, upstreams, count):
    """Entries that have one job each: a search on Hacker News."""
    assay.settings.update(upstreams.settings())
    assay.add(*({"name": f"Agent {n}", "hn_search_term": f"agent{n}"} for n in range(count)))


def test_a_refresh_does_what_is_due_once_and_publishes(each_database, upstreams):
    assay = each_database
    add_searched(assay, upstreams, 30)
    first, second = assay.json("refresh"), assay.json("refresh")
    assert (first["done"], first["publication"]["number"]) == (30, 1)
    assert (second["done"], second["publication"]["changed"]) == (0, 0)
    assert len(upstreams.hn.requests) == 30


def test_offline_a_refresh_harms_nothing_and_leaves_work_due(assay, upstreams):
    assay.add({"name": "Alpha", "repo": "acme/alpha", "stars": 5, "homepage": "https://alpha.example"})
    before = assay.json("list")
    for allowed in ("", "127.0.0.0/8"):
        summary = assay.json("refresh", "--set", f"net.allow={allowed}")
        assert (summary["done"], summary["failed"]) == (0, 0) and summary["skipped"] > 0
        after = assay.json("list")
        for member in ("signals", "trust", "lifecycle"):
            assert after["entries"][0][member] == before["entries"][0][member]
    assert assay.json("status")["refresh"]["succeeded_at"] is None
    assert [quota["requests"] for quota in source(assay, "github")["quotas"]] == [0]

    upstreams.github.add("acme/alpha", stars=9)
    assay.run("refresh", *upstreams.options())
    assert assay.json("list")["entries"][0]["signals"]["stars"]["value"] == 9


def test_a_failure_is_named_and_waits_before_it_is_tried_again(assay, upstreams):
    add_searched(assay, upstreams, 1)
    upstreams.hn.fail("500")
    done = assay.run("refresh", status=3)
    assert "hn: agent-0: " in done.stderr and "Publication 1" in done.stdout
    asked = len(upstreams.hn.requests)
    assay.run("refresh")
    assert len(upstreams.hn.requests) == asked
    [failure] = source(assay, "hn")["failures"]
    assert (failure["subject"], failure["failures"]) == ("agent-0", 1) and "500" in failure["reason"]
    assay.run("status", "--check", status=1)


def test_a_worker_retries_until_the_source_mends(assay, upstreams):
    add_searched(assay, upstreams, 1)
    assay.set("jobs.retry_seconds", 0.05)
    upstreams.hn.fail("500")
    with running(assay, "work") as worker:
        wait_until(lambda: source(assay, "hn")["failed"] == 1)
        upstreams.hn.mend()
        wait_until(lambda: source(assay, "hn")["succeeded"] == 1)
        worker.terminate()
        assert worker.wait(PATIENCE_SECONDS) == 0
    assert source(assay, "hn")["failures"] == []
    assay.run("status", "--check")


@pytest.mark.parametrize("how, status", [(signal.SIGTERM, 3), (signal.SIGKILL, -signal.SIGKILL)])
def test_an_interrupted_sweep_resumes(assay, upstreams, how, status):
    add_searched(assay, upstreams, 200)
    assay.set("jobs.lease_seconds", 3600)
    assay.set("jobs.threads", 1)
    assay.set("net.timeout_seconds", 120)
    with stalling(upstreams.hn, after=60) as stalled, running(assay, "refresh") as sweep:
        assert stalled.wait(PATIENCE_SECONDS)
        wait_until(lambda: source(assay, "hn")["succeeded"] > 0)
        sweep.send_signal(how)
        assert sweep.wait(PATIENCE_SECONDS) == status
    kept = source(assay, "hn")["succeeded"]
    assert assay.json("status")["publication"] is None
    assert assay.json("refresh")["done"] == 200 - kept
    assert source(assay, "hn")["turns"] == {"done": 200, "failed": 0, "postponed": 0, "skipped": 0}


def test_jobs_of_a_frozen_worker_are_taken_over_and_recorded_once(assay, upstreams):
    add_searched(assay, upstreams, 1)
    assay.set("net.timeout_seconds", 120)
    asked, answer = threading.Event(), threading.Event()
    serve = upstreams.hn.serve

    def hold_the_first(request):
        if not asked.is_set():
            asked.set()
            answer.wait(PATIENCE_SECONDS)
        return serve(request)

    upstreams.hn.serve = hold_the_first
    with running(assay, "refresh", "--set", "jobs.lease_seconds=3") as frozen:
        assert asked.wait(PATIENCE_SECONDS)
        frozen.send_signal(signal.SIGSTOP)
        assert assay.json("refresh")["done"] == 1
        answer.set()
        frozen.send_signal(signal.SIGCONT)
        assert frozen.wait(PATIENCE_SECONDS) == 0
    assert len(upstreams.hn.requests) == 2
    assert source(assay, "hn")["turns"]["done"] == 1


def test_three_workers_share_a_sweep_and_one_publishes(each_database, upstreams):
    assay = each_database
    add_searched(assay, upstreams, 200)
    assay.set("jobs.threads", 2)
    assay.set("jobs.publish_minutes", 0)
    with contextlib.ExitStack() as stack:
        workers = [stack.enter_context(running(assay, "work")) for _ in range(3)]
        wait_until(lambda: source(assay, "hn")["succeeded"] == 200 and assay.json("status")["publication"])
        for worker in workers:
            worker.terminate()
        assert [worker.wait(PATIENCE_SECONDS) for worker in workers] == [0, 0, 0]
    assert set(Counter(request.query["query"] for request in upstreams.hn.requests).values()) == {1}
    assert assay.json("status")["publication"]["number"] == 1


def test_processes_together_stay_within_a_published_limit(assay, upstreams):
    assay.settings.update({**upstreams.settings(), "jobs.quota_speedup": 60})
    upstreams.pypistats.paces = [Pace(30, 1)]
    assay.add(*({"name": f"p{n}", "pypi_package": upstreams.add_package("pypi", f"p{n}").name}
                for n in range(70)))
    with running(assay, "refresh") as other:
        assay.run("refresh")
        assert other.wait(PATIENCE_SECONDS) == 0
    assert len(upstreams.pypistats.requests) == 70
    assert upstreams.pypistats.quotas_exceeded() == 0


def test_requests_to_a_host_without_a_limit_are_counted_too(assay, upstreams):
    assay.settings.update(upstreams.settings())
    assay.add(*({"repo": upstreams.github.add(f"acme/r{n}").name} for n in range(3)))
    assay.run("refresh")
    quotas = {quota["host"]: quota for each in assay.json("status")["sources"] for quota in each["quotas"]}
    scorecard = quotas[upstreams.scorecard.url.removeprefix("http://")]
    assert (scorecard["requests"], scorecard["limit"]) == (len(upstreams.scorecard.requests), None)


def test_a_daily_refresh_takes_what_is_nearly_due(assay, upstreams):
    add_searched(assay, upstreams, 1)
    assay.run("refresh")
    for hours, done in ((12, 0), (11, 1)):
        with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database, database:
            database.execute(
                "UPDATE jobs SET due_at = due_at - ?1, succeeded_at = succeeded_at - ?1,"
                " ready_ms = ready_ms - ?1 * 1000", (hours * 3600,),
            )
        assert assay.json("refresh")["done"] == done


def test_a_long_retry_after_holds_across_runs(assay, upstreams):
    add_searched(assay, upstreams, 5)
    upstreams.hn.fail(Reply("Slow down", 429, {"Retry-After": "3600"}), times=1)
    assay.run("refresh", status=None)
    assay.add({"name": "Newcomer", "hn_search_term": "newcomer"})
    assert assay.json("refresh")["postponed"] == 1
    assert len(upstreams.hn.requests) == 1
    assert source(assay, "hn")["quotas"][0]["closed_until"] is not None


def test_a_short_retry_after_is_waited_out(assay, upstreams):
    add_searched(assay, upstreams, 1)
    upstreams.hn.fail("429", times=1)
    assert assay.json("refresh")["done"] == 1
    assert [request.status for request in upstreams.hn.requests] == [429, 200]


def test_githubs_own_count_stops_the_sweep_before_it_is_exceeded(assay, upstreams):
    assay.settings.update(upstreams.settings())
    assay.env["GITHUB_TOKEN"] = TOKEN
    upstreams.github.quotas["graphql"] = Quota(2, 3600)
    assay.add(*({"repo": upstreams.github.add(f"acme/r{n}").name} for n in range(150)))
    assay.run("refresh")
    github = source(assay, "github")
    assert 0 < github["succeeded"] == 150 - github["postponed"] < 150
    assert [(quota["limit"], quota["remaining"]) for quota in github["quotas"]] == [(2, 0)]
    assert upstreams.github.quotas_exceeded() == 0


def test_a_server_runs_jobs_for_new_entries_and_publishes(assay, upstreams):
    assay.settings.update(upstreams.settings())
    with assay.serve() as site:
        add_searched(assay, upstreams, 2)
        wait_until(lambda: assay.json("status")["publication"])
        assert site.get("/v1/entries/agent-1").json()["signals"]["hn_mentions_30d"]["value"] == 0
