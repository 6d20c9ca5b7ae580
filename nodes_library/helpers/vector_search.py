"""Retrieval by meaning."""

import hashlib
import json
import threading
import uuid
from collections.abc import Callable
from typing import Any

from langchain_core.vectorstores import InMemoryVectorStore

from .folder import Folder


class VectorSearch:
    """Finds a folder's passages by meaning. Vectors are kept in its `.index`, a file for each."""

    def __init__(self, folder: Folder, embeddings: Any, least_score: float) -> None:
        self.folder, self.least_score, self.lock = folder, least_score, threading.RLock()
        self.store = InMemoryVectorStore(embeddings)
        self.loaded: dict[str, tuple[object, list[str]]] = {}
        server = getattr(embeddings, "openai_api_base", "")
        self.index = (
            folder.path
            / ".index"
            / self.digest(f"{server} {embeddings.model} {folder.size}".encode())
        )

    @staticmethod
    def digest(data: bytes) -> str:
        return hashlib.sha256(data).hexdigest()[:24]

    def refresh(self, progress: Callable[[int, int, str], None] | None = None) -> dict[str, int]:
        """Embed the files that are new or changed, and forget those that are gone."""
        with self.lock:
            files, changed = self.folder.files(), 0
            self.index.mkdir(parents=True, exist_ok=True)
            (self.index.parent / ".gitignore").write_text("*\n")
            for name in [
                name for name, (mark, _) in self.loaded.items() if files.get(name) != mark
            ]:
                self.store.delete(self.loaded.pop(name)[1])
            new = [name for name in files if name not in self.loaded]
            for done, name in enumerate(new):
                if progress:
                    progress(done, len(new), name)
                changed += self.load(name, files[name])
            kept = {self.digest(name.encode()) for name in files}
            for saved in self.index.glob("*.json"):
                if saved.stem not in kept:
                    saved.unlink(missing_ok=True)
            return {"files": len(files), "changed": changed, "passages": len(self.store.store)}

    def load(self, name: str, mark: object) -> bool:
        """Bring one file into the store, and tell whether it had to be embedded."""
        saved = self.index / f"{self.digest(name.encode())}.json"
        content = self.digest((self.folder.path / name).read_bytes())
        stored = json.loads(saved.read_bytes()) if saved.is_file() else {}
        if stale := stored.get("content") != content:
            passages = self.folder.passages(name)
            ids = self.store.add_texts([p["text"] for p in passages], passages) if passages else []
            stored = {"content": content, "entries": {key: self.store.store[key] for key in ids}}
            partial = saved.with_suffix(f".{uuid.uuid4().hex}")
            partial.write_text(json.dumps(stored))
            partial.replace(saved)
        self.store.store.update(stored["entries"])
        self.loaded[name] = (mark, list(stored["entries"]))
        return bool(stale)

    def search(self, query: str, limit: int) -> list[dict[str, Any]]:
        with self.lock:
            self.refresh()
            found = self.store.similarity_search_with_score(query, limit) if query.strip() else []
        return [
            {**doc.metadata, "score": round(score, 3)}
            for doc, score in found
            if score >= self.least_score
        ]
