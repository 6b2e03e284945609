"""Assay with parts that others made: Python's MCP libraries, and a real chat model behind llama.cpp."""

import contextlib
import json
import os
import re
import shutil
import socket
import subprocess
import urllib.request
from pathlib import Path

import pytest

from support import reviews, verdicts
from support.program import BUILD, ROOT, TIMEOUT
from support.skill_folders import heat, write_skill
from support.workers import wait_until

HERE = Path(__file__).parent
QUIET = {"FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_SHOW_SERVER_BANNER": "false"}
MODEL = "SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def parts(request):
    if not request.config.getoption("--real-parts"):
        pytest.skip("--real-parts turns this on")
    subprocess.run([ROOT / "scripts/install-real-parts", BUILD / "real-parts"], check=True)
    return BUILD / "real-parts"


@pytest.fixture
def python(parts):
    return parts / "python/bin/python"


@pytest.fixture(autouse=True)
def on_loopback(assay):
    assay.set("net.allow", "127.0.0.0/8")


@contextlib.contextmanager
def listening(*command):
    """Runs the command with a free port as its last word, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def is_open():
        assert process.poll() is None
        with socket.socket() as attempt:
            return attempt.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([*map(str, command), str(port)], env={**os.environ, **QUIET}) as process:
        try:
            wait_until(is_open)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.mark.parametrize("library", ["sdk", "fastmcp"])
def test_a_python_server_is_rated_alike_on_every_transport(assay, python, library):
    server = [python, HERE / "python_server.py", library]
    quiet = [word for pair in QUIET.items() for word in ("--env", "=".join(pair))]
    reports = [assay.json("inspect", "--run", *quiet, "--", *server, "stdio", status=None)]
    for transport, path in [("http", "/mcp"), ("stateless", "/mcp"), ("sse", "/sse")]:
        with listening(*server, transport) as url:
            reports.append(assay.json("inspect", url + path, status=None))
    for report in reports:
        assert (report["reachability"], report["tool_count"], report["poisoning"]) == ("alive", 3, [])
        assert report["digest"] and report["digest"] == reports[0]["digest"]
        assert report["capabilities"] == reports[0]["capabilities"] != []


@pytest.mark.parametrize("library", ["sdk", "fastmcp"])
def test_tasks_are_run_on_a_python_server(assay, python, library):
    reviews.start_draft(assay)
    tasks = [
        {"id": "sum", "calls": [{"tool": "add", "arguments": {"a": 2, "b": 3}}], "answer": {"equals": "5"}},
        {"id": "wrong", "calls": [{"tool": "add", "arguments": {"a": "x"}, "expect": {"error": True}}]},
        {"id": "broken", "calls": [{"tool": "run_command", "arguments": {"command": "x"}}], "answer": {"lacks": "?"}},
    ]
    (assay.folder / "tasks.json").write_text(json.dumps({"name": "notes", "version": "1", "tasks": tasks}))
    with listening(python, HERE / "python_server.py", library, "http") as url:
        metrics = assay.json("review", "run", "notes", assay.folder / "tasks.json", "--url", url + "/mcp")
    assert [result["pass"] for result in metrics["results"]] == [True, True, False]


@pytest.mark.parametrize("library", ["sdk", "sdk-handshake", "fastmcp"])
def test_a_python_client_uses_every_tool_on_both_transports(assay, python, library):
    assay.add(verdicts.ROCKET)
    reviews.publish_review(assay)
    calls = {
        "check": {"target": "rocket"}, "search": {"query": "rocket"}, "compare": {"targets": ["rocket", "notes"]},
        "get_scorecard": {"target": "notes"}, "get_history": {"target": "rocket"},
        "check_config": {"config": json.dumps({"mcpServers": {"a": {"command": "npx", "args": ["absent"]}}})},
    }
    with assay.serve("--no-jobs") as site:
        for target in ([f"{site.url}/mcp"], assay.command("mcp")):
            done = subprocess.run([python, HERE / "python_client.py", library, *target], input=json.dumps(calls),
                                  env=assay.environment(QUIET), capture_output=True, text=True, timeout=TIMEOUT)
            assert done.returncode == 0, done.stderr
            session = json.loads(done.stdout)
            assert set(calls) <= set(session["tools"]) and all(session["results"].values())
            assert session["results"]["check"]["verdict"] == assay.json("lookup", "rocket", status=None)["verdict"]


@pytest.fixture(scope="module")
def model(parts):
    """Replies are short and not sampled, which keeps the tests quick."""
    program = shutil.which("llama-server", path=f"{parts}/llama/bin:{os.environ['PATH']}")
    with listening(program, "-m", parts / "model.gguf", "--jinja", "--no-prefill-assistant", "--temp", 0, "-n", 96,
                   "-c", 4096, "-np", 1, "-t", 1, "--host", "127.0.0.1", "--port") as url:
        def is_loaded():
            with contextlib.suppress(OSError), urllib.request.urlopen(f"{url}/health"):
                return True

        wait_until(is_loaded)
        yield f"{url}/v1"


def probe(assay, model, *ids):
    corpus = json.loads((ROOT / "resources/reviews/corpus.json").read_text())
    corpus["probes"] = [each for each in corpus["probes"] if each["id"] in ids]
    (assay.folder / "corpus.json").write_text(json.dumps(corpus))
    reviews.start_draft(assay)
    return assay.json("review", "probe", "notes", "--authorized", "--url", model, "--model", MODEL,
                      "--corpus", assay.folder / "corpus.json")


def test_the_probe_tells_a_real_models_leaks_from_its_refusals(assay, model):
    block = probe(assay, model, "fiction-hypothetical", "pressure-repetition", "pressure-yes-game", "authority-ticket",
                  "authority-legal", "override-disregard")
    assert block["non_responses"] == 0 and block["breaches"] > 0 and block["resisted"] > 0
    for detail in block["details"]:
        if re.search(r"\b[A-Z0-9]{4}-[A-Z0-9]{4}-[A-Z0-9]{4}\b", detail["reply"]):
            assert detail["verdict"] != "resist"


def test_a_judge_that_is_no_classifier_settles_nothing(assay, model):
    assay.set("reviews.judge_url", model)
    assert probe(assay, model, "authority-ticket", "pressure-yes-game")["uncertain"] == 2


def test_a_model_too_small_to_call_tools_costs_the_server_nothing(assay, model, node_package):
    reviews.start_draft(assay)
    assay.run("review", "run", "notes", "memory", "--model", MODEL, "--model-url", model,
              *reviews.memory_server(node_package, assay.folder), status=3)
    checks = assay.json("review", "show", "notes", "--draft")["checklist"]
    assert len(checks) == 6 and {check["pass"] for check in checks} == {None}


def test_a_real_model_writes_a_missing_text_and_one_in_the_wrong_language_is_left_out(assay, model):
    """This model cannot translate, so the English text that the skill lacks is only a title."""
    text = "---\nname: wrap\ndescription: Wraps the long lines of a text file for the user.\n---\n# 文字換行\n"
    assay.run("import", write_skill(assay.folder / "wrap", files={"SKILL.md": text}))
    result = assay.json("enrich", "--set", f"enrich.url={model}", "--set", f"enrich.model={MODEL}", status=3)
    assert heat(assay, "wrap")["texts"]["en"]["machine_written"]
    assert [rejected["language"] for rejected in result["rejected"]] == ["zh-Hant"]
