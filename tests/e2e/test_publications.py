"""Publications, checked as an outsider would; and rebuilding."""

import base64
import hashlib
import json
import sqlite3
import stat

import pytest
from cryptography.hazmat.primitives.serialization import load_pem_public_key

ROWS = [{"repo": f"acme/{name}", "stars": 10, "observed_at": "2026-05-26"} for name in ("one", "two", "three")]


def canonical(document):
    return json.dumps(document, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def verified(site, number):
    publication = site.get(f"/v1/publications/{number}").json()
    manifest = publication["manifest"]
    keys = {key["id"]: key["public_key"] for key in site.get("/v1/publications").json()["keys"]}
    key = load_pem_public_key(keys[manifest["key_id"]].encode())
    key.verify(base64.b64decode(publication["signature"]), canonical(manifest))

    assert publication["digest"] == sha256(canonical(manifest))
    digests = "".join(entry["digest"] + "\n" for entry in publication["entries"])
    assert manifest["entries_digest"] == sha256(digests.encode())
    for entry in publication["entries"]:
        assert entry["document"] is None or entry["digest"] == sha256(canonical(entry["document"]))
    return publication


def test_publications_are_signed_chained_and_unchanging(each_database):
    each_database.add(*ROWS)
    first = each_database.json("publish")
    each_database.add({**ROWS[0], "stars": 500, "observed_at": "2026-05-27"})
    assert each_database.json("publish")["changed"] == 1

    with each_database.serve("--no-jobs") as site:
        old, new = verified(site, 1), verified(site, "latest")
        assert site.get("/v1/publications/3").status == 404
    assert old["manifest"]["previous"] is None
    assert new["manifest"]["previous"] == old["digest"] == first["digest"]
    assert [each["entries"][0]["document"]["signals"]["stars"]["value"] for each in (old, new)] == [10, 500]


def test_entry_hidden_later_is_served_as_its_digest_alone(each_database):
    each_database.add(*ROWS)
    each_database.run("publish")
    each_database.run("hide", "three", "--reason", "asked")
    assert each_database.json("publish")["manifest"]["entry_count"] == 2
    with each_database.serve("--no-jobs") as site:
        assert [entry["document"] is None for entry in verified(site, 1)["entries"]] == [False, True, False]
        assert "three" not in site.get("/v1/publications/1").text
        assert len(verified(site, 2)["entries"]) == 2


def test_same_evidence_publishes_the_same_entries(assay):
    assay.add(*ROWS)
    assert len({assay.json("publish")["manifest"]["entries_digest"] for _ in range(5)}) == 1


def test_key_is_made_once_for_its_owner_alone(assay):
    assert assay.json("publish")["manifest"]["key_id"] == assay.json("publish")["manifest"]["key_id"]
    assert stat.S_IMODE((assay.data / "signing.key").stat().st_mode) == 0o600


def test_rebuild_gives_the_same_answers(each_database):
    each_database.add(*ROWS)
    each_database.run("state", "one", "delisted", "--reason", "r")
    each_database.run("retract", 7, "--reason", "r")
    each_database.run("hide", "two", "--reason", "r")
    before = each_database.json("search", "acme", "--all")
    assert each_database.json("rebuild") == {"entries": 3}
    assert each_database.json("search", "acme", "--all") == before


@pytest.mark.parametrize("damage", ["UPDATE entries SET data = '{'", "DELETE FROM entries"])
def test_rebuild_mends_damaged_tables(assay, damage):
    assay.add(*ROWS)
    before = assay.json("list")
    with sqlite3.connect(assay.data / "assay.db") as database:
        database.execute(damage)
    assay.run("rebuild")
    assert assay.json("list") == before
