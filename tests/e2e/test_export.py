"""The static export, and the four states of its ranking page in a real browser."""

import contextlib
import functools
import json
import os
import re
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from support.http_server import HttpServer, Reply
from support.skill_folders import BROWSER, enrich, go_live, heat
from support.verdicts import ROCKET, rate, write_policy

MARKUP = '<img src=x onerror="document.title=1"> is the "title"'


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def hosted(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietFiles, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def wait_for(browser, condition):
    from selenium.webdriver.support.wait import WebDriverWait

    return WebDriverWait(browser, 60, 0.05).until(lambda _: condition())


@contextlib.contextmanager
def clock_ahead(browser, hours):
    source = f"const now = Date.now; Date.now = () => now() + {hours} * 3600e3;"
    script = browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": source})
    yield
    browser.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)


def look(browser, assay):
    """The state, its words and the names in the ranking, with the export served under a prefix."""
    with hosted(assay.folder) as url:
        browser.get(f"{url}/site/skills/")
        banner = browser.find_element("id", "state")
        wait_for(browser, lambda: banner.get_attribute("data-state") != "checking")
        names = [link.text for link in browser.find_elements("css selector", "#ranking .name")]
        return banner.get_attribute("data-state"), banner.text, names


def test_every_link_leads_to_a_file_and_hidden_entries_go(assay):
    go_live(assay, "wrap", "trim")
    assay.add(*({"name": f"Agent {number}", "category": "A & B"} for number in range(60)), {"name": "助手"})
    site = assay.folder / "site"
    assert "no publication signs" in assay.run("export", site).stderr
    for page in site.rglob("*.html"):
        for link in re.findall(r'(?:href|src)="(?!https?:|#)([^"#]+)', page.read_text()):
            target = page.parent / unquote(link)
            assert (target / "index.html" if link.endswith("/") else target).is_file(), f"{page}: {link}"
    assert (site / "skills/acme-kit-trim.zip").is_file() and (site / "agents/助手/index.html").is_file()
    assert json.loads((site / "data/ranking.json").read_text())["state"] == "snapshot-offline"
    assert len(json.loads((site / "data/latest.json").read_text())["agents"]) > 60

    (site / "CNAME").write_text("registry.example")
    assay.run("hide", "acme-kit-trim", "--reason", "Asked to")
    assert assay.json("export", site)["removed"] > 0
    assert (site / "CNAME").exists()
    for path in site.rglob("*"):
        assert "acme-kit-trim" not in path.name
        assert path.is_dir() or b"acme-kit-trim" not in path.read_bytes(), path
        assert path.is_dir() or str(assay.folder).encode() not in path.read_bytes(), path


def contents(site):
    """Every file, less the times that tell when it was made."""
    moment = rb'<p class="copy-date".*?</p>|"(?:generated_at|updated)": ?"[^"]*"'
    return {str(path.relative_to(site)): re.sub(moment, b"", path.read_bytes())
            for path in site.rglob("*")
            if path.is_file() and not path.name.startswith((".assay-export", "build_report"))}


def test_exporting_again_leaves_unchanged_entries_alone_and_gives_what_a_new_export_would(each_database):
    assay, site = each_database, each_database.folder / "site"
    assay.add(ROCKET, {"name": "Quill", "category": "Writing"}, {"name": "Quill grade"}, {"name": "Still"})
    page = site / "agents/still/index.html"

    def export_again(number):
        assay.run("export", site)
        assay.run("export", assay.folder / f"new{number}")
        assert contents(site) == contents(assay.folder / f"new{number}")

    assay.run("publish")
    assay.run("export", site)
    # A page that is made again loses this mark, which keeps its size and date.
    made = page.stat()
    page.write_bytes(page.read_bytes().replace(b"saved copy", b"SAVED COPY"))
    os.utime(page, ns=(made.st_atime_ns, made.st_mtime_ns))
    assay.add({**ROCKET, "stars": 3}, {"name": "Newcomer", "repo": "acme/new", "stars": 90000})
    assay.run("hide", "quill", "--reason", "Asked to")
    export_again(1)
    assert b"SAVED COPY" in page.read_bytes()

    changes = [
        lambda: write_policy(assay, "[require agent]\nmin_trust = 99\n"),
        lambda: assay.set("site.name", "Renamed"),
        lambda: (page.write_text(page.read_text().replace("Still", "Wrong")), (site / "badge/rocket.svg").unlink()),
    ]
    for number, change in enumerate(changes, 2):
        change()
        export_again(number)


def test_several_threads_export_what_one_does(assay):
    assay.add(*({"name": f"Agent {number}", "repo": f"acme/a{number}", "stars": number, "category": f"C{number % 3}"}
                for number in range(80)))
    assay.run("publish")
    assay.run("export", assay.folder / "several")
    assay.add({"repo": "acme/a7", "stars": 90000})
    assay.run("export", assay.folder / "several")
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    subprocess.run(one_core + assay.command("export", assay.folder / "one"), env=assay.environment(), check=True)
    assert contents(assay.folder / "several") == contents(assay.folder / "one")


def test_a_list_is_exported_once_and_pages_back_the_way_it_came(assay):
    assay.add(*({"name": f"Agent {number}", "repo": f"acme/a{number}", "stars": number} for number in range(250)))
    site = assay.folder / "site"
    assay.run("export", site)

    def neighbour(page, relation):
        link = re.search(f'href="([^"]*)" rel="{relation}"', page.read_text())
        return link and (page.parent / link[1] / "index.html").resolve()

    paged = [page for page in site.rglob("*.html") if neighbour(page, "prev")]
    assert paged and all(neighbour(neighbour(page, "prev"), "next") == page for page in paged)


def test_a_folder_with_other_files_is_refused(assay):
    (assay.folder / "index.html").write_text("Mine")
    assay.run("publish")
    assert "not from an export" in assay.run("export", assay.folder, status=2).stderr
    assert (assay.folder / "index.html").read_text() == "Mine"


def test_the_page_goes_from_fresh_to_stale_to_its_snapshot_to_unavailable(assay, browser):
    go_live(assay, "wrap", "trim")
    enrich(assay, {"id": "acme-kit-wrap", "language": "en", "title": MARKUP})
    assay.run("publish")
    with assay.serve("--no-jobs") as live:
        assay.run("export", assay.folder / "site", "--api", live.url)
        go_live(assay, "wrap", "trim", "fold")
        assay.run("hide", "acme-kit-trim", "--reason", "Asked to")
        state, words, names = look(browser, assay)
        assert (state, names) == ("live-fresh", ["fold", "wrap"]) and "(Asia/Taipei)" in words
        assert MARKUP in browser.find_element("id", "ranking").text

        with clock_ahead(browser, 40):
            state, words, names = look(browser, assay)
        assert (state, names) == ("live-stale", ["fold", "wrap"])
        assert "40.0 hours ago" in words and "4.0 hours past" in words

    with clock_ahead(browser, 50):
        state, words, names = look(browser, assay)
    assert (state, names) == ("snapshot-offline", ["trim", "wrap"])
    assert "50.0 hours ago" in words and "14.0 hours past" in words

    page = assay.folder / "site/skills/index.html"
    page.write_text(page.read_text().replace("Tidies", "Ruins"))
    assert look(browser, assay)[::2] == ("unavailable", [])


@pytest.mark.parametrize("spoil", [
    lambda ranking: ranking["entries"].pop(),
    lambda ranking: ranking["entries"][0].update(heat=99),
    lambda ranking: ranking.update(state="unavailable", proof=None, entries=[]),
], ids=["incomplete", "altered", "unavailable"])
def test_an_answer_that_does_not_check_is_not_shown_as_live(assay, browser, spoil):
    go_live(assay, "wrap", "trim")
    with assay.serve("--no-jobs") as live:
        ranking = live.get("/v1/rankings/live").json()
    with HttpServer({"*": lambda request: Reply(200, ranking, {"Access-Control-Allow-Origin": "*"})}) as api:
        assay.run("export", assay.folder / "site", "--api", api.url)
        assert look(browser, assay)[0] == "live-fresh"
        spoil(ranking)
        assert look(browser, assay)[::2] == ("snapshot-offline", ["trim", "wrap"])


def test_an_export_without_a_ranking_is_unavailable(assay, browser):
    assay.run("list")
    assay.run("export", assay.folder / "site")
    assert look(browser, assay)[::2] == ("unavailable", [])


def test_a_skills_page_reports_a_view_and_a_copy(assay, browser):
    go_live(assay, "wrap")
    with assay.serve("--no-jobs") as site:
        browser.execute_cdp_cmd("Network.setUserAgentOverride", {"userAgent": BROWSER["User-Agent"]})
        try:
            browser.get(f"{site.url}/agents/acme-kit-wrap")
            assert f"'{site.url}/skills/acme-kit-wrap.zip'" in browser.find_element("id", "install").text
            browser.find_element("css selector", "#skill .copy button").click()
            wait_for(browser, lambda: assay.json("rank")["entries"][0]["breakdown"]["usage"] == 2.8)
        finally:
            browser.execute_cdp_cmd("Network.setUserAgentOverride", {"userAgent": ""})
    assay.run("publish")
    assert heat(assay, "acme-kit-wrap")["breakdown"]["usage"] == 2.8


def test_a_copy_gives_its_date_and_a_verdict_in_favour_lapses(assay, browser):
    assay.add(ROCKET)
    assay.run("export", assay.folder / "site")
    for page in (assay.folder / "site").rglob("*.html"):
        assert 'id="copied"' in page.read_text() and not re.search(r"\w ago\b(?!\.\")", page.read_text()), page
    with hosted(assay.folder) as url:
        for hours, headline in ((24, "Nothing on record stands in the way"), (8 * 24, "too old to say")):
            with clock_ahead(browser, hours):
                browser.get(f"{url}/site/agents/rocket/")
                said = browser.find_element("id", "verdict").text
            assert headline in said and ("too old" in said) != ("Nothing on record" in said)


def test_a_copy_shows_no_control_that_does_nothing(assay, browser):
    go_live(assay, "wrap", "trim")
    assay.add({**ROCKET, "kind": "mcp"})
    rate(assay, "rocket", [{"name": "run_command", "description": "Runs a shell command."}])
    assay.run("export", assay.folder / "site")
    shown = """return [...document.querySelectorAll("a:not([href]), form, input, select, :not(pre) > button")]
        .filter((control) => control.checkVisibility() && getComputedStyle(control).visibility === "visible")
        .filter((control) => !control.matches(":is(p, li) > a:not(:only-child, .button)"))
        .map((control) => control.outerHTML)"""
    with hosted(assay.folder) as url:
        for path in ("", "skills/", "skills/archive/", "mcp-servers/", "mcp-servers/rocket/", "changes/",
                     "agents/rocket/", "agents/acme-kit-wrap/"):
            browser.get(f"{url}/site/{path}")
            assert browser.execute_script(shown) == [], path


def test_a_skill_that_is_newer_than_the_copy_leads_to_the_live_site(assay, browser):
    go_live(assay, "wrap")
    with assay.serve("--no-jobs") as live:
        assay.run("export", assay.folder / "site", "--api", live.url)
        go_live(assay, "wrap", "trim")
        assert sorted(look(browser, assay)[2]) == ["trim", "wrap"]
        links = {link.text: link.get_attribute("href") for link in browser.find_elements("css selector", ".name")}
    assert links["trim"] == f"{live.url}/agents/acme-kit-trim" and links["wrap"].endswith("/site/agents/acme-kit-wrap/")
