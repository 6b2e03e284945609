"""/openapi.json, held against the routes and what they really send."""

import copy
import json
import re
import subprocess

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from support.program import ROOT, TIMEOUT

from .tour import key_of


def inline(description, node):
    """The node with the named schemas in place of references to them."""
    if isinstance(node, list):
        return [inline(description, each) for each in node]
    if not isinstance(node, dict):
        return node
    if "$ref" not in node:
        return {name: inline(description, each) for name, each in node.items()}
    for part in node["$ref"].split("/"):
        node = description if part == "#" else node[part]
    return inline(description, node)


def fault(schema, document):
    error = best_match(Draft202012Validator(schema).iter_errors(document))
    return error and f"{re.sub('[0-9]+', 'N', error.json_path)}: {error.message[-200:]}"


def departure(operation, status, media_type, body):
    """How a reply differs from its description, or None."""
    responses = operation["responses"]
    described = responses.get(str(status)) or responses.get(f"{status // 100}XX") or responses.get("default")
    if not described:
        return f"status {status} is not described"
    content = described.get("content", {})
    if media_type not in content:
        return f"{media_type} is not described for {status}" if body and "*/*" not in content else None
    return fault(content[media_type]["schema"], json.loads(body)) if media_type.endswith("json") else None


def test_every_reply_of_every_route_is_as_described(tour):
    operations = {key_of(route): inline(tour.description, tour.operation(route)) for route in tour.routes}
    replies = {(key_of(each.route), each.response.status, each.media_type, each.response.body) for each in tour.visits}
    assert {f"{key}: {found}" for key, *reply in replies if (found := departure(operations[key], *reply))} == set()


def test_every_route_was_seen_to_succeed(tour):
    succeeded = {key_of(visit.route) for visit in tour.visits if visit.response.status < 400}
    # Forms have journeys of their own, and the sitemap's parts are in test_feeds.py.
    expected = {key_of(route) for route in tour.routes if route["method"] == "GET" or not route["page"]}
    assert expected - succeeded == {"GET /sitemap-{number}.xml"}


def test_the_bodies_that_were_accepted_are_as_described(tour):
    accepted = [visit for visit in tour.visits if visit.sent is not None and visit.response.status < 300]
    assert len(accepted) > 5
    for visit in accepted:
        body = inline(tour.description, tour.operation(visit.route)["requestBody"])
        assert fault(body["content"]["application/json"]["schema"], visit.sent) is None, str(visit)


def test_no_route_is_undescribed_and_nothing_described_is_gone(tour):
    files = [yaml.safe_load(path.read_text()) for path in (ROOT / "resources/openapi").glob("*.yaml")]
    written = {key for file in files for key in file.get("operations", {})}
    assert written - set(map(key_of, tour.routes)) == set()
    assert {key_of(route) for route in tour.routes if not route["page"]} - written == set()
    names = [tour.operation(route)["operationId"] for route in tour.routes]
    assert len(set(names)) == len(names) == sum(map(len, tour.description["paths"].values()))


def test_every_parameter_that_a_route_reads_or_announces_is_described(tour):
    source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.c"))
    described = {name for route in tour.routes for name in tour.query_names(route)}
    assert set(re.findall(r'(?:request_query|parameter_text)\(\w+, "(\w+)"', source)) - described == set()
    announced = {
        (route["path"], word)
        for route in tour.routes
        for word in re.findall(r"(?<![=/\w])\w+", route["summary"].partition("; takes ")[2])
        if word in described and word not in tour.query_names(route)
    }
    assert announced == set()


def test_an_added_missing_or_mistyped_member_departs_from_the_description(tour):
    visit = tour.ask("GET", "/v1/entries/rocket")
    operation = inline(tour.description, tour.operation(visit.route))
    changes = [
        lambda entry: entry["signals"]["stars"].update(guess=1),
        lambda entry: entry["review"].pop("tier"),
        lambda entry: entry["trust"].update(score="80"),
        lambda entry: entry["verification"]["last_run"]["checks"][0].update(result="maybe"),
    ]
    for change in changes:
        entry = copy.deepcopy(visit.response.json())
        change(entry)
        assert departure(operation, 200, "application/json", json.dumps(entry))


def test_the_description_is_valid_openapi_3_1(tour, node_package):
    done = subprocess.run(
        ["node", node_package("openapi") / "validate.js"], input=json.dumps(tour.description),
        capture_output=True, text=True, timeout=TIMEOUT, check=True,
    )
    assert json.loads(done.stdout) == {"version": "3.1", "valid": True}
    for schema in tour.description["components"]["schemas"].values():
        Draft202012Validator.check_schema(schema)
