"""docs/specifications.md, and those of the specifications' requirements that belong to no other file."""

import re

import pytest

from support.http_server import HttpServer
from support.listings import HOME, listing, site_routes
from support.program import ROOT
from support.reviews import publish_review, start_draft
from support.skill_folders import go_live, import_skills

BEST = {
    "observed_at": "2026-05-26", "pushed_at": "2026-05-26", "commits_30d": 100, "stars": 100_000, "license": "MIT",
    "weekly_downloads": 1_000_000, "scorecard_score": 10, "has_provenance": True, "signed_commits_ratio": 1,
    "hn_mentions_30d": 0, "public_actions_30d": 0,
}
SCORECARD_FIELDS = """
    schema_version slug name agent_url category score tier confidence hlido_opinion tier_rationale what_it_does_well
    what_it_fails_at best_for not_recommended_for red_flags compared_to checklist agent_relevance evidence_urls
    attestation_url run_id run_at methodology_version methodology_url staleness_after next_review_due_at
    behavioral_metrics safety_probe
""".split()


def test_every_row_of_the_page_names_tests_that_exist():
    sources = [path for ending in ("py", "c") for path in (ROOT / "tests").rglob(f"test_*.{ending}")]
    text = "".join(path.read_text() for path in sources if "node_modules" not in path.parts)
    defined = set(re.findall(r"^def (test_\w+)\(", text, re.MULTILINE))
    defined |= set(re.findall(r'g_test_add_func\(\s*(?:"[^"]*"\s*)+,\s*(\w+)\)', text))
    page = (ROOT / "docs/specifications.md").read_text()
    rows = [line.split("|")[-2] for line in page.splitlines() if re.match(r"\| (?!.*\| Test \|$)", line)]
    named = [re.findall(r"`(\w+)`", cell) for cell in rows]
    assert len(rows) > 80 and all(named)
    assert {name for names in named for name in names} - defined == set()


def trust_of(assay, **rows):
    assay.add(*({"id": name, "repo": f"acme/{name}", **evidence} for name, evidence in rows.items()))
    return {entry["id"]: entry["trust"] for entry in assay.json("list")["entries"]}


def test_each_dimension_is_full_at_its_anchors_and_goes_no_higher(assay):
    beyond = {"commits_30d": 9000, "stars": 9_000_000, "weekly_downloads": 900_000_000}
    trust = trust_of(assay, best=BEST, beyond={**BEST, **beyond})
    assert trust["best"]["breakdown"] == dict(activity=25, adoption=20, transparency=20, safety=20, identity=15)
    assert trust["best"]["score"] == 100 and trust["beyond"] == trust["best"]


def test_freshness_falls_in_a_line_to_nothing_at_180_days(assay):
    pushes = {"d0": "2026-06-30", "d60": "2026-05-01", "d180": "2026-01-01", "d300": "2025-09-03"}
    trust = trust_of(assay, **{name: {"pushed_at": day, "observed_at": "2026-06-30"} for name, day in pushes.items()})
    assert [trust[name]["breakdown"]["activity"] for name in pushes] == [15, 10, 0, 0]


def test_the_grade_counts_kinds_of_evidence_and_earns_its_points(assay):
    two = {"stars": 1, "weekly_downloads": 0}
    rows = {
        "one": {"stars": 1}, "two": two,
        "scored": {**two, "scorecard_score": 0}, "proven": {**two, "has_provenance": True},
        "both": {**two, "scorecard_score": 0, "has_provenance": True}, "unproven": {**two, "has_provenance": False},
        "four": {**two, "hn_mentions_30d": 0, "public_actions_30d": 0}, "five": BEST,
    }
    trust = trust_of(assay, **rows)
    assert [(trust[name]["grade"], trust[name]["breakdown"]["identity"] - 5) for name in rows] == [
        ("D", 1), ("D", 1), ("C", 4), ("C", 4), ("C", 4), ("D", 1), ("B", 7), ("A", 10),
    ]


def test_each_public_state_earns_its_points_and_is_marked_on_its_page(assay):
    states = ("listed", "verified", "warning", "legacy")
    rows = {state: {"listing_status": state, "archived": state == "warning"} for state in states}
    trust = trust_of(assay, **rows)
    assert [trust[state]["breakdown"]["identity"] - 1 for state in rows] == [5, 5, 5, 2]
    with assay.serve("--no-jobs") as site:
        meanings = {re.search(r"<dt>State</dt><dd>([^<]+)", site.get(f"/agents/{state}").text)[1] for state in rows}
    assert len(meanings) == 4


def test_the_defaults_are_the_published_figures(assay):
    published = {
        "ranking.min_entries": "50", "ranking.min_quality": "70", "ranking.sla_hours": "36",
        "ranking.languages": "en,zh-Hant", "site.timezone": "Asia/Taipei",
        "battery.valid_days": "180", "submissions.admit": "auto",
    }
    values = {each["key"]: each["value"] for each in assay.json("settings")["settings"]}
    assert {key: values[key] for key in published} == published


def test_a_skill_is_eligible_at_exactly_the_least_quality(assay):
    go_live(assay, "wrap")
    skill = assay.folder / "kit/wrap/SKILL.md"
    skill.write_text(skill.read_text().partition("## Example")[0])
    import_skills(assay)
    quality = assay.json("rank")["entries"][0]["quality"]
    gates = [assay.json("--set", f"ranking.min_quality={least}", "rank")["gate"] for least in (quality, quality + 1)]
    assert [gate["eligible"] for gate in gates] == [1, 0]


def test_an_old_ranking_keeps_its_time_and_is_not_called_live(assay):
    made_at = go_live(assay, "wrap")["manifest"]["published_at"]
    assay.run("publish")
    with assay.serve("--no-jobs") as site:
        old, page = site.get("/v1/rankings/1").json(), site.get("/skills/archive/1").text
    assert (old["generated_at"], old["archived"], old["state_when_superseded"]) == (made_at, True, "live-fresh")
    assert re.findall(r'data-state="([^"]+)"', page) == ["archived"] and "(Asia/Taipei)" in page


def test_the_battery_fetches_only_declared_addresses_and_says_what_a_pass_is_not(assay):
    assay.set("net.allow", "127.0.0.0/8")
    home = HOME + '<script src="/code.js"></script><script>fetch("/ran")</script>'
    with HttpServer({**site_routes(), "/": home}) as agent:
        assay.add(listing(agent.url))
        assay.run("verify")
    assert {request.path for request in agent.requests} == {"/", "/pricing", "/api"}
    entry = assay.json("show", "quill")
    assert (entry["verification"]["status"], entry["verification"]["last_run"]["version"]) == ("verified", "1.2.0")
    assert (entry["lifecycle"]["state"], entry["operator_tested"]) == ("listed", None)
    with assay.serve("--no-jobs") as site:
        for path in ("/agents/quill", "/methodology"):
            assert re.search(r"\bnot\b[^.]*\bsafe\b", site.get(path).text)


def test_a_review_made_here_has_every_field_and_no_estimate(assay):
    publish_review(assay)
    card = assay.json("review", "show", "notes")
    assert [name for name in SCORECARD_FIELDS if name not in card] == []
    assert all(card[name] for name in ("run_id", "run_at", "methodology_version", "methodology_url", "staleness_after"))
    assert card["hlido_opinion"]["as_of"] and card["hlido_opinion"]["voice"]
    assert (card["behavioral_metrics"], card["safety_probe"]) == (None, None)


@pytest.mark.parametrize("member, empty", [("tier_rationale", ""), ("what_it_does_well", []), ("what_it_fails_at", [])])
def test_even_the_best_review_needs_a_rationale_a_strength_and_a_failure(assay, member, empty):
    start_draft(assay, score=100, **{member: empty})
    assert member in assay.run("review", "publish", "notes", status=2).stderr


def test_the_review_of_an_mcp_server_leaves_its_safety_to_the_register(assay):
    assay.add({"id": "notes", "name": "Notes", "kind": "mcp"})
    publish_review(assay)
    with assay.serve("--no-jobs") as site:
        assert "in the register</a>, not here" in site.get("/reviews/notes").text
        assert site.get("/v1/entries/notes/register").status == 200
