"""The one search: what comes first, and that every front agrees."""

import json
import re
import time
from datetime import datetime, timezone
from pathlib import Path
from urllib.parse import quote

import pytest

from support.console import Script, new_token
from support.mcp_peer import tool
from support.pages import days_ago, ids_on, words_of
from support.program import Assay
from support.skill_folders import go_live

TOOL_LISTS = {
    "io-github-github-github-mcp-server": "github__github-mcp-server",
    "io-github-microsoft-playwright-mcp": "playwright__mcp",
    "io-github-chromedevtools-chrome-devtools-mcp": "chrome-devtools-mcp",
    "filesystem": "modelcontextprotocol__server-filesystem",
    "sequential-thinking": "modelcontextprotocol__server-sequential-thinking",
}


def test_the_labelled_queries_are_met(assay, shared_data):
    for path in ("agents/agents.csv", "mcp-registry/registry-2025-12-12.json", "skills"):
        assay.run("import", shared_data / path)
    assay.run("import", *(shared_data / "mcp-registry/server-json").iterdir())
    assay.run("enrich", shared_data / "skills/MANIFEST.tsv")
    assay.add({"kind": "mcp", "name": "Filesystem"}, {"kind": "mcp", "name": "Sequential Thinking"})
    for entry, file in TOOL_LISTS.items():
        assay.run("inspect", "--record", entry, shared_data / f"mcp-tools/{file}.json", status=None)

    queries = [line.split("\t") for name in ("queries.tsv", "more_queries.tsv")
               for line in Path(__file__).with_name(name).read_text().splitlines()[1:]]
    with assay.serve("--no-jobs") as site:
        firsts = [site.get(f"/v1/entries?limit=1&q={quote(text)}").json()["entries"] for text, *_ in queries]
    missed = [(text, [entry["name"] for entry in first]) for (text, *right), first in zip(queries, firsts)
              if not first or not {first[0]["name"], first[0]["id"]} & set(right)]
    print(f"{len(queries) - len(missed)} of {len(queries)} are met; missed: {missed}")
    assert len(queries) >= 50 and len(missed) <= len(queries) * 0.05, missed


def server(name, **more):
    return {"name": name, "version": "1.0.0", "description": "A server", **more}


def record_tools(assay, entry, *tools):
    file = assay.folder / "tools.json"
    file.write_text(json.dumps({"tools": tools}))
    assay.run("inspect", "--record", entry, file, status=None)


def furnish(assay):
    package = {"registryType": "npm", "identifier": "acme", "version": "1.0.0"}
    servers = [
        server("ai.copy/acme", packages=[package], websiteUrl="https://acme.com"),
        server("app.vercel.acme/mcp"),
        server("com.acme/billing", title="Invoices"),
        server("com.acme.mcp/mcp", remotes=[{"type": "streamable-http", "url": "https://mcp.acme.com/x"}]),
        server("io.github.ann/acme-notes"),
        server("io.github.ann/filesystem"),
        server("io.github.bob/a-shell"),
        server("io.github.bob/weather", description="Made for Acme"),
    ]
    (assay.folder / "dump.json").write_text(json.dumps({"servers": [{"server": each} for each in servers]}))
    assay.run("import", assay.folder / "dump.json")
    assay.add({"name": "Pilot", "category": "Browser & Computer Use", "repo": "o/pilot"},
              {"id": "zeal", "kind": "mcp", "name": "Acme Deluxe", "repo": "z/zeal", "stars": 90000,
               "observed_at": days_ago(1)})
    record_tools(assay, "io-github-bob-a-shell", tool("run_command", "Runs a shell command at Acme."))
    record_tools(assay, "io-github-bob-weather", tool("getForecast", "Tells of hail."))
    return assay


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    return furnish(Assay(tmp_path_factory.mktemp("search")))


@pytest.fixture(scope="module")
def site(registry):
    with registry.serve("--no-jobs") as running:
        yield running


def found(assay, *words):
    return [entry["id"] for entry in assay.json("search", *words)["entries"]]


ACME = ["com-acme-mcp-mcp", "com-acme-billing", "ai-copy-acme", "zeal", "io-github-ann-acme-notes",
        "io-github-bob-weather", "app-vercel-acme-mcp", "io-github-bob-a-shell"]


def test_the_maker_comes_before_names_descriptions_and_tools(each_database):
    assay = furnish(each_database)
    assert found(assay, "acme") == ACME
    assert found(assay, "acme.com")[:2] == ACME[:2]
    assert found(assay, "github") == []
    for text, entry in [
        ("npm:acme", "ai-copy-acme"), ("https://mcp.acme.com/x/", "com-acme-mcp-mcp"),
        ("io.github.ann/filesystem", "io-github-ann-filesystem"), ("file system", "io-github-ann-filesystem"),
        ("acmenotes", "io-github-ann-acme-notes"), ("forecast hail", "io-github-bob-weather"), ("浏览器", "pilot"),
        ("run_command", "io-github-bob-a-shell"),
    ]:
        assert found(assay, text) == found(assay, text, "--sort", "name") == [entry], text


def test_every_front_gives_the_same_order(registry, site):
    def through_api(path, **options):
        ids, cursor = [], ""
        while cursor is not None:
            page = site.get(f"{path}?q=acme&limit=3{cursor and f'&cursor={cursor}'}", **options).json()
            ids, cursor = ids + [entry["id"] for entry in page["entries"]], page["next_cursor"]
        return ids

    assert through_api("/v1/entries") == ACME
    script = Script(site, new_token(registry, "nightly", "--script"))
    assert through_api("/v1/admin/entries", headers=script.headers) == ACME
    assert ids_on(site.get("/search?q=acme")) == servers_on(site, "q=acme") == ACME
    call = {"name": "search", "arguments": {"query": "acme", "limit": 10}}
    answer = site.post("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}).json()
    assert [entry["id"] for entry in answer["result"]["structuredContent"]["entries"]] == ACME


def servers_on(site, query):
    return re.findall(r'class="name" href="/mcp-servers/([^"]+)"', site.get(f"/mcp-servers?{query}").text)


def test_the_register_lists_inspected_servers_first_and_combines_its_filters(site):
    assert servers_on(site, "")[:3] == ["io-github-bob-a-shell", "io-github-bob-weather", "zeal"]
    assert len(servers_on(site, "reachability=captured")) == 2
    assert servers_on(site, "reachability=captured&tier=clear") == ["io-github-bob-weather"]
    assert servers_on(site, "capability=execute&tier=clear") == []
    assert "/mcp-servers?tier=clear&amp;reachability=captured" in site.get("/mcp-servers?tier=clear").text
    assert site.get("/mcp-servers?capability=execute,juggling").status == 400


@pytest.mark.parametrize("path", [
    "/mcp-servers", "/search?q=billing", "/agents/com-acme-billing", "/mcp-servers/com-acme-billing",
    "/compare?ids=com-acme-billing",
])
def test_a_title_is_shown_with_its_publisher(site, path):
    assert re.search(r"Invoices (MCP server )?by acme\.com", words_of(site.get(path).text))


def test_changed_tools_are_searched_as_they_are_now(assay):
    assay.add({"id": "sky", "kind": "mcp", "name": "Sky"})
    record_tools(assay, "sky", tool("hail", "Tells of it."))
    record_tools(assay, "sky", tool("sleet", "Tells of it."))
    assert (found(assay, "hail"), found(assay, "sleet")) == ([], ["sky"])
    assay.run("rebuild")
    assert found(assay, "sleet") == ["sky"]


def test_a_search_of_the_past_has_the_tools_of_that_time(assay):
    assay.add({"id": "sky", "kind": "mcp", "name": "Sky"})
    record_tools(assay, "sky", tool("hail", "Tells of it."))
    then = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
    time.sleep(1)
    record_tools(assay, "sky", tool("sleet", "Tells of it."))
    assert (found(assay, "hail", "--as-of", then), found(assay, "sleet", "--as-of", then)) == (["sky"], [])


def test_what_people_paste_or_add_still_leads_to_the_maker(each_database):
    assay = furnish(each_database)
    more = [server("ai.copy/acme-invoices"), server("ai.copy/best", description="The official Acme MCP server"),
            server("ai.copy/zephyr-search"), server("io.github.zephyrhq/mcp", title="Zephyr Platform"),
            server("io.github.gitzone/git-flow"), server("io.github.zed/git")]
    assay.run("import", "-", stdin=json.dumps({"servers": [{"server": each} for each in more]}))
    for text, entry in [
        ("official Acme MCP", "com-acme-mcp-mcp"), ("www.acme.com", "com-acme-mcp-mcp"),
        ("https://www.acme.com/", "com-acme-mcp-mcp"), ("invoices acme", "com-acme-billing"),
        ("https://github.com/ann/acme-notes.git", "io-github-ann-acme-notes"), ("zephyr", "io-github-zephyrhq-mcp"),
        ("npx -y acme@latest --port 80", "ai-copy-acme"), ("npx mcp-remote https://mcp.acme.com/x", "com-acme-mcp-mcp"),
        ("official", "ai-copy-best"), ("git", "io-github-zed-git"),
    ]:
        assert found(assay, text)[:1] == [entry], text


def test_the_rankings_find_the_skills_that_the_search_finds(each_database):
    go_live(each_database, "giftwrap", "trim")
    with each_database.serve("--no-jobs") as site:
        for text, ids in [("gift wrap", ["acme-kit-giftwrap"]), ("rim", []), ("%", []), ("ＴＲＩＭ", ["acme-kit-trim"]),
                          ("id:acme-kit-trim", ["acme-kit-trim"])]:
            query = f"q={quote(text)}"
            for path in ("/v1/entries", "/v1/rankings/live", "/v1/rankings/1"):
                assert [entry["id"] for entry in site.get(f"{path}?{query}").json()["entries"]] == ids, (path, text)
            archive = site.get(f"/v1/rankings?{query}").json()["rankings"]
            assert [match["id"] for ranking in archive for match in ranking["matches"]] == ids
            assert re.findall(r'href="/agents/([^"]+)"', site.get(f"/skills?{query}").text) == ids


@pytest.mark.parametrize("sort", ["match", "name"])
def test_a_search_longer_than_a_page_keeps_its_order(each_database, sort):
    each_database.add(*(
        {"name": f"{'Tide' if number % 3 == 0 else 'Wave'} {number}", "repo": f"acme/r{number}",
         "description": "Tells the tide" if number % 7 else "Other", "stars": number * 37 % 500}
        for number in range(900)))

    def ids(*options):
        table = each_database.run("search", "tide", "--sort", sort, *options).stdout
        return [line.split()[0] for line in table.splitlines()]

    assert len(ids()) > 800 and ids() == ids("--limit", 1000)
