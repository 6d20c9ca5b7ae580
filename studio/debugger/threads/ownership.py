"""Which of the threads and versions that are stored for a file belong to one of its graphs."""

from __future__ import annotations

import contextlib
import re
import sqlite3
from collections.abc import Collection

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import name_in
from studio.debugger.threads.thread import DAMAGE
from studio.protocol import wire
from studio.target import Outline, Stored, Target

_OF_THE_FILE = "graph != :graph AND (graph = :source OR instr(graph, :source || ':') = 1)"
_Row = tuple[str, str]
"""What a row's `graph` says, and the hash of the version that ran."""


class Ownership:
    """Rows name their graph as `file:entry`, or by the file alone if no entry was known."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self.source = name_in(target.folder, target.file)
        self.graph = self._named(target.entry)
        self._owners: dict[_Row, str] = {}

    def threads(self, db: sqlite3.Connection, only: str | None = None) -> dict[str, str]:
        """The present owner of each thread of the file that is stored under another name."""
        query = f"""
            SELECT id, graph, (SELECT data FROM events WHERE thread = id AND number = 0)
            FROM threads WHERE {_OF_THE_FILE} {"AND id = :only" if only else ""}
        """
        found = db.execute(query, {"graph": self.graph, "source": self.source, "only": only})
        rows = {thread: (graph, _version(first)) for thread, graph, first in found}
        self._decide(db, rows.values())
        return {thread: self._owners[row] for thread, row in rows.items()}

    def versions(self, db: sqlite3.Connection) -> list[_Row]:
        """The versions of this graph that are stored under another name."""
        query = f"SELECT graph, hash FROM versions WHERE {_OF_THE_FILE}"
        rows = db.execute(query, {"graph": self.graph, "source": self.source}).fetchall()
        self._decide(db, rows)
        return [row for row in rows if self._owners[row] == self.graph]

    def _decide(self, db: sqlite3.Connection, rows: Collection[_Row]) -> None:
        new = list(set(rows) - self._owners.keys())
        stored = [
            Stored(graph[len(self.source) + 1 :], _outline(db, digest)) for graph, digest in new
        ]
        self._owners.update(zip(new, map(self._named, self._target.owners(stored)), strict=True))

    def _named(self, entry: str) -> str:
        return f"{self.source}:{entry}" if entry else self.source


def graph_of(db: sqlite3.Connection, thread_id: str) -> str:
    row = db.execute("SELECT graph FROM threads WHERE id = ?", (thread_id,)).fetchone()
    return str(row[0]) if row else ""


def require_arguments(graph: str, entry: str) -> None:
    """A factory that is called with its defaults would silently make another graph."""
    if graph.endswith("(...)") and not re.search(r"\((?!\.\.\.\)|\))", entry):
        raise StudioError(
            ErrorCode.REQUEST,
            "The program made this thread’s graph with {call}, whose arguments are not stored. "
            "Write them in place of the dots in the target, as in {example}.",
            call=graph.rpartition(":")[2],
            example=graph.replace("(...)", "(name=…)"),
        )


def require_arguments_if_same(graph: str, entry: str) -> None:
    """The thread may go to any other graph, but not to its own factory's defaults."""
    if entry.removesuffix("()") == graph.rpartition(":")[2].removesuffix("(...)"):
        require_arguments(graph, entry)


def file_of(graph: str) -> str:
    """The file in a row's `graph`. A colon may also follow a drive's letter, or be in the entry."""
    return re.split(r"(?<=..):", graph, maxsplit=1)[0]


def _version(first_event: bytes | None) -> str:
    with contextlib.suppress(*DAMAGE):  # Opening the thread says what is wrong with it.
        return str(getattr(wire.decode(first_event or b""), "version", ""))
    return ""


def _outline(db: sqlite3.Connection, digest: str) -> Outline:
    row = db.execute("SELECT shape FROM versions WHERE hash = ?", (digest,)).fetchone()
    with contextlib.suppress(*DAMAGE):
        if shape := row and wire.decode(row[0]):
            return Outline(
                frozenset(node.name for node in shape.nodes),
                frozenset(key.name for key in shape.keys),
                frozenset((x.sources[0], x.target) for x in shape.edges if x.kind == "normal"),
            )
    return Outline()
