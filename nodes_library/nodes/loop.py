"""Goes round again while a rule holds, up to a limit."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import networkx as nx

from nodes_library._outcomes import (
    WithOutcomes,
    outcome,
    outcome_field,
    outcome_of,
    outcome_problems,
    outcomes,
    swap_fix,
)
from nodes_library._rule_checks import rule_problems
from nodes_library._rules import RULE_FIELDS, condition, has_rule, repeats, rule_text
from nodes_library._writing import command_to, function, imported, update
from studio.model.kinds import (
    END,
    START,
    Action,
    Code,
    Control,
    Field,
    NodeKind,
    Part,
    Problem,
    Rounds,
    Route,
    Settings,
    Text,
)

_ROUTES = (
    outcome("again", Text("Going round again")),
    outcome("done", Text("Done")),
    outcome("gave_up", Text("The limit is reached")),
)


class Loop(WithOutcomes, NodeKind):
    id = "loop"
    title = "Loop"
    color = "success"
    icon = "repeat"
    description = "Ends a round: goes back while its rule holds, up to a limit."
    keywords = "while repeat retry until iterate again 循环 重复 重试 迭代"
    fields = (
        Field("limit", "Most rounds", Control.INTEGER, 3, minimum=1),
        replace(RULE_FIELDS[0], label="Repeat while", help="With no rule, it runs every round."),
        *RULE_FIELDS[1:],
        Field(
            "counter",
            "Count rounds in",
            Control.STATE_KEY,
            "rounds",
            help="It starts at 0 whenever the loop is entered, so the loop gets all its rounds.",
            required=True,
            access="both",
            key_type="int",
            gives=("int", "float"),
        ),
    )
    jump_fields = (outcome_field(_ROUTES),)
    always_jumps = True
    counts_rounds = True

    def starter(self, part: Part) -> Settings:
        return {"counter": _free_counter(part)} if "rounds" in part.keys else {}

    def routes(self, part: Part) -> Iterable[Route]:
        return _ROUTES

    def outcomes_to(self, part: Part, target: str) -> Sequence[str]:
        drawn, graph = outcomes(part), part.graph.nx
        if _leads_back(part, target):
            if "again" not in drawn and _comes_before(part, target):
                return ["again"]
            return ["again", "done", "gave_up"]  # It may be the way on, in an outer cycle.
        # With no route for the limit, “done” is taken for that too.
        ends = ["done", "gave_up"] if "done" in drawn else ["done"]
        if "again" in drawn or nx.has_path(graph, target, END):
            return ends
        return ["again", *ends] if "done" in drawn else [*ends, "again"]

    def route_text(self, part: Part, route: Part) -> str:
        text = super().route_text(part, route)
        if outcome_of(route) == "again" and has_rule(part):
            rule = rule_text(part)
            label = "again" if repeats(route.label, rule) else text
            return Text("{label} if {rule}", label=label, rule=rule)
        return text

    def summary(self, part: Part) -> str:
        count = part["limit"]
        rounds = Text("1 round") if count == 1 else Text("{count} rounds", count=count)
        if part["key"]:
            return Text("up to {rounds}, by {key}", rounds=rounds, key=part["key"])
        return Text("up to {rounds}, by a rule", rounds=rounds) if has_rule(part) else rounds

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from rule_problems(part)
        yield from outcome_problems(part, ("again", "done"), ("gave_up",))
        yield from _route_problems(part)
        if part.keys[part["counter"]].reducer:
            message = Text(
                "“{name}” cannot count in a key that has a reducer. Choose another.", name=part.name
            )
            yield part.problem("wrong-key-type", message, field="counter")

    def rounds(self, part: Part) -> Rounds | None:
        again = outcomes(part).get("again")
        return Rounds(part["counter"], again.target) if again else None

    def write(self, part: Part, code: Code) -> Action:
        command, routes = imported(code, "langgraph.types", "Command"), outcomes(part)
        targets = {name: code.target(route.target) for name, route in routes.items()}
        others = code.take_resets()
        # A condition in Python may use a name of the shared code's, which a local must not hide.
        rounds = code.name("rounds") if part["when"].strip() else "rounds"

        def jump(outcome: str) -> str:
            ending = [] if outcome == "again" else [part["counter"]]
            fresh = code.fresh_counts(routes[outcome].target)
            zeros = {name: "0" for name in (*ending, *others) if name in fresh}
            counts = update({part["counter"]: rounds, **zeros})
            return f"return {command}(goto={targets[outcome]}, update={counts})"

        body = [f"{rounds} = ({code.read(part['counter'])} or 0) + 1"]
        goes_on, end = f"{rounds} < {part['limit']}", "gave_up" if "gave_up" in routes else "done"
        if not has_rule(part):
            body += [f"if {goes_on}:", f"    {jump('again')}", jump(end)]
        elif targets[end] == targets["done"]:
            rule = condition(part, code, in_and=True)
            body += [f"if {rule} and {goes_on}:", f"    {jump('again')}", jump(end)]
        else:
            again = [f"if {goes_on}:", f"    {jump('again')}", jump(end)]
            body += [f"if {condition(part, code)}:", *(f"    {x}" for x in again), jump("done")]
        return function(part, code, body, returns=command_to(code, routes.values()))


def _leads_back(part: Part, name: str) -> bool:
    return name in part.graph.nx and nx.has_path(part.graph.nx, name, part.name)


def _comes_before(part: Part, name: str) -> bool:
    """Whether a node that leads to the loop runs before it, and not only after it."""
    others = nx.restricted_view(part.graph.nx, [part.name], [])
    return name == part.name or not _leads_back(part, START) or nx.has_path(others, START, name)


def _route_problems(part: Part) -> Iterator[Problem]:
    routes = outcomes(part)
    again, done = routes.get("again"), routes.get("done")
    if again and not _leads_back(part, again.target):
        back = next((route for route in part.routes if _leads_back(part, route.target)), None)
        message = Text(
            "“again” leads from “{name}” to “{target}”, and nothing leads back from there, "
            "so no round is repeated. Lead it to the first node of a round.",
            name=part.name,
            target=again.target,
        )
        fix = swap_fix(back, "again") if back else None
        yield again.problem("inverted-loop", message, severity="warning", fix=fix)
    if done and "gave_up" in routes and not has_rule(part):
        message = Text(
            "“{name}” has no rule, so it always reaches its limit and never takes “{label}”. "
            "Give it a rule, or remove its route for the limit.",
            name=part.name,
            label=done.label,
        )
        yield done.problem("dead-route", message, severity="warning")


def _free_counter(part: Part) -> str:
    names = (f"rounds_{number}" for number in itertools.count(2))
    return next(name for name in names if name not in part.keys)
