"""Writes a new node or router: the compiler writes it, and its code is copied into the file."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from studio.compiler import compile_project
from studio.compiler.scan import Import, imports_in, names_bound
from studio.core.errors import ErrorCode, StudioError
from studio.core.syntax import first_line
from studio.model.kinds import Kinds, NodeKind, Part
from studio.model.kinds.editing import connect_nodes
from studio.model.names import unique_name
from studio.model.project import Change, Project
from studio.model.records import END, SOURCE_KIND, START, Edge, EdgeKind, Node, Resource, Router
from studio.model.syntax import parse_module
from studio.source.code import with_tabs
from studio.source.patches.calls import call_after, insertion_place
from studio.source.patches.splices import Patch, apply, before, swap
from studio.source.patches.style import Style
from studio.source.patches.variables import occurrences
from studio.source.reader.graph_code import GraphCode, name_in
from studio.source.reader.reading import Reading
from studio.source.reader.scope import Class, lineage_of
from studio.source.reader.values import BuilderCall, External, if_resolved, is_external
from studio.source.text import Place, SourceFile

_STAND_IN = {"code": "def stand_in(state):\n    return {}\n"}


def give_routes(project: Project, kinds: Kinds, changes: Sequence[Change]) -> None:
    """A node's code is written once, so one that chooses a way gets its first routes now."""
    for change in changes:
        node, graph = change.new, project.graphs.get(change.graph)
        if change.old or not isinstance(node, Node) or not graph or graph.edges_from(node.name):
            continue
        kind = kinds.nodes.get(node.kind)
        if (
            kind
            and graph.get(node.id)
            and (kind.router or kind.routes(Part(project, kinds, graph, node)))
        ):
            for target in (END if kind.router else node.name, END):
                connect_nodes(project, kinds, graph, node.name, target)


def add_parts(
    reading: Reading,
    graph_code: GraphCode,
    project: Project,
    kinds: Kinds,
    parts: Sequence[Node | Router],
) -> Patch:
    """Writes the parts into the program. They must be all nodes or all routers."""
    spot = insertion_place(reading, graph_code, isinstance(parts[0], Node))
    file = spot.place.file
    # The definitions go above the function or the run of statements that builds the graph.
    first = graph_code.builder.place if graph_code.builder.place.file is file else spot.place
    top = min((list(x.statements())[-1] for x in (first, spot.place)), key=lambda x: x.line)
    style, additions = Style(reading, graph_code, file), _Additions()
    uses_tabs = any(line.startswith(b"\t") for line in file.lines)
    above: Patch = []
    calls: Patch = []
    for part in parts:
        if part.kind == SOURCE_KIND and (action := _copied_action(graph_code, part)):
            calls.append(call_after(spot, _copy(style, project, part, action)))
            continue
        source = _compiled(graph_code, project, kinds, part)
        definitions, call = _CodeExtractor(style, top, part, additions).extract(source)
        if uses_tabs and not re.search(r"(?m)^(?:    )* {1,3}\S", definitions):
            definitions = with_tabs(definitions)
        above += [before(top, f"{definitions}\n\n\n")] if definitions else []
        calls.append(call_after(spot, call))
    return [*style.imports, *above, *calls]


def _compiled(graph_code: GraphCode, project: Project, kinds: Kinds, part: Node | Router) -> str:
    kind, graph = kinds.of(part), project.graphs[graph_code.graph.name]
    if isinstance(kind, NodeKind) and kind.rounds(Part(project, kinds, graph, part)):
        raise StudioError(
            ErrorCode.EDIT,
            "A Loop needs a drawn project, which resets its count for each run. "
            "Here, count in a Python node and set the count to 0 before the first round.",
        )
    try:
        alone = _project_of_part(graph_code, project, part)
        return compile_project(alone, kinds, inline=True).source
    except StudioError as error:
        if error.code is not ErrorCode.COMPILE:
            raise
        raise StudioError(ErrorCode.EDIT, error.message) from None


def _copied_action(graph_code: GraphCode, part: Node | Router) -> str:
    """The expression behind the part that this one is a copy of, if it has a plain name."""
    action = str(part.settings.get("action", ""))
    others = graph_code.graph.nodes if isinstance(part, Node) else graph_code.graph.routers
    if not (action and any(other.settings == part.settings for other in others)):
        return ""
    calls = [code.call for code in graph_code.parts if action in code.call.place.text]
    return action if calls and all(_is_direct(call, graph_code) for call in calls) else ""


def _is_direct(call: BuilderCall, graph_code: GraphCode) -> bool:
    return call.call_path == graph_code.calls[0].call_path


def _copy(style: Style, project: Project, part: Node | Router, action: str) -> str:
    if isinstance(part, Node):
        return f"add_node({style.literal(part.name)}, {action})"
    routes = project.graphs[style.graph_code.graph.name].routes(part)
    pairs = (f"{style.key(x.label or x.target)}: {style.node(x.target)}" for x in routes)
    return f"add_conditional_edges({style.node(part.source)}, {action}, {{{', '.join(pairs)}}})"


def _project_of_part(graph_code: GraphCode, project: Project, part: Node | Router) -> Project:
    """A project of just this part, with stand-ins for the nodes that it leads to."""
    graph, alone = project.graphs[graph_code.graph.name], Project(first_id=1 << 40)
    root = alone.root
    alone.graphs |= {name: inner for name, inner in project.graphs.items() if name != root.name}
    schema = graph_code.builder.state_class
    if not any(
        is_external(x, "TypedDict", "MessagesState", "AgentState") for x in lineage_of(schema)
    ):
        root.options["state_class"] = "pydantic" if isinstance(schema, Class) else "typeddict"
    for key in graph.state.values():
        reducer = key.reducer if key.reducer in ("", "add_messages") else "add"
        alone.put(root, replace(key, type=_plain_type(key.type), reducer=reducer))
    if isinstance(part, Node):
        name, edges = part.name, [x for x in graph.edges_from(part.name) if x.kind is EdgeKind.GOTO]
    else:
        name, edges = part.source, graph.routes(part)
    if part.kind == SOURCE_KIND:
        if "code" not in part.settings:
            raise StudioError(
                ErrorCode.EDIT,
                "“{node}” has no function of its own that could be copied here.",
                node=name,
            )
        part = replace(part, kind="python", settings={"code": part.settings["code"]})
    for record in (*project.root.all(Resource), part, *edges):
        alone.put(root, record)
    for missing in dict.fromkeys([name, *(edge.target for edge in edges)]):
        if not root.has(missing):
            node = graph.node(missing)
            own = node and node.kind != SOURCE_KIND and missing == name
            alone.put(root, node if node and own else Node(missing, "python", settings=_STAND_IN))
    if name != START:
        alone.put(root, Edge((START,), name))
    return alone


def _plain_type(annotation: str) -> str:
    """The compiler picks its code by these spellings, and knows none of the user's own types."""
    if "Message" in annotation:
        return "list[AnyMessage]"
    head = annotation.partition("[")[0].lower().replace("sequence", "list")
    return head if head in ("str", "int", "float", "bool", "list", "dict") else "Any"


@dataclass
class _Additions:
    """What the earlier parts of one patch add to the file, which has not been read since."""

    meanings: dict[str, str] = field(default_factory=dict)
    """The definition or the import path of each name that they add."""
    spelled: set[str] = field(default_factory=set)


class _CodeExtractor:
    def __init__(
        self, style: Style, top: Place, part: Node | Router, additions: _Additions
    ) -> None:
        self._additions = additions
        self._style = style
        self._top = top
        self._part = part

    def extract(self, source: str) -> tuple[str, str]:
        """Returns the part's definitions and builder call, and notes its imports in the style."""
        tree = parse_module(source)
        if names := self._renames(tree):
            source = _renamed(
                source, [self._call(tree), *_needed(tree, self._call(tree), "State")], names
            )
            tree = parse_module(source)
        call = self._call(tree)
        needed = _needed(tree, call, self._state_name())
        lines, definitions = source.split("\n"), []
        earlier = self._additions.meanings
        needed = {statement: used for statement, used in needed.items() if used - earlier.keys()}
        for statement, used in needed.items():
            self._additions.spelled.update(used, _names_read(statement))
            if imports := imports_in(statement):
                for each in (x for x in imports if x.bound in used):
                    self._style.need(each.module, each.name, each.alias)
            elif not any(map(self._style.has, used)):
                text = "\n".join(lines[first_line(statement) - 1 : statement.end_lineno])
                definitions.append((text, hasattr(statement, "body") or "\n" in text))
        for statement, used in needed.items():
            new = (name for name in used if not self._style.has(name))
            earlier |= {name: _meaning(statement, name) for name in new if name not in earlier}
        text = "".join(f"\n\n\n{x}\n\n\n" if apart else f"{x}\n" for x, apart in definitions)
        spelled = ast.get_source_segment(source, call) or ""
        return re.sub(r"\n{4,}", "\n\n\n", text).strip("\n"), spelled.partition(".")[2]

    def _call(self, tree: ast.Module) -> ast.Call:
        part = self._part
        start = (
            "builder.add_conditional_edges(" if isinstance(part, Router) else "builder.add_node("
        )
        calls = (x.value for x in tree.body if isinstance(x, ast.Expr))
        return next(
            call
            for call in calls
            if isinstance(call, ast.Call) and ast.unparse(call).startswith(start)
            if isinstance(part, Router) or ast.literal_eval(call.args[0]) == part.name
        )

    def _state_name(self) -> str:
        """The name of the user's state class if the file has it by this point, or else `dict`."""
        schema = self._style.graph_code.builder.state_class
        here = isinstance(schema, Class) and schema.scope.file is self._top.file
        if isinstance(schema, Class) and here and schema.node.lineno >= self._top.line:
            return "dict"
        names = self._style.module.names
        return next((name for name, value in names.items() if if_resolved(value) is schema), "dict")

    def _renames(self, tree: ast.Module) -> dict[str, str]:
        """New names for whatever the file already uses for something else."""
        call = self._call(tree)
        needed = _needed(tree, call, "State")
        own = {node.id for node in ast.walk(call.args[1]) if isinstance(node, ast.Name)}
        extracted = set(_names_read(tree))
        names = {"State": self._state_name()}

        def is_spoken_for(name: str) -> bool:
            return name in extracted or name in names.values() or self._is_taken(name)

        for statement, used in needed.items():
            for name in sorted(filter(self._is_taken, used)):
                if imported := _import_of(statement, name):
                    same = self._same_import(statement, imported)
                else:
                    changed = names.keys() & set(_names_read(statement))
                    same = name not in own and not changed and self._is_written(statement, name)
                if not same:
                    names[name] = unique_name(name, is_spoken_for, "_")
        return {old: new for old, new in names.items() if old != new}

    def _is_taken(self, name: str) -> bool:
        if name in self._additions.spelled or self._style.has(name):
            return True
        return any(isinstance(node, ast.Name) for node in self._style.file.index.named(name))

    def _is_written(self, statement: ast.stmt, name: str) -> bool:
        """Whether an earlier node has brought this very definition already."""
        if name in self._additions.meanings:
            return self._additions.meanings[name] == _meaning(statement, name)
        above = (x for x in self._style.file.tree.body if x.lineno < self._top.line)
        return any(name in _gives(x) and ast.dump(x) == ast.dump(statement) for x in above)

    def _same_import(self, statement: ast.stmt, imported: Import) -> bool:
        name = imported.bound
        if name in self._additions.meanings:
            return self._is_written(statement, name)
        value = self._style.module.find(name)
        if value is None:
            return True  # Only functions use the name, and they have their own.
        if isinstance(value, External):
            path = imported.path
            return path.split(".")[0] == value.path.split(".")[0] and path.endswith(value.name)
        return name_in(value) == name


def _import_of(statement: ast.stmt, name: str) -> Import | None:
    return next((each for each in imports_in(statement) if each.bound == name), None)


def _meaning(statement: ast.stmt, name: str) -> str:
    return imported.path if (imported := _import_of(statement, name)) else ast.dump(statement)


def _renamed(source: str, kept: list[Any], names: dict[str, str]) -> str:
    """Just the lines of `kept`, with these names changed."""
    lines = source.split("\n")
    numbers = {n for node in kept for n in range(first_line(node) - 1, node.end_lineno)}
    source = "".join(f"{lines[number]}\n" for number in sorted(numbers))
    if names.keys() != {"State"} or re.search("['\"]State", source):
        # This loads libcst, which is slow to import and which most edits never need.
        from studio.compiler.scopes import rename_globals

        return rename_globals(source, names)
    # Usually only `State` changes, and nothing here defines it, so libcst is not needed.
    file = SourceFile(Path("part"), source.encode())
    uses = occurrences("State", Place(file, file.tree))
    return apply([[swap(x, names["State"]) for x in uses]]).get(file.path, file.data).decode()


def _needed(tree: ast.Module, call: ast.Call, state: str) -> dict[ast.stmt, set[str]]:
    """The statements that the call's arguments rely on, in order, each with the names it gives."""
    wanted = {name for x in (*call.args, *call.keywords) for name in _names_read(x)} - {state}
    found: dict[ast.stmt, set[str]] = {}
    size = -1
    while size != len(wanted):
        size = len(wanted)
        for statement in tree.body:
            if used := set(_gives(statement)) & wanted:
                found[statement] = used
                wanted |= set(_names_read(statement)) - {state}
    return {statement: found[statement] for statement in tree.body if statement in found}


def _gives(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            yield name  # A call such as `inner_builder.add_node(...)` completes its builder.
        case _:
            yield from names_bound(statement)


def _names_read(tree: ast.AST) -> Iterator[str]:
    return (x.id for x in ast.walk(tree) if isinstance(x, ast.Name) and type(x.ctx) is ast.Load)
