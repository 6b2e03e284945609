"""The Action's steps before the gate, in a copy of the tree whose build only counts its calls."""

import os
import shutil
import subprocess

import pytest
import yaml

from support.program import ROOT


@pytest.fixture
def tree(tmp_path):
    tree = tmp_path / "action"
    for folder in ("data", "resources", "scripts", "src", "tools", "docs"):
        (tree / folder).mkdir(parents=True)
    for name in ("meson.build", "meson_options.txt", "src/main.c", "scripts/build-action"):
        shutil.copy(ROOT / name, tree / name)
    for name, body in (("install-packages", ""), ("build", "echo >>builds; install -D /usr/bin/true build/assay")):
        (tree / "scripts" / name).write_text(f"#!/bin/sh\n{body}\n")
        (tree / "scripts" / name).chmod(0o755)
    return tree


def prepare(tree):
    """Gives the steps' outputs, and how many builds there have been."""
    output = tree.parent / "output"
    env = {**os.environ, "GITHUB_ACTION_PATH": str(tree), "RUNNER_TEMP": str(tree.parent), "GITHUB_OUTPUT": str(output)}
    for step in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][:-1]:
        subprocess.run(["bash", "-c", step.get("run", "")], env=env, check=True, capture_output=True)
    return dict(line.split("=", 1) for line in output.read_text().splitlines()), len((tree / "builds").read_text())


def test_a_cached_program_is_built_again_only_if_it_does_not_run(tree):
    outputs, builds = prepare(tree)
    assert builds == 1 and prepare(tree) == (outputs, 1)
    with open(outputs["program"], "w") as program:
        program.write("#!/bin/sh\nexit 127\n")
    assert prepare(tree) == (outputs, 2)


def test_the_key_follows_the_sources(tree):
    key = prepare(tree)[0]["key"]
    (tree / "docs/notes.md").write_text("Words")
    assert prepare(tree)[0]["key"] == key
    (tree / "resources/new.rules").write_text("[rule]")
    assert prepare(tree)[0]["key"] != key
