"""After any history, importing a registry's own export changes nothing. The histories are random, from fixed seeds."""

import json
import random

import pytest

from support.pages import days_ago
from support.program import Assay

COUNT = 80
PIECES = [*"=+-@'\";,|[{ \t\n\\代é0", "null", "N/A", "1e5", "true", "_x0041_"]


def random_row(draw, number, days):
    def text():
        return "".join(draw.choices(PIECES, k=draw.randint(1, 5))) + "z"

    optional = {
        "name": text(), "description": text(), "category": text(), "capabilities": [text(), text()],
        "homepage": f"https://e{number}.example/a,b?c={days}", "npm_package": f"@acme/kit-{number}",
        "stars": draw.choice([0, 1, 1234, 10 ** 9]), "forks": draw.randint(0, 999), "commits_30d": draw.randint(0, 200),
        "pushed_at": days_ago(days + draw.uniform(0, 400)), "license": draw.choice(["MIT", "NONE", "NOASSERTION"]),
        "archived": draw.random() < 0.2, "weekly_downloads": draw.randint(0, 10 ** 7),
        "has_provenance": draw.random() < 0.5,
        "scorecard_score": draw.randint(0, 100) / 10, "signed_commits_ratio": draw.choice([0, 1, 1e-7, draw.random()]),
        "hn_mentions_30d": draw.randint(0, 9), "listing_status": draw.choice(["listed", "verified", "legacy"]),
    }
    row = {name: value for name, value in optional.items() if draw.random() < 0.5}
    owner = "heir" if draw.random() < 0.05 else "acme"
    source = {"repo": f"{owner}/e{number}"} if number % 8 else {"name": f"Entry {number}"}
    kind = "agent" if number % 5 else "mcp"
    return {"id": f"e{number}", "kind": kind, "observed_at": days_ago(days), **row, **source}


@pytest.fixture(scope="module", params=[1, 2])
def registry(request, tmp_path_factory):
    draw = random.Random(request.param)
    assay = Assay(tmp_path_factory.mktemp("history"))
    for days in (90, 20, 50, 1):
        rows = [random_row(draw, number, days) for number in range(COUNT) if draw.random() < 0.6]
        assay.run("import", "-", "--credit", f"Survey {days}", stdin=json.dumps(rows))
        for row in draw.sample(rows, 3):
            assay.run("state", row["id"], draw.choice(["listed", "verified", "legacy"]), "--reason", "r", status=None)
    return assay


@pytest.fixture(scope="module", params=["/data/entries.csv", "/data/latest.json"])
def export(request, registry):
    with registry.serve("--no-jobs") as site:
        return site.get(request.param).text


def test_importing_its_own_export_changes_nothing(registry, export):
    before = registry.json("list")["entries"]
    counts = registry.json("import", "-", stdin=export)
    assert registry.json("list")["entries"] == before
    assert (counts["added"], counts["updated"]) == (0, 0) and counts["unchanged"] > COUNT / 2


def test_another_registry_reads_the_same_facts_and_scores_from_an_export(registry, export, assay):
    def facts(entry):
        return [entry["name"], entry["description"], entry["category"], entry["repo"], entry["lifecycle"]["state"],
                {name: signal["value"] for name, signal in entry["signals"].items()}, entry["trust"], entry["health"]]

    assay.run("import", "-", stdin=export)
    copies = {entry["id"]: facts(entry) for entry in assay.json("list")["entries"]}
    originals = {entry["id"]: facts(entry) for entry in registry.json("list")["entries"]}
    assert len(copies) > COUNT / 2 and copies == {name: originals[name] for name in copies}
