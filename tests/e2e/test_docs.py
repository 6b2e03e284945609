"""The manual says what the program does. The team's tutorial is run in test_gate.py."""

import re
import subprocess
import sys

import pytest

from support.http_server import HttpServer
from support.listings import site_routes
from support.manual import run_blocks
from support.program import BINARY, ROOT, Assay
from support.publisher import CHALLENGE, allow_local_proofs

COMMAND = re.compile(r"(?:`|^ *|^\$ )assay ([a-z][a-z0-9-]*(?: [a-z][a-z-]*)?)([^`\n|#;]*)", re.M)
PAGES = {page: page.read_text() for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


def follow(page, assay, **variables):
    return run_blocks(PAGES[ROOT / "docs" / page], assay, **variables)


def test_the_operators_path_runs(assay):
    assert follow("start-operator.md", assay).count("The audit passed") == 2
    assert assay.json("--data", assay.folder / "restored", "show", "devon")["lifecycle"]["state"] == "legacy"


def test_the_publishers_path_runs(assay, tmp_path_factory):
    laptop = allow_local_proofs(Assay(tmp_path_factory.mktemp("laptop")))
    routes = {**site_routes(), CHALLENGE: lambda _: (laptop.folder / CHALLENGE[1:]).read_text()}
    with allow_local_proofs(assay).serve("--no-jobs") as registry, HttpServer(routes) as site:
        output = follow("publishing.md", laptop, SITE=site.url, REGISTRY=registry.url, WEBROOT=str(laptop.folder))
    assert f"{registry.url}/agents/quill" in output and "fail" not in output
    assert [entry["id"] for entry in assay.json("list", "--all")["entries"]] == ["quill"]
    assert assay.json("list")["entries"] == []


def test_every_command_and_option_in_the_manual_exists(assay):
    shown = {
        (page.name, " ".join(words.split()), tuple(re.findall(r"(?<!\S)--[a-z-]+", rest.split(" -- ")[0])))
        for page, text in PAGES.items()
        for words, rest in COMMAND.findall(text)
    }
    helps = {words: assay.run(*words.split(), "--help", status=None) for words in {each[1] for each in shown}}
    wrong = [
        (page, words, options) for page, words, options in shown
        if helps[words].returncode != 0 or any(option + " " not in helps[words].stdout for option in options)
    ]
    assert len(shown) > 100 and wrong == []


def test_every_setting_in_the_manual_exists(assay):
    keys = {setting["key"] for setting in assay.json("settings")["settings"]}
    sections = "|".join({key.split(".")[0] for key in keys})
    named = {key for text in PAGES.values() for key in re.findall(rf"`((?:{sections})\.[a-z_]+)[`= ]", text)}
    files = {key for key in named if key.rsplit(".")[-1] in ("json", "md", "css", "c", "h", "pem", "js", "ini")}
    assert len(named) > 50 and named - files - keys == set()


def anchors(text):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.*)", text, re.M)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`]*`", "", PAGES[page])):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target.read_text()), f"{path}#{anchor}"
    assert page.parent == ROOT or f"(docs/{page.name})" in PAGES[ROOT / "README.md"]


def test_the_reference_is_what_the_program_says():
    made = subprocess.run([sys.executable, ROOT / "tools/make_reference.py", BINARY], capture_output=True, text=True)
    assert made.stdout == PAGES[ROOT / "docs/reference.md"], "run tools/make_reference.py, as CONTRIBUTING.md says"
