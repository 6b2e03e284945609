"""The audit notices any damaged page, and a rebuild repairs whatever the record can."""

import contextlib
import shutil
import sqlite3

import pytest

from support import furnished, reviews
from support.company import Reporter
from support.postgres import Postgres
from support.program import ROOT, Assay

PAGE_BYTES = 8192
QUESTIONS = [["lookup", "npm:@acme/clock"], ["search", "quoted"], ["list", "--all"], ["events"]]
DERIVED = ["entry_keys", "entries", "entry_words_data", "entry_words_config", "events", "score_points", "entry_tallies"]
INDEXES = ["entry_keys_by_entry", "entries_by_evidence", "record_by_entry", "sqlite_autoindex_published_entries_1"]


def answers(assay):
    return [assay.run("--json", *words, "--as-of", "2099-01-01", status=None).stdout for words in QUESTIONS]


def finds_by_key(assay):
    return assay.json("lookup", "npm:@acme/clock", status=None)["id"] == "clock"


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    assay = Assay(tmp_path_factory.mktemp("sound"))
    furnished.furnish(assay)
    assay.run("backup", assay.folder / "backup")
    assay.answers = answers(assay)
    return assay


@pytest.fixture
def copy(sound, assay):
    shutil.copytree(sound.data, assay.data)
    return assay


def run_sql(assay, statement, request=None):
    if assay.database_url:
        return request.getfixturevalue("postgres").sql(assay.database_url, statement)
    with contextlib.closing(sqlite3.connect(assay.data / "assay.db", isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def zero_page(assay, name):
    [(page,)] = run_sql(assay, f"SELECT rootpage FROM sqlite_master WHERE name = '{name}'")
    with open(assay.data / "assay.db", "r+b") as file:
        file.seek((page - 1) * PAGE_BYTES)
        file.write(bytes(PAGE_BYTES))


def expect_repair(assay, sound):
    assert "assay rebuild" in assay.json("audit", status=1)["altered"]
    assay.run("rebuild")
    assert assay.json("audit")["passed"] and finds_by_key(assay) and answers(assay) == sound.answers
    assay.run("backup", assay.folder / "after")


@pytest.mark.parametrize("name", [*DERIVED, *INDEXES, "jobs", "job_marks"])
def test_a_zeroed_page_is_noticed_and_repaired(copy, sound, name):
    zero_page(copy, name)
    expect_repair(copy, sound)


def test_a_running_server_sees_the_repair(copy):
    zero_page(copy, "entry_keys")
    with copy.serve("--no-jobs") as site:
        assert site.get("/v1/lookup?target=npm:@acme/clock").status == 503
        copy.run("rebuild")
        assert site.get("/v1/lookup?target=npm:@acme/clock").json()["id"] == "clock"


@pytest.mark.parametrize("name", ["record", "publications", "operator_log"])
def test_what_the_record_cannot_give_is_left_to_a_backup(copy, name):
    zero_page(copy, name)
    assert copy.run("audit", status=None).returncode in (1, 3)
    assert "backup" in copy.run("rebuild", status=3).stderr


@pytest.mark.parametrize("change", [
    "DELETE FROM entry_keys WHERE key LIKE 'npm:%'", "DELETE FROM current_reviews",
    "UPDATE entry_trust_tallies SET entries = 9", "DELETE FROM server_versions", "DELETE FROM entry_words",
])
def test_rows_that_the_record_does_not_give_are_noticed_and_repaired(each_database, sound, request, change):
    each_database.run("restore", sound.folder / "backup")
    run_sql(each_database, change, request)
    expect_repair(each_database, sound)


@pytest.mark.parametrize("table", ["use_places", "use_names"])
def test_reports_that_lost_rows_are_noticed_and_emptied(each_database, request, table):
    assay = each_database
    assay.run("publish")
    with assay.serve("--no-jobs") as site:
        Reporter(assay, site).send("shop", {"purl": "pkg:npm/notes@1.0.0"}, {"purl": "pkg:cargo/kit"}, {})
    assay.run("audit")
    run_sql(assay, f"DELETE FROM {table} WHERE thing = 1", request)
    assert "reports of use" in assay.json("audit", status=1)["altered"]
    assay.run("rebuild")
    assert assay.json("audit")["passed"] and assay.json("uses")["reports"] == 0


@pytest.mark.heavy
def test_zeroed_pages_in_postgresql(sound, assay):
    with Postgres() as server:
        assay.database_url = server.url()
        assay.run("restore", sound.folder / "backup")
        for relation, page in [("entry_keys", 0), ("entry_keys_pkey", 1), ("entries_by_name", 1), ("record_pkey", 1),
                               ("record_pkey", 0), ("events", 0), ("score_points", 0), ("row_counts", 0)]:
            server.zero_page(assay.database_url, relation, page)
            expect_repair(assay, sound)
        assay.run("operators", "add", "ana")
        assay.run("publish")
        assay.run("audit")
        server.zero_page(assay.database_url, "operator_tokens", 0)
        assert "operator_tokens has lost" in assay.json("audit", status=1)["altered"]
        assert "operator_tokens has lost" in assay.run("backup", assay.folder / "after", status=3).stderr
        assert "restore a backup" in assay.run("rebuild", status=3).stderr
        server.zero_page(assay.database_url, "record", 0)
        assay.run("audit", status=1)
        assert "restore a backup" in assay.run("rebuild", status=3).stderr


@pytest.mark.parametrize("command", ["publish", "refresh"])
def test_a_database_that_was_put_back_has_lost_its_newest_publication(each_database, request, tmp_path, command):
    assay = each_database
    assay.add({"name": "Alpha"})
    assay.run("publish")
    assay.run("backup", tmp_path / "early")
    assay.add({"name": "Beta"})
    assay.run(command, status=None)
    assay.run("audit")

    earlier = Assay(tmp_path / "earlier", assay.database_url and request.getfixturevalue("postgres").new_database())
    earlier.run("restore", tmp_path / "early")
    assay.database_url = earlier.database_url
    if not assay.database_url:
        shutil.copy(earlier.data / "assay.db", assay.data)
    for _ in range(2):
        assert "publication 2" in assay.json("audit", status=1)["altered"]
        assert "publication 2" in assay.run("status", "--check", status=1).stderr
        assay.run("publish")
    (assay.data / "LAST_PUBLICATION").unlink()
    assay.run("audit")


def test_a_backup_with_more_history_is_never_replaced(each_database, tmp_path):
    assay, path = each_database, tmp_path / "backup"
    assay.add({"name": "Alpha"})
    assay.run("publish")
    assay.run("backup", tmp_path / "early")
    assay.add({"name": "Beta"})
    assay.run("publish")
    assay.run("backup", path)
    assay.run("backup", path)
    saved = path.read_bytes()

    behind = Assay(tmp_path / "behind")
    behind.run("restore", tmp_path / "early")
    assert "more history" in behind.run("backup", path, status=2).stderr
    behind.add({"name": "Gamma"}, {"name": "Delta"})
    behind.run("publish")
    assert "not this registry's" in behind.run("backup", path, status=2).stderr
    assert path.read_bytes() == saved


def test_so_is_one_of_the_first_release(assay, tmp_path):
    [old] = (ROOT / "tests/formats/0.1.0").glob("*backup")
    path = shutil.copy(old, tmp_path)
    assay.add({"name": "Alpha"})
    assert "more history" in assay.run("backup", path, status=2).stderr
    restored = Assay(tmp_path / "restored")
    restored.run("restore", path)
    restored.run("backup", path)


@pytest.mark.parametrize("command", ["publish", "review publish notes", "attestation rotate"])
def test_what_cannot_be_logged_is_not_done(each_database, request, command):
    assay, words = each_database, command.split()
    draft = reviews.start_draft(assay, score=80)
    assay.run("publish")

    def state():
        return (assay.json("status")["publication"], assay.json("attestation", "key"), assay.json("history", "notes"),
                (assay.data / "signing.key").read_bytes(), draft.exists())

    before = state()
    run_sql(assay, "ALTER TABLE operator_log RENAME TO elsewhere", request)
    assay.run(*words, status=3)
    assert state() == before
    run_sql(assay, "ALTER TABLE elsewhere RENAME TO operator_log", request)
    assay.run(*words)
    assert state() != before and assay.json("operators", "log")["lines"][0]["action"] == "-".join(words[:2])
