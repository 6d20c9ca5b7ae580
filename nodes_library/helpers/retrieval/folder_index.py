"""What both kinds of search keep on disk."""

import hashlib
import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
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
        name = hashlib.sha256(f"{method} {folder.settings}".encode()).hexdigest()[:24]
        self.file = folder.path / ".index" / f"{name}.sqlite"
        self.opened: int | None = None
        self.unreadable: dict[tuple[str, str], str] = {}  # the cause, by file and mark

    def __del__(self) -> None:
        self.close()

    def close(self) -> None:
        if "database" in vars(self):
            self.database.close()

    def identity(self) -> int:
        """It changes if the file is deleted or replaced while it is open."""
        return self.file.stat().st_ino if os.access(self.file, os.R_OK) else 0

    def open(self) -> None:
        """If the index cannot be written to, work on a copy of it in memory."""
        self.close()
        self.opened, home = None, self.file.parent
        with suppress(OSError):
            home.mkdir(exist_ok=True)
            (home / ".gitignore").write_text("*\n")
        is_kept = os.access(home, os.W_OK) and (
            os.access(self.file, os.W_OK) or not self.file.exists()
        )
        place = self.file if is_kept else ":memory:"
        self.database = sqlite3.connect(place, timeout=60, check_same_thread=False)
        try:
            if not is_kept and self.identity():
                with closing(sqlite3.connect(self.file, timeout=60)) as kept:
                    kept.backup(self.database)
            self.database.executescript(self.TABLES)
        except sqlite3.DatabaseError as error:
            self.close()
            raise OSError(f"The index {self.file} cannot be used: {error}. Delete it.") from None
        self.opened = self.identity()

    def refresh(self, progress: Callable[[int, int, str], None] | None = None) -> dict[str, Any]:
        with self.lock:
            files = self.folder.files()
            if self.opened != self.identity():
                self.open()
            marks = dict(self.database.execute("SELECT source, mark FROM files"))
            changed = sorted(name for name, mark in files.items() if marks.get(name) != mark)
            self.unreadable = {
                (name, mark): cause
                for (name, mark), cause in self.unreadable.items()
                if files.get(name) == mark
            }
            read: dict[str, str] = {}
            passages: list[dict[str, Any]] = []
            for done, name in enumerate(changed):
                if progress:
                    progress(done, len(changed), name)
                if (found := self.read(name, files[name])) is not None:
                    read[name] = files[name]
                    passages += found
                if read and (len(passages) >= 200 or name == changed[-1]):
                    self.save(read, passages)
                    read, passages = {}, []
            readable = files.keys() - {name for name, _ in self.unreadable}
            with self.database:  # last, so that a renamed file finds its vectors
                for name in marks.keys() - readable:
                    self.forget(name)
            (count,) = self.database.execute("SELECT count(source) FROM passages").fetchone()
            return {
                "files": len(readable),
                "changed": len(readable.intersection(changed)),
                "passages": count,
                "unreadable": sorted(self.unreadable.values()),
            }

    def read(self, name: str, mark: str) -> list[dict[str, Any]] | None:
        """A file that cannot be read is noted, and tried again once it changes."""
        if (name, mark) not in self.unreadable:
            try:
                return self.folder.passages(name)
            except (OSError, ValueError) as error:
                cause = f"{name}: {getattr(error, 'strerror', None) or error}"
                mark = "passing" if isinstance(error, OSError) else mark  # it may just be locked
                self.unreadable[name, mark] = cause.encode(errors="replace").decode()
        return None

    def prepare(self) -> None:
        """Take in what changed before a search, and name the files that it will leave out."""
        state = self.refresh()
        if unreadable := "; ".join(state["unreadable"]):
            if not state["files"]:
                raise ValueError(f"No document in {self.folder.path} can be read. {unreadable}.")
            logging.getLogger(__name__).warning(
                "Left out of the search of %s: %s.", self.folder.path.name, unreadable
            )

    @contextmanager
    def held(self) -> Iterator[None]:
        """Another process could replace a passage between finding and reading it."""
        with self.lock, self.database:
            self.database.execute("BEGIN")
            yield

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
