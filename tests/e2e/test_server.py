"""The site and the API."""

import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from support.program import ROOT

HOSTILE = "<script>alert(1)</script>\"'&"


@pytest.fixture
def site(assay):
    assay.run("import", ROOT / "data/starter-roster.csv", "--credit", "HVTracker")
    assay.run("state", "xagent", "legacy", "--reason", "quiet")
    with assay.serve("--no-jobs") as served:
        yield served


def test_data_files_use_hvtracker_names(site):
    agents = site.get("/data/latest.json").json()["agents"]
    first = agents[0]
    assert (first["slug"], first["rank"], first["trust_score"], first["score"]) == ("langgraph", 1, 88.8, 94.5)
    assert (first["evidence_grade"], first["listing_status"]) == ("B", "listed")
    assert first["trust_breakdown"]["safety"] == 16.8
    assert site.get(f"/data/agents/{agents[3]['slug']}.json").json() == agents[3]


def test_methodology_shows_the_rules(site):
    page = site.get("/methodology").text
    assert "12 × ln(1 + x) ÷ ln(1 + 100,000), at most 12" in page and "365 whole days" in page


def test_every_link_on_the_pages_leads_somewhere(site):
    links = {link for path in ("/", "/agents/aider", "/methodology")
             for link in re.findall(r'(?:href|src)="(/[^"#]*)', site.get(path).text)}
    assert len(links) > 80
    assert {link for link in links if site.get(link.replace("&amp;", "&")).status != 200} == set()


def test_errors_are_problem_documents(site):
    for path, status in [("/v1/entries/nobody", 404), ("/v1/entries?sort=luck", 400), ("/v1/entries?limit=0", 400),
                         ("/v1/entries?cursor=x", 400), ("/v1/entries/%ff%00", 404), ("/static/..%2Fmigrations", 404)]:
        reply = site.get(path)
        assert (reply.status, reply.json()["status"]) == (status, status), path
        assert reply.headers["Content-Type"] == "application/problem+json"
    assert site.post("/v1/entries", {}).headers["Allow"] == "GET, HEAD"
    assert site.request("POST", "/v1/entries", headers={"Content-Length": "9999999"}).status == 413
    assert site.get("/agents/nobody").headers["Content-Type"].startswith("text/html")


def test_paging_gives_each_of_equal_scores_once(each_database):
    each_database.add(*({"repo": f"acme/tool-{number:03}"} for number in range(205)))
    with each_database.serve("--no-jobs") as site:
        seen, cursor = [], ""
        while cursor is not None:
            page = site.get(f"/v1/entries?limit=41&cursor={quote(cursor)}").json()
            seen += [entry["id"] for entry in page["entries"]]
            cursor = page["next_cursor"]
    assert seen == [f"tool-{number:03}" for number in range(205)]


@pytest.mark.parametrize("decision", [["hide", "zebra"], ["state", "zebra", "delisted"]])
def test_decision_takes_an_entry_off_every_route_at_once(each_database, decision):
    each_database.add({"repo": "acme/zebra", "category": "Zebras"})
    each_database.run("publish")
    own = ["/agents/zebra", "/v1/entries/zebra", "/v1/entries/zebra/history", "/data/agents/zebra.json"]
    lists = ["/", "/?q=acme", "/v1/entries", "/data/latest.json", "/v1/publications/1"]
    with each_database.serve("--no-jobs") as site:
        assert all("zebra" in site.get(path).text for path in own + lists)
        each_database.run(*decision, "--reason", "r")
        assert {site.get(path).status for path in own} == {404}
        assert not any("zebra" in site.get(path).text.lower() for path in own + lists)


def test_public_history_keeps_operators_words_private(assay):
    assay.add({"repo": "acme/tool"})
    for words in (["hide", "tool"], ["unhide", "tool"], ["state", "tool", "legacy"]):
        assay.run(*words, "--reason", "confidential", "--by", "Mei")
    with assay.serve("--no-jobs") as site:
        newest = site.get("/v1/entries/tool/history?limit=1").json()
        older = site.get(f"/v1/entries/tool/history?cursor={newest['next_cursor']}").json()
        page = site.get("/agents/tool").text
    assert [row["summary"] for row in newest["history"] + older["history"]] == [
        "State set to legacy", "Added as listed, by import",
    ]
    assert not re.search("confidential|Mei", f"{newest}{older}{page}")


def test_users_text_stays_text(assay):
    assay.add({"id": "x", "name": HOSTILE, "description": HOSTILE, "category": HOSTILE, "capabilities": [HOSTILE],
               "repo": "a/b", "license": "MIT " + HOSTILE, "homepage": "https://a.example/\"><script>"})
    with assay.serve("--no-jobs") as site:
        for path in ("/", "/agents/x", f"/?q={quote(HOSTILE)}&category={quote(HOSTILE)}", f"/?kind={quote(HOSTILE)}"):
            page = site.get(path)
            assert "<script>" not in page.text and "&lt;script&gt;" in page.text
            assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_costly_routes_are_rate_limited(assay):
    assay.set("server.rate_limit", 2)
    with assay.serve("--no-jobs") as site:
        replies = [site.get("/data/latest.json") for _ in range(6)]
        assert site.get("/healthz").status == 200
    limited = [reply for reply in replies if reply.status == 429]
    assert replies[0].status == 200 and limited and 0 < int(limited[0].headers["Retry-After"]) <= 60


def test_many_clients_are_answered_at_once(site):
    with ThreadPoolExecutor(16) as pool:
        replies = pool.map(site.get, ["/data/latest.json", "/v1/entries/aider", "/agents/dify"] * 16)
        assert {reply.status for reply in replies} == {200}


def test_server_outlives_a_lost_database_connection(assay, postgres):
    assay.database_url = postgres.new_database()
    with assay.serve("--no-jobs") as site:
        assert site.get("/healthz").status == 200
        ended = postgres.sql(postgres.url(), "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                                             " WHERE application_name = 'assay'")
        assert "t" in ended
        assert site.get("/healthz").status == 200


def test_port_in_use_is_explained(assay, site):
    done = assay.run("serve", "--listen", site.url.removeprefix("http://"), status=3)
    assert "Address already in use" in done.stderr


def test_reader_finds_an_agent_and_sees_its_breakdown_drawn(site, browser):
    browser.get(site.url)
    browser.find_element("name", "q").send_keys("aider\n")
    browser.implicitly_wait(30)
    browser.find_element("css selector", "input[value=aider]")
    browser.find_element("link text", "Aider").click()
    bars = browser.find_elements("css selector", "#trust .bar")
    browser.implicitly_wait(0)

    assert len(bars) == 5 and "57.7" in browser.find_element("class name", "figures").text
    earned = browser.execute_script("return arguments[0].querySelector('.earned').getBBox().width", bars[0])
    assert earned == pytest.approx(18.6, abs=0.01) and bars[0].size["width"] > 50
