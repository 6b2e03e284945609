"""What a project or a home folder uses."""

import json
import subprocess
import sys

import pytest

from support.company import allow, block
from support.console import new_token
from support.program import ROOT
from support.projects import Project, hooks, launch

SECRET = "ghp_" + "aB3dE6gH9j" * 4


def server(name):
    return {**launch(f"npx -y {name}@1.0.0 --token {SECRET}"), "env": {"API_KEY": SECRET}}


def servers(name, key="mcpServers"):
    return {key: {name: server(name)}}


def skill(name):
    return f"---\nname: {name}\ndescription: Does one thing.\n---\nFold the paper.\n"


PLUGINS = ".claude/plugins"
HOME = {
    ".claude.json": {
        "mcpServers": {"claude": launch("npx -y claude@1.0.0")},
        "oauthAccount": {"token": SECRET},
        "projects": {"/code/a": servers("private")},
    },
    ".claude/settings.json": {
        **hooks(f"notify --key {SECRET}"),
        "enabledPlugins": {"kit@market": True, "off@market": False},
    },
    ".claude/skills/wrap/SKILL.md": skill("wrap"),
    f"{PLUGINS}/installed_plugins.json": {
        "version": 2,
        "plugins": {
            "kit@market": [{"scope": "user", "installPath": r"C:\Users\ana\.claude\plugins\cache\market\kit\1.0.0"}]
        },
    },
    f"{PLUGINS}/known_marketplaces.json": {"market": {"source": {"source": "github", "repo": "acme/market"}}},
    f"{PLUGINS}/cache/market/kit/1.0.0/.claude-plugin/plugin.json": {"name": "kit"},
    f"{PLUGINS}/cache/market/kit/1.0.0/.mcp.json": servers("from-plugin"),
    f"{PLUGINS}/cache/market/kit/1.0.0/skills/tie/SKILL.md": skill("tie"),
    f"{PLUGINS}/cache/market/kit/0.9.0/.mcp.json": servers("old-version"),
    f"{PLUGINS}/cache/market/off/1.0.0/.mcp.json": servers("switched-off"),
    f"{PLUGINS}/marketplaces/market/plugins/other/.mcp.json": servers("only-cloned"),
    f"{PLUGINS}/marketplaces/market/plugins/other/skills/a/SKILL.md": skill("only-cloned"),
    "Library/Application Support/Claude/claude_desktop_config.json": servers("desktop-mac"),
    "AppData/Roaming/Claude/claude_desktop_config.json": servers("desktop-windows"),
    ".config/Code/User/mcp.json": servers("code-linux", "servers"),
    "AppData/Roaming/Code - Insiders/User/settings.json": {
        "editor.tabSize": 2,
        "mcp": servers("code-settings", "servers"),
    },
    "Library/Application Support/Code/User/profiles/a1/mcp.json": servers("code-profile", "servers"),
    ".config/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json": servers("roo"),
    ".cursor/mcp.json": {"mcpServers": {"cursor": {"url": f"https://mcp.example/mcp?key={SECRET}"}}},
    ".copilot/mcp-config.json": servers("copilot"),
    ".codex/config.toml": '[mcp_servers.codex]\ncommand = "uvx"\nargs = ["codex==1.0"]\n'
                          '[plugins."pack@store"]\nenabled = true\n',
    ".codex/plugins/cache/store/pack/2.0.0/.codex-plugin/plugin.json": {"name": "pack"},
    ".gemini/settings.json": servers("gemini"),
    ".gemini/extensions/maps/gemini-extension.json": {"name": "maps", **servers("from-extension")},
    ".config/opencode/opencode.json": {"mcp": {"opencode": {"type": "local", "command": ["npx", "opencode@1.0.0"]}}},
    ".codeium/windsurf/mcp_config.json": servers("windsurf"),
    ".config/zed/settings.json": {"theme": "One", **servers("zed", "context_servers")},
    ".cline/data/settings/cline_mcp_settings.json": servers("cline"),
    ".kiro/settings/mcp.json": servers("kiro"),
    ".continue/config.yaml": "mcpServers:\n  - name: continue\n    command: uvx\n    args: [continue==1.0]\n",
    ".config/goose/config.yaml": "extensions:\n  developer: {type: builtin, enabled: true}\n"
    "  goose: {type: stdio, cmd: uvx, args: [goose==1.0]}\n",
    ".config/amp/settings.json": servers("amp", "amp.mcpServers"),
    "code/shared/fold/SKILL.md": skill("fold"),
    "code/a/.mcp.json": servers("in-a-project"),
    "Downloads/x/SKILL.md": skill("downloaded"),
}


@pytest.fixture
def home(assay):
    assay.run("list")
    home = Project(assay)
    home.write_all(HOME)
    (home.folder / ".agents/skills").mkdir(parents=True)
    (home.folder / ".agents/skills/fold").symlink_to(home.folder / "code/shared/fold")
    (home.folder / ".agents/skills/everything").symlink_to(home.folder)
    return home


def names(inventory, kind):
    return {item["name"] for item in inventory["items"] if item["kind"] == kind}


def test_a_home_folder_gives_every_clients_own_things_and_nothing_else(assay, home):
    allow(assay, "npm:claude@1.0.0"), block(assay, "npm:zed"), block(assay, "github.com/acme/market")
    inventory = assay.json("inventory", "--home", home.folder)
    assert {name.rpartition("/")[2] for name in names(inventory, "mcp")} == {
        "claude",
        "private",
        "from-plugin",
        "desktop-mac",
        "desktop-windows",
        "code-linux",
        "code-settings",
        "code-profile",
        "roo",
        "cursor",
        "copilot",
        "codex",
        "gemini",
        "from-extension",
        "opencode",
        "windsurf",
        "zed",
        "cline",
        "kiro",
        "continue",
        "goose",
        "developer",
        "amp",
    }
    assert names(inventory, "plugin") == {"kit@market", "pack@store", "maps"}
    assert names(inventory, "skill") == {"wrap", "tie", "fold"} and names(inventory, "hook") == {"SessionStart"}
    verdicts = {item["name"]: item["verdict"] for item in inventory["items"]}
    assert [verdicts[name] for name in ("claude", "zed", "kit@market", "codex")] == ["allow", "deny", "deny", "unknown"]


@pytest.mark.parametrize("where", ["inside", "outside"])
def test_a_home_folder_follows_the_variables_that_move_its_parts(assay, home, where):
    def inventory(*folder):
        found = assay.json("inventory", "--home", *folder)["items"]
        return sorted((item["kind"], item["name"], item["verdict"]) for item in found)

    assay.env |= {"HOME": str(home.folder), "XDG_CONFIG_HOME": str(home.folder / ".config")}
    before = inventory()
    elsewhere = home.folder / "moved" if where == "inside" else assay.folder / "moved"
    (elsewhere / "c").mkdir(parents=True)
    (home.folder / ".claude.json").rename(home.folder / ".claude/.claude.json")
    for variable, usual, name in [
        ("AMP_SETTINGS_FILE", ".config/amp/settings.json", "tools.json"), ("CLAUDE_CONFIG_DIR", ".claude", "a"),
        ("CODEX_HOME", ".codex", "b"), ("GEMINI_CLI_HOME", ".gemini", "c/.gemini"), ("XDG_CONFIG_HOME", ".config", "d"),
        ("COPILOT_HOME", ".copilot", "e"), ("APPDATA", "AppData/Roaming", "f"),
    ]:
        (home.folder / usual).rename(elsewhere / name)
        assay.env[variable] = str(elsewhere / name.partition("/")[0])
    assert inventory() == before

    home.write_all({".codex/config.toml": '[mcp_servers.desktop]\ncommand = "uvx"\nargs = ["desktop==1.0"]\n'})
    assert len(inventory()) == len(before) + 1
    (assay.folder / "another").mkdir()
    assert inventory(assay.folder / "another") == []


def test_no_secret_is_shown_or_reported(assay, home):
    shown = [assay.run("inventory", "--home", home.folder, *options).stdout
             for options in ([], ["--json"], ["--cyclonedx"], ["--report", "ana@laptop"])]
    assert [use["reporter"] for use in assay.json("uses", "plugin:kit")["uses"]][:1] == ["machine"]
    stored = b"".join(path.read_bytes() for path in assay.data.iterdir() if path.is_file())
    assert SECRET not in "".join(shown) and SECRET.encode() not in stored


def test_cyclonedx_accepts_the_document(assay, home):
    home.write(".kiro/settings/mcp.json", "{")
    home.write(".cursor/mcp.json", {"mcpServers": {
        "far": {"url": "https://mcp.example/ünï"}, "image": launch("docker run -i --rm ghcr.io/acme/notes:1.2")}})
    document = assay.run("inventory", "--home", home.folder, "--cyclonedx", status=3).stdout
    validator = ROOT / "tests/python/cyclonedx"

    def fault(text):
        return subprocess.run([sys.executable, validator / "validate.py"], input=text, capture_output=True, text=True,
                              env={"PYTHONPATH": str(validator / "site-packages")}).stderr

    assert fault(document) == "" and "gadget" in fault(document.replace('"container"', '"gadget"'))
    bom = json.loads(document)
    assert [service["name"] for service in bom["services"]] == ["far"] and bom["compositions"] == [
        {"aggregate": "incomplete"}
    ]
    assert "pkg:npm/claude@1.0.0" in {component.get("purl") for component in bom["components"]}


def test_a_project_reports_from_the_gate_with_a_reporters_token(assay):
    assay.set("net.allow", "127.0.0.0/8")
    project = Project(assay)
    for file in (".mcp.json", ".cursor/mcp.json"):
        project.write(file, {"mcpServers": {"notes": launch("npx -y notes@1.0.0")}})
    allow(assay, "npm:notes@1.0.0")
    assert [item["purl"] for item in assay.json("inventory", project.folder)["items"]] == ["pkg:npm/notes@1.0.0"]
    with assay.serve("--no-jobs") as site:
        reporting = ("gate", project.folder, "--registry", site.url, "--report", "shop")
        assert "ASSAY_REPORT_TOKEN" in assay.run(*reporting, status=3).stderr
        assay.run(*reporting, env={"ASSAY_REPORT_TOKEN": new_token(assay, "ci", "--reporter")})
    assert [(use["project"], use["file"]) for use in assay.json("uses", "npm:notes")["uses"]] == [
        ("shop", ".cursor/mcp.json"), ("shop", ".mcp.json")]
    assay.run("gate", project.folder, "--lock-only", "--report", "shop", status=2)
