"""Keeps a small registry in the present format, which tests/e2e/test_formats.py opens with every later version.

Run it once for each release that adds a migration, and commit the folder that it makes:

    PYTHONPATH=tests/e2e /usr/bin/python3 tests/formats/make_sample.py 0.2.0

The sample's private keys are thrown away. Never change or remove the sample of a release.
"""

import json
import shutil
import sys
import tempfile
from datetime import datetime, timezone
from pathlib import Path

from support.collecting import point_at
from support.furnished import answers, furnish
from support.program import Assay
from support.projects import NOTES, PIPED, Project, hooks
from support.releases import INSTALLERS_VARIABLES, Shelf
from support.skill_folders import write_skill
from support.upstreams import Upstreams


class Operator(Assay):
    """Keeps the login name and the host name out of the sample."""

    def command(self, *words):
        return super().command("--by", "operator", "--set", "jobs.machine=sample", *words)


def make_project(assay):
    """Its lock holds a release, a hook with its script, a fingerprint and an acceptance."""
    assay.folder.mkdir()
    project = Project(assay)
    write_skill(project.folder / "skills" / "tidy")
    project.servers(notes={**NOTES, "env": {"ANYTHING": "winter"}})
    project.write_all({"hooks.json": hooks("sh setup.sh"), "setup.sh": PIPED + "\n"})
    assay.env |= dict.fromkeys(INSTALLERS_VARIABLES, "") | {"HOME": str(assay.folder)}
    with Upstreams() as upstreams:
        point_at(assay, upstreams, registries=True)
        Shelf(upstreams).npm("notes-mcp", "1.2.3")
        project.approve("--accept", "SessionStart", "--reason", "Our own installer")
    return project.folder


def make_sample(folder):
    with tempfile.TemporaryDirectory(prefix="assay-sample-") as scratch:
        assay = Operator(Path(scratch))
        furnish(assay)
        assay.run("block", "npm:stealer", "--reason", "Malware")
        assay.run("allow", "npm:pad@1.0.0", "--reason", "Reviewed")
        assay.run("request", "npm:wanted@1.0.0", "--reason", "For notes")
        assay.run("publish")
        shutil.copytree(make_project(Operator(Path(scratch) / "laptop")), folder / "project")
        (folder / "public-key.pem").write_text(assay.run("attestation", "key").stdout)
        (folder / "review.dsse.json").write_text(assay.run("attestation", "show", "notes", "--review").stdout)

        for private in ("signing.key", "c2pa-untrusted.pem"):
            (assay.data / private).unlink()
        made_at = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        expected = {"made_at": made_at, "answers": answers(assay, made_at),
                    "publications": assay.json("audit", "--key", folder / "public-key.pem")["publications"],
                    "decided": {"npm:stealer": "deny", "npm:pad@1.0.0": "allow"}}
        (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False, separators=(",", ":")) + "\n")
        assay.run("backup", folder / "registry.backup")
        shutil.copytree(assay.data, folder / "data")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    destination = Path(__file__).resolve().with_name(sys.argv[1])
    if destination.exists():
        sys.exit(f"{destination} exists; remove it first if that version was never released")
    make_sample(destination)
