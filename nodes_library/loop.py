"""Goes round again while a rule holds, up to a limit."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import networkx as nx

from nodes_library._outcomes import outcome_field, outcome_problems, outcomes
from nodes_library._rules import RULE_FIELDS, condition, has_rule, rule_problems
from nodes_library._writing import count, function, imported, update
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    NodeKind,
    Part,
    Problem,
    Route,
    Settings,
)


class Loop(NodeKind):
    id = "loop"
    title = "Loop"
    icon = "repeat"
    description = "Ends a round: goes back while its rule holds, up to a limit."
    fields = (
        Field("limit", "Most rounds", Control.INTEGER, 3, minimum=1),
        replace(RULE_FIELDS[0], label="Repeat while", help="With no rule, it runs every round."),
        *RULE_FIELDS[1:],
        Field(
            "counter",
            "Count rounds in",
            Control.STATE_KEY,
            "rounds",
            help="It goes back to 0 when the loop ends, so the next run gets all its rounds.",
            required=True,
            access="both",
            key_type="int",
            gives=("int", "float"),
        ),
    )
    jump_fields = (
        outcome_field(again="Going round again", done="Done", gave_up="The limit is reached"),
    )
    always_jumps = True

    def starter(self, part: Part) -> Settings:
        return {"counter": _free_counter(part)} if "rounds" in part.keys else {}

    def routes(self, part: Part) -> Iterable[Route]:
        names = ("again", "done", "gave_up")
        return [Route(name.replace("_", " "), {"outcome": name}) for name in names]

    def summary(self, part: Part) -> str:
        rounds = count(part["limit"], "round")
        return f"up to {rounds}, by {part['key'] or 'a rule'}" if has_rule(part) else rounds

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from rule_problems(part)
        yield from outcome_problems(part, ("again", "done"), ("gave_up",))
        if part.keys[part["counter"]].reducer:
            message = f"“{part.name}” cannot count in a key that has a reducer. Choose another."
            yield part.problem("wrong-key-type", message, field="counter")
        for other in _sharing_counter(part):
            message = (
                f"“{part.name}” runs within the rounds of “{other}” and resets their count in "
                f"“{part['counter']}”, so they never end. Give each loop a key of its own."
            )
            yield part.problem("shared-counter", message, field="counter")
        if leaver := _leaves_counting(part):
            message = (
                f"“{leaver}” can leave the loop with its count still in “{part['counter']}”, so "
                "the thread's next run gets fewer rounds. Set that key to 0 before the loop."
            )
            yield part.problem("stale-counter", message, severity="warning", field="counter")

    def write(self, part: Part, code: Code) -> Action:
        command, routes = imported(code, "langgraph.types", "Command"), outcomes(part)

        def jump(outcome: str, rounds: str = "0") -> str:
            target = code.target(routes.get(outcome, routes["done"]).target)
            return f"return {command}(goto={target}, update={update({part['counter']: rounds})})"

        rounds = f"({code.read(part['counter'])} or 0) + 1"
        again = [f"if {rounds} < {part['limit']}:", f"    {jump('again', rounds)}", jump("gave_up")]
        if has_rule(part):
            again = [
                f"if {condition(part, code)}:",
                *(f"    {line}" for line in again),
                jump("done"),
            ]
        return function(part, code, again, returns=command)


def _free_counter(part: Part) -> str:
    names = (f"rounds_{number}" for number in itertools.count(2))
    return next(name for name in names if name not in part.keys)


def _sharing_counter(part: Part) -> Iterator[str]:
    """The loops with the same counter whose way round leads through this one."""
    graph = part.graph
    for other in (part.other(node) for node in graph.nodes if node.kind == Loop.id):
        again = outcomes(other).get("again")
        if again and other.name != part.name and other["counter"] == part["counter"]:
            rest = nx.restricted_view(graph.nx, [other.name], [])
            is_before = again.target in rest and nx.has_path(rest, again.target, part.name)
            if is_before and nx.has_path(graph.nx, part.name, other.name):
                yield other.name


def _leaves_counting(part: Part) -> str | None:
    """A node of the loop with a route to the run's end on which nothing resets the counter."""
    graph, again = part.graph, outcomes(part).get("again")
    others = (part.other(node) for node in graph.nodes)
    setters = {other.name for other in others if part["counter"] in other.usage().writes}
    rest = nx.restricted_view(graph.nx, {part.name, *setters}, [])
    feeders = set(graph.nx.predecessors(part.name))

    def onward(name: str) -> set[str]:
        return {name, *nx.descendants(rest, name)} if name in rest else set()

    if again is None or not onward("START") & feeders:
        return None
    body = {name for name in onward(again.target) if onward(name) & feeders}
    for edge in (edge for name in sorted(body) for edge in graph.edges_from(name)):
        leaves = edge.kind in ("conditional", "goto") and edge.target not in body
        if leaves and any(not graph.nx[name] for name in onward(edge.target)):
            return edge.sources[0]
    return None
