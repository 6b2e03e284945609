"""An entry that is hidden, withdrawn or in a private state is on no public output."""

import base64
import io
import json
import re
import zipfile

from support.publisher import Publisher, allow_local_proofs

from .tour import tool_call, with_query
from .world import SECRET

# Stands for an entry that never existed.
NOBODY = "nohow"


def readable(body):
    """In lower case, with what archives and signed envelopes hold."""
    parts = [body, *map(base64.b64decode, re.findall(rb'"payload":\s*"([\w+/=]+)"', body))]
    if body.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(body))
        parts += map(archive.read, archive.namelist())
    return b"".join(parts).lower()


def count(word, visit):
    return readable(visit.response.body).count(word.encode()) + str(visit.response.headers).lower().count(word)


def tells_apart(hidden, missing):
    """A reply may repeat the question, but no more than it does for an entry that never existed."""
    return (hidden.response.status, count(SECRET, hidden)) != (missing.response.status, count(NOBODY, missing))


def test_the_operator_still_sees_them(world):
    entries = {entry["id"]: entry for entry in world.assay.json("list", "--all")["entries"]}
    assert sorted(name for name in entries if SECRET in name) == sorted(world.secret_ids)
    assert entries[SECRET]["review"] and entries[SECRET]["verification"]["last_run"]


def test_no_public_reply_speaks_of_them(tour):
    assert [str(visit) for visit in tour.visits if not visit.route["private"] and count(SECRET, visit)] == []


def test_no_file_of_the_export_speaks_of_them(exported):
    assert "agents/imitator/index.html" in exported
    assert [name for name, body in exported.items() if SECRET.encode() in readable(body) or SECRET in name] == []


def test_asking_for_one_is_like_asking_for_what_never_existed(world, tour):
    addresses = []
    for route in tour.routes:
        if route["method"] != "GET" or route["private"] or "nonce" in route["path"]:
            continue
        addresses += [address for address in tour.addresses(route, world.secret_ids, [SECRET]) if SECRET in address]
        path = next(tour.addresses(route, ["rocket"], ["clock"]))
        for name in tour.query_names(route):
            values = [*world.secret_ids, *world.secret_targets] if name in ("target", "ids", "entry") else [SECRET]
            addresses += [with_query(path, {name: value}) for value in values]
        if "category" in tour.query_names(route):
            addresses += [with_query(path, {"category": f"{SECRET} {what}"}) for what in ("things", "skills")]
        if "state" in tour.query_names(route):
            addresses += [with_query(path, {"state": state}) for state in ("candidate", "delisted")]
    pairs = [(tour.ask("GET", address), tour.ask("GET", address.replace(SECRET, NOBODY))) for address in addresses]
    assert len(pairs) > 200 and [str(pair[0]) for pair in pairs if tells_apart(*pair)] == []


def test_a_look_up_gives_a_bare_verdict(world, tour):
    def answer(target):
        return tour.ask("GET", with_query("/v1/lookup", {"target": target, "include": "entry"})).response.json()

    assert answer(SECRET) == answer(NOBODY)
    delisted = answer(f"{SECRET}-delisted")
    assert (delisted["verdict"], delisted["id"]) == ("deny", None)
    assert delisted["entry"] == {"lifecycle": {"state": "delisted"}}


def test_the_mcp_server_knows_nothing_of_them(world, tour):
    for target in [*world.secret_ids, *world.secret_targets]:
        pairs = zip(tour.call_tools(target), tour.call_tools(target.replace(SECRET, NOBODY)))
        assert [pair[0].sent for pair in pairs if tells_apart(*pair)] == []
    over_stdio = world.assay.run("mcp", stdin=json.dumps(tool_call("check", target="imitator")) + "\n").stdout
    assert "lookalike" in over_stdio and SECRET not in over_stdio


def test_a_look_alike_stays_flagged_while_its_original_is_hidden(world):
    (match,) = world.assay.json("show", "imitator")["lookalike"]["matches"]
    assert match["id"] is None and match["similar_name"]


def test_the_publications_still_check(world, exported):
    world.assay.run("audit")
    key = world.assay.folder / "key.pem"
    key.write_text(world.assay.run("attestation", "key").stdout)
    world.assay.run("audit", world.assay.folder / "site", "--key", key)


def test_a_flag_names_its_original_again_when_that_returns(each_database):
    assay = allow_local_proofs(each_database)
    assay.add({"id": "cline", "name": "Cline"})
    with assay.serve("--no-jobs") as site, Publisher(site) as publisher:
        publisher.submit(id="copy", name="C1ine")

    def named_after(*words):
        assay.run(*words, "--reason", "Asked")
        return assay.json("show", "copy")["lookalike"]["matches"][0]["id"]

    def last_row(name):
        return assay.json("history", name)["history"][-1]["row"]

    assert [named_after("hide", "cline"), named_after("unhide", "cline")] == [None, "cline"]
    assert named_after("state", "cline", "delisted") is None
    assert named_after("retract", last_row("copy")) is None
    assert named_after("retract", last_row("cline")) == "cline"
    assert [event["kind"] for event in assay.json("events")["events"]].count("lookalike_raised") == 1
    assay.run("publish")
    assay.run("audit")
