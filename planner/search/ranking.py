"""Chooses the functions that together cover a goal."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from planner.search.catalogue import Catalogue
from planner.search.embedders import Vectors
from planner.search.text import terms


@dataclass(frozen=True)
class Match:
    """`clause` is the part of the goal that brought the function in; `cosine` is None on keywords alone."""

    name: str
    score: float
    cosine: float | None
    clause: str


def rank(
    catalogue: Catalogue,
    views: Sequence[str],
    vectors: Vectors | None,
    limit: int,
    excluded: Collection[str],
    threshold: float | None,
) -> list[Match]:
    cosines = catalogue.cosines(vectors)
    keywords = np.array([catalogue.keywords(sorted(set(terms(view)))).sum(axis=0) for view in views])
    scores = 0.15 * keywords + (0 if cosines is None else cosines)
    allowed = keywords.any(axis=0) if cosines is None else cosines.max(axis=0) >= (threshold or -2)
    allowed[[catalogue.columns[name] for name in excluded if name in catalogue.columns]] = False
    shares = np.exp((scores - scores.max(axis=1, keepdims=True)) / 0.07)
    shares /= shares.sum(axis=1, keepdims=True)
    total = shares.sum(axis=0)
    return [
        Match(
            catalogue.names[column],
            float(total[column]),
            None if cosines is None else float(cosines[:, column].max()),
            views[shares[:, column].argmax()],
        )
        for column in np.argsort(-total, kind="stable")
        if allowed[column]
    ][:limit]
