"""A mistyped folder or an emptied database never passes for a healthy registry."""

import pytest

CHECKS = [["audit"], ["backup", "b"], ["copy", "c"], ["export", "e"], ["rebuild"], ["prune"], ["status", "--check"]]


def lose_database(assay, request):
    if assay.database_url:
        assay.database_url = request.getfixturevalue("postgres").new_database()
    else:
        (assay.data / "assay.db").write_bytes(b"")


def published(assay):
    assay.add({"name": "Aider", "repo": "Aider-AI/aider"})
    assay.run("publish")
    return assay


def test_what_checks_or_copies_a_registry_makes_none(each_database, request):
    assay = each_database
    for words in CHECKS:
        assert "there is no registry in" in assay.run(*words, status=2, cwd=assay.folder).stderr
    assert assay.json("lookup", "aider", status=3)["verdict"] == "unknown"
    assert list(assay.folder.iterdir()) == []
    if assay.database_url:
        tables = "SELECT count(to_regclass('migrations'))"
        assert request.getfixturevalue("postgres").sql(assay.database_url, tables).strip() == "0"


def test_a_lost_database_stops_every_command_until_it_is_restored(each_database, request):
    assay = published(each_database)
    backup = assay.folder / "b"
    assay.run("backup", backup)
    saved = backup.read_bytes()
    lose_database(assay, request)
    for words in [*CHECKS, ["list"], ["lookup", "aider"], ["publish"], ["serve", "--listen", "127.0.0.1:0"]]:
        assert "is lost" in assay.run(*words, status=3, cwd=assay.folder).stderr
    assert backup.read_bytes() == saved

    assay.run("restore", backup)
    assert assay.json("audit")["publications"] == 1


@pytest.mark.parametrize("gone", ["assay.db*", "HAS_REGISTRY"], ids=["deleted", "emptied in an unmarked folder"])
def test_other_ways_to_lose_the_file(assay, request, gone):
    lose_database(published(assay), request)
    for path in assay.data.glob(gone):
        path.unlink()
    assert "is lost" in assay.run("list", status=3).stderr


def test_a_forgotten_database_url_is_not_a_new_registry(assay, postgres):
    assay.database_url = postgres.new_database()
    published(assay).database_url = None
    assert "ASSAY_DATABASE_URL is not set" in assay.run("list", status=3).stderr
