"""Visits every route that the program lists, with every kind of entry, and follows the links that it finds."""

import itertools
import json
import re
from dataclasses import dataclass
from html import unescape
from urllib.parse import quote, urlencode

from support.console import Person, Script, post_form
from support.program import ROOT, Response
from support.publisher import Publisher

from .world import ATTACK

LANGUAGES = ("en", "zh-Hant")
LINKS_OF_ONE_SHAPE = 2


@dataclass
class Visit:
    route: dict
    address: str
    response: Response
    sent: object = None

    @property
    def media_type(self):
        return self.response.headers.get_content_type()

    def __str__(self):
        return f"{self.route['method']} {self.address}"


def key_of(route):
    return f"{route['method']} {route['path']}"


def tool_call(name, **arguments):
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}


class Tour:
    def __init__(self, world, site):
        self.world, self.site = world, site
        self.routes = world.assay.json("routes")["routes"]
        self.description = site.get("/openapi.json").json()
        self.person, self.script = Person(site, world.person_token), Script(site, world.script_token)
        self.queues = self.script.get("queues").json()["queues"]
        self.visits = []

    def operation(self, route):
        return self.description["paths"][route["path"]][route["method"].lower()]

    def route_of(self, method, address):
        """As the router chooses: the pattern with most fixed text."""
        path = address.partition("?")[0]
        fitting = [
            route for route in self.routes
            if route["method"] == method and re.fullmatch(re.sub(r"\\{\w+\\}", "[^/]+", re.escape(route["path"])), path)
        ]
        return max(fitting, key=lambda route: len(re.sub(r"{\w+}", "", route["path"])), default=None)

    def ask(self, method, address, document=None):
        route = self.route_of(method, address)
        assert route, f"no route has {method} {address}"
        headers = dict(self.person.cookie if route["page"] else self.script.headers) if route["private"] else {}
        if route["path"] == "/v1/reports":
            headers["Authorization"] = f"Bearer {self.world.reporter_token}"
        if document is not None:
            headers["Content-Type"] = "application/json"
        body = None if document is None else json.dumps(document)
        return Visit(route, address, self.site.request(method, address, body, headers), document)

    def visit(self, method, address, document=None):
        self.visits.append(self.ask(method, address, document))
        return self.visits[-1].response

    def addresses(self, route, ids, servers):
        """A parameter that is not known here is a KeyError, so that no new route is passed over."""
        values = {
            "id": ids, "entry": ids, "number": ["1", "2"], "version": ["1", "latest"], "file": self.world.evidence,
            "digest": ["0" * 64], "namespace": ["example.acme"], "receipt": self.world.receipts,
            "client": ["claude", "copilot", "codex", "gemini"],
            "queue": [queue["name"] for queue in self.queues],
            "name": servers if "{namespace}" in route["path"] else [f"example.acme/{name}" for name in servers],
        }
        if route["path"].startswith("/static/"):
            values["name"] = [path.name for path in (ROOT / "resources/static").iterdir() if path.is_file()]
        names = re.findall(r"{(\w+)}", route["path"])
        for chosen in itertools.product(*(values[name] for name in names)):
            yield route["path"].format(**{name: quote(value, safe="") for name, value in zip(names, chosen)})

    def query_names(self, route):
        return [each["name"] for each in self.operation(route)["parameters"] if each["in"] == "query"]

    def usual_queries(self, route):
        ids = self.world.public_ids
        targets = [*ids, self.world.tools_digest, "npm:borrowed", "none", "npm:refused", "npm:agreed@1.0.0"]
        return {
            "/v1/lookup": [{"target": target, "include": "entry"} for target in targets],
            "/v1/submissions/nonce": [{"domain": "publisher.example"}],
            "/compare": [{"ids": ",".join(ids[start:start + 4])} for start in range(0, len(ids), 4)],
            "/v1/guard": [{"target": "npm:refused"}],
            "/admin/uses": [{}, {"target": "npm:refused"}],
            "/v1/admin/uses": [{}, {"target": "npm:refused"}],
            "/search": [{}, {"q": "xss"}],
            "/v1/rankings": [{}, {"q": "wrap"}],
        }.get(route["path"], [{}])

    def read(self, route):
        languages = [{"lang": name} for name in LANGUAGES] if route["page"] else [{}]
        answered = None
        for path in self.addresses(route, self.world.public_ids, ["clock"]):
            for query, language in itertools.product(self.usual_queries(route), languages):
                if self.visit("GET", with_query(path, {**query, **language})).status != 200:
                    break
                answered = answered or (path, query)
        path, query = answered or (path, {})
        for name in self.query_names(route):
            self.visit("GET", with_query(path, {**query, name: ATTACK}))
        if "limit" in self.query_names(route):
            self.visit("GET", with_query(path, {**query, "limit": 1}))
        if "{" in route["path"]:
            self.visit("GET", re.sub(r"{\w+}", quote(ATTACK, safe=""), route["path"]))

    def follow_links(self):
        seen = {visit.address for visit in self.visits}
        shapes = {}
        for page in [visit for visit in self.visits if visit.media_type == "text/html" and not visit.route["private"]]:
            for link in map(unescape, re.findall(r' href="(/[^"#]*\?[^"#]*)', page.response.text)):
                route = self.route_of("GET", link)
                shape = (route and route["path"], *sorted(re.findall(r"[?&](\w+)=", link)))
                if route and link not in seen and shapes.setdefault(shape, 0) < LINKS_OF_ONE_SHAPE:
                    seen.add(link)
                    shapes[shape] += 1
                    self.visit("GET", link)

    def call_tools(self, target):
        config = json.dumps({"mcpServers": {target: {"url": f"{self.world.host.url}/mcp"}}})
        arguments = {"target": target, "targets": [target], "query": target[:200], "config": config}
        tools = self.site.post("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).json()["result"]["tools"]
        calls = [
            tool_call(tool["name"], **{name: arguments[name] for name in tool["inputSchema"]["required"]})
            for tool in tools
        ]
        return [self.ask("POST", "/mcp", call) for call in calls]

    def write(self):
        for target in [*self.world.public_ids, ATTACK]:
            self.visits += self.call_tools(target)
        self.visit("OPTIONS", "/mcp")
        self.visit("POST", "/mcp", {"jsonrpc": "2.0", "method": "notifications/initialized"})
        self.visit("POST", "/v1/skills/acme-kit-wrap/usage", {"action": "view"})
        self.visit("POST", "/v1/submissions/nonce", {"domain": "publisher.example"})
        with Publisher(self.site) as publisher:
            for fields in ({"description": ATTACK}, {"category": "Late"}, {"homepage": ATTACK}):
                self.visit("POST", "/v1/submissions", {**publisher.proof(), **publisher.listing(**fields)})
        self.visit("POST", "/v1/entries/bare/disputes", {"topic": "other", "message": ATTACK})
        self.visit("POST", "/v1/requests", {"target": "rocket", "reason": ATTACK})
        self.visit("POST", "/v1/reports", self.world.report)
        self.visit("POST", "/v1/admin/actions/state", {"id": "bare", "state": "verified", "reason": ATTACK})

    def send_nonsense(self):
        """To every route that takes a body: a form comes back with what was typed into it."""
        pages = "".join(visit.response.text for visit in self.visits if visit.media_type == "text/html")
        form = dict.fromkeys(re.findall(r'<(?:input|textarea|select)[^>]* name="(\w+)"', pages), ATTACK)
        actions = [action["name"] for action in self.script.get("actions").json()["actions"] if action["fields"]]
        for route in self.routes:
            if route["method"] != "POST" or route["path"] == "/admin/sign-out":
                continue
            for address in {route["path"].format(id="acme-kit-wrap", action=action) for action in actions}:
                if route["page"]:
                    reply = post_form(self.site, address, self.person.cookie, **{**form, "csrf": self.person.csrf})
                    self.visits.append(Visit(route, address, reply))
                else:
                    self.visit("POST", address, {ATTACK: ATTACK})

    def make(self):
        for route in self.routes:
            if route["method"] == "GET":
                self.read(route)
        self.follow_links()
        self.write()
        self.send_nonsense()
        return self


def with_query(path, query):
    return f"{path}?{urlencode(query)}" if query else path
