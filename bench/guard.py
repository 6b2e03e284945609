"""Times the official client's calls to the reference server, directly, through `cat` and through `assay guard`.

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


def compare(assay: Assay, calls: int, size: int) -> list[bool]:
    piped = ["sh", "-c", 'cat | "$@" | cat', "sh", *SERVER]
    commands = [json.dumps(command) for command in (SERVER, piped, assay.command("guard", "--", *SERVER))]
    done = subprocess.run(["node", str(NODE / "round-trips.js"), str(calls), str(size), *commands],
                          env=assay.environment(), capture_output=True, text=True, check=True)
    direct, bare, guarded = json.loads(done.stdout)
    added, megabytes = guarded["median"] / direct["median"] - 1, guarded["peak_kilobytes"] / 1024
    print(f"{calls} calls of {size:,} bytes: {direct['median']:.0f} µs directly, {bare['median']:.0f} through "
          f"`cat` each way, {guarded['median']:.0f} through the guard")
    return [judge(f"The guard's share of a call of {size:,} bytes", f"{added:.1%}", "at most 10%", added <= 0.1),
            judge(f"The guard's memory at {size:,} bytes", f"{megabytes:.1f} MB", "under 20", megabytes < 20)]


def main() -> int:
    calls = int(sys.argv[1]) if len(sys.argv) > 1 else 3000
    with tempfile.TemporaryDirectory() as scratch:
        assay = Assay(Path(scratch))
        return 0 if all(compare(assay, calls, 100) + compare(assay, calls // 10, 100_000)) else 1


if __name__ == "__main__":
    sys.exit(main())
