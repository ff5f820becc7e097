"""Learns from examples which class a short text belongs to: ridge regression on its meaning and its words."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np

from planner.search.embedders import Vectors, unit

_BUCKETS = 1536
_PAIR_WEIGHT = 0.6
_MEANING_WEIGHT = 2.0
_RIDGE = 0.5
_BALANCE = 0.5
"""At 1, every class counts the same however many examples it has."""


class Classifier:
    def __init__(self, texts: Sequence[Sequence[str]], meanings: Vectors | None, labels: Sequence[int]) -> None:
        """Each text is its tokens. Without `meanings`, it learns from the words alone."""
        buckets = [set(map(_bucket, _features(tokens))) for tokens in texts]
        uses = np.bincount([bucket for found in buckets for bucket in found], minlength=_BUCKETS)
        self._rarity = np.log((1 + len(texts)) / (1 + uses), dtype=np.float32)
        self.uses_meaning = meanings is not None
        sizes = Counter(labels)
        typical = len(labels) / len(sizes)
        weights = np.array([(typical / sizes[label]) ** (_BALANCE / 2) for label in labels], dtype=np.float32)
        rows = self._rows(texts, meanings) * weights[:, None]
        by_class = np.zeros((max(labels) + 1, rows.shape[1]), dtype=np.float32)
        np.add.at(by_class, list(labels), rows * weights[:, None])
        gram = rows.T @ rows
        gram[np.diag_indices_from(gram)] += _RIDGE
        self._weights = np.linalg.solve(gram, by_class.T)

    def scores(self, tokens: Sequence[str], meaning: Vectors | None) -> list[float]:
        """For each class: near 1 if the text is like its examples, and near 0 if it is not."""
        (row,) = self._rows([tokens], meaning)
        # With no meaning at hand, the words' own weights still rank the classes.
        return list(map(float, row @ self._weights[: len(row)]))

    def _rows(self, texts: Sequence[Sequence[str]], meanings: Vectors | None) -> Vectors:
        words = np.zeros((len(texts), _BUCKETS), dtype=np.float32)
        for row, tokens in zip(words, texts, strict=True):
            for feature in _features(tokens):
                row[_bucket(feature)] = _PAIR_WEIGHT if " " in feature else 1
        words = unit(words * self._rarity)
        return words if meanings is None else np.hstack([words, _MEANING_WEIGHT * meanings])


def _features(tokens: Sequence[str]) -> list[str]:
    return [*tokens, *(f"{first} {second}" for first, second in pairwise(["^", *tokens]))]


def _bucket(feature: str) -> int:
    return crc32(feature.encode(errors="replace")) % _BUCKETS
