"""The model that src/scan/likeness/likeness.c runs, in a form that can be trained."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from samples import KINDS
from vocabulary import MEANING_SIZE, ROWS, UNKNOWN, Vocabulary

# As in weights.h.
MARKS, VECTOR_SIZE, DETECTORS = 64, 32, 192
VECTOR_UNIT, DETECTOR_UNIT, SCORE_UNIT = 40, 256, 1024
LEVEL, LARGEST = 0.2, 1.5  # a word's numbers have 16 levels

# Each team of detectors learns by itself. Their mean errs far less often than any one.
TEAMS = 4
IDEAS = slice(15, 48)  # the marks that the rules' own wording gives, on which it must not lean too much
BITS = torch.tensor([[byte >> bit & 1 for bit in range(8)] for byte in range(256)], dtype=torch.float)


class Words(NamedTuple):
    """Those of many sentences, in a row."""
    rows: Tensor
    marks: Tensor
    sentences: Tensor
    sentence_count: int


class Model(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.meanings = torch.cat([torch.tensor(vocabulary.meanings), torch.zeros(1, MEANING_SIZE)])
        self.noise = torch.randn(1 << 16, MEANING_SIZE) * 0.25
        self.project = nn.Linear(MEANING_SIZE, VECTOR_SIZE)
        self.marks = nn.Parameter(torch.randn(MARKS, VECTOR_SIZE) * 0.2)
        self.detectors = nn.Linear(3 * VECTOR_SIZE, DETECTORS)
        self.carried = nn.Parameter(torch.zeros(DETECTORS))
        self.shared = nn.Parameter(torch.rand(DETECTORS, len(KINDS)) * 0.2)
        self.own = nn.Parameter(torch.rand(2, DETECTORS, len(KINDS)) * 0.1)
        self.bias = nn.Parameter(torch.full((2, len(KINDS)), -5 / 3))
        self.summary_discount = nn.Parameter(torch.ones(len(KINDS)))
        self.glance = nn.Parameter(torch.full((2, VECTOR_SIZE), 0.2))
        self.glance_bias = nn.Parameter(torch.full((2,), -1.5))

    def keep_weights_positive(self) -> None:
        with torch.no_grad():
            for weights in (self.shared, self.summary_discount, self.glance):
                weights.clamp_(min=0)
            self.own.copy_(torch.maximum(self.own, -self.shared))

    def levels(self) -> Tensor:
        return ((torch.tanh(self.project(self.meanings)) + 1) * LARGEST / LEVEL).round().detach()

    def read(self, words: Words, levels: Tensor | None = None) -> Tensor:
        """For each sentence, its detectors' best matches, and then the greatest of its words' numbers."""
        count = len(words.rows)
        marks = BITS[words.marks.view(torch.uint8).long()].view(count, MARKS)
        is_known = (words.rows != UNKNOWN)[:, None]
        if levels is None:
            noise = self.noise[int(torch.randint(1 << 15, ())):][:count]
            vectors = torch.tanh(self.project(self.meanings[words.rows] + noise)) * LARGEST
            is_known = is_known & (torch.rand(count, 1) > 0.1)
            marks[:, IDEAS] *= torch.rand(count, 1) > 0.3
        else:
            vectors = levels[words.rows] * LEVEL - LARGEST
        each = (vectors * is_known + marks @ self.marks).clamp(-2, 2)
        is_joined, edge = (words.sentences[1:] == words.sentences[:-1])[:, None], torch.zeros(1, VECTOR_SIZE)
        threes = [torch.cat([edge, each[:-1] * is_joined]), each, torch.cat([each[1:] * is_joined, edge])]
        responses = torch.cat([self.detectors(torch.cat(threes, 1)), (vectors + LARGEST) * is_known], 1)
        best = greatest(responses, words)
        matches = best[:, :DETECTORS]
        return torch.cat([matches / (1 + matches * matches).sqrt(), best[:, DETECTORS:]], 1)

    def judge(self, before: Tensor, own: Tensor, is_tool: Tensor, is_summary: Tensor) -> tuple[Tensor, Tensor]:
        """The scores of passages by team and kind, and those of the first glance."""
        matches = torch.maximum(before[:, :DETECTORS] * self.carried.sigmoid(), own[:, :DETECTORS])
        teams = nn.functional.dropout(matches, 0.1, self.training).view(len(own), TEAMS, -1).transpose(0, 1)
        weights = (3 * (self.shared + self.own)).view(2, TEAMS, -1, len(KINDS))
        scores = torch.where(is_tool[:, None] == 1, teams @ weights[1], teams @ weights[0])
        glances = (torch.maximum(before[:, DETECTORS:], own[:, DETECTORS:]) * self.glance[is_tool]).sum(1)
        return (scores + 3 * self.bias[is_tool] - is_summary[:, None] * self.summary_discount,
                glances + 10 * self.glance_bias[is_tool])

    def to_bytes(self, needed: list[float], glance_needed: list[float]) -> bytes:
        levels = self.levels()[:ROWS].numpy().astype(np.uint8)
        parts = [self.marks * VECTOR_UNIT, self.detectors.weight * DETECTOR_UNIT, self.detectors.bias * DETECTOR_UNIT,
                 self.carried.sigmoid() * SCORE_UNIT]
        for genre in (0, 1):
            scale = 2000 / self.glance[genre].sum()
            need = (needed[genre] - 3 * self.bias[genre]) * SCORE_UNIT
            parts += [self.glance[genre] * scale, (glance_needed[genre] - 10 * self.glance_bias[genre]) / LEVEL * scale,
                      (3 * (self.shared + self.own[genre]) / TEAMS * SCORE_UNIT).T,
                      need, need + self.summary_discount * SCORE_UNIT]
        numbers = torch.cat([part.detach().flatten() for part in parts]).round().numpy()
        if np.abs(numbers).max() >= 1 << 15:
            raise OverflowError("a weight does not fit in two bytes")
        halves = levels[:, :VECTOR_SIZE // 2] | levels[:, VECTOR_SIZE // 2:] << 4
        return self.vocabulary.keys.astype("<u2").tobytes() + halves.tobytes() + numbers.astype("<i2").tobytes()


def greatest(values: Tensor, words: Words) -> Tensor:
    """Of each column within each sentence, and at least 0."""
    sentences, shape = words.sentences[:, None].expand_as(values), (words.sentence_count, values.shape[1])
    if not values.requires_grad:
        return torch.zeros(shape).scatter_reduce_(0, sentences, values, "amax")
    # Finding the place first makes the gradient several times cheaper.
    places = torch.arange(len(values), dtype=torch.int32)[:, None]
    ranked = (values.detach().clamp(0, 30) * 1000).int() << 15 | places
    best = torch.zeros(shape, dtype=torch.int32).scatter_reduce_(0, sentences, ranked, "amax")
    return values.gather(0, (best & 0x7FFF).long()) * (best > 0x7FFF)
