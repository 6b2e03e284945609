"""The CSV export, which is also a roster."""

import csv
import io
import random

from support.collecting import add_everything, point_at
from support.program import Assay
from support.publisher import Publisher, allow_local_proofs
from support.upstreams import Upstreams

PIECES = [*"=+-@＝'\";,|[{ \t\n\x1b\x9b\u202e_x代a", "_x001B_", "_x005F", "_x0041_"]
CLAIMS = ["id", "kind", "name", "description", "category", "capabilities", "npm_package", "repo", "fingerprints"]


def awkward_rows(count):
    draw = random.Random(9)

    def text():
        return "".join(draw.choices(PIECES, k=draw.randint(1, 8))) + "z"

    return [
        {"id": f"e{number}", "name": text(), "description": text(), "category": text(), "capabilities": [text(), "b"]}
        for number in range(count)
    ]


def export(assay, *options):
    return assay.run("list", "--csv", *options).stdout


def read_back(assay, text):
    done = assay.run("import", "-", stdin=text)
    assert "warning" not in done.stderr


def test_no_cell_opens_a_formula_whichever_separator_a_spreadsheet_assumes(assay):
    assay.add(*awkward_rows(200), {"name": "=1+1", "npm_package": "@acme/kit"})
    text = export(assay)
    for separator in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@＝"))] == []
    assert "'=1+1" in text and "'@acme/kit" in text and not set(text) & set("\x1b\x9b\u202e")


def test_a_fresh_registry_reads_back_the_same_claims_states_and_scores(assay, tmp_path):
    assay.add(*awkward_rows(200), {
        "name": "Old", "repo": "acme/old", "stars": 0, "pushed_at": "2024-01-01", "observed_at": "2025-06-01",
        "license": "NONE", "signed_commits_ratio": 0.07, "archived": False, "fingerprints": "by old",
        "npm_package": "@a/b",
    })
    assay.run("state", "e1", "legacy", "--reason", "Quiet")
    assay.run("hide", "e2", "--reason", "Asked")
    (tmp_path / "other").mkdir()
    other = Assay(tmp_path / "other")
    read_back(other, export(assay, "--all"))

    def facts(registry):
        return [
            [*(entry[name] for name in CLAIMS), entry["trust"], entry["lifecycle"]["state"]]
            for entry in registry.json("list")["entries"]
        ]

    assert facts(other) == facts(assay) and export(other) == export(assay)


def test_importing_a_registrys_own_export_changes_nothing(assay):
    with Upstreams() as up:
        point_at(allow_local_proofs(assay), up)
        add_everything(assay, up)
        assay.run("collect")
    assay.add(*awkward_rows(20), {"name": "Mixed", "repo": "acme/mixed", "stars": 5, "observed_at": "2026-01-01"})
    assay.add({"name": "Mixed", "repo": "acme/mixed", "license": "NONE", "observed_at": "2026-02-01"})
    assay.run("state", "e1", "verified", "--reason", "Checked")
    assay.run("hide", "e2", "--reason", "Asked")
    with assay.serve("--no-jobs") as site, Publisher(site) as publisher:
        assert publisher.submit(repo="Acme/Rocket").status == 201
    counts = assay.json("import", "-", stdin=export(assay, "--all"))
    assert [counts[name] for name in ("added", "updated", "unchanged")] == [0, 0, 23]


def test_the_route_gives_the_commands_file_and_takes_the_lists_filters(assay):
    assay.add({"name": "代理", "repo": "acme/unmeasured"}, {"name": "Clock", "kind": "mcp"})
    with assay.serve("--no-jobs") as site:
        whole = site.get("/data/entries.csv")
        marked = site.get("/data/entries.csv?kind=agent&bom=true").body
        assert site.get("/data/entries.csv?kind=robot").status == 400
    assert whole.text.replace("\r\n", "\n") == export(assay) and whole.headers.get_content_type() == "text/csv"
    (row,) = csv.DictReader(io.StringIO(marked.decode("utf-8-sig")))
    assert marked.startswith(b"\xef\xbb\xbf") and (row["name"], row["stars"], row["trust_score"]) == ("代理", "", "")
    assert "either" in assay.run("list", "--csv", "--json", status=2).stderr
