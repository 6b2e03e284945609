"""A new registry, with the starter roster, and with or without its sources."""

import json
import re
from collections import Counter

from support import registry
from support.collecting import point_at
from support.http_server import HANG_UP, HttpServer
from support.pages import ids_on, words_of
from support.program import ROOT
from support.upstreams import Quota, Upstreams
from support.workers import stalling, wait_until

STARTER = ROOT / "data/starter-roster.csv"


def test_the_starter_roster_has_every_kind_described_and_invents_no_evidence(assay):
    assay.run("import", STARTER)
    entries = assay.json("list")["entries"]
    kinds = Counter(entry["kind"] for entry in entries)
    assert kinds["mcp"] + kinds["skill"] >= 30 and kinds["skill"] > 0
    assert all(entry["description"] for entry in entries)
    assert [entry["id"] for entry in entries if entry["kind"] != "agent" and entry["observed_at"]] == []
    with assay.serve("--no-jobs") as site:
        assert "A terminal pair programmer" in site.get("/").text
        page = site.get("/search?q=%E6%AA%94%E6%A1%88%E7%B3%BB%E7%B5%B1&lang=zh-Hant")
        assert ids_on(page) == ["io-github-modelcontextprotocol-server-filesystem"] and "檔案與資料庫" in page.text


def test_the_registry_takes_over_a_starter_entry_and_a_namesake_cannot(assay):
    assay.run("import", STARTER)
    names = ("io.github.github-github/mcp-server", "io.github.github/github-mcp-server", "com.notion/mcp")
    added = assay.json("import", "-", stdin=json.dumps({"servers": [registry.row(name) for name in names]}))
    assert (added["added"], added["updated"]) == (1, 2)
    assert assay.json("show", "io-github-github-github-mcp-server")["registry_name"] == names[1]


def test_a_sync_makes_no_twin_of_a_reference_server_and_keeps_the_products_of_a_maker(assay):
    assay.run("import", STARTER)
    names = [f"io.github.modelcontextprotocol/server-{name}"
             for name in ("filesystem", "fetch", "git", "memory", "sequential-thinking")]
    rows = [registry.row(name) for name in (*names, "com.atlassian/atlassian-mcp-server")]
    assert assay.json("import", "-", stdin=json.dumps({"servers": rows}))["added"] == 0
    assert [entry["id"] for entry in assay.json("search", "jira")["entries"]] == ["com-atlassian-atlassian-mcp-server"]


def test_the_best_known_are_asked_about_first_and_pages_show_the_progress(assay):
    assay.add(*({"repo": f"o/a{number}", "stars": 10 ** number} for number in range(4)),
              {"kind": "mcp", "repo": "o/z-first"}, {"kind": "mcp", "repo": "o/y-second"})
    with Upstreams() as upstreams:
        point_at(assay, upstreams)
        assay.env.pop("GITHUB_TOKEN", None)
        with stalling(upstreams.github, 4) as stalled, assay.serve() as site:
            assert stalled.wait(90)
            assert "of 6 entries so far. With a GitHub token" in words_of(site.get("/").text)
        asked = dict.fromkeys(request.path.split("/")[3] for request in upstreams.github.requests)
    assert list(asked)[:4] == ["z-first", "y-second", "a3", "a2"]


def test_what_the_first_hours_quota_allows_is_shown_at_once(assay):
    repos = [f"o/a{number}" for number in range(95)]
    assay.add(*({"repo": repo} for repo in repos))
    with Upstreams() as upstreams:
        point_at(assay, upstreams)
        assay.env.pop("GITHUB_TOKEN", None)
        assay.set("jobs.quota_speedup", 1)
        upstreams.github.anonymous_quota = Quota(60, 3600)
        for repo in repos:
            upstreams.github.add(repo)
        with assay.serve() as site:
            wait_until(lambda: re.search(r"[1-5]\d of 95 entries so far", site.get("/").text))


def test_without_its_sources_it_says_so_once(assay):
    assay.add(*({"repo": f"o/a{number}"} for number in range(20)))
    with HttpServer({"*": HANG_UP}) as nothing:
        assay.set("net.allow", "127.0.0.0/8")
        assay.set("sources.github_url", nothing.url)
        with assay.serve() as site:
            wait_until(lambda: "no evidence can be collected" in site.log)
            assert site.get("/").text.count("cannot reach its sources") == 1
            assert site.log.count("evidence") == 1 and len(site.log.splitlines()) <= 3
