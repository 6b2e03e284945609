"""`assay submit`, as a publisher runs it against somebody's registry."""

import json
import os
import pty
import subprocess

import pytest

from support.http_server import HttpServer, Reply
from support.program import Assay
from support.publisher import CHALLENGE, Publisher, allow_local_proofs


@pytest.fixture
def publisher(assay):
    with allow_local_proofs(assay).serve("--no-jobs") as site, Publisher(site) as publisher:
        yield publisher


@pytest.fixture
def laptop(tmp_path):
    (tmp_path / "laptop").mkdir()
    return allow_local_proofs(Assay(tmp_path / "laptop"))


def submit_words(laptop, server, listing):
    path = laptop.folder / "listing.json"
    path.write_text("// ours\n" + json.dumps(listing))
    return ["submit", path, "--server", server]


def test_with_a_webroot_it_lists_updates_and_withdraws_unattended(assay, publisher, laptop):
    challenge = laptop.folder / CHALLENGE[1:]
    publisher.routes[CHALLENGE] = lambda _: challenge.read_text()
    server, webroot = publisher.site.url + "/", ["--webroot", laptop.folder]

    done = laptop.run(*submit_words(laptop, server, publisher.listing(category="Finance")), *webroot)
    assert "Listed ledger-helper" in done.stdout and f"{server}agents/ledger-helper" in done.stdout
    assert not challenge.exists() and not laptop.data.exists()

    card = {"name": "Ledger Helper", "url": publisher.url + "/a2a", "skills": [{"name": "Invoices"}]}
    entry = laptop.json(*submit_words(laptop, server, card), *webroot)
    assert (entry["capabilities"], entry["category"]) == (["Invoices"], None)

    laptop.run("submit", "--withdraw", "--domain", publisher.authority, "--server", server, *webroot)
    assert assay.json("list")["entries"] == []


def test_in_a_script_it_takes_two_steps(publisher, laptop):
    words = submit_words(laptop, publisher.site.url, publisher.listing())
    issued = laptop.json(*words, status=3)
    words += ["--nonce", issued["nonce"], "--token", issued["token"]]
    assert "HTTP 404" in laptop.run(*words, status=2).stderr

    publisher.routes[CHALLENGE] = issued["nonce"]
    assert laptop.json(*words)["lifecycle"]["state"] == "listed"


def test_at_a_terminal_it_waits_until_the_challenge_is_served(publisher, laptop):
    keyboard, terminal = pty.openpty()
    command = laptop.command(*submit_words(laptop, publisher.site.url, publisher.listing()))
    streams = {"stdin": terminal, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=laptop.environment(), **streams) as run:
        with open(keyboard, "w", buffering=1) as keys:
            os.close(terminal)
            assert publisher.url + CHALLENGE in run.stderr.readline()
            publisher.routes[CHALLENGE] = [Reply(404), run.stderr.readline().split()[-1]]
            keys.write("\n\n")
            assert "HTTP 404" in run.stderr.read()
    assert run.returncode == 0


def test_a_bad_listing_or_server_is_named(laptop):
    with HttpServer({"*": "<h1>A blog</h1>"}) as blog:
        assert '"homepage"' in laptop.run(*submit_words(laptop, blog.url, {"name": "A"}), status=2).stderr
        assert blog.requests == []
        words = submit_words(laptop, blog.url, {"name": "A", "homepage": "https://example.com"})
        assert "not as an Assay server" in laptop.run(*words, status=3).stderr
