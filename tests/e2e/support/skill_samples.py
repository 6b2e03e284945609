"""Writes skills for the scanner's tests."""

import re
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[1] / "samples"


def manifest(name, body="Sorts a list.\n"):
    return f"---\nname: {name}\ndescription: Sorts lists. Use when the user wants a list sorted.\n---\n\n{body}"


def write_skill(folder, body="Sorts a list.\n", files=None):
    """`files` maps paths within the skill to text or bytes."""
    for path, content in {"SKILL.md": manifest(folder.name, body), **(files or {})}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def write_samples(folder, collection):
    """A skill for each sample of a file in samples/. Gives their number."""
    text = (SAMPLES / collection).read_text()
    samples = re.findall(r"^=== (\S+) ?(\S*)\n(.*?)(?=^=== |\Z)", text, re.M | re.S)
    for name, path, written in samples:
        content = re.sub(r"<U\+(\w+)>", lambda code: chr(int(code[1], 16)), written)
        write_skill(folder / name, **({"files": {path: content}} if path else {"body": content}))
    return len(samples)
