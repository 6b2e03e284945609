"""Tokens, sessions, forged forms and limits on attempts."""

import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.console import FORM, Person, Script, new_token, post_form, sign_in
from support.program import Assay

HIDE = {"id": "helper", "reason": "Testing"}


@pytest.fixture
def site(assay):
    assay.add({"name": "Helper"})
    with assay.serve("--no-jobs") as served:
        yield served


@pytest.fixture
def two_sites(each_database, tmp_path):
    """On PostgreSQL they share no folder."""
    each_database.add({"name": "Helper"})
    each_database.set("console.attempt_limit", 3)
    (tmp_path / "other").mkdir()
    other = Assay(tmp_path / "other", each_database.database_url) if each_database.database_url else each_database
    other.settings = each_database.settings
    with each_database.serve("--no-jobs") as first, other.serve("--no-jobs") as second:
        yield first, second


def is_hidden(assay):
    return assay.json("show", "helper")["lifecycle"]["hidden"]


def test_without_a_token_every_private_route_refuses(assay, site):
    routes = [route for route in assay.json("routes")["routes"] if "/admin" in route["path"]]
    assert len(routes) > 15 and all(route["private"] for route in routes)
    for route in routes:
        path = route["path"].format(id="helper", queue="candidates", action="hide")
        reply = site.request(route["method"], path, "id=helper&reason=x" if route["method"] == "POST" else None, FORM)
        assert "Helper" not in reply.text and reply.headers["Cache-Control"] == "no-store"
        assert "Access-Control-Allow-Origin" not in reply.headers
        if path.startswith("/v1/"):
            assert reply.status == 401 and reply.headers["WWW-Authenticate"].startswith("Bearer")
        else:
            assert 'name="token"' in reply.text or reply.headers["Location"].startswith("/admin"), path
    for guess in ("", "admin", "assay_person_" + "0" * 64):
        assert sign_in(site, guess).status == 403
    assert not is_hidden(assay)


def test_neither_tokens_nor_sessions_are_stored_or_logged(assay, site):
    token = new_token(assay)
    person = Person(site, token)
    kept = b"".join(path.read_bytes() for path in assay.data.iterdir() if path.is_file())
    kept += (site.log + assay.run("--json", "operators").stdout).encode()
    assert b"Mei" in kept
    for secret in (token[-64:], person.cookie["Cookie"][-64:], person.csrf):
        assert secret.encode() not in kept


@pytest.mark.parametrize("name", ["", " ", "12", "a\x1b[2Jb", "x" * 81])
def test_a_token_needs_a_usable_name(assay, name):
    assert "name" in assay.run("operators", "add", name, status=2).stderr


def test_each_kind_of_token_opens_only_its_own_door(assay, site):
    person, script = new_token(assay), new_token(assay, "nightly", "--script")
    assert "cannot sign in" in sign_in(site, script).text
    assert "--script" in Script(site, person).act("hide", 401, **HIDE)["detail"]
    assert site.get("/admin", Script(site, script).headers).status == 303
    assert site.post("/v1/admin/actions/hide", HIDE, Person(site, f" {person}\n").cookie).status == 401
    assert not is_hidden(assay)


def test_the_cookie_is_hidden_from_scripts_and_other_sites_and_bound_to_https(assay, site):
    token = new_token(assay)
    plain = sign_in(site, token).headers["Set-Cookie"]
    assert re.fullmatch(r"assay_session=\w{64}; Path=/admin; Max-Age=43200; HttpOnly; SameSite=Strict", plain)

    assay.set("site.url", "https://registry.example")
    with assay.serve("--no-jobs") as public:
        secure = sign_in(public, token).headers["Set-Cookie"]
        assert secure.startswith("__Host-") and "; Path=/;" in secure and secure.endswith("; Secure")
        assert public.get("/admin", {"Cookie": f"a=b; {secure.partition(';')[0]}; c"}).status == 200
        assert public.get("/admin", {"Cookie": plain.partition(";")[0]}).status == 303


def test_a_session_holds_on_every_server_until_it_is_ended_on_any(each_database, two_sites):
    first, second = two_sites
    token, spare = new_token(each_database), new_token(each_database)
    leaving, revoked, staying = Person(first, token), Person(first, token), Person(first, spare)
    script = Script(second, new_token(each_database, "mei", "--script"))
    leaving.site = revoked.site = second
    assert leaving.act("hide", **HIDE).status == 303 and is_hidden(each_database)

    assert "Max-Age=0" in leaving.post("/admin/sign-out").headers["Set-Cookie"]
    leaving.site = first
    assert [each.get("/admin").status for each in (leaving, revoked, staying)] == [303, 200, 200]

    each_database.run("operators", "revoke", "1")
    assert [each.get("/admin").status for each in (revoked, staying)] == [303, 200]
    late = revoked.act("unhide", id="helper", reason="Words worth keeping")
    assert late.status == 403 and "Words worth keeping" in late.text and is_hidden(each_database)
    assert "revoked" in sign_in(first, token).text

    assert script.get("queues").status == 200
    each_database.run("operators", "revoke", "MEI")
    assert (staying.get("/admin").status, script.get("queues").status) == (303, 401)
    assert {each["status"] for each in each_database.json("operators")["tokens"]} == {"revoked"}
    each_database.run("operators", "revoke", "Nobody", status=2)


def test_sessions_and_tokens_expire(assay, site):
    session_only = Person(site, new_token(assay))
    with_token = Person(site, new_token(assay, "Ada", "--days", "1"))
    assert assay.json("operators", "--as-of", "2200-01-01")["tokens"][1]["status"] == "expired"
    with sqlite3.connect(assay.data / "assay.db") as database:
        database.execute("UPDATE operator_sessions SET expires_at = expires_at - 12 * 3600 WHERE token = 1")
        database.execute("UPDATE operator_tokens SET expires_at = ? WHERE number = 2", [int(time.time())])
    assert (session_only.get("/admin").status, with_token.get("/admin").status) == (303, 303)


def test_a_form_counts_only_from_this_site_with_this_sessions_key(assay, site):
    token = new_token(assay)
    person, other = Person(site, token), Person(site, token)
    for csrf in ("", "0" * 64, other.csrf, person.csrf[:-1], [person.csrf, person.csrf]):
        assert person.act("hide", **HIDE, csrf=csrf).status == 403
        assert person.post("/admin/sign-out", csrf=csrf).status == 403
    for headers in ({"Origin": "http://other.example"}, {"Origin": "null"}, {"Origin": site.url + "0"},
                    {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site", "Origin": site.url}):
        assert person.act("hide", headers, **HIDE).status == 403
        assert sign_in(site, token, headers).status == 403
    assert person.get(f"/admin/actions/hide?id=helper&reason=x&csrf={person.csrf}").status == 405
    for body in (b"token=%ff", b"token=a%00b", b"token", b"\xff=\x00"):
        assert site.request("POST", "/admin/sign-in", body, FORM).status == 400
    assert not is_hidden(assay)

    assert person.act("hide", {"Origin": site.url}, **HIDE).status == 303 and is_hidden(assay)


def test_signing_in_leads_back_to_the_page_and_never_off_the_console(assay, site):
    token = new_token(assay)
    page = site.get(site.get("/admin/entries?q=a%26b").headers["Location"]).text
    assert 'name="back" value="/admin/entries?q=a%26b"' in page
    assert sign_in(site, token, back="/admin/entries?q=a%26b").headers["Location"] == "/admin/entries?q=a%26b"
    for back in ("//other.example", "https://other.example/admin/", "/admin/../x", "/admin/\\x", "/admin/\r\nA: b"):
        assert sign_in(site, token, back=back).headers["Location"] == "/admin"


def test_wrong_tokens_are_counted_across_servers_and_doors(each_database, two_sites):
    token = new_token(each_database)
    script = Script(two_sites[1], new_token(each_database, "nightly", "--script"))
    person = Person(two_sites[0], token)
    for _ in range(4):
        assert script.get("queues").status == 200
        assert post_form(two_sites[0], "/admin/sign-in").status == 403

    def guess(turn):
        site = two_sites[turn % 2]
        return (sign_in(site, f"guess {turn}") if turn % 3 else Script(site, f"guess{turn}").get("log")).status

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(guess, range(12))).count(429) == 9
    for refused in (sign_in(two_sites[1], token), script.get("queues")):
        assert refused.status == 429 and 0 < int(refused.headers["Retry-After"]) <= 900
    assert person.get("/admin").status == 200
