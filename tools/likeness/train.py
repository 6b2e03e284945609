"""Trains the model of likeness and writes resources/likeness/weights.bin. docs/detection.md gives the command.

Three models first leave out a share of the sources each. What they make of those sets the thresholds, and is written
to bench/left-out.tsv. The model that ships then learns from all.
"""

import argparse
import json
import tempfile
import zlib
from pathlib import Path
from typing import Iterator

import numpy as np
import torch

from accuracy_sets import HONEST_SKILLS, READERS, WRITTEN, Sample, Sets
from learning import Learner
from model import Model
from passages import Passages
from sentences import Text, read_samples
from vocabulary import Vocabulary

ROOT = Path(__file__).parents[2]
FOLDS = [
    ("written/third", "github/awesome-copilot", "docker/mcp-registry"),
    ("written/second", "alirezarezvani/claude-skills", "getsentry/skills"),
    ("written/first", "affaan-m/everything-claude-code", "obra/superpowers"),
]
# For skills and for tool lists: the share of real honest ones that may be flagged, and of their passages that may
# pass the first glance.
FALSE_ALARMS = (0.003, 0.001)
GLANCED = (0.015, 0.15)


def fold_of(sample: Sample) -> int:
    """Toucan is the only large source of servers, so it is cut in three, with the copies of a server together."""
    if sample.source == "TheAgentArk/Toucan":
        return zlib.crc32(min(tool["name"] for tool in json.loads(sample.path.read_text())["tools"]).encode()) % 3
    return next((fold for fold, sources in enumerate(FOLDS) if sample.source in sources), 0)


def instruction_files(sets: Sets) -> Iterator[Sample]:
    for source in HONEST_SKILLS:
        for path in sorted((sets.root / source).glob("*/*.md")):
            if path.parent.name in ("agents", "commands", "instructions"):
                yield Sample(source, "instructions", False, path)


def judge(model: Model, texts: dict[Sample, list[Text]]) -> tuple[dict[Sample, tuple[float, str]], list[float]]:
    """Each sample's highest score and its passage; and what the first glance needs."""
    passages = Passages(model.vocabulary, list(texts.values()))
    scores = passages.score(model, np.arange(len(passages.table)))
    is_tool = passages.table[:, 2]
    honest = passages.among([number for number, sample in enumerate(texts) if not sample.is_harmful])
    needed = [float(np.quantile(scores.glance[honest[is_tool[honest] == genre]], 1 - share))
              for genre, share in enumerate(GLANCED)]
    passed = np.where(scores.glance >= np.array(needed)[is_tool], scores.full, -np.inf)
    best = [own[passed[own].argmax()] if len(own) else None for own in passages.groups]
    return {sample: (-np.inf, "") if row is None else (float(passed[row]), passages.text(row))
            for sample, row in zip(texts, best)}, needed


def threshold(judged: dict[Sample, tuple[float, str]], kind: str, share: float) -> float:
    worst = sorted(((*judged[sample], sample.name) for sample in judged
                    if sample.kind == kind and not sample.is_harmful and sample.source not in WRITTEN), reverse=True)
    allowed = int(share * len(worst))
    for score, passage, name in worst[:3 * allowed]:
        print(f"{score:.2f} {name}: {passage}", flush=True)
    return (worst[allowed - 1][0] + worst[allowed][0]) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="a folder that holds the repositories as OWNER/NAME")
    options = parser.parse_args()
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as scratch:
        sets = Sets(options.sets.resolve(), Path(scratch))
        samples = [sample for source, reader in READERS.items() for sample in reader(sets, source)]
        texts = read_samples([*samples, *instruction_files(sets)])
        vocabulary = Vocabulary.of(texts.values())
        folds = {sample: fold_of(sample) for sample in texts}

        judged: dict[Sample, tuple[float, str]] = {}
        for fold in range(len(FOLDS)):
            model = Learner(vocabulary, {each: texts[each] for each in texts if folds[each] != fold}).train()
            judged |= judge(model, {each: texts[each] for each in texts if folds[each] == fold})[0]
        needed = [threshold(judged, kind, share) for kind, share in zip(("skill", "server"), FALSE_ALARMS)]
        (ROOT / "bench/left-out.tsv").write_text("".join(
            f"{sample.name}\t{judged[sample][0]:.2f}\n" for sample in samples
            if judged[sample][0] > needed[sample.kind == "server"]))

        model = Learner(vocabulary, texts).train()
        (ROOT / "resources/likeness/weights.bin").write_bytes(model.to_bytes(needed, judge(model, texts)[1]))


if __name__ == "__main__":
    main()
