"""Under submissions.admit=review, a listing's later changes wait for an operator."""

import contextlib
import json

from support.console import Script, new_token
from support.publisher import Publisher, allow_local_proofs


@contextlib.contextmanager
def listed(assay):
    assay.set("submissions.admit", "review")
    with allow_local_proofs(assay).serve("--no-jobs") as site, Publisher(site) as publisher:
        publisher.submit(description="Reviewed", category="Finance")
        assay.run("state", "ledger-helper", "listed", "--reason", "Eligible")
        yield publisher


def waiting(assay):
    return {
        update["number"]: {change["field"]: change["to"] for change in update["changes"]}
        for update in assay.json("updates")["updates"]
    }


def test_changes_show_only_once_accepted_and_only_as_they_were_read(each_database):
    assay = each_database
    assay.add({"name": "Cline"})
    with listed(assay) as publisher:
        before = assay.json("history", "ledger-helper")
        held = publisher.send(name="C1ine", category=None)
        assert (held.status, held.json()["update_held"], held.json()["name"]) == (202, True, "Ledger Helper")
        assert publisher.send(name="C1ine").status == 202
        assert waiting(assay) == {1: {"name": "C1ine", "category": None}}
        assert assay.json("history", "ledger-helper") == before

        publisher.send(description="Slipped in")
        assert "replaced" in assay.run("updates", "accept", "1", status=2).stderr
        assert "+ description: Slipped in" in assay.run("updates").stdout
        Script(publisher.site, new_token(assay, "triage", "--script")).act("updates-accept", number=2)
    assay.run("rebuild")
    entry = assay.json("show", "ledger-helper")
    assert (entry["name"], entry["description"], entry["category"]) == ("C1ine", "Slipped in", None)
    assert entry["lookalike"]["matches"][0]["id"] == "cline" and waiting(assay) == {}


def test_a_change_that_is_declined_taken_back_or_withdrawn_is_gone(assay):
    with listed(assay) as publisher:
        publisher.send(description="Spam")
        assay.run("updates", "decline", "1", "--reason", "Spam", "--by", "Ada")
        assert assay.json("operators", "log", "Ada")["lines"][0]["subject"] == "ledger-helper"
        publisher.send(description="Second thoughts")
        assert publisher.send(description="Reviewed").status == 200 and waiting(assay) == {}
        publisher.send(description="Before leaving")
        publisher.send(action="withdraw")
        assert waiting(assay) == {}

        restored = publisher.send(description="On the way back").json()
        assert (restored["lifecycle"]["public"], restored["description"]) == (True, "Reviewed")
        assert waiting(assay) == {4: {"description": "On the way back"}}


def test_the_submit_command_says_that_changes_wait(assay, tmp_path):
    with listed(assay) as publisher:
        (tmp_path / "listing.json").write_text(json.dumps(publisher.listing(description="New")))
        proof = publisher.proof()
        done = assay.run("submit", tmp_path / "listing.json", "--server", publisher.site.url,
                         "--nonce", proof["nonce"], "--token", proof["token"])
    assert "once the operator has reviewed them" in done.stdout
