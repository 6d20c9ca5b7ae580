"""Turns the calls that a builder received into nodes and edges, adding only what is certain."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace

from studio.core.text import Text
from studio.model.graph import Graph
from studio.model.project import Project
from studio.model.records import (
    END,
    SOURCE_KIND,
    START,
    Edge,
    EdgeKind,
    Node,
    Router,
    Settings,
    SourceSpan,
)
from studio.source.code import function_text
from studio.source.reader.budget import spend
from studio.source.reader.discovery import as_graph
from studio.source.reader.externals import MAKERS
from studio.source.reader.graph_code import (
    PATH_MAP,
    EdgeCode,
    GraphCode,
    NodeCode,
    RouterCode,
    name_in,
)
from studio.source.reader.naming import name_of
from studio.source.reader.outcomes import Outcomes, node_outcomes, router_outcomes
from studio.source.reader.scope import Function
from studio.source.reader.state import input_class, read_state
from studio.source.reader.values import (
    UNKNOWN,
    BuilderCall,
    Collection,
    Compiled,
    Const,
    PlacedValue,
    StaticValue,
    constant_of,
    exact_items,
    made_by,
    options,
    resolved,
    truth,
)

_START, _END = PlacedValue(Const("__start__")), PlacedValue(Const("__end__"))
_COMPUTED = Text("a name in it is worked out when the program runs")


class GraphAssembler:
    def __init__(
        self,
        project: Project,
        graph_code: GraphCode,
        assemble: Callable[[Compiled], GraphCode],
        draw_agent: Callable[[StaticValue, str], Settings],
    ) -> None:
        self._project = project
        self._code = graph_code
        self._graph: Graph = graph_code.graph
        self._assemble_inner, self._draw_agent = assemble, draw_agent
        self._with_unknown_targets: set[str] = set()
        self._has_unknown_nodes = False
        self._plain_edges: set[tuple[tuple[str, ...], str]] = set()

    def assemble(self) -> None:
        calls = self._code.calls
        for call in calls:
            self._add_nodes(call)
        for call in calls:
            self._add_edges(call)
        self._add_state()
        for name, code in self._code.nodes.items():
            self._add_jumps(name, code)
        for name in self._with_unknown_targets:
            if node := self._graph.node(name):
                self._project.put(self._graph, replace(node, unknown_targets=True))
            elif name == START:
                reason = Text("Where the run starts is decided when the program runs.")
                self._project.put(self._graph, Router(START, SOURCE_KIND, True, locked=reason))

    def _add_nodes(self, call: BuilderCall) -> None:
        given = call.arguments
        if call.method == "add_node":
            first, action = given.get(0, "node"), given.get(1, "action")
            self._node(call, first if action else None, action or first or PlacedValue(UNKNOWN))
        elif call.method == "add_sequence":
            self._sequence(call)
        elif not call.method:
            self._gap(call, may_name_any=True, nodes=True)

    def _sequence(self, call: BuilderCall) -> None:
        items = exact_items(call.arguments.value(0, "nodes"))
        if items is None:
            self._gap(call, may_name_any=True, nodes=True)
        previous = None
        for item in items or []:
            pair = exact_items(item.value) or []
            name = self._node(call, *pair) if len(pair) == 2 else self._node(call, None, item)
            if previous and name and not call.uncertainty:
                self._edge(Edge((previous,), name), EdgeCode(call))
            previous = name

    def _node(
        self, call: BuilderCall, named: PlacedValue | None, action: PlacedValue
    ) -> str | None:
        name = self._mention(named) if named else name_in(Const(_own_name(action.value)))
        if name is None or call.uncertainty:
            self._gap(call, may_name_any=name is None and not call.uncertainty, nodes=name is None)
        if name is None or name in self._code.nodes or name in (START, END):
            return name
        spend(8)
        destinations = call.arguments.get(None, "destinations")
        declares = destinations is not None and truth(destinations.value) is not False
        outcomes = node_outcomes(action.value, declares and not as_graph(action.value))
        self._code.nodes[name] = NodeCode(call, named, action, outcomes, destinations)
        settings, span = _settings_and_span(action, outcomes, call)
        if compiled := as_graph(action.value):
            inner = self._code.inner[name] = self._assemble_inner(compiled)
            settings = {**settings, "graph": inner.graph.name}
        else:
            settings = {**settings, **self._draw_agent(action.value, name)}
        if constant_of(call.arguments.value(None, "defer")) is True:
            settings = {**settings, "defer": True}
        locked = self._lock(call) if call.uncertainty else ""
        self._project.put(
            self._graph, Node(name, SOURCE_KIND, settings=settings, span=span, locked=locked)
        )
        return name

    def _add_state(self) -> None:
        inputs = [input_class(x.call.arguments, x.outcomes.function) for x in self._code.parts]
        schema = self._code.schema = read_state(self._code.calls[0].arguments, inputs)
        self._graph.options["partial_state"] = not schema.complete or self._has_unknown_nodes
        for key in schema.keys.values():
            self._project.put(self._graph, key)

    def _add_edges(self, call: BuilderCall) -> None:
        get = call.arguments.get
        match call.method:
            case "add_edge":
                self._plain_edge(call, get(0, "start_key"), get(1, "end_key"))
            case "set_entry_point":
                self._plain_edge(call, _START, get(0, "key"))
            case "set_finish_point":
                self._plain_edge(call, get(0, "key"), _END)
            case "add_conditional_edges":
                source, path = get(0, "source", "start_key"), get(1, "path", "condition")
                self._router(call, source, path, get(2, *PATH_MAP))
            case "set_conditional_entry_point":
                self._router(call, _START, get(0, "path"), get(1, "path_map"))
            case "compile":
                for name in ("interrupt_before", "interrupt_after"):
                    if given := get(None, name):
                        self._pauses(call, given)

    def _pauses(self, call: BuilderCall, given: PlacedValue) -> None:
        for option in options(given.value):
            items = [*option.items, *option.maybe] if isinstance(option, Collection) else []
            self._code.pauses += items
            if not (self._mention_all(items) and isinstance(option, Collection | Const)):
                self._code.naming_any_node.append(call)

    def _plain_edge(
        self, call: BuilderCall, start: PlacedValue | None, end: PlacedValue | None
    ) -> None:
        starts = (exact_items(start.value) or [start]) if start else []
        sources, target = [self._mention(item) for item in starts], self._mention(end)
        names = tuple(dict.fromkeys(name for name in sources if name is not None))
        if call.uncertainty or target is None or None in sources or not names:
            self._gap(call, may_name_any=not (starts and end and self._mention_all([*starts, end])))
            self._with_unknown_targets.update(names)
        else:
            kind = EdgeKind.JOIN if len(names) > 1 else EdgeKind.NORMAL
            self._edge(Edge(names, target, kind), EdgeCode(call, starts, end))

    def _router(
        self,
        call: BuilderCall,
        start: PlacedValue | None,
        path: PlacedValue | None,
        path_map: PlacedValue | None,
    ) -> None:
        source, table = self._mention(start), resolved(path_map.value) if path_map else Const(None)
        entries = [*table.items, *table.maybe] if isinstance(table, Collection) else []
        targets = [self._mention(entry) for entry in entries]
        exact = isinstance(table, Collection) and not table.maybe and None not in targets
        if call.uncertainty or source is None or start is None or path is None:
            self._gap(call, may_name_any=source is None or not exact)
            self._with_unknown_targets.update(filter(None, [source]))
            return
        outcomes = router_outcomes(path.value)
        # LangGraph ignores a path map that is neither a dict nor a list.
        mapped = (
            table.kind in (dict, list)
            if isinstance(table, Collection)
            else constant_of(table) is not None
        )
        if mapped and not exact:
            self._gap(
                call,
                may_name_any=True,
                reason=Text("its path map is worked out when the program runs"),
            )
        unknown = not exact if mapped else outcomes.unknown and not outcomes.hint
        settings, span = _settings_and_span(path, outcomes, call)
        locked = self._lock(call) if call in self._code.gaps else ""
        router = Router(source, SOURCE_KIND, unknown, settings=settings, span=span, locked=locked)
        router = self._project.put(self._graph, router)
        self._code.routers[router.id] = RouterCode(
            call, path, path_map if mapped else None, outcomes
        )
        declared = (
            (table.items if isinstance(table, Collection) else []) if mapped else outcomes.hint
        )
        route = Edge((source,), "", EdgeKind.CONDITIONAL, router=router.id, locked=locked)
        inferred = outcomes.names(send=False) if not mapped and not outcomes.hint else []
        self._choices(route, EdgeCode(call, [start]), declared, inferred, outcomes.names(send=True))

    def _add_jumps(self, name: str, code: NodeCode) -> None:
        if code.call.uncertainty:
            return
        outcomes, declared = code.outcomes, code.outcomes.hint
        table = resolved(code.destinations.value) if code.destinations else None
        if isinstance(table, Collection):
            # `destinations` maps a node to a label, the other way round from a path map.
            declared = [replace(x.key, key=x) if x.key else x for x in table.items]
            for item in declared:
                self._mention(item)
        inferred = outcomes.names(send=False)
        inner = self._code.inner.get(name)
        for child in inner.nodes.values() if inner else ():
            inferred += [x.name for x in child.outcomes.returned if x.parent]
            self._with_unknown_targets.update([name] * child.outcomes.unknown_in_parent)
        jump, call = Edge((name,), "", EdgeKind.GOTO), EdgeCode(code.call)
        self._choices(jump, call, declared, inferred, outcomes.names(send=True))
        if handler := code.call.arguments.get(None, "error_handler"):
            code.on_error = node_outcomes(handler.value)
            on_error = code.on_error.names(send=False)
            for target in on_error:
                self._mention(PlacedValue(target))
            failed = replace(jump, label="on error", settings={"on_error": True})
            self._choices(failed, call, [], on_error, [])
        if (outcomes.unknown and not declared) or code.on_error.unknown:
            self._with_unknown_targets.add(name)

    def _choices(
        self,
        edge: Edge,
        code: EdgeCode,
        declared: list[PlacedValue],
        inferred: list[Const],
        sends: list[Const],
    ) -> None:
        sent = {name_in(name) for name in sends}
        drawn: dict[str, set[str]] = {}
        for index, item in enumerate(
            [*declared, *map(PlacedValue, inferred), *map(PlacedValue, sends)]
        ):
            target, is_declared = name_in(item), index < len(declared)
            key = constant_of(item.key.value) if item.key else ""
            label = edge.label or {"__end__": END}.get(key, str(key))
            if target is None or (target in drawn and (label in drawn[target] or not is_declared)):
                continue
            if is_declared or self._graph.has(target):
                drawn.setdefault(target, set()).add(label)
                kind = EdgeKind.SEND if target in sent else edge.kind
                choice = replace(edge, target=target, kind=kind, label=label)
                self._edge(choice, replace(code, target=item if is_declared else None))
            elif self._has_unknown_nodes:
                self._with_unknown_targets.update(edge.sources)

    def _edge(self, edge: Edge, code: EdgeCode) -> None:
        if edge.kind in (EdgeKind.NORMAL, EdgeKind.JOIN):
            if (edge.sources, edge.target) in self._plain_edges:
                return
            self._plain_edges.add((edge.sources, edge.target))
        spend(8)
        for name in (*edge.sources, edge.target):
            if self._has_unknown_nodes and not self._graph.has(name):
                reason = Text("This node is added by code that can only be followed by running it.")
                self._project.put(self._graph, Node(name, SOURCE_KIND, locked=reason))
        edge = self._project.put(self._graph, replace(edge, span=code.call.place.span))
        self._code.edges[edge.id] = code

    def _mention(self, item: PlacedValue | None) -> str | None:
        name = name_in(item)
        if item and name is not None and isinstance(value := resolved(item.value), Const):
            self._code.mentions[name].append(value)
        return name

    def _mention_all(self, items: list[PlacedValue]) -> bool:
        """Records the names that the items may be, and tells whether all of them are known."""
        names = [self._mention(PlacedValue(x)) for item in items for x in options(item.value)]
        return None not in names

    def _gap(
        self, call: BuilderCall, may_name_any: bool, nodes: bool = False, reason: str = _COMPUTED
    ) -> None:
        self._code.gaps[call] = call.uncertainty or reason
        self._code.naming_any_node += [call] * may_name_any
        self._has_unknown_nodes |= nodes

    def _lock(self, call: BuilderCall) -> str:
        return Text(
            "The statement at {where} is locked: {reason}.",
            where=call.place.where,
            reason=self._code.gaps[call],
        )


def _own_name(action: StaticValue) -> object:
    """The name that LangGraph gives a node that was added without one."""
    if isinstance(function := resolved(action), Function):
        return function.name
    if tools := made_by(action, "ToolNode"):
        return (
            constant_of(tools.arguments.value(None, "name"))
            if "name" in tools.arguments.named
            else "tools"
        )
    if graph := as_graph(action):
        if graph.renamed:
            return constant_of(graph.renamed)
        given = graph.builder.calls[graph.calls - 1].arguments
        return constant_of(given.value(None, "name")) if "name" in given.named else "LangGraph"
    return (made_by(action, *MAKERS) and name_of(action)) or UNKNOWN


def _settings_and_span(
    action: PlacedValue, outcomes: Outcomes, call: BuilderCall
) -> tuple[Settings, SourceSpan]:
    text = " ".join(action.place.text.split()) if action.place else ""
    function = outcomes.function
    if function is None or isinstance(function.node, ast.Lambda):
        return {"action": text}, call.place.span
    return {"action": text, "code": function_text(function.place)}, function.place.span
