"""What kinds write into: the `Code` of one part, and what all parts of a module share."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from importlib import resources
from typing import Any

from studio.compiler.classes import ClassWriter, has_objects
from studio.compiler.linker import Chunk, Linker, Tier, scan_generated
from studio.compiler.loops import fresh_counts, loops_of
from studio.compiler.module import Origin, Section, compile_error
from studio.compiler.scan import scan
from studio.compiler.strings import Inserted, text_source
from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model import prompts
from studio.model.analysis.trees import unquoted
from studio.model.graph import Graph
from studio.model.kinds import (
    END,
    Action,
    Part,
    Problem,
    ResourceKind,
    Secret,
    Variable,
    function_facts,
    literal,
    prompt_pieces,
)
from studio.model.kinds.key_types import is_context, is_pydantic
from studio.model.kinds.part import Parts, node_of
from studio.model.project import ROOT
from studio.model.records import Record, Resource
from studio.model.schemas.types import brief_type, type_tree

_CONTEXT = """\
from langgraph.runtime import get_runtime

def {function}() -> {schema}:
    return get_runtime({schema}).context or {schema}()
"""


@cache
def helper_source(name: str) -> str:
    return resources.files(__package__).joinpath("helpers", f"{name}.py").read_text("utf-8")


@cache
def _hiding_source() -> str:
    """Generated code needs nothing of ours, so it gets a copy of the rules that it goes by."""
    policy = resources.files("studio.core").joinpath("secret_rules.py").read_text("utf-8")
    rules = policy.partition("# Generated code gets a copy")[2].partition("\n")[2]
    imports = "import html\nimport json\nimport re\n"
    imports += "from urllib.parse import quote, quote_plus, unquote\n\n"
    copy = imports + rules.partition("# The copy ends here.")[0]
    return re.sub(r"\nfrom studio.*\n\n", lambda line: copy, helper_source("hiding"))


@cache
def _copied(function: Callable[..., Any]) -> str:
    source = inspect.getsource(function)
    return ("import json\n" if "json." in source else "") + f"from typing import Any\n\n{source}"


def origin_of(graph: Graph, record: Record, field: str = "") -> Origin:
    node = node_of(record)
    sort = record.section if isinstance(record, Resource) else type(record).__name__.lower()
    owner = sort, node or getattr(record, "name", "")
    return Origin(graph.name, node, field, 1 if field else 0, record.id, owner)


def kind_failure(part: Part, error: Exception) -> Problem:
    message = Text(
        "The kind of “{name}” failed with {type}: {error}. "
        "Tell the maker of its package, or choose another kind.",
        name=part.name,
        type=type(error).__name__,
        error=error,
    )
    return part.problem("broken-kinds", message)


class Unit:
    """The module that is being written."""

    def __init__(
        self, parts: Parts, graphs: list[Graph], write_graph: Callable[[Unit, Graph], Action]
    ) -> None:
        self.parts, self.project, self.write_graph = parts, parts.project, write_graph
        self.linker = Linker()
        self.loops = {graph.name: loops_of(parts, graph) for graph in graphs}
        self.counters = {name: {x.counter for x in each} for name, each in self.loops.items()}
        self.resets: dict[int, list[str]] = {}
        """By a node's id, the counts that it is to reset, until code that does so is written."""
        self.moved: Mapping[str, str] = {}
        """Paths in forms, each with the one that is written in its place."""
        self.states: dict[str, str] = {}
        self.context = ""
        self.once: dict[object, Any] = {}
        self.secrets: dict[Secret, None] = {}
        self.packages: dict[str, None] = {}
        self.reaches: dict[str, None] = {}
        self.callbacks: dict[str, None] = {}

    def code(self, graph: Graph, record: Record | None = None) -> Writer:
        if record is None:
            return Writer(self, graph, Section.GRAPH, Origin(graph.name))
        section = Section[record.section.upper()] if isinstance(record, Resource) else Section.NODES
        return Writer(self, graph, section, origin_of(graph, record))

    def state_code(self, graph: Graph) -> Writer:
        return Writer(self, graph, Section.STATE, Origin(graph.name))

    def write(self, part: Part) -> Action:
        kind: Any = part.kind
        self.secrets.update(dict.fromkeys(kind.secrets(part)))
        self.packages.update(dict.fromkeys(kind.packages(part).values()))
        self.reaches.update(dict.fromkeys(kind.reaches(part)))
        try:
            action = kind.write(part, self.code(part.graph, part.record))
        except Exception as error:  # The kind may be someone else's.
            if isinstance(error, StudioError) and error.code is ErrorCode.COMPILE:
                raise
            raise compile_error([kind_failure(part, error)]) from error
        if isinstance(action, Action):
            return action
        return Action(action, is_function=not isinstance(kind, ResourceKind))

    def list_key_variables(self) -> None:
        """Name the variables that hold keys, which are known only once every part is written."""
        if chunk := self.once.get(_hiding_source()):
            names = literal(sorted({secret.name for secret in self.secrets}))
            chunk.text = chunk.text.replace("list[str] = []", f"list[str] = {names}", 1)


class Writer:
    """The `Code` that a kind is given."""

    def __init__(self, unit: Unit, graph: Graph, section: Section, origin: Origin) -> None:
        self.unit, self.graph, self.section, self.origin = unit, graph, section, origin
        self.keys = graph.state
        self.linker = unit.linker

    @property
    def state(self) -> str:
        return self.unit.states.get(self.graph.name, "dict")

    def name(self, wanted: str) -> str:
        return self.linker.name(wanted)

    def add(self, source: str, line_origins: Mapping[int, Origin] | None = None) -> None:
        scan_generated(source)  # A syntax error is then reported against the kind that wrote it.
        self.linker.add(
            Chunk(source, Tier.GENERATED, self.section, self.origin, line_origins or {})
        )

    def helper(self, source: str, name: str) -> str:
        if source not in self.unit.once:
            text = re.sub(r'\A""".*?"""\n', "", source, flags=re.DOTALL)
            self.unit.once[source] = self.linker.add(Chunk(text, Tier.GENERATED, Section.SUPPORT))
        return self.linker.defined(self.unit.once[source], name)

    def function(self, part: Part, field: str) -> Action:
        text = re.sub(r"\r\n?", "\n", part[field])
        chunk = self.linker.add(self._users(text, origin_of(part.graph, part.record, field)))
        facts = function_facts(text)
        return Action(self.linker.defined(chunk, facts.name), facts.is_async)

    def expression(self, part: Part, field: str) -> str:
        origin = origin_of(part.graph, part.record, part.row[0].key if part.row else field)
        return self.embed(part[field], origin)

    def shared(self, name: str) -> str:
        return self.embed(name, None)

    def embed(self, text: str, origin: Origin | None) -> str:
        text = re.sub(r"\r\n?", "\n", text.strip())
        return self.linker.expression(self._users(f"({text}\n)", origin))

    def annotation(self, key: str, graph: str | None = None) -> str:
        home = self.graph if graph is None else self.unit.project.graphs[graph]
        record = home.state[key]
        return self.type(unquoted(record.type), key, origin_of(home, record, "type"))

    def type(self, annotation: str, name: str, origin: Origin | None = None) -> str:
        tree = type_tree(annotation)
        if tree is None or not has_objects(tree):
            return self.embed(annotation, origin)
        code = self.unit.state_code(self.graph)
        classes = ClassWriter(code, partial(self.embed, origin=origin), self.unit.once)
        return classes.annotation(tree, name)

    def read(self, key: str, default: str = "None") -> str:
        if key not in self.keys:
            root, *path = key.split(".")
            value = self.value(Variable(root, tuple(path)))
            return value if default == "None" else f"({value} or {default})"
        record = self.keys[key]
        if is_context(record):
            return f"{self._context()}().{key}"
        if is_pydantic(self.graph):
            return f"state.{key}"
        if record.reducer and re.fullmatch(r"list(\[[^|]*\])?", brief_type(unquoted(record.type))):
            return f"state[{literal(key)}]"  # A reducer starts it as an empty list.
        value = f"state.get({literal(key)})"
        return value if default == "None" else f"({value} or {default})"

    def value(self, variable: Variable) -> str:
        value = self.read(variable.key)
        if not variable.path:
            return value
        pick = self.helper(_copied(prompts.pick), "pick")
        return f"{pick}({value}, {', '.join(map(literal, variable.path))})"

    def prompt(self, text: str, through: str = "", then: str = "") -> str:
        pieces = [*prompt_pieces(text), *filter(None, [then])]
        if len(pieces) == 1 and isinstance(pieces[0], Variable):
            value = self._text(pieces[0], through)
            return f"({value})" if value.endswith('""') else value
        return self._lines(pieces, through)

    def text(self, text: str) -> str:
        return self._lines([text], "")

    def resource(self, section: str, name: str) -> Action:
        unit = self.unit
        if (section, name) not in unit.once:
            record = unit.project.resources(section)[name]
            unit.once[section, name] = unit.write(unit.parts.of(unit.project.root, record))
        action: Action = unit.once[section, name]
        return action

    def subgraph(self, name: str) -> Action:
        unit = self.unit
        if ("graphs", name) not in unit.once:
            unit.once["graphs", name] = unit.write_graph(unit, unit.project.graphs[name])
        action: Action = unit.once["graphs", name]
        return action

    def take_resets(self) -> list[str]:
        return self.unit.resets.pop(self.origin.record, [])

    def fresh_counts(self, target: str) -> set[str]:
        unit, graph = self.unit, self.graph
        if (known := ("fresh", graph.name)) not in unit.once:
            unit.once[known] = fresh_counts(graph, unit.loops[graph.name])
        return set(unit.once[known][target])

    def callback(self, handler: str) -> None:
        self.unit.callbacks[handler] = None

    def without_keys(self) -> str:
        return self.helper(_hiding_source(), "without_keys")

    def target(self, name: str) -> str:
        if name == END:
            return self.helper("from langgraph.graph import END", "END")
        return literal(name)

    def path(self, relative: str) -> str:
        here = self.helper("from pathlib import Path\n\nHERE = Path(__file__).parent", "HERE")
        portable = self.unit.moved.get(relative, relative).replace("\\", "/")
        return here if portable in ("", ".") else f"{here} / {literal(portable)}"

    def _users(self, text: str, origin: Origin | None) -> Chunk:
        chunk = Chunk(text, Tier.USER, self.section, origin)
        shared = scan(self.unit.project.code).bound
        # LangGraph takes a node's input from its annotation, so `State` must be its own graph's.
        if self.graph.name != ROOT and "State" in scan(text).free and "State" not in shared:
            chunk.renames["State"] = self.state
        return chunk

    def _context(self) -> str:
        unit = self.unit
        if "context" not in unit.once:
            unit.once["context"] = function = self.name("context")
            source = _CONTEXT.format(function=function, schema=unit.context)
            self.linker.add(Chunk(source, Tier.GENERATED, Section.STATE))
        return str(unit.once["context"])

    def _text(self, variable: Variable, through: str) -> str:
        key = self.keys[variable.key]
        plain = key.type == "str" and not variable.path
        if plain and not is_context(key):
            # Nothing stops a node from clearing a TypedDict's text with None.
            value = self.read(variable.key) + ("" if is_pydantic(self.graph) else ' or ""')
        else:
            value = f"{self.helper(_copied(prompts.as_text), 'as_text')}({self.value(variable)})"
        return through.format(value) if through else value

    def _lines(self, pieces: Iterable[str | Variable], through: str) -> str:
        return text_source(
            piece if isinstance(piece, str) else Inserted(self._text(piece, through))
            for piece in pieces
        )
