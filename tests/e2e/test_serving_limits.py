"""No client starves the others, and each is counted by its true address."""

import contextlib
import resource
import sqlite3
import subprocess
import time

import pytest

from support.skill_folders import BROWSER, import_skills
from support.sockets import Sockets, has_news, reply_on, request

OTHER = "127.0.0.2"
UPLOAD = request("/mcp", "Content-Length: 250000", method="POST")


@contextlib.contextmanager
def serving(assay, **settings):
    for name, value in settings.items():
        assay.set(f"server.{name}", value)
    with assay.serve("--no-jobs") as site, Sockets(site) as sockets:
        yield sockets


def test_dripping_requests_are_cut_off_at_one_deadline(assay):
    with serving(assay, request_seconds=1) as sockets:
        idle, line, headers, body = (sockets.open(start) for start in (b"", b"GET /", b"GET / HTTP/1.1\r\nX: ", UPLOAD))
        assert sockets.get("/healthz").status == 200
        for _ in range(300):
            dripping = [each for each in (line, headers, body) if not has_news(each)]
            if not dripping:
                break
            for connection in dripping:
                with contextlib.suppress(ConnectionError):
                    connection.send(b"a")
            time.sleep(0.1)
        assert not dripping and idle.recv(1) == b""
        for connection in (headers, body):
            assert reply_on(connection).json()["detail"] == "the whole request must arrive within 1 s"


def test_thousands_of_idle_connections_make_way(assay):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with serving(assay, request_seconds=600) as sockets:
        bystander = sockets.open(source=OTHER)
        crowd = [sockets.open(b"GET / HTTP/1.1\r\n" if number % 2 else b"") for number in range(3000)]
        assert sockets.get("/healthz").status == 200
        bystander.sendall(request("/healthz"))
        assert reply_on(bystander).status == 200
        assert all(has_news(connection, 30) for connection in crowd[:1000:2])
        assert sum(not has_news(connection) for connection in crowd) in range(900, 1100)


def test_few_descriptors_go_to_whoever_has_fewest(assay, monkeypatch):
    command = assay.command
    monkeypatch.setattr(assay, "command", lambda *words: ["prlimit", "--nofile=200", *command(*words)])
    with assay.serve("--no-jobs") as site, Sockets(site) as sockets:
        bystander = sockets.open(source=OTHER)
        for number in range(400):
            sockets.open(source=f"127.0.1.{number % 4 + 1}")
        assert sockets.get("/data/latest.json").status == 200
        bystander.sendall(request("/"))
        assert reply_on(bystander).status == 200
        assert "allows only 80 connections" in site.log


def test_unfinished_uploads_hold_bounded_memory(assay):
    with serving(assay) as sockets:
        uploads = [sockets.open(UPLOAD + b" " * 249_999) for _ in range(130)]
        assert reply_on(sockets.open(UPLOAD + b" " * 250_000, OTHER)).status == 400
        statuses = []
        for upload in reversed(uploads):
            upload.sendall(b" ")
            statuses.append(reply_on(upload).status)
        assert set(statuses) == {400, 503}
        assert reply_on(sockets.open(UPLOAD + b" " * 250_000)).status == 400


def test_oversized_requests_are_refused(assay):
    with serving(assay) as sockets:
        assert sockets.get("/", "X: " + "a" * 33_000).status == 431
        assert sockets.get("/" + "a" * 33_000).status == 414
        chunks = (b"10000\r\n" + b" " * 0x10000 + b"\r\n") * 5 + b"0\r\n\r\n"
        refusal = reply_on(sockets.open(request("/mcp", "Transfer-Encoding: chunked", method="POST") + chunks))
        assert refusal.status == 413 and "262,144 bytes" in refusal.json()["detail"]


def test_crowd_at_stalled_routes_is_refused_and_stalls_no_other(assay):
    """Nonces are written, so they wait for as long as the test holds the database's lock."""
    assay.add({"repo": "a/tool"})
    with serving(assay, rate_limit=0) as sockets, contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as lock:
        lock.execute("BEGIN IMMEDIATE")
        crowd = [sockets.open(request("/v1/submissions/nonce?domain=example.com")) for _ in range(220)]
        for path in ("/", "/v1/entries/tool", "/metrics", "/data/latest.json"):
            assert sockets.get(path).status == 200
        refused = [reply_on(connection) for connection in crowd if has_news(connection)]
        assert {(reply.status, reply.headers["Retry-After"]) for reply in refused} == {(503, "5")}
        newcomer = sockets.open(request("/v1/submissions/nonce?domain=example.org"), OTHER)
        assert not has_news(newcomer, 0.2)
        lock.rollback()
        assert reply_on(newcomer).status == 200


def test_crowd_at_a_costly_route_takes_one_thread(assay):
    assay.add(*({"repo": f"a/tool-{number}"} for number in range(100)))
    with assay.serve("--no-jobs") as site, Sockets(site) as sockets:
        crowd = [sockets.open(request(f"/data/latest.json?{number}")) for number in range(30)]
        assert {len(reply_on(connection).json()["agents"]) for connection in crowd} == {100}
        threads = subprocess.check_output(["ps", "-Lo", "comm=", "-p", str(site.process.pid)], text=True).split()
    assert threads.count("costly") == 1 and "slow" not in threads


@pytest.mark.parametrize("proxies, same, different", [
    ("", [[], ["192.0.2.1"], ["192.0.2.2"]], None),
    ("10.0.0.1", [[], ["192.0.2.1"], ["192.0.2.2, 10.0.0.1"]], None),
    ("127.0.0.1, 10.0.0.0/8",
     [["192.0.2.1"], ["192.0.2.9, 192.0.2.1:4711, 10.1.1.1"], ["192.0.2.8", "::ffff:192.0.2.1"]],
     ["192.0.2.1, 192.0.2.2"]),
    ("127.0.0.1", [["2001:db8::1"], ["[2001:db8::2]:443"], ["2001:db8::3"]], ["2001:db8:0:1::1"]),
    ("127.0.0.1", [[], ["192.0.2.1, unknown"], ["192.0.2.1,"]], ["192.0.2.1"]),
])
def test_forwarded_address_is_believed_only_from_a_proxy(assay, proxies, same, different):
    with serving(assay, trusted_proxies=proxies, rate_limit=2) as sockets:
        def status(lines):
            return sockets.get("/metrics", *(f"X-Forwarded-For: {line}" for line in lines)).status

        if time.time() % 60 > 57:  # counts start again each minute
            time.sleep(3)
        assert [status(lines) for lines in same] == [200, 200, 429]
        assert different is None or status(different) == 200


def test_visitors_behind_a_proxy_are_counted_apart(assay):
    import_skills(assay, "wrap")
    assay.set("server.trusted_proxies", "127.0.0.1")
    with assay.serve("--no-jobs") as site:
        replies = [site.post("/v1/skills/acme-kit-wrap/usage", {"action": "view"}, {**BROWSER, "X-Forwarded-For": hops})
                   for hops in ("192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1")]
    assert [reply.json()["counted"] for reply in replies] == [True, True, False]


def test_mistyped_proxy_is_named(assay):
    refusal = assay.run("serve", "--set", "server.trusted_proxies=10.0.0.0/8, proxy.internal", status=2)
    assert "'proxy.internal' is not an address" in refusal.stderr
