"""What the compiler cannot check about the shape of the code."""

import re
import subprocess
from collections import defaultdict

from support.program import BUILD, ROOT

SOURCE = ROOT / "src"
BUILD_RULES = (SOURCE / "meson.build").read_text()
LAYERS = re.findall(r"^  '(\w+)': \{", BUILD_RULES, re.MULTILINE)
OUTSIDE_WORLD = re.compile(
    r"time|clock_gettime|gettimeofday|localtime\w*|g_get_(real|monotonic)_time|g_date_time_new_now\w*"
    r"|(__)?(f?open|f?read|f?write|f?puts|f?printf|f?stat|getenv)(64)?(_chk|_2)?|g_(file|dir|getenv|spawn|random)\w*"
    r"|socket|connect|getaddrinfo|RAND_\w+|psl_latest|psl_load\w+|(sqlite3|curl|PQ|MHD)\w+"
)


def reached_from(layer):
    """Every symbol that a layer's code can come to call, through our own libraries."""
    needs, definer = defaultdict(set), {}
    for library in (BUILD / "src").glob("lib*.a"):
        listing = subprocess.run(["nm", "-AP", library], capture_output=True, text=True, check=True).stdout
        for line in listing.splitlines():
            member, symbol, kind = line.split()[:3]
            if kind == "U":
                needs[member].add(symbol)
            elif kind.isupper():
                definer[symbol] = member
    waiting = [member for member in needs if f"lib{layer}.a" in member]
    reached = set()
    while waiting:
        new = needs[waiting.pop()] - reached
        reached |= new
        waiting += [definer[symbol] for symbol in new if symbol in definer]
    return reached


def test_rules_read_no_clock_file_socket_or_database():
    assert [symbol for symbol in reached_from("rules") if OUTSIDE_WORLD.fullmatch(symbol)] == []
    assert any(OUTSIDE_WORLD.fullmatch(symbol) for symbol in reached_from("store"))


def test_the_build_refuses_a_folder_that_uses_a_later_one(tmp_path):
    (tmp_path / "a.h").write_text('#include "base/text.h"\n#include "store/store.h"\n')
    check = [ROOT / "tools/check-layer", tmp_path, "base", "rules"]
    done = subprocess.run(check, capture_output=True, text=True)
    assert done.returncode == 1 and "a.h:2:" in done.stderr and "a.h:1:" not in done.stderr
    assert subprocess.run([*check, "store"]).returncode == 0
    assert len(LAYERS) > 10 and all((BUILD / "src" / f"{layer}.order").exists() for layer in LAYERS)


def test_a_feature_has_the_folder_name_that_the_architecture_gives_it():
    architecture = (ROOT / "docs/architecture.md").read_text()
    lists = re.findall(r"^- \*\*(?:Features|Shared parts):\*\*(.*?)\.$", architecture, re.M | re.S)
    folders = {file.parent.name for file in SOURCE.glob("*/*/*.c") if file.parts[-3] != "scan"}
    assert folders == set(re.findall(r"`(\w+)`", " ".join(lists)))


def test_sql_is_run_only_by_the_store():
    users = {file.relative_to(SOURCE).parts[0] for file in SOURCE.rglob("*.[ch]") if "store/sql.h" in file.read_text()}
    assert users == {"store"}


def test_table_rows_are_defined_where_the_build_gathers_them():
    gathered_in = dict(re.findall(r"\['(\w+)', '\w+', '(\w+)/\S+\.h'\]", BUILD_RULES))
    strays = [
        f"{name} in {file.relative_to(SOURCE)}"
        for file in SOURCE.rglob("*.c") for name in re.findall(r"^const (\w+) \w+ =", file.read_text(), re.MULTILINE)
        if name in gathered_in and gathered_in[name] != file.relative_to(SOURCE).parts[0]
    ]
    assert "Route" in gathered_in and strays == []


def test_every_source_and_resource_is_listed_for_the_build():
    kinds = [(SOURCE / layer, "*.c") for layer in LAYERS] + [(ROOT / "resources", "*.*"), (ROOT / "tests/unit", "*.c")]
    for folder, pattern in kinds:
        listed = (folder / "meson.build").read_text()
        files = {str(file.relative_to(folder)) for file in folder.rglob(pattern)} - {"meson.build"}
        assert [name for name in files if f"'{name}'" not in listed] == []
