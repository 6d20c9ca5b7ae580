"""Reads cases from JSON Lines, and from CSV as people and spreadsheets save it."""

from __future__ import annotations

import contextlib
import csv
import io
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import reading
from studio.core.text import Text
from studio.evals.cases import Case
from studio.evals.columns import Columns
from studio.evals.limits import MOST_BYTES, MOST_CASES, MOST_COLUMNS, refuse_too_large
from studio.model.decoding import encoding_of
from studio.model.names import unique_name

_DELIMITERS = ",;\t|"
_TITLE_LINES = 30

Keys = Mapping[str, str]
"""The graph's state keys, with their annotations."""


def read_cases(file: Path, keys: Keys) -> list[Case]:
    text = _read_text(file)
    refuse_too_large(file, text=text)
    reader = _CaseReader(Columns(keys, file.resolve().parent))
    is_json = file.suffix.lower() in (".jsonl", ".ndjson", ".json")
    try:
        rows = reader.json_cases(text) if is_json else reader.csv_cases(text)
        cases = list(itertools.islice(rows, MOST_CASES + 1))
    except (StudioError, csv.Error) as error:
        place = Text("{file}, line {line}", file=file.name, line=reader.line)
        where, problem = place if reader.line else file.name, str(error)
        message = Text("{place}: {problem}", place=where, problem=problem)
        if not problem.endswith((".", "?")):
            message = Text("{place}: {problem}.", place=where, problem=problem)
        raise StudioError(ErrorCode.CASE, message) from None
    refuse_too_large(file, cases=len(cases))
    return named(cases)


def _read_text(file: Path) -> str:
    with reading(file, ErrorCode.REQUEST), file.open("rb") as stream:
        data = stream.read(MOST_BYTES + 1)
    refuse_too_large(file, size=len(data))
    with contextlib.suppress(UnicodeError):
        if encoding := encoding_of(data):
            return data.decode(encoding)
    raise StudioError(
        ErrorCode.REQUEST,
        "{file} is not text. Save it as “CSV UTF-8”, or as JSON Lines.",
        file=file,
    )


def named(cases: list[Case]) -> list[Case]:
    """The same cases, each with a name that no other has."""
    taken: set[str] = set()
    result = []
    for number, case in enumerate(cases, 1):
        name = case.name or f"case {number}"
        name = unique_name(f"{name} ({number})", taken.__contains__) if name in taken else name
        taken.add(name)
        result.append(replace(case, name=name))
    return result


class _CaseReader:
    def __init__(self, columns: Columns) -> None:
        self.line = 0
        self._columns = columns

    def json_cases(self, text: str) -> Iterator[Case]:
        """Read one value after another, so that an indented file or a JSON array will do."""
        decoder = json.JSONDecoder(object_pairs_hook=_without_duplicates)
        at, counted, self.line = 0, 0, 1
        while found := re.compile(r"[^\s,\[\]]").search(text, at):
            self.line += text.count("\n", counted, found.start())
            counted = found.start()
            try:
                data, at = decoder.raw_decode(text, counted)
            except json.JSONDecodeError as error:
                raise StudioError(
                    ErrorCode.CASE,
                    "this is not valid JSON: {error}, column {column}",
                    error=error.msg,
                    column=error.colno,
                ) from None
            except RecursionError:
                raise StudioError(ErrorCode.CASE, "this is nested too deeply") from None
            if not isinstance(data, dict):
                raise StudioError(
                    ErrorCode.CASE, 'a case is a JSON object, such as {"input": "Hello"}'
                )
            _refuse_too_wide(len(data))
            yield self._columns.case(list(data.items()), as_text=False)

    def csv_cases(self, text: str) -> Iterator[Case]:
        csv.field_size_limit(MOST_BYTES)
        delimiter, skipped = self._header(text)
        self._columns.decimal_comma = delimiter == ";"
        rows = _rows(text, delimiter, strict=True)
        header = [cell.strip() for cell in next(itertools.islice(rows, skipped, None))]
        self.line = rows.line_num
        while not header[-1]:  # A spreadsheet may fill each line up to its last column.
            header.pop()
        _refuse_too_wide(len(header))
        self._columns.check(tuple(filter(None, header)))
        while True:
            self.line = rows.line_num + 1
            if (row := next(rows, None)) is None:
                return
            cells = [cell.strip() for cell in row]
            if not any(cells) or (cells[: len(header)] == header and not any(cells[len(header) :])):
                continue
            pairs = list(itertools.zip_longest(header, cells, fillvalue=""))
            if stray := next((cell for name, cell in pairs if cell and not name), None):
                raise StudioError(
                    ErrorCode.CASE,
                    "“{cell}” stands in a column with no heading. "
                    "Give the column one, or put a text that holds “{delimiter}” in double quotes",
                    cell=stray[:40],
                    delimiter=delimiter,
                )
            if len(cells) < len([name for name in header if name]):
                raise StudioError(
                    ErrorCode.CASE,
                    "“{cell}” has {count} of the header's {total} cells. "
                    "Remove the line if it is no case, or end it with a “{delimiter}” for each",
                    cell=cells[0][:40],
                    count=len(cells),
                    total=len(header),
                    delimiter=delimiter,
                )
            yield self._columns.case([pair for pair in pairs if all(pair)], as_text=True)

    def _header(self, text: str) -> tuple[str, int]:
        """The delimiter, and how many rows stand above the one that looks most like a header."""
        candidates = []
        for delimiter in _DELIMITERS:
            for number, row in enumerate(itertools.islice(_rows(text, delimiter), _TITLE_LINES)):
                roles = [self._columns.role(cell) for cell in row[:MOST_COLUMNS]]
                if any(role and role[0] == "input" for role in roles):
                    candidates.append((-sum(map(bool, roles)), number, delimiter))
        if not candidates:
            inputs = ", ".join(["input", *self._columns.keys])
            raise StudioError(
                ErrorCode.CASE,
                "no row is a header. One column's heading must be one of: {inputs}",
                inputs=inputs,
            )
        _, number, delimiter = min(candidates, key=lambda candidate: candidate[:2])
        return delimiter, number


def _refuse_too_wide(columns: int) -> None:
    if columns > MOST_COLUMNS:
        raise StudioError(
            ErrorCode.CASE,
            "there are {count} columns, and the limit is {most}",
            count=f"{columns:,}",
            most=f"{MOST_COLUMNS:,}",
        )


def _rows(text: str, delimiter: str, strict: bool = False) -> Any:
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(data := dict(pairs)) < len(pairs):
        name, _ = Counter(name for name, _ in pairs).most_common(1)[0]
        raise StudioError(ErrorCode.CASE, "“{name}” stands twice in one object", name=name)
    return data
