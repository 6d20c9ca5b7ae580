"""Retrieval with no model."""

import threading
from collections.abc import Callable
from typing import Any

from .folder import Folder
from .keywords import KeywordIndex


class KeywordSearch:
    """Finds a folder's passages by their words. Only files that changed are read again."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.lock = folder, threading.RLock()
        self.read: dict[tuple[str, object], list[dict[str, Any]]] = {}
        self.passages: list[dict[str, Any]] = []
        self.index = KeywordIndex([])

    def refresh(self, progress: Callable[[int, int, str], None] | None = None) -> dict[str, int]:
        with self.lock:
            files = list(self.folder.files().items())
            new = [file for file in files if file not in self.read]
            fresh = {}
            for done, file in enumerate(new):
                if progress:
                    progress(done, len(new), file[0])
                fresh[file] = self.folder.passages(file[0])
            if files != list(self.read):
                self.read = {file: fresh.get(file, self.read.get(file, [])) for file in files}
                self.passages = [passage for each in self.read.values() for passage in each]
                self.index = KeywordIndex([passage["text"] for passage in self.passages])
            return {"files": len(files), "changed": len(new), "passages": len(self.passages)}

    def search(self, query: str, limit: int) -> list[dict[str, Any]]:
        with self.lock:
            self.refresh()
            found = self.index.search(query, limit)
            return [{**self.passages[place], "score": round(score, 3)} for place, score in found]
