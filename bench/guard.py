"""Times the official clients' calls to the reference server, directly, through `cat` and through `assay guard`.

Usage: bench/guard.py [CALLS]. Exits 1 if a target is missed.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import judge
from support.program import ROOT, Assay

NODE = ROOT / "tests" / "node" / "mcp"
SERVER = ["node", str(NODE / "node_modules/@modelcontextprotocol/server-everything/dist/index.js")]
PYTHON = ROOT / "tests" / "python" / "sdk"
CLIENTS = {"TypeScript": ["node", str(NODE / "round-trips.js")],
           "Python": [sys.executable, str(PYTHON / "round_trips.py")]}


def compare(assay: Assay, client: str, calls: int, size: int) -> list[bool]:
    piped = ["sh", "-c", 'cat | "$@" | cat', "sh", *SERVER]
    commands = [json.dumps(command) for command in (SERVER, piped, assay.command("guard", "--", *SERVER))]
    done = subprocess.run([*CLIENTS[client], str(calls), str(size), *commands], capture_output=True, text=True,
                          env=assay.environment({"PYTHONPATH": str(PYTHON / "site-packages")}), check=True)
    direct, bare, guarded = json.loads(done.stdout)
    added = guarded["median"] / direct["median"] - 1
    print(f"{client}, {calls} calls of {size:,} bytes: {direct['median']:.0f} µs directly, {bare['median']:.0f} "
          f"through `cat` each way, {guarded['median']:.0f} through the guard")
    met = [judge(f"The guard's share, {client} at {size:,} bytes", f"{added:.1%}", "at most 10%", added <= 0.1)]
    if "peak_kilobytes" in guarded:
        megabytes = guarded["peak_kilobytes"] / 1024
        met.append(judge(f"The guard's memory at {size:,} bytes", f"{megabytes:.1f} MB", "under 20", megabytes < 20))
    return met


def memory_with_registry(assay: Assay) -> bool:
    assay.set("net.allow", "127.0.0.0/8")
    assay.set("guard.recheck_seconds", 0.2)
    with assay.serve("--no-jobs") as site:
        command = json.dumps(assay.command("guard", "--registry", site.url, "--", *SERVER))
        printed = subprocess.check_output([*CLIENTS["TypeScript"], "500", "100000", command], env=assay.environment(),
                                          stderr=subprocess.DEVNULL)
    megabytes = json.loads(printed)[0]["peak_kilobytes"] / 1024
    return judge("The guard's memory while it asks a registry", f"{megabytes:.1f} MB", "under 20", megabytes < 20)


def main() -> int:
    calls = int(sys.argv[1]) if len(sys.argv) > 1 else 3000
    with tempfile.TemporaryDirectory() as scratch:
        assay = Assay(Path(scratch))
        met = [each for client in CLIENTS for count, size in ((calls, 100), (calls // 10, 100_000))
               for each in compare(assay, client, count, size)]
        met.append(memory_with_registry(assay))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
