"""The cache of replies: what it keeps, and that it never outlives the truth."""

import contextlib
import datetime
import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.http_server import HttpServer
from support.listings import listing, site_routes

OWN = ["/v1/entries/{}", "/badge/{}.svg", "/v1/lookup?target={}"]


def bodies(site, name):
    return [site.get(path.format(name)).text for path in OWN]


def damage_unseen(assay, request, name):
    """Behind the ledger's back, so that only a kept reply can still be right."""
    statement = f"UPDATE entries SET data = (SELECT data FROM entries WHERE id = 'decoy') WHERE id = '{name}'"
    if assay.database_url:
        request.getfixturevalue("postgres").sql(assay.database_url, statement)
    else:
        with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database, database:
            database.execute(statement)


def test_change_drops_only_the_replies_of_its_own_entry(each_database, request):
    assay = each_database
    assay.add({"repo": "a/quiet", "stars": 900}, {"repo": "a/busy", "stars": 1}, {"repo": "a/decoy"})
    with assay.serve("--no-jobs") as site:
        quiet, busy = bodies(site, "quiet"), bodies(site, "busy")
        damage_unseen(assay, request, "quiet")
        assay.add({"repo": "a/busy", "stars": 50_000, "observed_at": "2020-01-01"}, {"repo": "a/busy2"})
        assay.run("state", "busy", "legacy", "--reason", "r")
        assert bodies(site, "quiet") == quiet
        assert site.get("/v1/entries/quiet?anew").json()["id"] == "decoy"
        assert site.get("/v1/entries/busy").json()["lifecycle"]["state"] == "legacy"
        assert bodies(site, "busy")[2] != busy[2]

        assay.run("rebuild")
        assert site.get("/v1/entries/quiet?anew").json()["id"] == "quiet"


def test_hidden_entry_leaves_every_server_and_returns(each_database):
    each_database.add({"repo": "a/zebra"})
    paths = ["/", "/v1/entries", "/data/latest.json", "/v1/entries/zebra", "/badge/zebra.json", "/agents/zebra",
             "/v1/lookup?target=https://github.com/a/zebra"]

    def showing(*sites):
        replies = [(path, site.get(path)) for site in sites for path in paths * 3]
        return {path for path, reply in replies if reply.status == 200 and ("zebra" in reply.text or "badge" in path)}

    with each_database.serve("--no-jobs") as first, each_database.serve("--no-jobs") as second:
        assert showing(first) == showing(second) == set(paths)
        each_database.run("hide", "zebra", "--reason", "r")
        assert showing(first, second) == set()
        each_database.run("unhide", "zebra", "--reason", "r")
        assert showing(first) == showing(second) == set(paths)


def state_of(site, name):
    return site.get(f"/v1/entries/{name}").json()["lifecycle"]["state"]


def test_change_made_through_a_link_to_the_database_shows_on_the_next_request(assay):
    assay.add({"repo": "a/one"})
    elsewhere = assay.data.rename(assay.folder / "elsewhere")
    assay.data.mkdir()
    for path in elsewhere.iterdir():
        (assay.data / path.name).symlink_to(path)
    with assay.serve("--no-jobs") as site:
        for state, data in [("legacy", elsewhere), ("listed", assay.data)] * 3:
            assert state_of(site, "one") != state
            assay.run("--data", data, "state", "one", state, "--reason", "r")
            assert state_of(site, "one") == state


def test_changes_still_show_when_the_counter_of_commits_is_lost_or_spoilt(assay):
    assay.add({"repo": "a/one"})
    counter = assay.data / "assay.db-commits"
    assert not counter.exists()
    counter.write_text("not a counter")
    with assay.serve("--no-jobs") as site:
        assert state_of(site, "one") == "listed"
        assay.run("state", "one", "legacy", "--reason", "r")
        assert state_of(site, "one") == "legacy"
        assert counter.read_text() == "not a counter"

        counter.unlink()
        deadline = time.monotonic() + 20
        while not counter.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert state_of(site, "one") == "legacy"
        assay.run("state", "one", "listed", "--reason", "r")
        assert state_of(site, "one") == "listed"
        assert counter.stat().st_mode == (assay.data / "assay.db").stat().st_mode


def test_lookup_follows_new_entries_moved_keys_and_the_policy(assay):
    assay.add({"repo": "a/other"})
    with assay.serve("--no-jobs") as site:
        def answer(target):
            return site.get(f"/v1/lookup?target={target}").json()

        assert answer("npm:left-pad")["id"] is None and answer("tool")["id"] is None
        assay.add({"repo": "a/tool", "npm_package": "left-pad", "stars": 5})
        assert answer("npm:left-pad")["id"] == answer("tool")["id"] == "tool"
        assay.add({"repo": "a/tool", "npm_package": "right-pad"})
        assert answer("npm:left-pad")["id"] is None

        assert answer("tool")["verdict"] != "deny"
        for least, is_denied in [(99, True), (" 0", False)]:
            (assay.data / "assay-policy.ini").write_text(f"[require]\nmin_trust = {least}\n")
            assert (answer("tool")["verdict"] == "deny") == is_denied


def test_lookup_follows_the_policy_in_the_database(each_database):
    each_database.add({"repo": "a/tool", "stars": 5})
    policy = each_database.folder / "strict.ini"
    policy.write_text("[require]\nmin_trust = 99\n")
    with each_database.serve("--no-jobs") as site:
        assert site.get("/v1/lookup?target=tool").json()["verdict"] != "deny"
        each_database.run("policy", "set", policy)
        assert site.get("/v1/lookup?target=tool").json()["verdict"] == "deny"


def test_no_reply_outlives_an_expiry(assay):
    """A pass, the age that the policy allows and a day of age all end with nothing written."""
    assay.set("net.allow", "127.0.0.0/8")
    assay.set("battery.valid_days", 4 / 86400)
    with HttpServer(site_routes()) as publisher, assay.serve("--no-jobs") as site:
        assay.add(listing(publisher.url))
        ends = datetime.datetime.now(datetime.timezone.utc).replace(microsecond=0) + datetime.timedelta(seconds=4)
        assay.add(*({"repo": f"a/{name}", "stars": 5, "observed_at": (ends - datetime.timedelta(days)).isoformat()}
                    for name, days in [("ageing", 3), ("staling", 30)]))
        assay.run("verify", "quill")

        def observed():
            reasons = site.get("/v1/lookup?target=staling").json()["reasons"]
            listed, = site.get("/v1/entries?q=quill").json()["entries"]
            return [site.get("/v1/entries/quill").json()["verification"]["status"], listed["verification"]["status"],
                    site.get("/v1/lookup?target=ageing").json()["evidence"]["age_days"],
                    "evidence_stale" in [reason["code"] for reason in reasons]]

        before = observed()
        was_early = time.time() < ends.timestamp()
        expiry = datetime.datetime.fromisoformat(assay.json("show", "quill")["verification"]["expires_at"] or str(ends))
        while time.time() < max(expiry, ends).timestamp() + 1:
            observed()
            time.sleep(0.4)
        assert observed() == ["listed", "listed", 3, True]
        assert before == ["verified", "verified", 2, False] or not was_early


def test_each_reader_gets_their_own_language_and_cookie(assay):
    with assay.serve("--no-jobs") as site:
        for _ in range(2):
            for headers, language in [({}, "en"), ({"Accept-Language": "zh-TW"}, "zh-Hant"),
                                      ({"Cookie": "assay_language=zh-Hant"}, "zh-Hant"),
                                      ({"Cookie": "assay_language=en", "Accept-Language": "zh"}, "en")]:
                reply = site.get("/", headers)
                assert (reply.headers["Content-Language"], reply.headers["Set-Cookie"]) == (language, None)
                assert reply.headers["Vary"] == "Accept-Language, Cookie, Accept-Encoding"
            assert "zh-Hant" in site.get("/?lang=zh-Hant").headers["Set-Cookie"]


def test_nonces_are_never_shared(assay):
    with assay.serve("--no-jobs") as site, ThreadPoolExecutor(4) as pool:
        replies = pool.map(site.get, ["/v1/submissions/nonce?domain=example.com"] * 4)
        assert len({reply.json()["nonce"] for reply in replies}) == 4


def test_small_cache_stays_right_under_crowds_and_writes(assay):
    """Enough replies to overflow those kept ready."""
    names = [f"tool-{number}" for number in range(300)]
    assay.add(*({"repo": f"a/{name}", "stars": len(name), "description": f"{name} 工具"} for name in names))
    assay.set("server.cache_megabytes", 1)
    with assay.serve("--no-jobs") as site, ThreadPoolExecutor(6) as pool:
        hiding = pool.submit(assay.run, "hide", names.pop(), "--reason", "r")
        rounds = [list(pool.map(lambda name: site.get(f"/v1/entries/{name}"), names)) for _ in range(3)]
        hiding.result()
        assert site.get("/v1/entries/tool-299").status == 404
    assert [reply.json()["description"] for reply in rounds[0]] == [f"{name} 工具" for name in names]
    assert len({tuple((reply.body, reply.headers["ETag"]) for reply in replies) for replies in rounds}) == 1


def test_jobs_yield_the_processor_to_requests(assay):
    assay.set("jobs.niceness", 19)
    with assay.serve() as site:
        def niceness():
            return {(task / "comm").read_text().strip(): os.getpriority(os.PRIO_PROCESS, int(task.name))
                    for task in Path(f"/proc/{site.process.pid}/task").iterdir()}

        deadline = time.monotonic() + 30
        while 19 not in (by_thread := niceness()).values() and time.monotonic() < deadline:
            time.sleep(0.02)
    assert 19 in by_thread.values()
    assert {nice for name, nice in by_thread.items() if name.startswith("MHD")} == {os.nice(0)}
