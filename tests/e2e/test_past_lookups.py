"""A look-up for a past time folds only some entries, and must still answer as it did then."""

import contextlib
import sqlite3
import time

from support.skill_folders import import_skills, write_skill

TARGETS = ["npm:first", "npm:second", "acme/one", "acme/two", "https://one.example/mcp", "one", "late"]


def answers(assay, targets, *when):
    found = {target: assay.json("lookup", target, *when, status=None) for target in targets}
    return {target: (answer["id"], answer["verdict"], answer["others"]) for target, answer in found.items()}


def live_through_changes(assay):
    """Each time, with what was answered then."""
    def retract_the_last_claim():
        rows = assay.json("history", "one")["history"]
        assay.run("retract", max(row["row"] for row in rows if row["type"] == "claim"), "--reason", "A slip")

    def rewrite_the_skill():
        write_skill(assay.folder / "kit/wrap", more="One more line.")
        assay.run("import", assay.folder / "kit", "--repo", "acme/kit")

    assay.add({"id": "one", "name": "One", "kind": "mcp", "repo": "acme/one", "npm_package": "first"})
    import_skills(assay, "wrap")
    targets = [*TARGETS, "sha256:" + assay.json("show", "acme-kit-wrap")["heat"]["scan"]["digest"]]
    past = {}
    for change in (
        lambda: assay.add({"id": "one", "repo": "acme/two", "npm_package": "second", "endpoint": TARGETS[4]}),
        lambda: (rewrite_the_skill(), assay.add({"id": "late", "name": "Late", "npm_package": "first"})),
        retract_the_last_claim,
    ):
        past[time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())] = answers(assay, targets)
        time.sleep(1 - time.time() % 1 + 0.01)
        change()
    assert len({str(then) for then in [*past.values(), answers(assay, targets)]}) == 4
    return past


def expect_as_then(assay, past):
    assert {moment: answers(assay, then, "--as-of", moment) for moment, then in past.items()} == past


def test_an_entry_is_found_by_what_named_it_then(each_database):
    past = live_through_changes(each_database)
    expect_as_then(each_database, past)
    each_database.run("rebuild")
    expect_as_then(each_database, past)


def test_so_is_one_that_changed_before_former_keys_were_kept(assay):
    past = live_through_changes(assay)
    with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database:
        database.executescript("DROP TABLE former_keys; DROP INDEX record_by_time;"
                               "DELETE FROM migrations WHERE name = '0500-past-lookups'")
    expect_as_then(assay, past)
