"""Ranking by the cosine of embeddings."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy

NARROW = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in range(ord("０"), ord("ｚ") + 1)
    if chr(code).isalnum()
}
"""For `str.translate`. Small models do not know full-width letters and digits."""


def unit(vectors: Any) -> Any:
    """Vectors scaled to a length of one. One of no length stays as it is."""
    lengths = numpy.sqrt(numpy.einsum("...i,...i", vectors, vectors))[..., None]
    return vectors / numpy.where(lengths, lengths, 1)


def nearest(units: Any, query: Sequence[float], limit: int) -> list[tuple[int, float]]:
    """The rows most like the query, with their cosines. Of equal rows, the last comes first."""
    if units.shape[1] != len(query):
        raise ValueError(
            f"The model gives {len(query)} dimensions, and the saved embeddings have "
            f"{units.shape[1]}. Delete them, as another model of this name made them."
        )
    wanted = unit(numpy.array(query, numpy.float64))
    rough = numpy.einsum("ij,j", units, wanted.astype(numpy.float32))
    last = min(limit, len(rough))
    # That product is fast but rounded, so the close calls are worked out again.
    rows = numpy.flatnonzero(rough >= numpy.partition(rough, -last)[-last] - 1e-4)
    scores = (units[rows] * wanted).sum(axis=1)
    best = numpy.argsort(scores, kind="stable")[::-1][:limit]
    return [(int(rows[place]), float(scores[place])) for place in best]
