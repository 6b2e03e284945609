"""`assay audit`, inside and outside a registry, and `assay diff`."""

import json
import shutil
import sqlite3

import pytest

from support.program import Assay


def tool(name, stars, day, **more):
    return {"repo": f"acme/{name}", "stars": stars, "observed_at": f"2026-05-{day}", **more}


def live_a_little(assay):
    """Three publications, across a retraction, a hiding and a change of key."""
    assay.add(tool("one", 10, 20), tool("two", 20, 20), tool("three", 30, 20))
    assay.run("state", "two", "delisted", "--reason", "a mistake")
    assay.run("publish")
    (assay.folder / "first.pem").write_text(assay.run("attestation", "key").stdout)
    assay.run("retract", 7, "--reason", "wrong entry")
    assay.add(tool("one", 1000, 21, license="MIT"))
    assay.run("publish")
    assay.run("attestation", "rotate")
    assay.run("hide", "three", "--reason", "asked")
    assay.run("publish")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    assay = Assay(tmp_path_factory.mktemp("audited"))
    live_a_little(assay)
    assay.run("export", assay.folder / "site")
    return assay


@pytest.fixture
def copy(original, assay):
    shutil.copytree(original.data, assay.data)
    return assay


def test_untouched_registry_passes(each_database):
    live_a_little(each_database)
    each_database.add(tool("four", 1, 22))
    assert each_database.json("audit") == {
        "passed": True, "altered": None, "publications": 3, "recomputed": 4, "not_recomputed": 0, "unsigned_rows": 2,
    }


@pytest.mark.parametrize("edit, named", [
    ("UPDATE record SET body = replace(body, '\"stars\":10}', '\"stars\":99}')",
     "publication 1, entry 'one': its evidence"),
    ("UPDATE record SET actor = 'someone else' WHERE number = 7", "publication 1: rows 1 to 7"),
    ("DELETE FROM record WHERE number = 8", "entry 'two'"),
    ("UPDATE published_entries SET document = replace(document, 'acme', 'evil')",
     "publication 1, entry 'one': its document"),
    ("UPDATE published_entries SET delta = x'00' WHERE publication = 2", "publication 2, entry 'one': its document"),
    ("INSERT INTO published_entries VALUES ('ghost', 2, 'ab', 2, NULL, '{}')", "publication 2: its entries"),
    ("UPDATE publications SET manifest = replace(manifest, '\"position\":7', '\"position\":6')",
     "publication 1: its manifest"),
    ("DELETE FROM publications WHERE number = 2", "publication 2: it is missing"),
    ("UPDATE entries SET trust_order = 0 WHERE id = 'two'", "entry 'two': what is served"),
    ("INSERT INTO blobs VALUES ('ab', x'00')", "the body kept as ab"),
])
def test_first_alteration_is_named(copy, edit, named):
    with sqlite3.connect(copy.data / "assay.db") as database:
        for (trigger,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            database.execute(f"DROP TRIGGER {trigger}")
        assert database.execute(edit).rowcount > 0
    assert named in copy.json("audit", status=1)["altered"]


def test_chain_signed_by_another_key_fails(copy):
    (copy.data / "signing.key").unlink()
    assert "--key" in copy.run("audit", status=3).stderr
    copy.run("attestation", "rotate", "--lost")
    copy.run("publish")
    assert "publication 1: it is not signed by a trusted key" in copy.run("audit", status=1).stdout


def test_outsider_audits_an_export_with_the_first_key_alone(original, assay):
    result = assay.json("audit", original.folder / "site", "--key", original.folder / "first.pem")
    assert (result["passed"], result["recomputed"], result["not_recomputed"]) == (True, 2, 0)
    assert "--key" in assay.run("audit", original.folder / "site", status=2).stderr
    assert not assay.data.exists()


@pytest.mark.parametrize("alter, named", [
    (lambda export: export["entries"][0]["document"]["trust"].update(score=99), "entry 'one'"),
    (lambda export: export["entries"].pop(), "its entries are not the ones"),
    (lambda export: export["publications"].pop(0), "publication 1: it is missing"),
    (lambda export: export["publications"][1]["manifest"].update(position=1), "publication 2: its manifest"),
    (lambda export: export["signers"][0].update(rotations=[]), "publication 3: it is not signed"),
])
def test_outsider_notices_an_altered_export(original, assay, alter, named):
    export = json.loads((original.folder / "site/data/publications.json").read_text())
    alter(export)
    path = assay.folder / "publications.json"
    path.write_text(json.dumps(export))
    assert named in assay.json("audit", path, "--key", original.folder / "first.pem", status=1)["altered"]


@pytest.mark.parametrize("name", ["latest.json", "agents/one.json"])
def test_outsider_notices_an_altered_score_in_the_data_files(original, assay, name):
    site, key = shutil.copytree(original.folder / "site", assay.folder / "site"), original.folder / "first.pem"
    path, latest = site / "data" / name, site / "data/latest.json"
    path.write_text(path.read_text().replace('"trust_score":21.2', '"trust_score":91.2'))
    assert "entry 'one': its trust_score" in assay.json("audit", site, "--key", key, status=1)["altered"]
    latest.write_text(latest.read_text().replace('"position":', '"position":9'))
    assert assay.json("audit", site, "--key", key)["unsigned_scores"] == 1


def test_diff_says_which_inputs_moved_the_score(original):
    change = original.json("diff", "one", 1, 2)
    assert (change["from"]["trust"], change["to"]["trust"], change["change"]) == (8.5, 21.2, 12.7)
    assert [(each["label"], each["from"], each["to"], each["change"]) for each in change["inputs"]] == [
        ("Licence", "unknown", "MIT", 8.0), ("Stars", "10", "1,000", 4.7),
    ]
    assert [row["row"] for row in change["rows"]] == [9]
    assert "Nothing was recorded" in original.run("diff", "one").stdout
    assert "not public" in original.run("diff", "two", 1).stdout
    assert "no publication 9" in original.run("diff", "one", 1, 9, status=2).stderr


def test_outsider_audits_the_ranking_too(assay):
    skill = assay.folder / "notes"
    skill.mkdir()
    (skill / "SKILL.md").write_text("---\nname: notes\ndescription: Takes notes when you ask for them.\n---\n# Notes\n")
    for key, value in {"min_entries": 1, "min_quality": 0, "languages": "en"}.items():
        assay.set(f"ranking.{key}", value)
    assay.run("import", skill, "--repo", "acme/skills")
    assay.run("publish")
    site, key = assay.folder / "site", assay.folder / "key.pem"
    assay.run("export", site)
    key.write_text(assay.run("attestation", "key").stdout)
    assay.run("audit")
    assay.run("audit", site, "--key", key)

    ranking = site / "data/ranking.json"
    ranking.write_text(ranking.read_text().replace('"heat":', '"heat":1'))
    assert "ranking" in assay.json("audit", site, "--key", key, status=1)["altered"]
