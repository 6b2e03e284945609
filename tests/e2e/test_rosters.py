"""Rosters as people save them."""

import json

import pytest

CLEAN = (
    "name,repo,stars,signed_commits_ratio,archived,pushed_at,capabilities,observed_at\n"
    "Café Bot,acme/cafe,1234,0.5,true,2026-04-25,chat|search,2026-05-03\n"
)
SEMICOLONS = CLEAN.replace(",", ";")
AS_JSON = {
    "name": "Café Bot", "repo": "acme/cafe", "stars": 1234, "signed_commits_ratio": 0.5, "archived": True,
    "pushed_at": "2026-04-25", "capabilities": ["chat", "search"], "observed_at": "2026-05-03",
}
SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-32": CLEAN.encode("utf-32"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "title": "Our agents, by name\nsep=,\n\n" + CLEAN,
    "empty rows and a note": CLEAN.replace("\n", "\n,,,,,,,\n\n") + "# the end\n",
    "joined files": CLEAN + CLEAN,
    "other headers": CLEAN.replace("name,repo,stars,signed_commits_ratio", "NAME, Repo ,Stars,Signed Commits-Ratio"),
    "thousands comma": CLEAN.replace("1234", '"1,234"'),
    "thousands space": CLEAN.replace("1234", "1\u202f234"),
    "continental": SEMICOLONS.replace("1234", "1.234").replace("0.5", "0,5").replace("2026-05-03", "03.05.2026"),
    "percentage": CLEAN.replace("0.5", "50%"),
    "yes": CLEAN.replace("true", "Yes"),
    "day first": CLEAN.replace("2026-04-25", "25/04/2026").replace("2026-05-03", "03/05/2026"),
    "month first": CLEAN.replace("2026-04-25", "4/25/26").replace("2026-05-03", "5/3/26"),
    "named months": CLEAN.replace("2026-04-25", "25-Apr-2026").replace("2026-05-03", '"May 3rd, 2026"'),
    "repository url": CLEAN.replace("acme/cafe", "git@github.com:acme/cafe.git"),
    "list with commas": CLEAN.replace("chat|search", '"chat, search"'),
    "json": json.dumps([AS_JSON], indent=2),
    "json after a comment": "// exported on Monday\n" + json.dumps(AS_JSON),
    "json with comments": "# ours\n[ /* one **/ " + json.dumps(AS_JSON).replace(", ", ', // "{\n', 1) + "]\n// end",
    "json lines": json.dumps(AS_JSON) + "\n\n",
    "json in an object": json.dumps({"updated": "today", "agents": [AS_JSON], "total": 1}).encode("utf-16"),
}
REFUSED = {
    "ambiguous date": ("name,pushed_at\na,\nb,03/04/2026\n", ":3: column 2 (pushed_at): '03/04/2026' is ambiguous"),
    "dates that disagree": ("name,pushed_at\na,13/04/2026\nb,04/13/2026\nc,03/04/2026\n", ":4: column 2"),
    "ambiguous number": ("name,stars\na,1.234\n", ":2: column 2 (stars): '1.234' is ambiguous"),
    "negative count": ("name,stars\na,1\nb,-5\n", ":3: column 2 (stars): '-5' is not a whole number"),
    "out of range": ("name,scorecard_score\na,11\n", "from 0 to 10"),
    "no such day": ("name,pushed_at\na,2026-02-30\n", "is not a date"),
    "future": ("name,observed_at\na,2999-01-01\n", "in the future"),
    "flag": ("name,archived\na,maybe\n", "neither true nor false"),
    "repository": ("name,repo\na,just words\n", "column 2 (repo)"),
    "script url": ("name,homepage\na,javascript:alert(1)\n", "not an http or https URL"),
    "state": ("name,listing_status\na,famous\n", "the states are discovered"),
    "nameless": ("name,stars\na,1\n,2\n", ":3: column 1 (name): a row needs"),
    "extra cell": ("name,stars\na,1,234\n", ":2: column 3: the row has more cells"),
    "open quote": ('name,description\na,"never closed\nb,fine\n', ":2: column 2: a quote is opened"),
    "line after a quoted break": ('name,description,stars\na,"two\nlines",1\nb,,x\n', ":4: column 3"),
    "repeated column": ("name,stars,Stars\na,1,2\n", "the same column again"),
    "one id, two repositories": ("name,repo\nBot,a/one\nBot,b/two\n", ":3: this name gives the id 'bot'"),
    "one given id, two repositories": ("id,repo\nbot,a/one\nbot,b/two\n", ":3: an earlier row gave the id 'bot'"),
    "year first or last": ("name,pushed_at\na,26-05-20\n", "'26-05-20' is ambiguous"),
    "words for a licence": ("name,license\na,ask the vendor\n", "is not a licence"),
    "no header": ("a,b\n1,2\n", "no header was found"),
    "empty": ("", "the file is empty"),
    "gbk": ("name\n智慧型代理人程式\n".encode("gbk"), "line 2 is not valid UTF-8; save it as UTF-8, or name its"),
    "two characters of big5": ("name\r\na\r\n助手\r\n".encode("big5"), "line 3 is not valid UTF-8"),
    "windows-1252": (CLEAN.encode("cp1252"), "line 2 is not valid UTF-8"),
    "cut within a character": ("name\nCafé".encode()[:-1], "line 2 is not valid UTF-8"),
    "half a pair in utf-16": ("name\na\n".encode("utf-16") + b"\0\xd8a\0", "line 3 is not valid UTF-16LE"),
    "utf-16 without a mark": ("name\na\n".encode("utf-16-be"), "if it is UTF-16, save it as UTF-8, or name its"),
    "json broken after a comment": ('/* a\nb */ {"name": /* c\nd */ }', "line 3, column"),
    "workbook": (b"PK\x03\x04\x14\x00\x06\x00", "save it as CSV"),
    "fenced json": ('```json\n[\n{"name": "a"}]\n```\n', ":2: JSON begins here"),
    "broken json": ('[{"name": "a"},\n {"name": }]', "line 2, column 11: not valid JSON"),
    "json member": ('{"name": "a"}\n{"name": "b", "stars": "many"}', ":2: member stars"),
}


def save(assay, content, name="roster.csv"):
    path = assay.folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize("form", SAME)
def test_saved_forms_read_as_the_clean_file(assay, form):
    assert assay.run("import", save(assay, SAME[form])).stderr == ""
    [entry] = assay.json("list")["entries"]
    assert (entry["id"], entry["name"], entry["repo"]) == ("cafe-bot", "Café Bot", "acme/cafe")
    assert entry["capabilities"] == ["chat", "search"]
    assert {name: signal["value"] for name, signal in entry["signals"].items() if signal["outcome"]} == {
        "stars": 1234, "signed_commits_ratio": 0.5, "archived": True, "pushed_at": "2026-04-25T00:00:00Z",
    }
    assert entry["observed_at"] == "2026-05-03T00:00:00Z"


@pytest.mark.parametrize("fault", REFUSED)
def test_faults_are_named_and_nothing_is_written(assay, fault):
    content, message = REFUSED[fault]
    done = assay.run("import", save(assay, CLEAN, "good.csv"), save(assay, content), status=2)
    assert "roster.csv" in done.stderr and message in done.stderr
    assert assay.json("list", "--all")["entries"] == []


def test_options_settle_what_the_file_cannot(assay):
    path = save(assay, "repo,stars,pushed_at\na/b,1.234,03/04/2026\n")
    assay.run("import", path, "--date-order", "mdy", "--decimal-mark", ",")
    signals = assay.json("show", "b")["signals"]
    assert (signals["stars"]["value"], signals["pushed_at"]["value"]) == (1234, "2026-03-04T00:00:00Z")


def test_unknown_columns_are_named_in_a_warning(assay):
    done = assay.run("import", save(assay, "name,strs,owner\na,1,me\n"))
    assert "unknown columns ignored: 'strs' (did you mean stars?), 'owner'" in done.stderr


def test_bare_quotes_and_placeholders_are_taken_as_meant(assay):
    assay.run("import", save(assay, 'name,repo,stars,description\n5" Disk,N/A,n/a,"a, ""b"""\n'))
    entry = assay.json("show", "5-disk")
    assert (entry["repo"], entry["signals"]["stars"]["value"], entry["description"]) == (None, None, 'a, "b"')


@pytest.mark.parametrize("content", [
    CLEAN,
    "name,repo,stars\nOne,acme/one,5\nUno,ACME/One.git,6\n",
    "repo,stars,observed_at\na/b,1,2026-01-01\na/b,2,2026-01-02\na/b,3,2026-01-01\n",
])
def test_importing_twice_changes_nothing(each_database, content):
    path = save(each_database, content)
    assert each_database.json("import", path) == {"added": 1, "updated": 0, "unchanged": 0}
    [entry] = each_database.json("list")["entries"]
    history = each_database.json("history", entry["id"])
    assert each_database.json("import", path) == {"added": 0, "updated": 0, "unchanged": 1}
    assert each_database.json("history", entry["id"]) == history


def test_dry_run_counts_and_writes_nothing(each_database):
    assert each_database.json("import", "--dry-run", save(each_database, CLEAN))["added"] == 1
    assert each_database.json("list", "--all")["entries"] == []


def test_later_row_updates_what_it_gives_and_keeps_the_rest(assay):
    assay.add({"name": "Tool", "repo": "acme/tool", "category": "A", "stars": 1, "forks": 2})
    for stars in (5, 1):
        assert assay.add({"repo": "https://github.com/ACME/tool", "stars": stars})["updated"] == 1
    entry = assay.json("show", "acme/tool")
    assert (entry["name"], entry["category"]) == ("Tool", "A")
    assert (entry["signals"]["stars"]["value"], entry["signals"]["forks"]["value"]) == (1, 2)


def test_another_repository_inherits_no_evidence(assay):
    assay.add({"id": "tool", "repo": "famous/tool", "stars": 90000})
    assay.add({"id": "tool", "repo": "obscure/tool"})
    assert assay.json("show", "tool")["signals"]["stars"]["value"] is None


def test_evidence_dropped_with_a_repository_can_be_imported_again(assay):
    famous = {"id": "tool", "repo": "famous/tool", "stars": 90000, "observed_at": "2026-05-01"}
    assay.add(famous)
    assay.add({"id": "tool", "repo": "obscure/tool"})
    assay.add({"id": "tool", "repo": "famous/tool"})
    assay.add(famous)
    assert assay.json("show", "tool")["signals"]["stars"]["value"] == 90000
    assert assay.add(famous)["unchanged"] == 1


def test_retraction_cannot_hand_one_repository_the_evidence_of_another(assay):
    assay.add({"id": "tool", "repo": "obscure/tool"})
    assay.add({"id": "tool", "repo": "famous/tool", "stars": 90000})
    assert "the evidence in row 3" in assay.run("retract", 2, "--reason", "r", status=2).stderr
    for row in (3, 2):
        assay.run("retract", row, "--reason", "r")
    entry = assay.json("show", "tool")
    assert (entry["repo"], entry["signals"]["stars"]["value"]) == ("obscure/tool", None)


def test_a_name_alone_does_not_move_an_entry_to_another_repository(assay):
    assay.add({"name": "Bot", "repo": "a/one"})
    assert "which is the entry of a/one" in assay.run("import", save(assay, "name,repo\nBot,b/two\n"), status=2).stderr
    assert assay.json("show", "bot")["repo"] == "a/one"


def test_names_that_differ_only_in_signs_stay_apart(assay):
    rows = {"name": "C++ Agent"}, {"name": "C# Agent"}, {"name": "C Agent", "homepage": "https://c.example"}
    assert assay.add(*rows)["added"] == 3
    assert assay.add(*rows)["unchanged"] == 3
    assert assay.add({"name": "c++-agent", "category": "Code"}) == {"added": 0, "updated": 1, "unchanged": 0}


def test_words_that_deny_a_licence_do_not_count_as_one(assay):
    meanings = {
        "NONE": ["Closed source", "not found", "0", "No licence file", "Proprietary (EULA)", "UNLICENSED"],
        "NOASSERTION": ["Other", "SEE LICENSE IN LICENSE.md", "yes"],
        None: ["TBD", "not known"],
        **{name: [name] for name in ("Unlicense", "0BSD", "(MIT OR Apache-2.0)", "Apache License 2.0", "GPL v3")},
        "BSL 1.1": ["BSL 1.1"],
    }
    assay.add(*({"name": text, "repo": f"a/r{i}-{j}", "license": text}
                for i, texts in enumerate(meanings.values()) for j, text in enumerate(texts)))
    read = {entry["name"]: entry["signals"]["license"]["value"] for entry in assay.json("list")["entries"]}
    assert read == {text: meaning for meaning, texts in meanings.items() for text in texts}


def test_a_row_of_data_is_not_taken_for_the_header(assay):
    assert assay.json("import", save(assay, "name,notes\nAider,x\nGitHub,Website\n"))["added"] == 2


def test_doubtful_files_get_a_warning(assay):
    assert "holds no rows" in assay.run("import", save(assay, "name,repo\n")).stderr
    late = save(assay, "repo,pushed_at,observed_at\na/b,2026-05-01,2026-01-05\n")
    assert "pushed_at is later than observed_at" in assay.run("import", late).stderr


def test_nameless_repositories_with_one_name_stay_apart(assay):
    rows = {"repo": "a/agent"}, {"repo": "b/agent"}
    assert assay.add(*rows)["added"] == 2
    assert assay.add(*rows)["unchanged"] == 2


def test_servers_may_share_a_repository(assay):
    assert assay.add(*({"name": name, "kind": "mcp", "repo": "acme/servers"} for name in "ab"))["added"] == 2


def test_hvtracker_roster_imports(assay, shared_data):
    assert assay.json("import", shared_data / "agents/hvtracker-roster.json")["added"] == 10
    assert assay.json("show", "aider")["fingerprints"][0]["type"] == "commit_trailer"


@pytest.mark.parametrize("name, encoding", [
    ("助手", "big5"), ("助手", "gbk"), ("Café", "windows-1252"), ("Café", "utf-16be"), ("поиск", "koi8-r"),
])
def test_the_named_encoding_is_read(assay, name, encoding):
    assay.run("import", save(assay, f"id,name\na,{name}\n".encode(encoding)), "--encoding", encoding)
    assert assay.json("show", "a")["name"] == name


def test_a_byte_order_mark_outranks_the_option_and_an_unknown_name_is_refused(assay):
    path = save(assay, "id,name\na,助手\n".encode("utf-8-sig"))
    assay.run("import", path, "--encoding", "big5")
    assert assay.json("show", "a")["name"] == "助手"
    for name in ("klingon", "utf-8//IGNORE", ""):
        assert "is not known" in assay.run("import", path, "--encoding", name, status=2).stderr


def test_a_row_of_totals_is_named_and_an_agent_may_be_called_total(assay):
    rows = "name,repo,stars\nTotal,a/total,1\nTotal Recall,,2\nTotal,,3\nTOTAL (2):,-,3\n總計,,3\n,Grand Total,3\n"
    done = assay.run("import", save(assay, rows + "Total (2 agents),,3\n"))
    assert ":4: a row of totals was passed over" in done.stderr
    stars = {entry["id"]: entry["signals"]["stars"]["value"] for entry in assay.json("list", "--all")["entries"]}
    assert stars == {"total": 1, "total-recall": 2}
