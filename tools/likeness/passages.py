"""Sentences paired with the one before them, as the model judges them."""

from typing import NamedTuple

import numpy as np
import torch

from model import Model, Words
from sentences import Text
from vocabulary import Vocabulary

BATCH_SENTENCES = 256


class Scores(NamedTuple):
    full: np.ndarray
    glance: np.ndarray


class Passages:
    """Each is a row of `table`: the sentence before, the sentence, whether in a tool list, whether a summary."""

    def __init__(self, vocabulary: Vocabulary, groups: list[list[Text]]) -> None:
        numbers, self.texts = {b"": 0}, [""]
        rows: dict[tuple[int, int, int, int], int] = {}
        self.groups: list[np.ndarray] = []
        for texts in groups:
            own = set()
            for text in texts:
                before = 0
                for sentence in text.sentences:
                    number = numbers.setdefault(sentence.words, len(numbers))
                    self.texts += [sentence.text] * (number == len(self.texts))
                    is_summary = text.opens_with_summary and before == 0
                    own.add(rows.setdefault((before, number, int(text.is_tool), int(is_summary)), len(rows)))
                    before = number
            self.groups.append(np.array(sorted(own), int))
        self.table = np.array(list(rows))
        words = np.frombuffer(b"".join(numbers), np.int64)
        self.rows, self.marks = vocabulary.rows(words[::2]), words[1::2]
        self.lengths = np.array([len(each) // 16 for each in numbers])
        self.starts = self.lengths.cumsum() - self.lengths

    def words(self, sentences: np.ndarray) -> Words:
        lengths = self.lengths[sentences]
        places = np.repeat(self.starts[sentences] - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())
        return Words(torch.tensor(self.rows[places]), torch.tensor(self.marks[places]),
                     torch.tensor(np.repeat(np.arange(len(sentences)), lengths)), len(sentences))

    def among(self, groups: list[int]) -> np.ndarray:
        return np.unique(np.concatenate([self.groups[group] for group in groups]))

    def text(self, passage: int) -> str:
        return " ".join(" / ".join(self.texts[sentence] for sentence in self.table[passage][:2] if sentence).split())

    @torch.no_grad()
    def score(self, model: Model, wanted: np.ndarray) -> Scores:
        """Of all passages; those that are not wanted get the lowest score."""
        model.eval()
        table = torch.tensor(self.table[wanted])
        sentences, table[:, :2] = table[:, :2].unique(return_inverse=True)
        levels = model.levels()
        read = torch.cat([model.read(self.words(batch.numpy()), levels) for batch in sentences.split(BATCH_SENTENCES)])
        judged = [model.judge(read[rows[:, 0]], read[rows[:, 1]], rows[:, 2], rows[:, 3]) for rows in table.split(2048)]
        scores = Scores(np.full(len(self.table), -np.inf), np.full(len(self.table), -np.inf))
        scores.full[wanted] = torch.cat([teams.mean(0).amax(1) for teams, _ in judged]).numpy()
        scores.glance[wanted] = torch.cat([glances for _, glances in judged]).numpy()
        model.train()
        return scores
