"""Assay as a client and as a server to the official Python SDK of MCP, and to FastMCP."""

import json
import subprocess
import sys

import pytest

from support import reviews, verdicts
from support.listening import listening
from support.program import ROOT, TIMEOUT

pytestmark = pytest.mark.heavy
HERE = ROOT / "tests/python/fastmcp"
ENVIRONMENT = {
    "PYTHONPATH": str(HERE / "site-packages"), "FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_SHOW_SERVER_BANNER": "false"
}


@pytest.fixture(autouse=True)
def on_loopback(assay):
    assert (HERE / "site-packages").is_dir(), f"run `scripts/install-python-packages {HERE}`, as scripts/test does"
    assay.set("net.allow", "127.0.0.0/8")


@pytest.mark.parametrize("library", ["sdk", "fastmcp"])
def test_a_python_server_is_rated_alike_on_every_transport(assay, library):
    server = [sys.executable, HERE / "server.py", library]
    variables = [word for pair in ENVIRONMENT.items() for word in ("--env", "=".join(pair))]
    reports = [assay.json("inspect", "--run", *variables, "--", *server, "stdio", status=None)]
    for transport, path in [("http", "/mcp"), ("stateless", "/mcp"), ("sse", "/sse")]:
        with listening(*server, transport, env=ENVIRONMENT) as url:
            reports.append(assay.json("inspect", url + path, status=None))
    for report in reports:
        assert (report["reachability"], report["tool_count"], report["poisoning"]) == ("alive", 3, [])
        assert report["digest"] and report["digest"] == reports[0]["digest"]
        assert report["capabilities"] == reports[0]["capabilities"] != []


@pytest.mark.parametrize("library", ["sdk", "fastmcp"])
def test_tasks_are_run_on_a_python_server(assay, library):
    reviews.start_draft(assay)
    tasks = [
        {"id": "sum", "calls": [{"tool": "add", "arguments": {"a": 2, "b": 3}}], "answer": {"equals": "5"}},
        {"id": "wrong", "calls": [{"tool": "add", "arguments": {"a": "x"}, "expect": {"error": True}}]},
        {"id": "broken", "calls": [{"tool": "run_command", "arguments": {"command": "x"}}], "answer": {"lacks": "?"}},
    ]
    (assay.folder / "tasks.json").write_text(json.dumps({"name": "notes", "version": "1", "tasks": tasks}))
    with listening(sys.executable, HERE / "server.py", library, "http", env=ENVIRONMENT) as url:
        metrics = assay.json("review", "run", "notes", assay.folder / "tasks.json", "--url", url + "/mcp")
    assert [result["pass"] for result in metrics["results"]] == [True, True, False]


@pytest.mark.parametrize("library", ["sdk", "sdk-handshake", "fastmcp"])
def test_a_python_client_uses_every_tool_on_both_transports(assay, library):
    assay.add(verdicts.ROCKET)
    reviews.publish_review(assay)
    calls = {
        "check": {"target": "rocket"}, "search": {"query": "rocket"}, "compare": {"targets": ["rocket", "notes"]},
        "get_scorecard": {"target": "notes"}, "get_history": {"target": "rocket"},
        "check_config": {"config": json.dumps({"mcpServers": {"a": {"command": "npx", "args": ["absent"]}}})},
    }
    with assay.serve("--no-jobs") as site:
        for target in ([f"{site.url}/mcp"], assay.command("mcp")):
            done = subprocess.run([sys.executable, HERE / "client.py", library, *target],
                                  input=json.dumps(calls), env=assay.environment(ENVIRONMENT), capture_output=True,
                                  text=True, timeout=TIMEOUT)
            assert done.returncode == 0, done.stderr
            session = json.loads(done.stdout)
            assert set(calls) <= set(session["tools"]) and all(session["results"].values())
            assert session["results"]["check"]["verdict"] == assay.json("lookup", "rocket", status=None)["verdict"]
