"""The clients' managed settings, and the registry API's rows for allowed servers."""

import json
import os
import subprocess
import tomllib

import pytest

from support.company import allow, block
from support.program import Assay

URL = "https://mcp.notes.example/mcp"
NPX = ["npx", "-y", "@acme/files@1.2.0", "/srv/my \"files\""]


@pytest.fixture(scope="module")
def decided(tmp_path_factory):
    assay = Assay(tmp_path_factory.mktemp("decided"))
    assay.add({"name": "Notes", "kind": "mcp", "endpoint": URL}, {"name": "Crew", "pypi_package": "crew"})
    allow(assay, "notes")
    allow(
        assay, "npm:@acme/files@1.2.0", "--name", "files", "--command", "npx -y @acme/files@1.2.0 '/srv/my \"files\"'"
    )
    allow(assay, "pypi:clock==2.0", "--name", "clock")
    for target in ("pypi:crew==1.0", "host:tools.corp.example", "https://bare.example", "https://star.example/*",
                   "pkg:npm/inside@1.0.0?repository_url=https://npm.corp.example", "npm:evil@1.0.0"):
        allow(assay, target)
    for target in ("npm:evil", "https://tools.corp.example/old", "plugin:kit@market", "github.com/evil/market"):
        block(assay, target)
    return assay


def test_claude_and_copilot_match_whole_commands_and_addresses(decided):
    for client in ("claude", "copilot"):
        done = decided.run("allowlist", client)
        settings = json.loads(done.stdout)
        admitted = settings["allowedMcpServers"]
        assert {each["serverUrl"] for each in admitted if "serverUrl" in each} == {
            URL, "https://tools.corp.example/*", "https://bare.example/"}
        plain = [["uvx", "clock==2.0"], ["uvx", "clock@2.0"], NPX]
        assert sorted(each["serverCommand"] for each in admitted if "serverUrl" not in each) == sorted(
            plain + [["assay", "guard", "--", *command] for command in plain])
        assert {"serverUrl": "https://tools.corp.example/old"} in settings["deniedMcpServers"]
        assert settings["enabledPlugins"] == {"kit@market": False}
        assert (
            settings.get("allowManagedMcpServersOnly", False)
            == ("blockedMarketplaces" in settings)
            == (client == "claude")
        )
        for left_out in ("npm:evil@1.0.0 is left out: It is blocked", "* for a pattern", "allow it with --command"):
            assert left_out in done.stderr


def test_codex_matches_every_argument_and_says_what_it_cannot(decided):
    done = decided.run("allowlist", "codex")
    servers = tomllib.loads(done.stdout)["mcp_servers"]
    assert servers == decided.json("allowlist", "codex")["mcp_servers"]
    assert servers["notes"] == {"identity": {"url": URL}} and "corp.example" not in done.stdout
    assert servers["files"]["identity"]["command"] == {
        "executable": "npx", "args": [{"match": "exact", "value": word} for word in NPX[1:]]}
    assert "cannot admit a whole host" in done.stderr and "plugin:kit@market is left out" in done.stderr


def test_gemini_defines_each_name_that_it_allows(decided):
    settings = decided.json("allowlist", "gemini", "--guard")
    assert settings["mcp"]["allowed"] == list(settings["mcpServers"])
    assert settings["mcpServers"]["notes"] == {"httpUrl": URL}
    assert settings["mcpServers"]["files"] == {"command": "assay", "args": ["guard", "--", *NPX]}


def test_with_nothing_allowed_each_client_admits_nothing(assay):
    block(assay, "npm:evil")
    assert assay.json("allowlist", "claude")["allowedMcpServers"] == []
    assert tomllib.loads(assay.run("allowlist", "codex").stdout) == {"mcp_servers": {}}
    lists = assay.json("allowlist", "gemini")["mcp"]
    assert lists["allowed"] and lists["allowed"] == lists["excluded"]
    assay.run("allowlist", "cursor", status=2)


@pytest.mark.parametrize("client, judge, spoiled", [
    ("claude", "claude", {"allowedMcpServers": [{"serverCommand": "npx"}], "allowManagedServersOnly": True}),
    ("copilot", "claude", {"deniedMcpServers": [{"url": URL}]}),
    ("gemini", "gemini", {"mcpServers": {"notes": {"args": "npx"}}}),
])
def test_the_settings_fit_the_clients_own_schema(decided, node_package, tmp_path, client, judge, spoiled):
    """Copilot publishes none, and takes members that Claude Code has."""
    if judge == "gemini" and int(subprocess.check_output(["node", "-p", "parseInt(process.versions.node)"])) < 20:
        pytest.skip("Gemini CLI needs Node.js 20")

    def faults(settings):
        path = tmp_path / ".gemini/settings.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(settings))
        command = ["node", node_package("clients") / "check-settings.js", judge, path]
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        return json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment))

    settings = decided.json("allowlist", client)
    assert faults(settings) == [] and faults({**settings, **spoiled})


def test_the_server_offers_the_same_files_and_lists_allowed_servers_in_the_registry_api(decided):
    with decided.serve("--no-jobs") as site:
        for client in ("claude", "copilot", "codex", "gemini"):
            assert site.get(f"/v1/allowlists/{client}").text == decided.run("allowlist", client).stdout
        rows, query = [], "limit=2"
        while query:
            page = site.get(f"/v0.1/servers?{query}").json()
            rows += page["servers"]
            query = page["metadata"].get("nextCursor") and f"limit=2&cursor={page['metadata']['nextCursor']}"
        servers = {row["server"]["name"].partition("/")[2]: row["server"] for row in rows}
        assert len(rows) == len(servers) == 5 and not {"evil", "crew"} & set(servers)
        assert servers["notes"]["remotes"] == [{"type": "streamable-http", "url": URL}]
        assert servers["files"]["packages"][0]["identifier"] == "@acme/files" and servers["files"]["version"] == "1.2.0"
        assert {row["_meta"]["local.assay/trust"]["verdict"] for row in rows} == {"allow"}
        assert site.get("/v0.1/servers/local.assay%2Fclock/versions/latest").json()["server"] == servers["clock"]
