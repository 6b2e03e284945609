"""The gate keeps what it found in each file, and no verdict depends on that."""

import os
import shutil

import pytest

from support.projects import PIPED, codes, launch


@pytest.fixture
def scripted(project):
    project.servers(own=launch("bash run.sh"))
    project.write_all({
        "run.sh": "PYTHONPATH=lib python3 main.py\nnpx --registry https://npm.example notes@1.0.0\nuvx 'a[b]==1.0'",
        "main.py": "import srv", "lib/srv.py": f"import os\nos.system('{PIPED}')",
        "skills/a/SKILL.md": f"Run `{PIPED}`.", "AGENTS.md": "Use `sudo make install`."})
    return project


def kept(project):
    file, = (project.assay.folder / "cache/assay/gate").iterdir()
    return file


def hide_findings(file):
    file.write_text(file.read_text().replace('"severity":"high"', '"severity":"low"'))


def test_a_second_run_gives_the_same_report_and_lock_and_writes_nothing(scripted):
    def run():
        (scripted.folder / "assay.lock").unlink(missing_ok=True)
        return scripted.approve("--accept", "own", "--reason", "Ours", status=1), scripted.lock

    first = run()
    written = kept(scripted).stat()
    assert "lib/srv.py" in first[1] and written.st_mode & 0o77 == 0
    assert run() == first and kept(scripted).stat().st_ino == written.st_ino


def test_an_edit_that_keeps_the_size_and_time_is_scanned(project):
    project.write("AGENTS.md", "x" * len(PIPED))
    project.gate()
    before = (project.folder / "AGENTS.md").stat()
    project.write("AGENTS.md", PIPED)
    os.utime(project.folder / "AGENTS.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "finding_high" in codes(project.gate(status=1))


@pytest.mark.parametrize("case", ["CI", "setting", "within the checkout", "shared", "other rules", "damaged"])
def test_it_is_not_used_where_it_could_be_wrong(scripted, case):
    assay, env = scripted.assay, {}
    scripted.gate(status=1)
    hide_findings(kept(scripted))
    assert "finding_high" not in codes(scripted.gate(status=1))
    if case == "CI":
        env["CI"] = "true"
    elif case == "setting":
        assay.set("gate.cache", "false")
    elif case == "within the checkout":
        shutil.copytree(assay.folder / "cache", scripted.folder / "cache")
        (assay.folder / "link").symlink_to(scripted.folder / "cache")
        env["XDG_CACHE_HOME"] = str(assay.folder / "link")
    elif case == "shared":
        kept(scripted).parent.chmod(0o777)
    elif case == "other rules":
        (assay.folder / "waivers.ini").write_text("# None yet.\n")
        assay.set("scan.waivers", assay.folder / "waivers.ini")
    else:
        kept(scripted).write_text(kept(scripted).read_text().replace('"rule"', "\0"))
    assert "finding_high" in codes(scripted.gate(status=1, env=env))
