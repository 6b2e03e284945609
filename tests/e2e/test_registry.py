"""server.json files, the sync from an MCP registry, and the registry API."""

import itertools
import json
from urllib.parse import quote, urlencode

import pytest

from support.registry import OFFICIAL, Registry, row

LATER = "2026-02-01T00:00:00Z"


@pytest.fixture
def registry(assay):
    with Registry() as served:
        assay.set("net.allow", "127.0.0.1/32")
        assay.set("sources.mcp_registry_url", served.url)
        yield served


def page_through(site, **query):
    rows, cursor = [], ""
    while cursor is not None:
        page = site.get("/v0.1/servers?" + urlencode({"limit": 100, "cursor": cursor, **query})).json()
        assert page["metadata"]["count"] == len(page["servers"])
        rows += page["servers"]
        cursor = page["metadata"].get("nextCursor")
    return rows


def named(rows):
    return [f"{each['server']['name']}:{each['server']['version']}" for each in rows]


def public_names(assay):
    return sorted(entry["name"] for entry in assay.json("list")["entries"])


def expect_served_unchanged(assay, dump, servers):
    assert assay.json("import", dump) == {"added": servers, "updated": 0, "unchanged": 0}
    with assay.serve("--no-jobs") as site:
        served = page_through(site)

    def as_written(rows):
        return sorted(json.dumps([each["server"], each["_meta"][OFFICIAL]]) for each in rows)

    assert as_written(served) == as_written(json.loads(dump.read_text())["servers"])


def test_a_dump_imports_and_pages_back_out_unchanged(each_database):
    spaces, versions = ("io.github.Acme", "io.github.acme-2", "example.acme"), ("0.9.0", "1.0.0-rc.1", "1.0.0+7")
    rows = [
        row(f"{space}/Tool_{number}", version, latest=version == versions[-1], description=f"潮汐 \"{number}\"",
            packages=[{"registryType": "npm", "identifier": f"tide-{place}-{number}", "version": version}],
            _meta={"example.acme/own": {"weight": 0.5, "tags": [None, True]}})
        for place, space in enumerate(spaces) for number in range(40) for version in versions
    ]
    dump = each_database.folder / "dump.json"
    dump.write_text(json.dumps({"servers": rows}))
    expect_served_unchanged(each_database, dump, 120)


def test_the_real_registry_imports_and_pages_back_out_unchanged(assay, shared_data):
    expect_served_unchanged(assay, shared_data / "mcp-registry/registry-2025-12-12.json", 1055)


def test_makers_files_import_once(assay, shared_data):
    files = sorted((shared_data / "mcp-registry/server-json").glob("*.json"))
    assert assay.json("import", *files)["added"] == 8
    assert assay.json("import", *files)["unchanged"] == 8


def test_claims_follow_the_latest_version(assay):
    remote = {"type": "sse", "url": "https://a.example/sse", "headers": [{"name": "X-Key", "isSecret": True}]}
    assay.add(
        row("io.github.Acme/tool", "1.10.0", latest=None, remotes=[{"url": "https://{tenant}.example"}, remote],
            repository={"url": "https://github.com/acme/tool"}, packages=[{"registryType": "npm", "identifier": "t"}]),
        row("io.github.Acme/tool", "1.9.0", latest=None, websiteUrl="https://old.example"),
        row("io.github.Acme/tool", "1.10.0-rc.1", latest=None),
    )
    entry = assay.json("show", "io-github-acme-tool")
    assert (entry["kind"], entry["mcp_registry"]["latest"], entry["repo"]) == ("mcp", "1.10.0", "acme/tool")
    assert (entry["endpoint"], entry["auth"], entry["npm_package"]) == (remote["url"], ["api_key"], "t")
    assert entry["homepage"] is None


def test_citing_another_owners_repository_earns_no_trust(assay):
    assay.add(row("io.github.acm/tool", repository={"url": "https://github.com/acme/tool"}))
    entry = assay.json("show", "io-github-acm-tool")
    assert (entry["repo"], entry["cited_repo"], entry["trust"]["score"]) == (None, "acme/tool", None)


def test_names_with_one_slug_stay_apart(assay):
    assert assay.add(row("a.b/c"), row("a/b.c"), row("a.b/C"))["added"] == 3


def test_invalid_server_is_named_and_nothing_is_written(assay):
    lines = "\n".join(map(json.dumps, [row("a.b/fine"), row("no slash")]))
    assert "line 2: member name" in assay.run("import", "-", stdin=lines, status=2).stderr
    assert public_names(assay) == []


def test_api_filters_and_carries_our_results(each_database):
    each_database.add(
        row("a.b/one", "1.0.0", latest=False), row("a.b/one", "2.0.0+x", updated=LATER),
        row("a.b/one", "3.0.0", "deleted", LATER, latest=False), row("a.b/t_o"), row("a.b/hidden"),
    )
    each_database.run("hide", "a-b-hidden", "--reason", "r")
    each_database.run("rebuild")
    with each_database.serve("--no-jobs") as site:
        assert named(page_through(site, limit=1)) == ["a.b/one:1.0.0", "a.b/one:2.0.0+x", "a.b/t_o:1.0.0"]
        assert named(page_through(site, version="latest", search="ONE")) == ["a.b/one:2.0.0+x"]
        assert named(page_through(site, search="_")) == ["a.b/t_o:1.0.0"]
        updated = page_through(site, updated_since="2026-01-01T08:00:00+08:00")
        assert named(updated) == ["a.b/one:2.0.0+x", "a.b/one:3.0.0"]
        assert len(site.get("/v0.1/servers/a.b/one/versions?include_deleted=true").json()["servers"]) == 3
        latest = site.get("/v0.1/servers/a.b%2Fone/versions/latest").json()
        assert latest == site.get(f"/v0.1/servers/a.b%2Fone/versions/{quote('2.0.0+x')}").json()
        assert site.get("/v0.1/servers/a.b%2Fhidden/versions").status == 404
        assert site.get("/v0.1/servers?updated_since=soon").status == 400
        assert "2.0.0+x" in site.get("/agents/a-b-one").text
    ours = latest["_meta"]["local.assay/trust"]
    assert (ours["id"], ours["register"], ours["trust"]["score"]) == ("a-b-one", None, None)


def test_later_syncs_ask_only_for_changes_and_follow_deletions(assay, registry):
    registry.put(row("a.b/gone"), row("a.b/kept"), row("a.b/kept", "0.0.59", latest=False))
    assert assay.json("sync")["added"] == 2
    assert assay.json("show", "a-b-kept")["lifecycle"]["admitted"] == "sync"

    registry.put(row("a.b/gone", status="deleted", updated=LATER), row("a.b/kept", status="deleted", updated=LATER))
    assert assay.json("sync")["updated"] == 2
    assert "updated_since" in registry.queries[-1] and "updated_since" not in registry.queries[0]
    assert public_names(assay) == ["a.b/kept"]
    assert assay.json("show", "a-b-kept")["mcp_registry"]["latest"] == "0.0.59"
    assert "Version 1.0.0 is active" in assay.run("history", "a-b-gone").stdout

    assay.add(row("a.b/gone"))  # an old dump brings nothing back
    assert public_names(assay) == ["a.b/kept"]
    registry.put(row("a.b/gone", "2.0.0", updated="2026-03-01T00:00:00Z"))
    assay.run("sync")
    assert public_names(assay) == ["a.b/gone", "a.b/kept"]


@pytest.mark.parametrize("trouble", [500, 200, {"servers": "none"}])
def test_interrupted_sync_resumes(assay, registry, trouble):
    registry.put(*(row(f"a.b/s{number:03}") for number in range(150)), row("a.b/zz", ""))
    registry.tamper = lambda query, page: trouble if "cursor" in query else page
    partial = assay.json("sync", status=3)
    assert (partial["added"], partial["complete"]) == (100, False)

    registry.tamper = lambda query, page: page
    rest = assay.json("sync")
    assert (rest["added"], rest["unchanged"], rest["invalid"], rest["complete"]) == (50, 0, 1, True)


@pytest.mark.parametrize("cursors", [lambda: itertools.cycle("ab"), lambda: map(str, itertools.count())])
def test_endless_cursors_end_as_partial_and_delete_nothing(assay, registry, cursors):
    assay.add(row("a.b/known"))
    endless = cursors()
    registry.tamper = lambda query, page: {"servers": [row("a.b/again")], "metadata": {"nextCursor": next(endless)}}
    assert "repeat" in assay.json("sync", status=3)["problem"]
    assert len(registry.queries) <= 11 and public_names(assay) == ["a.b/again", "a.b/known"]


def test_refresh_follows_the_registry_only_after_a_first_sync(assay, registry):
    registry.put(row("a.b/first"))
    assay.run("refresh")
    assert registry.queries == []
    assay.run("sync")
    registry.put(row("a.b/second", updated=LATER))
    assay.run("refresh")
    assert public_names(assay) == ["a.b/first", "a.b/second"]


def test_of_two_files_for_one_version_the_first_is_kept_each_time(assay):
    paths = [assay.folder / f"{word}-server.json" for word in ("first", "second")]
    for path in paths:
        path.write_text(json.dumps({"name": "com.example/twice", "version": "1.0.0", "description": path.stem}))
    assert "described twice" in assay.run("import", *paths).stderr
    assert assay.json("import", *paths) == {"added": 0, "updated": 0, "unchanged": 1}
    assert assay.json("list")["entries"][0]["description"] == "first-server"
