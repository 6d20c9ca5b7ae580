"""The generated module as several, one for each section, that import from one another."""

from __future__ import annotations

import ast
import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from studio.compiler.imports import import_block
from studio.compiler.module import Module, Section
from studio.compiler.scan import Import, Scan, declared_global, scan
from studio.core.paths import HELPERS_MODULE
from studio.model.analysis.trees import Definition, nodes_in
from studio.model.kinds import docstring
from studio.model.syntax import parse_module

_ABOUT = {
    Section.SHARED: "Code that the whole graph shares. Saved threads find its classes here.",
    Section.STATE: "The state and the context.",
    Section.MODELS: "The models.",
    Section.TOOLS: "The tools.",
    Section.NODES: "The nodes and the routers.",
}
_SEES_ALL = re.compile(r"\b(globals|eval|exec)\(|\bimport \*")


@dataclass(eq=False)
class _Piece:
    section: Section
    text: str
    names: Scan


def module_names(taken: Collection[str]) -> dict[Section, str]:
    """A module name for each section, chosen to avoid the project's own modules and folders."""
    plain = {section: section.name.lower() for section in Section}
    names = {s: f"graph_{name}" if name in taken else name for s, name in plain.items()}
    return names | {Section.GRAPH: "graph"}


def split(
    module: Module, title: str, package: str, names: Mapping[Section, str]
) -> dict[Section, str]:
    lines = module.source.split("\n")
    texts = ((section, "\n".join(lines[span.start : span.stop])) for section, span in module.pieces)
    # A helper that needs the graph's own code moves down from the nodes to wherever it is used.
    pieces = [_Piece(section or Section.NODES, text, scan(text)) for section, text in texts]
    imports = [item for item, _ in scan("\n".join(lines[: module.pieces[0][1].start])).leading]
    support = f"{package}.{names[Section.SUPPORT]}"
    imports = [replace(i, module=support) if i.module == HELPERS_MODULE else i for i in imports]
    definers: dict[str, list[_Piece]] = defaultdict(list)
    at_the_top = {(item.bound, item.meaning) for item in imports}
    for piece in pieces:
        # A repeated import is no definition.
        for name, _ in piece.names.bound.items() - at_the_top:
            definers[name].append(piece)
    _settle(pieces, definers, any(item.name == "*" for item in imports))
    used = {name for piece in pieces for name in piece.names.free}
    # An import that no name stands for is there for what it does, and comes first as it did.
    future = [item for item in imports if item.module == "__future__"]
    effects = [item for item in imports if item.bound not in used and item not in future]
    sources = {Section.SUPPORT: module.helpers}
    for section in list(Section)[1:]:
        own = [piece for piece in pieces if piece.section is section]
        bound = {name for piece in own for name in piece.names.bound}
        free = {name for piece in own for name in piece.names.free} - bound
        # Code that binds an imported name again may use it before that.
        needed = [item for item in imports if item.bound in free or item.bound in bound]
        needed += future if own else ()
        needed += effects if section is Section.SHARED else ()
        needed += (
            Import(f"{package}.{names[definers[name][0].section]}", name)
            for name in free & definers.keys()
        )
        if own or needed:
            head = [text for text, _ in import_block(dict.fromkeys(needed))]
            about = docstring(_ABOUT.get(section, title))
            sources[section] = "\n\n\n".join(["\n".join([about, *head]), *(p.text for p in own)])
    return sources


def _settle(pieces: list[_Piece], definers: Mapping[str, list[_Piece]], has_star: bool) -> None:
    """Move pieces down until none needs a later module, so that imports never go in a circle."""
    needs = {
        piece: [each for name in piece.names.free for each in definers.get(name, ())[:1]]
        for piece in pieces
    }
    users = [piece for piece in pieces if Section.SUPPORT < piece.section < Section.GRAPH]
    # An imported name is a copy, so all code that shares a variable stays in one module.
    changed = {name for piece in users for name in declared_global(piece.text)}
    groups = [[p for p in users if n in p.names.free or n in p.names.bound] for n in changed]
    groups += [users] if has_star or any(_SEES_ALL.search(piece.text) for piece in users) else []
    for group in groups:
        for piece, following in zip(group, group[1:] + group[:1], strict=True):
            needs[piece].append(following)
    # What runs shared code as it loads, such as a decorator that keeps a list, keeps its order.
    shared = {name for name, (first, *_) in definers.items() if first.section is Section.SHARED}
    eager = [p for p in users if p.names.free & shared and _used_at_once(p.text) & shared]
    for earlier, later in itertools.pairwise(p for p in eager if p.section > Section.STATE):
        needs[later].append(earlier)
    waiting = list(pieces)
    for piece in waiting:
        for needed in needs[piece]:
            if needed.section > piece.section:
                needed.section = piece.section
                waiting.append(needed)


def _used_at_once(source: str) -> set[str]:
    body = parse_module(source).body
    run = [ast.Expr(ast.Tuple(s.decorator_list)) if isinstance(s, Definition) else s for s in body]
    nodes = nodes_in(ast.Module(run, []), (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
    return {node.id for node in nodes if isinstance(node, ast.Name)}
