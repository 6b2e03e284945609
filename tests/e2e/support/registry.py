"""A stand-in for the official MCP registry, built from its documentation."""

import bisect
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

OFFICIAL = "io.modelcontextprotocol.registry/official"


def row(name, version="1.0.0", status="active", updated="2026-01-01T00:00:00Z", latest=True, **server):
    meta = {"status": status, "publishedAt": "2026-01-01T00:00:00Z", "updatedAt": updated, "isLatest": latest}
    server = {"name": name, "description": "A server", "version": version, **server}
    return {"server": server, "_meta": {OFFICIAL: meta}}


class Registry:
    """`tamper(query, page)` may return another page, its text, or a status to answer with."""

    def __init__(self, rows=()):
        self._rows = {}
        self.put(*rows)
        self.queries = []
        self.tamper = lambda query, page: page

    def put(self, *rows):
        self._rows.update({f"{each['server']['name']}:{each['server']['version']}": each for each in rows})
        self._keys = sorted(self._rows)

    def _page(self, query):
        with_deleted = "updated_since" in query or query.get("include_deleted") == "true"
        found = []
        for place in range(bisect.bisect_right(self._keys, query.get("cursor", "")), len(self._keys)):
            key = self._keys[place]
            meta = self._rows[key]["_meta"][OFFICIAL]
            if meta["updatedAt"] > query.get("updated_since", "") and (with_deleted or meta["status"] != "deleted"):
                found.append(self._rows[key])
            if len(found) == min(int(query.get("limit", 30)), 100):
                return {"servers": found, "metadata": {"count": len(found), "nextCursor": key}}
        return {"servers": found, "metadata": {"count": len(found)}}

    def __enter__(self):
        registry = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                query = dict(parse_qsl(urlsplit(self.path).query))
                registry.queries.append(query)
                page = registry.tamper(query, registry._page(query))
                body = b"<html>Trouble</html>" if isinstance(page, int) else page
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(page if isinstance(page, int) else 200)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
