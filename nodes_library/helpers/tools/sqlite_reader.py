"""Queries that cannot write."""

import json
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path


def sqlite_reader(file: Path, most_rows: int) -> Callable[..., str]:
    reading = (
        sqlite3.SQLITE_SELECT,
        sqlite3.SQLITE_READ,
        sqlite3.SQLITE_FUNCTION,
        sqlite3.SQLITE_RECURSIVE,
    )

    def query(sql: str, parameters: list[str | int | float] | None = None) -> str:
        """Run one SELECT on a SQLite database, with ? for each of the parameters.

        To learn its tables: SELECT sql FROM sqlite_master
        """
        if not file.is_file():
            raise FileNotFoundError(f"There is no database at {file}.")
        deadline = time.monotonic() + 10
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as database:
            # Opened read-only, it could still write other files with ATTACH or VACUUM INTO.
            database.set_authorizer(
                lambda action, *_: sqlite3.SQLITE_OK if action in reading else sqlite3.SQLITE_DENY
            )
            database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 10_000_000)
            try:
                cursor = database.execute(sql, parameters or [])
                rows = cursor.fetchmany(most_rows + 1)
            except sqlite3.Error as error:
                return f"Error: {error}. Only one SELECT, of up to 10 seconds, is allowed."
            columns = [column[0] for column in cursor.description or ()]
        found = {"columns": columns, "rows": rows[:most_rows], "more": len(rows) > most_rows}
        return json.dumps(found, ensure_ascii=False, default=lambda blob: f"<{len(blob)} bytes>")

    return query
