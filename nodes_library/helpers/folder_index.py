"""What both kinds of search keep on disk."""

import hashlib
import os
import sqlite3
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any

from .folder import Folder


class FolderIndex:
    """A folder's passages, kept in its `.index`. Only files that changed are read again."""

    TABLES = """
        CREATE TABLE IF NOT EXISTS files(source PRIMARY KEY, mark);
        CREATE TABLE IF NOT EXISTS passages(
            id INTEGER PRIMARY KEY AUTOINCREMENT, source, page, text, vector);
        CREATE INDEX IF NOT EXISTS by_source ON passages(source);
    """

    def __init__(self, folder: Folder, method: str) -> None:
        self.folder, self.lock = folder, threading.RLock()
        name = hashlib.sha256(f"{method} {folder.size}".encode()).hexdigest()[:24]
        self.file = folder.path / ".index" / f"{name}.sqlite"

    def __del__(self) -> None:
        if "database" in vars(self):
            self.database.close()

    @cached_property
    def database(self) -> sqlite3.Connection:
        """In memory if the folder cannot be written to."""
        if is_kept := os.access(self.folder.path, os.W_OK):
            self.file.parent.mkdir(exist_ok=True)
            (self.file.parent / ".gitignore").write_text("*\n")
        place = self.file if is_kept else ":memory:"
        database = sqlite3.connect(place, timeout=60, check_same_thread=False)
        try:
            database.executescript(self.TABLES)
        except sqlite3.DatabaseError as error:
            database.close()
            raise OSError(f"The index {self.file} cannot be used: {error}. Delete it.") from None
        return database

    def refresh(self, progress: Callable[[int, int, str], None] | None = None) -> dict[str, int]:
        with self.lock:
            files = self.folder.files()
            marks = dict(self.database.execute("SELECT source, mark FROM files"))
            changed = sorted(name for name, mark in files.items() if marks.get(name) != mark)
            with self.database:
                for name in marks.keys() - files.keys():
                    self.forget(name)
            read: dict[str, str] = {}
            passages: list[dict[str, Any]] = []
            for done, name in enumerate(changed):
                if progress:
                    progress(done, len(changed), name)
                read[name] = files[name]
                passages += self.folder.passages(name)
                if len(passages) >= 200 or name == changed[-1]:
                    self.save(read, passages)
                    read, passages = {}, []
            (count,) = self.database.execute("SELECT count(*) FROM passages").fetchone()
            return {"files": len(files), "changed": len(changed), "passages": count}

    def save(self, marks: dict[str, str], passages: list[dict[str, Any]]) -> None:
        """Files are saved whole, so that indexing goes on where it was stopped."""
        with self.database:
            for name in marks:
                self.forget(name)
            self.database.executemany("INSERT INTO files VALUES (?, ?)", marks.items())
            for passage in passages:
                self.keep(passage)

    def keep(self, passage: dict[str, Any]) -> int:
        row = [passage.get(column) for column in ("source", "page", "text", "vector")]
        added = self.database.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", row)
        return added.lastrowid or 0

    def forget(self, name: str) -> None:
        self.database.execute("DELETE FROM passages WHERE source = ?", [name])
        self.database.execute("DELETE FROM files WHERE source = ?", [name])

    def results(self, best: list[tuple[int, float]]) -> list[dict[str, Any]]:
        query = "SELECT source, page, text FROM passages WHERE id = ?"
        return [
            {"source": source, **({"page": page} if page else {}), "text": text}
            | {"score": round(score, 3)}
            for place, score in best
            for source, page, text in self.database.execute(query, [place])
        ]
