"""Decisions hold of the release that a launch would really fetch."""

import os

import pytest

from support.company import allow, block, is_allowed, ruling
from support.projects import Project, launch


@pytest.fixture
def project(assay, up):
    """With launchers that only say that they were started."""
    for name in ("npx", "uvx"):
        (assay.folder / name).write_text("#!/bin/sh\necho started >&2\n")
        (assay.folder / name).chmod(0o755)
    assay.env["PATH"] = f"{assay.folder}:{os.environ['PATH']}"
    assay.run("list")
    return Project(assay)


def outcome(assay, project, line, *options):
    """Whether the guard starts it, and the inventory's verdict."""
    project.servers(notes=launch(line))
    done = assay.run("guard", *options, "--", *line.split(), status=None)
    assert done.returncode == (0 if "started\n" in done.stderr else 1), done.stderr
    [item] = assay.json("inventory", project.folder, *options)["items"]
    return done.returncode == 0, item["verdict"]


@pytest.mark.parametrize("blocked, stopped, spared", [
    ("1.3.0", ["", "@latest", "@^1", "@next"], ["@~1.2", "@1.2.0"]),
    (">1.2 <2", ["@latest", "@1.x"], ["@~1.2"]),
    ("2.0.0-rc.1", ["@latest"], ["@^1"]),
    ("1.1.0", ["@~1.1"], ["", "@latest", "@^1"]),
    ("<1.2", ["@~1.1"], ["@latest"]),
])
def test_a_tag_or_range_may_have_moved_on_to_a_blocked_version(assay, project, shelf, blocked, stopped, spared):
    shelf.npm("notes-mcp", "1.2.0")
    allow(assay, "npm:notes-mcp@1.2.0")
    assay.run("refresh", status=None)
    block(assay, f"npm:notes-mcp@{blocked}")
    for asked in stopped:
        assert "version_blocked" in ruling(assay, f"npm:notes-mcp{asked}")[1], asked
        assert outcome(assay, project, f"npx -y notes-mcp{asked}") == (False, "review"), asked
    for asked in spared:
        assert is_allowed(assay, f"npm:notes-mcp{asked}"), asked
        assert outcome(assay, project, f"npx -y notes-mcp{asked}") == (True, "allow"), asked


def test_a_python_launch_may_have_moved_on_too(assay, project, shelf):
    shelf.wheel("notes", "1.2")
    allow(assay, "pypi:notes==1.2")
    assay.run("refresh", status=None)
    block(assay, "pypi:notes>1.2,<1.2.1")
    assert outcome(assay, project, "uvx notes") == (False, "review")
    assert outcome(assay, project, "uvx notes<=1.2") == (True, "allow")
