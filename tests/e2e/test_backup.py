"""Backup, restore, and copies between SQLite and PostgreSQL."""

import contextlib
import hashlib
import json
import random
import sqlite3
import stat
import struct
import subprocess
import threading
import zlib
from datetime import datetime, timezone
from types import SimpleNamespace

import pytest

from support.furnished import answers, furnish, served
from support.program import Assay

FIRST_LINE = b"Assay backup 1\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    assay = Assay(tmp_path_factory.mktemp("original"))
    furnish(assay)
    path = assay.folder / "nightly.backup"
    summary = assay.json("backup", path)
    return SimpleNamespace(assay=assay, backup=path, summary=summary)


def frames_of(path):
    content, at, frames = path.read_bytes()[:-64], len(FIRST_LINE), []
    while at < len(content):
        kind, _, length = struct.unpack_from(">cII", content, at)
        frames.append((kind, zlib.decompress(content[at + 9:at + 9 + length])))
        at += 9 + length
    return frames


def write_frames(path, frames):
    packed = [(kind, len(content), zlib.compress(content)) for kind, content in frames]
    content = FIRST_LINE + b"".join(struct.pack(">cII", kind, size, len(body)) + body for kind, size, body in packed)
    path.write_bytes(content + hashlib.sha256(content).hexdigest().encode())
    return path


def files_of(assay):
    return {
        str(path.relative_to(assay.data)): path.read_bytes()
        for path in assay.data.rglob("*") if path.is_file() and not path.name.startswith("assay.db")
    }


def rows_of(assay):
    """Every row of every plain table, read without Assay."""
    with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database:
        names = database.execute("SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
        rows = {name: sorted(map(repr, database.execute(f"SELECT * FROM {name}"))) for name, in names.fetchall()}
        return {**rows, "schema": sorted(database.execute("SELECT type, name, tbl_name FROM sqlite_master"))}


def test_a_registry_gives_the_same_answers_after_a_journey_through_both_databases(original, postgres, tmp_path):
    on_postgres = Assay(tmp_path / "restored", postgres.new_database())
    on_postgres.folder.mkdir()
    assert on_postgres.json("restore", original.backup)["has_key"]
    now = datetime.now(timezone.utc).isoformat()
    assert answers(on_postgres, now) == answers(original.assay, now)
    assert served(on_postgres) == served(original.assay)
    assert on_postgres.json("audit") == original.assay.json("audit")

    on_postgres.run("backup", tmp_path / "second.backup")
    back = Assay(tmp_path)
    back.run("restore", tmp_path / "second.backup")
    assert rows_of(back) == rows_of(original.assay)
    assert files_of(back) == files_of(original.assay)
    assert {"signing.key", "c2pa-untrusted.pem", "drafts/quill.json", "assay-policy.ini"} < set(files_of(back))
    assert stat.S_IMODE((back.data / "signing.key").stat().st_mode) == 0o600

    for assay in (on_postgres, back):
        assert [entry["id"] for entry in assay.json("search", "發票")["entries"]] == ["ledger"]
        assert assay.json("webhook", "add", "https://second.example/")["id"] == 2
        assay.add({"name": "Newcomer"})
        assert assay.json("publish")["changed"] == 1
        assay.run("audit")
    with pytest.raises(subprocess.CalledProcessError):
        postgres.sql(on_postgres.database_url, "UPDATE record SET actor = 'other'")


def test_a_copy_to_postgres_and_back_keeps_every_row(original, postgres, tmp_path):
    url = postgres.new_database()
    assert original.assay.json("copy", url)["publications"] == 2
    moved = Assay(original.assay.folder, url)
    assert moved.json("audit") == original.assay.json("audit")
    assert "already holds a registry" in original.assay.run("copy", url, status=2).stderr

    back = Assay(tmp_path)
    moved.run("copy", back.data)
    assert rows_of(back) == rows_of(original.assay)
    assert files_of(back) == files_of(original.assay)

    tables = postgres.sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()").split()
    assert set(tables) - set(rows_of(back)) == {"entry_words", "row_counts"}, (
        "a table that only PostgreSQL has is not copied")


def test_many_pages_of_rows_and_large_files_arrive_whole(assay, postgres, tmp_path):
    dice = random.Random(1)
    assay.add(*({"name": f"Agent {n}"} for n in range(1100)))
    with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database, database:
        bodies = [b"", *(dice.randbytes(3 << 20) for _ in range(3))]
        database.executemany("INSERT INTO blobs VALUES (?, ?)", [(hashlib.sha256(b).hexdigest(), b) for b in bodies])
    (assay.data / "large").write_bytes(dice.randbytes(2 << 20))
    (assay.data / "empty").touch()
    assay.run("backup", tmp_path / "file")
    between, back = Assay(tmp_path / "between", postgres.new_database()), Assay(tmp_path / "back")
    between.run("restore", tmp_path / "file")
    between.run("copy", back.data)
    assert rows_of(back) == rows_of(assay) and files_of(back) == files_of(assay)


def test_a_backup_beside_a_server_and_a_writer_is_of_one_moment(each_database, tmp_path):
    assay, done = each_database, threading.Event()
    assay.add(*({"name": f"Agent {n}"} for n in range(50)))

    def write():
        for n in range(1000):
            assay.add({"name": f"Left {n}"}, {"name": f"Right {n}"})
            assay.run("publish")
            if done.is_set():
                return

    writer = threading.Thread(target=write)
    with assay.serve("--no-jobs") as site:
        writer.start()
        try:
            summaries = [assay.json("backup", tmp_path / f"{n}.backup") for n in range(3)]
        finally:
            done.set()
            writer.join()
        assert site.get("/v1/entries/agent-1").status == 200
    for n, summary in enumerate(summaries):
        restored = Assay(tmp_path / f"restored-{n}")
        assert restored.json("restore", tmp_path / f"{n}.backup")["entries"] == summary["entries"]
        assert summary["entries"] % 2 == 0
        restored.run("audit")


def test_a_cut_or_altered_backup_is_refused_before_anything_is_made(original, assay, tmp_path):
    whole, dice = original.backup.read_bytes(), random.Random(2)
    places = [len(FIRST_LINE) - 2, len(whole) - 64, len(whole) - 1, *dice.sample(range(20, len(whole)), 3)]
    spoilt = [whole[:at] for at in places] + [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1:] for at in places]
    for content in (*spoilt, whole + b"\n"):
        (tmp_path / "spoilt").write_bytes(content)
        assert "cut off or altered" in assay.run("restore", tmp_path / "spoilt", status=2).stderr
    for other in (original.assay.data / "assay.db", tmp_path):
        assert "not a file that `assay backup` wrote" in assay.run("restore", other, status=2).stderr
    assert not assay.data.exists()


def test_a_backup_that_is_wrong_within_restores_no_row(original, assay, tmp_path):
    header, *rest = frames_of(original.backup)
    last_page = max(place for place, (kind, _) in enumerate(rest) if kind == b"P")
    newer = {**json.loads(header[1]), "migrations": ["9999-future"]}
    for frames, status, cause in (
        ([(b"H", json.dumps(newer).encode()), *rest], 3, "newer version"),
        ([header, (b"F", b'{"name": "../outside"}'), (b"B", b"text"), *rest], 2, "not a file that a data folder"),
        ([header, *rest[:last_page], (b"P", rest[last_page][1][:-2]), *rest[last_page + 1:]], 2, "damaged"),
        ([header, rest[-1]], 2, "lacks the table"),
    ):
        assert cause in assay.run("restore", write_frames(tmp_path / "wrong", frames), status=status).stderr
        assert assay.json("list", "--all")["entries"] == []
    assert not (tmp_path / "outside").exists()
    assert assay.json("restore", original.backup)["entries"] == original.summary["entries"]


def test_a_backup_of_an_earlier_format_is_migrated(original, each_database, tmp_path):
    (_, header), *rest = frames_of(original.backup)
    older = json.loads(header)
    older["migrations"].remove("0110-shared-values")
    older["migrations"].remove("0404-earlier-rewrites")  # which writes to that table
    older["tables"] = [table for table in older["tables"] if table["name"] != "shared_values"]
    at = rest.index((b"T", b'{"name":"shared_values"}'))
    del rest[at:at + 2]
    each_database.run("restore", write_frames(tmp_path / "older", [(b"H", json.dumps(older).encode()), *rest]))
    (each_database.data / "signing.key").unlink()
    assert each_database.json("attestation", "key") == original.assay.json("attestation", "key")
    assert len(each_database.json("search", "acme")["entries"]) == len(original.assay.json("search", "acme")["entries"])


def test_restoring_overwrites_no_registry_key_or_file(original, assay):
    assay.run("attestation", "key")
    (assay.data / "assay.ini").write_text("site.name = Mine\n")
    before = files_of(assay)
    assert "signing key of another registry" in assay.run("restore", original.backup, status=2).stderr
    assert files_of(assay) == before

    (assay.data / "signing.key").unlink()
    assert "is kept as" in assay.run("restore", original.backup).stderr
    assert files_of(assay) == {**files_of(original.assay), "assay.ini.before": before["assay.ini"]}

    assay.add({"name": "Newcomer"})
    assert "already holds a registry" in assay.run("restore", original.backup, status=2).stderr
    assay.run("show", "newcomer")


def test_a_backup_is_private_and_replaces_only_a_backup(assay, tmp_path):
    assert "there is no registry" in assay.run("backup", tmp_path / "file", status=2).stderr
    assay.add({"name": "Alpha"})
    assay.run("publish")
    for _ in range(2):
        assert assay.json("backup", assay.data / "own.backup")["files"] == ["assay.ini", "signing.key"]
    assert stat.S_IMODE((assay.data / "own.backup").stat().st_mode) == 0o600
    for precious in (assay.data / "assay.db", assay.data / "signing.key", tmp_path):
        assert "exists and is not a backup" in assay.run("backup", precious, status=2).stderr
    assay.run("audit")


def test_a_backup_with_other_decisions_is_kept_however_many_rows_there_are(each_database, tmp_path):
    assay = each_database
    for name, backup in (("a", "older"), ("b", "newer")):
        assay.run("block", f"npm:{name}", "--reason", "Malware")
        assay.run("backup", tmp_path / backup)
    assay.database_url, restored = None, ["--data", tmp_path / "restored"]
    assay.run(*restored, "restore", tmp_path / "older")
    for name in "cd":
        assay.run(*restored, "block", f"npm:{name}", "--reason", "Malware")
    refusal = assay.run(*restored, "backup", tmp_path / "newer", status=None).stderr
    assert "decisions that this registry lacks" in refusal
    assay.run(*restored, "backup", tmp_path / "older")


def test_a_backup_says_what_it_goes_without(assay, tmp_path):
    assay.run("publish")
    (assay.data / "signing.key").unlink()
    assay.set("reviews.weights_file", tmp_path / "weights.json")
    done = assay.run("--json", "backup", tmp_path / "file")
    assert "without the key" in done.stderr and "weights.json (reviews.weights_file) is left out" in done.stderr
    assert json.loads(done.stdout)["has_key"] is False
