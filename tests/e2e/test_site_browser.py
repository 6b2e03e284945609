"""The site in Chromium: a reader's journey, a publisher's, and every kind of page."""

import contextlib
import json
import re

import pytest

from support.accessibility import serious_violations
from support.listings import site_routes
from support.program import Assay
from support.publisher import CHALLENGE, Publisher
from support.showcase import SERVER, SKILL, fill

# An address for each route that gives a public page.
PAGES = {
    "/request": ["/request"],
    "/": ["/?category=Memory+%26+Knowledge"],
    "/search": ["/search?q=browser"],
    "/compare": ["/compare?ids=aider&ids=rocket"],
    "/categories": ["/categories"],
    "/movers": ["/movers"],
    "/changes": ["/changes"],
    "/agents/{id}": ["/agents/aider", "/agents/rocket", f"/agents/{SERVER}", f"/agents/{SKILL}", "/agents/absent"],
    "/agents/{id}/runs": ["/agents/quill/runs"],
    "/agents/{id}/dispute": ["/agents/aider/dispute"],
    "/mcp-servers": ["/mcp-servers"],
    "/mcp-servers/{id}": [f"/mcp-servers/{SERVER}"],
    "/skills": ["/skills?q=plans"],
    "/skills/archive": ["/skills/archive"],
    "/skills/archive/{number}": ["/skills/archive/1?q=plans"],
    "/reviews": ["/reviews"],
    "/reviews/{id}": ["/reviews/aider"],
    "/reviews/{id}/{version}": [],  # the same template
    "/stats": ["/stats"],
    "/submit": ["/submit"],
    "/publishers": ["/publishers"],
    "/methodology": ["/methodology"],
}


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    return fill(Assay(tmp_path_factory.mktemp("showcase")))


@pytest.fixture(scope="module")
def site(registry):
    registry.set("server.rate_limit", 0)
    with registry.serve("--no-jobs") as served:
        yield served


class Visitor:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector="main"):
        return self.find(selector).text

    @contextlib.contextmanager
    def leaving(self):
        from selenium.webdriver.support.wait import WebDriverWait

        address = self.browser.current_url
        yield
        WebDriverWait(self.browser, 60, 0.05).until(lambda browser: browser.current_url != address)

    def follow(self, words, within="body"):
        with self.leaving():
            self.find(within).find_element("partial link text", words).click()

    def search(self, words):
        box = self.find("header.site input")
        box.clear()
        with self.leaving():
            box.send_keys(words + "\n")

    def resize(self, width, height):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def allow_scripts(self, allowed):
        self.browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not allowed})


@pytest.fixture
def visitor(browser):
    person = Visitor(browser)
    person.resize(1280, 720)
    browser.get_log("browser")
    yield person
    person.allow_scripts(True)
    browser.execute_cdp_cmd("Network.clearBrowserCookies", {})
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_a_reader_without_scripts_goes_from_a_search_to_the_evidence_and_into_chinese(site, visitor, browser):
    visitor.allow_scripts(False)
    browser.get(site.url)
    visitor.search("mem0")
    visitor.follow("Mem0", "table")
    entry = site.get("/v1/entries/mem0").json()
    assert "Not enough is known" in visitor.text("#verdict") and "days ago" in visitor.text("#grounds")
    assert f"{entry['trust']['score']:.1f}" in visitor.text(".figures")
    figures = visitor.find(".figures").rect
    assert figures["y"] + figures["height"] < 720

    visitor.follow("evidence is too old", "#verdict")
    assert f"{entry['signals']['stars']['value']:,}" in visitor.text(":target")
    visitor.follow("The rules", "#trust")
    assert "HVTracker" in visitor.text(":target")
    browser.back()
    visitor.follow("Compare with others")
    with visitor.leaving():
        visitor.find("#add input[type=search]").send_keys("aider\n")
    visitor.follow("Add", "#add")
    assert "Mem0" in visitor.text("thead") and "Aider" in visitor.text("thead")
    visitor.follow("Aider", "thead")
    visitor.find("#trend summary").click()
    assert "26 May 2026 57.7" in visitor.text("#trend table")
    visitor.follow("Read the scorecard")
    assert "Fuzzy search" in visitor.text()

    visitor.follow("MCP servers", "header.site")
    visitor.follow("Caution", ".chips")
    visitor.follow("Wayfarer", "table")
    assert "browser_evaluate" in visitor.text("#tools")

    visitor.follow("繁體中文")
    assert "危險能力" in visitor.text("#rating")
    visitor.search("调试")
    visitor.follow("systematic-debugging", "table")
    assert "lang=" not in browser.current_url and "內容掃描" in visitor.text("#grounds")
    assert "靜態掃描" in visitor.text("#findings")


def test_a_publisher_registers_mends_takes_a_badge_disputes_and_withdraws(registry, site, visitor, browser, tmp_path):
    def run_shown(place, line=-1, status=0):
        """Runs a command just as the guide gives it."""
        browser.get(f"{site.url}/publishers")
        command = visitor.text(f"#{place} pre code").splitlines()[line].split()
        publisher.routes[CHALLENGE] = lambda _: (tmp_path / CHALLENGE[1:]).read_text()
        registry.run(*command[1:], "--webroot", tmp_path, cwd=tmp_path, status=status)

    with Publisher(site) as publisher:
        claims = publisher.listing(pricing_url=f"{publisher.url}/pricing", capabilities=["invoice matching"])
        (tmp_path / "listing.json").write_text(json.dumps(claims))
        run_shown("register")
        registry.run("verify", "ledger-helper")
        visitor.search("ledger helper")
        visitor.follow("Ledger Helper", "table")
        page = browser.current_url
        assert "Correct the URL, or restore the page" in visitor.text("#verification")

        publisher.routes["/pricing"] = site_routes()["/pricing"]
        run_shown("rerun")
        registry.run("verify", "ledger-helper")
        browser.get(page)
        assert "Checks passed" in visitor.text("#grounds") and "Nothing on record stands" in visitor.text("#verdict")

        visitor.follow("Show a badge")
        visitor.find("#badges summary").click()
        visitor.find("#badges .copy button").click()
        badge = re.search(r"/badge/\S+\.svg", visitor.text("#badges .copy code"))[0]
        assert site.get(badge).headers["Content-Type"].startswith("image/svg+xml")

        visitor.follow("Dispute something here")
        visitor.find("input[name=topic]").click()
        visitor.find("textarea").send_keys("The first run caught us in the middle of a move.")
        with visitor.leaving():
            visitor.find("main button").click()
        assert "It has been received" in visitor.text()
        assert serious_violations(browser) == []

        run_shown("withdraw")
        browser.get(page)
        assert visitor.text("h1") == "Not Found"


def test_the_keyboard_skips_to_the_content_and_then_reaches_the_verdicts_reason(site, visitor, browser):
    from selenium.webdriver import ActionChains, Keys

    browser.get(f"{site.url}/agents/rocket")
    browser.switch_to.active_element.send_keys(Keys.TAB)
    assert browser.switch_to.active_element.rect["y"] >= 0
    browser.switch_to.active_element.send_keys(Keys.ENTER)
    ActionChains(browser).send_keys(Keys.TAB, Keys.TAB, Keys.ENTER).perform()
    assert "GHSA-1" in visitor.text("#advisories:target")


def test_every_public_page_is_among_those_checked(site):
    paths = site.get("/openapi.json").json()["paths"]
    pages = {path for path, methods in paths.items() if "Pages" in methods.get("get", {}).get("tags", ())}
    # A dispute's own page has a secret address, which the publisher's journey reaches.
    # A request's has one too.
    assert {path for path in pages if not path.startswith(("/admin", "/disputes/", "/requests/"))} == set(PAGES)


@pytest.mark.parametrize("language, width", [("en", 360), ("zh-Hant", 1280)])
def test_every_page_is_accessible_fits_a_phone_and_obeys_its_security_policy(site, visitor, browser, language, width):
    browser.get(f"{site.url}/stats?lang={language}")
    faults = []
    for address in sum(PAGES.values(), []):
        assert site.get(address).status == (404 if "absent" in address else 200), address
        visitor.resize(width, 720)
        browser.get(site.url + address)
        assert visitor.find("html").get_attribute("lang") == language
        faults += serious_violations(browser)
        visitor.resize(360, 720)
        if visitor.find("html").get_property("scrollWidth") > 360:
            faults.append(f"{address} is wider than a phone")
    faults += [line["message"] for line in browser.get_log("browser") if "/agents/absent" not in line["message"]]
    assert faults == []


def test_pages_of_our_own_words_have_no_english_left_in_chinese(site):
    for address in ("/methodology", "/publishers", "/submit", "/stats", "/agents/mem0", "/agents/quill/runs"):
        page = site.get(f"{address}?lang=zh-Hant").text
        text = re.sub(r"<(code|pre)\b.*?</\1>|<[^>]+>", "|", page, flags=re.DOTALL)
        assert re.findall(r"\b[A-Za-z]+ [a-z]{2,} [a-z]+\b", text) == [], address


@pytest.mark.parametrize("width", [390, 1240])
def test_a_short_chinese_label_stays_on_one_line(site, visitor, browser, width):
    count_lines = """
        return [...document.querySelectorAll(".data td, .data td > span")]
          .filter((cell) => !cell.children.length && /^\\p{Script=Han}{2,5}$/u.test(cell.textContent.trim()))
          .map((cell) => {
            const text = document.createRange();
            text.selectNodeContents(cell);
            return [cell.textContent, text.getClientRects().length];
          });"""
    visitor.resize(width, 720)
    labels = []
    for address in ("/mcp-servers?", "/skills?", "/search?q=plans&"):
        browser.get(f"{site.url}{address}lang=zh-Hant")
        labels += browser.execute_script(count_lines)
    browser.get(f"{site.url}/stats?lang=en")
    assert labels and [text for text, lines in labels if lines > 1] == []
