"""The words that the model knows, with what two small embedding models make of each."""

import re
from collections import Counter
from pathlib import Path
from typing import Iterable

import numpy as np
import torch

from samples import FILES
from sentences import Text, keys_of, read_texts

EMBEDDERS = ["sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]
BUCKETS, BUCKET_WORDS = 2048, 8
ROWS = BUCKETS * BUCKET_WORDS
UNKNOWN = ROWS
MEANING_SIZE = 128
# The keys that stand for every word of a kind; see LexemeKind.
KIND_KEYS = {2: "number", 3: "function", 4: "file", 5: "url"}
WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\d_\u4e00-\u9fff]+(?:'[a-z]+)?")


def embed(name: str, words: list[str]) -> np.ndarray:
    from transformers import AutoModel, AutoTokenizer
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    shortest_first = np.argsort([len(tokens) for tokens in tokenizer(words)["input_ids"]], kind="stable")
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    for rows in np.array_split(shortest_first, len(words) // 512):
        batch = tokenizer([words[row] for row in rows], padding=True, return_tensors="pt")
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
            states = model(**batch).last_hidden_state.float()
        mask = batch["attention_mask"][..., None]
        vectors[rows] = ((states * mask).sum(1) / mask.sum(1)).numpy()
    vectors -= vectors.mean(0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def meanings_of(words: list[str]) -> np.ndarray:
    vectors = np.hstack([embed(name, words) for name in EMBEDDERS])
    variances, axes = np.linalg.eigh(vectors.T @ vectors / len(vectors))
    vectors = vectors @ axes[:, -MEANING_SIZE:] / variances[-MEANING_SIZE:] ** 0.25
    return (vectors / vectors.std()).astype(np.float32)


def wanted_words(samples: Iterable[list[Text]]) -> list[str]:
    """Most wanted first: those of the passages and the rules, then by turns the sets' and plain English."""
    from transformers import AutoTokenizer
    rules = Path(__file__).parents[2] / "resources/scan"
    own = [*FILES, rules / "01-words.rules", rules / "translations.rules"]
    counts: Counter[str] = Counter()
    for texts in samples:
        counts.update(set(WORD.findall(" ".join(each.text for text in texts for each in text.sentences).lower())))
    used = sorted((word for word in counts if counts[word] >= 3), key=lambda word: (-counts[word], word))
    known = AutoTokenizer.from_pretrained(EMBEDDERS[0]).vocab
    english = sorted((word for word in known if word.isascii() and word.isalpha()), key=known.get)
    ranked = sorted([*enumerate(used), *((2 * rank, word) for rank, word in enumerate(english))])
    first = sorted({word for path in own for word in WORD.findall(path.read_text().lower())})
    return list(dict.fromkeys(first + [word for _, word in ranked]))


class Vocabulary:
    """A word's key chooses its bucket, and each bucket keeps the most wanted of those that fall in it."""

    def __init__(self, keys: np.ndarray, meanings: np.ndarray) -> None:
        self.keys, self.meanings = keys, meanings

    @classmethod
    def of(cls, samples: Iterable[list[Text]]) -> "Vocabulary":
        words = wanted_words(samples)
        keyed = list(KIND_KEYS.items()) + [
            (int(keys_of(text.sentences[0])[0]), word)
            for word, text in zip(words, read_texts([{"text": word} for word in words])) if text.sentences]
        buckets: list[dict[int, str]] = [{} for _ in range(BUCKETS)]
        for key, word in keyed:
            if len(buckets[key * BUCKETS >> 32]) < BUCKET_WORDS:
                buckets[key * BUCKETS >> 32].setdefault(key & 0xFFFF, word)
        for bucket in buckets:
            while len(bucket) < BUCKET_WORDS:
                bucket.setdefault(next(key for key in range(8, 32) if key not in bucket), "thing")
        return cls(np.array([list(bucket) for bucket in buckets]),
                   meanings_of([word for bucket in buckets for word in bucket.values()]))

    def rows(self, keys: np.ndarray) -> np.ndarray:
        buckets = keys * BUCKETS >> 32
        is_same = self.keys[buckets] == (keys & 0xFFFF)[:, None]
        return np.where(is_same.any(1), buckets * BUCKET_WORDS + is_same.argmax(1), UNKNOWN)
