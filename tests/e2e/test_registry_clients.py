"""The MCP registry as publishers really fill it, and our API as editors really call it."""

import json
import time

import pytest

from support.registry import OFFICIAL, Registry, row

# What stands in a publisher's _meta, and whether that row can be kept.
ODD = {
    "big": (b"12345678901234567000", True), "nul": (rb'"a\u0000"', True), "huge": (b"1e999", False),
    "half": (rb'"\ud800"', False), "twice": (b'{"a":1,"a":2}', False), "deep": (b"[" * 3000 + b"]" * 3000, False),
    "bytes": (b'"\xff"', False),
}


def point_at(assay, registry):
    assay.set("net.allow", "127.0.0.1/32")
    assay.set("sources.mcp_registry_url", registry.url)


def test_a_bad_row_costs_only_itself_and_is_named(each_database):
    assay = each_database

    def spoil(_, page):
        text = json.dumps(page).encode()
        for name, (value, _) in ODD.items():
            text = text.replace(f'"@{name}"'.encode(), value)
        return text

    odd = [row(f"a.odd/{name}", _meta={"x": f"@{name}"}) for name in ODD]
    with Registry([*odd, row("a no slash"), *(row(f"b.fine/s{n}") for n in range(120))]) as registry:
        point_at(assay, registry)
        registry.tamper = spoil
        result = assay.json("sync")
        assert (result["added"], result["complete"]) == (122, True)
        lost = {f"a.odd/{name}" for name, (_, is_kept) in ODD.items() if not is_kept}
        assert {line.split(":")[0] for line in result["passed_over"]} == lost | {"a no slash"}
        again = assay.run("sync", "--full")
        assert "0 updated" in again.stdout and "passed over a.odd/half" in again.stderr
    assay.run("publish")
    assert assay.json("audit")["passed"]
    with assay.serve("--no-jobs") as site:
        assert site.get("/v0.1/servers?limit=1").json()["servers"][0]["server"]["_meta"]["x"] == 12345678901234567000.0


def test_a_page_may_be_slower_than_other_requests(assay):
    assay.set("net.timeout_seconds", 0.1)
    with Registry([row("a.b/c")]) as registry:
        point_at(assay, registry)
        registry.tamper = lambda _, page: time.sleep(0.5) or page
        assert assay.json("sync")["added"] == 1


@pytest.fixture
def site(assay):
    versions = ["1.0.0+a", "1.0.0+b", "2 & 3#x", "10%21!"]
    rows = [row("a.b/c", version, description="") for version in versions]
    for day, each in enumerate(rows, 1):
        each["_meta"][OFFICIAL]["publishedAt"] = f"2025-01-0{day}T00:00:00Z"
    assay.add(*rows)
    with assay.serve("--no-jobs") as served:
        served.versions = versions
        yield served


def test_an_editor_that_sends_the_cursor_unencoded_gets_each_row_once_and_described(site):
    servers, cursor = [], ""
    while cursor is not None and len(servers) < 10:
        page = site.get(f"/v0.1/servers?limit=1&cursor={cursor}").json()
        servers += [each["server"] for each in page["servers"]]
        cursor = page["metadata"].get("nextCursor")
    assert [server["version"] for server in servers] == sorted(site.versions)
    assert all(server["description"] for server in servers)


def test_versions_come_newest_first_and_a_browser_may_send_credentials(site):
    rows = site.get("/v0.1/servers/a.b%2Fc/versions").json()["servers"]
    assert [each["server"]["version"] for each in rows] == site.versions[::-1]
    allowed = site.request("OPTIONS", "/v0.1/servers").headers["Access-Control-Allow-Headers"]
    assert {"Authorization", "Content-Type"} <= set(allowed.split(", "))


def test_an_mcp_error_has_no_null_id(site):
    for body in (b"{", b"[]", b'{"jsonrpc": "2.0", "id": null, "method": "ping"}'):
        reply = site.post("/mcp", body, {"Accept": "application/json, text/event-stream"}).json()
        assert "error" in reply and "id" not in reply
