"""Retrieval by meaning."""

from typing import Any

import numpy
from langchain_core.vectorstores import InMemoryVectorStore

from .folder import Folder
from .folder_index import FolderIndex


class VectorSearch(FolderIndex):
    """Finds a folder's passages by meaning. Only a passage whose text is new is embedded."""

    def __init__(self, folder: Folder, embeddings: Any, least_score: float) -> None:
        server = getattr(embeddings, "openai_api_base", "")
        super().__init__(folder, f"{server} {embeddings.model}")
        self.store, self.least_score = InMemoryVectorStore(embeddings), least_score

    def save(self, marks: dict[str, str], passages: list[dict[str, Any]]) -> None:
        old = "SELECT text, vector FROM passages WHERE source = ?"
        vectors = dict(row for name in marks for row in self.database.execute(old, [name]))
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
        with self.lock:
            self.refresh()
            self.load()
            found = self.store.similarity_search_with_score(query, limit) if query.strip() else []
            best = [(int(document.id or 0), score) for document, score in found]
            return self.results([each for each in best if each[1] >= self.least_score])
