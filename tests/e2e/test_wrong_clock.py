"""A clock that was wrong for one command does no lasting harm."""

import contextlib
import glob

import pytest

from support.program import BUILD
from support.upstreams import TOKEN, Upstreams, days_ago
from support.workers import wait_until

pytestmark = pytest.mark.skipif(BUILD.name.endswith("san"), reason="libfaketime deadlocks with a sanitizer")


@contextlib.contextmanager
def clock(assay, days):
    """Only the wall clock moves, as when somebody sets it."""
    before = assay.env
    assay.env = {
        **before, "LD_PRELOAD": glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")[0], "FAKETIME": f"{days:+}d",
        "DONT_FAKE_MONOTONIC": "1",
    }
    try:
        yield
    finally:
        assay.env = before


def stars(assay):
    signal = assay.json("show", "aider")["signals"]["stars"]
    return signal["value"], signal["observed_at"][:10]


def aider(count, **more):
    return {"name": "Aider", "repo": "acme/aider", "stars": count, **more}


@pytest.mark.parametrize("days", [300, 1, -300])
def test_later_evidence_replaces_what_a_wrong_clock_dated(each_database, days):
    assay = each_database
    assay.add(aider(1))
    with clock(assay, days):
        assay.add(aider(2))
        assay.run("publish")
    assert assay.add(aider(3))["updated"] == 1
    assert stars(assay) == (3, days_ago(0)[:10])
    assay.add(aider(4, observed_at=days_ago(30)))
    assert stars(assay)[0] == 3
    assay.run("publish")
    assay.run("rebuild")
    assert stars(assay)[0] == 3 and assay.json("audit")["passed"]


def test_the_same_file_again_corrects_its_dates(assay):
    with clock(assay, 300):
        assay.add(aider(2))
    assert stars(assay) == (2, days_ago(-300)[:10])
    assay.add(aider(2))
    assert stars(assay) == (2, days_ago(0)[:10])


def test_a_refresh_in_the_future_prunes_nothing_and_delays_no_job(each_database):
    assay = each_database
    with Upstreams() as upstreams:
        assay.settings.update(upstreams.settings())
        assay.env["GITHUB_TOKEN"] = TOKEN
        repo = upstreams.github.add("acme/aider", stars=10)
        for count in (1, 2, 3):
            assay.add(aider(count))
            assay.run("publish")
        history = assay.json("history", "aider")["history"]
        with clock(assay, 500):
            assay.run("refresh")
            assay.run("refresh")
            assay.run("prune")
        assert all(row in assay.json("history", "aider")["history"] for row in history)
        assay.run("status", "--check", status=1)

        repo.stars = 20
        assert "all jobs are due now" in assay.run("refresh").stderr
        assert stars(assay) == (20, days_ago(0)[:10])
        assay.run("status", "--check")
        assert "chain_only" not in assay.json("audit")


def test_history_still_goes_when_the_days_really_pass(assay):
    for month in range(16):
        with clock(assay, 28 * (month - 15)):
            assay.add(aider(month))
            assay.run("publish")
    assay.run("prune")
    assert assay.json("audit")["chain_only"] == 11


def test_a_running_worker_goes_on_when_its_clock_is_set_back(assay):
    setting = assay.folder / "clock"
    setting.write_text("+500d")
    with Upstreams() as upstreams, clock(assay, 0):
        assay.settings.update(upstreams.settings())
        repo = upstreams.github.add("acme/aider", stars=10)
        assay.add(aider(1))
        del assay.env["FAKETIME"]
        moving = {"FAKETIME_TIMESTAMP_FILE": str(setting), "FAKETIME_NO_CACHE": "1", "GITHUB_TOKEN": TOKEN}
        with assay.serve(env=moving):
            wait_until(lambda: stars(assay)[0] == 10)
            repo.stars = 20
            (assay.folder / "next").write_text("+0d")
            (assay.folder / "next").replace(setting)
            wait_until(lambda: stars(assay)[0] == 20)
