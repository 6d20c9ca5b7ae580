"""Changes to a router's routes and to a node's gotos."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from studio.core.text import Text
from studio.model.records import Edge, EdgeKind, Router
from studio.source.patches.calls import isolate_call, remove_call
from studio.source.patches.mentions import place_of
from studio.source.patches.name_flow import other_uses
from studio.source.patches.results import stop_choosing
from studio.source.patches.splices import Patch, add_element, refusal, remove_element, swap
from studio.source.patches.style import Style, quoted, real_name
from studio.source.patches.variables import is_shared, reads, variable_at
from studio.source.reader.graph_code import PATH_MAP, GraphCode, model_name, name_in
from studio.source.reader.outcomes import Outcomes
from studio.source.reader.reading import Reading
from studio.source.reader.values import Collection, Const, PlacedValue, constant_of, resolved
from studio.source.text import Place

_ONE_LINE = 50
"""The longest path map that is written on the line of its call."""


def respell(reading: Reading, graph_code: GraphCode, place: Place, name: str) -> Patch:
    """Makes the expression at `place` stand for another node."""
    style = Style(reading, graph_code, place.file)
    text = style.node(name) if graph_code.graph.has(name) else style.literal(name)
    if text[0] in "'\"" and isinstance(place.node, ast.Constant):
        text = quoted(real_name(name), place.text)
    return [swap(place, text), *style.imports]


@dataclass
class Routes:
    """Edits one router's routes. Each method gives the next patch, and some changes take two."""

    reading: Reading
    graph_code: GraphCode
    router: Router

    def __post_init__(self) -> None:
        self.code = self.graph_code.routers[self.router.id]
        self.outcomes = self.code.outcomes
        self.table = self._own_table()

    def add(self, route: Edge) -> Patch:
        if route.kind is EdgeKind.SEND:
            raise self._in_function(Text("A Send is made by the routing function. Add it there."))
        key, entries = route.label or route.target, self.entries()
        if any(_label(taken) == key for taken in entries):
            raise self._in_function(
                Text("This router already has a route called “{label}”.", label=key)
            )
        plain_name = key == route.target
        if self.table and (isinstance(self.table.node, ast.Dict) or plain_name):
            style = Style(self.reading, self.graph_code, self.table.file)
            text = style.node(route.target)
            if isinstance(self.table.node, ast.Dict):
                text = f"{text if plain_name else style.literal(key)}: {text}"
            return [*add_element(self.table, text), *style.imports]
        if plain_name and self._hint_is_ours():
            return add_to_hint(self.reading, self.graph_code, self.outcomes, route.target)
        return self.write_map({**entries, real_name(key): route.target})

    def remove(self, route: Edge) -> Patch:
        if self.graph_code.graph.has(route.target) and (first := self.release(route)):
            return first
        entry = self.graph_code.edges[route.id].target
        if (
            entry
            and entry.place
            and (self.table or (self._hint_is_ours() and len(self.outcomes.hint) > 1))
        ):
            return remove_element(entry.place)
        gone = self._key(route)
        return self.write_map({key: to for key, to in self.entries().items() if key != gone})

    def release(self, route: Edge) -> Patch:
        """The next patch that keeps the function from taking the route, if it still does."""
        key = real_name(route.target) if route.kind is EdgeKind.SEND else self._key(route)
        remedy = Text("Lead that route elsewhere, or change the code:")
        return stop_choosing(self.reading, self.outcomes, key, self.code.call.place, remedy)

    def rewire(self, route: Edge, target: str) -> Patch:
        entry, key = self.graph_code.edges[route.id].target, self._key(route)
        is_send = route.kind is EdgeKind.SEND
        if entry and entry.key and entry.place and self.table and not is_send:
            return respell(self.reading, self.graph_code, entry.place, target)
        places = self._returns(route.target if is_send else key, is_send)
        direct = not (entry and entry.key) and real_name(target) not in self.entries()
        if places is not None and (direct or is_send) and (self.table or not self.code.path_map):
            places += [entry.place] if entry and entry.place and self.table else []
            return [x for at in places for x in respell(self.reading, self.graph_code, at, target)]
        if is_send:
            raise self._in_function(Text("The routing function makes this Send. Change it there."))
        return self.write_map({**self.entries(), key: target})

    def relabel(self, route: Edge, label: str) -> Patch:
        entry, key = self.graph_code.edges[route.id].target, self._key(route)
        if any(_label(taken) == label for taken in self.entries() if taken != key):
            raise self._in_function(
                Text("This router already has a route called “{label}”.", label=label)
            )
        returned = any(name.value == key for name in self.outcomes.names(send=False))
        places = self._returns(key, send=False) if returned or self.outcomes.unknown else []
        if places is None or route.kind is EdgeKind.SEND:
            raise self._in_function(
                Text("A label is what the routing function returns. Change it there.")
            )
        if not (entry and entry.key and entry.key.place and self.table):
            return self.write_map(self.entries(), as_dict=True)
        return [swap(at, quoted(label, at.text)) for at in (*places, entry.key.place)]

    def entries(self) -> dict[object, str]:
        """What the function returns for each route, and where that leads."""
        return {
            self._key(route): route.target for route in self.graph_code.graph.routes(self.router)
        }

    def write_map(self, entries: dict[object, str], as_dict: bool = False) -> Patch:
        """Gives this router a path map of its own, and leaves its function as it is."""
        if self.router.unknown_targets:
            raise self._in_function(
                Text(
                    "This router's targets are not all known. "
                    "Give it a path map or a Literal return type first."
                )
            )
        if first := isolate_call(self.reading, self.graph_code, self.code.call):
            return first
        call = self.code.call.place
        style = Style(self.reading, self.graph_code, call.file)
        if as_dict or any(key != real_name(target) for key, target in entries.items()):
            keys = (style.node("END") if x == "__end__" else style.literal(x) for x in entries)
            targets = map(style.node, entries.values())
            brackets, items = "{}", [f"{x}: {to}" for x, to in zip(keys, targets, strict=True)]
        else:
            brackets, items = "[]", list(map(style.node, entries.values()))
        text = ", ".join(items).join(brackets)
        if len(text) > _ONE_LINE:
            indent = (self.code.path.place or call).indent
            step = "\t" if "\t" in indent else "    "
            lines = "".join(f"\n{indent}{step}{item}," for item in items)
            text = f"{lines}\n{indent}".join(brackets)
        index = 2 if self.code.call.method == "add_conditional_edges" else 1
        if (old := self.code.call.arguments.get(index, *PATH_MAP)) and old.place:
            return [swap(old.place, text), *style.imports]
        keyword = "path_map=" if self.code.call.arguments.named else ""
        return [*add_element(call, keyword + text), *style.imports]

    def _key(self, route: Edge) -> object:
        entry = self.graph_code.edges[route.id].target
        return constant_of(entry.key.value) if entry and entry.key else real_name(route.target)

    def _own_table(self) -> Place | None:
        """The path map, if it is written out in one place and serves this router alone."""
        given = self.code.path_map
        table = resolved(given.value) if given else None
        if not given or not isinstance(table, Collection) or not table.place or not given.place:
            return None
        others = (
            resolved(x.path_map.value) for x in self.graph_code.routers.values() if x.path_map
        )
        users = sum(isinstance(x, Collection) and x.place == table.place for x in others)
        variable = variable_at(given.place)
        private = given.place == table.place or (
            variable is not None
            and given.place.file is table.place.file
            and len(reads(self.reading, variable)) == 1
        )
        written = all(x.place and x.place.parent is table.place.node for x in table.items)
        return table.place if users == 1 and private and written else None

    def _hint_is_ours(self) -> bool:
        return not self.code.path_map and hint_is_ours(self.reading, self.outcomes)

    def _returns(self, key: object, send: bool) -> list[Place] | None:
        """Where the function spells `key`; `None` unless all such places are its own."""
        if self.outcomes.unknown:
            return None
        names = [x for x in self.outcomes.names(send) if x.value == key]
        hinted = [item for item in self.outcomes.hint if constant_of(item.value) == key]
        return own_places(self.reading, self.outcomes, names, hinted)

    def _in_function(self, problem: str) -> Exception:
        return refusal(problem, [place_of(self.outcomes, self.code.call.place)])


def own_places(
    reading: Reading, outcomes: Outcomes, names: list[Const], hinted: list[PlacedValue]
) -> list[Place] | None:
    function = outcomes.function
    places = [*(name.origin for name in names), *(item.place for item in hinted)]
    if function is None or is_shared(reading, outcomes, [outcomes]):
        return None
    if other_uses(reading, (name.origin for name in names if name.origin)):
        return None
    inside = [place for place in places if place and function.place.holds(place)]
    return list(dict.fromkeys(inside)) if len(inside) == len(places) else None


def hint_is_ours(reading: Reading, outcomes: Outcomes) -> bool:
    return bool(outcomes.hint and own_places(reading, outcomes, [], outcomes.hint))


def add_to_hint(reading: Reading, graph_code: GraphCode, outcomes: Outcomes, target: str) -> Patch:
    last = outcomes.hint[-1].place
    assert last is not None
    # Type checkers want literals here, not constants.
    like = next((x.place.text for x in outcomes.hint if x.place and x.place.text[0] in "'\""), "")
    text = quoted(real_name(target), like)
    if isinstance(last.parent, ast.Tuple):
        return add_element(last.at(last.parent), text)
    return [swap(last, f"{last.text}, {text}")]


def add_jump(reading: Reading, graph_code: GraphCode, edge: Edge) -> Patch:
    code = graph_code.nodes[edge.sources[0]]
    if edge.settings.get("on_error") or edge.kind is EdgeKind.SEND:
        raise refusal(Text("Add this jump in the code."), [code.call.place])
    if not code.destinations and hint_is_ours(reading, code.outcomes):
        return add_to_hint(reading, graph_code, code.outcomes, edge.target)
    return _declare(reading, graph_code, edge.sources[0], [*_jumps(graph_code, edge), edge.target])


def release(reading: Reading, graph_code: GraphCode, edge: Edge) -> Patch:
    """The next patch that keeps a function from taking the edge, if one still does."""
    if isinstance(router := graph_code.graph.get(edge.router or 0), Router):
        return Routes(reading, graph_code, router).release(edge)
    if edge.kind in (EdgeKind.NORMAL, EdgeKind.JOIN):
        return []
    code, inner = graph_code.nodes[edge.sources[0]], graph_code.inner.get(edge.sources[0])
    others = [x for child in inner.nodes.values() for x in child.outcomes.returned] if inner else []
    others = (
        code.on_error.returned if edge.settings.get("on_error") else [x for x in others if x.parent]
    )
    if names := [x.name for x in others if name_in(x.name) == edge.target]:
        raise _jump_in_code(edge, names, code.call.place)
    return stop_choosing(
        reading,
        code.outcomes,
        real_name(edge.target),
        code.call.place,
        Text("Change it there first:"),
    )


def remove_jump(reading: Reading, graph_code: GraphCode, edge: Edge) -> Patch:
    code, entry = graph_code.nodes[edge.sources[0]], graph_code.edges[edge.id].target
    if graph_code.graph.has(edge.target) and (first := release(reading, graph_code, edge)):
        return first
    if entry and entry.place and not code.destinations and hint_is_ours(reading, code.outcomes):
        if len(code.outcomes.hint) > 1:
            return remove_element(entry.place)
        _, command = [x for x in entry.place.outwards() if isinstance(x.node, ast.Subscript)][:2]
        return [swap(command, command.at(command.node.value).text)]
    rest = [target for target in _jumps(graph_code, edge) if target != edge.target]
    return _declare(reading, graph_code, edge.sources[0], rest)


def rewire_jump(reading: Reading, graph_code: GraphCode, edge: Edge, target: str) -> Patch:
    code, entry = graph_code.nodes[edge.sources[0]], graph_code.edges[edge.id].target
    names = [x.name for x in code.outcomes.returned if name_in(x.name) == edge.target]
    hinted = [item for item in code.outcomes.hint if name_in(item) == edge.target]
    places = own_places(reading, code.outcomes, names, hinted)
    if not places or code.outcomes.unknown:
        if names:  # Taking the goto out would not lead it to the new target.
            raise _jump_in_code(edge, names, code.call.place)
        return remove_jump(reading, graph_code, edge)
    places += [entry.place] if code.destinations and entry and entry.place else []
    return [splice for at in places for splice in respell(reading, graph_code, at, target)]


def _jump_in_code(edge: Edge, names: list[Const], call: Place) -> Exception:
    problem = Text("The code jumps to “{node}”. Change it there first.", node=edge.target)
    return refusal(problem, [name.origin or call for name in names])


def _jumps(graph_code: GraphCode, edge: Edge) -> list[str]:
    edges = graph_code.graph.edges_from(edge.sources[0])
    jumps = (x for x in edges if not x.router and x.kind in (EdgeKind.GOTO, EdgeKind.SEND))
    return [x.target for x in jumps if not x.settings.get("on_error")]


def _declare(reading: Reading, graph_code: GraphCode, name: str, targets: list[str]) -> Patch:
    """Writes `destinations=`, which LangGraph prefers to the function's hint."""
    code = graph_code.nodes[name]
    if code.call.method == "add_sequence":
        return remove_call(reading, graph_code, code.call, set())
    if first := isolate_call(reading, graph_code, code.call):
        return first
    style = Style(reading, graph_code, code.call.place.file)
    labels = {
        x.target: x.label for x in graph_code.graph.edges_from(name) if x.kind is EdgeKind.GOTO
    }
    table = resolved(code.destinations.value) if code.destinations else None
    if isinstance(table, Collection) and table.kind is dict:
        pairs = (f"{style.node(x)}: {style.literal(labels.get(x) or x)}" for x in targets)
        text = f"{{{', '.join(pairs)}}}"
    else:
        text = f"({', '.join(map(style.node, targets))}{',' if len(targets) == 1 else ''})"
    if code.destinations and code.destinations.place:
        return [swap(code.destinations.place, text), *style.imports]
    return [*add_element(code.call.place, f"destinations={text}"), *style.imports]


def _label(key: object) -> str:
    return model_name(key) if key == "__end__" and isinstance(key, str) else str(key)
