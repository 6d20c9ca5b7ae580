"""Queries that cannot write."""

import json
import re
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path, PurePath

from langchain_core.tools import ToolException


def read_only_uri(file: PurePath) -> str:
    """SQLite takes no host, so the server of a Windows share has to be part of the path."""
    return re.sub(r"^file://(?!/)", "file:////", file.as_uri()) + "?mode=ro"


def only_reading(action: int, name: str | None, *_: str | None) -> int:
    """Opened read-only, a database could still write other files with ATTACH or VACUUM INTO."""
    reading = (
        sqlite3.SQLITE_SELECT,
        sqlite3.SQLITE_READ,
        sqlite3.SQLITE_FUNCTION,
        sqlite3.SQLITE_RECURSIVE,
        # Virtual tables prepare these as they open. The read-only file refuses to run them.
        sqlite3.SQLITE_INSERT,
        sqlite3.SQLITE_UPDATE,
        sqlite3.SQLITE_DELETE,
    )
    pragmas = (
        "table_list table_info table_xinfo index_list index_info index_xinfo foreign_key_list "
        "data_version page_size"
    )
    describes = action == sqlite3.SQLITE_PRAGMA and str(name).lower() in pragmas.split()
    return sqlite3.SQLITE_OK if action in reading or describes else sqlite3.SQLITE_DENY


def sqlite_reader(file: Path, most_rows: int) -> Callable[..., str]:
    def query(sql: str, parameters: list[str | int | float] | None = None) -> str:
        """Run one SELECT on a SQLite database, with ? for each of the parameters.

        To learn its tables: SELECT sql FROM sqlite_master
        """
        if not file.is_file():
            raise FileNotFoundError(f"There is no database at {file}.")
        deadline = time.monotonic() + 10
        with closing(sqlite3.connect(read_only_uri(file.resolve()), uri=True)) as database:
            database.set_authorizer(only_reading)
            database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 10_000_000)
            try:
                cursor = database.execute(sql, parameters or [])
                rows = cursor.fetchmany(most_rows + 1)
            except sqlite3.Error as error:
                allowed = "Only one SELECT, of up to 10 seconds, is allowed."
                raise ToolException(f"Error: {error}. {allowed}") from None
            columns = [column[0] for column in cursor.description or ()]
        found = {"columns": columns, "rows": rows[:most_rows], "more": len(rows) > most_rows}
        return json.dumps(found, ensure_ascii=False, default=lambda blob: f"<{len(blob)} bytes>")

    return query
