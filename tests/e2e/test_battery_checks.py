"""What each check makes of real pages and awkward servers, through `verify --file`."""

import gzip
import itertools
import json
import socket
import threading
import time

import brotli
import pytest

from support.http_server import CUT_OFF, HANG_UP, STALL, Authority, HttpServer, Reply, closed_port, redirect
from support.listings import HOME, check, listing, results, site_routes

SHELL = '<div id="root"></div><script src="/app.js">code review $20</script>'


@pytest.fixture
def site(assay):
    assay.set("net.allow", "127.0.0.0/8")
    with HttpServer(site_routes()) as server:
        yield server


def verify(assay, *listings, status=0):
    runs = assay.json("verify", "--file", "-", stdin=json.dumps(listings), status=status)["runs"]
    return runs[0] if len(listings) == 1 else {run["id"]: run for run in runs}


def verify_each(assay, site, claim, replies, **changes):
    """The runs of one listing for each reply, with that reply behind the URL that `claim` names."""
    site.routes.update({f"/{name}": reply for name, reply in replies.items()})
    urls = {name: {claim: f"{site.url}/{name}"} for name in replies}
    return verify(assay, *(listing(site.url, id=name, **changes, **urls[name]) for name in replies))


def results_of(runs, name):
    return {label: results(run)[name] for label, run in runs.items()}


def test_a_publisher_checks_a_listing_with_no_registry(assay, site):
    path = assay.folder / "listing.json"
    path.write_text(json.dumps({**listing(site.url), "nonce": "n", "pricng_url": "x"}))
    done = assay.run("verify", "--file", path, "--strict")
    assert "quill: pass, status verified" in done.stdout and "shows $20" in done.stdout
    assert "did you mean 'pricing_url'" in done.stderr and "nonce" not in done.stderr
    assert not assay.data.exists()
    assert site.paths() == ["/", "/pricing", "/api"]
    assert len({request.connection for request in site.requests}) == 1

    site.routes["/pricing"] = Reply(404)
    assert f"404 {site.url}/pricing" in assay.run("verify", "--file", path, "--strict", status=1).stdout


def test_an_agent_card_is_a_listing_too(assay, site):
    card = {
        "protocolVersion": "0.3.0", "name": "Quill", "description": "Reviews code", "url": f"{site.url}/api",
        "documentationUrl": site.url, "capabilities": {}, "skills": [{"id": "review", "name": "Code review"}],
    }
    run, = assay.json("verify", "--file", "-", stdin=json.dumps(card))["runs"]
    assert run["outcome"] == "pass"


@pytest.mark.parametrize("text, cause", [
    ('{"name": "Quill"}', "no listing with a homepage"),
    ('{"name": "Quill", "homepage": "ftp://quill.test"}', "homepage"),
    ('{"name": "Quill",\n', "line"),
])
def test_a_bad_listing_is_refused_with_the_cause(assay, text, cause):
    assert cause in assay.run("verify", "--file", "-", stdin=text, status=2).stderr


def test_prices_are_found_only_in_visible_text(assay, site):
    def encoded(text, charset):
        return Reply(200, text.encode(charset), {"Content-Type": f"text/html; charset={charset}"})

    priced = {
        "gzip": Reply(200, gzip.compress("19,99 €".encode()), {"Content-Encoding": "gzip"}),
        "brotli": Reply(200, brotli.compress(b"USD 5"), {"Content-Encoding": "br"}),
        "entity": "<p>&pound;&nbsp;7</p>",
        "big5": encoded("每月 99元", "big5"),
        "sjis": encoded("月額980円", "shift_jis"),
        "moved": redirect("/pricing", 301),
    }
    unpriced = {
        "variable": "<p>Add it to your $PATH</p>",
        "hidden": "<p>Talk to our sales team today.</p><!-- $20 --><style>a::after{content:'$5'}</style>",
        "shell": SHELL,
        "gone": Reply(404, "$20"),
        "silent": HANG_UP,
    }
    runs = verify_each(assay, site, "pricing_url", {**priced, **unpriced})
    assert results_of(runs, "pricing") == {**dict.fromkeys(priced, "pass"), **dict.fromkeys(unpriced, "fail")}
    assert "script shell" in check(runs["shell"], "pricing")["reason"]
    assert [hop["status"] for hop in check(runs["moved"], "pricing")["trail"]] == [301, 200]


def test_a_missing_capability_is_named(assay, site):
    site.routes.update({"/shell": SHELL, "/zh": "<p>自動程式碼審查とテスト生成</p>"})
    runs = verify(
        assay,
        listing(site.url, id="missing", capabilities=["code reviews", "time travel"]),
        listing(site.url, id="shell", homepage=f"{site.url}/shell"),
        listing(site.url, id="unspaced", homepage=f"{site.url}/zh", capabilities=["程式碼審查", "テスト生成"]),
    )
    assert results_of(runs, "capabilities") == {"missing": "fail", "shell": "fail", "unspaced": "pass"}
    assert 'not mention "time travel".' in check(runs["missing"], "capabilities")["reason"]
    assert "script shell" in check(runs["shell"], "capabilities")["reason"]


def test_an_endpoint_passes_with_any_status_below_500(assay, site):
    stream = Reply(200, itertools.repeat(": ping\n\n"), {"Content-Type": "text/event-stream"}, pace=1)
    alive = {"ok": {}, "missing": Reply(404), "limited": Reply(429), "stream": stream}
    broken = {"error": Reply(500), "silent": HANG_UP}
    runs = verify_each(assay, site, "endpoint", {**alive, **broken}, auth="none")
    assert results_of(runs, "endpoint") == {**dict.fromkeys(alive, "pass"), **dict.fromkeys(broken, "fail")}
    assert set(results_of(runs, "auth").values()) == {"skip"}

    run = verify(assay, listing(site.url, endpoint=None))
    assert "no endpoint is declared" in check(run, "endpoint")["reason"]


def test_mcp_is_asked_by_post_without_credentials(assay, site):
    site.routes.update({"/api": Reply(500), "POST /api": Reply(401)})
    assert verify(assay, listing(site.url, interfaces="mcp"))["outcome"] == "pass"
    assert site.requests[-1].json()["method"] == "initialize"
    assert "Authorization" not in site.requests[-1].headers


@pytest.mark.parametrize("method, routes, sign", [
    ("oauth", {"/api": Reply(403)}, "answered 403"),
    ("api_key", {"/": HOME + "<p>Bring your API keys.</p>"}, "homepage's text"),
    ("api-key", {"/api": Reply(200, headers={"Access-Control-Allow-Headers": "X-API-Key"})}, "headers"),
    ("oauth2", {"/api": Reply(400, headers={"WWW-Authenticate": "Bearer"})}, "headers"),
    ("oauth", {"/.well-known/oauth-protected-resource/api": {"authorization_servers": ["x"]}}, "metadata"),
    ("oidc", {"/.well-known/openid-configuration": {"issuer": "x"}}, "metadata"),
    ("oauth", {"*": {"hello": "world"}}, None),
    ("basic", {"/": HOME + "<p>Try the Basic plan.</p>"}, None),
    ("api_key", {"/.well-known/openid-configuration": {"issuer": "x"}}, None),
])
def test_auth_needs_a_sign_of_the_declared_method(assay, site, method, routes, sign):
    site.routes.update({"/api": {}, **routes})
    auth = check(verify(assay, listing(site.url, auth=method)), "auth")
    assert auth["result"] == ("pass" if sign else "fail")
    assert (sign or f'no sign of "{method}"') in auth["reason"]


def test_a_bad_certificate_counts_as_no_response(assay, site):
    authority = Authority(assay.folder / "ours")
    assay.set("net.ca_file", authority.ca_file)
    for certificate, cause in [
        (authority.issue("quill.localhost", days_left=-1), "expired"),
        (authority.issue("other.localhost"), "another name"),
        (Authority(assay.folder / "theirs").issue("quill.localhost"), "issuer"),
    ]:
        with HttpServer(site_routes(), certificate=certificate, name="quill.localhost") as server:
            run = verify(assay, listing(server.url))
        assert run["outcome"] == "unreachable" and cause in check(run, "homepage")["reason"]
        assert server.requests == []


def test_the_guard_holds_on_every_hop(assay, site):
    assay.set("net.allow", "127.0.0.1/32")
    with HttpServer(site_routes(), host="127.0.0.2") as private:
        site.routes["/"] = redirect(private.url)
        runs = verify(assay, listing(private.url, id="direct"), listing(site.url, id="redirected"))
    for run in runs.values():
        assert run["outcome"] == "unreachable" and "net.allow" in check(run, "homepage")["reason"]
    assert private.requests == []


def test_a_proxy_in_the_environment_is_ignored(assay, site):
    with HttpServer() as proxy:
        assay.env.update(http_proxy=proxy.url, ALL_PROXY=proxy.url, no_proxy="", NO_PROXY="")
        assert verify(assay, listing(site.url))["outcome"] == "pass"
    assert proxy.requests == []


def test_replies_without_end_stop_at_the_caps(assay, site):
    assay.set("net.timeout_seconds", 3)
    runs = verify_each(assay, site, "homepage", {
        "endless": Reply(200, itertools.repeat(b" " * 65536)),
        "bomb": Reply(200, gzip.compress(b" " * (32 << 20), 1), {"Content-Encoding": "gzip"}),
        "drip": Reply(200, itertools.repeat("x"), pace=0.2),
        "loop": redirect("/loop"),
        "headers": Reply(raw=b"HTTP/1.1 200 OK\r\n" + b"X-Filler: 0123456789\r\n" * 10000),
        "cut": CUT_OFF,
        "stall": STALL,
        "good": HOME,
    })
    for name, cause in [
        ("endless", "too large"), ("bomb", "too large"), ("drip", "did not finish"), ("stall", "within 3 s"),
        ("loop", "more than 5 redirects"), ("headers", "headers are larger"), ("cut", "before the end"),
    ]:
        assert cause in check(runs[name], "homepage")["reason"]
        assert runs[name]["outcome"] != "pass"
    order = list(runs)
    assert runs["good"]["outcome"] == "pass" and order.index("good") < order.index("stall")


def test_many_listings_cannot_flood_one_server(assay, site):
    lock, open_requests, seen = threading.Lock(), set(), []

    def count(request):
        with lock:
            open_requests.add(request.connection)
            seen.append(len(open_requests))
        time.sleep(0.02)
        with lock:
            open_requests.remove(request.connection)
        return "$5"

    assay.set("net.host_connections", 2)
    with HttpServer({"*": count}, host="127.0.0.2") as target:
        assay.set("net.hosts", "*.alias.test=127.0.0.2")
        site.routes["/onward"] = redirect(target.url)
        urls = [f"http://n{n}.alias.test:{target.port}/" for n in range(8)] + [f"{site.url}/onward"] * 8
        runs = verify(assay, *({"id": f"e{n}", "homepage": url} for n, url in enumerate(urls)))
    assert set(results_of(runs, "homepage").values()) == {"pass"}
    assert len(seen) == 16 and max(seen) <= 2


def test_waiting_for_a_turn_does_not_use_up_the_deadline(assay, site):
    assay.set("net.host_rate", 0.2)
    assay.set("net.timeout_seconds", 1.5)
    began = time.monotonic()
    runs = verify(assay, *({"id": name, "homepage": site.url} for name in ("first", "second")))
    assert set(results_of(runs, "homepage").values()) == {"pass"}
    assert time.monotonic() - began > 1.9


def test_when_every_reply_is_slow_a_late_one_gets_more_time(assay, site):
    assay.set("net.timeout_seconds", 2)
    assay.set("net.host_connections", 100)
    site.routes.update({"/": Reply(200, HOME, delay=1), "/late": Reply(200, HOME, delay=2.3)})
    slow = ({"id": f"e{n}", "homepage": site.url} for n in range(50))
    runs = verify(assay, {"id": "late", "homepage": f"{site.url}/late"}, *slow)
    assert results(runs["late"])["homepage"] == "pass"


def test_a_parked_handshake_starts_again_when_its_server_answers(assay, site):
    authority = Authority(assay.folder)
    assay.set("net.ca_file", authority.ca_file)
    assay.set("net.max_handshakes", 1)
    assay.set("net.timeout_seconds", 2)
    certificate = authority.issue("127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as stalled, \
            HttpServer(site_routes(), certificate=certificate) as slow:
        connections = []
        slow.verify_request = lambda *_: connections.append(time.sleep(0.3)) or True
        url = f"https://127.0.0.1:{stalled.getsockname()[1]}"
        runs = verify(assay, listing(slow.url), listing(url, id="parked"), listing(url, id="held"))
    assert runs["quill"]["outcome"] == "pass" and len(connections) == 2
    assert all("within 2 s" in check(runs[name], "homepage")["reason"] for name in ("parked", "held"))


def test_silence_counts_only_while_a_control_url_answers(assay, site):
    with closed_port() as closed:
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assay.set("net.control_urls", f"{nowhere}/control,{site.url}/control")
        runs = verify(assay, *(listing(nowhere, id=f"e{n}") for n in range(5)))
        assert {run["outcome"] for run in runs.values()} == {"unreachable"}
        assert site.paths() == ["/control"]

        assay.set("net.control_urls", f"{nowhere}/control")
        run = verify(assay, listing(site.url, endpoint=nowhere), status=3)
    assert run["outcome"] == "aborted" and "own network" in run["reason"]
    assert set(results(run).values()) == {"skip"}
