"""The console keeps what was typed, does a thing once, and says what is so."""

import html
import json
import re

import pytest

from support import registry
from support.console import Person, Script, new_token, post_form
from support.http_server import HttpServer, Reply
from support.listings import listing, site_routes
from support.pages import words_of
from support.publisher import Publisher, allow_local_proofs
from support.verdicts import POISONED, rate, write_policy

DISPUTE = {"topic": "other", "message": "It is <wrong>"}


@pytest.fixture
def person(assay):
    assay.run("import", "-", stdin=json.dumps({"servers": [registry.row("com.acme/clock", title="Time Teller")]}))
    rate(assay, "com-acme-clock", POISONED)
    with assay.serve("--no-jobs") as site:
        yield Person(site, new_token(assay))


def waiver(target, more=""):
    return f"[waiver {target}]\nowner = Wren\nreason = Known\nexpires = 2099-01-01\n{more}"


def form_on(page, action):
    """What a browser would send."""
    form = re.search(rf'<form[^>]*action="[^"]*{action}">(.*?)</form>', page.text, re.DOTALL)[1]
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    fields += re.findall(r'<textarea name="(\w+)"[^>]*>\n?(.*?)</textarea>', form, re.DOTALL)
    return {name: html.unescape(value) for name, value in fields}


def test_a_waiver_either_works_or_is_refused(assay, person):
    for text, advice in [
        (waiver("Time Teller"), "did you mean 'com-acme-clock'"), (waiver("nobody"), "names no entry"),
        (waiver("com-acme-clock", "covers = tier_dangeros"), "did you mean 'tier_dangerous'"),
        (waiver("com-acme-clock", "covers = tier-dangerous"), "did you mean 'tier_dangerous'"),
        (waiver("com-acme-clock", "covers = instruction-overide"), "did you mean 'instruction-override'"),
    ]:
        refused = person.act("policy-set", text=text, reason="Try")
        assert refused.status == 400 and advice in words_of(refused.text)
    assert person.act("policy-set", text=waiver("com.acme/clock"), reason="As it is titled").status == 303
    assert assay.json("lookup", "com-acme-clock")["verdict"] == "allow"


def test_a_waiver_may_use_a_rosters_name_which_no_publisher_can_borrow(assay, person):
    assay.add({"id": "ours", "kind": "mcp", "name": "Time Teller"})
    rate(assay, "ours", POISONED)
    write_policy(assay, waiver("time teller"))
    assert [assay.json("lookup", entry, status=None)["verdict"] for entry in ("ours", "com-acme-clock")] == [
        "allow", "deny"]
    assert "names no entry" not in person.get("/admin/policy").text
    assert person.act("policy-set", text=waiver("Time Teller"), reason="As it is titled").status == 303


def test_a_faulty_or_idle_policy_file_is_told_as_such(assay, person):
    write_policy(assay, waiver("Time Teller"))
    assert "did you mean 'com-acme-clock'" in words_of(person.get("/admin/policy").text)
    for fault in ("min_trust = lots", waiver("com-acme-clock", "covers = dangerous")):
        write_policy(assay, fault)
        assert person.site.get("/v1/lookup?target=com-acme-clock").status == 503
        for path in ("/admin", "/admin/policy"):
            assert "No policy is in force" in person.get(path).text and "In force" not in person.get(path).text
        assert "no policy is in force" in assay.run("policy", "show").stderr


def test_a_refused_policy_can_be_mended_in_its_form_and_the_log_has_the_change(assay, person):
    seen = form_on(person.get("/admin/policy"), "policy-set")["replaces_sha256"]
    refused = person.act("policy-set", text="[require]\nmin_trust = <lots>", reason="Stricter", replaces_sha256=seen)
    again = form_on(refused, "policy-set")
    assert (again["text"], again["reason"]) == ("[require]\nmin_trust = <lots>", "Stricter")

    (assay.folder / "rival.ini").write_text("[require]\nmin_trust = 40\n")
    assay.run("policy", "set", assay.folder / "rival.ini")
    crossed = person.act("policy-set", **{**again, "text": "[require]\r\nmin_trust = 60"})
    assert crossed.status == 409 and "<del>40" in crossed.text
    assert person.act("policy-set", **form_on(crossed, "policy-set")).status == 303
    assert "2: min_trust = [-40-]{+60+}" in words_of(person.get("/admin/log").text)
    assert "{+min_trust = 40" in assay.run("operators", "log").stdout


def test_a_dispute_is_sent_once_and_its_words_are_never_lost(assay, person):
    path = "/agents/com-acme-clock/dispute"
    first, second = (post_form(person.site, path, **DISPUTE).headers["Location"] for _ in range(2))
    assert first == second and len(assay.json("disputes")["disputes"]) == 1

    assay.run("disputes", "decline", "1", "--reason", "No")
    late = person.act("disputes-uphold", numbers=1, reason="A long <answer>")
    assert late.status == 409 and form_on(late, "disputes-uphold")["reason"] == "A long <answer>"
    assert post_form(person.site, path, **DISPUTE).headers["Location"] != first

    assay.run("hide", "com-acme-clock", "--reason", "Gone")
    assert "It is &lt;wrong&gt;</textarea>" in post_form(person.site, path, **DISPUTE).text


def test_a_double_click_is_one_decision_and_a_publisher_reads_a_refusal(assay):
    assay.set("submissions.admit", "review")
    with allow_local_proofs(assay).serve("--no-jobs") as site, Publisher(site) as publisher:
        person = Person(site, new_token(assay))
        publisher.submit()
        assay.run("state", "ledger-helper", "listed", "--reason", "Eligible")
        publisher.send(description="Fair")
        first, second = (person.act("updates-accept", number=1) for _ in range(2))
        assert first.status == second.status == 303 and first.headers["Location"] == second.headers["Location"]
        assert person.act("updates-decline", number=1, reason="No").status == 404

        publisher.send(description="Best ever")
        person.act("updates-decline", number=2, reason="No superlatives")
        assert publisher.send(action="status").json()["update_declined"]["reason"] == "No superlatives"
        proof = publisher.proof()
        told = assay.run("submit", "--status", "--domain", proof["domain"], "--server", site.url,
                         "--nonce", proof["nonce"], "--token", proof["token"])
        assert "No superlatives" in told.stdout and "superlatives" not in site.get("/v1/entries/ledger-helper").text


def test_queues_drop_what_was_delisted_or_withdrawn(assay):
    assay.set("submissions.admit", "review")
    with allow_local_proofs(assay).serve("--no-jobs") as site, Publisher(site) as publisher:
        script = Script(site, new_token(assay, "triage", "--script"))

        def waiting():
            counts = {queue["name"]: queue["count"] for queue in script.get("queues").json()["queues"]}
            assert counts == {name: len(script.queue(name)) for name in counts}
            return [name for name, count in counts.items() if count]

        publisher.submit()
        assert waiting() == ["candidates"]
        publisher.send(action="withdraw")
        assert waiting() == []
        publisher.submit()
        assay.run("state", "ledger-helper", "listed", "--reason", "Eligible")
        publisher.send(description="New")
        assay.run("review", "new", "ledger-helper")
        assert waiting() == ["updates", "drafts"]
        assay.run("state", "ledger-helper", "delisted", "--reason", "Spam")
        assert waiting() == []


def test_a_candidates_card_shows_its_failed_checks(assay, person):
    assay.set("net.allow", "127.0.0.0/8")
    with HttpServer({**site_routes(), "/pricing": Reply(404)}) as homepage:
        assay.add(listing(homepage.url, listing_status="candidate"))
        assay.run("verify", "quill")
    assert re.search(r"Failed: Pric.*404", words_of(person.get("/admin/queues/candidates").text))
