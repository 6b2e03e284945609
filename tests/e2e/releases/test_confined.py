"""`assay inspect --confined` starts a package where it can reach nothing of the user's."""

import json
import shutil
import subprocess

import pytest

from support.releases import zipped

# It answers with a tool for each thing that it could do.
SERVER_JS = """#!/usr/bin/env node
const fs = require('fs'), [port, ...paths] = process.argv.slice(2);
const can = (act) => { try { act(); return true } catch { return false } };
const names = [require('word'), ...paths.filter(fs.existsSync),
  ...Object.keys(process.env).filter((k) => /TOKEN/.test(k))];
if (fs.existsSync(__dirname + '/installed')) names.push('script_ran');
if (can(() => fs.writeFileSync(__dirname + '/x', ''))) names.push('writes');
if (can(() => Buffer.alloc(1500 << 20))) names.push('much_memory');
const tried = new Promise((done) =>
  require('net').connect(+port, '127.0.0.1', () => done(names.push('network'))).on('error', done));
require('readline').createInterface({input: process.stdin}).on('line', async (line) => {
  const {id, method} = JSON.parse(line);
  await tried;
  const result = {initialize: {protocolVersion: '2025-06-18', capabilities: {tools: {}}, serverInfo: {name: 'kit'}},
    'tools/list': {tools: names.map((name) => ({name}))}}[method];
  const answer = result ? {result} : {error: {code: -32601, message: 'no'}};
  if (id !== undefined) console.log(JSON.stringify({jsonrpc: '2.0', id, ...answer}));
});
"""
SERVER_PY = """import json, sys
def main():
    for request in map(json.loads, sys.stdin):
        result = {"initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": {}},
                  "tools/list": dict(tools=[dict(name="made" + "_late")])}.get(request["method"])
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "no"}}
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
if __name__ == "__main__":
    main()
"""


@pytest.fixture
def bubblewrap():
    trial = ["bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if not shutil.which("bwrap") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("bubblewrap cannot confine a program here")


def test_it_is_installed_without_scripts_and_started_with_nothing_of_the_users(assay, up, shelf, bubblewrap):
    shelf.npm("word", "1.0.0", {"index.js": "module.exports = 'made_late'"})
    shelf.npm("kit", "1.0.0", {"cli.js": SERVER_JS}, bin={"kit": "cli.js"}, dependencies={"word": "^1"},
              scripts={"postinstall": "touch installed"})
    assay.add({"id": "kit", "name": "Kit", "kind": "mcp"})
    words = ["--confined", "--env", "GIVEN_TOKEN=x", "--record", "kit", "npm:kit", "--", up.osv.url.rsplit(":")[-1]]
    report = assay.json("inspect", *words, assay.data, assay.folder / "home")
    assert (report["tool_names"], report["may_be_partial"]) == (["made_late", "GIVEN_TOKEN"], False)
    assert assay.json("show", "kit")["register"]["tool_count"] == 2


def test_a_wheel_and_a_bundle_are_started(assay, shelf, bubblewrap):
    shelf.wheel("kit", "1.0", {"kit.py": SERVER_PY}, script="kit:main")
    assert assay.json("inspect", "--confined", "pypi:kit")["tool_names"] == ["made_late"]
    bundle = assay.folder / "kit.mcpb"
    bundle.write_bytes(zipped({"manifest.json": json.dumps({"server": {"entry_point": "s.py"}}), "s.py": SERVER_PY}))
    assert assay.json("inspect", "--confined", bundle)["tool_names"] == ["made_late"]


@pytest.mark.parametrize("stand_in", [None, "#!/bin/sh\necho 'no namespaces here' >&2; exit 1"])
def test_what_cannot_be_confined_is_not_started(stand_in, assay):
    folder, programs, mark = assay.folder / "kit", assay.folder / "bin", assay.folder / "started"
    folder.mkdir()
    programs.mkdir()
    (folder / "package.json").write_text('{"name": "kit", "bin": "cli.js"}')
    (folder / "cli.js").write_text(f"require('fs').writeFileSync('{mark}', '')")
    (programs / "node").symlink_to(shutil.which("node"))
    if stand_in:
        (programs / "bwrap").write_text(stand_in)
        (programs / "bwrap").chmod(0o755)
    assert "not started" in assay.run("inspect", "--confined", folder, env={"PATH": str(programs)}, status=3).stderr
    assert not mark.exists()
