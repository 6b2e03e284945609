"""Pages for readers speak in sentences, and in the reader's language."""

import html
import re

from support.program import ROOT

# These explain the rules, or tell a publisher what to type.
MANUALS = ("/admin", "/methodology", "/publishers", "/submit")
RULE_IDS = {name for file in (ROOT / "resources/scan").glob("*.rules")
            for name in re.findall(r"^\[(?:rule )?([a-z]+(?:-[a-z]+)+)\]", file.read_text(), re.MULTILINE)}
FOR_PROGRAMS = re.compile(
    r"\bassay (?:import|inspect|collect|rank|review|skills|publish|verify)\b"
    r"|\b(?:live-(?:fresh|stale)|snapshot-offline)\b"
    r"|\b(?:Moved from|State set to|Added as|Warning \d\.\d)|\b(?:npm_downloads|depsdev|npm_package|not_mcp)\b")


def readers_pages(tour):
    for visit in tour.visits:
        if visit.media_type == "text/html" and visit.response.status == 200 and not visit.address.startswith(MANUALS):
            yield visit, html.unescape(re.sub(r"<pre\b.*?</pre>|<[^>]+>", "|", visit.response.text, flags=re.DOTALL))


def test_no_page_shows_an_operators_command_a_rules_id_or_a_states_name(tour):
    assert len(RULE_IDS) > 30
    assert {
        f"{visit}: {found}" for visit, text in readers_pages(tour)
        for found in FOR_PROGRAMS.findall(text) + list(RULE_IDS & set(re.findall(r"[a-z-]+", text)))
    } == set()


def test_change_lines_and_run_summaries_are_all_in_chinese(tour):
    parts = re.compile(r'<section class="card" id="(?:history|verification|run-\d+)">.*?</section>'
                       r'|<table class="data board listing log">.*?</table>', re.DOTALL)
    lines = [line for visit, _ in readers_pages(tour) if 'lang="zh-Hant"' in visit.response.text[:50]
             for part in parts.findall(visit.response.text)
             for line in re.split(r"<code\b.*?</code>|<a class=.name.*?</a>|<[^>]+>", part)]
    assert len(lines) > 100
    assert {line for line in lines if re.search(r"\b[A-Za-z]+ [a-z]{2,} [a-z]+\b", line)} == set()
