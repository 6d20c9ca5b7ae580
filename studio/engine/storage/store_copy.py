"""The project's store as it was at an earlier step."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from langgraph.store.base import PutOp

from .stores import FileStore

_TIME = "strftime('%Y-%m-%d %H:%M:%f', ?, 'unixepoch')"


class StoreCopy(FileStore):
    """It lives in memory."""

    def __init__(self, real: FileStore) -> None:
        super().__init__(Path(":memory:"))
        connection = self._open_like(real)
        if real._file.exists():
            with real._transaction() as source:
                source.backup(connection)

    def put_back(self, earlier: Iterable[tuple[PutOp, float]]) -> None:
        """Each memory gets the time that it had, since searches are ordered by that."""
        query = f"UPDATE store SET updated_at = {_TIME} WHERE prefix = ? AND key = ?"
        for put, updated in earlier:
            self.batch([put])
            with self._transaction() as connection:
                connection.execute(query, (updated, ".".join(put.namespace), put.key))

    def written_since(self, time: float) -> int:
        with self._transaction() as connection:
            query = f"SELECT count(*) FROM store WHERE updated_at > {_TIME}"
            return int(connection.execute(query, (time,)).fetchone()[0])
