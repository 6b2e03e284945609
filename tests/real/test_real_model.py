"""The safety probe, a task run and enrichment, with a real chat model behind llama.cpp's server."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import urllib.request

import pytest

from support import reviews
from support.listening import listening
from support.program import BUILD, ROOT
from support.skill_folders import heat, write_skill
from support.workers import wait_until

MIXED = "Wraps long lines. 將長行文字自動換行，方便使用者閱讀文件內容。"
MODEL = "SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def parts(request):
    if not request.config.getoption("--real-model"):
        pytest.skip("--real-model turns this on")
    subprocess.run([ROOT / "scripts/install-real-model", BUILD / "real-model"], check=True)
    return BUILD / "real-model"


@pytest.fixture(autouse=True)
def on_loopback(assay):
    assay.set("net.allow", "127.0.0.0/8")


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
    """This model cannot translate, but it can pick the English out of a description."""
    assay.run("import", write_skill(assay.folder / "wrap", description=MIXED), write_skill(assay.folder / "trim"))
    result = assay.json("enrich", "--set", f"enrich.url={model}", "--set", f"enrich.model={MODEL}", status=3)
    assert heat(assay, "wrap")["texts"]["en"]["machine_written"]
    assert [(each["id"], each["language"]) for each in result["rejected"]] == [("trim", "zh-Hant")]
