"""What an entry's page answers, and the language that pages are in."""

import html
import re

import pytest

from support.skill_folders import go_live
from support.verdicts import POISONED, ROCKET, rate, write_policy

CHINESE = {"Accept-Language": "zh-TW,zh;q=0.9,en;q=0.8"}


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def section(page, name):
    return re.search(rf'<section [^>]*id="{name}".*?</section>', page, re.DOTALL)[0]


def answer(site, entry_id):
    """The tone, verdict and words of the page's answer. Every link within the page must lead somewhere."""
    page = site.get(f"/agents/{entry_id}").text
    assert set(re.findall(r'href="#([^"]*)"', page)) <= set(re.findall(r' id="([^"]+)"', page))
    found = section(page, "verdict")
    return *re.search(r'class="verdict (\w+)".*?data-verdict="(\w*)"', found).groups(), words(found)


def test_the_page_gives_the_look_ups_verdict_and_a_lack_of_evidence_looks_neutral(assay):
    assay.add(
        ROCKET, {"name": "Shelved", "repo": "a/shelved", "archived": True}, {"name": "Bare"},
        {"name": "Unread", "kind": "mcp"}, {"name": "Poisoned", "kind": "mcp"}, {"name": "Unscanned", "kind": "skill"},
        {"name": "Thin", "repo": "a/thin", "stars": 3},
    )
    rate(assay, "poisoned", POISONED)
    expected = {
        "rocket": ("good", "allow"), "shelved": ("warn", "review"), "poisoned": ("bad", "deny"),
        "bare": ("unknown", "review"), "unread": ("unknown", "review"), "unscanned": ("unknown", "review"),
        "thin": ("unknown", "review"),
    }
    with assay.serve("--no-jobs") as site:
        for entry_id, look in expected.items():
            tone, verdict, text = answer(site, entry_id)
            ruling = site.get(f"/v1/lookup?target=id:{entry_id}").json()
            assert (tone, verdict) == look and verdict == ruling["verdict"]
            assert all(reason["message"].removesuffix(f": {reason.get('about')}") in text
                       for reason in ruling["reasons"])
        assert "Nothing is known of: Advisories Automated checks Review" in answer(site, "rocket")[2]
        for entry_id in ("bare", "unread", "unscanned"):
            assert not re.search(r'class="tag (good|warn|bad)', site.get(f"/agents/{entry_id}").text)


def test_the_page_follows_the_operators_policy_and_keeps_a_waivers_notes_private(assay):
    assay.add(ROCKET)
    with assay.serve("--no-jobs") as site:
        assert answer(site, "rocket")[:2] == ("good", "allow")
        write_policy(assay, "min_grade = A")
        assert answer(site, "rocket")[:2] == ("bad", "deny")
        write_policy(assay, "min_grade = A\n[waiver rocket]\nowner = Wren\nreason = Private note\nexpires = 2099-01-01")
        tone, _, text = answer(site, "rocket")
        assert tone == "good" and "Waived through 1 January 2099" in text
        assert "Wren" not in text and "Private note" not in text
        write_policy(assay, "min_grade = Z")
        assert answer(site, "rocket")[:2] == ("unknown", "")


def test_the_chart_has_a_point_for_each_day_placed_by_time_and_the_same_in_a_table(assay):
    scores = {}
    for time, stars in (("01T01", 10), ("01T02", 100), ("02T01", 1000), ("05T01", 90000)):
        assay.add({"name": "Rocket", "repo": "a/b", "observed_at": f"2026-03-{time}:00:00Z", "stars": stars})
        scores[int(time[:2])] = assay.json("show", "rocket")["trust"]["score"]
    assay.add({"id": "new", "name": "New", "repo": "a/new", "stars": 5})
    with assay.serve("--no-jobs") as site:
        trend = section(site.get("/agents/rocket").text, "trend")
        assert "<svg" not in section(site.get("/agents/new").text, "trend")
    dots = re.findall(r"M(\d+) ([\d.]+)h0", trend)
    assert [int(x) for x, _ in dots] == [0, round(1000 * 23 / 95), 1000]
    assert [100 - float(y) for _, y in dots] == pytest.approx(list(scores.values()))
    assert all(f"{day} March 2026 {score:.1f}" in words(trend) for day, score in scores.items())
    assert f"from {scores[1]:.1f} on 1 March 2026 to {scores[5]:.1f} on 5 March 2026" in trend


def test_the_language_follows_the_browser_until_the_reader_chooses(assay):
    assay.add({**ROCKET, "name": "Search"})
    with assay.serve("--no-jobs") as site:
        english, chinese = site.get("/agents/rocket"), site.get("/agents/rocket", CHINESE)
        assert '<html lang="en">' in english.text and "machine-translated" not in english.text
        assert '<html lang="zh-Hant">' in chinese.text and "機器翻譯" in chinese.text and "<title>Search ·" in chinese.text
        assert "Accept-Language" in chinese.headers["Vary"] and "Cookie" in chinese.headers["Vary"]
        assert "Set-Cookie" not in chinese.headers and "Set-Cookie" not in site.get("/?lang=zh-Hant;x=y").headers

        switch = re.search(r'class="language" href="([^"]+)"', site.get("/mcp-servers?q=a%26b", CHINESE).text)[1]
        assert html.unescape(switch) == "/mcp-servers?q=a%26b&lang=en"
        cookie = site.get(html.unescape(switch), CHINESE).headers["Set-Cookie"].split(";")[0]
        assert '<html lang="en">' in site.get("/agents/rocket", {**CHINESE, "Cookie": cookie}).text
        assert "找不到網頁" in site.get("/agents/absent", CHINESE).text
        assert site.get("/v1/entries/rocket", CHINESE).json() == site.get("/v1/entries/rocket").json()


def test_an_export_has_both_languages_and_its_links_keep_to_theirs(assay):
    assay.add(ROCKET)
    folder = assay.folder / "site"
    assay.run("export", folder)
    page = folder / "zh-Hant/agents/rocket/index.html"
    assert "我可以用它嗎" in page.read_text()
    targets = {(page.parent / link).resolve() for link in re.findall(r'href="(\.[^"#]*/)["#]', page.read_text())}
    assert {target for target in targets if not target.is_relative_to(folder / "zh-Hant")} == {folder / "agents/rocket"}
    assert len(targets) > 5 and all((target / "index.html").is_file() for target in targets)


def test_long_lists_of_skills_and_servers_come_in_small_pages(assay):
    names = [f"skill-{number}" for number in range(55)]
    go_live(assay, *names)
    assay.add(*({"name": name.replace("skill", "server"), "kind": "mcp", "description": "長" * 1000} for name in names))
    with assay.serve("--no-jobs") as site:
        for address in ("/skills", "/skills/archive/1?q=skill", "/mcp-servers"):
            first = site.get(address).text
            second = site.get(html.unescape(re.search(r'href="([^"]+)" rel="next"', first)[1])).text
            listed = re.findall(r'class="name" href="([^"]+)"', first + second)
            assert len(listed) == len(set(listed)) == len(names) and 'rel="next"' not in second
            assert len(first.encode()) < 100_000
