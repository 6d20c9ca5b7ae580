"""Retrieval with no model."""

from typing import Any

from .folder import Folder
from .folder_index import FolderIndex
from .keywords import KeywordIndex


class KeywordSearch(FolderIndex):
    """Finds a folder's passages by their words."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(folder, "keywords")

    def open(self) -> None:
        super().open()
        self.index = KeywordIndex(self.database)

    def keep(self, passage: dict[str, Any]) -> int:
        place = super().keep(passage)
        self.index.add(place, passage["text"])
        return place

    def forget(self, name: str) -> None:
        self.database.execute(
            "DELETE FROM texts WHERE rowid IN (SELECT id FROM passages WHERE source = ?)", [name]
        )
        super().forget(name)

    def search(self, query: str, limit: int) -> list[dict[str, Any]]:
        self.prepare()
        with self.held():
            return self.results(self.index.search(query, limit))
