"""Strangers' text stays text in every output, and only http and https addresses become links."""

import csv
import io
import json
import re
import tomllib
import zipfile
from html.parser import HTMLParser
from pathlib import PurePosixPath
from xml.etree import ElementTree

import pytest

from .world import ATTACK, SHORT_ATTACK

ADDRESS_ATTRIBUTES = {"href", "src", "action", "formaction", "poster", "data", "srcset", "ping", "cite", "data-post"}
CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def address_faults(address):
    """Read as a browser does, which drops white space and takes a backslash for a slash."""
    plain = re.sub(r"[\0- ]", "", address).replace("\\", "/").lower()
    scheme = re.match(r"([a-z][a-z0-9+.-]*):", plain)
    if plain.startswith("//") or (scheme and scheme[1] not in ("http", "https")):
        yield f"a link to {address!r}"


def element_faults(tag, attributes):
    if "xss" in tag or tag in ("iframe", "object", "embed", "base", "foreignObject"):
        yield f"an element {tag}"
    if tag == "script" and "src" not in attributes and attributes.get("type") != "application/json":
        yield "an inline script"
    for name, value in attributes.items():
        if "xss" in name or name.startswith("on") or (name in ("style", "srcdoc") and "xss" in value):
            yield f"an attribute {name}"
        if name in ADDRESS_ATTRIBUTES:
            yield from address_faults(value or "")


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.faults, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.faults += element_faults(tag, dict(attributes))

    def handle_data(self, data):
        if self.cdata_elem == "style" and "xss" in data:
            self.faults.append("text in a style")
        self.text += data


def control_faults(text):
    for found in CONTROLS.findall(text.replace("\r\n", "\n")):
        yield f"the control {found!r}"


def html_faults(body):
    yield from Page(body.decode()).faults
    yield from control_faults(body.decode())


def xml_faults(body):
    def local(name):
        return name.rpartition("}")[2]

    for element in ElementTree.fromstring(body).iter():
        yield from element_faults(local(element.tag), {local(name): value for name, value in element.items()})
        if local(element.tag) == "loc":
            yield from address_faults(element.text)
        if element.get("type") in ("html", "xhtml"):
            yield "a feed's text that readers take for markup"
    yield from control_faults(body.decode())


def json_faults(body):
    document = json.loads(body)
    if "jsonfeed.org" in str(document.get("version")):
        for item in document["items"]:
            yield from address_faults(item["url"])
            if "content_html" in item:
                yield "a feed's text that readers take for markup"


def csv_faults(body):
    text = body.decode()
    yield from control_faults(text)
    if len({len(row) for row in csv.reader(io.StringIO(text, newline=""))}) != 1:
        yield "rows of unequal widths"
    for separator in ",;\t":
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator):
            yield from (f"the formula {cell!r}" for cell in row if cell.lstrip(' "').startswith(tuple("=+-@")))


def zip_faults(body):
    for name in zipfile.ZipFile(io.BytesIO(body)).namelist():
        if name.startswith("/") or ".." in PurePosixPath(name).parts:
            yield f"the path {name!r}"


def text_faults(body):
    return control_faults(body.decode())


def own_file_faults(body):
    if b"xss" in body:
        yield "a stranger's text in a style or a script"


def toml_faults(body):
    if list(tomllib.loads(body.decode())) != ["mcp_servers"]:
        yield "a stranger's text made a table"


# By the end of a media type or of a file's name. A kind of output that is not here is a KeyError.
CHECKS = {
    "html": html_faults, "xml": xml_faults, "svg": xml_faults, "json": json_faults, "runs": json_faults,
    "stats": json_faults, "csv": csv_faults, "zip": zip_faults, "plain": text_faults, "txt": text_faults,
    "toml": toml_faults,
    "css": own_file_faults, "javascript": own_file_faults, "js": own_file_faults,
    **dict.fromkeys(("png", "c2pa"), lambda body: ()),
}


def faults_of(kind, body):
    return set(CHECKS[re.split(r"[/+.]", kind)[-1]](body)) if body else set()


def header_faults(headers):
    for name, value in headers.items():
        if "xss" in name.lower() or CONTROLS.search(value):
            yield f"the header {name}"
    yield from address_faults(headers.get("Location", ""))
    if headers.get("X-Content-Type-Options") != "nosniff":
        yield "a type that browsers may guess at"
    policy = headers.get("Content-Security-Policy", "")
    if "default-src 'none'" not in policy or "unsafe" in policy:
        yield "a lax content security policy"


def test_it_stays_text_on_every_route(tour):
    bodies = {(visit.media_type, visit.response.body): visit for visit in tour.visits}
    found = {(visit.route["path"], fault) for reply, visit in bodies.items() for fault in faults_of(*reply)}
    found |= {(visit.route["path"], fault) for visit in tour.visits for fault in header_faults(visit.response.headers)}
    assert found == set()
    assert [str(visit) for visit in tour.visits if visit.response.status >= 500] == []


def test_it_stays_text_in_the_export(exported):
    files = {name: body for name, body in exported.items() if not name.startswith(".")}
    assert {(name, fault) for name, body in files.items() for fault in faults_of(name, body)} == set()


def test_every_field_that_was_given_it_reaches_a_reply(world, tour):
    everything = b"".join(visit.response.body for visit in tour.visits).decode(errors="replace")
    assert world.labels - set(re.findall(r"zq([a-z]+)", everything)) == set()


def test_readers_get_the_very_text(tour):
    assert tour.ask("GET", "/v1/entries/rocket").response.json()["description"].startswith(ATTACK.replace("\r", ""))
    shown = Page(tour.ask("GET", "/agents/rocket").response.text).text
    assert SHORT_ATTACK.partition("\x1b")[0] in shown and "{{.}}&lt;" in shown


def commands_for(world):
    ids, folder, server = [*world.public_ids, ATTACK], world.assay.folder, world.server_id
    reviewed, project = [["rocket"], ["theirs"]], world.project()
    return {
        "diff": [["rocket"]], "drift": [[server]], "events": [[]], "rank": [[]], "audit": [[]],
        "status": [["--failures"]],
        "explain": [[name] for name in ids], "show": [[name] for name in ids], "history": [[name] for name in ids],
        "lookup": [[name] for name in ids], "list": [["--all"], ["--csv"]], "search": [["xss"]], "settings": [[]],
        "scan": [[folder / "kit"], [project, "--sarif"]],
        "inspect": [[world.write("tools.json", {"tools": world.peer.tools})]],
        "disputes": [[]], "disputes show": [[1], [2]], "updates": [[]], "operators log": [[]],
        "uses": [[], ["npm:refused"]], "decisions": [[]], "requests": [[]], "allowlist": [["claude"], ["codex"]],
        "proposals": [[]], "review list": [[]], "review queue": [[]],
        "review show": reviewed, "review versions": reviewed,
        "import": [["--dry-run", world.write("bad.json", [{"name": "A", ATTACK: 1}, {"homepage": ATTACK}])]],
        "enrich": [["--template"]], "verify": [["rocket"]], "collect": [["old"]],
        "gate": [[project], [project, "--sarif"], [project, "--markdown"]], "approve": [[project]],
    }


def test_no_command_that_reads_is_left_out(world):
    section = world.assay.run("commands").stdout.partition("Look things up:\n")[2].partition("\n\n")[0]
    names = re.findall(r"^  (\S+(?: \S+)?)  ", section, re.MULTILINE)
    assert "show" in names and set(names) - set(commands_for(world)) == set()


@pytest.mark.parametrize("options", [[], ["--json"]], ids=["plain", "json"])
def test_it_stays_text_at_the_terminal(world, options):
    found, everything = set(), ""
    for name, calls in commands_for(world).items():
        for arguments in calls:
            done = world.assay.run(*name.split(), *arguments, *options, status=None)
            found |= {(name, fault) for fault in control_faults(done.stdout + done.stderr)}
            everything += done.stdout
    assert found == set()
    assert {"name", "reason", "drift", "excerpt", "theirheadline"} <= set(re.findall(r"zq([a-z]+)", everything))


@pytest.mark.parametrize("kind, body", [
    ("html", f"<p>{ATTACK}</p>"), ("html", '<a title="a" onclick=1>'), ("html", '<a href=" Java\tScript:1">'),
    ("html", '<img src="/\\elsewhere">'), ("svg", "<svg><script>1</script></svg>"), ("csv", 'a,"b;=1"'),
    ("txt", "\x1b"),
])
def test_the_checks_notice_text_that_got_out(kind, body):
    assert faults_of(kind, body.encode())
