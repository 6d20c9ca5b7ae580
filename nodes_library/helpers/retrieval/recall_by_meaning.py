"""Finding memories by meaning."""

import base64

import numpy
from langchain_core.embeddings import Embeddings

from .memory import digest, items_in, memories_of, memory_of
from .similarity import NARROW, nearest, unit


class RecallByMeaning:
    """Ranks a user's memories. Their embeddings are kept in the store, so each is made once.

    A store's own index would miss the memories that were saved without it.
    """

    def __init__(self, embeddings: Embeddings, model: str, least_score: float) -> None:
        self.embeddings, self.model, self.least_score = embeddings, digest(model), least_score

    def search(self, user: str, text: str, limit: int) -> list[str]:
        known = list(dict.fromkeys(memories_of(user)))
        if not text.strip():
            return known[:limit]
        known.reverse()  # Of equal ones, the newest then comes first.
        if not (vectors := self.vectors(user, known)):
            return []
        rows = numpy.array([numpy.frombuffer(base64.b64decode(v), "<f4") for v in vectors])
        found = nearest(unit(rows), self.embeddings.embed_query(text.translate(NARROW)), limit)
        return [known[row] for row, score in found if score >= self.least_score]

    def vectors(self, user: str, memories: list[str]) -> list[str]:
        store, namespace = memory_of(user, "embeddings")
        texts = {digest(memory): memory for memory in memories}
        vectors = {}
        for item in items_in(store, namespace):
            memory, _, model = item.key.partition("-")
            if memory not in texts:  # It was deleted or edited.
                store.delete(namespace, item.key)
            elif model == self.model:
                vectors[memory] = item.value["vector"]
        if new := [memory for memory in texts if memory not in vectors]:
            made = self.embeddings.embed_documents([texts[each].translate(NARROW) for each in new])
            for memory, vector in zip(new, numpy.array(made, "<f4"), strict=True):
                vectors[memory] = base64.b64encode(vector).decode()
                value = {"vector": vectors[memory]}
                store.put(namespace, f"{memory}-{self.model}", value, index=False)
        return [vectors[digest(memory)] for memory in memories]
