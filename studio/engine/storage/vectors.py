"""The embeddings of a store's memories, kept beside them so that each is computed once."""

from __future__ import annotations

import json
import math
import operator
import sqlite3
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from langchain_core.embeddings import Embeddings
from langgraph.store.base import get_text_at_path

Address = tuple[str, str]
"""A memory's namespace, joined by dots, and its key."""
Fields = Literal[False] | list[str] | None
"""The `index` of a `put`: no fields, these fields, or the store's own."""
Vectors = dict[str, Sequence[float]]
"""Embeddings by their text."""

SCHEMA = """
CREATE TABLE IF NOT EXISTS indexed_fields (
    prefix TEXT NOT NULL, key TEXT NOT NULL, fields TEXT NOT NULL, PRIMARY KEY (prefix, key)
);
CREATE TABLE IF NOT EXISTS embeddings (
    prefix TEXT NOT NULL, key TEXT NOT NULL, model TEXT NOT NULL, text TEXT NOT NULL,
    vector BLOB NOT NULL, PRIMARY KEY (prefix, key, model, text)
)
"""
_AT = "WHERE prefix = ? AND key = ?"


@dataclass(frozen=True)
class Index:
    embeddings: Embeddings
    model: str
    """It tells these embeddings from another model's, which cannot be compared with them."""
    fields: Sequence[str] = ("$",)

    def texts(self, value: dict[str, Any], fields: Fields) -> list[str]:
        paths = self.fields if fields is None else fields or ()
        return list(dict.fromkeys(text for path in paths for text in get_text_at_path(value, path)))

    def embed(self, texts: list[str]) -> Vectors:
        distinct = list(dict.fromkeys(texts))
        made = self.embeddings.embed_documents(distinct) if distinct else []
        return dict(zip(distinct, made, strict=True))

    def read(
        self, connection: sqlite3.Connection, address: Address, value: dict[str, Any]
    ) -> tuple[Vectors, list[str]]:
        """A memory's embeddings, and those of its texts that have none yet."""
        chosen = connection.execute(f"SELECT fields FROM indexed_fields {_AT}", address).fetchone()
        texts = self.texts(value, json.loads(chosen[0]) if chosen else None)
        query = f"SELECT text, vector FROM embeddings {_AT} AND model = ?"
        rows = connection.execute(query, (*address, self.model))
        known: Vectors = {text: array("d", data) for text, data in rows if text in texts}
        return known, [text for text in texts if text not in known]

    def keep(self, connection: sqlite3.Connection, address: Address, made: Vectors) -> None:
        connection.executemany(
            "INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?, ?, ?)",
            [(*address, self.model, text, array("d", v).tobytes()) for text, v in made.items()],
        )


def reset(connection: sqlite3.Connection, address: Address, fields: Fields) -> None:
    """Drop the embeddings of a memory that was replaced or deleted, and note its new fields."""
    for table in ("embeddings", "indexed_fields"):
        connection.execute(f"DELETE FROM {table} {_AT}", address)
    if fields is not None:
        row = (*address, json.dumps(fields))
        connection.execute("INSERT INTO indexed_fields VALUES (?, ?, ?)", row)


def likeness(wanted: Sequence[float], vectors: Iterable[Sequence[float]]) -> float | None:
    """The best cosine among a memory's embeddings, as in LangGraph's own stores."""
    length = math.hypot(*wanted)

    def cosine(vector: Sequence[float]) -> float:
        lengths = length * math.hypot(*vector)
        return float(sum(map(operator.mul, wanted, vector))) / lengths if lengths else 0.0

    return max(map(cosine, vectors), default=None)


def best_first(score: float | None) -> float:
    return math.inf if score is None else -score
