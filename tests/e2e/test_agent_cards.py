"""A2A agent cards as entries."""

import json

import pytest

CARD = {
    "name": "Route Planner",
    "description": "Plans routes.",
    "protocolVersion": "0.3.0",
    "url": "https://routes.example/a2a",
    "securitySchemes": {"key": {"type": "apiKey"}, "token": {"type": "http", "scheme": "Bearer"}},
    "skills": [{"id": "plan", "name": "Plan routes, stop by stop"}, {"id": "traffic"}],
}
CARD_1_0 = {
    "name": "Echo",
    "provider": {"organization": "Example", "url": "https://echo.example/about"},
    "supportedInterfaces": [
        {"url": "grpc.echo.example:443", "protocolBinding": "GRPC", "protocolVersion": "1.0"},
        {"url": "https://echo.example/rest", "protocolBinding": "HTTP+JSON", "protocolVersion": "1.0"},
        {"url": "https://echo.example/rpc", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"},
    ],
    "securitySchemes": {"login": {"oauth2SecurityScheme": {}}},
    "skills": [{"id": "e", "name": "Echo"}],
}


def import_card(assay, card, **options):
    path = assay.folder / "agent-card.json"
    path.write_text(json.dumps(card, indent=2))
    return assay.run("--json", "import", path, **options)


def entries(assay):
    return {entry["id"]: entry for entry in assay.json("list")["entries"]}


def test_both_versions_import_with_skills_as_capabilities(assay):
    import_card(assay, [CARD, CARD_1_0])
    old, new = entries(assay)["route-planner"], entries(assay)["echo"]

    assert old["capabilities"] == ["Plan routes, stop by stop", "traffic"]
    assert (old["homepage"], old["endpoint"]) == ("https://routes.example/", "https://routes.example/a2a")
    assert (old["interfaces"], old["auth"]) == (["a2a", "api"], ["api_key", "bearer"])
    assert (new["homepage"], new["endpoint"]) == ("https://echo.example/about", "https://echo.example/rpc")
    assert new["auth"] == ["oauth2"]


def test_a_changed_card_updates_its_entry_and_a_namesake_does_not(assay):
    import_card(assay, CARD)
    import_card(assay, {**CARD, "url": "https://api.routes.example/", "skills": [{"name": "Maps"}]})
    namesake = {**CARD, "url": "https://other.example/"}
    import_card(assay, namesake)

    assert json.loads(import_card(assay, namesake).stdout)["unchanged"] == 1
    assert set(entries(assay)) == {"route-planner", "route-planner-other-example"}
    assert entries(assay)["route-planner"]["capabilities"] == ["Maps"]


@pytest.mark.parametrize("change, cause", [
    ({"name": " "}, '"name"'),
    ({"url": "file:///agent"}, "no http or https address"),
    ({"skills": {"id": "x"}}, "must be a list"),
    ({"skills": [{"name": "a"}, {}]}, "skills[1]"),
])
def test_a_bad_card_is_refused_and_nothing_is_written(assay, change, cause):
    assert cause in import_card(assay, [CARD_1_0, {**CARD, **change}], status=2).stderr
    assert entries(assay) == {}


def test_published_cards_import(assay, shared_data):
    paths = sorted((shared_data / "a2a-cards").glob("*.json"))
    assert assay.json("import", shared_data / "a2a-cards")["added"] == len(paths)
    assert assay.json("import", *paths)["unchanged"] == len(paths)

    cards = [json.loads(path.read_text()) for path in paths]
    assert {entry["name"]: entry["capabilities"] for entry in entries(assay).values()} == {
        card["name"]: [skill["name"] for skill in card["skills"]] for card in cards
    }
