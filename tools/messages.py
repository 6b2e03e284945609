#!/usr/bin/env python3
"""Usage: messages.py [TAG]

Prints, as a catalogue to fill in, the marked text that a language (zh-Hant by default) lacks.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LOCALES = ROOT / "resources/locales"
ASSEMBLED = "assembled.json"  # dates, ages and other text that only exists once the program runs
LISTINGS = "listings.json"  # what entries say: the usual categories, and the starter roster's descriptions
C_PIECE = r'"(?:[^"\\\n]|\\.)*"|G_GINT64_FORMAT'
CODE = re.compile(r"\[(\w+)\] ")  # of a message; see src/base/message.h
CONVERSION = re.compile(r"%%|(%[+.*\dlz]*[sdiufgp])")


def c_text(pieces: str) -> str:
    return "".join(
        piece[1:-1].replace('\\"', '"').replace("\\\\", "\\") if piece[0] == '"' else "li"
        for piece in re.findall(C_PIECE, pieces))


def marked() -> dict[str, Path]:
    """Each marked text or message of a scan rule, and the first file that has it."""
    found: dict[str, Path] = {}
    for file in sorted((ROOT / "resources/templates").glob("*.html")):
        for text in re.findall(r"\[\[(.*?)\]\]", file.read_text(), re.DOTALL):
            found.setdefault(" ".join(text.split()), file)
    for file in sorted((ROOT / "src").rglob("*.[ch]")):
        for pieces in re.findall(rf"\bN_\(((?:\s*(?:{C_PIECE}))+)\s*\)", file.read_text()):
            found.setdefault(c_text(pieces), file)
    for file in sorted((ROOT / "resources").glob("*/*.rules")):
        for text in re.findall(r"^(?:message|advice) = (.*)", file.read_text(), re.MULTILINE):
            found.setdefault(text, file)
    return found


def catalogues(tag: str) -> dict[Path, dict[str, str]]:
    return {file: json.loads(file.read_text()) for file in sorted((LOCALES / tag).iterdir())}


def missing(tag: str) -> dict[str, Path]:
    known = {english for messages in catalogues(tag).values() for english in messages}
    return {text: file for text, file in marked().items() if text not in known}


def unused(tag: str) -> list[str]:
    """A fixed phrase need not be marked, so it is enough that it is in the code."""
    code = " ".join(c_text(file.read_text()) for file in (ROOT / "src").rglob("*.c"))
    texts = marked()
    return [
        english for file, messages in catalogues(tag).items() if file.name not in (ASSEMBLED, LISTINGS)
        for english in messages if english not in texts and (CODE.match(english) or english.strip() not in code)
    ]


def markup(text: str) -> Counter[str]:
    """The values, sections and HTML tags that a translation must keep. Plurals are English's own."""
    return Counter(tag for tag in re.findall(r"\{\{.*?\}\}|<[^>]+>", text) if "|plural:" not in tag)


def keeps_placeholders(english: str, translation: str) -> bool:
    part_count = sum(1 for conversion in CONVERSION.findall(english) if conversion)
    named = {int(number) for number in re.findall(r"\{(\d)(?:\|t)?\}", translation)}
    return bool(translation) and markup(english) == markup(translation) and named == set(range(1, part_count + 1))


if __name__ == "__main__":
    lacking = missing(sys.argv[1] if len(sys.argv) > 1 else "zh-Hant")
    print(json.dumps(dict.fromkeys(lacking, ""), ensure_ascii=False, indent=2))
