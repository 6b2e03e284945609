"""Trust, health and grade, against what HVTracker published."""

import csv
import hashlib

from support.program import STARTER_ROSTER

DIMENSIONS = ("activity", "adoption", "transparency", "safety", "identity")
TOOL = {
    "id": "tool", "name": "Tool", "repo": "acme/tool", "observed_at": "2026-05-26T12:00:00Z",
    "pushed_at": "2026-04-26T12:00:00Z", "commits_30d": 10, "stars": 1000, "forks": 100, "license": "MIT",
}
# Of the 69 results that HVTracker published on 26 May 2026, in the form that digest_of() gives them.
PUBLISHED_DIGEST = "a8843dcc6921326c305e3601e930a5321d604a505a3f131e198543883c041582"


def digest_of(results):
    """A result is an id, the trust score, its five parts, the grade and the warnings."""
    return hashlib.sha256("\n".join(sorted(" ".join(map(str, result)) for result in results)).encode()).hexdigest()


def starter_agents(assay):
    assay.run("import", STARTER_ROSTER)
    return {entry["id"]: entry for entry in assay.json("list", "--kind", "agent")["entries"]}


def result_of(entry):
    trust = entry["trust"]
    return [entry["id"], trust["score"], *(trust["breakdown"][name] for name in DIMENSIONS), trust["grade"],
            *(warning["id"] for warning in entry["lifecycle"]["warnings"])]


def test_all_published_results_are_reproduced(each_database):
    agents = starter_agents(each_database)
    assert len(agents) == 69 and digest_of(map(result_of, agents.values())) == PUBLISHED_DIGEST


def test_the_digest_is_that_of_the_published_table_and_health_agrees_too(assay, shared_data):
    with open(shared_data / "agents/expected.csv", newline="") as file:
        table = list(csv.DictReader(file))
    published = [[row["id"], *(float(row[name]) for name in ("trust", *DIMENSIONS)), row["grade"],
                  *row["warnings"].split()] for row in table]
    agents = starter_agents(assay)
    for row, result in zip(table, published):
        assert result_of(agents[row["id"]]) == result
        assert not row["health"] or agents[row["id"]]["health"]["score"] == float(row["health"]), row["id"]
    assert digest_of(published) == PUBLISHED_DIGEST


def test_starter_roster_imports_cleanly(assay):
    done = assay.run("import", STARTER_ROSTER)
    assert done.stderr == ""
    best = assay.json("list", "--limit", 1)["entries"][0]
    assert (best["id"], best["trust"]["score"]) == ("langgraph", 88.8)


def test_unknown_signals_are_null_and_raise_the_ceiling(assay):
    assay.add(TOOL)
    entry = assay.json("show", "tool")
    assert entry["trust"]["breakdown"] == dict(zip(DIMENSIONS, (17.7, 7.2, 8.0, 0.0, 6.0)))
    assert (entry["trust"]["score"], entry["trust"]["ceiling"], entry["health"]["score"]) == (38.9, 87.9, 61.1)
    assert entry["signals"]["scorecard_score"] == dict.fromkeys(("value", "observed_at", "source", "outcome"))


def test_known_zero_counts_for_the_grade_and_closes_the_ceiling(assay):
    assay.add({
        **TOOL, "weekly_downloads": 0, "scorecard_score": 0, "has_provenance": False,
        "signed_commits_ratio": 0, "hn_mentions_30d": 0, "public_actions_30d": 0,
    })
    trust = assay.json("show", "tool")["trust"]
    assert (trust["grade"], trust["score"], trust["ceiling"]) == ("A", 47.9, 47.9)


def test_entry_without_a_repository_has_a_grade_and_no_scores(assay):
    assay.add({"name": "Hosted", "weekly_downloads": 5, "hn_mentions_30d": 1, "public_actions_30d": 2})
    entry = assay.json("show", "hosted")
    assert (entry["trust"]["score"], entry["health"]["score"], entry["trust"]["grade"]) == (None, None, "C")


def test_score_does_not_decay_while_evidence_ages(assay):
    assay.add(TOOL)
    later = assay.json("show", "tool", "--as-of", "2090-01-01")
    assert (later["trust"]["score"], later["lifecycle"]["warnings"]) == (38.9, [])


def test_explain_gives_source_age_points_and_the_best_improvement(assay):
    assay.add(TOOL)
    explained = assay.json("explain", "tool", "--as-of", "2090-05-26T12:00:00Z")
    push = explained["dimensions"][0]["inputs"][0]
    assert (push["source"], push["age_days"], push["points"], push["maximum"]) == ("import", 23376, 12.5, 15)
    assert explained["dimensions"][3]["inputs"][0]["points"] is None
    assert [(each["signal"], each["gain"]) for each in explained["improvements"][:2]] == [
        ("scorecard_score", 22.0), ("weekly_downloads", 8.0),
    ]
    assert "up to +22.0  Publish an OpenSSF Scorecard" in assay.run("explain", "tool").stdout
