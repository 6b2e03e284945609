"""Attestations: verifying, expiry, revocation and key rotation."""

import base64
import json

import pytest

from support.http_server import HttpServer, closed_port
from support.program import Assay
from support.reviews import publish_review, statement_of


class Files:
    """Saves what a registry prints, and verifies it as a stranger with no data folder would."""

    def __init__(self, assay):
        self.assay = assay
        self.stranger = Assay(assay.folder / "stranger")
        self.stranger.set("net.allow", "127.0.0.0/8")

    def save(self, name, *command):
        path = self.assay.folder / name
        path.write_text(self.assay.run(*command).stdout)
        return path

    def verify(self, envelope, key, *options, status=0):
        result = self.stranger.json("attestation", "verify", envelope, "--key", key, *options, status=status)
        assert result["valid"] is (status == 0)
        assert not self.stranger.data.exists()
        return result


@pytest.fixture
def files(assay):
    publish_review(assay)
    saved = Files(assay)
    saved.key = saved.save("key.pem", "attestation", "key")
    saved.review = saved.save("review.json", "attestation", "show", "notes", "--review")
    return saved


def test_an_attestation_covers_its_content_and_nothing_else(files):
    card = files.save("card.json", "review", "show", "notes", "--json")
    assert files.verify(files.review, files.key, "--content", card)["status"] is None
    card.write_text(card.read_text().replace("STEADY", "VITAL"))
    assert "does not cover" in files.verify(files.review, files.key, "--content", card, status=1)["reason"]


def test_an_altered_envelope_or_another_key_fails(files, tmp_path):
    other = Files(Assay(tmp_path / "other"))
    (tmp_path / "other").mkdir()
    files.verify(files.review, other.save("key.pem", "attestation", "key"), status=1)

    envelope = json.loads(files.review.read_text())
    raised = base64.b64encode(base64.b64decode(envelope["payload"]).replace(b":80", b":99")).decode()
    for change in ({"payload": raised}, {"payloadType": "text/plain"}, {"signatures": []}):
        files.review.write_text(json.dumps({**envelope, **change}))
        assert files.verify(files.review, files.key, status=1)["statement"] is None
    files.review.write_text("{}")
    assert (
        "not a DSSE"
        in files.stranger.run("attestation", "verify", files.review, "--key", files.key, status=2).stderr
    )


def test_url_safe_base64_and_a_wrong_key_hint_are_accepted(files):
    envelope = json.loads(files.review.read_text())
    signature = (
        base64.urlsafe_b64encode(base64.b64decode(envelope["signatures"][0]["sig"])).decode().rstrip("=")
    )
    files.review.write_text(json.dumps({**envelope, "signatures": [{"keyid": "?", "sig": signature}]}))
    files.verify(files.review, files.key)


def test_attestations_expire(assay, files):
    result = files.save("result.json", "attestation", "show", "notes")
    for envelope in (files.review, result):
        expiry = files.verify(envelope, files.key)["statement"]["predicate"]["expires_at"]
        assert "expired" in files.verify(envelope, files.key, "--as-of", expiry, status=1)["reason"]


def test_a_result_is_attested_with_the_digests_of_its_evidence(assay, files, tmp_path):
    statement = statement_of(assay.json("attestation", "show", "notes"))
    subjects = {subject["name"]: subject["digest"]["sha256"] for subject in statement["subject"]}
    assert subjects["evidence/scorecard"] == assay.json("list")["entries"][0]["review"]["sha256"]
    assert {"results/notes.json", "evidence/claims", "evidence/signals"} < set(subjects)
    (tmp_path / "content.json").write_text(json.dumps(statement["predicate"]["result"]))
    files.verify(
        files.save("result.json", "attestation", "show", "notes"),
        files.key,
        "--content",
        tmp_path / "content.json",
    )


def test_the_registry_reports_what_became_of_an_attestation(assay, files):
    result = files.save("result.json", "attestation", "show", "notes")
    with assay.serve("--no-jobs") as site:

        def status(envelope, exit_status=0):
            return files.verify(envelope, files.key, "--registry", site.url, status=exit_status)["status"]

        assert (status(files.review), status(result)) == ("current", "current")
        publish_review(assay, score=60)
        second = files.save("second.json", "attestation", "show", "notes", "--review")
        assert (status(files.review), status(result), status(second)) == (
            "superseded",
            "superseded",
            "current",
        )

        assay.run("attestation", "revoke", files.review, "--reason", "The wrong build was tested")
        assert (status(files.review, 1), status(second)) == ("revoked", "current")
        assert site.get("/data/attestations/notes/1.json").status == 404
        assay.run(
            "retract", assay.json("review", "versions", "notes")["versions"][0]["row"], "--reason", "Mistake"
        )
        assert status(second, 1) == "revoked"
        assay.run("hide", "notes", "--reason", "Disputed")
        assert status(result, 1) == "withdrawn"
    files.verify(files.review, files.key)


def test_a_registry_that_is_down_or_replays_an_answer_is_never_a_pass(assay, files):
    digest = statement_of(json.loads(files.review.read_text()))["subject"][0]["digest"]["sha256"]
    paths = ("/v1/attestations/keys", f"/v1/attestations/status/notes/{digest}")
    with assay.serve("--no-jobs") as site:
        recorded = {path: site.get(path + "?nonce=00").json() for path in paths}
    command = ("attestation", "verify", files.review, "--key", files.key, "--registry")
    with HttpServer(recorded) as replay:
        assert "not a fresh one" in files.stranger.run(*command, replay.url, status=3).stderr
    with closed_port() as holder:
        files.stranger.run(*command, f"http://127.0.0.1:{holder.getsockname()[1]}", status=3)


def test_rotation_breaks_neither_old_attestations_nor_old_pins(each_database):
    assay, files = each_database, Files(each_database)
    publish_review(assay)
    first_key = files.save("first.pem", "attestation", "key")
    first_id = assay.json("attestation", "key")["current"]
    old = files.save("old.json", "attestation", "show", "notes", "--review")
    assay.run("attestation", "rotate")
    last_key = files.save("last.pem", "attestation", "rotate")
    new = files.save("new.json", "attestation", "show", "notes")
    keys = files.save("keys.json", "attestation", "key", "--json")

    files.verify(old, first_key)
    files.verify(new, first_key, status=1)
    files.verify(new, first_key, "--keys", keys)
    files.verify(old, last_key, "--keys", keys)
    with assay.serve("--no-jobs") as site:
        files.verify(new, first_key, "--registry", site.url)
        assay.run(
            "attestation",
            "revoke-key",
            assay.json("attestation", "key")["current"],
            "--reason",
            "x",
            status=2,
        )
        assay.run("attestation", "revoke-key", first_id, "--reason", "It leaked")
        assert "revoked" in files.verify(old, last_key, "--registry", site.url, status=1)["reason"]
        assert "revoked" in files.verify(new, first_key, "--registry", site.url, status=1)["reason"]
        files.verify(
            files.save("again.json", "attestation", "show", "notes", 1), last_key, "--registry", site.url
        )
