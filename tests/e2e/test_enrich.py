"""Titles, summaries and sources: from the skill, a table or a model."""

import csv
import io
import json

import pytest

from support.http_server import HttpServer, Reply
from support.skill_folders import enrich, heat, import_skills, in_chinese, write_skill

WRAP = "acme-kit-wrap"


def test_a_skill_may_carry_its_own_translation(assay):
    fields = "metadata:\n  title_zh-TW: 文字整理\n  description_zh-TW: 整理檔案裡的文字。\n  description_ja: Not Japanese\n"
    assay.run("import", write_skill(assay.folder / "wrap", fields=fields))
    texts = heat(assay, "wrap")["texts"]
    assert {language: text["title"] for language, text in texts.items()} == {"en": "Wrap", "zh-Hant": "文字整理"}


def test_simplified_chinese_is_not_traditional(assay):
    assay.run("import", write_skill(assay.folder / "wrap", description="整理文档里的文字，并调整宽度。"))
    assert list(heat(assay, "wrap")["texts"]) == ["zh-Hans"]


@pytest.mark.parametrize("summary, reason", [
    ("Tidies the text of a file.", "it reads as English"),
    ("整理文档里的文字，并调整宽度。", "it reads as Simplified Chinese"),
    ("", "the summary is missing"),
])
def test_text_in_another_language_does_not_count(assay, summary, reason):
    import_skills(assay, "wrap")
    result = enrich(assay, {**in_chinese(WRAP), "summary": summary, "category": "writing"})
    assert reason in result["rejected"][0]["reason"]
    found = heat(assay, WRAP)
    assert (found["lacks"], found["category"]) == (["text:zh-Hant"], "writing")


def test_a_spreadsheet_names_skills_by_path(assay):
    for owner in ("one", "two"):
        write_skill(assay.folder / "all" / owner / "wrap")
    assay.run("import", assay.folder / "all")
    table = assay.folder / "texts.csv"
    table.write_text(
        "Path;Language;Title;Summary;Repo;Commit;Licence;Commit date\r\n"
        "one\\wrap\\SKILL.md;zh_TW;文字整理;整理檔案裡的文字。;"
        "https://github.com/acme/kit;abc1234;Apache 2.0;28.07.2026\r\n",
        encoding="utf-16",
    )
    assert assay.json("enrich", table, "--dry-run")["updated"] == 1
    assert assay.json("enrich", table)["updated"] == 1
    assert assay.json("enrich", table) == {"updated": 0, "unchanged": 1, "rejected": []}
    assert assay.json("import", assay.folder / "all")["unchanged"] == 2
    found = heat(assay, "one-wrap")
    assert found["eligible"] and found["source"]["license"] == "Apache-2.0"
    assert found["source"]["changed_at"] == "2026-07-28T00:00:00Z"
    assert "fits 2 skills" in assay.run("enrich", "-", stdin="path,category\nwrap,x\n", status=2).stderr


@pytest.mark.parametrize("bad, cause", [
    ({"id": "nobody"}, "nobody"),
    ({"id": WRAP, "commit": "1.23E+39"}, "not a commit"),
    ({**in_chinese(WRAP), "language": "Klingon"}, "not a language"),
    ({"id": WRAP, "changed_at": "03/04/2026"}, "one meaning"),
    ({"title": "Wrap"}, "needs an id or a path"),
])
def test_a_bad_row_refuses_the_whole_table(assay, bad, cause):
    import_skills(assay, "wrap")
    assert cause in assay.run("enrich", "-", stdin=json.dumps([in_chinese(WRAP), bad]), status=2).stderr
    assert not heat(assay, WRAP)["eligible"]


def test_the_template_can_be_filled_in_and_runs_no_formula(assay):
    assay.run("import", write_skill(assay.folder / "wrap", description="=SUM(1) is the start of this text."))
    [row] = csv.DictReader(io.StringIO(assay.run("enrich", "--template").stdout.lstrip("\ufeff")))
    assert (row["id"], row["language"], row["original"][:2]) == ("wrap", "zh-Hant", "'=")
    assert enrich(assay, {**row, **in_chinese("wrap")})["updated"] == 1


def completion(content):
    return {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}]}


@pytest.fixture
def model(assay):
    written = json.dumps({"title": "機器標題", "summary": "這是模型寫的摘要。"})
    with HttpServer({"POST /v1/chat/completions": completion(f"```json\n{written}\n```")}) as server:
        assay.settings.update({"net.allow": "127.0.0.0/8", "enrich.url": f"{server.url}/v1", "enrich.model": "tiny"})
        assay.env["ASSAY_ENRICH_KEY"] = "test-key"
        import_skills(assay, "wrap", "trim")
        yield server


def test_a_models_text_is_labelled_and_gives_way(assay, model):
    assert assay.json("enrich")["updated"] == 2
    assert assay.json("enrich")["updated"] == 0
    assert [request.headers["Authorization"] for request in model.requests] == ["Bearer test-key"] * 2
    assert heat(assay, WRAP)["texts"]["zh-Hant"]["machine_written"]
    with assay.serve("--no-jobs") as site:
        assert "Machine-written by tiny" in site.get(f"/agents/{WRAP}").text

    enrich(assay, in_chinese(WRAP))
    assert heat(assay, WRAP)["texts"]["zh-Hant"]["written_by"] == "operator"
    assay.run("import", write_skill(assay.folder / "kit/trim", description="Now it does something else for the user."))
    assert "zh-Hant" not in heat(assay, "acme-kit-trim")["texts"]


def test_a_server_that_knows_no_response_format_is_asked_without_one(assay, model):
    plain = model.routes["POST /v1/chat/completions"]

    def answer(request):
        if "response_format" in request.json():
            return Reply(400, {"error": {"type": "invalid_request_error"}})
        return plain(request) if callable(plain) else plain

    model.routes["POST /v1/chat/completions"] = answer
    assert assay.json("enrich")["updated"] == 2 and len(model.requests) == 4


@pytest.mark.parametrize("answer, requests, reason", [
    (completion('{"title": "Wrap", "summary": "It wraps the text."}'), 2, "not in Traditional Chinese"),
    (completion("I cannot."), 2, "did not answer with a JSON object"),
    (Reply(401, {"error": {"message": "test-key is wrong", "code": "invalid_api_key"}}), 1, "401 (invalid_api_key)"),
])
def test_a_bad_answer_is_not_kept(assay, model, answer, requests, reason):
    model.routes["POST /v1/chat/completions"] = answer
    done = assay.run("enrich", status=3)
    assert reason in done.stderr and "test-key" not in done.stderr
    assert len(model.requests) == requests
    assert not heat(assay, WRAP)["eligible"]
