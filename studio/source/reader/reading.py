"""A hand-written program as a project."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text, sentences
from studio.model.analysis.trees import Definition
from studio.model.graph import Graph
from studio.model.names import unique_name
from studio.model.project import ROOT, Project
from studio.notebooks.script import older_graphs
from studio.source.files import RelatedFiles
from studio.source.reader.agent_parts.callers import Callers
from studio.source.reader.assembler import GraphAssembler
from studio.source.reader.budget import StepLimitError, limited
from studio.source.reader.chains.drawing import draw_chain
from studio.source.reader.discovery import (
    MAIN,
    FoundGraph,
    discover,
    discover_chains,
    lacks_arguments,
    needs_caller,
    resolve,
)
from studio.source.reader.graph_code import GraphCode
from studio.source.reader.interpreter import Interpreter
from studio.source.reader.objects.attributes import as_function
from studio.source.reader.outcomes import Outcomes
from studio.source.reader.prebuilt import PrebuiltDrawer
from studio.source.reader.scope import Condition
from studio.source.reader.values import BuilderCall, Compiled, PlacedValue, constant_of
from studio.source.remembering import remembered
from studio.source.text import Place, SourceFile
from studio.target import Target, is_notebook

Texts = Mapping[Path, bytes]


@dataclass
class Reading:
    target: Target
    """The target, whose entry is the one that was found if none was named."""
    reader: Interpreter
    found: FoundGraph
    project: Project = field(default_factory=Project)
    graph_codes: dict[str, GraphCode] = field(default_factory=dict)
    """The code of each graph by its name. It is empty when only a run can show the graph."""
    added: frozenset[tuple[str, str]] = frozenset()
    """The graph and name of each node and key that was just added, which no older code knows."""

    @cached_property
    def prebuilt(self) -> PrebuiltDrawer:
        return PrebuiltDrawer(
            self.reader, self.project, lambda inner: _add_graph(self, inner).graph.name
        )

    @cached_property
    def related_files(self) -> RelatedFiles:
        files = {path: module.file for path, module in self.reader.modules.items()}
        return RelatedFiles(self.target.folder, files, self.texts)

    @property
    def texts(self) -> Texts:
        return self.reader.texts

    @property
    def files(self) -> Texts:
        """The texts with the data files. Those may hold keys, so no version stores them."""
        return {**self.reader.data.read, **self.texts}

    @property
    def file(self) -> SourceFile:
        return self.reader.modules[self.target.file].file

    @cached_property
    def wiring_files(self) -> set[SourceFile]:
        return {
            call.place.file for graph_code in self.graph_codes.values() for call in graph_code.calls
        }

    def accounts_for(self, graph_code: GraphCode, call: Place) -> bool:
        """Whether a builder call is part of this graph, or went to another builder."""
        others = (x for builder, x in self.reader.log if builder is not graph_code.builder)
        return call.node in graph_code.call_counts or any(x.place == call for x in others)

    def is_shared(self, outcomes: Outcomes, within: list[Outcomes]) -> bool:
        """Whether the function behind `outcomes` is used by anything but `within`."""
        if (function := outcomes.function) is None:
            return True

        def uses(users: Iterable[Outcomes]) -> int:
            return sum(x.function is not None and x.function.node is function.node for x in users)

        graph_codes = self.graph_codes.values()
        is_inner = function.scope.node and not function.scope.is_class
        if is_inner or isinstance(function.node, ast.Lambda):
            named = map(function.place.at, function.scope.file.index.named(function.name))
            nearby = sum(map(function.scope.region.holds, named)) if is_inner else 0
            drawn = uses(code.outcomes for each in graph_codes for code in each.parts)
            return max(nearby, drawn) > uses(within)
        files = {function.scope.file, *self.wiring_files}
        return sum(file.index.reads(function.name) for file in files) > uses(within)


def found_in(target: Target) -> tuple[list[FoundGraph], list[FoundGraph]]:
    """The file's main graphs, and its other ones."""
    key = target.file, target.folder, target.import_paths
    main, others = remembered(key, partial(_discovered, replace(target, entry=""), {}))
    older = older_graphs(target.file) if is_notebook(target.file) else []
    return [*main], [*others, *map(FoundGraph, older)]


def _discovered(target: Target, texts: Texts) -> tuple[list[FoundGraph], list[FoundGraph]]:
    """A file's chains count only if it has no graph, whose nodes would be their users."""
    with reader_of(target, texts) as reader:
        found = discover(reader, reader.module(target.file))
    if any(found):
        return found
    with reader_of(target, texts) as reader:
        reader.reads_chains = True
        return discover_chains(reader, reader.module(target.file))


def main_graph(target: Target) -> FoundGraph:
    found, others = found_in(target)
    if not any(each.can_run for each in found):
        found += [each for each in others if each.can_run and not each.is_part]
    main = [each.entry for each in found]
    name = target.file.name
    if not main:
        raise StudioError(
            ErrorCode.DOCUMENT,
            "No graph was found in {file}. Name it or the function that makes it, as in "
            "{name}:make_graph.",
            file=target.file,
            name=name,
        )
    if len(main) > 1:
        raise StudioError(
            ErrorCode.AMBIGUOUS_TARGET,
            "{name} has several graphs. Name one, as in {name}:{first}: {graphs}.",
            name=name,
            first=main[0],
            graphs=", ".join(main),
            choices=list(dict.fromkeys(each.entry for each in (*found, *others))),
        )
    return found[0]


def read_program(
    target: Target, texts: Texts, turned: Mapping[Condition, bool] | None = None
) -> Reading:
    """Reads the graph that the target's entry names. `texts` stand in for files on disk."""
    reading = _read(target, texts, turned or {})
    module, found = reading.reader.modules[target.file], reading.found
    lacks, needs = lacks_arguments(module, found), needs_caller(module, found)
    if found.prebuilt and target.entry != MAIN and (lacks or needs):
        return _read(target, texts, turned or {}, partial(Callers, lacks=lacks, are_asked=needs))
    if found.graph or found.prebuilt:
        return reading
    return _read_chain(target, texts) or reading


def _read_chain(target: Target, texts: Texts) -> Reading | None:
    with reader_of(target, texts) as reader:
        reader.reads_chains = True
        found = resolve(reader, reader.module(target.file), target.entry)
        if found.chain is None:
            return None
        reading = Reading(target, reader, found)
        draw_chain(reading.project, found.chain)
        return reading


def _read(
    target: Target,
    texts: Texts,
    turned: Mapping[Condition, bool],
    callers: Callable[[Interpreter], Callers] | None = None,
) -> Reading:
    with reader_of(target, texts) as reader:
        reader.turned, reader.fill_in = turned, callers(reader).fill_in if callers else None
        module, entry = reader.module(target.file), target.entry
        is_name = entry.isidentifier() and entry != MAIN
        if is_name and module.find(entry) is None and not module.stars:
            choices = ", ".join(found.entry for x in _discovered(target, texts) for found in x)
            missing = Text("{file} defines no “{entry}”.", file=target.file, entry=entry)
            remedy = (
                Text("Its graphs are: {graphs}.", graphs=choices)
                if choices
                else Text("It holds no graph.")
            )
            raise StudioError(ErrorCode.DOCUMENT, sentences(missing, remedy))
        reading = Reading(target, reader, resolve(reader, module, entry))
        if reading.found.graph:
            _add_graph(reading, reading.found.graph, ROOT)
        elif reading.found.prebuilt:
            reading.prebuilt.draw_found(reading.found)
        return reading


def _add_graph(reading: Reading, compiled: Compiled, name: str | None = None) -> GraphCode:
    """Adds a graph. A subgraph takes its variable's or function's name, which renames keep."""
    calls = compiled.builder.calls[: compiled.calls]
    for graph_code in reading.graph_codes.values():
        if graph_code.graph.name != ROOT and signature(graph_code.calls) == signature(calls):
            return graph_code
    if name is None:
        name = unique_name(_title(compiled), reading.project.graphs.__contains__)
        reading.project.set_graph(name, Graph(name))
    graph_code = reading.graph_codes[name] = GraphCode(
        reading.project.graphs[name], compiled.builder, calls
    )
    add_inner = partial(_add_graph, reading)
    GraphAssembler(reading.project, graph_code, add_inner, reading.prebuilt.inside).assemble()
    return graph_code


def signature(calls: list[BuilderCall]) -> list[object]:
    def identity(item: PlacedValue) -> object:
        function = as_function(item.value)
        return function.node if function else constant_of(item.value)

    return [(call.place, list(map(identity, call.arguments.all()))) for call in calls]


def _title(compiled: Compiled) -> str:
    statements = [place.node for place in compiled.builder.place.statements()]
    for node in statements:
        if isinstance(node, Definition):
            return node.name
    if isinstance(statements[0], ast.Assign | ast.AnnAssign):
        first = statements[0]
        return ast.unparse(first.targets[0] if isinstance(first, ast.Assign) else first.target)
    return "subgraph"


@contextmanager
def reader_of(target: Target, texts: Texts) -> Iterator[Interpreter]:
    reader = Interpreter(target, texts)
    try:
        with limited():
            yield reader
    except (StepLimitError, RecursionError):
        raise StudioError(
            ErrorCode.DOCUMENT,
            "{file} is too long or too deeply nested to follow without running it. "
            "Move the code that builds the graph to a file of its own.",
            file=target.file,
        ) from None
