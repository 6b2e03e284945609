"""The parsers' child process, under real signals and real limits. tests/unit/test_sandbox.c has its confinement."""

import contextlib
import io
import os
import resource
import signal
import sqlite3
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path

import pytest

from support.http_server import HttpServer, Reply
from support.listings import HOME, listing, site_routes
from support.mcp_peer import McpPeer, tool
from support.program import BUILD, TIMEOUT
from support.skill_folders import commit_all, git, heat, import_skills, skill_text, write_skill
from support.upstreams import Reply as ApiReply, Upstreams

# An input of that size does not fit in the least memory that a child can be given.
LEAST_MEMORY = ("--set", "sandbox.memory_mib=16")
TOO_MANY_BYTES = 16 * 1024 * 1024


def children(pid):
    threads = Path(f"/proc/{pid}/task").iterdir()
    found = []
    for thread in threads:
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            found += map(int, (thread / "children").read_text().split())
    return found


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def site(assay):
    assay.set("net.allow", "127.0.0.0/8")
    with HttpServer(site_routes()) as server:
        yield server


def run_meddling(assay, site, meddle, *words):
    """Calls `meddle` with the child and its parent, between the reading of a homepage and of a large pricing page."""
    def pricing(_):
        wait_until(lambda: started)
        [child] = children(started[0].pid)
        meddle(child, started[0])
        return "<p>$20 a month</p>" + " " * 2_000_000

    started = []
    site.routes["/pricing"] = [pricing, site_routes()["/pricing"]]
    assay.add(listing(site.url))
    environment = assay.environment({"GITHUB_TOKEN": "secret"})
    with subprocess.Popen(assay.command(*words), env=environment, stdout=subprocess.DEVNULL) as process:
        started.append(process)
        try:
            return process.wait(TIMEOUT)
        finally:
            process.kill()


def verification(assay):
    return assay.json("show", "quill")["verification"]


def test_the_child_holds_no_secret_or_descriptor_of_its_parent(assay, site):
    seen = {}

    def look(child, _):
        folder = Path(f"/proc/{child}")
        seen.update({name: (folder / name).read_text() for name in ("environ", "status", "maps")})
        seen["descriptors"] = [os.readlink(path).split(":")[0] for path in sorted((folder / "fd").iterdir())]

    assert run_meddling(assay, site, look, "verify") == 0
    assert [part for part in seen["environ"].split("\0") if part and not part.startswith("LD_LIBRARY_PATH=")] == []
    assert seen["descriptors"] == ["socket", "socket", "/dev/null"]
    assert "Seccomp:\t2" in seen["status"] and "NoNewPrivs:\t1" in seen["status"]
    assert str(assay.data) not in seen["maps"]


def starve(child, _):
    resource.prlimit(child, resource.RLIMIT_AS, (1, 1))


def freeze(child, _):
    os.kill(child, signal.SIGSTOP)


@pytest.mark.parametrize("meddle, cause", [(starve, "crashed or ran out of memory"), (freeze, "limit of 2 seconds")])
def test_a_failure_is_one_aborted_run_and_the_worker_goes_on(assay, site, meddle, cause):
    assay.set("sandbox.timeout_seconds", 2 if meddle is freeze else 60)
    assert run_meddling(assay, site, meddle, "refresh") == 3
    found = verification(assay)
    assert (found["status"], found["last_run"]["outcome"]) == ("listed", "aborted")
    assert "on Assay's side: the page parser" in found["last_run"]["reason"] and cause in found["last_run"]["reason"]

    assay.set("sandbox.timeout_seconds", 60)
    assay.run("verify")
    assert verification(assay)["status"] == "verified"
    assert assay.run("history", "quill").stdout.count("aborted") == 1


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGTERM])
def test_a_signal_to_an_idle_child_costs_nothing(assay, site, sent):
    def kill(child, _):
        os.kill(child, sent)
        wait_until(lambda: sent == signal.SIGTERM or has_ended(child))

    assert run_meddling(assay, site, kill, "verify") == 0
    assert verification(assay)["status"] == "verified"


def test_a_child_does_not_outlive_a_killed_parent(assay, site):
    orphans = []

    def kill_parent(child, parent):
        orphans.append(child)
        parent.kill()

    assert run_meddling(assay, site, kill_parent, "verify") == -signal.SIGKILL
    wait_until(lambda: has_ended(orphans[0]))


def test_the_child_reads_every_charset_of_the_web(assay, site):
    words = {
        "shift_jis": "検索", "euc-jp": "検索", "iso-2022-jp": "検索", "gbk": "检索", "big5": "檢索", "euc-kr": "검색",
        "koi8-r": "поиск", "windows-1251": "поиск", "iso-8859-2": "část", "iso-8859-9": "çağrı", "tis-620": "กขค",
        "iso-8859-7": "λογος", "windows-1255": "חיפוש", "windows-1256": "بحث", "utf-16be": "检索", "latin2": "část",
    }
    for charset, word in words.items():
        headers = {"Content-Type": f"text/html; charset={charset}"}
        site.routes[f"/{charset}"] = Reply(200, f"{HOME}<p>{word}</p>".encode(charset), headers)
    assay.add(*(listing(site.url, id=f"c{n}", name=charset, homepage=f"{site.url}/{charset}", capabilities=[word],
                        endpoint=f"{site.url}/api?{n}") for n, (charset, word) in enumerate(words.items())))
    runs = assay.json("verify")["runs"]
    assert len(runs) == len(words) and [run["id"] for run in runs if run["outcome"] != "pass"] == []


@pytest.mark.skipif(BUILD.name.endswith("san"), reason="this input stays within what a sanitized child is allowed")
@pytest.mark.parametrize("words", [["refresh"], ["inspect", "--record", "clock"]], ids=["job", "command"])
def test_a_tool_list_is_scanned_in_the_child(assay, site, words):
    # Small as text, and large as a tree.
    tools = [{**tool(f"t{n}", "Gives the time."), "inputSchema": {"enum": [{}] * 1300}} for n in range(100)]
    site.routes["/mcp"] = McpPeer(*tools)
    assay.add({"id": "clock", "name": "Clock", "kind": "mcp", "endpoint": f"{site.url}/mcp"})
    assay.run(*LEAST_MEMORY, *words, status=None)
    register = assay.json("show", "clock")["register"]
    assert register["tier"] == "not_scanned" and "could not be scanned" in register["cause"]


def cmark_is_quadratic():
    version = subprocess.run(["pkg-config", "--modversion", "libcmark-gfm"], capture_output=True, text=True).stdout
    return int(version.rpartition(".")[2]) <= 6


def test_markdown_that_takes_quadratic_time_is_refused(assay):
    path = assay.folder / "list.md"
    path.write_text("- " * 15_000 + "https://example.com\n" + "\n" * 30_000)
    done = assay.run("discover", path, status=None)
    if done.returncode == 0 and not cmark_is_quadratic():
        pytest.skip("this release of cmark-gfm reads it in linear time")
    assert done.returncode == 3 and "limit of time for an input of this size" in done.stderr


def test_an_archive_that_outgrows_the_memory_is_refused(assay):
    path = assay.folder / "kit.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("筆記/SKILL.md", skill_text("notes"))
        for n in range(3):
            archive.writestr(f"筆記/{n}.png", b"\x89PNG\r\n\x1a\n" + bytes(7_000_000))
    refused = assay.run(*LEAST_MEMORY, "import", path, status=3)
    assert "the archive parser crashed or ran out of memory" in refused.stderr
    assert assay.json("import", path)["added"] == 1


def test_a_skill_that_its_parser_fails_on_loses_its_clean_scan(assay):
    folder = write_skill(assay.folder / "wrap", fields="license: MIT\n")
    assay.run("import", folder)
    [entry] = assay.json("list")["entries"]
    assert heat(assay, entry["id"])["scan"]["complete"]

    write_skill(folder, {f"{n}.md": "Wrap the text.\n" * 500_000 for n in range(3)}, fields="license: MIT\n")
    assay.run(*LEAST_MEMORY, "skills", "rescan")
    assert not heat(assay, entry["id"])["scan"]["complete"]
    assert "error: the skill parser crashed" in assay.run("history", entry["id"], "--json").stdout

    write_skill(folder, {f"{n}.md": "Wrap the text.\n" for n in range(3)}, fields="license: MIT\n")
    assay.run("skills", "rescan")
    assert heat(assay, entry["id"])["scan"]["complete"]


def errors(assay, skill_id):
    rows = assay.json("history", skill_id)["history"]
    return [(row["type"], row["body"]["failure"]) for row in rows if row["body"].get("failure")]


def expect_one_error(assay, skill_id, fail, cause):
    """`fail` has a job's parser fail, once and then on a retry."""
    before = heat(assay, skill_id)
    fail()
    fail()
    [(row_type, failure)] = errors(assay, skill_id)
    assert (row_type, failure["outcome"]) == ("observation", "error") and cause in failure["reason"]
    assert heat(assay, skill_id) == before
    assert "An error on Assay's side" in assay.run("history", skill_id).stdout
    assert cause in assay.run("status", "--json", status=None).stdout


def test_a_crash_on_a_repositorys_archive_is_one_error(assay):
    files = {"kit/wrap/SKILL.md": skill_text("wrap").encode()}

    def tarball(_):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w") as archive:
            for path, content in files.items():
                member = tarfile.TarInfo(path)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        return ApiReply(packed.getvalue())

    with Upstreams() as upstreams:
        assay.settings.update(upstreams.settings())
        upstreams.github.route("GET", "/repos/acme/kit/commits", lambda _: [{"sha": str(len(files)) * 40}])
        upstreams.github.route("GET", r"/repos/acme/kit/tarball/\w+", tarball)
        assay.run("skills", "add", "acme/kit")
        files["kit/film.bin"] = bytes(TOO_MANY_BYTES)
        expect_one_error(assay, "acme-kit-wrap", lambda: assay.run(*LEAST_MEMORY, "skills", "rescan", status=3),
                         "the archive parser crashed")

        assay.run("skills", "rescan")
        assert heat(assay, "acme-kit-wrap")["source"]["commit"] == "2" * 40
        files["kit/README.md"] = b"New"
        assay.run(*LEAST_MEMORY, "skills", "rescan", status=3)
        assert len(errors(assay, "acme-kit-wrap")) == 2


def test_a_child_killed_while_it_reads_a_checkout_is_one_error(assay):
    top = write_skill(assay.folder / "kit" / "wrap").parent
    git(top, "init")
    commit_all(top, "2026-01-01T00:00:00Z")
    assay.run("import", top, "--repo", "acme/kit")
    index = top / ".git" / "index"
    index.unlink()
    os.mkfifo(index)  # opening it blocks, so the child stalls until its time is up
    assay.set("sandbox.timeout_seconds", 0.1)
    expect_one_error(assay, "acme-kit-wrap", lambda: assay.run("skills", "rescan", status=3), "the git parser took")


@pytest.mark.parametrize("parser, text", [
    ("list", "- [Wrap](https://github.com/acme/kit/tree/main/wrap)\n"),
    ("feed", "<rss><channel><item><link>https://github.com/acme/kit/tree/main/wrap</link></item></channel></rss>"),
], ids=["list", "feed"])
def test_a_crash_on_a_list_is_one_error_for_each_skill_that_it_mentions(assay, parser, text):
    import_skills(assay, "wrap", "trim")
    path = assay.folder / "list"
    assay.set("ranking.mention_sources", path)

    def read(content, *options, status=0):
        path.write_text(content)
        with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database, database:
            database.execute("UPDATE jobs SET due_at = 0, ready_ms = 0 WHERE kind = 'skill_mentions'")
        assay.run(*options, "refresh", status=status)

    def fail():
        read(text.ljust(TOO_MANY_BYTES), *LEAST_MEMORY, status=3)

    read(text)
    assert heat(assay, "acme-kit-wrap")["breakdown"]["breadth"] > 0
    expect_one_error(assay, "acme-kit-wrap", fail, f"the {parser} parser crashed")
    read(text)
    fail()
    assert (len(errors(assay, "acme-kit-wrap")), errors(assay, "acme-kit-trim")) == (2, [])


def test_a_crash_on_what_is_no_entry_fails_its_command(assay, site):
    site.routes["/list"] = " " * TOO_MANY_BYTES
    assert "the charset parser crashed" in assay.run(*LEAST_MEMORY, "discover", f"{site.url}/list", status=3).stderr
    image = assay.folder / "image.png"
    image.write_bytes(bytes(TOO_MANY_BYTES))
    assert "the image parser crashed" in assay.run(*LEAST_MEMORY, "c2pa", "verify", image, status=3).stderr


def test_packs_are_read_in_worktrees_and_shared_clones(assay):
    first = write_skill(assay.folder / "first" / "wrap").parent
    git(first, "init")
    commit = commit_all(first, "2026-01-01T00:00:00Z")
    git(first, "gc")
    git(assay.folder, "clone", "--shared", "first", "second")
    git(assay.folder / "second", "worktree", "add", "../third")
    assay.run("import", assay.folder / "third", "--repo", "acme/kit")
    assert heat(assay, "acme-kit-wrap")["source"]["commit"] == commit
