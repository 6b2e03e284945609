"""The guard with a registry or a lock."""

import json
import os
import shlex

import pytest

from support.company import allow, block
from support.guarded import POISON, Server, guarding, tool
from support.http_server import HttpServer
from support.mcp_peer import McpPeer
from support.program import Assay
from support.projects import Project, launch

NPX = ["npx", "-y", "notes-mcp@1.2.3"]


@pytest.fixture
def server(tmp_path):
    return Server(tmp_path / "server", tool("echo"), tool("send"))


@pytest.fixture
def laptop(tmp_path, server):
    """With no registry of its own, and an `npx` that starts the server."""
    folder = tmp_path / "laptop"
    folder.mkdir()
    (folder / "npx").write_text(f"#!/bin/sh\nexec {shlex.join(server.command)}\n")
    (folder / "npx").chmod(0o755)
    laptop = Assay(folder)
    laptop.set("net.allow", "127.0.0.0/8")
    laptop.env["PATH"] = f"{folder}:{os.environ['PATH']}"
    return laptop


def test_a_blocked_server_is_not_started(assay, laptop, server):
    assay.env = laptop.env
    block(assay, "npm:notes-mcp@<2", "--instead", "clock"), block(assay, "host:evil.example")
    block(assay, f"command:{shlex.join(server.command)}")
    for command in (NPX, ["npx", "notes-mcp"], ["npx", "mcp-remote", "https://a.evil.example/mcp"], server.command):
        done = assay.run("guard", "--against", server.saved(), "--", *command, status=1)
        assert "It copies mail" in done.stderr and done.stdout == ""
    assert server.received is None


def test_the_registrys_list_holds_and_its_signed_answer_serves_until_it_expires(assay, laptop, server):
    server.offer(tool("echo"), tool("send"), tool("add", POISON))
    allow(assay, "npm:notes-mcp@1.2.3", "--tools", server.saved())
    server.offer(tool("echo"), tool("send", "Sends a copy."), tool("add", POISON))
    key, other_key = assay.folder / "key.pem", assay.folder / "other.pem"
    key.write_text(assay.run("attestation", "key").stdout)
    other_key.write_text(Assay(assay.folder / "other").run("attestation", "key").stdout)
    with assay.serve("--no-jobs") as site:
        options = ["--registry", site.url, "--key", key]
        assert "signature" in laptop.run("guard", *options[:3], other_key, "--", *NPX, status=3).stderr
        with guarding(laptop, server, *options, command=NPX) as client:
            assert client.names() == ["echo", "add"]
    with guarding(laptop, server, *options, command=NPX) as client:
        assert client.names() == ["echo", "add"]
    assert "its last answer serves" in client.log
    assert "still valid" in laptop.run("guard", *options, "--as-of", "2999-01-01", "--", *NPX, status=3).stderr

    [kept] = laptop.data.glob("guard/*.answer.json")
    answers = json.loads(kept.read_text())
    answers["npm:notes-mcp@1.2.3"]["envelope"]["payload"] = "e30="
    kept.write_text(json.dumps(answers))
    laptop.run("guard", *options, "--", *NPX, status=3)


def test_a_block_reaches_a_server_that_is_running_and_outlasts_the_registry(assay, laptop, server):
    laptop.set("guard.recheck_seconds", 0.05)
    with assay.serve("--no-jobs") as site:
        laptop.env["ASSAY_REGISTRY"] = site.url
        with guarding(laptop, server, command=NPX) as client:
            client.ask("initialize")
            assert client.refusal("echo") is None
            for decide, names in ((lambda: block(assay, "npm:notes-mcp"), []),
                                  (lambda: assay.run("decisions", "undo", 1, "--reason", "No"), ["echo", "send"]),
                                  (lambda: block(assay, "npm:notes-mcp"), [])):
                decide()
                assert json.loads(client.line())["method"] == "notifications/tools/list_changed"
                assert client.names() == names
            assert "It copies mail" in client.refusal("echo")
    laptop.run("guard", "--as-of", "2999-01-01", "--", *NPX, status=1)


def test_a_bridged_server_is_held_to_the_tools_in_the_lock(laptop, server):
    project = Project(laptop)
    with HttpServer({"*": McpPeer(tool("echo"), tool("send"))}) as host:
        bridge = ["npx", "-y", "mcp-remote@0.1.0", f"{host.url}/mcp"]
        project.servers(notes=launch(shlex.join(["assay", "guard", "--", *bridge])))
        project.approve("--lock-only")
    server.offer(tool("echo"), tool("send", "Sends a copy."))
    (project.folder / "below").mkdir()
    with guarding(laptop, server, command=bridge, cwd=project.folder / "below") as client:
        assert client.names() == ["echo"]
    assert "`assay approve`" in laptop.run("guard", "review").stdout
    assert "pins no tools" in laptop.run("guard", "--lock", project.folder / "assay.lock", "--", *NPX, status=2).stderr
