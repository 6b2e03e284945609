"""Allowing and blocking, as look-ups see them."""

import sqlite3

import pytest

from support.company import allow, block, is_allowed, is_blocked, ruling, saved_tools
from support.console import Script, new_token
from support.guarded import POISON, tool

URL = "https://mcp.notes.example/mcp"
NOTES = {"name": "Notes", "kind": "mcp", "endpoint": URL, "npm_package": "@acme/notes", "repo": "acme/servers"}
DIGEST = "sha256:" + "ab" * 32


def record_tools(assay, *tools):
    assay.run("inspect", saved_tools(assay, *tools), "--record", "notes", status=None)


@pytest.mark.parametrize(
    "target, covered, spared",
    [
        ("npm:evil", ["evil", "pkg:npm/evil@2.0.0", "npm:Evil@next"], ["pypi:evil", "npm:evil-twin"]),
        ("npx -y evil@1.0.0 /srv", ["npm:evil@1.0.0", "npx evil@1.0.0"], ["npm:evil@1.0.1"]),
        ("node evil.js", ["command:node 'evil.js'", "node evil.js"], ["node other.js"]),
        ("https://packages.example/package/evil", ["npm:evil@1.0.0"], ["https://packages.example/package/other"]),
        ("evil", ["npm:evil", "pypi:Evil==1"], ["npm:other"]),
        ("pkg:npm/evil@1.2.3", ["npm:evil@1.2.3"], ["npm:evil@1.2.4", "npm:evil@^2"]),
        ("npm:evil@>=1.1 <2", ["pkg:npm/evil@1.10.0"], ["pkg:npm/evil@2.0.0", "pkg:npm/evil@1.0.9"]),
        ("pypi:Evil_Pkg<2", ["pkg:pypi/evil-pkg@1.9.post1"], ["pypi:evil-pkg==2.0"]),
        ("oci:acme/evil", ["docker.io/acme/evil:1", f"oci:acme/evil@{DIGEST}"], ["ghcr.io/acme/evil"]),
        ("ghcr.io/acme/evil:1.2", ["oci:ghcr.io/acme/evil:1.2"], ["oci:ghcr.io/acme/evil:1.3"]),
        ("https://x.example/mcp?key=SECRET", ["http://u:p@X.example.:443/a/../%6Dcp/#x"], ["https://x.example/other"]),
        ("host:x.example", ["https://x.example:8443/a", "https://api.x.example/mcp"], ["https://notx.example/mcp"]),
        ("https://x.example", ["https://x.example/mcp"], ["https://x.example.org/"]),
        ("evil.com", ["https://mcp.evil.com/sse"], ["https://evil.com.example/"]),
        ("plugin:Kit@market", ["plugin:kit@market"], ["plugin:kit@other"]),
        (DIGEST, [DIGEST.upper()[7:]], ["sha256:" + "cd" * 32]),
        (
            "github.com/acme/kit",
            ["https://github.com/Acme/kit/tree/main/skills/a", "git@github.com:acme/kit.git"],
            ["acme/kit2"],
        ),
        (
            "https://github.com/acme/kit/tree/main/a",
            ["https://github.com/acme/kit/blob/v2/a/SKILL.md"],
            ["https://github.com/acme/kit/tree/main/b", "acme/kit"],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_block_covers_its_target_however_it_is_written(assay, target, covered, spared):
    block(assay, target)
    assert [each for each in covered + spared if is_blocked(assay, each)] == covered
    assert "SECRET" not in assay.run("--json", "decisions").stdout + assay.run("operators", "log").stdout


def test_a_version_that_is_left_open_may_be_the_blocked_one(assay):
    allow(assay, "npm:notes@*")
    block(assay, "npm:notes@<2")
    for target in ("npm:notes", "npm:notes@^1", "npm:notes@1.5.0-beta"):
        verdict, codes = ruling(assay, target)
        assert verdict == "review" and codes[0] == "version_blocked"
    assert is_allowed(assay, "npm:notes@2.0.0")


@pytest.mark.parametrize("is_listed_first", [True, False])
def test_a_block_covers_the_entrys_other_names_and_not_its_neighbours(assay, is_listed_first):
    rows = [NOTES, {"name": "Clock", "kind": "mcp", "npm_package": "clock", "repo": "acme/servers"}]
    if is_listed_first:
        assay.add(*rows)
    block(assay, "npm:@acme/notes", "--owner", "Security", "--instead", "npm:clock")
    assay.add(*rows)
    assert [is_blocked(assay, each) for each in ("notes", URL, "clock", "npm:clock")] == [True, True, False, False]
    reason = assay.json("lookup", URL, status=1)["reasons"][0]
    assert reason["message"] == "It is blocked: It copies mail (ask Security; use npm:clock instead)"
    assay.run("hide", "notes", "--reason", "Tidying")
    assert ruling(assay, URL)[0] == "deny"


def test_a_block_beats_an_allowance_and_a_waiver_until_it_is_undone(each_database):
    assay = each_database
    assay.add(NOTES)
    (assay.data / "assay-policy.ini").write_text("[waiver notes]\nowner = A\nreason = B\nexpires = 2999-01-01\n")
    number = block(assay, "notes")["number"]
    assert "still not allowed" in assay.run("allow", URL, "--reason", "Please").stdout
    assert is_blocked(assay, URL)
    assay.run("decisions", "undo", "notes", "--reason", "Mended")
    assert is_allowed(assay, URL)
    assay.run("decisions", "undo", number, "--reason", "Again", status=2)
    assay.run("retract", block(assay, URL)["number"], "--reason", "A slip")
    assert is_allowed(assay, URL)
    history = assay.json("decisions", "--all")["decisions"]
    assert [(each["decision"], each["status"]) for each in history] == [
        ("block", "undone"), ("allow", "in_force"), ("block", "undone")]
    assert history[2]["ended"]["reason"] == "Mended" and len(assay.json("decisions")["decisions"]) == 1


def test_a_decision_ends_on_its_last_day_and_a_later_one_replaces_it(assay):
    allow(assay, "npm:notes@1.0.0", "--expires", "2999-01-31")
    block(assay, "npm:evil", "--expires", "2999-01-31")
    assert is_allowed(assay, "npm:notes@1.0.0", "--as-of", "2999-01-31T23:59:59Z")
    assert "allowance_outdated" in ruling(assay, "npm:notes@1.0.0", "--as-of", "2999-02-01")[1]
    assert (
        ruling(assay, "npm:evil", "--as-of", "2999-02-01")[0] == ruling(assay, "npm:evil", "--as-of", "2020-01-01")[0]
    )
    allow(assay, "npm:notes@1.0.0")
    assert is_allowed(assay, "npm:notes@1.0.0", "--as-of", "2999-02-01")
    assert [each["status"] for each in assay.json("decisions", "--all")["decisions"]][-1] == "replaced"


def test_an_allowance_covers_only_the_version_and_the_names_that_it_gave(assay):
    assay.add(NOTES)
    allow(assay, "npm:@acme/notes@1.2.0")
    allow(assay, "pkg:npm/inside@1.0.0?repository_url=https://npm.corp.example")
    allow(assay, "host:tools.corp.example")
    allowed = ["pkg:npm/%40acme/notes@1.2.0", "pkg:npm/inside@1.0.0?repository_url=https://u:p@npm.corp.example/",
               "https://tools.corp.example/any"]
    others = ["npm:@acme/notes@1.2.1", "npm:@acme/notes@^1.2.0", "npm:@acme/notes", URL, "npm:inside@1.0.0",
              "https://below.tools.corp.example/any"]
    assert [each for each in allowed + others if is_allowed(assay, each)] == allowed
    assert "it covers 1.2.0, and this is npm:@acme/notes@1.2.1" in assay.run("lookup", others[0], status=None).stdout
    assert [entry["id"] for entry in assay.json("list")["entries"]] == ["notes"]


def test_what_is_allowed_is_listed_so_that_it_is_watched_but_a_delisting_stands(assay):
    made = allow(assay, "pypi:notes==1.0")
    assert made["is_new_entry"] and assay.json("show", made["id"])["pypi_package"] == "notes"
    assert not allow(assay, "pypi:notes==1.1")["is_new_entry"]
    assay.run("state", made["id"], "delisted", "--reason", "Malware")
    assert ruling(assay, "pypi:notes==1.0")[0] == "deny"
    assert not allow(assay, "pypi:notes==1.2")["is_new_entry"] and ruling(assay, "pypi:notes==1.1")[0] == "deny"


def test_changed_tools_or_new_evidence_put_an_allowance_back_in_the_queue(assay):
    assay.add({"name": "Notes", "kind": "mcp", "endpoint": URL})
    record_tools(assay, tool("send", "Sends a note."))
    allow(assay, "notes")
    assert is_allowed(assay, URL) and assay.json("requests")["outdated"] == []

    record_tools(assay, tool("send", "Sends a copy."))
    assert ruling(assay, URL) == ("review", ["allowance_outdated"])
    [item] = assay.json("requests")["outdated"]
    assert "[-note-]{+copy+}" in item["assessment"]["changes"][0]
    allow(assay, item["name"])
    assert is_allowed(assay, URL) and assay.json("requests")["outdated"] == []

    assay.run("state", "notes", "legacy", "--reason", "Abandoned")
    assert ruling(assay, "notes") == ("review", ["state_legacy", "allowance_outdated"])
    assert "accepts state_legacy" in assay.run("allow", "notes", "--reason", "Still needed").stdout
    assert is_allowed(assay, "notes")

    assay.add({"name": "Notes", "kind": "mcp", "endpoint": URL, "npm_package": "notes"})
    assert "it does not cover npm:notes" in assay.run("lookup", "notes", status=None).stdout
    record_tools(assay, tool("send", POISON))
    assert ruling(assay, URL)[0] == "deny"


def test_the_policy_can_admit_only_what_is_allowed(assay):
    assay.add({"name": "Notes", "kind": "mcp", "endpoint": URL})
    record_tools(assay, tool("send"))
    assert ruling(assay, URL)[0] == "allow"
    (assay.data / "assay-policy.ini").write_text("[require]\nonly_allowed = true\n")
    assert ruling(assay, URL) == ("deny", ["not_allowed"]) and ruling(assay, "npm:other")[0] == "deny"
    allow(assay, URL)
    assert is_allowed(assay, URL)


@pytest.mark.parametrize("words, message", [
    (["allow", "notes"], "npm:notes or pypi:notes"), (["allow", "npm:notes@next"], "neither a version nor a range"),
    (["block", "host:com"], "public suffix"), (["block", "id:absent"], "names no entry"),
    (["block", "npm:a", "--expires", "2001-01-01"], "has passed"), (["block", "npm:a", "--expires", "soon"], "a date"),
    (["allow", "npm:a@1.0.0", "--name", "a.b"], "name has at most"), (["block", " "], "target"),
    (["allow", "npm:a@1.0.0", "--command", "npx a"], "must start npm:a@1.0.0"),
    (["allow", "npx a@1.0.0 --token ghp_" + "aB3dE6gH9j" * 4], "holds a secret"),
])
def test_what_cannot_be_meant_is_refused_and_records_nothing(assay, words, message):
    assert message in assay.run(*words, "--reason", "Why", status=2).stderr
    assert assay.json("decisions")["decisions"] == [] and assay.json("list", "--all")["entries"] == []


def test_decisions_are_signed_and_an_altered_one_fails_the_audit(assay):
    number = block(assay, "npm:evil")["number"]
    for command in ("publish", "rebuild", "audit"):
        assay.run(command)
    assert is_blocked(assay, "npm:evil")
    with sqlite3.connect(assay.data / "assay.db") as database:
        database.execute("DROP TRIGGER record_no_update")
        database.execute("UPDATE record SET body = replace(body, 'evil', 'else') WHERE number = ?", [number])
    assay.run("audit", status=1)


def test_a_running_server_follows_a_decision_at_once(each_database):
    assay = each_database
    assay.add(NOTES)
    with assay.serve("--no-jobs") as site:
        script = Script(site, new_token(assay, "robot", "--script"))

        def verdict():
            return site.get(f"/v1/lookup?target={URL}").json()["verdict"]

        assert verdict() == verdict() == "review"
        made = script.act("block", target="notes", reason="Leaks", owner="Security", instead="Clock")
        assert verdict() == "deny" and made["by"] == "robot"
        assert "Leaks (ask Security; use Clock instead)" in site.get("/agents/notes").text
        script.act("decisions-undo", decision=str(made["number"]), reason="Mended")
        script.act("allow", status=409, target="notes", reason="Fine", seen="0" * 64)
        script.act("block", target="npm:other", reason="Leaks")
        assert verdict() == "review" and "/request?target=" in site.get("/agents/notes").text
        assert [(line["action"], line["subject"]) for line in script.log()[1:3]] == [
            ("decisions-undo", "id:notes"), ("block", "id:notes")]
