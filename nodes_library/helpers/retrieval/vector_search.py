"""Retrieval by meaning."""

import os
from typing import Any

import numpy
from langchain_core.vectorstores import InMemoryVectorStore

from .folder import Folder
from .folder_index import FolderIndex


class VectorSearch(FolderIndex):
    """Finds a folder's passages by meaning. Only a passage whose text is new is embedded."""

    TABLES = FolderIndex.TABLES + "CREATE INDEX IF NOT EXISTS by_text ON passages(text);"

    def __init__(self, folder: Folder, embeddings: Any, least_score: float) -> None:
        source = getattr(embeddings, "openai_api_base", "")
        if own := getattr(embeddings, "folder", None):  # relative, as the project may move
            source = os.path.relpath(own, folder.path) if own.drive == folder.path.drive else own
        super().__init__(folder, f"{source} {embeddings.model}")
        self.store, self.least_score = InMemoryVectorStore(embeddings), least_score

    def open(self) -> None:
        super().open()
        self.store.store.clear()

    def save(self, marks: dict[str, str], passages: list[dict[str, Any]]) -> None:
        old = "SELECT text, vector FROM passages WHERE text = ? LIMIT 1"
        vectors = dict(row for p in passages for row in self.database.execute(old, [p["text"]]))
        if new := list(dict.fromkeys(p["text"] for p in passages if p["text"] not in vectors)):
            made = numpy.array(self.store.embeddings.embed_documents(new), numpy.float32)
            vectors.update(zip(new, map(bytes, made), strict=True))
        super().save(marks, [{**each, "vector": vectors[each["text"]]} for each in passages])

    def load(self) -> None:
        """Bring the store up to date with the database, which other processes write to too."""
        loaded = self.store.store
        saved = {str(place) for (place,) in self.database.execute("SELECT id FROM passages")}
        self.store.delete(list(loaded.keys() - saved))
        first = min(map(int, saved - loaded.keys()), default=None)
        new = self.database.execute("SELECT id, vector FROM passages WHERE id >= ?", [first])
        for place, data in new:
            vector = numpy.frombuffer(data, numpy.float32)
            loaded[str(place)] = {"id": str(place), "vector": vector, "text": "", "metadata": {}}

    def search(self, query: str, limit: int) -> list[dict[str, Any]]:
        self.prepare()
        if not query.strip():
            return []
        vector = self.store.embeddings.embed_query(query)  # no one else waits for the model
        with self.held():
            self.load()
            found = self.store.similarity_search_with_score_by_vector(vector, limit)
            best = [(int(document.id or 0), score) for document, score in found]
            return self.results([each for each in best if each[1] >= self.least_score])
