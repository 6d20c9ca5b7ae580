"""Python source for values and names, and renaming a state key inside an expression."""

from __future__ import annotations

import ast
import keyword
import math
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from studio.model.analysis.idioms import key_named
from studio.model.analysis.trees import parse


def literal(value: Any) -> str:
    """Python source for a value that TOML or JSON can hold."""
    if isinstance(value, str):
        text = repr(value)
        return f'"{text[1:-1]}"' if '"' not in value else text
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value) if value is None or isinstance(value, int | float) else literal(str(value))


def docstring(text: str) -> str:
    """`text` as a docstring on one line of source."""
    plain = text.isprintable() and not re.search(r'["\\]', text)
    return f'"""{text}"""' if plain else literal(text)


def identifier(text: str, fallback: str = "node") -> str:
    """A Python name that resembles `text`."""
    letters = unicodedata.normalize("NFKC", text.lower())
    name = re.sub(r"_+", "_", "".join(c if f"a{c}".isidentifier() else "_" for c in letters))
    name = name.strip("_") or fallback
    if not name.isidentifier():
        return f"{fallback}_{name}"
    return f"{name}_{fallback}" if keyword.iskeyword(name) else name


def rename_in_expression(source: str, old: str, new: str) -> str:
    wrapped = f"({source}\n)"
    tree = parse(wrapped)
    lines = wrapped.encode().splitlines(keepends=True)
    spots = []
    for node in ast.walk(tree) if tree else ():
        if key_named(node, "state") != old:
            continue
        if isinstance(node, ast.Attribute):
            end = node.end_col_offset or 0
            spots.append((node.end_lineno or 1, end - len(old.encode()), end, new))
        elif isinstance(node, ast.Subscript | ast.Call):
            text = node.slice if isinstance(node, ast.Subscript) else node.args[0]
            spots.append((text.lineno, text.col_offset, text.end_col_offset or 0, literal(new)))
    for line, start, end, replacement in sorted(spots, reverse=True):
        was = lines[line - 1][start:end].decode(errors="replace")
        if was.strip("'\"") == old:
            quoted = was.replace(old, new) if was != old else replacement
            lines[line - 1] = lines[line - 1][:start] + quoted.encode() + lines[line - 1][end:]
    return b"".join(lines).decode()[1:-2]
