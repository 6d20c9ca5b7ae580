"""Retrieval by meaning."""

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
        self.ids: Any = numpy.empty(0, numpy.int64)
        self.units: Any = None  # a row for each id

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
        """Bring the rows up to date with the database, which other processes write to too."""
        # No id is used twice, so these two tell whether anything has changed.
        last = int(self.ids[-1]) if len(self.ids) else 0
        state = "SELECT (SELECT count(*) FROM passages), (SELECT ifnull(max(id), 0) FROM passages)"
        if self.database.execute(state).fetchone() == (len(self.ids), last):
            return
        ids = numpy.sort([place for (place,) in self.database.execute("SELECT id FROM passages")])
        blocks = [self.units[numpy.isin(self.ids, ids)]] if len(self.ids) else []
        new = self.database.execute("SELECT vector FROM passages WHERE id > ? ORDER BY id", [last])
        while rows := new.fetchmany(1000):
            blocks.append(unit(numpy.array([numpy.frombuffer(v, numpy.float32) for (v,) in rows])))
        self.ids, self.units = ids, numpy.concatenate(blocks) if blocks else None

    def search(self, query: str, limit: int) -> list[dict[str, Any]]:
        self.prepare()
        vector = self.embeddings.embed_query(query.translate(NARROW))  # no one else waits for it
        with self.held():
            self.load()
            found = nearest(self.units, vector, limit) if len(self.ids) else []
            return self.results(
                [(int(self.ids[row]), score) for row, score in found if score >= self.least_score]
            )
