"""States, warnings, hiding and retraction."""

import time

import pytest

ALLOWED = {
    "discovered": {"candidate", "rejected"},
    "candidate": {"listed", "rejected"},
    "listed": {"verified", "legacy", "delisted"},
    "verified": {"listed", "legacy", "delisted"},
    "warning": {"legacy", "delisted"},
    "legacy": {"listed", "delisted"},
    "delisted": set(),
    "rejected": {"candidate"},
}
PUBLIC = {"listed", "verified", "warning", "legacy"}


def row(name, state="listed", **more):
    return {"id": name, "repo": f"acme/{name}", "listing_status": state, "archived": state == "warning", **more}


def lifecycle(assay, name="tool", *options):
    return assay.json("show", name, *options)["lifecycle"]


def last_row(assay, name="tool"):
    return assay.json("history", name)["history"][-1]["row"]


@pytest.mark.parametrize("start", ALLOWED)
def test_allowed_moves_are_made_and_the_rest_refused(assay, start):
    assay.add(*(row(target, start) for target in ALLOWED))
    for target in ALLOWED:
        allowed = target in ALLOWED[start]
        done = assay.run("state", target, target, "--reason", "test", status=0 if allowed else 2)
        assert allowed or all(move in done.stderr for move in ALLOWED[start] or {"final"})

    states = {entry["id"]: entry["lifecycle"]["state"] for entry in assay.json("list", "--all")["entries"]}
    assert states == {target: target if target in ALLOWED[start] else start for target in ALLOWED}


@pytest.mark.parametrize("state", ["listed", "verified"])
@pytest.mark.parametrize("warning, bad, good", [
    ("4.1.1", {"license": "NONE"}, {"license": "MIT"}),
    ("4.2.1", {"pushed_at": "2025-05-26"}, {"pushed_at": "2025-05-29"}),
    ("5.1", {"archived": True}, {"archived": False}),
])
def test_evidence_raises_and_clears_a_warning(assay, state, warning, bad, good):
    assay.add(row("tool", state, observed_at="2026-05-26", **bad))
    raised = lifecycle(assay)
    assert (raised["state"], [each["id"] for each in raised["warnings"]]) == ("warning", [warning])

    assay.add(row("tool", state, observed_at="2026-05-28", **good))
    assert (lifecycle(assay)["state"], lifecycle(assay)["warnings"]) == (state, [])
    assert f"Moved from warning to {state}" in assay.run("history", "tool").stdout


def test_missing_or_older_evidence_changes_no_warning(assay):
    assay.add({"repo": "acme/bare"}, row("tool", license="MIT", observed_at="2026-05-26"))
    assay.add(row("tool", license="NONE", observed_at="2026-01-01"))
    assert lifecycle(assay, "bare")["state"] == lifecycle(assay)["state"] == "listed"


def test_only_public_states_are_listed_and_searched(each_database):
    each_database.add(*(row(state, state) for state in ALLOWED), row("secret"))
    each_database.run("hide", "secret", "--reason", "asked")
    for words in (["list"], ["search", "acme"]):
        assert {entry["id"] for entry in each_database.json(*words)["entries"]} == PUBLIC
        assert len(each_database.json(*words, "--all")["entries"]) == 9

    each_database.run("unhide", "secret", "--reason", "settled")
    assert len(each_database.json("search", "secret")["entries"]) == 1


def test_only_listing_a_candidate_counts_as_a_review(assay):
    assay.add(row("tool", "candidate"), row("other"))
    assay.run("state", "tool", "listed", "--reason", "meets the rules", "--by", "Mei")
    assert (lifecycle(assay)["admitted"], lifecycle(assay, "other")["admitted"]) == ("review", "import")
    decision = assay.json("history", "tool")["history"][-1]
    assert (decision["type"], decision["by"], decision["reason"]) == ("decision", "Mei", "meets the rules")


def test_reimport_never_undoes_a_decision(assay):
    assay.add(row("tool"))
    assay.run("state", "tool", "legacy", "--reason", "quiet")
    assert assay.add(row("tool"))["unchanged"] == 1
    assay.add(row("tool", "verified"))
    assert lifecycle(assay)["state"] == "legacy"


def test_roster_moves_an_entry_that_no_operator_has_decided(assay):
    assay.add(row("tool", "discovered"))
    assay.add(row("tool", "legacy"))
    assert (lifecycle(assay)["state"], lifecycle(assay)["admitted"]) == ("legacy", "import")


def test_retraction_undoes_a_delisting_and_keeps_both_rows(each_database):
    each_database.add(row("tool"))
    each_database.run("state", "tool", "delisted", "--reason", "wrong one")
    mistake = last_row(each_database)
    each_database.run("retract", mistake, "--reason", "meant another")

    assert lifecycle(each_database)["state"] == "listed"
    decision, retraction = each_database.json("history", "tool")["history"][-2:]
    assert (decision["row"], decision["retracted_by"]) == (mistake, retraction["row"])


def test_retracted_evidence_gives_way_to_the_earlier_and_stays_out(assay):
    assay.add(row("tool", stars=10, observed_at="2026-05-01"))
    wrong = row("tool", stars=99999, observed_at="2026-05-02")
    assay.add(wrong)
    assay.run("retract", last_row(assay), "--reason", "typo")
    assert assay.add(wrong)["unchanged"] == 1
    assert assay.json("show", "tool")["signals"]["stars"]["value"] == 10


def test_retractions_that_would_break_the_record_are_refused(assay):
    assay.add({"id": "tool", "name": "Tool", "listing_status": "discovered"})
    assay.run("state", "tool", "candidate", "--reason", "r")
    assay.run("state", "tool", "listed", "--reason", "r")

    def refusal(number):
        return assay.run("retract", number, "--reason", "r", status=2).stderr

    assert "hide or delist" in refusal(1)
    assert "retract that row first" in refusal(2)
    assert "no row 99" in refusal(99)
    assay.run("retract", 3, "--reason", "r")
    assert "already" in refusal(3)
    assert "itself a retraction" in refusal(4)


def test_decision_needs_a_reason(assay):
    assay.add(row("tool"))
    assert "--reason" in assay.run("hide", "tool", status=2).stderr
    assert "needs a reason" in assay.run("state", "tool", "legacy", "--reason", " ", status=2).stderr


def test_as_of_answers_for_that_time(each_database):
    each_database.add(row("tool"))
    then = lifecycle(each_database)["added_at"]
    time.sleep(1.05)
    each_database.run("state", "tool", "delisted", "--reason", "r")
    each_database.add(row("later"))

    assert lifecycle(each_database, "tool", "--as-of", then)["state"] == "listed"
    assert [entry["id"] for entry in each_database.json("search", "acme", "--as-of", then)["entries"]] == ["tool"]
    assert "was not in the registry" in each_database.run("show", "later", "--as-of", then, status=2).stderr
    assert "false time" in each_database.run("hide", "tool", "--reason", "r", "--as-of", then, status=2).stderr
