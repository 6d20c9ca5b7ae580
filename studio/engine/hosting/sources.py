"""Ties a graph that a program runs to the code that built it."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import inspect
import linecache
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel

from ...core import syntax
from ...protocol import wire
from ...protocol.graphs import GraphInfo
from ..compat import Graph
from ..compat.patches import Patches
from ..describe import describe
from ..failures import is_users


class _Origin(NamedTuple):
    """The user's code that compiled a graph."""

    file: str
    function: str
    names: dict[str, Any]
    has_arguments: bool = False
    """The function was given more than a checkpointer, so its defaults may make another graph."""
    is_late: bool = False
    """Importing its module does not make the graph, so no variable there stands for it."""


class _Text(NamedTuple):
    digest: bytes
    data: bytes


@dataclass(frozen=True)
class Source:
    graph: str
    """The `file:entry` under which its threads are stored."""
    name: str
    hash: str
    text: bytes
    """The hash of `content`."""
    content: bytes
    shape: bytes
    files: bytes
    names: dict[str, Any]
    """The globals of its module."""
    prompted: GraphInfo | None
    """The shape, if it has agents. The hash leaves out their prompts, so each run stores them."""


_origins: WeakKeyDictionary[Any, _Origin] = WeakKeyDictionary()
_sources: WeakKeyDictionary[Any, Source] = WeakKeyDictionary()


def note_builders(patches: Patches) -> None:
    stock = StateGraph.compile

    @functools.wraps(stock)
    def compile_(builder: Any, *args: Any, **options: Any) -> Any:
        with contextlib.suppress(Exception):  # The graph is then tied to the code that runs it.
            origin, is_again = _origin(sys._getframe(1)), builder in _origins
            _origins[builder] = origin._replace(is_late=origin.is_late and not is_again)
            _sources.pop(builder, None)  # It may have been added to since it was last compiled.
        return stock(builder, *args, **options)

    patches.replace(StateGraph, "compile", compile_)


def _origin(frame: FrameType | None) -> _Origin:
    while frame and not _is_users_frame(frame):
        frame = frame.f_back
    if frame is None:
        return _Origin("", "", {})
    code = frame.f_code
    is_late = code.co_name != "<module>" and not _is_on_import(frame)
    names = frame.f_globals
    return _Origin(code.co_filename, code.co_qualname, names, _has_arguments(frame), is_late)


def _is_on_import(inner: FrameType) -> bool:
    """Whether the top level of its module has called it, and not under `__main__`."""
    for frame, line in traceback.walk_stack(inner):
        if frame.f_globals is inner.f_globals and frame.f_code.co_name == "<module>":
            text = "".join(linecache.getlines(frame.f_code.co_filename))
            return not _is_under_main(text, line)
    return False


@functools.lru_cache(maxsize=256)
def _is_under_main(text: str, line: int) -> bool:
    """A script may build a graph for each request."""
    return "__main__" in text and syntax.is_under_main(syntax.parsed(text), line)


def _has_arguments(frame: FrameType) -> bool:
    given = inspect.getargvalues(frame)
    function = frame.f_globals.get(frame.f_code.co_name)
    known = inspect.signature(function).parameters if inspect.isfunction(function) else {}
    values = ((name, given.locals.get(name)) for name in given.args)
    return any(given.locals.get(name or "") for name in (given.varargs, given.keywords)) or any(
        not isinstance(value, BaseCheckpointSaver)
        and value is not (known[name].default if name in known else None)
        for name, value in values
        if name != "checkpointer"
    )


def _is_users_frame(frame: FrameType) -> bool:
    return is_users(file := frame.f_code.co_filename) or file in ("<string>", "<stdin>")


def source_of(graph: Graph, folder: Path) -> Source:
    """Call it from the code that runs the graph."""
    key = getattr(graph, "builder", graph)
    if (source := _sources.get(key)) is None:
        source = _sources[key] = _source(graph, _origins.get(key), folder)
    return source


def _source(graph: Graph, origin: _Origin | None, folder: Path) -> Source:
    shape = describe(graph)
    origin = origin or _defined(shape) or _origin(inspect.currentframe())
    file, text = _shown(origin.file, folder), _text(origin.file)
    others = {_shown(each, folder): _text(each) for each in set(_files(shape)) - {origin.file}}
    inside = (name for name in sorted(others) if not Path(name).is_absolute())
    files = {name: others[name].data.decode() for name in inside}
    parts = [text.digest, shape.wiring(), shape.makeup(), files]
    digest = hashlib.sha256(wire.encode(parts)).hexdigest()[:16]
    entry = _entry(graph, origin)
    name = f"{file}:{entry}" if entry else file
    packed = wire.encode(shape), wire.encode(files)
    prompted = shape if shape.has_agents else None
    return Source(name, shape.name, digest, *text, *packed, origin.names, prompted)


def _defined(shape: GraphInfo) -> _Origin | None:
    """An `@entrypoint` has no builder, and is its function."""
    files = {node.file for node in shape.nodes if node.file}
    for module in list(sys.modules.values()) if files else ():
        names = object.__getattribute__(module, "__dict__") if inspect.ismodule(module) else {}
        if names.get("__file__") in files:
            return _Origin(names["__file__"], "", names)
    return None


def _entry(graph: Graph, origin: _Origin) -> str:
    """The graph's name in its module, or else that of the function which makes it."""
    builder = getattr(graph, "builder", None)
    variables = [] if origin.is_late else list(origin.names.items())
    graphs = [(name, each) for name, each in variables if issubclass(type(each), Pregel)]
    named = [name for name, each in graphs if each is graph]
    named += [name for name, each in graphs if builder and getattr(each, "builder", 0) is builder]
    if origin.has_arguments and not named:
        return f"{origin.function.partition('.')[0]}(...)"
    return named[0] if named else origin.function if origin.function.isidentifier() else ""


def _files(shape: GraphInfo) -> Iterator[str]:
    parts: list[Any] = [*shape.agent.tools, *shape.agent.middleware] if shape.agent else []
    yield from (part.file for part in (*shape.nodes, *parts) if part.file)
    for node in shape.parts:
        yield from _files(node.graph) if node.graph else ()


@functools.lru_cache(maxsize=256)
def _shown(file: str, folder: Path) -> str:
    if not file or file.startswith("<"):
        return file or "<unknown>"
    path = Path(file).resolve()
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()


@functools.lru_cache(maxsize=256)
def _text(file: str) -> _Text:
    """It is read once, since the program goes on with the code that it has imported."""
    try:
        text = Path(file).read_bytes().decode(errors="replace")
    except OSError:
        text = "".join(linecache.getlines(file))  # A notebook's cell is only there.
    data = text.encode(errors="replace")
    return _Text(hashlib.sha256(data).digest(), data)
