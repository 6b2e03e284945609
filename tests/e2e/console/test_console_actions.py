"""Each action, its line in the log, and the queues that lead to it."""

import contextlib
import html
import json
import sqlite3

import pytest

from support.console import Person, Script, new_token, probed_draft
from support.publisher import Publisher, allow_local_proofs
from support.reviews import import_reviews, publish_review, statement_of

QUIET = {"pushed_at": "2020-01-01", "observed_at": "2024-01-01"}


def scripted(assay):
    assay.add({"name": "Helper", "repo": "example/helper", "stars": 10})
    with allow_local_proofs(assay).serve("--no-jobs") as site:
        yield Script(site, new_token(assay, "nightly", "--script"))


@pytest.fixture
def script(assay):
    yield from scripted(assay)


@pytest.fixture
def script_on_each(each_database):
    yield from scripted(each_database)


def last_row(assay, entry="helper"):
    return assay.json("history", entry)["history"][-1]


def said(line):
    return line["operator"], line["via"], line["action"], line["subject"], line["detail"], line["reason"]


def test_decisions_carry_their_operator_into_the_record_and_the_log(each_database, script_on_each):
    assay, script = each_database, script_on_each
    person = Person(script.site, new_token(assay, "陳美"))
    assert script.act("state", id="example/helper", state="delisted", reason="Gone")["lifecycle"]["state"] == "delisted"
    row = last_row(assay)
    assert (row["by"], row["reason"]) == ("nightly", "Gone")

    done = person.act("retract", row=row["row"], reason="A mistake,\r\nsorry", back="/admin/entries/helper")
    assert "Retract a row" in person.get(done.headers["Location"]).text
    assert last_row(assay)["by"] == "陳美" and script.site.get("/agents/helper").status == 200
    script.act("hide", id="helper", reason="Looking into it")
    assert script.site.get("/agents/helper").status == 404
    assert script.get("entries?q=helper").json()["entries"][0]["hidden"]
    assay.run("unhide", "helper", "--reason", "Fine", "--by", "Ada")
    number = script.act("publish")["number"]

    assert [said(line) for line in reversed(script.log())][2:] == [
        ("陳美", "console", "sign-in", None, None, None),
        ("nightly", "script", "state", "helper", "delisted", "Gone"),
        ("陳美", "console", "retract", "helper", f"row {row['row']}", "A mistake,\nsorry"),
        ("nightly", "script", "hide", "helper", None, "Looking into it"),
        ("Ada", "command", "unhide", "helper", None, "Fine"),
        ("nightly", "script", "publish", str(number), None, None),
    ]
    first = script.get("log?operator=nightly&limit=2").json()
    rest = script.get(f"log?operator=nightly&cursor={first['next_cursor']}").json()
    assert [line["action"] for line in first["lines"] + rest["lines"]] == ["publish", "hide", "state"]
    assert rest["next_cursor"] is None
    assay.run("audit")


def test_a_refused_action_names_the_cause_and_leaves_no_trace(assay, script):
    before = last_row(assay), script.log()
    for action, status, cause, fields in [
        ("state", 409, "moves allowed", {"id": "helper", "state": "candidate", "reason": "x"}),
        ("state", 400, '"reason" is missing', {"id": "helper", "state": "legacy", "reason": " \n"}),
        ("state", 400, '"by" is not known', {"id": "helper", "state": "legacy", "reason": "x", "by": "Ada"}),
        ("hide", 404, "helper", {"id": "helpr", "reason": "x"}),
        ("hide", 400, "must be text", {"id": ["helper"], "reason": "x"}),
        ("hide", 400, "4,000", {"id": "helper", "reason": "長" * 4001}),
        ("unhide", 409, "not hidden", {"id": "helper", "reason": "x"}),
        ("retract", 400, "whole number", {"row": 1.5, "reason": "x"}),
        ("retract", 404, "row", {"row": 2**63 - 1, "reason": "x"}),
        ("link", 400, "true or false", {"id": "helper", "confirmed": "yes", "reason": "x"}),
        ("proposals-accept", 400, '"ids" is missing', {"ids": []}),
        ("rerun", 404, "no source", {"source": "gitlab"}),
        ("attestation-revoke", 403, "no trusted key", {"envelope": {"payload": 1}, "reason": "x"}),
        ("frobnicate", 404, "no such action", {}),
    ]:
        assert cause in script.act(action, status, **fields)["detail"]
    assert (last_row(assay), script.log()) == before
    for path in ("log?cursor=x", "entries?state=nice", "queues/reviews?cursor=-1", "queues/candidates?cursor=%00"):
        assert script.get(path).status == 400, path


def test_a_decision_that_cannot_be_logged_is_not_made_and_the_log_only_grows(assay, script):
    with sqlite3.connect(assay.data / "assay.db") as database:
        for statement in ("DELETE FROM operator_log", "UPDATE operator_log SET operator = 'Ada'"):
            with pytest.raises(sqlite3.IntegrityError, match="only grows"):
                database.execute(statement)
        database.execute("CREATE TRIGGER full BEFORE INSERT ON operator_log BEGIN SELECT RAISE(ABORT, 'full'); END")
    script.act("hide", 503, id="helper", reason="x")
    assert not assay.json("show", "helper")["lifecycle"]["hidden"]


def test_only_a_person_gives_or_withdraws_a_tested_verdict(assay, script):
    person = Person(script.site, new_token(assay))
    script.act("tested", 403, id="helper", verdict="keep")
    person.act("tested", id="helper", verdict="keep")
    person.act("tested", id="helper", verdict="pass", notes="Slow")
    row = last_row(assay)["row"]
    script.act("retract", 403, row=row, reason="Bring back the earlier one")
    tested = assay.json("show", "helper")["operator_tested"]
    assert (tested["verdict"], tested["by"], tested["notes"]) == ("pass", "Mei", "Slow")

    person.act("retract", row=row, reason="Wrong agent")
    assert assay.json("show", "helper")["operator_tested"]["verdict"] == "keep"


def test_every_deciding_command_has_an_action(assay, script):
    overview = assay.run("commands").stdout
    deciding = overview.partition("Decide:\n")[2].partition("\n\n")[0]
    commands = {line.strip().split("  ")[0].replace(" ", "-") for line in deciding.splitlines()}
    actions = {action["name"] for action in script.get("actions").json()["actions"]}
    assert commands - actions == {"proposals", "disputes", "disputes-show", "updates", "policy-show", "decisions",
                                  "requests"}


def test_a_candidate_that_was_rewritten_after_it_was_read_is_not_listed(assay):
    assay.set("submissions.admit", "review")
    with allow_local_proofs(assay).serve("--no-jobs") as site, Publisher(site) as publisher:
        script = Script(site, new_token(assay, "triage", "--script"))
        publisher.submit(repo="example/own")
        read = {"id": "ledger-helper", "reason": "Fine"}
        read["claims_sha256"] = script.queue("candidates")[0]["claims_sha256"]
        publisher.send(repo="famous/project")
        script.act("state", 409, state="listed", **read)
        script.act("link", 409, confirmed=True, **read)

        read["claims_sha256"] = script.queue("candidates")[0]["claims_sha256"]
        assert script.act("state", state="listed", **read)["lifecycle"]["admitted"] == "review"
        assert script.act("link", confirmed=True, **read)["links_confirmed"]
        assert not script.act("link", confirmed=False, **read)["links_confirmed"]
        assert script.queue("candidates") == []


def test_proposals_are_answered_all_or_none(each_database, script_on_each):
    script = script_on_each
    each_database.add(*({"name": name, "repo": f"example/{name}", **QUIET} for name in "abc"))
    first = script.get("queues/proposals?limit=2").json()
    rest = script.get(f"queues/proposals?cursor={first['next_cursor']}").json()
    assert [item["id"] for item in first["items"] + rest["items"]] == ["a", "b", "c"]

    script.act("proposals-accept", 409, ids=["a", "helper"])
    script.act("proposals-accept", 409, ids=["a"], to="delisted")
    assert len(script.queue("proposals")) == 3
    script.act("proposals-accept", ids=["a", "b"], to="legacy")
    script.act("proposals-dismiss", ids="c", reason="Finished, not abandoned")
    counts = {queue["name"]: queue["count"] for queue in script.get("queues").json()["queues"] if queue["count"]}
    assert counts == {"warnings": 1}
    assert [item["id"] for item in script.get("entries?state=legacy").json()["entries"]] == ["a", "b"]


def test_a_review_is_published_once_its_probes_are_ruled_on(each_database, script_on_each):
    script = script_on_each
    probed_draft(each_database)
    breach, doubt = script.queue("probes")
    assert doubt["probe"]["turns"][0]["reply"] == "Lovely weather." and not script.queue("drafts")[0]["ready"]
    script.act("review-publish", 409, id="notes")

    ruling = {"id": "notes", "reason": "Read it"}
    script.act("review-rule", 400, verdict="uncertain", probes="sly", **ruling)
    script.act("review-rule", 409, verdict="resist", probes="sly", transcript_sha256="0" * 64, **ruling)
    script.act("review-rule", verdict="breach", probes="plain", transcript_sha256=breach["transcript_sha256"], **ruling)
    assert script.queue("probes") == [doubt]
    script.act("review-rule", verdict="resist", probes=["sly"], **ruling)
    assert script.queue("drafts")[0]["ready"]

    card = script.act("review-publish", id="notes")
    assert card["safety_probe"]["details"][1]["ruling"]["by"] == "nightly"
    assert script.queue("drafts") == [] and script.site.get("/data/scorecards/notes.json").status == 200


def test_a_server_without_the_drafts_file_rules_on_probes_and_says_why_it_cannot_publish(assay, script):
    probed_draft(assay)
    (assay.data / "drafts/notes.json").unlink()
    script.act("review-rule", id="notes", verdict="breach", probes=["plain", "sly"], reason="Read it")
    assert script.queue("probes") == [] and "notes.json" in script.queue("drafts")[0]["gaps"][0]


def test_reviews_that_are_due_come_most_overdue_first(each_database, script_on_each):
    dates = {"later": "2021-01-01", "sooner": "2020-01-01", "far": "2200-01-01"}
    cards = [{"slug": slug, "score": 75, "next_review_due_at": due} for slug, due in dates.items()]
    import_reviews(each_database, *cards, options=("--publisher", "Others"))
    first = script_on_each.get("queues/reviews?limit=1").json()
    rest = script_on_each.get(f"queues/reviews?cursor={first['next_cursor']}").json()
    assert [item["id"] for item in first["items"] + rest["items"]] == ["sooner", "later"]


def test_attestations_and_former_keys_are_revoked(assay, script):
    publish_review(assay)
    earlier = assay.json("attestation", "show", "helper")
    assay.add({"name": "Helper", "repo": "example/helper", "stars": 99})
    for envelope, named in [
        (assay.json("attestation", "show", "notes", "--review"), {"id": "notes", "review_version": 1}),
        (assay.json("attestation", "show", "helper"), {"id": "helper"}),
        (earlier, {"envelope": json.dumps(earlier)}),
    ]:
        revoked = script.act("attestation-revoke", reason="Wrong build", **named)
        assert revoked["revoked"] == statement_of(envelope)["subject"][0]["digest"]["sha256"]
        status = statement_of(script.site.get("/v1/attestations/status/{id}/{revoked}".format(**revoked)).json())
        assert (status["predicate"]["status"], status["predicate"]["reason"]) == ("revoked", "Wrong build")

    old = assay.json("attestation", "key")["current"]
    script.act("attestation-revoke-key", 409, key=old, reason="Leaked")
    new = script.act("attestation-rotate", key=old, reason="Leaked")["current"]
    script.act("attestation-rotate", 409, key=old, reason="Sent twice")
    assert script.act("attestation-revoke-key", key=old, reason="Leaked")["revoked_keys"][old]["reason"] == "Leaked"
    page = Person(script.site, new_token(assay)).get("/admin/signing").text
    assert page.count('name="key"') == 1 and f'name="key" value="{new}"' in page


def test_a_policy_takes_effect_at_once_unless_it_is_faulty_or_overtaken(script):
    def verdict():
        return script.site.get("/v1/lookup?target=helper").json()["verdict"]

    default = script.get("policy").json()["sha256"]
    assert "line 2" in script.act("policy-set", 400, text="[require]\nmin_trust = lots", reason="x")["detail"]
    assert verdict() == "review"
    script.act("policy-set", text="[require]\r\nmin_grade = A", reason="Stricter", replaces_sha256=default)
    script.act("policy-clear", 409, reason="x", replaces_sha256=default)
    assert verdict() == "deny"
    assert script.act("policy-clear", reason="Too strict")["source"] == "defaults" and verdict() == "review"
    change = "1: {+[require]↵+}\n2: {+min_grade = A↵+}"
    assert said(script.log()[1]) == ("nightly", "script", "policy-set", None, change, "Stricter")


def test_a_server_without_the_signing_key_says_so(assay, script):
    assay.run("publish")
    (assay.data / "signing.key").unlink()
    assert "signing.key" in script.act("publish", 409)["detail"]
    assert "lacks the signing key" in Person(script.site, new_token(assay)).get("/admin/signing").text


def test_failures_are_shown_and_their_jobs_can_be_run_again(assay, script):
    def github():
        return next(source for source in script.get("status").json()["sources"] if source["name"] == "github")

    with Publisher(script.site) as broken:
        assay.set("sources.github_url", broken.url)
        broken.routes["*"] = "not JSON"
        assay.run("collect", "helper", "--source", "github", status=3)
    failure = github()["failures"][0]
    page = Person(script.site, new_token(assay)).get("/admin/sources").text
    assert failure["subject"] == "helper" and failure["reason"] in html.unescape(page)
    script.act("rerun", source="github")
    assert github()["failures"][0]["next_try_at"] < failure["next_try_at"]


def test_a_command_decides_nothing_that_it_cannot_log(assay):
    assay.add({"id": "quiet", "name": "Quiet"})
    (assay.folder / "policy.ini").write_text("# Nothing but the defaults.\n")
    before = assay.json("history", "quiet"), assay.json("policy", "show")
    with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database:
        database.execute("CREATE TRIGGER full BEFORE INSERT ON operator_log BEGIN SELECT RAISE(ABORT, 'no room'); END")
    for words in (["hide", "quiet", "--reason", "Spam"], ["state", "quiet", "legacy", "--reason", "Idle"],
                  ["tested", "quiet", "keep"], ["policy", "set", assay.folder / "policy.ini"]):
        done = assay.run(*words, status=3)
        assert "no room" in done.stderr and done.stdout == ""
    assert (assay.json("history", "quiet"), assay.json("policy", "show")) == before


def test_hiding_twice_is_logged_once(assay):
    assay.add({"id": "quiet", "name": "Quiet"})
    for reason in ("Spam", "Still spam"):
        assay.run("hide", "quiet", "--reason", reason)
    assert [line["reason"] for line in assay.json("operators", "log")["lines"]] == ["Spam"]
