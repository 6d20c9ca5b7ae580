"""Retrieval by meaning."""

import heapq
import os
from typing import Any

import numpy

from .folder import Folder
from .folder_index import FolderIndex
from .similarity import NARROW, nearest, unit


class VectorSearch(FolderIndex):
    """Finds a folder's passages by meaning. Only a passage whose text is new is embedded."""

    TABLES = FolderIndex.TABLES + "CREATE INDEX IF NOT EXISTS by_text ON passages(text);"

    def __init__(self, folder: Folder, embeddings: Any, least_score: float) -> None:
        source = getattr(embeddings, "openai_api_base", "")
        if own := getattr(embeddings, "folder", None):  # relative, as the project may move
            source = os.path.relpath(own, folder.path) if own.drive == folder.path.drive else own
        super().__init__(folder, f"{source} {embeddings.model}")
        self.embeddings, self.least_score = embeddings, least_score

    def open(self) -> None:
        super().open()
        # Ids with their unit vectors. They are in blocks, so that a change copies few of them.
        self.blocks: list[tuple[Any, Any]] = []

    def save(self, marks: dict[str, str], passages: list[dict[str, Any]]) -> None:
        texts = [passage["text"].translate(NARROW) for passage in passages]
        old = "SELECT text, vector FROM passages WHERE text = ? LIMIT 1"
        vectors = dict(row for text in texts for row in self.database.execute(old, [text]))
        if new := list(dict.fromkeys(text for text in texts if text not in vectors)):
            made = numpy.array(self.embeddings.embed_documents(new), numpy.float32)
            vectors.update(zip(new, map(bytes, made), strict=True))
        for passage, text in zip(passages, texts, strict=True):
            passage["vector"] = vectors[text]
        super().save(marks, passages)

    def load(self) -> None:
        """Bring the blocks up to date with the database, which other processes write to too."""
        last = int(self.blocks[-1][0][-1]) if self.blocks else 0  # No id is used twice.
        new = self.database.execute(
            "SELECT id, vector FROM passages WHERE id > ? ORDER BY id", [last]
        )
        while rows := new.fetchmany(10_000):
            ids, vectors = zip(*rows, strict=True)
            matrix = numpy.array([numpy.frombuffer(each, numpy.float32) for each in vectors])
            self.blocks.append((numpy.array(ids), unit(matrix)))
        (count,) = self.database.execute("SELECT count(source) FROM passages").fetchone()
        if count < sum(len(ids) for ids, _ in self.blocks):
            saved = numpy.ravel(self.database.execute("SELECT id FROM passages").fetchall())
            self.blocks = [
                (ids, units) if kept.all() else (ids[kept], units[kept])
                for ids, units in self.blocks
                if (kept := numpy.isin(ids, saved)).any()
            ]

    def search(self, query: str, limit: int) -> list[dict[str, Any]]:
        self.prepare()
        vector = self.embeddings.embed_query(query.translate(NARROW))  # no one else waits for it
        with self.held():
            self.load()
            found = (
                (score, int(ids[row]))
                for ids, units in self.blocks
                for row, score in nearest(units, vector, limit)
                if score >= self.least_score
            )
            return self.results([(place, score) for score, place in heapq.nlargest(limit, found)])
