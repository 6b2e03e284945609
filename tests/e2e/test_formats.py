"""What earlier versions stored opens whole, and what a later one stored is left alone."""

import contextlib
import json
import shutil
import sqlite3

import pytest

from support.furnished import answers
from support.program import BUILD, ROOT, Assay

SAMPLES = sorted(path.parent for path in (ROOT / "tests" / "formats").glob("*/expected.json"))
WORDING = ("summary", "message", "lines")
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)


def as_far_as(known, answer):
    """The answer, without the members that were added after `known` was given, and with the old wording."""
    if isinstance(known, dict) and isinstance(answer, dict):
        return {
            name: known[name] if name in WORDING else as_far_as(known[name], value)
            for name, value in answer.items() if name in known
        }
    if isinstance(known, list) and isinstance(answer, list) and len(known) == len(answer):
        return list(map(as_far_as, known, answer))
    return answer


def expect_whole(assay, sample):
    expected = json.loads((sample / "expected.json").read_text())
    given = answers(assay, expected["made_at"])
    # The order of a search is its own, and was once that of trust.
    for found in (given, expected["answers"]):
        found["search acme"]["entries"].sort(key=lambda entry: entry["id"])
    assert as_far_as(expected["answers"], given) == expected["answers"]
    audit = assay.json("audit", "--key", sample / "public-key.pem")
    count = expected.get("publications", 2)
    assert (audit["publications"], audit["not_recomputed"]) == (count, 0) and audit["recomputed"] >= 8
    for target, verdict in expected.get("decided", {}).items():
        assert assay.json("lookup", target, status=None)["verdict"] == verdict
    assert [entry["id"] for entry in assay.json("search", "發票")["entries"]] == ["ledger"]
    assert [entry["id"] for entry in assay.json("search", "previous instructions")["entries"]] == ["clock"]

    new_key = assay.folder / "new-key.pem"
    new_key.write_text(assay.run("attestation", "rotate", "--lost").stdout)
    assay.add({"name": "Newcomer"})
    assay.run("publish")
    later = assay.json("audit", "--key", sample / "public-key.pem", "--key", new_key)
    assert (later["publications"], later["not_recomputed"]) == (count + 1, 0)
    assert later["recomputed"] > audit["recomputed"]


def test_the_samples_hold_no_private_key():
    files = [path for sample in SAMPLES for path in sample.rglob("*") if path.is_file()]
    assert files and not any(b"PRIVATE KEY" in path.read_bytes() for path in files)


@each_sample
def test_an_earlier_data_folder_opens_whole(sample, assay):
    shutil.copytree(sample / "data", assay.data)
    expect_whole(assay, sample)


def test_events_that_were_stored_without_a_code_read_in_both_languages(assay):
    shutil.copytree(ROOT / "tests/formats/0.1.0/data", assay.data)
    with assay.serve("--no-jobs") as site:
        english, chinese = site.get("/changes").text, site.get("/changes?lang=zh-Hant").text
    assert "Trust fell from 58.8 to 49.6" in english and "tier changed from Clear to Dangerous" in english
    assert "信任分數從 58.8 降至 49.6" in chinese and "changed from" not in chinese
    assert not any("summary_parts" in event for event in assay.json("events")["events"])
    assay.run("rebuild")
    parts = {event["kind"]: event["summary_parts"] for event in assay.json("events")["events"]}
    assert parts["tools_changed"] == {"code": "tools_differ", "values": [0, 0, 1]}


@each_sample
def test_an_earlier_backup_is_restored_whole(sample, postgres, tmp_path):
    assay = Assay(tmp_path, postgres.new_database())
    assert assay.json("restore", sample / "registry.backup")["has_key"] is False
    expect_whole(assay, sample)


class NextRelease(Assay):
    """The same program with a new version of the trust score."""

    def command(self, *words):
        return [str(BUILD / "tests" / "unit" / "next-release"), *super().command(*words)[1:]]


def test_a_new_method_leaves_earlier_publications_recomputable(assay):
    sample, later = SAMPLES[0], NextRelease(assay.folder)
    shutil.copytree(sample / "data", assay.data)
    keys = ["--key", sample / "public-key.pem"]
    before = assay.json("audit", *keys)
    entry = next(entry for entry in assay.json("list")["entries"] if entry["trust"]["score"])
    explained = assay.json("diff", entry["id"], 1, 2)

    later.run("rebuild")
    assert later.json("show", entry["id"])["trust"]["score"] != entry["trust"]["score"]
    assert later.json("audit", *keys) == before and before["not_recomputed"] == 0
    again = later.json("diff", entry["id"], 1, 2)
    assert explained["inputs"] and all(again[part] == explained[part] for part in ("from", "to", "change", "inputs"))

    (assay.folder / "new-key.pem").write_text(later.run("attestation", "rotate", "--lost").stdout)
    keys += ["--key", assay.folder / "new-key.pem"]
    later.run("publish")
    after = later.json("audit", *keys)
    assert (after["publications"], after["not_recomputed"]) == (before["publications"] + 1, 0)

    assay.run("rebuild")
    older = assay.json("audit", *keys)
    assert (older["recomputed"], older["not_recomputed"]) == (
        before["recomputed"], after["recomputed"] - before["recomputed"])


@each_sample
def test_an_earlier_lock_and_attestation_still_hold(sample, assay):
    project = shutil.copytree(sample / "project", assay.folder / "project")
    assert {item["pin"] for item in assay.json("gate", project, "--lock-only")["items"]} == {"unchanged"}
    (project / "skills" / "tidy" / "more.md").write_text("Something new")
    assay.run("gate", project, "--lock-only", status=1)

    made_at = json.loads((sample / "expected.json").read_text())["made_at"]
    words = ("attestation", "verify", sample / "review.dsse.json", "--key", sample / "public-key.pem")
    assert assay.json(*words, "--as-of", made_at)["valid"]


@pytest.mark.parametrize("has_crashed", [False, True])
def test_a_newer_data_folder_is_refused_byte_for_byte(has_crashed, tmp_path):
    newer, assay = Assay(tmp_path / "newer"), Assay(tmp_path / "50% of?it")
    newer.add({"name": "Alpha"})
    newer.run("backup", tmp_path / "backup")
    (newer.data / "assay.ini").unlink()
    with contextlib.closing(sqlite3.connect(newer.data / "assay.db")) as database:
        with database:
            database.execute("INSERT INTO migrations VALUES ('9999-future')")
        if has_crashed:
            shutil.copytree(newer.data, assay.data)
    if not has_crashed:
        shutil.copytree(newer.data, assay.data)

    before = {path.name: path.read_bytes() for path in assay.data.iterdir()}
    assert ("assay.db-wal" in before) == has_crashed
    for words in (
        ["list"], ["publish"], ["serve", "--listen", "127.0.0.1:0"],
        ["restore", tmp_path / "backup"], ["backup", tmp_path / "other"],
    ):
        assert "newer version" in assay.run(*words, status=3).stderr
    assert {path.name: path.read_bytes() for path in assay.data.iterdir()} == before
