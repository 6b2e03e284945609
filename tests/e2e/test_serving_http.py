"""ETags, gzip, HEAD and CORS."""

import gzip

import pytest

from support.program import ROOT, Assay
from support.sockets import Sockets, reply_on, request

GZIP = {"Accept-Encoding": "br;q=1.0, GZIP;q=0.5"}
# A page, a lasting reply, a look-up, a built-in file, and a reply that is spooled to disk.
READS = ["/methodology", "/v1/entries/aider", "/v1/lookup?target=aider&include=entry", "/static/site.css",
         "/data/publications.json"]


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    assay = Assay(tmp_path_factory.mktemp("http"))
    assay.run("import", ROOT / "data/starter-roster.csv")
    assay.run("publish")
    assay.set("site.url", "https://registry.example")
    return assay


@pytest.fixture(scope="module")
def site(registry):
    with registry.serve("--no-jobs") as served:
        yield served


@pytest.mark.parametrize("path", READS)
def test_unchanged_reply_is_not_sent_again(site, path):
    tag = site.get(path).headers["ETag"]
    for named in (tag, f"W/{tag}", f'"other", {tag}', "*"):
        again = site.get(path, {"If-None-Match": named})
        assert (again.status, again.body, again.headers["ETag"]) == (304, b"", tag)
    assert site.get(path, {"If-None-Match": '"other"'}).status == 200


@pytest.mark.parametrize("path", READS)
def test_gzip_holds_the_same_bytes_under_a_tag_of_its_own(site, path):
    plain, packed = site.get(path), site.get(path, GZIP)
    assert packed.headers["Content-Encoding"] == "gzip" and "Content-Encoding" not in plain.headers
    assert gzip.decompress(packed.body) == plain.body and len(packed.body) < len(plain.body) / 2
    assert "Accept-Encoding" in plain.headers["Vary"] and plain.headers["Vary"] == packed.headers["Vary"]
    assert packed.headers["ETag"] != plain.headers["ETag"]
    assert site.get(path, {**GZIP, "If-None-Match": packed.headers["ETag"]}).status == 304


@pytest.mark.parametrize("accepted, coding", [
    ("*", "gzip"), ("x-gzip", "gzip"), ("gzip ; q=0.001", "gzip"),
    ("gzip;q=0", None), ("*, gzip;q=0.0", None), ("br, gzipped", None), ("*;q=0", None), ("", None),
])
def test_gzip_is_sent_only_to_those_who_take_it(site, accepted, coding):
    assert site.get("/v1/entries/aider", {"Accept-Encoding": accepted}).headers["Content-Encoding"] == coding


@pytest.mark.parametrize("path", READS)
def test_head_and_304_leave_no_body_on_the_connection(site, path):
    head, full = site.request("HEAD", path), site.get(path)
    assert (head.headers["Content-Length"], head.headers["ETag"]) == (str(len(full.body)), full.headers["ETag"])
    with Sockets(site) as sockets:
        stream = sockets.open(request(path, method="HEAD") + request(path, "If-None-Match: *")
                              + request(path, "Connection: close")).makefile("rb").read()
    *heads, body = stream.split(b"\r\n\r\n", 3)
    assert [head[:12] for head in heads] == [b"HTTP/1.1 200", b"HTTP/1.1 304", b"HTTP/1.1 200"] and body == full.body


def test_every_server_gives_the_same_tag_with_or_without_a_cache(registry, site):
    with registry.serve("--no-jobs", "--set", "server.cache_megabytes=0") as other:
        assert [other.get(path).headers["ETag"] for path in READS] == [site.get(path).headers["ETag"] for path in READS]


def test_errors_and_fresh_answers_have_no_tag(site):
    for path, status in [("/v1/entries/nobody", 404), ("/metrics", 200), ("/v1/submissions/nonce?domain=a.com", 200)]:
        reply = site.get(path, {"If-None-Match": "*"})
        assert (reply.status, reply.headers["ETag"]) == (status, None)


def test_any_origin_may_read_public_routes(site):
    origin = {"Origin": "https://elsewhere.example"}
    for path in [*READS, "/v1/entries/nobody", "/badge/aider.svg"]:
        reply = site.get(path, origin)
        assert reply.headers.get_all("Access-Control-Allow-Origin") == ["*"]
        assert "Access-Control-Allow-Credentials" not in reply.headers
        preflight = site.request("OPTIONS", path, headers={**origin, "Access-Control-Request-Method": "GET"})
        assert (preflight.status, preflight.headers["Access-Control-Allow-Methods"]) == (204, "GET, HEAD")
        assert preflight.headers["Access-Control-Allow-Origin"] == "*"


def test_console_writes_and_mcp_are_closed_to_other_origins(site):
    origin = {"Origin": "https://elsewhere.example", **GZIP}
    for method, path in [("GET", "/admin"), ("GET", "/admin/sign-in"), ("OPTIONS", "/admin"),
                         ("OPTIONS", "/v1/submissions"), ("POST", "/v1/submissions"),
                         ("GET", "/mcp"), ("OPTIONS", "/mcp"), ("POST", "/mcp")]:
        headers = site.request(method, path, headers=origin).headers
        assert not {"Access-Control-Allow-Origin", "ETag", "Content-Encoding"} & set(headers), (method, path)
        assert "no-store" in headers["Cache-Control"]


def test_one_connection_carries_many_requests(site):
    with Sockets(site) as sockets:
        connection = sockets.open()
        for path in READS * 2:
            connection.sendall(request(path))
            assert reply_on(connection).status == 200
