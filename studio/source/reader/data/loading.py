"""The calls by which a program finds a file, reads it and parses it. A path is a `Const`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from studio.source.reader.data.formats import PARSERS, parsed
from studio.source.reader.operators import computed
from studio.source.reader.scope import Reader
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Collection,
    Const,
    External,
    ExternalResult,
    Method,
    PlacedValue,
    StaticValue,
    constant_of,
    made_by,
)
from studio.source.text import Place

_PURE: dict[str, Callable[..., Any]] = {
    "pathlib.Path": Path,
    **{f"os.path.{x}": getattr(os.path, x) for x in ("join", "dirname", "basename", "normpath")},
}
_UTF8 = (None, "utf-8", "utf8", "UTF-8")
_AS_METHOD = {
    "os.path.exists": "exists",
    "os.path.isfile": "is_file",
    "os.path.isdir": "is_dir",
    "os.path.abspath": "abspath",
    "os.path.realpath": "realpath",
    "os.listdir": "listdir",
    "open": "open",
}


def call_on_files(reader: Reader, name: str, given: Arguments, place: Place) -> StaticValue | None:
    """What a library's function gives, if it leads to data and its result is known."""
    result, first = UNKNOWN, given.get(0, "file", "stream", "fp")
    if given.open or first is None:
        return None
    if name in _PURE and not given.named:
        result = computed(_PURE[name], [item.value for item in given.listed], place)
    elif name in _AS_METHOD and isinstance(path := constant_of(first.value), str | Path):
        rest = Arguments(given.listed[1:], given.named)
        result = path_method(reader, Path(path), _AS_METHOD[name], rest, place)
    elif name in PARSERS:
        stream = made_by(first.value, "open")
        text = constant_of(read_stream(reader, stream, place) if stream else first.value)
        if isinstance(text, str):
            result = parsed(name, text, reader.context.uncertainties)
    return None if _noted(reader, result, place) is UNKNOWN else result


def path_attribute(path: Const, name: str) -> StaticValue:
    if name == "parents":
        return Collection(tuple, _constants(path.value.parents))
    is_part = name in ("parent", "name", "stem", "suffix")
    return Const(getattr(path.value, name)) if is_part else Method(path, name)


def path_method(
    reader: Reader, path: Path, name: str, given: Arguments, place: Place
) -> StaticValue:
    if name in ("joinpath", "with_name", "with_suffix") and not given.open:
        result = computed(getattr(path, name), [item.value for item in given.listed], place)
    else:  # By the time a node runs, any file may have changed.
        result = UNKNOWN if reader.context.running else _on_disk(reader, path, name, given, place)
    return _noted(reader, result, place)


def read_stream(reader: Reader, stream: ExternalResult, place: Place) -> StaticValue:
    """All that an open file holds."""
    path = constant_of(stream.arguments.value(0))
    if not isinstance(path, Path):
        return UNKNOWN
    encoding = stream.arguments.possible(None, "encoding")
    return path_method(reader, path, "read_text", Arguments([encoding]), place)


def _on_disk(reader: Reader, path: Path, name: str, given: Arguments, place: Place) -> StaticValue:
    # A file that is missing here may well be there when the program runs.
    if (found := reader.data.find(path)) is None:
        return UNKNOWN
    match name:
        case "exists" | "is_file" | "is_dir":
            return Const(getattr(found, name)())
        case "resolve" | "realpath":
            return Const(found if name == "resolve" else str(found))
        case "absolute" | "abspath" if path.is_absolute():
            return Const(path if name == "absolute" else os.path.normpath(path))
        case "read_text" if constant_of(given.possible(0, "encoding").value) in _UTF8:
            return UNKNOWN if (text := reader.data.text(path)) is None else Const(text)
        case "open" if constant_of(given.possible(0, "mode").value) in (None, "r", "rt", "rb"):
            named = {"encoding": given.possible(2, "encoding")}
            return ExternalResult(External("open"), Arguments(_constants([path]), named), place)
        case "open" | "write_text" | "write_bytes":
            reader.data.written.add(found)
        case "glob" | "iterdir" | "listdir":
            pattern = constant_of(given.value(0, "pattern")) if name == "glob" else "*"
            if isinstance(pattern, str) and (paths := reader.data.matches(path, pattern)):
                items = _constants(x.name if name == "listdir" else x for x in paths)
                return Collection(list, items, shuffled=len(items) > 1, once=name != "listdir")
    return UNKNOWN


def _noted(reader: Reader, result: StaticValue, call: Place) -> StaticValue:
    reader.succeeded[call.node] = result is not UNKNOWN
    return result


def _constants(values: Iterable[object]) -> list[PlacedValue]:
    return [PlacedValue(Const(value)) for value in values]
