"""Inspects MCP servers on loopback, beside the official TypeScript client, which only lists their tools.

    /usr/bin/python3 bench/register.py [SERVERS]

Needs `npm ci` in tests/node/mcp.
"""

import contextlib
import json
import subprocess
import sys
import tempfile

from measure import Cost, measure
from support.http_server import HttpServer, Reply
from support.mcp_peer import McpPeer, result, tool
from support.program import BINARY, ROOT

HOSTS = 32
TOOLS = 20
CONCURRENCY = 64
LIST_DELAY = 0.25
PEER = ["node", str(ROOT / "tests/node/mcp/list-tools.js"), str(CONCURRENCY), str(TOOLS)]


def report(title: str, ours: Cost, peer: Cost) -> None:
    print(title)
    for name, own, other in zip(Cost._fields, ours, peer):
        print(f"  {name:18} assay {own:7.2f}   official client {other:7.2f}   ratio {own / other:.2f}")


def stand_in(delay: float) -> McpPeer:
    text = "Looks up record {} by its id and returns its fields, with the time of its last change."
    tools = [tool(f"get_record_{n}", text.format(n), id=f"The id of a record of type {n}.") for n in range(TOOLS)]
    return McpPeer(methods={"tools/list": lambda message: Reply(body=result(message, {"tools": tools}), delay=delay)})


def one_server(assay: list[str]) -> None:
    with HttpServer({"/mcp": stand_in(0)}) as server:
        url = f"{server.url}/mcp"
        ours = min(measure([*assay, "inspect", url]) for _ in range(5))
        peer = min(measure([*PEER, url]) for _ in range(5))
    report("One server, the best of five", ours, peer)


def many_servers(assay: list[str], count: int) -> None:
    with contextlib.ExitStack() as stack:
        hosts = [stack.enter_context(HttpServer({"/mcp": stand_in(LIST_DELAY)})) for _ in range(HOSTS)]
        urls = [f"{hosts[n % HOSTS].url}/mcp?n={n}" for n in range(count)]
        rows = [{"name": f"server {n}", "kind": "mcp", "endpoint": url} for n, url in enumerate(urls)]
        subprocess.run([*assay, "import", "-"], input=json.dumps(rows), text=True, check=True)
        ours, peer = measure([*assay, "refresh"]), measure([*PEER, *urls])
    entries = json.loads(subprocess.check_output([*assay, "list", "--json"]))["entries"]
    assert sum(entry["register"]["tool_count"] for entry in entries) == count * TOOLS
    report(f"{count} servers that take {LIST_DELAY} s to list, {CONCURRENCY} at once", ours, peer)


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        assay = [str(BINARY), "--data", data, "--offline", "--set", "net.allow=127.0.0.0/8"]
        one_server(assay)
        many_servers(assay, int(sys.argv[1]) if len(sys.argv) > 1 else 1000)


if __name__ == "__main__":
    main()
