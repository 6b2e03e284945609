"""Prints docs/reference.md from the program's own tables: tools/make_reference.py build/assay"""

import json
import re
import subprocess
import sys
import tempfile

PAGE = """\
# Reference

Assay prints its own reference, so it always fits your version. This page is an index, made by
`tools/make_reference.py`.

| To see | Run or open |
|---|---|
| A command's options and examples | `assay COMMAND --help`, or `man assay` for all |
| A setting's meaning and default | `assay settings TEXT` |
| Every route, and its JSON | `assay routes`, and `/openapi.json` on a server |
| Every formula, state, check and reason code | `/methodology` on a server |
| The scanner's rules | `assay scan --list-rules` |

## Commands

The exit status is 0 for done, 1 when a check said no, 2 for bad usage or input, and 3 when it could
not finish or decide.

{commands}

## Settings

Put `key = value` lines in `assay.ini` in the data folder, or give `--set key=value`. In the environment,
`ASSAY_DATA` and `ASSAY_OFFLINE=1` stand for `--data` and `--offline`, and `ASSAY_DATABASE_URL` selects PostgreSQL.

{settings}
"""


def index(groups: dict[str, list[str]]) -> str:
    return "\n".join(f"- **{title}:** " + ", ".join(f"`{name}`" for name in names) for title, names in groups.items())


def commands(listing: str) -> dict[str, list[str]]:
    """The first word of each command, under the headings of `assay commands`."""
    return {
        title: list(dict.fromkeys(line.split()[0] for line in lines.splitlines()))
        for title, lines in re.findall(r"^(\S.*):\n((?:  [a-z].*\n)+)", listing, re.MULTILINE)
    }


def settings(listing: str) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    for key in sorted(each["key"] for each in json.loads(listing)["settings"]):
        sections.setdefault(key.split(".")[0], []).append(key)
    return sections


def reference(program: str) -> str:
    with tempfile.TemporaryDirectory() as empty:
        command_listing, setting_listing = (
            subprocess.run([program, "--data", empty, *words], capture_output=True, text=True, check=True).stdout
            for words in (["commands"], ["settings", "--json"])
        )
    return PAGE.format(commands=index(commands(command_listing)), settings=index(settings(setting_listing)))


if __name__ == "__main__":
    print(reference(sys.argv[1]), end="")
