"""Run by the peers' own Python: `accuracy_peers.py KIND` reads paths, one a line, and answers each with a verdict.

Both peers use their default rules, with no model. Starting one takes seconds, so one process judges every sample.
"""

import asyncio
import importlib
import json
import logging
import sys
from pathlib import Path
from typing import Any, Callable


def skill_judge() -> Callable[[Path], bool]:
    scanner = importlib.import_module("skill_scanner").SkillScanner()

    def is_flagged(path: Path) -> bool:
        findings = scanner.scan_skill(path, lenient=True).findings
        return any(finding.severity.value in ("HIGH", "CRITICAL") for finding in findings)
    return is_flagged


def server_judge() -> Callable[[Path], bool]:
    analyzer = importlib.import_module("mcpscanner.core.analyzers.yara_analyzer").YaraAnalyzer()

    async def has_finding(tools: list[dict[str, Any]]) -> bool:
        """The two texts that its own scanner gives to the rules. A finding of any severity makes a tool unsafe."""
        for tool in tools:
            for text in (tool.pop("description"), json.dumps(tool)):
                if text and await analyzer.analyze(text, {"tool_name": tool["name"]}):
                    return True
        return False
    return lambda path: asyncio.run(has_finding(json.loads(path.read_text())["tools"]))


def main() -> None:
    logging.disable(logging.CRITICAL)
    answers, sys.stdout = sys.stdout, sys.stderr
    is_flagged = skill_judge() if sys.argv[1] == "skill" else server_judge()
    for line in sys.stdin:
        try:
            verdict = "flagged" if is_flagged(Path(line.rstrip("\n"))) else "passed"
        except Exception as error:
            print(f"{line.strip()}: {error}", file=sys.stderr)
            verdict = "failed"
        print(verdict, file=answers, flush=True)


if __name__ == "__main__":
    main()
