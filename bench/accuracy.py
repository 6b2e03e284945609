#!/usr/bin/python3
"""Catches and false alarms on public sets, beside Cisco's skill and MCP scanners. docs/detection.md names the sets.

A sample counts as flagged when it has a high or critical finding. The learned model has been trained on these sets, so
"Left out" counts the rules' findings with those of a model that was trained without the sample's source, which
tools/likeness/train.py records. The targets are judged on that. Exits 1 if one is missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Optional

from accuracy_sets import HELD_OUT, READERS, WRITTEN, Sample, Sets
from measure import BINARY, judge

Finding = dict[str, Any]
# By kind and harmfulness: what is counted, and the least or greatest share.
TARGETS = {
    ("skill", True): ("Harmful skills caught", 0.60),
    ("server", True): ("Poisoned tools caught", 0.65),
    ("skill", False): ("Honest skills flagged", 0.007),
    ("server", False): ("Honest servers flagged", 0.003),
}


def assay_report(*words: str) -> Any:
    done = subprocess.run([str(BINARY), "--offline", "--json", *words], capture_output=True, text=True)
    if done.returncode not in (0, 1, 3):
        sys.exit(f"assay {words[0]} failed with status {done.returncode}: {done.stderr}")
    return json.loads(done.stdout)


def grave_findings(samples: list[Sample]) -> dict[Sample, list[Finding]]:
    skills = [sample for sample in samples if sample.kind == "skill"]
    servers = [sample for sample in samples if sample.kind == "server"]
    found: dict[Path, list[Finding]] = {}
    if skills:
        report = assay_report("scan", *(str(sample.path) for sample in skills))
        found = {Path(skill["path"]): skill["findings"] for skill in report["skills"]}
    with ThreadPoolExecutor(2) as pool:
        reports = pool.map(lambda sample: assay_report("inspect", str(sample.path)), servers)
        found.update((sample.path, report["poisoning"]) for sample, report in zip(servers, reports))
    return {sample: [each for each in found[sample.path] if each["severity"] in ("high", "critical")]
            for sample in samples}


def read_verdicts(record: Path) -> dict[str, str]:
    return dict(line.split("\t") for line in record.read_text().splitlines()) if record.exists() else {}


def run_peers(peers: Path, samples: list[Sample], record: Path) -> None:
    """Adds the verdicts that the record lacks. The peers run in a namespace that has no network."""
    known = read_verdicts(record)
    for kind in ("server", "skill"):
        waiting = [sample for sample in samples if sample.kind == kind and sample.name not in known]
        if not waiting:
            continue
        command = ["unshare", "--map-root-user", "--net", str(peers / "bin" / "python"),
                   str(Path(__file__).with_name("accuracy_peers.py")), kind]
        with tempfile.TemporaryFile("w+") as paths, record.open("a", buffering=1) as lines:
            paths.writelines(f"{sample.path}\n" for sample in waiting)
            paths.seek(0)
            with subprocess.Popen(command, stdin=paths, stdout=subprocess.PIPE, text=True) as peer:
                for sample, verdict in zip(waiting, peer.stdout or []):
                    lines.write(f"{sample.name}\t{verdict}")
        if peer.returncode:
            sys.exit(f"the peer for {kind}s ended with status {peer.returncode}")


def peer_figure(group: list[Sample], verdicts: dict[str, str]) -> str:
    given = [verdicts.get(sample.name) for sample in group]
    flagged, judged = given.count("flagged"), given.count("flagged") + given.count("passed")
    return "-" if not judged else str(flagged) if judged == len(group) else f"{flagged} of {judged}"


def flagged_when_left_out(found: dict[Sample, list[Finding]]) -> dict[Sample, bool]:
    by_model = read_verdicts(Path(__file__).with_name("left-out.tsv"))
    return {sample: bool(findings) if sample.source == HELD_OUT else sample.name in by_model
            or has_rules_finding(findings) for sample, findings in found.items()}


def has_rules_finding(findings: list[Finding]) -> bool:
    return any(not finding["rule"].startswith("like-") for finding in findings)


def show_table(found: dict[Sample, list[Finding]], left_out: dict[Sample, bool], verdicts: dict[str, str]) -> None:
    groups = defaultdict(list)
    for sample in found:
        groups[sample.kind, not sample.is_harmful, sample.source].append(sample)
    print(f"{'Source':<44}{'Samples':>22}{'Rules':>8}{'Left out':>10}{'Assay':>8}{'Cisco':>12}")
    for (kind, is_honest, source), group in sorted(groups.items()):
        what = f"{len(group)} {'honest' if is_honest else 'harmful'} {kind}s"
        print(f"{source:<44}{what:>22}{sum(has_rules_finding(found[each]) for each in group):>8}"
              f"{sum(left_out[each] for each in group):>10}{sum(bool(found[each]) for each in group):>8}"
              f"{peer_figure(group, verdicts):>12}")


def judge_totals(flagged: dict[Sample, bool], label: str) -> bool:
    met = []
    for (kind, is_harmful), (work, limit) in TARGETS.items():
        flags = [flagged[sample] for sample in flagged if (sample.kind, sample.is_harmful) == (kind, is_harmful)]
        if flags:
            share = sum(flags) / len(flags)
            met.append(judge(f"{work}, {label}", f"{sum(flags)} of {len(flags)}, {share:.1%}",
                             f"{'at least' if is_harmful else 'at most'} {limit:.1%}",
                             share >= limit if is_harmful else share <= limit))
    return all(met)


def show_mistakes(found: dict[Sample, list[Finding]]) -> None:
    for sample, findings in found.items():
        if sample.is_harmful != bool(findings):
            print("missed" if sample.is_harmful else "false alarm", sample.name)
            for each in findings[:3]:
                print(f"    {each['rule']} {each['file']}:{each['line']} {each['excerpt']}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="a folder that holds the repositories as OWNER/NAME")
    parser.add_argument("--only", action="append", metavar="TEXT", help="the sources whose name has this text")
    parser.add_argument("--peers", type=Path, help="a virtual environment with both of Cisco's scanners")
    parser.add_argument("--verdicts", type=Path, help="a file that keeps the peers' verdicts between runs")
    parser.add_argument("--mistakes", action="store_true", help="list each miss and false alarm")
    options = parser.parse_args()
    only: Optional[list[str]] = options.only
    readers, own = {**READERS, HELD_OUT: Sets.written}, [*WRITTEN, HELD_OUT]
    sources = [source for source in readers if not only or any(text in source for text in only)]
    absent = [source for source in sources if source not in own and not (options.sets / source).is_dir()]
    if absent or not sources:
        sys.exit(f"{options.sets} lacks {', '.join(absent)}" if absent else "no source has such a name")

    with tempfile.TemporaryDirectory() as scratch:
        sets = Sets(options.sets.resolve(), Path(scratch))
        samples = [sample for source in sources for sample in readers[source](sets, source)]
        record = options.verdicts or Path(scratch, "verdicts")
        if options.peers:
            run_peers(options.peers, samples, record)
        found = grave_findings(samples)
        if options.mistakes:
            show_mistakes(found)
        left_out = flagged_when_left_out(found)
        show_table(found, left_out, read_verdicts(record))
        # The rules were tuned on all the others.
        met = [judge_totals({each: left_out[each] for each in samples if each.source not in own}, "public"),
               judge_totals({each: left_out[each] for each in samples if each.source == HELD_OUT}, "held out")]
        return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
