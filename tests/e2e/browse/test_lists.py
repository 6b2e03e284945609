"""The leaderboard, search, categories and comparison."""

import csv
import json
import re
from urllib.parse import quote

import pytest

from support.accessibility import serious_violations
from support.http_server import HANG_UP, HttpServer, Reply
from support.listings import listing, site_routes
from support.mcp_peer import McpPeer, tool
from support.pages import days_ago, ids_on, link, pages_from, row_of, words_of
from support.program import ROOT, Assay

HOSTILE = "<script>alert(1)</script>\"'&"
PAGES = ["/", "/search?q=agent", "/categories", "/categories?category=Coding%20Agents", "/movers", "/changes",
         "/compare?ids=aider,quill,shell"]


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    assay = Assay(tmp_path_factory.mktemp("lists"))
    assay.set("net.allow", "127.0.0.0/8")
    assay.set("battery.dead_after_runs", 1)
    assay.set("battery.dead_after_hours", 0)
    starter = csv.DictReader(line for line in (ROOT / "data/starter-roster.csv").open() if line[0] != "#")
    agents = [{**row, "description": ""} for row in starter if row["kind"] == "agent"]
    assay.run("import", "-", "--credit", "HVTracker", stdin=json.dumps(agents))
    assay.run("state", "xagent", "legacy", "--reason", "quiet")
    routes = {**site_routes(), "/gone": Reply(404), "/mute": HANG_UP,
              "/clock": McpPeer(tool("get_time", "Gives the time.")),
              "/shell": McpPeer(tool("run_command", "Runs a shell command."))}
    with HttpServer(routes) as peer:
        assay.add(
            listing(peer.url),
            listing(peer.url, id="broken", name="Broken", pricing_url=f"{peer.url}/gone", endpoint=f"{peer.url}/gone",
                    capabilities=["juggling"]),
            {"id": "mute", "name": "Mute", "homepage": f"{peer.url}/mute"},
            {"id": "clock", "name": "Clock", "kind": "mcp", "endpoint": f"{peer.url}/clock", "category": "Time"},
            {"id": "shell", "name": "Shell", "kind": "mcp", "endpoint": f"{peer.url}/shell"},
            {"id": "invoices", "name": "發票助理", "kind": "mcp", "description": "整理電子發票 beside aider"},
            {"id": "sundial", "name": "Sundial", "kind": "skill", "description": "比对发票 without a clock"},
            {"id": "fresh", "repo": "o/fresh", "description": "A clock"},
            {"id": "odd", "name": HOSTILE, "description": HOSTILE, "category": HOSTILE, "repo": "o/odd",
             "interfaces": [HOSTILE], "stars": 1, "observed_at": days_ago(3)},
            {"id": "secret", "name": "Secret clock", "repo": "o/secret", "category": "Secrets", "stars": 1,
             "observed_at": days_ago(3)},
        )
        assay.run("verify", "quill", "broken", "mute")
        for server in ("clock", "shell"):
            assay.run("inspect", "--record", server)
    assay.add({"id": "odd", "repo": "o/odd", "stars": 5000}, {"id": "secret", "repo": "o/secret", "stars": 5000})
    assay.run("hide", "secret", "--reason", "asked")
    return assay


@pytest.fixture(scope="module")
def site(registry):
    with registry.serve("--no-jobs") as served:
        yield served


@pytest.fixture(scope="module")
def entries(registry):
    return registry.json("list")["entries"]


def found(site, query):
    return [entry for page in pages_from(site, f"/search?{query}") for entry in ids_on(page)]


def test_the_leaderboard_ranks_by_trust_and_sets_legacy_apart(site, entries):
    page = site.get("/")
    active, legacy = page.text.split('id="legacy"')
    assert ids_on(active) == [entry["id"] for entry in entries if entry["id"] != "xagent"]
    assert ids_on(legacy) == ["xagent"] == ids_on(site.get("/?state=legacy"))
    assert words_of(row_of(page, "langgraph")).endswith("88.8 B 94.5 26 May 2026")
    assert "No open-source licence" in page.text and "HVTracker" in page.text
    assert ids_on(site.get("/?sort=health"))[0] == "autogpt"
    assert ids_on(site.get("/?q=lang+GRAPH")) == ["langgraph", "codeact"]
    assert ids_on(site.get("/?kind=skill")) == ["sundial"] and "MCP servers 3" in words_of(page.text)


def test_an_unknown_score_has_no_place_number_or_bar(site):
    page = site.get("/")
    assert words_of(row_of(page, "fresh")) == "> fresh A clock no evidence yet D"
    assert "not scored" in row_of(page, "broken") and "<svg" not in row_of(page, "fresh")
    assert page.text.index("/agents/odd") < page.text.index("Not ranked") < page.text.index("/agents/broken")


def test_one_search_covers_every_kind_and_puts_the_name_first(site):
    assert found(site, "q=clock") == ["clock", "fresh", "sundial"]
    assert found(site, "q=" + quote("發票")) == ["invoices", "sundial"]
    assert found(site, "q=" + quote("電子發票")) == ["invoices"] == found(site, "q=" + quote("电子"))
    assert found(site, "q=clock&kind=skill") == ["sundial"]
    assert "3 entries" in site.get("/search?q=clock").text


@pytest.mark.parametrize("query, is_wanted", [
    ("kind=MCP", lambda entry: entry["kind"] == "mcp"),
    ("category=Research+%26+Data", lambda entry: entry["category"] == "Research & Data"),
    ("state=warning", lambda entry: entry["lifecycle"]["state"] == "warning"),
    ("grade=B&state=listed", lambda entry: (entry["trust"]["grade"], entry["lifecycle"]["state"]) == ("B", "listed")),
    ("tier=risky", lambda entry: entry["id"] == "shell"),
    ("tier=none&verification=listed", lambda entry: entry["id"] == "invoices"),
    *((f"verification={status}", lambda entry, status=status: entry["verification"]["status"] == status)
      for status in ("verified", "failed", "dead", "listed")),
])
def test_a_filter_gives_exactly_the_entries_that_it_names(site, entries, query, is_wanted):
    assert found(site, query) == [entry["id"] for entry in entries if is_wanted(entry)] != []


def test_the_filter_of_checks_follows_the_rules_as_they_stand_now(registry):
    with registry.serve("--no-jobs", "--set", "battery.dead_after_runs=3") as patient:
        assert found(patient, "verification=dead") == [] and "mute" in found(patient, "verification=listed")


def test_search_sorts_and_its_form_shows_what_the_address_chose(site):
    assert found(site, "kind=mcp&sort=name") == ["clock", "shell", "invoices"]
    assert found(site, "kind=mcp&sort=newest") == ["invoices", "shell", "clock"]
    page = site.get("/search?q=time&kind=mcp&category=Time&tier=clear&sort=health&grade=&state=")
    assert re.findall(r'value="([^"]*)" selected', page.text) == ["Time", "mcp", "clear", "health"]
    assert ids_on(page) == ["clock"] and "Clear" in row_of(page, "clock")


@pytest.mark.parametrize("path, cause", [
    ("/search?grade=E", "use one of A, B, C, D"), ("/?state=candidate", "use one of listed"),
    ("/search?q=" + "x" * 201, "longer than 200"), ("/?cursor=zz", "cursor"), ("/?cursor=a", "cursor"),
    ("/categories?cursor=-1", "cursor"), ("/changes?cursor=x", "cursor"), ("/changes?event=x", "use one of added"),
])
def test_a_faulty_address_is_explained(site, path, cause):
    page = site.get(path)
    assert page.status == 400 and cause in page.text


def test_categories_show_their_leaders_and_lead_to_their_own_boards(site, entries):
    coding = [entry["id"] for entry in entries if entry["category"] == "Coding Agents"]
    card = next(card for card in site.get("/categories").text.split("<section") if "Coding Agents" in card)
    assert ids_on(card) == coding[:3] and f"{len(coding)} entries" in card
    board = site.get(re.search(r'href="([^"]+)"', card)[1])
    assert ids_on(board) == coding and "<h1>Coding Agents</h1>" in board.text


def compared(page, label):
    row = next(row for row in page.text.split("<tr") if f'scope="row">{label}</th>' in row)
    return [words_of(cell) for cell in re.findall(r"<td>(.*?)</td>", row, re.DOTALL)]


def test_a_comparison_sets_values_side_by_side_and_names_what_is_unknown(site):
    page = site.get("/compare?ids=LangGraph,fresh,quill,shell,langgraph")
    assert ids_on(page) == ["langgraph", "fresh", "quill", "shell"] and "Add an entry" not in page.text
    assert [cell.split(" /")[0] for cell in compared(page, "Trust")] == [
        "88.8", "no evidence yet", "not scored", "not scored"]
    assert compared(page, "Advisories") == ["not checked"] * 4
    assert compared(page, "Automated checks")[2].startswith("Checks passed")
    assert compared(page, "MCP tier")[0] == "does not apply" and compared(page, "MCP tier")[3].startswith("Risky")
    assert compared(site.get("/compare?ids=odd"), "Safety") == ["unknown"]


def test_a_comparison_says_what_it_left_out(site):
    crowded = site.get("/compare?ids=aider,quill,shell,clock,fresh")
    assert ids_on(crowded) == ["aider", "quill", "shell", "clock"] and "Only four entries fit" in crowded.text
    for absent in ("secret", "nobody"):
        page = site.get(f"/compare?ids={absent},aider")
        assert "not that of a public entry" in page.text and len(compared(page, "Trust")) == 1


def test_a_hidden_entry_is_on_no_list(site):
    for path in [*PAGES, "/search?q=clock", "/search?sort=newest", "/compare?q=clock"]:
        assert "secret" not in site.get(path).text.lower(), path
    assert site.get("/categories?category=Secrets").status == 404


def test_strangers_text_stays_text(site):
    odd = quote(HOSTILE)
    for path in ("/", f"/search?q={odd}&category={odd}", "/categories", f"/categories?category={odd}", "/movers",
                 "/changes", "/compare?ids=odd", f"/compare?q={odd}", f"/search?tier={odd}"):
        page = site.get(path).text
        assert "<script>" not in page and "&lt;script&gt;alert(1)&lt;/script&gt;&quot;&#39;&amp;" in page, path


def test_the_pages_speak_chinese(site):
    for path in PAGES:
        page = site.get(path, {"Accept-Language": "zh-TW"}).text
        headings = re.findall(r'<th[^>]* scope="row(?:group)?"[^>]*>(.*?)</th>|<h1>(.*?)</h1>', page)
        english = {words_of(row + title) for row, title in headings if (row + title).isascii()}
        assert headings and english <= {"Coding Agents", "OpenSSF Scorecard"}, path


def test_an_empty_page_says_what_to_do_next(assay, site):
    with assay.serve("--no-jobs") as empty:
        pages = [empty.get(path) for path in ("/", "/search", "/categories", "/movers", "/changes")]
        assert "Search for an entry to add" in empty.get("/compare").text
    pages += [site.get(path) for path in ("/?q=zzzz", "/search?q=clock&grade=A", "/changes?event=review")]
    for page in pages:
        assert re.search("<a href|<code>", re.search(r'<p class="empty">(.*?)</p>', page.text)[1])


def test_paging_goes_forward_and_back_and_keeps_places_and_filters(each_database):
    tools = [f"tool-{number:03}" for number in range(205)]
    each_database.add(*({"repo": f"acme/{name}", "stars": 5, "category": "Tools"} for name in tools), {"name": "Stray"})
    with each_database.serve("--no-jobs") as site:
        for start in ("/search?q=acme&sort=name", "/search?category=Tools&verification=listed", "/?category=Tools"):
            forward = list(pages_from(site, start))
            assert [entry for page in forward for entry in ids_on(page)] == tools
            back = list(pages_from(site, link(forward[-1], "prev"), "prev"))
            assert [ids_on(page) for page in back] == [ids_on(page) for page in forward[-2::-1]]
        assert ids_on(site.get(link(back[0], "next"))) == tools[200:]
    for page, place in ((forward[2], 201), (back[0], 101), (back[1], 1)):
        assert words_of(row_of(page, tools[place - 1])).startswith(f"> {place} tool-")


def test_a_reader_searches_ticks_and_compares_without_scripts(site, browser):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    browser.implicitly_wait(30)
    try:
        browser.get(f"{site.url}/search")
        browser.find_element("css selector", "select[name=kind] [value=mcp]").click()
        browser.find_element("css selector", ".finder [name=q]").send_keys("aider\n")
        browser.find_element("link text", "Clear the filters").click()
        for entry in ("aider", "invoices"):
            browser.find_element("css selector", f".pick [value={entry}]").click()
        browser.find_element("css selector", "#compare button").click()
        browser.find_element("css selector", "#add [name=q]").send_keys("quill\n")
        browser.find_element("css selector", "[aria-label='Add Quill']").click()
        browser.find_element("css selector", "[aria-label='Remove Quill']")
        browser.find_element("css selector", "[aria-label='Remove Aider']").click()
        assert browser.current_url == f"{site.url}/compare?ids=invoices,quill"
    finally:
        browser.implicitly_wait(0)
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})


def test_with_scripts_a_fifth_box_cannot_be_ticked(site, browser):
    browser.get(f"{site.url}/search?category=Coding+Agents")
    boxes = browser.find_elements("css selector", ".pick input")
    for box in boxes[:4]:
        assert boxes[4].is_enabled()
        box.send_keys(" ")
    assert not boxes[4].is_enabled() and boxes[0].is_enabled()


@pytest.mark.parametrize("path", ["/search?q=clock", "/movers", "/compare?ids=odd,shell"])
def test_pages_are_accessible(site, browser, path):
    browser.get(site.url + path)
    assert serious_violations(browser) == []


def test_no_page_is_wider_than_a_phone(site, browser):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False})
    try:
        for path in PAGES:
            browser.get(site.url + path)
            assert browser.execute_script(
                "return [...document.querySelectorAll('html, .scroll')].every(e => e.scrollWidth <= e.clientWidth)"
            ), path
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
