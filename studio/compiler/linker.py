"""Joins the user's code and generated code into one module in which no two names collide.

Until all code is known, generated code holds stand-ins for the names that it shares. The shared
code then keeps its names, a node's code yields to it, and generated names yield to both.
"""

from __future__ import annotations

import ast
import builtins
import itertools
import keyword
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache

from studio.compiler.imports import KNOWN, Line, is_standard
from studio.compiler.module import Origin, Section
from studio.compiler.scan import Import, Scan, scan
from studio.model.analysis.trees import CACHE_SIZE, nodes_in
from studio.model.syntax import parse_expression, parse_module

# The mark is random, so that no text of the user's can be taken for a stand-in.
_PREFIX = f"n{os.urandom(6).hex()}"
_STAND_IN = re.compile(rf"{_PREFIX}_\d+_")
_WORD = re.compile(r"[0-9A-Z_a-z\x80-\U0010ffff]+")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_EXPOSED = ("builder", "graph")
_BUILTINS = frozenset(dir(builtins))


class Tier(IntEnum):
    SHARED = 0
    USER = 1
    GENERATED = 2


@dataclass(eq=False)
class Chunk:
    text: str
    tier: Tier
    section: Section
    origin: Origin | None = None
    line_origins: Mapping[int, Origin] = field(default_factory=dict)
    """Origins of single lines, counted from 0, where they differ from `origin`."""
    renames: dict[str, str] = field(default_factory=dict)
    stand_ins: dict[str, str] = field(default_factory=dict)

    @property
    def names(self) -> Scan:
        return scan_generated(self.text) if self.tier is Tier.GENERATED else scan(self.text)

    def origin_of(self, line: int) -> Origin | None:
        origin = self.line_origins.get(line, self.origin)
        if origin and origin.field and line:
            return Origin(
                origin.graph,
                origin.node,
                origin.field,
                origin.line + line,
                origin.record,
                origin.owner,
            )
        return origin


@dataclass
class Linked:
    """One module, with its names settled."""

    imports: dict[Import, Origin | None] = field(default_factory=dict)
    pieces: list[tuple[Section, list[Line]]] = field(default_factory=list)


def scan_generated(text: str) -> Scan:
    """Scan with all stand-ins made alike, so that most parts of a kind share one cached scan."""
    return scan(_STAND_IN.sub(f"{_PREFIX}_0_", text))


class Linker:
    def __init__(self) -> None:
        self.chunks: list[Chunk] = []
        self.libraries: set[str] = set()
        self._count = 0
        self._wanted: dict[str, str] = {}
        self._defined: dict[str, tuple[Chunk, str]] = {}
        self._expressions: dict[str, Chunk] = {}
        self._owners: dict[str, object] = {name: name for name in _EXPOSED}
        self._final: dict[str, str] = {}
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(2))

    def add(self, chunk: Chunk) -> Chunk:
        self.chunks.append(chunk)
        return chunk

    def name(self, wanted: str) -> str:
        self._wanted[stand_in := self._stand_in()] = wanted
        return stand_in

    def defined(self, chunk: Chunk, name: str) -> str:
        """A stand-in for a name that `chunk` defines, whatever it comes to be called."""
        if name not in chunk.stand_ins:
            chunk.stand_ins[name] = self._stand_in()
            self._defined[chunk.stand_ins[name]] = chunk, name
        return chunk.stand_ins[name]

    def expression(self, chunk: Chunk) -> str:
        """A stand-in for an expression of the user's, whose text is wrapped in brackets."""
        self._expressions[stand_in := self._stand_in()] = chunk
        return stand_in

    def link(self, offered: Mapping[str, str], helpers: str = "") -> tuple[Linked, Linked]:
        """The main module, and the module of ready-made parts if `helpers` gives that a name.

        The user's code may use the generated names in `offered`.
        """
        main, apart = Linked(self._settle(offered)), Linked()
        keep = any("sys.path" in c.text for c in self.chunks if c.tier is not Tier.GENERATED)
        ready = self._ready_made() if helpers else set()
        provided: dict[Import, Origin | None] = {}
        for chunk in self.chunks:
            # A changed search path must come before the imports that rely on it.
            hoist = chunk.tier is not Tier.USER or not keep
            imports: dict[Import, Origin | None] = {}
            home = apart if chunk in ready else main
            if lines := self._lines(chunk, imports, hoist):
                home.pieces.append((chunk.section, lines))
            if lines or home is main:
                home.imports |= {i: home.imports.get(i) or origin for i, origin in imports.items()}
            if home is apart:
                own = (name for name, meaning in chunk.names.bound.items() if not meaning)
                provided |= imports | {Import(helpers, chunk.renames.get(n, n)): None for n in own}
        others = [chunk for chunk in self.chunks if chunk not in ready]
        for home, chunks in ((apart, ready), (main, [*others, *self._expressions.values()])):
            used = self._used(chunks) if provided else set()
            for item in provided:
                if item.bound in used and (home is main or item.module != helpers):
                    home.imports.setdefault(item, None)
        return main, apart

    def _ready_made(self) -> set[Chunk]:
        """The helpers that need nothing of the graph's, and so can be in a module of their own."""
        found: set[Chunk] = set()
        for chunk in (chunk for chunk in self.chunks if chunk.section is Section.SUPPORT):
            needed = map(self._defined.get, _STAND_IN.findall(chunk.text))
            if all(definer and definer[0] in found for definer in needed):
                found.add(chunk)
        return found

    def _used(self, chunks: Iterable[Chunk]) -> set[str]:
        """The global names that these chunks use and do not define."""
        names: set[str] = set()
        for chunk in chunks:
            names.update(self._final.get(name, name) for name in _STAND_IN.findall(chunk.text))
            names.update(chunk.renames.get(name, name) for name in chunk.names.free)
        return names

    def _stand_in(self) -> str:
        self._count += 1
        return f"{_PREFIX}_{self._count}_"

    def _settle(self, offered: Mapping[str, str]) -> dict[Import, Origin | None]:
        chunks = [*self.chunks, *self._expressions.values()]
        users = [chunk for chunk in chunks if chunk.tier is not Tier.GENERATED]
        hidden: dict[str, set[str]] = defaultdict(set)  # These are the locals around each stand-in.
        for chunk in chunks:
            if chunk.tier is Tier.GENERATED:
                names = chunk.names
                self._owners.update(dict.fromkeys(names.free & _BUILTINS, "builtin"))
                for stand_in in {*_STAND_IN.findall(chunk.text)}.difference(self._expressions):
                    hidden[stand_in] |= names.inner
        avoid = {self._defined[s] for s in self._defined if self._defined[s][1] in hidden[s]}
        self._settle_shared(users)
        imports = self._offer(users, offered)
        for chunk in sorted(self.chunks, key=lambda chunk: chunk.tier):
            if chunk.tier is not Tier.SHARED:
                self._settle_own(chunk, avoid)
        for stand_in, (chunk, name) in self._defined.items():
            self._final[stand_in] = chunk.renames.get(name, name)
        for stand_in, wanted in self._wanted.items():
            if stand_in not in self._final:
                self._final[stand_in] = self._claim(wanted, hidden[stand_in])
        return imports

    def _settle_shared(self, users: list[Chunk]) -> None:
        shared = [chunk for chunk in users if chunk.tier is Tier.SHARED]
        bound = {name: meaning for c in shared for name, meaning in c.names.bound.items()}
        clashes = [name for name in bound if name in self._owners]
        self._owners.update(
            {n: meaning or "shared" for n, meaning in bound.items() if n not in clashes}
        )
        for name in clashes:
            inner = {local for chunk in users for local in chunk.names.inner}
            new = self._claim(name, inner)
            for chunk in users:
                if chunk.tier is Tier.SHARED or name in chunk.names.free:
                    chunk.renames[name] = new

    def _offer(self, users: list[Chunk], offered: Mapping[str, str]) -> dict[Import, Origin | None]:
        imports: dict[Import, Origin | None] = {}
        for chunk in users:
            for name in chunk.names.free - self._owners.keys() - chunk.renames.keys():
                if name in KNOWN:
                    imports[KNOWN[name]] = None
                    self._owners[name] = KNOWN[name].meaning
                elif name in offered:
                    self._owners[name] = self._final[offered[name]] = name
                elif name in _BUILTINS:
                    self._owners[name] = "builtin"
        return imports

    def _settle_own(self, chunk: Chunk, avoid: set[tuple[Chunk, str]]) -> None:
        names = chunk.names
        for name, meaning in names.bound.items():
            if _STAND_IN.fullmatch(name) or (chunk.tier is Tier.GENERATED and name in _EXPOSED):
                continue
            owner = meaning or chunk
            if (chunk, name) in avoid or self._owners.setdefault(name, owner) != owner:
                used = names.inner | names.free | names.bound.keys()
                chunk.renames[name] = self._claim(name, used)

    def _claim(self, wanted: str, avoid: frozenset[str] | set[str]) -> str:
        def taken(name: str) -> bool:
            reserved = name in _BUILTINS or keyword.iskeyword(name)
            return reserved or name in self._owners or name in avoid

        # Counting on from the last number keeps a thousand nodes that all say `def node` quick.
        numbered = (f"{wanted}_{number}" for number in self._numbers[wanted])
        name = next(name for name in itertools.chain([wanted], numbered) if not taken(name))
        self._owners[name] = "generated"
        return name

    def _text(self, chunk: Chunk) -> str:
        renames = tuple((old, self._final.get(new, new)) for old, new in chunk.renames.items())
        return _renamed(chunk.text, renames) if renames else chunk.text

    def _lines(self, chunk: Chunk, imports: dict[Import, Origin | None], hoist: bool) -> list[Line]:
        text = self._text(chunk)
        moved: set[int] = set()
        names = chunk.names
        for item, lines in (scan(text) if names.leading and chunk.renames else names).leading:
            if not hoist and item.module != "__future__":
                break
            generated = chunk.tier is Tier.GENERATED
            imports[item] = imports.get(item) or (None if generated else chunk.origin_of(lines[0]))
            moved.update(lines)
            if generated and not is_standard(item.module):
                self.libraries.add(item.module)
        text = _STAND_IN.sub(lambda found: self._final.get(found[0], found[0]), text)
        kept = [(line, n) for n, line in enumerate(text.split("\n")) if n not in moved]
        filled = [place for place, (line, _) in enumerate(kept) if line.strip()]
        kept = kept[filled[0] : filled[-1] + 1] if filled else []
        return [out for line, n in kept for out in self._expand(line, chunk.origin_of(n))]

    def _expand(self, line: str, origin: Origin | None) -> Iterator[Line]:
        """Put the user's expressions into a line, which may make several of it."""
        done, position = "", 0
        for found in _STAND_IN.finditer(line):
            chunk, before = self._expressions[found[0]], line[position : found.start()]
            *whole, done = (done + before + _bare(self._text(chunk))).split("\n")
            yield from ((text, chunk.origin_of(n)) for n, text in enumerate(whole))
            position, origin = found.end(), chunk.origin_of(0) or origin
        yield done + line[position:], origin


@lru_cache(maxsize=CACHE_SIZE)
def _renamed(text: str, renames: tuple[tuple[str, str], ...]) -> str:
    """Rename globals. Scopes are analysed only if some mention of a name may be a local."""
    nodes, inner = nodes_in(parse_module(text)), scan(text).inner
    mentions = Counter(
        n.name if isinstance(n, _DEFINITIONS) else getattr(n, "id", "") for n in nodes
    )
    words = Counter(_WORD.findall(text))
    plain = {old: new for old, new in renames if old not in inner and words[old] == mentions[old]}
    rest = {old: new for old, new in renames if old not in plain}
    text = _WORD.sub(lambda word: plain.get(word[0], word[0]), text)
    if not rest:
        return text
    # It imports libcst, which is slow to load and which most projects never need.
    from studio.compiler.scopes import rename_globals

    return rename_globals(text, rest)


@lru_cache(maxsize=CACHE_SIZE)
def _bare(wrapped: str) -> str:
    """An expression without its brackets, where that cannot change its meaning."""
    text = wrapped[1:-2]
    if "\n" in text or "#" in text:
        return wrapped
    loose = (ast.Tuple, ast.NamedExpr, ast.Lambda, ast.GeneratorExp, ast.IfExp)
    return f"({text})" if isinstance(parse_expression(wrapped), loose) else text
