"""Retrieval with no model."""

from functools import cached_property
from typing import Any

from .folder import Folder
from .folder_index import FolderIndex
from .keywords import KeywordIndex


class KeywordSearch(FolderIndex):
    """Finds a folder's passages by their words."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(folder, "keywords")

    @cached_property
    def index(self) -> KeywordIndex:
        return KeywordIndex(self.database)

    def keep(self, passage: dict[str, Any]) -> int:
        place = super().keep(passage)
        self.index.add(place, passage["text"])
        return place

    def forget(self, name: str) -> None:
        self.index.database.execute(
            "DELETE FROM texts WHERE rowid IN (SELECT id FROM passages WHERE source = ?)", [name]
        )
        super().forget(name)

    def search(self, query: str, limit: int) -> list[dict[str, Any]]:
        with self.lock:
            self.refresh()
            return self.results(self.index.search(query, limit))
