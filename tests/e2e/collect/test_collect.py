"""What holds for every source: failures lose nothing, and the record grows only with news."""

import contextlib
import json
import sqlite3

import pytest

from support.collecting import REPO, add_everything, add_rocket, point_at, show, values
from support.collecting import wait_for_the_next_second
from support.upstreams import FAULTS, TOKEN, Reply, Upstreams

EVERY_SOURCE = {
    "github", "github_signatures", "npm_release", "pypi_release", "npm_downloads", "pypistats",
    "scorecard", "osv", "hn", "public_actions",
}


def record_length(assay):
    (database,) = assay.data.glob("*.db")
    with contextlib.closing(sqlite3.connect(database)) as connection:
        return connection.execute("SELECT count(*) FROM record").fetchone()[0]


def dates(entry):
    return {name: signal["observed_at"] for name, signal in entry["signals"].items()}


def test_every_source_adds_its_signals_on_either_database(each_database):
    assay = each_database
    with Upstreams() as upstreams:
        point_at(assay, upstreams)
        add_everything(assay, upstreams)
        result = assay.json("collect")
        assay.run("collect")
    assert {kind["name"] for kind in result["kinds"] if kind["done"]} == EVERY_SOURCE
    entry = show(assay)
    assert {signal["outcome"] for signal in entry["signals"].values()} == {"ok"}
    expected = {
        "weekly_downloads": 742, "has_provenance": True, "scorecard_score": 6.4,
        "hn_mentions_30d": 1, "public_actions_30d": 77,
    }
    assert expected.items() <= values(entry).items()
    assert (entry["trust"]["grade"], entry["trust"]["ceiling"]) == ("A", entry["trust"]["score"])
    assay.run("rebuild")
    assert show(assay) == entry


@pytest.mark.parametrize("routes", ["graphql-and-depsdev", "rest-and-registries"])
def test_a_failure_keeps_the_last_good_value_and_is_reported(assay, up, routes):
    if routes == "rest-and-registries":
        point_at(assay, up, registries=True)
        del assay.env["GITHUB_TOKEN"]
    add_everything(assay, up)
    assay.run("collect")
    before = show(assay)
    up.github.repositories[REPO.lower()].stars += 1  # a 304 has no body to spoil

    # The refusal comes last, since the sources are left alone after it.
    for fault in [*(fault for fault in FAULTS if fault != "429"), Reply("<html>Slow down</html>", 429)]:
        assay.set("net.timeout_seconds", 0.1 if fault == "stall" else 10)
        for service in up.services().values():
            service.mend()
            service.fail(fault)
        result = assay.json("collect", status=3)
        after = show(assay)
        assert (result["done"], {problem["kind"] for problem in result["problems"]}) == (0, EVERY_SOURCE), fault
        assert (values(after), dates(after)) == (values(before), dates(before)), fault
        assert (after["trust"], after["lifecycle"]) == (before["trust"], before["lifecycle"]), fault
        assert (after["signals"]["stars"]["outcome"], after["advisories"]["count"]) == ("unavailable", 1), fault


def test_the_build_report_names_a_failure_until_the_source_recovers(assay, up):
    add_everything(assay, up)
    up.hn.fail("500", times=1)
    done = assay.run("collect", status=3)
    assert "hn failed for rocket: HTTP 500" in done.stderr
    signals = show(assay)["signals"]
    assert (signals["hn_mentions_30d"]["value"], signals["stars"]["value"]) == (None, 1200)
    with assay.serve("--no-jobs") as site:
        assert "HTTP 500" in site.get("/data/build_report.json").text
    assay.run("collect")
    assert show(assay)["signals"]["hn_mentions_30d"]["outcome"] == "ok"


def test_entries_outside_a_collection_are_untouched(assay, up):
    up.github.add(REPO)
    add_rocket(assay)
    assay.add({"id": "other", "repo": "a/b", "license": "MIT", "stars": 5, "listing_status": "legacy"})
    before = show(assay, "other")
    assay.run("collect", REPO)
    assert show(assay, "other") == before
    assert values(show(assay))["stars"] == 1200


def test_a_sweep_that_finds_nothing_changed_appends_one_row_and_renews_the_dates(assay, up):
    repositories = [up.github.add(f"acme/r{n}") for n in range(60)]
    assay.add(*({"id": f"r{n}", "repo": f"acme/r{n}"} for n in range(60)))
    assay.run("collect", "--source", "github")
    length, before = record_length(assay), show(assay, "r7")
    wait_for_the_next_second()

    assay.run("collect", "--source", "github")
    after = show(assay, "r7")
    assert record_length(assay) == length + 1
    assert after["signals"]["stars"]["observed_at"] > before["signals"]["stars"]["observed_at"]
    assert after["trust"] == before["trust"]

    repositories[0].stars += 1
    assay.run("collect", "--source", "github")
    assert record_length(assay) == length + 3


def test_the_same_failure_again_appends_nothing(assay, up):
    add_rocket(assay)
    up.hn.fail("500")
    assay.run("collect", "--source", "hn", status=3)
    length = record_length(assay)
    assay.run("collect", "--source", "hn", status=3)
    assert record_length(assay) == length


def test_the_same_evidence_gives_the_same_score_each_time(assay, up):
    add_everything(assay, up)
    scores = set()
    for _ in range(4):
        assay.run("collect")
        assay.run("publish")
        scores.add(json.dumps(show(assay)["trust"]))
    assert len(scores) == 1


def test_an_answer_about_a_repository_that_was_changed_meanwhile_is_dropped(assay, up):
    up.github.add(REPO, stars=9999)
    up.github.add("acme/other", stars=1)
    add_rocket(assay)

    def change_the_claim(request):
        assay.add({"id": "rocket", "repo": "acme/other"})

    up.github.route("POST", "/graphql", change_the_claim)
    assay.run("collect", "--source", "github")
    assert "9999" not in assay.run("--json", "history", "rocket").stdout


def test_refresh_asks_only_what_is_due(assay, up):
    add_everything(assay, up)
    assay.run("refresh")
    assert show(assay)["trust"]["grade"] == "A"
    asked = [len(service.requests) for service in up.services().values()]
    assay.run("refresh")
    assert [len(service.requests) for service in up.services().values()] == asked


def test_the_token_reaches_github_and_nothing_else(assay, up):
    add_everything(assay, up)
    printed = [assay.run("collect")]
    up.github.fail(Reply({"message": f"Bad credentials {TOKEN}", "errors": [{"message": TOKEN}]}))
    printed += [assay.run("collect", status=3), assay.run("status", status=None), assay.run("publish")]

    assert not any(TOKEN in done.stdout + done.stderr for done in printed)
    assert not any(TOKEN.encode() in file.read_bytes() for file in assay.data.rglob("*") if file.is_file())
    carriers = {
        name
        for name, service in up.services().items()
        if any(TOKEN in f"{each.path} {each.query} {each.headers} {each.body}" for each in service.requests)
    }
    assert carriers == {"github"}


def test_offline_nothing_is_fetched_or_recorded(assay, up):
    add_everything(assay, up)
    assay.set("net.allow", "")
    length = record_length(assay)
    assert "offline" in assay.run("collect", status=3).stderr
    assert record_length(assay) == length
    assert not any(service.requests for service in up.services().values())


def test_delisted_entries_are_not_asked_about(assay, up):
    add_rocket(assay)
    assay.run("state", "rocket", "delisted", "--reason", "gone")
    assert "since it is delisted" in assay.run("collect", "rocket").stderr
    assert up.github.requests == []


@pytest.mark.parametrize(
    "words, message",
    [(["rockt"], "rocket"), (["--source", "gitlab"], "they are: "), (["--adopt"], "needs the entries")],
)
def test_bad_usage_is_explained(assay, up, words, message):
    add_rocket(assay)
    assert message in assay.run("collect", *words, status=2).stderr
