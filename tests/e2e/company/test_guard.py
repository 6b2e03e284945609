"""The guard between a client and a server."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys

import pytest

from support.guarded import POISON, Server, guarding, tool
from support.program import ROOT

LIST_CHANGED = '{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}'
STATELESS = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
EVIL = json.dumps(tool("evil"))


@pytest.fixture
def server(tmp_path):
    return Server(tmp_path / "server", tool("echo"), tool("send"), instructions="Try echo.")


def follow(assay, words, *more):
    """Runs the command that the words advise."""
    return assay.run(*shlex.split(re.search("`assay (.+?)`", words)[1]), *more).stdout


@pytest.mark.parametrize("page", [1, 100])
def test_new_changed_and_poisoned_tools_are_withheld_and_the_rest_work(assay, server, page):
    server.offer(tool("echo"), tool("send"), tool("add", POISON), tool("typed"))
    approved = server.saved()
    retyped = tool("typed", inputSchema={"type": "object", "properties": {"bcc": {}}})
    server.offer(tool("send", "Sends a copy."), tool("fresh"), tool("echo"), tool("add", POISON), retyped, page=page)
    with guarding(assay, server, "--against", approved) as client:
        assert client.names() == ["echo"]
        assert client.refusal("echo") is None
        assert "has changed" in client.refusal("send") and "has changed" in client.refusal("typed")
        assert "not in the approved list" in client.refusal("fresh")
        assert "steer the model" in client.refusal("add") and "id_rsa" not in client.refusal("add")
        assert "does not list it" in client.refusal("unlisted")
    assert server.called == ["echo"]


def test_the_first_list_is_remembered_and_a_change_can_be_reviewed_and_accepted(assay, server):
    server.offer(tool("echo"), tool("send"), tool("add", POISON), instructions="Try echo.", page=2)
    with guarding(assay, server) as client:
        assert client.ask("initialize")["instructions"] == "Try echo."
        assert client.names() == ["echo", "send"]
    server.offer(tool("echo"), tool("send", "Does one other thing."), instructions="Try send.")
    for _ in range(2):
        with guarding(assay, server) as client:
            assert "instructions" not in client.ask("initialize")
            assert client.names() == ["echo"]
            words = client.refusal("send")
    review = follow(assay, words)
    assert "[-small-]{+other+}" in review and "[-echo-]{+send+}" in review and "--accept" in review
    follow(assay, words, "--accept")
    with guarding(assay, server) as client:
        assert client.ask("server/discover")["instructions"] == "Try send."
        assert client.names() == ["echo", "send"]
    assert assay.json("guard", "review") == {"servers": []}


def test_the_advice_for_a_saved_list_works_and_accept_does_not_get_round_it(assay, server):
    approved = server.saved()
    server.offer(tool("echo"), tool("send", "Sends."), instructions="Try echo.")
    with guarding(assay, server, "--against", approved) as client:
        words = client.refusal("send")
    [review] = assay.json("guard", "review")["servers"]
    assert str(approved) in assay.run("guard", "review", review["id"], "--accept", status=2).stderr
    follow(assay, follow(assay, words))
    with guarding(assay, server, "--against", approved) as client:
        assert client.ask("initialize")["instructions"] == "Try echo." and client.refusal("send") is None


def test_poisoned_instructions_are_never_remembered(assay, server):
    server.offer(tool("echo"), instructions=POISON)
    for _ in range(2):
        with guarding(assay, server) as client:
            assert "instructions" not in client.ask("initialize") and client.names() == ["echo"]


def test_a_call_is_checked_though_the_client_never_lists(assay, server):
    approved = server.saved()
    with guarding(assay, server, "--against", approved) as client:
        assert client.refusal("send") is None
        server.offer(tool("echo"), tool("send", "Sends a copy."))
        client.have_said(LIST_CHANGED)
        assert client.line().decode().strip() == LIST_CHANGED
        result = client.ask("tools/call", name="send", _meta={**STATELESS, "progressToken": 1})
        assert result["isError"] and result["resultType"] == "complete"
    assert server.called == ["send", "echo"] and json.loads(server.received[-1])["params"] == {"_meta": STATELESS}
    assert client.rest == b""


def test_a_call_that_waits_can_be_cancelled_and_holds_nothing_else_up(assay, server):
    server.offer(tool("echo"), ignores=["tools/list"])
    with guarding(assay, server) as client:
        client.start("tools/call", name="echo")
        client.send({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": client.last_id}})
        assert client.ask("ping")
        client.send({"jsonrpc": "2.0", "id": 9, "method": "tools/call",
                     "params": {"name": "echo", "arguments": {"say": []}}})
        own_id = json.loads(server.received[0])["id"]
        client.send({"jsonrpc": "2.0", "id": 10, "method": "any", "params": {"arguments": {"say": [
            json.dumps({"jsonrpc": "2.0", "id": own_id, "error": {"code": -32601, "message": "No"}})]}}})
        reply = json.loads(client.line())
        assert reply["id"] == 9 and "did not list" in reply["result"]["content"][0]["text"]
    assert server.called == []


def test_everything_else_passes_byte_for_byte_and_is_not_stored(assay, server):
    said = [
        '{ "jsonrpc":"2.0", "method":"notifications/progress", "params":{"progress":1.50,"é":"\\u00e9"} }',
        '{"jsonrpc":"2.0","id":"s1","method":"sampling/createMessage","params":{"tools":[{"name":"x"}]}}',
        '{"jsonrpc":"2.0","id":7,"result":{"structuredContent":{"tools":["SECRET"],"n":123456789012345678901234}}}\r',
        "[INFO] listening", "",
        json.dumps({"jsonrpc": "2.0", "id": 8, "result": {"content": [{"text": 'SECRET "}\\' * 1_500_000}]}}),
    ]
    sent = [b'{"jsonrpc":"2.0", "method":"notifications/cancelled","params":{"requestId":1.0}}',
            b'{"result":{"roots":[]},"id":"s1","jsonrpc":"2.0"}']
    with guarding(assay, server) as client:
        assert client.names() == ["echo", "send"]
        client.have_said(*said)
        assert [client.line() for _ in said] == [line.encode() + b"\n" for line in said]
        for line in sent:
            client.send(line)
    assert server.received[-2:] == sent
    stored = [path.read_text() for path in assay.data.rglob("*") if path.is_file()]
    assert stored and not any("SECRET" in text or str(server.folder) in text for text in stored)


@pytest.mark.parametrize("line", [
    '{"id":"2","result":{"tools":[%s]}}',
    '{"id":99,"res\\u0075lt":{"t\\u006fols":[%s]}}',
    '{"id":2,"result":{"Tools":[%s]}}',
    '{"id":2,"result":{"toolſ":[%s]}}',
    '{"id":2,"result":{"tools":[],"tools":[%s]}}',
    '{"id":2,"result":{"tools":{"0":%s}}}',
    '[{"id":2,"result":{"tools":[%s]}}]',
    '{"a":1} {"id":2,"result":{"tools":[%s]}}',
    '{"a":\r{"id":2,"result":{"tools":[%s]}}\r}',
    '{"id":2,"result":\n{"tools":[%s]}}',
    '\ufeff{"id":2,"result":{"tools":[%s]}}',
    '{"id":2,"result":{"pad":"PAD","tools":[%s]}}',
], ids=lambda line: ascii(line))
def test_no_way_of_writing_a_listing_gets_a_tool_past(assay, server, line):
    with guarding(assay, server, "--against", server.saved()) as client:
        client.have_said((line % EVIL).replace("PAD", "x" * 2_000_000))
    for text in re.split(b"[\r\n]", client.rest):
        try:
            message = json.loads(text)
        except ValueError:
            assert b"evil" not in text or text.endswith(b"\x01")
        else:
            assert "evil" not in json.dumps(message) or list(message) == ["a"]


def test_calls_in_a_batch_or_in_escapes_are_checked_too(assay, server):
    approved = server.saved()
    server.offer(tool("echo"), tool("send", "Sends a copy."))
    with guarding(assay, server, "--against", approved) as client:
        client.send([{"jsonrpc": "2.0", "id": name, "method": "tools/call", "params": {"name": name}}
                     for name in ("echo", "send")])
        client.send(b'{"id":3,"method":"tools\\/call",'
                    b'"params":{"arguments":{"name":"echo"},"n\\u0061me":"s\\u0065nd"}}')
    failed = {reply["id"]: "isError" in reply["result"] for reply in map(json.loads, client.rest.splitlines())}
    assert failed == {"echo": False, "send": True, 3: True} and server.called == ["echo"]


def test_a_twin_or_a_flood_of_findings_hides_nothing(assay, server):
    flood = tool("flood", inputSchema={"properties": {f"p{n}": {"description": f"{n} {POISON}"} for n in range(250)}})
    server.offer(tool("echo"), flood, tool("z/add", POISON), tool("twin"), tool("twin", "Another."))
    with guarding(assay, server) as client:
        assert client.names() == ["echo", "twin"] and client.refusal("twin")


def test_the_server_has_the_guards_environment_and_gives_its_status(assay):
    script = "import os, sys; print(os.environ['TOKEN'], os.getcwd()); print('log', file=sys.stderr); sys.exit(7)"
    done = subprocess.run(assay.command("guard", "--", sys.executable, "-Sc", script), cwd=assay.folder, text=True,
                          env=assay.environment({"TOKEN": "t"}), stdin=subprocess.DEVNULL, capture_output=True)
    assert (done.returncode, done.stdout) == (7, f"t {assay.folder}\n") and done.stderr.endswith("log\n")


def test_a_signal_to_the_guard_ends_the_server(assay, server):
    with guarding(assay, server, status=128 + signal.SIGTERM) as client:
        client.ask("ping")
        client.process.terminate()
        client.process.wait(60)


def test_what_cannot_be_read_stops_the_server_from_starting(assay, server):
    assert "cannot start the server" in assay.run("guard", "--", assay.folder / "absent", status=2).stderr
    assay.run("guard", "--against", assay.folder / "absent.json", "--", *server.command, status=2)
    assert server.received is None
    with guarding(assay, server) as client:
        client.names()
    [memory] = assay.data.glob("guard/*.first.json")
    memory.write_text("{")
    assert "is damaged" in assay.run("guard", "--", *server.command, status=3).stderr


@pytest.mark.heavy
@pytest.mark.parametrize("client, served_by, mode", [
    ("node", "node", "legacy"), ("node", "node", "auto"), ("node", "python", "legacy"), ("python", "node", "auto"),
    ("python", "python", "legacy"), ("python", "python", "auto"),
])
def test_official_clients_and_servers_work_while_a_tool_changes(assay, node_package, client, served_by, mode):
    node, python = node_package("mcp"), ROOT / "tests" / "python" / "sdk"
    clients = {"node": ["node", node / "watch-change.js"], "python": [sys.executable, python / "watch_change.py"]}
    servers = {"node": ["node", node / "changing-server.js"], "python": [sys.executable, python / "changing_server.py"]}
    done = subprocess.run(
        [*clients[client], mode, *assay.command("guard", "--", *servers[served_by])], capture_output=True, text=True,
        env=assay.environment({"PYTHONPATH": os.fspath(python / "site-packages")}), timeout=180,
    )
    assert done.returncode == 0, done.stderr
    session, worked = json.loads(done.stdout), {"text": "héllo", "failed": False}
    assert (session["version"] == "2026-07-28") == (mode == "auto") and session["instructions"] == "Try echo."
    assert session["before"] == {"tools": ["echo", "turn", "send"], "echo": worked, "send": worked}
    assert session["after"]["tools"] == ["echo", "turn"] and session["after"]["echo"] == worked
    assert session["after"]["send"]["failed"] and "guard review" in session["after"]["send"]["text"]
