"""A registry as it is deployed: behind a proxy for TLS, and on several servers."""

import contextlib
import http.cookiejar
import shutil
import ssl
import urllib.request
from urllib.parse import urlencode

import pytest

from support import reviews, verdicts
from support.console import Script, new_token
from support.http_server import Authority, HttpServer, Reply
from support.program import Assay
from support.publisher import CHALLENGE, Publisher
from support.workers import wait_until

NAME = "ledger.localhost"


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path / "authority")


def test_a_proof_over_tls_needs_a_sound_certificate_and_is_not_led_to_plain_http(each_database, authority, tmp_path):
    assay = each_database
    assay.settings.update({"net.allow": "127.0.0.0/8", "net.ca_file": authority.ca_file})
    unsound = [authority.issue("other.localhost"), authority.issue(NAME, days_left=-1),
               Authority(tmp_path / "stranger").issue(NAME)]
    with assay.serve("--no-jobs") as site:
        for certificate in unsound:
            with Publisher(site, name=NAME, certificate=certificate) as publisher:
                reply = publisher.submit()
                assert reply.status == 403 and "certificate" in reply.json()["detail"] and publisher.requests == []
        with Publisher(site, name=NAME, certificate=authority.issue(NAME)) as publisher, HttpServer(name=NAME) as plain:
            proof = publisher.proof()
            plain.routes[CHALLENGE] = proof["nonce"]
            publisher.routes[CHALLENGE] = Reply(302, headers={"Location": plain.url + CHALLENGE})
            assert publisher.submit(proof).status == 403 and plain.requests == []
            assert publisher.submit().status == 201


@contextlib.contextmanager
def tls_proxy(authority):
    """Passes the console's requests on to `proxy.site`, and says that they came by TLS."""
    def forward(request):
        headers = {**request.headers, "X-Forwarded-Proto": "https"}
        reply = proxy.site.request(request.method, request.path, request.body, headers)
        return Reply(reply.status, reply.body, {key: reply.headers[key] for key in ("Set-Cookie", "Location")
                                                if key in reply.headers})

    routes = {"/admin": forward, "/admin/sign-in": forward}
    with HttpServer(routes, certificate=authority.issue("127.0.0.1")) as proxy:
        yield proxy


@pytest.mark.parametrize("knows_its_address", [True, False])
def test_a_session_from_behind_a_tls_proxy_never_travels_in_the_clear(assay, authority, knows_its_address):
    token, jar = new_token(assay), http.cookiejar.CookieJar()
    client = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(jar),
        urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=authority.ca_file)))
    with tls_proxy(authority) as proxy:
        if knows_its_address:
            assay.set("site.url", proxy.url)
        with assay.serve("--no-jobs") as proxy.site:
            with client.open(f"{proxy.url}/admin/sign-in", urlencode({"token": token}).encode()) as page:
                assert page.url == f"{proxy.url}/admin" and b'name="csrf"' in page.read()
            [cookie] = jar
            assert cookie.secure and cookie.name.startswith("__Host-") == knows_its_address
            with client.open(f"{proxy.site.url}/admin") as page:
                assert "/admin/sign-in" in page.url


@pytest.mark.heavy
def test_two_servers_see_a_change_of_policy_and_a_new_key(postgres, tmp_path):
    url = postgres.new_database()
    one, other = Assay(tmp_path / "one", url), Assay(tmp_path / "other", url)
    one.add(verdicts.ROCKET)
    reviews.publish_review(one)
    other.data.mkdir(parents=True)
    shutil.copy(one.data / "signing.key", other.data)
    with one.serve("--no-jobs") as first, other.serve("--no-jobs") as second:
        def both(path, member):
            return [site.get(path).json()[member] for site in (first, second)]

        assert both("/v1/lookup?target=rocket", "verdict") == ["allow", "allow"]
        one.run("policy", "set", "-", stdin="[require]\nmin_trust = 100\n")
        wait_until(lambda: "allow" not in both("/v1/lookup?target=rocket", "verdict"))

        [old] = set(both("/v1/attestations/keys", "current"))
        assert second.get("/v1/entries/rocket/attestation").status == 200
        script = Script(first, new_token(one, "Deploy", "--script"))
        new = script.act("attestation-rotate", key=old, reason="It is due")["current"]
        wait_until(lambda: both("/v1/attestations/keys", "current") == [new, new] != [old, old])

        def signer(site):
            return site.get("/v1/entries/rocket/attestation").json()["signatures"][0]["keyid"]

        assert signer(first) == new and second.get("/v1/entries/rocket/attestation").status == 503
        shutil.copy(one.data / "signing.key", other.data)
        assert signer(second) == new
    other.run("publish")
    assert one.json("audit")["passed"]
