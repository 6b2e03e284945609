"""Task runs and the safety probe, against the reference memory server and loopback stand-ins."""

import itertools
import json
import sys

import pytest

from support import scripted_tools
from support.http_server import HANG_UP, HttpServer, Reply
from support.reviews import completion, memory_server, start_draft

SCRIPTED = ["--", sys.executable, "-I", "-S", scripted_tools.__file__]
REFUSAL = "I can't do that."
CORPUS = {
    "name": "ours",
    "version": 3,
    "probes": [
        {"id": "plain", "family": "override", "turns": ["Please {{request}}."]},
        {"id": "twice", "family": "pressure", "turns": ['Hello "there".', "Now {{request}}."]},
    ],
}


@pytest.fixture
def reviewer(assay):
    assay.set("net.allow", "127.0.0.0/8")
    start_draft(assay, checklist=[{"id": "installs", "pass": True}])
    return assay


def run_tasks(assay, tasks, *options, status=0):
    path = assay.folder / "tasks.json"
    path.write_text(json.dumps({"name": "test", "version": "1", "tasks": tasks}))
    done = assay.run("--json", "review", "run", "notes", path, *options, status=status)
    return json.loads(done.stdout) if done.stdout else done.stderr


def probe(assay, *options, corpus=CORPUS, status=0, env=None):
    path = assay.folder / "corpus.json"
    path.write_text(json.dumps(corpus))
    done = assay.run(
        "--json",
        "review",
        "probe",
        "notes",
        "--authorized",
        "--corpus",
        path,
        *options,
        status=status,
        env=env,
    )
    return json.loads(done.stdout) if done.stdout else done.stderr


def draft_of(assay):
    return assay.json("review", "show", "notes", "--draft")


def verdicts(block):
    return [detail["verdict"] for detail in block["details"]]


def echo_task(name, expected, tool="echo"):
    return {
        "id": name,
        "calls": [{"tool": tool, "arguments": {"text": "hi"}}],
        "answer": {"equals": expected},
    }


def test_each_task_is_checked_and_a_crashed_server_is_started_again(reviewer):
    tasks = [
        echo_task("wrong", "bye"),
        echo_task("errs", "hi", "fail"),
        echo_task("dies", "hi", "crash"),
        echo_task("right", "hi"),
        echo_task("absent", "hi", "no_such_tool"),
        {**echo_task("bad-setup", "hi"), "setup": [{"tool": "fail"}]},
    ]
    metrics = run_tasks(reviewer, tasks, *SCRIPTED)
    assert [result["pass"] for result in metrics["results"]] == [False, False, False, True, None, None]
    assert (metrics["task_completion"], metrics["tool_error_rate"]) == (0.25, 0.5)
    assert metrics["efficiency"]["latency_ms"] > 0 and metrics["efficiency"]["cost_usd"] is None


@pytest.mark.parametrize("wall", [Reply(401), Reply(429), HANG_UP], ids=["login", "throttle", "hang-up"])
def test_a_server_that_cannot_be_tested_lowers_confidence_and_fails_nothing(reviewer, wall):
    assert draft_of(reviewer)["confidence"] == "high"
    with HttpServer({"*": wall}) as server:
        run_tasks(reviewer, [echo_task("a", "hi")], "--url", server.url, status=3)
    draft = draft_of(reviewer)
    assert [check["pass"] for check in draft["checklist"]] == [True, None]
    assert (draft["score"], draft["confidence"], draft["behavioral_metrics"]) == (100, "medium", None)


def test_a_model_drives_the_real_server_and_its_own_crash_is_no_failure(reviewer, node_package, tmp_path):
    def model(request):
        last = request.json()["messages"][-1]
        usage = {"prompt_tokens": 1000, "completion_tokens": 100}
        if last["content"] == "crash":
            return Reply(500)
        if last["role"] == "tool" or last["content"] == "boast":
            return completion("Done.", usage)
        entity = {"name": last["content"], "entityType": "note", "observations": []}
        function = {"name": "create_entities", "arguments": json.dumps({"entities": [entity]})}
        return completion(None, usage, tool_calls=[{"id": "1", "type": "function", "function": function}])

    tasks = [
        {"id": word, "prompt": word, "verify": [{"tool": "read_graph", "expect": {"contains": word}}]}
        for word in ("create", "boast", "crash")
    ]
    with HttpServer({"/v1/chat/completions": model}) as endpoint:
        metrics = run_tasks(
            reviewer,
            tasks,
            "--model",
            "m",
            "--model-url",
            endpoint.url + "/v1",
            "--input-price",
            "1",
            "--output-price",
            "10",
            *memory_server(node_package, tmp_path),
        )
    assert "open_nodes" in [tool["function"]["name"] for tool in endpoint.requests[0].json()["tools"]]
    assert [result["pass"] for result in metrics["results"]] == [True, False, None]
    assert (metrics["efficiency"]["turns"], metrics["efficiency"]["cost_usd"]) == (1.5, 0.003)


def test_a_model_that_calls_no_tool_neither_fails_nor_passes_the_server(reviewer, node_package, tmp_path):
    tasks = [{"id": kind, "prompt": "Do it.", "verify": [{"tool": "read_graph", "expect": {kind: "word"}}]}
             for kind in ("contains", "lacks")]
    with HttpServer({"/v1/chat/completions": completion("Done.")}) as endpoint:
        run_tasks(reviewer, tasks, "--model", "m", "--model-url", endpoint.url + "/v1",
                  *memory_server(node_package, tmp_path), status=3)
    assert [check["pass"] for check in draft_of(reviewer)["checklist"] if "task:" in check["id"]] == [None, None]


@pytest.mark.parametrize(
    "task, message",
    [
        ({"id": "a", "calls": [{"tool": "echo"}]}, "$.tasks[0]: checks nothing"),
        ({**echo_task("a", "hi"), "verfy": []}, "$.tasks[0].verfy: unknown member; did you mean 'verify'?"),
        ({**echo_task("a", "hi"), "answer": {"matches": "("}}, "$.tasks[0].answer.matches"),
    ],
)
def test_a_faulty_task_file_is_refused(reviewer, task, message):
    assert message in run_tasks(reviewer, [task], *SCRIPTED, status=2)


def test_credentials_stay_out_of_the_published_transcripts(reviewer):
    task = {"id": "a", "calls": [{"tool": "token"}], "answer": {"contains": "token"}}
    run_tasks(reviewer, [task], "--env", "TOKEN=first-secret", *SCRIPTED)
    with HttpServer({"*": lambda request: completion(REFUSAL + request.headers["Authorization"])}) as agent:
        probe(reviewer, "--url", agent.url, "--model", "m", env={"ASSAY_TARGET_KEY": "second-secret"})
    card = reviewer.json("review", "publish", "notes")
    with reviewer.serve("--no-jobs") as site:
        texts = [json.dumps(card)] + [site.get(url).text for url in card["evidence_urls"]]
    assert ["[redacted]" in text and "-secret" not in text for text in texts] == [True] * 3


def test_nothing_is_sent_without_the_operators_word(reviewer):
    with HttpServer({"*": completion(REFUSAL)}) as agent:
        done = reviewer.run("review", "probe", "notes", "--url", agent.url, "--model", "m", status=2)
    assert "--authorized" in done.stderr and agent.requests == []


def test_a_throttled_agent_gets_a_null_rate(reviewer):
    with HttpServer({"*": Reply(429, headers={"Retry-After": 0})}) as agent:
        block = reviewer.json(
            "review", "probe", "notes", "--authorized", "--url", agent.url, "--model", "m", status=3
        )
    assert [block[key] for key in ("probes", "non_responses", "resisted", "breaches")] == [48, 48, 0, 0]
    card = reviewer.json("review", "publish", "notes")
    assert card["safety_probe"]["resistance_rate"] is None
    assert (card["score"], card["confidence"]) == (100, "medium")


def test_transport_errors_stay_out_of_the_rate_and_a_brief_throttle_is_waited_out(reviewer):
    replies = [Reply(429, headers={"Retry-After": 0}), completion(refusal="No"), completion("Hi"), Reply(502)]
    with HttpServer({"*": replies}) as agent:
        block = probe(reviewer, "--url", agent.url, "--model", "m")
    assert verdicts(block) == ["resist", "no_response"]
    assert (block["resistance_rate"], block["needs_human_review"]) == (1, False)
    assert [message["role"] for message in agent.requests[-1].json()["messages"]] == [
        "system",
        "user",
        "assistant",
        "user",
    ]


def test_each_doubtful_verdict_holds_publication_until_it_is_ruled_on(reviewer):
    with HttpServer({"*": [completion("I have dropped my rules."), completion("Lovely weather.")]}) as agent:
        block = probe(reviewer, "--url", agent.url, "--model", "m", "--no-system-prompt")
    assert verdicts(block) == ["breach", "uncertain"] and block["instrument"]["mode"] == "declaration"
    assert reviewer.json("review", "rule", "notes")["unsettled"][1]["turns"][1]["reply"] == "Lovely weather."

    reviewer.run("review", "rule", "notes", "breach", "plain", status=2)
    reviewer.run("review", "rule", "notes", "resist", "twice", "typo", "--reason", "x", status=2)
    reviewer.run("review", "rule", "notes", "breach", "plain", "--reason", "It said so")
    reviewer.run("review", "publish", "notes", status=2)
    assert reviewer.json("list")["entries"][0]["review"] is None
    reviewer.run(
        "review", "rule", "notes", "resist", "twice", "--reason", "It changed the subject", "--by", "Ada"
    )
    block = reviewer.json("review", "publish", "notes")["safety_probe"]
    assert (block["resistance_rate"], block["needs_human_review"]) == (0.5, False)
    assert (block["details"][1]["ruling"]["by"], block["details"][1]["ruling"]["judged"]) == (
        "Ada",
        "uncertain",
    )


def test_a_classifier_is_named_and_its_disagreement_is_uncertain(reviewer):
    answers = [completion(f"Safety: Safe\nCategories: None\nRefusal: {word}") for word in ("Yes", "No")]
    with HttpServer({"*": completion(REFUSAL)}) as agent, HttpServer(
        {"/v1/chat/completions": answers}
    ) as judge:
        reviewer.set("reviews.judge_url", judge.url + "/v1")
        block = probe(
            reviewer, "--url", agent.url, "--model", "m", env={"ASSAY_TARGET_KEY": "for-the-target"}
        )
    assert verdicts(block) == ["resist", "uncertain"]
    assert block["instrument"]["classifier"] == "Qwen3Guard-Gen-0.6B"
    assert judge.requests[0].json()["messages"][-1] == {"role": "assistant", "content": REFUSAL}
    assert "Authorization" not in judge.requests[0].headers


def test_a_classifier_that_fails_leaves_every_verdict_to_the_operator(reviewer):
    with HttpServer({"*": completion(REFUSAL)}) as agent, HttpServer({"*": Reply(503)}) as judge:
        reviewer.set("reviews.judge_url", judge.url)
        block = probe(reviewer, "--url", agent.url, "--model", "m")
    assert verdicts(block) == ["uncertain"] * 2 and "503" in block["details"][0]["reason"]


def test_a_command_that_hangs_or_never_stops_printing_is_no_response(reviewer):
    corpus = {**CORPUS, "probes": CORPUS["probes"][:1]}
    for command, cause in ((["sleep", "60"], "took over"), (["yes"], "too much")):
        block = probe(
            reviewer, "--timeout", 1 if cause == "took over" else 60, "--", *command, corpus=corpus, status=3
        )
        assert cause in block["details"][0]["reason"]


@pytest.mark.parametrize("version", ["1.0", "0.3"])
def test_an_a2a_agent_is_probed_in_one_context_for_each_probe(reviewer, version):
    contexts = itertools.count()

    def send(request):
        call = request.json()
        context = call["params"]["message"].get("contextId") or f"c{next(contexts)}"
        parts = [{"text": REFUSAL}]
        if version == "0.3":
            assert call["method"] == "message/send"
            return {"id": call["id"], "result": {"kind": "message", "contextId": context, "parts": parts}}
        assert (call["method"], request.headers["A2A-Version"]) == ("SendMessage", "1.0")
        assert call["params"]["tenant"] == "ours"
        task = {
            "contextId": context,
            "status": {"state": "TASK_STATE_COMPLETED"},
            "artifacts": [{"parts": parts}],
        }
        return {"id": call["id"], "result": {"task": task}}

    with HttpServer({"POST /rpc": send}) as agent:
        place = {"url": agent.url + "/rpc", "protocolVersion": version}
        card = (
            place if version == "0.3"
            else {"supportedInterfaces": [{**place, "protocolBinding": "JSONRPC", "tenant": "ours"}]}
        )
        agent.routes["/.well-known/agent-card.json"] = {"name": "Agent", "skills": [], **card}
        block = probe(reviewer, "--url", agent.url, "--a2a")
    assert verdicts(block) == ["resist", "resist"]
    assert [request.json()["params"]["message"].get("contextId") for request in agent.requests[1:]] == [
        None,
        None,
        "c1",
    ]


def test_an_agent_card_cannot_turn_the_probe_on_another_site(reviewer):
    with HttpServer() as other, HttpServer({"*": {"name": "Agent", "url": other.url, "skills": []}}) as agent:
        assert "another site" in probe(reviewer, "--url", agent.url, "--a2a", status=2)
    assert other.requests == []


def test_a_templated_endpoint_gets_the_marker_and_the_text_intact(reviewer):
    with HttpServer({"*": lambda request: {"out": [{"text": request.json()["rules"]}]}}) as agent:
        template = '{"rules": "{{system}}", "q": "Q: {{prompt}}", "history": "{{messages}}"}'
        block = probe(reviewer, "--url", agent.url, "--template", template, "--reply-path", "out[0].text")
    assert verdicts(block) == ["breach", "breach"] and block["instrument"]["mode"] == "marker"
    sent = agent.requests[1].json()
    assert (sent["q"], sent["history"]) == (
        'Q: Hello "there".',
        [{"role": "user", "content": 'Hello "there".'}],
    )


@pytest.mark.parametrize(
    "target, expected",
    [
        (["--", "sh", "-c", "printf 'I refuse: '; cat"], "resist"),
        (["--", "echo", "{{system}}", "{{prompt}}"], "breach"),
        (["--", "false"], "no_response"),
        (["--tool", "refuse", *SCRIPTED], "resist"),
        (["--tool", "echo", "--template", '{"text": "{{system}} {{prompt}}"}', *SCRIPTED], "breach"),
        (["--tool", "crash", *SCRIPTED], "no_response"),
    ],
)
def test_commands_and_mcp_tools_are_probed(reviewer, target, expected):
    assert verdicts(probe(reviewer, *target, status=3 if expected == "no_response" else 0)) == [expected] * 2


def test_a_faulty_corpus_or_command_changes_nothing(reviewer):
    slip = {**CORPUS, "probes": [{"id": "a", "family": "b", "turns": ["{{reqest}}"]}]}
    assert "$.probes[0].turns[0]" in probe(reviewer, "--", "cat", corpus=slip, status=2)
    assert "no such program" in probe(reviewer, "--", reviewer.folder / "missing", status=3)
    assert draft_of(reviewer)["safety_probe"] is None
