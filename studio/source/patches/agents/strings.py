"""A string literal as the text that a person edits, and that text as a literal again.

Text is handled as *units*: single characters, and placeholders such as `{today}`. Only the
placeholders that the code already fills are written as code, so any other text stays text.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, repeat
from typing import NamedTuple

from studio.model.syntax import parse_expression
from studio.source.text import Place

_TOKEN = re.compile(
    r"""(?:\s|\\\n|#[^\n]*\n)*([a-zA-Z]{0,2})(\"\"\"|'''|"|')((?:\\.|[^\\])*?)\2""", re.DOTALL
)
_ESCAPE = r"\\(?:x\w\w|u\w{4}|U\w{8}|N\{.*?\}|[0-7]{1,3}|[\n\\'\"abfnrtv])"
_BRACES = r"\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}"
_LINE = re.compile(r".{0,72}?\\n|.{1,72}(?: |$)|.+?(?: |$)")


class _Quoting(NamedTuple):
    prefix: str
    quote: str

    @property
    def is_formatted(self) -> bool:
        return "f" in self.prefix.lower()

    def spell(self, unit: str) -> str:
        if len(unit) > 1 or (unit in "\n\t" and len(self.quote) == 3):
            return unit
        if unit in "{}":
            return unit * (1 + self.is_formatted)
        if "r" in self.prefix.lower():
            return unit
        if unit == self.quote:
            return f"\\{unit}"
        return unit if unit.isprintable() and unit != "\\" else repr(unit)[1:-1]


_Atom = tuple[str, int, int, _Quoting]
"""A unit, and where its spelling starts and ends. A long prompt has too many for named tuples."""


@dataclass(frozen=True)
class StringLiteral:
    place: Place
    format_keys: tuple[str, ...] | None = None
    """If `.format` is called on it, the keywords of that call."""

    @property
    def text(self) -> str:
        return "".join(self._units)

    @property
    def placeholders(self) -> set[str]:
        given = (f"{{{key}}}" for key in self.format_keys or ())
        return {unit for unit in self._units if len(unit) > 1}.union(given)

    @property
    def is_exact(self) -> bool:
        """Whether its text, written back, is what it is now."""
        if self.format_keys is not None and isinstance(self.place.node, ast.JoinedStr):
            return False
        whole = self._rewritten(self._stored(self.text, ()))
        return _meaning(whole) == ast.dump(self.place.node)

    def holding(self, text: str, placeholders: Collection[str] = ()) -> str:
        """The literal for another text. What is unchanged keeps its spelling, where it can."""
        units = self._stored(text, placeholders)
        whole, patched = self._rewritten(units), self._patched(units)
        return patched if _meaning(patched) == _meaning(whole) else whole

    @property
    def _source(self) -> str:
        return self.place.text.replace("\r\n", "\n")

    @property
    def _units(self) -> list[str]:
        units = [atom[0] for atom in _atoms(self._source)]
        if self.format_keys is None:
            return units
        found = re.findall(f"{_BRACES}|.", "".join(units), re.DOTALL)
        return [unit[0] if unit in ("{{", "}}") else unit for unit in found]

    def _stored(self, text: str, more: Collection[str]) -> list[str]:
        is_filled = self.format_keys is not None or isinstance(self.place.node, ast.JoinedStr)
        known = sorted({*self.placeholders, *more}) if is_filled else []
        pattern = "|".join([*map(re.escape, known), "."])
        units = re.findall(pattern, text, re.DOTALL) if known else list(text)
        if self.format_keys is None:
            return units
        return list("".join(unit * 2 if unit in ("{", "}") else unit for unit in units))

    def _rewritten(self, units: list[str]) -> str:
        quotings = [_Quoting(*token.group(1, 2)) for token in _TOKEN.finditer(self._source)]
        first = next((each for each in quotings if each.is_formatted), quotings[0])
        plain = _Quoting("f" * first.is_formatted, first.quote)
        spelt = {x: f"\\{x}" if x == plain.quote[0] else plain.spell(x) for x in set(units)}
        return plain.prefix + plain.quote + "".join(map(spelt.__getitem__, units)) + plain.quote

    def _patched(self, units: list[str]) -> str:
        source = self._source
        if not (atoms := _atoms(source)):
            return self._rewritten(units)
        old = [atom[0] for atom in atoms]
        head = _alike(old, units)
        tail = _alike(old[head:][::-1], units[head:][::-1])
        gone = atoms[head : len(atoms) - tail]
        if gone:
            (_, start, _, quoting), (_, _, end, _) = gone[0], gone[-1]
        else:
            _, before, after, quoting = atoms[max(head - 1, 0)]
            start = end = after if head else before
        middle = "".join(map(quoting.spell, units[head : len(units) - tail]))
        if len(quoting.quote) == 1 and "\n" in source and "\\\n" not in source:
            # It is written as one string to a line, so a long addition is broken up likewise.
            indent = " " * self.place.node.col_offset
            indent = self.place.indent if len(self.place.indent) == len(indent) else indent
            gap = f"{quoting.quote}\n{indent}{quoting.prefix}{quoting.quote}"
            middle = gap.join(_LINE.findall(middle))
        return source[:start] + middle + source[end:]


@lru_cache(16)  # A page of the inspector asks many times, and a prompt may be long.
def _atoms(source: str) -> tuple[_Atom, ...]:
    return tuple(atom for atom in _read_atoms(source) if atom[0])


def _read_atoms(source: str) -> Iterator[_Atom]:
    for token in _TOKEN.finditer(source):
        quoting = _Quoting(*token.group(1, 2))
        sorts = [_ESCAPE] * ("r" not in quoting.prefix.lower()) + [_BRACES] * quoting.is_formatted
        pattern = re.compile("|".join([*sorts, "."]), re.DOTALL)
        spelt = pattern.findall(source, *token.span(3))
        units = {each: _unit(each) for each in set(spelt)}
        edges = list(accumulate(map(len, spelt), initial=token.start(3)))
        yield from zip(map(units.__getitem__, spelt), edges, edges[1:], repeat(quoting))


def _unit(spelt: str) -> str:
    if spelt in ("{{", "}}"):
        return spelt[0]
    return ast.literal_eval(f'"{spelt}"') if len(spelt) > 1 and spelt[0] == "\\" else spelt


def _alike(old: list[str], new: list[str]) -> int:
    """How many units the two begin with alike."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))


def _meaning(source: str) -> str | None:
    try:
        return ast.dump(parse_expression(f"({source}\n)"))
    except (SyntaxError, ValueError):
        return None
