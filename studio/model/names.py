"""What a node may be called."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from studio.core.text import Text
from studio.model.records import TERMINALS

_RESERVED = {
    "checkpoint_id",
    "checkpoint_map",
    "checkpoint_ns",
    "configurable",
    "langsmith:hidden",
}


def is_reserved(name: str) -> bool:
    """Whether LangGraph refuses it as the name of a node or a state key."""
    return name in _RESERVED or bool(re.fullmatch(r"__\w+__|__pregel_\w+", name))


def name_problem(name: str) -> str | None:
    """Why `name` cannot name a node, or `None` if it can."""
    if not name.strip():
        return Text("A node needs a name.")
    if name in (*TERMINALS, "*") or is_reserved(name):
        return Text("“{name}” is reserved. Choose another name.", name=name)
    if found := re.search(r"[/:|]", name):
        return Text("A node's name cannot hold “{character}”.", character=found[0])
    return None


def unique_name(wanted: str, taken: Callable[[str], bool], separator: str = " ") -> str:
    """`wanted`, or the first free one of `wanted 2`, `wanted 3` and so on."""
    return namer(taken, separator)(wanted)


def namer(taken: Callable[[str], bool], separator: str = " ") -> Callable[[str], str]:
    """`unique_name` for many names, each of which is then taken. It tries no number twice."""
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(2))

    def name_for(wanted: str) -> str:
        if not taken(wanted):
            return wanted
        stem = re.sub(rf"{re.escape(separator)}\d+$", "", wanted)
        names = (f"{stem}{separator}{number}" for number in numbers[stem])
        return next(name for name in names if not taken(name))

    return name_for


def either(names: Iterable[str]) -> str:
    """Names for a message, as in "a or b or c"."""
    listed = list(names)
    if len(listed) < 2:
        return "".join(listed)
    half = len(listed) // 2  # It is joined by halves, so that a long list does not nest deeply.
    return Text("{first} or {second}", first=either(listed[:half]), second=either(listed[half:]))
