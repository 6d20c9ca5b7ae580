"""How large a file of cases may be, so that reading one always ends soon."""

from __future__ import annotations

from pathlib import Path

from studio.core.errors import ErrorCode, StudioError

MOST_BYTES = 64 << 20
MOST_CASES = 50_000
MOST_COLUMNS = 1_000
MOST_VALUES = 3_000_000


def refuse_too_large(file: Path, size: int = 0, cases: int = 0, text: str = "") -> None:
    if size > MOST_BYTES:
        raise StudioError(
            ErrorCode.TOO_LARGE,
            "{file} is over {largest} MB. Split it.",
            file=file,
            largest=MOST_BYTES >> 20,
        )
    # Each cell or JSON value follows one of these. Counting is quick, and parsing is not.
    if cases > MOST_CASES or sum(map(text.count, ",;\t|\r\n[{")) > MOST_VALUES:
        raise StudioError(
            ErrorCode.TOO_LARGE,
            "{file} holds too much: the limit is {rows} rows of cases, and {values} cells or "
            "values in all. Split it.",
            file=file,
            rows=f"{MOST_CASES:,}",
            values=f"{MOST_VALUES:,}",
        )
