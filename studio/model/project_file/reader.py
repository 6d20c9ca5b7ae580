"""Reads `graph.toml` into a project. Whatever it does not know, it keeps."""

from __future__ import annotations

import difflib
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import reading
from studio.core.text import Text, listed, sentences
from studio.model.graph import Graph
from studio.model.names import either, name_problem
from studio.model.project import ROOT, Project
from studio.model.project_file import limits
from studio.model.project_file.limits import MAX_BYTES
from studio.model.records import (
    OUTCOME,
    Edge,
    EdgeKind,
    Node,
    Note,
    Resource,
    Router,
    StateKey,
    outcome_label,
    outcome_named,
)

FORMAT = 1
MAX_COORDINATE = 10_000_000
RESOURCE_SECTIONS = ("models", "tools")

T = TypeVar("T")
_REQUIRED: Any = object()
_TYPE_NAMES = {
    str: Text("text in quotes"),
    dict: Text("a table"),
    list: Text("a list"),
    bool: Text("true or false"),
}


def read_project(file: Path) -> Project:
    return parse_project(read_text(file), str(file))


def read_text(file: Path) -> str:
    """The file's text, with its byte-order mark and line ends as they are."""
    with reading(file, ErrorCode.DOCUMENT):
        if file.stat().st_size > MAX_BYTES:
            raise StudioError(
                ErrorCode.DOCUMENT,
                "{file} is larger than {size} MB. Move data to files beside it.",
                file=file,
                size=MAX_BYTES // 1_000_000,
            )
        data = file.read_bytes()
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise StudioError(
            ErrorCode.DOCUMENT, "{file} is not UTF-8 text. Save it as UTF-8.", file=file
        ) from None


def parse_project(text: str, file: str = "graph.toml") -> Project:
    def refuse(excess: str) -> None:
        if excess:
            raise StudioError(
                ErrorCode.DOCUMENT, "{file}: {problem}", file=file, problem=excess
            ) from None

    refuse(limits.excess_in_text(text))
    try:
        top = _Table(tomllib.loads(text.removeprefix("\ufeff")), file)
    except RecursionError:
        refuse(limits.TOO_DEEP)
    except ValueError as error:
        raise StudioError(
            ErrorCode.DOCUMENT,
            "{file} is not valid TOML: {error}. Correct it there.",
            file=file,
            error=error,
        ) from None
    _check_format(top)
    refuse(limits.excess_in_tables(top.rest))
    project = Project()
    for section in RESOURCE_SECTIONS:
        for name, table in top.named(section):
            kind = table.take("kind", str)
            project.put(project.root, Resource(section, name, kind, settings=table.rest))
    for name, table in [(ROOT, top), *top.named("graphs")]:
        if table is not top:
            if name == ROOT:
                table.fail(Text("a subgraph needs a name."))
            project.set_graph(name, Graph(name))
        _read_graph(project, project.graphs[name], table)
    refuse(limits.excess_in_subgraphs(project))
    return project


class _Table:
    """A table from which known keys are taken. What is left are its settings."""

    def __init__(self, values: dict[str, Any], file: str, place: str = "") -> None:
        self.rest = values
        self._file = file
        self._place = place

    def fail(self, problem: str) -> NoReturn:
        if not self._place:
            raise StudioError(
                ErrorCode.DOCUMENT, "{file}: {problem}", file=self._file, problem=problem
            )
        raise StudioError(
            ErrorCode.DOCUMENT,
            "{file}, in {place}: {problem}",
            file=self._file,
            place=self._place,
            problem=problem,
        )

    def peek(self, key: str, kind: type[T], default: T = _REQUIRED) -> T:
        value = self.rest.get(key, default)
        if value is _REQUIRED:
            close = difflib.get_close_matches(key, [name.lower() for name in self.rest], 1)
            typed = next((name for name in self.rest if name.lower() in close), None)
            remedy = Text("Is `{key}` a typo?", key=typed) if typed else Text("Add it.")
            self.fail(sentences(Text("`{key}` is missing.", key=key), remedy))
        if not isinstance(value, kind):
            self.fail(Text("`{key}` must be {wanted}.", key=key, wanted=_TYPE_NAMES[kind]))
        return value

    def take(self, key: str, kind: type[T], default: T = _REQUIRED) -> T:
        value = self.peek(key, kind, default)
        self.rest.pop(key, None)
        return value

    def named(self, key: str) -> Iterator[tuple[str, _Table]]:
        for name, values in self.take(key, dict, {}).items():
            yield name, self.child(values, f"{key}.{name}")

    def listed(self, key: str) -> Iterator[_Table]:
        if isinstance(self.rest.get(key), dict):
            self.fail(
                Text("`{key}` must be a list. Write each as [[{key}]], with two brackets.", key=key)
            )
        for number, values in enumerate(self.take(key, list, []), 1):
            yield self.child(values, Text("{key} number {number}", key=key, number=number))

    def child(self, values: Any, place: str) -> _Table:
        table = _Table(values, self._file, listed([self._place, place]))
        if not isinstance(values, dict):
            table.fail(Text("this must be a table, as in { key = value }."))
        return table

    def numbers(self, key: str, shape: str) -> tuple[Any, ...]:
        values = self.take(key, list)
        if len(values) != shape.count(",") + 1 or not all(map(is_coordinate, values)):
            self.fail(
                Text(
                    "`{key}` must be {shape}, in numbers within ±{limit}.",
                    key=key,
                    shape=shape,
                    limit=f"{MAX_COORDINATE:,}",
                )
            )
        return tuple(values)


def is_coordinate(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= MAX_COORDINATE


def _check_format(top: _Table) -> None:
    number = top.rest.pop("format", None)
    if type(number) is not int or number < 1:
        top.fail(
            Text(
                "a project file starts with the line `format = {format}`. Add or correct it.",
                format=FORMAT,
            )
        )
    if number > FORMAT:
        top.fail(
            Text(
                "it has format {number}, and this version reads format {format}. "
                "Install a newer StateGraph Studio to open it.",
                number=number,
                format=FORMAT,
            )
        )


def _read_graph(project: Project, graph: Graph, table: _Table) -> None:
    for name, key in table.named("state"):
        annotation = key.take("type", str)
        reducer, description = key.take("reducer", str, ""), key.take("description", str, "")
        is_starter = key.take("starter", bool, False)
        put = project.put(
            graph, StateKey(name, annotation, reducer, description, settings=key.rest)
        )
        if is_starter:
            project.starter_keys[put.id] = put
    for name, node in table.named("nodes"):
        if problem := name_problem(name):
            node.fail(problem)
        project.put(graph, Node(name, node.take("kind", str), settings=node.rest))
    for edge in table.listed("edges"):
        project.put(graph, _edge(edge))
    for entry in table.listed("routers"):
        routes = list(entry.listed("routes"))
        source, kind = entry.take("from", str), entry.take("kind", str)
        router = project.put(graph, Router(source, kind, settings=entry.rest))
        for route in routes:
            project.put(graph, _route(route, router))
    _correct_labels(project, graph)
    for note in table.listed("notes"):
        box = note.numbers("box", "[left, top, width, height]")
        text, group = note.take("text", str, ""), note.take("group", bool, False)
        project.put(graph, Note(text, box, group, settings=note.rest))
    layout = table.child(table.take("layout", dict, {}), "layout")
    for name in list(layout.rest):
        point = layout.numbers(name, "[x, y]")
        if graph.has(name):
            project.place(graph, name, point)
    table.peek("name", str, "")
    table.peek("code", str, "")
    graph.options.update(table.rest)


def _correct_labels(project: Project, graph: Graph) -> None:
    """The outcome decides when a route is taken, so a label that names another one gives way."""
    edges = graph.edges
    outcomes = {(edge.sources, edge.router, edge.outcome) for edge in edges if edge.label}
    for edge in (edge for edge in edges if edge.settings.get(OUTCOME)):
        named = outcome_named(edge.label)
        if named != edge.outcome and (edge.sources, edge.router, named) in outcomes:
            project.put(graph, replace(edge, label=outcome_label(edge.outcome)))


def _edge(table: _Table) -> Edge:
    if isinstance(table.rest.get("from"), list):
        sources = table.take("from", list)
        if not sources or not all(isinstance(source, str) for source in sources):
            table.fail(Text('`from` must name nodes, as in ["a", "b"].'))
    else:
        sources = [table.take("from", str)]
    sources = list(dict.fromkeys(sources))
    kinds = [EdgeKind.JOIN] if len(sources) > 1 else [EdgeKind.NORMAL, EdgeKind.GOTO, EdgeKind.SEND]
    kind = _edge_kind(table, *kinds)
    target, label = table.take("to", str), table.take("label", str, "")
    return Edge(tuple(sources), target, kind, label, settings=table.rest)


def _route(table: _Table, router: Router) -> Edge:
    kind = _edge_kind(table, EdgeKind.CONDITIONAL, EdgeKind.SEND)
    target, label = table.take("to", str), table.take("label", str, "")
    return Edge((router.source,), target, kind, label, router.id, settings=table.rest)


def _edge_kind(table: _Table, *allowed: EdgeKind) -> EdgeKind:
    kind = table.take("kind", str, allowed[0].value)
    if kind not in allowed:
        table.fail(
            Text(
                "`kind` cannot be “{kind}” here. Use {allowed}, or leave it out.",
                kind=kind,
                allowed=either(allowed),
            )
        )
    return EdgeKind(kind)
