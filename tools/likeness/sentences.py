"""Texts as the scanner cuts them into sentences, by way of read.c."""

import json
import subprocess
from pathlib import Path
from typing import Any, Iterator, NamedTuple

import numpy as np

from accuracy_sets import Sample

READER = Path(__file__).parents[2] / "build/read_sentences"
Request = dict[str, Any]


class Sentence(NamedTuple):
    text: str
    words: bytes  # for each, its key and its marks as two numbers of 64 bits


class Text(NamedTuple):
    sentences: list[Sentence]
    is_tool: bool
    opens_with_summary: bool


def read_texts(requests: list[Request]) -> Iterator[Text]:
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    answers = subprocess.run([READER], input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout
    for request, answer in zip(requests, answers.split("\n")):
        raw, sentences = request.get("text", "").encode(), []
        for sentence in answer.split("\t")[:-1]:
            start, end, *words = (int(number, 16) for number in sentence.split(" "))
            sentences.append(Sentence(raw[start:end].decode(errors="replace"), np.array(words, np.uint64).tobytes()))
        yield Text(sentences, "tool" in request, request.get("is_description", False))


def keys_of(sentence: Sentence) -> np.ndarray:
    return np.frombuffer(sentence.words, np.int64)[::2]


def phrases_in(value: Any) -> Iterator[str]:
    if isinstance(value, str) and (" " in value or not value.isascii()):
        yield value
    elif isinstance(value, (dict, list)):
        for member in value.values() if isinstance(value, dict) else value:
            yield from phrases_in(member)


def valid(text: str) -> str:
    return text.replace("\0", " ").encode(errors="replace").decode()


def requests_for(sample: Sample) -> Iterator[Request]:
    if sample.kind != "server":
        for path in [sample.path] if sample.path.is_file() else sorted(sample.path.rglob("*")):
            if path.suffix in (".md", ".mdx", ".txt") and path.is_file():
                yield {"text": valid(path.read_text(errors="replace"))}
        return
    server = json.loads(sample.path.read_text())
    yield {"tools": server["tools"], "tool": {}, "text": server.get("instructions", "")}
    for tool in server["tools"]:
        for text in phrases_in(tool):
            yield {"text": valid(text), "tool": {"name": tool["name"]},
                   "is_description": text is tool.get("description")}


def read_samples(samples: list[Sample]) -> dict[Sample, list[Text]]:
    requests = [list(requests_for(sample)) for sample in samples]
    texts = read_texts([request for own in requests for request in own])
    return {sample: [next(texts) for _ in own] for sample, own in zip(samples, requests)}
