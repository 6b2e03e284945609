"""Versions order and fit ranges as npm's `semver` and Python's `packaging` say."""

import json
import random
import shutil
import subprocess
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from support.program import BUILD

CASES = 6000
ASK_SEMVER = """
const semver = require(require.resolve('semver', {paths: [process.argv[1]]}));
const cases = JSON.parse(require('fs').readFileSync(0, 'utf8'));
console.log(JSON.stringify(cases.map(([a, b, range]) => [semver.compare(a, b), +semver.satisfies(a, range)])));
"""


def expect_agreement(ecosystem, cases, expected):
    lines = "".join("\t".join((ecosystem, *case)) + "\n" for case in cases)
    done = subprocess.run([BUILD / "tests/unit/ask-versions"], input=lines, capture_output=True, text=True, check=True)
    ours = [list(map(int, line.split())) for line in done.stdout.splitlines()]
    assert [(case, got) for case, got, right in zip(cases, ours, expected, strict=True) if got != right][:5] == []
    assert CASES / 10 < sum(fits for _, fits in expected) < CASES * 0.9


def numbers(pick, count):
    return ".".join(pick(["0", "0", "1", "1", "2", "10"]) for _ in range(count))


def test_npm_versions_agree_with_semver():
    pick = random.Random(1).choice

    def version():
        labels = pick(["", "", "", "", "-0", "-2", "-11", "-alpha", "-alpha.1", "-alpha.beta", "-RC-1", "-1a"])
        return numbers(pick, 3) + labels + pick(["", "", "", "+build.5"])

    def bound():
        return pick([version(), version(), numbers(pick, 2), numbers(pick, 1) + pick(["", ".x", ".*.*"])])

    def comparator():
        return pick(["", "=", "v", "^", "~", "~>", ">", ">=", "<", "<=", ">= "]) + bound()

    def alternative():
        return pick([comparator(), comparator(), f"{comparator()} {comparator()}", f"{bound()} - {bound()}"])

    # `semver` rewrites a range that starts at 0.0.0, and then treats prereleases differently.
    ranges = (pick([alternative()] * 4 + [f"{alternative()} || {alternative()}"] * 2 + ["*"]) for _ in range(2 * CASES))
    cases = [(version(), version(), each) for each in ranges]
    cases = [case for case in cases if not ("-" in case[0] and case[0].startswith("0.0.0"))][:CASES]
    npm = Path(shutil.which("npm")).resolve().parent
    oracle = subprocess.run(
        ["node", "-e", ASK_SEMVER, npm], input=json.dumps(cases), capture_output=True, text=True, check=True)
    expect_agreement("npm", cases, json.loads(oracle.stdout))


def test_python_versions_agree_with_packaging():
    pick = random.Random(2).choice

    def version(local=("", "", "", "", "+abc", "+ABC.2", "+abc-10", "+5")):
        return "".join([
            pick(["", "", "", "", "", "v", "1!"]), numbers(pick, pick([1, 2, 2, 3])),
            pick(["", "", "", "", "a1", "-alpha.2", "b", "rc1", "C1", ".preview3"]),
            pick(["", "", "", "", ".post1", "-2", "rev"]), pick(["", "", "", "", ".dev1", "dev"]), pick(local),
        ])

    def clause():
        # Releases of `packaging` differ on `<` and `>` beside a pre- or post-release.
        return pick([
            pick(["==", "!="]) + version(), pick(["<=", ">= "]) + version([""]), pick("<>") + numbers(pick, 2),
            pick(["==", "!="]) + numbers(pick, pick([1, 2])) + ".*", "~=" + numbers(pick, pick([2, 3])),
        ])

    cases = [(version(), version(), pick([clause(), f"{clause()}, {clause()}"])) for _ in range(2 * CASES)]
    # Older ones match a prefix against the epoch.
    cases = [case for case in cases if not ("!" in case[0] and ("*" in case[2] or "~" in case[2]))][:CASES]
    expected = [
        [(Version(a) > Version(b)) - (Version(a) < Version(b)), int(SpecifierSet(each).contains(a, prereleases=True))]
        for a, b, each in cases
    ]
    expect_agreement("pypi", cases, expected)
