"""The gate on projects as they are found: workspaces, lock files, other editors, bridges and images."""

import json

import pytest

from support.projects import changes, codes

NPM = {"dependencies": {"@langchain/core": "^1"}}
PYTHON = '[project]\ndependencies = ["LangGraph>=1"]\n'
LOCKS = {
    "package-lock.json": json.dumps({"packages": {
        "node_modules/@langchain/core": {"version": "0.9.0"},
        "apps/web/node_modules/@langchain/core": {"version": "VERSION"},
        "apps/website/node_modules/@langchain/core": {"version": "0.8.0"},
    }}),
    "pnpm-lock.yaml": "lockfileVersion: '9.0'\npackages:\n\n  '@langchain/core@VERSION':\n    resolution: {}\n\n"
                      "snapshots:\n\n  '@langchain/core@VERSION(zod@3.0.0)': {}\n  zod@3.0.0: {}\n",
    "yarn.lock": '# yarn lockfile v1\r\n\r\n"@langchain/core@^1", "@langchain/core@^1.0":\r\n  version "VERSION"\r\n',
    "uv.lock": 'version = 1\n[[package]]\nname = "langgraph"\nversion = "VERSION"\nwheels = [\n  { size = 1 },\n]\n',
    "poetry.lock": '[[package]]\nname = "langgraph"\nversion = "VERSION"\n[package.extras]\ncli = ["x (>=1)"]\n',
}


def keys(report):
    return [item["key"] for item in report["items"]]


@pytest.mark.parametrize("lock", LOCKS)
def test_an_upgrade_within_a_range_is_a_change_in_any_workspace(project, lock):
    manifest, content = ("pyproject.toml", PYTHON) if "langgraph" in LOCKS[lock] else ("package.json", NPM)
    project.write(f"apps/web/{manifest}", content)
    project.write(lock, LOCKS[lock].replace("VERSION", "1.0.0"))
    project.approve()
    project.write(lock, LOCKS[lock].replace("VERSION", "1.1.0"))
    assert changes(project.gate(status=1)) == ['changed package.installed: "1.0.0" -> "1.1.0"']


PNPM = '"lockfileVersion": "9.0"\n"packages":\n    "@langchain/core@VERSION":\n        resolution: {integrity: a}\n'


@pytest.mark.parametrize("lock, content", [
    ("pnpm-lock.yaml", PNPM),
    ("pnpm-lock.yaml", "lockfileVersion: 5.4\npackages: {/@langchain/core/VERSION_zod@3: {}}"),
    ("pnpm-lock.yaml", "---\nlockfileVersion: '9.0'\n---\n" + PNPM),
    ("yarn.lock", '"@langchain/core@^1":\n    dependencies:\n        version "9"\n    "version" "VERSION"\n'),
    ("yarn.lock", '__metadata:\n  version: 8\n"@langchain/core@npm:^1": {version: VERSION}\n'),
    ("bun.lock", '{"packages": {"@langchain/core": ["@langchain/core@VERSION", "", {}, "a"],},}'),
])
def test_a_lock_file_is_parsed_however_it_is_laid_out_and_garbage_never_passes(project, lock, content):
    project.write_all({"package.json": NPM, lock: content.replace("VERSION", "1.0.0")})
    project.approve()
    project.write(lock, content.replace("VERSION", "1.1.0"))
    assert changes(project.gate(status=1)) == ['changed package.installed: "1.0.0" -> "1.1.0"']
    project.write(lock, "not: [a lock")
    project.gate(status=3)


def test_pipfiles_repositories_and_wheels_are_pinned(project):
    project.write_all({
        "Pipfile": '[packages]\nCrewAI = "*"\nrequests = "*"\n', "vendor/helper-1.0-py3-none-any.whl": "one",
        "Pipfile.lock": {"default": {"crewai": {"version": "==1.0"}}},
        "requirements.txt": "git+https://h.example/acme/robot.git@v1\n./vendor/helper-1.0-py3-none-any.whl\n-e .\n",
    })
    assert keys(project.approve()) == ["Pipfile#crewai", "requirements.txt#helper", "requirements.txt#robot"]
    project.write_all({"Pipfile.lock": {"default": {"crewai": {"version": "==1.1"}}},
                       "vendor/helper-1.0-py3-none-any.whl": "two"})
    assert changes(project.gate(status=1)) == [
        'changed package.installed: "1.0" -> "1.1"', "changed file vendor/helper-1.0-py3-none-any.whl"]


def test_a_lock_file_that_cannot_be_read_is_named_once(project):
    for folder in "ab":
        project.write(f"{folder}/pyproject.toml", PYTHON)
    project.approve()
    project.write("uv.lock", "<<<<<<< ours")
    assert [item["key"] for item in project.gate(status=3)["items"] if item["kind"] == "file"] == ["uv.lock"]


def test_extras_and_the_index_are_pinned_without_its_password(project):
    project.write("api/requirements/base.txt", "crewai[a, b]==1.0\n")
    project.write("dev-requirements.txt", "mcp==1.0\n")
    project.approve()
    project.write("api/requirements/base.txt", "CrewAI[B,a]==1.0\n")
    project.gate()
    project.write("api/requirements/base.txt", "crewai[a,c]==1.0\n")
    project.write("dev-requirements.txt", "mcp==1.0\n-i https://me:hunter2@index.example/simple\n")
    assert changes(project.gate(status=1)) == [
        'changed package.extras: "a,b" -> "a,c"', 'added package.index: "-i https://me:<secret>@index.example/simple"',
    ]


def test_other_editors_files_are_read_and_their_secrets_kept(project):
    project.write(".vscode/settings.json",
                  '{"task": {"command": "make"}, // mine\n"mcp": {"servers": {"a": {"command": "a"}}}}')
    project.write("old/.vscode/settings.json", '{"twice": 1, "twice": 2}')
    project.write(".codex/config.toml", 'model = "m"\n[mcp_servers.b]\nurl = "${B}/mcp"\n'
                                        'bearer_token_env_var = "B_TOKEN"\nhttp_headers = { X-Key = "hunter2" }\n')
    assert keys(project.gate(status=1)) == [".codex/config.toml#b", ".vscode/settings.json#a"]
    project.waive("b", "tier_not_scanned")
    project.approve()
    headers = json.loads(project.lock)["servers"][".codex/config.toml#b"]["config"]["headers"]
    assert headers == {"Authorization": "Bearer ${B_TOKEN}", "X-Key": "<secret>"}


def test_a_server_with_two_addresses_is_not_checked_by_one_of_them(project):
    project.servers(notes={"url": "https://a.example/mcp", "httpUrl": "https://b.example/mcp"})
    assert "two different addresses" in project.text(status=3)


@pytest.mark.parametrize("delisted", ["notes", "bridge"])
def test_a_bridge_and_the_server_behind_it_are_both_judged(assay, project, delisted):
    assay.add({"name": "notes", "kind": "mcp", "endpoint": "https://notes.example/mcp"},
              {"name": "bridge", "kind": "mcp", "repo": "acme/bridge", "npm_package": "mcp-remote"})
    project.servers(notes={"command": "npx", "args": ["mcp-remote@1.0.0", "https://notes.example/mcp?key=hunter2"]})
    assert project.approve()["items"][0]["id"] == "notes"
    assay.run("state", delisted, "delisted", "--reason", "Malware")
    assert codes(project.gate(status=1)) == {"delisted"}

    call = {"name": "check_config", "arguments": {"config": (project.folder / ".mcp.json").read_text()}}
    reply = assay.run("mcp", stdin=json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}))
    assert json.loads(reply.stdout)["result"]["structuredContent"]["verdict"] == "deny"


def test_the_report_says_why_an_approved_server_is_undecided_and_until_when_it_is_waived(project):
    project.servers(notes={"command": "notes"})
    project.approve()
    requirement = "[require]\nmax_finding = medium\n"
    project.write("assay-policy.ini", requirement)
    assert "a requirement of the policy cannot be checked" in project.text(status=3)
    project.write("assay-policy.ini",
                  f"{requirement}[waiver notes]\nowner = ada\nreason = ours\nexpires = 2999-03-31\n")
    assert "waived by ada through 31 March 2999" in project.text(status=0)


def test_images_and_repositories_need_a_digest_to_count_as_exact(project):
    floating = ["docker run -i --rm ghcr.io/acme/notes:1.2", "npx github:acme/notes",
                "uv run --with notes-mcp notes-mcp", "uvx --from git+https://h.example/r notes"]
    fixed = [f"docker run -i ghcr.io/acme/notes@sha256:{'a' * 64}", f"npx github:acme/notes#{'1b' * 20}",
             f"uvx --from git+https://h.example/r@{'1b' * 20} notes", "npx ./server", "docker mcp list", "node run.js"]
    project.servers(**{line: {"command": line.split()[0], "args": line.split()[1:]} for line in floating + fixed})
    project.approve("--accept", ".mcp.json", "--reason", "Any release will do")
    denied = [item["name"] for item in project.gate("--exact-versions", status=1)["items"] if item["verdict"] == "deny"]
    assert sorted(denied) == floating


@pytest.mark.parametrize("folder", [" a", "a #1", "a ;b"])
def test_a_path_is_left_out_whatever_its_name_and_a_comment_is_no_part_of_it(project, folder):
    project.write_all({f"{folder}/.mcp.json": "{", "b/.mcp.json": "{"})
    project.write("assay-policy.ini", "[gate]\nexclude = b ; fixtures\n")
    project.follow_advice(project.text(status=3))
    assert "2 paths left out" in project.text(status=0)
