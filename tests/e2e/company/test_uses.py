"""Reports of use, and who may send and read what."""

import base64
import sqlite3

from support.company import Reporter, allow, bearer, block
from support.console import Script, new_token, sign_in

URL = "https://mcp.notes.example/mcp"


def users(assay, target, *options):
    return [use["project"] for use in assay.json("uses", target, *options)["uses"]]


def test_the_overview_finds_what_is_denied_however_little_it_is_used(assay):
    names = [f"pkg:npm/kit-{n:02}@1.0.0" for n in range(45)]
    for n in (9, 10, 11, 44):
        block(assay, names[n])
    with assay.serve("--no-jobs") as site:
        Reporter(assay, site).send("shop", *({"purl": name} for name in names))
        script, found, cursor = Script(site, new_token(assay, "robot", "--script")), [], "0"
        while cursor:
            page = script.get(f"uses?show=denied&limit=1&cursor={cursor}").json()
            found, cursor = found + [thing["target"] for thing in page["things"]], page["next_cursor"]
    assert found == [names[n] for n in (9, 10, 11, 44)]


def test_uses_names_everyone_whom_a_block_would_reach(each_database):
    assay = each_database
    assay.add({"name": "Notes", "kind": "mcp", "endpoint": URL, "npm_package": "notes"})
    with assay.serve("--no-jobs") as site:
        reporter = Reporter(assay, site)
        reporter.send("shop", {"purl": "pkg:npm/notes@1.0.0", "files": [".mcp.json"]}, {"purl": "pkg:npm/clock@1.0.0"})
        reporter.send("wiki", {"purl": "pkg:npm/clock@1.0.0"}, {"purl": "pkg:npm/gone@1.0.0"})
        reporter.send("wiki", {"purl": "pkg:npm/notes@2.0.0"}, {"purl": "pkg:npm/evil@1.0.0"})
        reporter.send("open", {"purl": "pkg:npm/notes", "targets": ["npm:notes@^2"]}, {"purl": "pkg:npm/clock@1.0.0"})
        reporter.send("ana@laptop", {"url": URL + "?key=SECRET"}, reporter="machine")
        assert users(assay, "notes") == users(assay, URL) == ["ana@laptop", "open", "shop", "wiki"]
        assert users(assay, "npm:notes@2.0.0") == ["open", "wiki"] and users(assay, "npm:notes@1.0.0") == ["shop"]
        assert users(assay, "host:notes.example") == ["ana@laptop"] and users(assay, "npm:none") == []
        [use] = assay.json("uses", "npm:notes@1.0.0")["uses"]
        assert (use["file"], use["purl"], use["url"]) == (".mcp.json", "pkg:npm/notes@1.0.0", None)
        assert "SECRET" not in assay.run("--json", "uses", "notes").stdout + assay.run("uses").stdout

        allow(assay, "npm:clock@1.0.0"), block(assay, "npm:evil")
        script = Script(site, new_token(assay, "robot", "--script"))

        def shown(which):
            return [thing["target"] for thing in script.get(f"uses?show={which}").json()["things"]]

        assert shown("all")[0] == "pkg:npm/clock@1.0.0" and shown("denied") == ["pkg:npm/evil@1.0.0"]
        assert len(shown("unapproved")) == 4 == len(shown("all")) - 2


def test_a_report_replaces_only_its_senders_last_and_expires(assay):
    assay.set("reports.limit", 2)
    with assay.serve("--no-jobs") as site:
        reporter, other = Reporter(assay, site), Reporter(assay, site, "laptops")
        reporter.send("shop", {"purl": "pkg:npm/old@1.0.0"})
        reporter.send("shop", {"purl": "pkg:npm/new@1.0.0"})
        other.send("shop")
        reporter.send("shop", {"purl": "pkg:npm/lost@1.0.0"}, {"files": 1}, status=400)
        reporter.send("shop", *[{}] * 2001, status=400)
        reporter.send("third", status=409)
    assert (users(assay, "npm:old"), users(assay, "npm:new"), users(assay, "npm:lost")) == ([], ["shop"], [])
    assert [(each["target"], each["projects"]) for each in assay.json("uses")["things"]] == [("pkg:npm/new@1.0.0", 1)]
    assert users(assay, "npm:new", "--as-of", "2999-01-01") == []
    assert assay.json("uses", "--as-of", "2999-01-01")["things"] == []
    with sqlite3.connect(assay.data / "assay.db") as database:
        database.execute("UPDATE use_reports SET reported_at = reported_at - 31 * 86400")
    assay.run("refresh")
    with sqlite3.connect(assay.data / "assay.db") as database:
        for table in ("use_reports", "use_places", "use_things", "use_names", "use_counts"):
            assert database.execute(f"SELECT count(*) FROM {table}").fetchone() == (0,)


def test_a_reporters_token_can_do_nothing_else_and_reports_are_private(assay):
    assay.add({"name": "Notes", "npm_package": "notes"})
    with assay.serve("--no-jobs") as site:
        reporter = Reporter(assay, site)
        reporter.send("secret-project", {"purl": "pkg:npm/notes@1.0.0"})
        assert site.get("/v1/admin/uses", bearer(reporter.token)).status == 401
        assert "Set-Cookie" not in sign_in(site, reporter.token).headers
        for token in ("", new_token(assay, "robot", "--script"), new_token(assay, "staff", "--reader")):
            assert site.post("/v1/reports", {}, bearer(token)).status == 401
    assay.run("publish"), assay.run("export", assay.folder / "site")
    assert not any(
        b"secret-project" in path.read_bytes() for path in (assay.folder / "site").rglob("*") if path.is_file()
    )


def test_a_registry_can_require_a_token_for_every_read(assay):
    assay.add({"name": "Notes"})
    assay.set("server.require_token", "true")
    reader, reporter = new_token(assay, "staff", "--reader"), new_token(assay, "ci", "--reporter")
    with assay.serve("--no-jobs") as site:
        for _ in range(2):
            assert site.get("/v1/entries/notes", bearer(reader)).status == 200
            assert site.get("/v1/entries/notes").status == 401
        left_open = {
            route["path"] for route in assay.json("routes")["routes"] if not route["private"]
            and site.request(route["method"], route["path"].replace("{", "").replace("}", "")).status != 401
        }
        assert left_open == {"/healthz", "/readyz", "/static/{name}"}
        assert site.get("/", {"Accept": "text/html"}).headers["WWW-Authenticate"].startswith("Basic")
        assert (
            site.get("/", {"Authorization": "Basic " + base64.b64encode(f"ana:{reader}".encode()).decode()}).status
            == 200
        )
        assert (
            site.get("/v1/entries", bearer(reporter)).status == site.get("/v1/admin/log", bearer(reader)).status == 401
        )
        assay.run("operators", "revoke", "staff")
        assert site.get("/v1/entries/notes", bearer(reader)).status == 401
