"""Embeddings made on this machine."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

from langchain_core.embeddings import Embeddings


class LocalEmbeddings(Embeddings):
    """A fastembed model, loaded on first use and downloaded then unless `folder` holds it."""

    def __init__(self, model: str, folder: Path | None = None) -> None:
        self.model, self.folder = model, folder

    @cached_property
    def loaded(self) -> Any:
        from fastembed import TextEmbedding
        from huggingface_hub.constants import HF_HUB_CACHE

        if self.folder:
            return TextEmbedding(self.model, specific_model_path=str(self.folder))
        # Left to itself, fastembed would use the temporary folder.
        return TextEmbedding(self.model, os.environ.get("FASTEMBED_CACHE_PATH") or HF_HUB_CACHE)

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [vector.tolist() for vector in self.loaded.passage_embed(texts)]

    def embed_query(self, text: str) -> list[float]:
        return list(next(iter(self.loaded.query_embed(text))).tolist())
