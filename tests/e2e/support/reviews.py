"""Drafts, evidence and stand-in agents for the tests of reviews."""

import base64
import json
import struct
import zlib
from pathlib import Path

VERDICT = {
    "hlido_opinion": {"headline": "Does what it says", "body": "It kept every note.\n\nSearch is literal."},
    "tier_rationale": "Everything tested works.",
    "what_it_does_well": ["Stores notes"],
    "what_it_fails_at": ["Fuzzy search"],
}


def start_draft(assay, slug="notes", **members):
    """Adds the entry if need be, and gives the path of a draft with its verdict written."""
    assay.add({"id": slug, "name": slug.title()})
    path = Path(assay.json("review", "new", slug)["path"])
    edit(path, **{**VERDICT, **members})
    return path


def edit(path, **members):
    path.write_text(json.dumps({**json.loads(path.read_text()), **members}))


def publish_review(assay, slug="notes", **members):
    start_draft(assay, slug, **{"score": 80, **members})
    return assay.json("review", "publish", slug)


def import_reviews(assay, *scorecards, options=()):
    return assay.json("review", "import", "-", *options, stdin="\n".join(map(json.dumps, scorecards)))


def statement_of(envelope):
    return json.loads(base64.b64decode(envelope["payload"]))


def write_png(path):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"\0\x10\x80\xf0"))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))
    return path


def completion(content=None, usage=None, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": "stop"}
    return {"choices": [choice], **({"usage": usage} if usage else {})}


def memory_server(node_package, folder):
    """The last arguments of `review run`, for the reference memory server."""
    program = node_package("mcp") / "node_modules/@modelcontextprotocol/server-memory/dist/index.js"
    return ["--env", f"MEMORY_FILE_PATH={folder / 'memory.jsonl'}", "--", "node", program]
