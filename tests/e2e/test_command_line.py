"""What all commands share: options, settings, help, the data folder and the terminal."""

import os
import pty
import re
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.mark.parametrize("words, message", [
    (["lsit"], "did you mean 'list'"),
    (["list", "--sotr", "id"], "did you mean --sort"),
    (["list", "--sort"], "needs a value"),
    (["list", "--kind", "robot"], "the kinds are agent, mcp, skill"),
    (["show"], "usage: assay show ID"),
    (["show", "aidre"], "did you mean 'aider'"),
    (["list", "--set", "site.nmae=x"], "did you mean 'site.name'"),
    (["list", "--set", "server.rate_limit=lots"], "not a whole number"),
    (["list", "--as-of", "yesterday"], "is not a time"),
    (["import", "missing.csv"], "missing.csv: cannot be read"),
])
def test_bad_usage_exits_2_and_names_the_cause(assay, words, message):
    assay.add({"name": "Aider"})
    done = assay.run(*words, status=2)
    assert message in done.stderr and done.stdout == ""


def commands_in(text):
    return re.findall(r"^  ([a-z][a-z0-9 -]*?)  +[A-Z]", text, re.MULTILINE)


def test_help_fits_one_screen_and_says_where_the_rest_is(assay):
    text = assay.run("--help").stdout
    assert len(text.splitlines()) <= 50 and max(map(len, text.splitlines())) <= 100
    assert {"inspect", "gate", "serve", "submit"} <= set(commands_in(text)) and "`assay commands`" in text


def test_help_covers_every_command_and_makes_no_data_folder(assay):
    names = commands_in(assay.run("commands").stdout)
    assert sorted(names) == sorted(each["name"] for each in assay.json("commands")["commands"])
    assert {"import", "explain", "review publish"} <= set(names)
    for name in names:
        assert assay.run("help", *name.split()).stdout.startswith(f"Usage: assay {name} ")
    assert not assay.data.exists()


def test_settings_come_from_the_file_and_then_the_options(assay):
    def name(*words):
        return assay.json("settings", "site.name", *words)["settings"][0]["value"]

    assay.run("list")
    settings = assay.data / "assay.ini"
    settings.write_bytes('; ours\r\n[site]\r\nname = "Café" \r\n'.encode("utf-16"))
    assert (name(), name("--set", "site.name=Other")) == ("Café", "Other")
    settings.write_text("site.name = x\nsite.timezon = UTC\n")
    assert "assay.ini: line 2: unknown setting 'site.timezon'" in assay.run("list", status=2).stderr


def test_strangers_text_cannot_drive_the_terminal(assay):
    assay.add({"id": "x", "name": "a\x1b[2Jb", "description": "c\u202ed\nFAKE LINE"})
    for words in (["list"], ["show", "x"], ["explain", "x"]):
        output = assay.run(*words).stdout
        assert "a\\u001b[2Jb" in output and not re.search("\x1b|\u202e|\nFAKE", output)


def test_data_folder_of_a_newer_version_is_refused_untouched(assay):
    assay.run("list")
    path = assay.data / "assay.db"
    database = sqlite3.connect(path)
    with database:
        database.execute("INSERT INTO migrations VALUES ('9999-future')")
    database.close()
    before = path.read_bytes()
    assert "newer version" in assay.run("publish", status=3).stderr
    assert path.read_bytes() == before


def test_database_password_is_never_shown(assay):
    done = assay.run("list", status=2, env={"ASSAY_DATABASE_URL": "postgresql://me:hunter2@[bad"})
    assert "malformed" in done.stderr and "hunter2" not in done.stderr


def test_racing_processes_make_one_database_and_lose_nothing(each_database):
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda n: each_database.add({"name": f"own {n}"}, {"name": "shared"}), range(6)))
    assert sum(result["added"] for result in results) == len(each_database.json("list")["entries"]) == 7


def test_long_work_shows_a_bar_only_at_a_terminal(assay):
    roster = assay.folder / "roster.csv"
    roster.write_text("repo,stars\n" + "".join(f"acme/tool-{n},{n}\n" for n in range(6000)))
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        assay.command("import", roster), env=assay.environment({"TERM": "xterm"}), stderr=terminal,
        stdout=subprocess.DEVNULL,
    )
    os.close(terminal)
    shown = b""
    with pytest.raises(OSError):  # how a terminal reports that its program has gone
        while True:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert process.wait() == 0
    assert re.search(rb"Importing \[#+-*\] +\d+%", shown) and shown.endswith(b"\r\x1b[K")
    assert assay.run("publish").stderr == ""


def test_a_broken_library_stops_only_what_needs_it_and_a_server_at_its_start(assay, tmp_path):
    (tmp_path / "libcurl.so.4").write_text("not a library")
    broken = {"LD_LIBRARY_PATH": str(tmp_path)}
    assay.run("list", env=broken)
    assert "libcurl.so.4" in assay.run("serve", "--no-jobs", "--listen", "127.0.0.1:0", env=broken, status=127).stderr
