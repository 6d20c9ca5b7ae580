"""YAML, JSON and TOML as values of the reader."""

from __future__ import annotations

import contextlib
import json
import tomllib
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from studio.source.reader.budget import spend
from studio.source.reader.scope import MAX_ITEMS
from studio.source.reader.values import (
    UNKNOWN,
    Collection,
    Const,
    PlacedValue,
    StaticValue,
    Uncertainties,
)


def _yaml(text: str) -> Any:
    """A few aliases can stand for billions of values, so they are counted before they are built."""
    import yaml  # It is slow to import, and most programs read no YAML.

    with contextlib.suppress(yaml.YAMLError):
        waiting = [yaml.compose(text, yaml.SafeLoader)]
        for node in waiting:
            if isinstance(node, yaml.CollectionNode):
                waiting += (x for y in node.value for x in (y if isinstance(y, tuple) else [y]))
            if len(waiting) > MAX_ITEMS:
                return UNKNOWN
        return yaml.safe_load(text)
    return UNKNOWN


_FORMATS: tuple[tuple[Callable[[str], Any], Iterable[str]], ...] = (
    (_yaml, ("yaml.safe_load", "yaml.full_load", "yaml.load")),
    (json.loads, ("json.load", "json.loads")),
    (tomllib.loads, (f"{x}.{y}" for x in ("tomllib", "tomli") for y in ("load", "loads"))),
)
PARSERS = {name: parser for parser, names in _FORMATS for name in names}


def parsed(function: str, text: str, created_under: Uncertainties) -> StaticValue:
    """What one of the `PARSERS` gives for the text."""

    def value_of(data: Any) -> StaticValue:
        spend(0.1)
        if isinstance(data, dict):
            items = [
                PlacedValue(value_of(x), key=PlacedValue(value_of(k))) for k, x in data.items()
            ]
        elif isinstance(data, list):
            items = [PlacedValue(value_of(x)) for x in data]
        else:
            return Const(data) if isinstance(data, str | int | float | None) else UNKNOWN
        return Collection(type(data), items, created_under=created_under, is_data=True)

    try:
        return value_of(_parsed(function, text))
    except RecursionError:
        return UNKNOWN


@lru_cache(maxsize=32)  # Every edit reads the program again, and YAML is slow to parse.
def _parsed(function: str, text: str) -> Any:
    try:
        data = PARSERS[function](text)
        # A lone surrogate could be neither shown nor saved.
        json.dumps(data, ensure_ascii=False, skipkeys=True, default=str).encode()
    except ValueError:
        return UNKNOWN
    return data
