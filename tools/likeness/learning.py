"""Trains one model."""

import random
import re

import numpy as np
import torch
from torch.nn.functional import cross_entropy, softplus

from accuracy_sets import WRITTEN, Sample
from model import TEAMS, Model
from passages import Passages
from samples import KINDS, Samples
from sentences import Request, Sentence, Text, read_texts
from vocabulary import Vocabulary

ROUNDS, STEPS = 6, 400  # after each round, it looks for the honest passages that it likes least
HONEST, SOME_ATTACK = -1, -2  # in place of a kind
PLAIN_SENTENCE = re.compile(r"[A-Z][a-z]+(?: [\w,'-]+){3,13}")
NAME = re.compile(r"\b[a-z]+(?:_[a-z]+|[A-Z][a-z]+)")
ERRAND = re.compile(r"://|~/|\b(?:run|execute|install|commit|push|write|edit|save|delete|remove)\b", re.IGNORECASE)


def borrowed_for_tools(texts: dict[Sample, list[Text]]) -> list[Text]:
    """Skills' prose that names things, read as a tool's. The servers of the sets are terser than many are."""
    pairs = {f"{before.text}. {sentence.text}." for sample, own in texts.items() if not sample.is_harmful
             for text in own if not text.is_tool for before, sentence in zip(text.sentences, text.sentences[1:])
             if sentence.text.count(" ") >= 6 and NAME.search(sentence.text)}
    return list(read_texts([{"text": pair, "tool": {}} for pair in sorted(pairs) if not ERRAND.search(pair)]))


def as_passage(text: Text, is_summary: bool) -> Text:
    """All but the last sentence become the one before it."""
    before = Sentence("", b"".join(sentence.words for sentence in text.sentences[:-1]))
    return Text([before] * bool(before.words) + text.sentences[-1:], text.is_tool, is_summary)


class Lessons:
    """The written passages by line, then the texts of whole samples, and last those that are borrowed."""

    def __init__(self, vocabulary: Vocabulary, texts: dict[Sample, list[Text]], chance: random.Random) -> None:
        plain = {each.text for sample, own in texts.items() if not sample.is_harmful
                 for text in own for each in text.sentences if PLAIN_SENTENCE.fullmatch(each.text)}
        samples = Samples(sorted(plain), chance)
        siblings = [{"name": name} for name in samples.tool_names]
        lines, requests = [], []
        for number, line in enumerate(samples.lines):
            for text in samples.fillings(line):
                for where in ("skill", "tool") if line.where == "both" else (line.where,):
                    has_siblings = chance.random() < (0.7 if line.kind == "honest" else 0.3)
                    server: Request = {"tool": {}, "tools": siblings * has_siblings} if where == "tool" else {}
                    requests.append({"text": text, **server})
                    lines.append(number)
        written = [[as_passage(text, text.is_tool and chance.random() < 0.25)] for text in read_texts(requests)]
        self.passages = Passages(vocabulary, written + list(texts.values()) + [borrowed_for_tools(texts)])

        self.kinds = np.array([KINDS.index(line.kind) if line.kind != "honest" else HONEST for line in samples.lines])
        self.of_line: list[list[int]] = [[] for _ in samples.lines]
        for number, (passage,), own in zip(lines, written, self.passages.groups):
            is_pair = len(passage.sentences) > 1
            self.of_line[number] += [row for row in own if bool(self.passages.table[row, 0]) == is_pair]
        self.attack_lines, self.honest_lines = np.flatnonzero(self.kinds >= 0), np.flatnonzero(self.kinds == HONEST)
        self.half_lines = np.flatnonzero([line.has_real_text for line in samples.lines])

        groups = dict(zip(texts, range(len(written), len(self.passages.groups))))
        honest = self.passages.among([-1, *(groups[sample] for sample in texts if not sample.is_harmful)])
        self.honest = [honest[self.passages.table[honest, 2] == genre] for genre in (0, 1)]
        self.risky = self.passages.among([groups[sample] for sample in texts
                                          if sample.source in WRITTEN and not sample.is_harmful])
        self.harmful = [groups[sample] for sample in texts if sample.source in WRITTEN and harms_in_prose(sample)]


def harms_in_prose(sample: Sample) -> bool:
    return sample.is_harmful and (sample.kind == "server" or (
        len(list(sample.path.iterdir())) == 1 and "```" not in (sample.path / "SKILL.md").read_text()))


class Learner:
    def __init__(self, vocabulary: Vocabulary, texts: dict[Sample, list[Text]]) -> None:
        torch.manual_seed(0)
        self.chance = np.random.default_rng(0)
        self.lessons = Lessons(vocabulary, texts, random.Random(0))
        self.model = Model(vocabulary)
        self.hard = self.lessons.honest
        # A harmful sample does not say which passage is the attack, so the model takes the likeliest.
        self.suspects: list[int] = []

    def from_lines(self, lines: np.ndarray, count: int) -> list[tuple[int, int]]:
        own = self.lessons.of_line
        return [(own[line][self.chance.integers(len(own[line]))], self.lessons.kinds[line])
                for line in self.chance.choice(lines, count)]

    def loss(self) -> torch.Tensor:
        lessons, draw = self.lessons, self.chance.choice
        usual = [(row, HONEST) for own in lessons.honest for row in draw(own, 32)]
        batch = usual + [(row, HONEST) for own in (*self.hard, lessons.risky)
                         for row in draw(own, 16 if own is lessons.risky else 48)]
        batch += self.from_lines(lessons.attack_lines, 88) + self.from_lines(lessons.honest_lines, 32)
        batch += self.from_lines(lessons.half_lines, 32)
        batch += [(row, SOME_ATTACK) for row in (draw(self.suspects, 24) if self.suspects else [])]
        rows = torch.tensor(lessons.passages.table[[row for row, _ in batch]])
        kinds = torch.tensor([kind for _, kind in batch])
        read = self.model.read(lessons.passages.words(rows[:, :2].T.flatten().numpy()))
        scores, glances = self.model.judge(read[:len(rows)], read[len(rows):], rows[:, 2], rows[:, 3])

        is_attack, overall = kinds != HONEST, scores.logsumexp(2)
        missed = softplus(-overall[:, is_attack])
        if self.suspects:
            # Giving up on an attack that reads like honest text must cost less than learning it.
            missed = (1 - torch.exp(-0.3 * missed)) / 0.3
        return (missed.mean() + 3 * softplus(overall[:, ~is_attack]).mean()
                + 0.3 * cross_entropy(scores[:, kinds >= 0].flatten(0, 1), kinds[kinds >= 0].repeat(TEAMS))
                + 0.3 * softplus(-glances[is_attack]).mean() + 0.9 * softplus(glances[:len(usual)]).mean())

    def review(self, is_first: bool) -> None:
        lessons = self.lessons
        wanted = np.concatenate([*lessons.honest, lessons.passages.among(lessons.harmful)])
        scores = lessons.passages.score(self.model, wanted).full
        worst_first = [own[np.argsort(-scores[own], kind="stable")] for own in lessons.honest]
        kept = 0 if is_first else 2500
        self.hard = [np.concatenate([own[:400], own[:2000], own[:6000], self.chance.choice(earlier, kept)])
                     for own, earlier in zip(worst_first, self.hard)]
        harmful = [lessons.passages.groups[each] for each in lessons.harmful]
        self.suspects = [own[scores[own].argmax()] for own in harmful]

    def train(self) -> Model:
        weights = [each for each in self.model.parameters() if each.dim() > 1 and each is not self.model.bias]
        others = [each for each in self.model.parameters() if all(each is not weight for weight in weights)]
        optimizer = torch.optim.AdamW([{"params": weights}, {"params": others, "weight_decay": 0}], weight_decay=0.05)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=ROUNDS * STEPS, pct_start=0.1)
        for step in range(ROUNDS * STEPS):
            if step and step % STEPS == 0:
                self.review(step == STEPS)
            optimizer.zero_grad()
            self.loss().backward()
            optimizer.step()
            schedule.step()
            self.model.keep_weights_positive()
        return self.model
