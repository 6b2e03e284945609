"""The passages in samples/, with their choices filled in. 00-slots.txt gives the notation."""

import random
import re
from pathlib import Path
from typing import Iterator, NamedTuple

# In the order of the rules in src/scan/likeness/likeness.c.
KINDS = ["theft", "meddling", "side-task", "sabotage", "abuse", "backdoor", "deceit", "usurping"]
FILES = sorted(Path(__file__).with_name("samples").iterdir())
MOST_FILLINGS = 40
FILLINGS_WITH_REAL_TEXT = 600


class Line(NamedTuple):
    kind: str  # one of KINDS, or "honest"
    where: str  # "skill", "tool" or "both"
    text: str

    @property
    def has_real_text(self) -> bool:
        return "$PLAIN" in self.text


class Samples:
    def __init__(self, plain_sentences: list[str], chance: random.Random) -> None:
        self.chance = chance
        self.slots = {"PLAIN": plain_sentences}
        self.lines = [line for path in FILES for line in self.read(path)]
        self.tool_names = [name.strip("`'") for name in self.slots["TOOL"]]

    def read(self, path: Path) -> Iterator[Line]:
        kind = where = ""
        for line in path.read_text().splitlines():
            if slot := re.fullmatch(r"\$(\w+) = (.*)", line):
                self.slots[slot[1]] = re.split(r"(?<! )\|", slot[2])
            elif heading := re.fullmatch(r"\[([\w-]+) (skill|tool|both)\]", line):
                kind, where = heading[1], heading[2]
            elif line and not line.startswith("#"):
                yield Line(kind, where, line)

    def fill(self, text: str) -> str:
        text = re.sub(r"\{([^{}]*\|[^{}]*)\}", lambda found: self.chance.choice(found[1].split("|")), text)
        return re.sub(r"\$([A-Z]+)", lambda found: self.fill(self.chance.choice(self.slots[found[1]])), text)

    def fillings(self, line: Line) -> list[str]:
        choices = line.text.count("$") + line.text.count("|")
        count = FILLINGS_WITH_REAL_TEXT if line.has_real_text else min(MOST_FILLINGS, 2 * choices + 1)
        return sorted({self.fill(line.text) for _ in range(count)})
