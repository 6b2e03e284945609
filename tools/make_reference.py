"""Prints docs/reference.md from the program's own tables: tools/make_reference.py build/assay"""

import json
import re
import subprocess
import sys
import tempfile
from typing import Iterable


def table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def reference(program: str) -> str:
    with tempfile.TemporaryDirectory() as empty:
        overview, routes, settings = (
            subprocess.run([program, "--data", empty, *words], capture_output=True, text=True, check=True).stdout
            for words in (["commands"], ["routes", "--json"], ["settings", "--json"])
        )
    listed = re.findall(r"^  (\S+(?: \S+)?)  +(\S.*)$", overview, re.MULTILINE)
    return "\n".join([
        "# Reference\n",
        "`tools/make_reference.py` makes this page from the program's own tables.\n",
        "## Commands\n",
        "`assay COMMAND --help` gives each one's arguments and options. The exit status is 0 for done, 1 when a check\n"
        "said no, 2 for bad usage or input, and 3 when it could not finish or decide.\n",
        table(["Command", "Does"], ([f"`{name}`", text] for name, text in listed if not name.startswith("-"))),
        table(["Option, for any command", "Does"], ([f"`{name}`", text] for name, text in listed if name[0] == "-")),
        "`ASSAY_DATA` and `ASSAY_OFFLINE=1` stand for `--data` and `--offline`. `ASSAY_DATABASE_URL` selects\n"
        "PostgreSQL, and `GITHUB_TOKEN` is used when set.\n",
        "## Routes\n",
        "Errors are RFC 9457 problem documents. Lists take `limit` and `cursor`, and give `next_cursor`. Times are\n"
        "RFC 3339 in UTC, and an unknown value is `null`. Routes marked † count against `server.rate_limit`.\n",
        table(["Route", "What"], (
            [f"`{each['method']} {each['path']}`" + " †" * each["rate_limited"], each["summary"]]
            for each in json.loads(routes)["routes"]
        )),
        "## Settings\n",
        "Put `key = value` lines in `assay.ini` in the data folder, or give `--set key=value`.\n",
        table(["Setting", "Default", "Meaning"], (
            [f"`{each['key']}`", f"`{each['default']}`" if each["default"] else "", each["summary"]]
            for each in json.loads(settings)["settings"]
        )),
    ])


if __name__ == "__main__":
    print(reference(sys.argv[1]), end="")
