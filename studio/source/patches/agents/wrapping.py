"""Puts a list, a call or an import on several lines when an addition makes its line too long."""

from __future__ import annotations

import ast

from studio.source.patches.splices import Splice, swap
from studio.source.text import Place

_WIDTH = 100


def wrapped(splice: Splice) -> Splice:
    """The splice itself, unless it adds an element to a line that has no room for one."""
    holder, added = splice.about, splice.text.removeprefix(", ")
    if splice.start != splice.end or added == splice.text or holder.line != holder.end_line:
        return splice
    if len(holder.file.lines[holder.line - 1].rstrip()) + len(splice.text) <= _WIDTH:
        return splice
    match holder.node:
        case ast.List(items):
            brackets, elements = ("[", "]"), _texts(holder, *items)
        case ast.Call(function, listed, keywords):
            brackets = f"{holder.at(function).text}(", ")"
            elements = _texts(holder, *listed, *keywords)
        case ast.ImportFrom(names=names):
            brackets = f"{holder.text.partition(' import')[0]} import (", ")"
            elements, added = sorted([*_texts(holder, *names), *added.split(", ")]), ""
        case _:
            return splice
    indent = holder.indent + ("\t" if "\n\t" in holder.file.text else "    ")
    body = "".join(f"{indent}{each},\n" for each in (*elements, added) if each)
    return swap(holder, f"{brackets[0]}\n{body}{holder.indent}{brackets[1]}")


def _texts(holder: Place, *nodes: ast.AST) -> list[str]:
    return [place.text for place in sorted(map(holder.at, nodes), key=lambda x: x.start)]
