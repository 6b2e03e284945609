"""Self-registration by domain proof, through the API."""

import contextlib
import itertools
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.http_server import STALL, Authority, HttpServer, Reply, redirect
from support.publisher import CHALLENGE, Publisher, allow_local_proofs

ORIGINAL = {"id": "cline", "name": "Cline", "repo": "cline/cline", "homepage": "cline.example", "stars": 5000}


@contextlib.contextmanager
def registry(assay, **settings):
    for key, value in settings.items():
        assay.set(f"submissions.{key}", value)
    with allow_local_proofs(assay).serve("--no-jobs") as site, Publisher(site) as publisher:
        yield publisher


@pytest.fixture
def publisher(assay):
    with registry(assay) as publisher:
        yield publisher


def expect_refusal(reply, status, cause):
    assert (reply.status, reply.headers["Content-Type"]) == (status, "application/problem+json"), reply.text
    assert cause in reply.json()["detail"]


def ids(assay, *options):
    return sorted(entry["id"] for entry in assay.json("list", *options)["entries"])


def runs_once_there_are(count, site):
    deadline = time.monotonic() + 60
    while len(runs := site.get("/v1/entries/ledger-helper/runs").json()["runs"]) < count:
        assert time.monotonic() < deadline, site.log
        time.sleep(0.05)
    return runs


def test_a_proof_over_https_lists_the_entry_and_queues_its_runs(assay, tmp_path):
    authority = Authority(tmp_path / "authority")
    assay.set("net.allow", "127.0.0.0/8")
    assay.set("net.ca_file", authority.ca_file)
    name = "ledger.localhost"
    with assay.serve() as site, Publisher(site, name=name, certificate=authority.issue(name)) as publisher:
        publisher.routes["/pricing"] = "$5 a month"
        reply = publisher.submit(pricing_url=publisher.url + "/pricing", capabilities=["invoice matching"])
        assert reply.status == 201, reply.text
        assert reply.json()["lifecycle"]["state"] == reply.json()["verification"]["status"] == "listed"

        runs_once_there_are(1, site)
        assert site.get(reply.headers["Location"]).json()["verification"]["status"] == "verified"
        assert publisher.send(action="rerun").status == 200
        assert [run["outcome"] for run in runs_once_there_are(2, site)] == ["pass", "pass"]


def test_a_proof_needs_https_unless_the_operator_says_otherwise(assay):
    assay.set("net.allow", "127.0.0.0/8")
    with assay.serve("--no-jobs") as site, Publisher(site) as publisher:
        expect_refusal(publisher.submit(), 403, "https://")
        assert publisher.requests == []


def test_the_address_guard_covers_proofs(assay):
    assay.set("submissions.allow_http", "true")
    with assay.serve("--no-jobs") as site, Publisher(site) as publisher:
        expect_refusal(publisher.submit(), 403, "cannot fetch the challenge")
        assert publisher.requests == []


def test_a_nonce_serves_one_domain_one_asker_and_one_submission(publisher):
    proof = publisher.proof()
    with Publisher(publisher.site) as other:
        other.routes[CHALLENGE] = proof["nonce"]
        expect_refusal(other.submit({**proof, "domain": other.authority}), 403, "another domain")
    expect_refusal(publisher.submit({**proof, "token": None}), 400, '"token" is missing')
    expect_refusal(publisher.submit({**proof, "token": proof["nonce"]}), 403, "token is not")
    expect_refusal(publisher.submit({**proof, "nonce": "made up"}), 403, "unknown")
    assert publisher.requests == other.requests == []

    assert publisher.submit(proof).status == 201
    expect_refusal(publisher.submit(proof), 409, "already been used")


def test_a_nonce_expires(assay, publisher):
    proof = publisher.proof()
    with contextlib.closing(sqlite3.connect(next(assay.data.glob("*.db")))) as database, database:
        database.execute("UPDATE nonces SET expires_at = expires_at - 3600")
    expect_refusal(publisher.submit(proof), 403, "expired")


def test_a_failed_challenge_says_why_quotes_nothing_and_keeps_the_nonce(assay):
    assay.set("net.timeout_seconds", 1)
    with registry(assay) as publisher:
        proof = publisher.proof()
        with HttpServer({"*": proof["nonce"]}, host="127.0.0.2") as elsewhere:
            for challenge, cause in [
                (Reply(404, proof["nonce"]), "HTTP 404"),
                (f"private words {proof['nonce']}", "does not hold this nonce"),
                (proof["nonce"] + "\0private words", "does not hold this nonce"),
                (Reply(body=itertools.repeat("private words " * 100)), "does not hold this nonce"),
                (redirect(elsewhere.url), "cannot fetch"),
                (redirect(CHALLENGE), "cannot fetch"),
                (STALL, "cannot fetch"),
            ]:
                publisher.routes[CHALLENGE] = challenge
                reply = publisher.submit(proof)
                expect_refusal(reply, 403, cause)
                assert "private words" not in reply.text
            assert elsewhere.requests == []

        publisher.routes.update({CHALLENGE: redirect("/moved"), "/moved": f"\ufeff {proof['nonce']}\r\n"})
        assert publisher.submit(proof).status == 201


def test_stalled_proofs_delay_no_other_request(assay):
    assay.set("submissions.target_limit", 40)
    assay.set("net.timeout_seconds", 60)
    with registry(assay) as publisher, ThreadPoolExecutor(40) as pool, Publisher(publisher.site) as slow:
        proof = slow.proof()
        slow.routes[CHALLENGE] = STALL
        waiting = [pool.submit(slow.submit, proof) for _ in range(40)]
        deadline = time.monotonic() + 30
        while len(slow.requests) < len(waiting):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        assert publisher.submit().status == 201
        assert publisher.site.get("/v1/stats").status == 200
        assert not any(future.done() for future in waiting)


def test_a_submission_sets_only_its_own_claims(assay, publisher):
    assay.add(ORIGINAL)
    before, proof = assay.json("show", "cline"), publisher.proof()
    for fields, status, cause in [
        ({"listing_status": "verified"}, 400, 'cannot set "listing_status"'),
        ({"stars": 99999}, 400, 'cannot set "stars"'),
        ({"operator_tested": "keep"}, 400, 'cannot set "operator_tested"'),
        ({"identity": "mcp:other"}, 400, 'cannot set "identity"'),
        ({"capabilites": ["x"]}, 400, 'did you mean "capabilities"'),
        ({"id": "CLINE"}, 409, "another entry's"),
        ({"homepage": ORIGINAL["homepage"]}, 400, "must be on the proven domain"),
        ({"homepage": None}, 400, 'needs a "homepage"'),
        ({"name": "\u202eenilC"}, 400, "control character"),
        ({"endpoint": "javascript:alert(1)"}, 400, '"endpoint"'),
        ({"action": "delete"}, 400, '"action"'),
    ]:
        expect_refusal(publisher.submit(proof, **fields), status, cause)
    assert ids(assay, "--all") == ["cline"]
    assert assay.json("show", "cline") == before


@pytest.mark.parametrize("shares_nonce", [True, False])
def test_racing_submissions_make_one_listing(each_database, shares_nonce):
    with registry(each_database) as publisher, each_database.serve("--no-jobs") as second_site:
        sites = [publisher.site, second_site] * (3 if shares_nonce else 1)
        proofs = [publisher.proof()] * len(sites) if shares_nonce else [publisher.proof() for _ in sites]
        # Each is sent once the one before is waiting for its challenge, so each is served its own nonce.
        publisher.routes[CHALLENGE] = [Reply(body=proof["nonce"], delay=0.5) for proof in proofs]
        with ThreadPoolExecutor(len(sites)) as pool:
            replies = []
            for site, proof in zip(sites, proofs):
                replies.append(pool.submit(site.post, "/v1/submissions", {**proof, **publisher.listing()}))
                while len(publisher.requests) < len(replies) and not replies[-1].done():
                    time.sleep(0.005)
    statuses = sorted(reply.result().status for reply in replies)
    assert statuses == ([201] + [409] * 5 if shares_nonce else [200, 201])
    assert ids(each_database, "--all") == ["ledger-helper"]


def test_a_new_proof_updates_withdraws_and_restores_its_own_listing_only(assay, publisher):
    publisher.submit(description="First", category="Finance")
    reply = publisher.send(name="Ledger Pro", description=None)
    assert reply.status == 200
    assert [reply.json()[key] for key in ("id", "name", "description", "category")] == [
        "ledger-helper", "Ledger Pro", None, "Finance"
    ]

    with Publisher(publisher.site) as rival:
        expect_refusal(rival.send(action="withdraw", id="ledger-helper"), 404, "has submitted no listing")
        rival.submit(name="Rival")
        expect_refusal(rival.send(action="withdraw", id="ledger-helper"), 409, "one listing")

    assert publisher.send(action="withdraw").status == 200
    assert publisher.site.get("/v1/entries/ledger-helper").status == 404
    expect_refusal(publisher.send(action="rerun"), 409, "withdrawn")
    assert publisher.submit().status == 200
    assert ids(assay) == ["ledger-helper", "rival"]


@pytest.mark.parametrize("decision, cause", [(["state", "delisted"], "delisted"), (["hide"], "hidden")])
def test_a_proof_cannot_undo_the_operator(assay, publisher, decision, cause):
    publisher.submit()
    assay.run(decision[0], "ledger-helper", *decision[1:], "--reason", "Spam")
    publisher.send(action="withdraw")
    expect_refusal(publisher.submit(name="Another name"), 403, cause)
    assert ids(assay) == []


def test_a_delisted_site_cannot_return_as_a_new_entry(assay, publisher):
    assay.add({"name": "Old", "homepage": publisher.url, "listing_status": "delisted"})
    expect_refusal(publisher.submit(homepage=publisher.url + "/new"), 403, "delisted")


def test_under_review_a_submission_waits_for_the_operator(assay):
    with registry(assay, admit="review") as publisher, Publisher(publisher.site) as unwanted:
        assert publisher.submit().json()["lifecycle"]["state"] == "candidate"
        assert publisher.submit().json()["lifecycle"]["state"] == "candidate"
        unwanted.submit(name="Unwanted")
        assert ids(assay) == []

        assay.run("state", "ledger-helper", "listed", "--reason", "Eligible")
        assay.run("state", "unwanted", "rejected", "--reason", "Not an agent")
        expect_refusal(unwanted.submit(name="Unwanted"), 403, "rejected")
        assert ids(assay) == ["ledger-helper"]


def test_a_closed_registry_takes_no_new_listing(assay):
    with registry(assay, admit="closed") as publisher:
        expect_refusal(publisher.submit(), 403, "no new listings")


def test_a_confirmed_link_clears_the_flag_only_for_a_shared_repository(each_database):
    assay = each_database
    assay.add({**ORIGINAL, "npm_package": "cline"})
    with registry(assay) as publisher:
        publisher.submit(name="C1ine", repo="copier/own", npm_package="cline")
        assert assay.json("link", "c1ine", "--reason", "Their own")["lookalike"]["matches"][0]["similar_name"]

        assert publisher.send(name="Cloud edition", repo="cline/cline").json()["lookalike"]
        assert assay.json("link", "c1ine", "--reason", "The same team")["lookalike"] is None


def test_a_copy_is_flagged_and_inherits_no_trust(assay, publisher):
    assay.add(ORIGINAL)
    copy = publisher.submit(name="C1ine", repo="https://github.com/Cline/cline.git").json()

    assert copy["lookalike"]["matches"] == [
        {"id": "cline", "similar_name": True, "same_repo": True, "same_package": False}
    ]
    assert [warning["id"] for warning in copy["lifecycle"]["warnings"]] == ["lookalike"]
    assert copy["trust"]["score"] is None and copy["signals"]["stars"]["value"] is None
    assert assay.json("show", "cline/cline")["id"] == "cline"
    assert assay.json("show", "cline")["lookalike"] is None
    assert "Look-alike" in publisher.site.get("/agents/c1ine").text

    assert publisher.send(name="Ledger Helper", repo=None).json()["lookalike"] is None


def test_a_taken_name_gets_its_own_id_and_the_operator_can_clear_the_flag(assay, publisher):
    assay.add(ORIGINAL)
    namesake = publisher.submit(name="Cline").json()
    assert namesake["id"] == f"cline-127-0-0-1-{publisher.port}" and namesake["lookalike"]

    history = assay.json("history", namesake["id"])["history"]
    flag = next(row for row in history if row["topic"] == "lookalike")
    assay.run("retract", flag["row"], "--reason", "Unrelated, and older")
    assert publisher.submit(name="Cline", description="Changed").json()["lookalike"] is None


def test_an_operator_confirms_a_link_until_the_repository_changes(assay, publisher):
    publisher.submit(repo="example/ledger")
    assert assay.json("link", "ledger-helper", "--reason", "Same team")["trust"]["score"] is not None
    assert assay.json("link", "ledger-helper", "--deny", "--reason", "A slip")["trust"]["score"] is None

    assay.run("link", "ledger-helper", "--reason", "Same team")
    assert publisher.send(repo="famous/project").json()["trust"]["score"] is None


def test_a_clients_quota_outlasts_a_restart(each_database):
    with registry(each_database, client_limit=2) as publisher:
        proof = publisher.proof()
        assert publisher.site.post("/v1/submissions/nonce", {"domain": "example.com"}).status == 200
        assert [publisher.send(proof, stars=1).status for _ in range(3)] == [400, 400, 429]
    with registry(each_database) as publisher:
        reply = publisher.site.get("/v1/submissions/nonce?domain=other.example")
        expect_refusal(reply, 429, "too many nonces")
        assert 0 < int(reply.headers["Retry-After"]) <= 3600


def test_one_site_cannot_be_flooded_through_its_subdomains(assay):
    assay.set("server.rate_limit", 0)
    with registry(assay, target_limit=3) as target:
        statuses = []
        for number in range(6):
            domain = f"n{number}.target.localhost:{target.port}"
            issued = target.site.get(f"/v1/submissions/nonce?domain={domain}").json()
            statuses.append(target.submit({key: issued[key] for key in ("domain", "nonce", "token")}).status)
        assert statuses == [403] * 3 + [429] * 3
        assert len(target.requests) == 3


def test_no_number_of_strangers_spends_the_owners_reserve_of_proofs(assay):
    assay.set("server.trusted_proxies", "127.0.0.1")
    with registry(assay, target_limit=3) as owner:
        proof = owner.proof()

        def ask_falsely(client):
            path = f"/v1/submissions/nonce?domain={owner.authority}"
            issued = owner.site.get(path, {"X-Forwarded-For": client}).json()
            body = {**owner.listing(), **{key: issued[key] for key in proof}}
            return owner.site.post("/v1/submissions", body, {"X-Forwarded-For": client})

        assert [ask_falsely("192.0.2.1").status for _ in range(5)] == [403] * 5
        expect_refusal(ask_falsely("192.0.2.1"), 429, " from 192.0.2.1;")
        for client in range(2, 30):
            assert [ask_falsely(f"192.0.2.{client}").status for _ in range(3)] == [403, 403, 429]
        assert [ask_falsely(f"2001:db8:0:{net}::1").status for net in range(3)] == [403, 403, 429]
        assert owner.submit(proof).status == 201


def test_many_listings_cannot_aim_the_battery_at_one_site(assay):
    with registry(assay, target_limit=1) as first, Publisher(first.site) as second, HttpServer() as target:
        assert first.submit(endpoint=target.url).status == 201
        # Past the target's quota, the site of both has only its own reserve.
        assert [second.submit(name="Second", pricing_url=f"{target.url}/{n}").status for n in range(2)] == [201, 200]
        expect_refusal(second.submit(name="Second", pricing_url=target.url), 429, target.authority)


def test_a_program_can_register_from_the_index_alone(publisher):
    site = publisher.site
    index = site.get("/.well-known/agent-index.json").json()
    guide = index["submissions"]
    issued = site.get(guide["nonce_url"].removeprefix(site.url) + f"?domain={publisher.authority}").json()
    assert issued["challenge_url"] == publisher.url + guide["challenge_path"]
    publisher.routes[guide["challenge_path"]] = issued["nonce"]

    names = [field["name"] for field in guide["fields"] if field["required"]]
    required = {name: publisher.listing()[name] for name in names}
    proof = {key: issued[key] for key in ("domain", "nonce", "token")}
    assert site.post(guide["submit_url"].removeprefix(site.url), {**proof, **required}).status == 201
    assert all(field["description"] for field in guide["fields"])
    assert "/v1/entries" in [route["path"] for route in index["routes"]]
    assert guide["nonce_url"] in site.get("/submit").text
    assert guide["challenge_path"] in site.get("/methodology").text


def test_a_submitters_text_stays_text(publisher):
    entry = publisher.submit(name="<script>alert(1)</script>", description="<img src=x>").json()
    page = publisher.site.get(f"/agents/{entry['id']}").text
    assert "&lt;script&gt;" in page and "<script>alert" not in page and "<img src=x" not in page
