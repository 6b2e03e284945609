"""Webhooks and each entry's feed."""

import base64
import hmac
import time
from xml.etree import ElementTree

from support.http_server import HttpServer, Reply

ATOM = {"": "http://www.w3.org/2005/Atom"}


def listen(assay, receiver, *options):
    assay.set("net.allow", "127.0.0.1/32")
    return assay.json("webhook", "add", f"{receiver.url}/secret-path", *options)


def told(receiver):
    return [(request.json()["type"], request.json()["data"]["entry"]) for request in receiver.requests]


def test_changes_are_sent_signed_in_order_and_once(each_database):
    each_database.add({"name": "Earlier", "listing_status": "candidate"}, {"name": "Tool"})
    each_database.run("state", "earlier", "rejected", "--reason", "private words")
    with HttpServer({"*": "ok"}) as receiver:
        secret = listen(each_database, receiver)["secret"]
        each_database.run("state", "tool", "delisted", "--reason", "private words")
        each_database.run("retract", 4, "--reason", "private words")
        each_database.run("state", "tool", "legacy", "--reason", "private words")
        each_database.run("refresh")
        each_database.run("refresh")

    assert told(receiver) == [("corrected", "tool"), ("state_changed", "tool")]
    for request in receiver.requests:
        content = f"{request.headers['webhook-id']}.{request.headers['webhook-timestamp']}.".encode() + request.body
        code = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), content, "sha256")
        assert request.headers["webhook-signature"] == "v1," + base64.b64encode(code).decode()
        assert b"private words" not in request.body
    assert secret not in each_database.run("webhook", "list", "--json").stdout


def test_refused_alert_is_sent_again_with_the_same_id(assay):
    assay.add({"name": "Tool"}, {"name": "Other"})
    assay.set("jobs.retry_seconds", 1)
    assay.set("jobs.wait_seconds", 0)
    with HttpServer({"*": [Reply(500), "ok"]}) as receiver:
        listen(assay, receiver, "--entry", "tool", "--event", "state_changed")
        for name in ("other", "tool"):
            assay.run("state", name, "legacy", "--reason", "r")
        assert "secret-path" not in assay.run("refresh", "--json", status=None).stdout
        deadline = time.monotonic() + 60
        while len(receiver.requests) < 2 and time.monotonic() < deadline:
            time.sleep(0.5)
            assay.run("refresh", status=None)
    assert told(receiver) == [("state_changed", "tool")] * 2
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 1


def test_review_that_goes_stale_is_a_lapse_told_once(assay):
    with HttpServer({"*": "ok"}) as receiver:
        listen(assay, receiver, "--event", "lapsed")
        for slug, end in (("old", "2026-01-01"), ("fresh", "2999-01-01")):
            assay.run("review", "import", "-", stdin=f'{{"slug": "{slug}", "score": 80, "staleness_after": "{end}"}}')
        for _ in range(3):
            assay.run("refresh")
    assert told(receiver) == [("lapsed", "old")]


def test_mistaken_webhooks_are_refused_and_others_can_be_removed(assay):
    assert "http or https" in assay.run("webhook", "add", "ftp://a.example", status=2).stderr
    assert "tools_changed" in assay.run("webhook", "add", "https://a.example", "--event", "drift", status=2).stderr
    added = assay.json("webhook", "add", "https://a.example")
    assay.run("webhook", "remove", added["id"])
    assert "no webhook" in assay.run("webhook", "remove", added["id"], status=2).stderr


def test_entry_has_an_atom_feed_while_it_is_public(assay):
    name = "<Tool> & \x0b co"
    assay.add({"id": "tool", "name": name, "repo": "a/tool", "archived": True})
    with assay.serve("--no-jobs") as site:
        feed = ElementTree.fromstring(site.get("/agents/tool/feed.xml").body)
        assay.run("hide", "tool", "--reason", "r")
        assert site.get("/agents/tool/feed.xml").status == 404
    assert feed.findtext("title", namespaces=ATOM).startswith("<Tool> &")
    assert [each.get("term") for each in feed.iterfind("entry/category", ATOM)] == [
        "state_changed", "warning_raised", "added",
    ]
    assert len({each.text for each in feed.iterfind("entry/id", ATOM)}) == 3
