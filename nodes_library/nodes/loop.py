"""Goes round again while a rule holds, up to a limit."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from dataclasses import replace

from nodes_library._outcomes import outcome_field, outcome_problems, outcomes
from nodes_library._rules import RULE_FIELDS, condition, has_rule, rule_problems
from nodes_library._writing import function, imported, update
from studio.model.kinds import (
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


class Loop(NodeKind):
    id = "loop"
    title = "Loop"
    color = "success"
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
            help="It starts at 0 whenever the loop is entered, so the loop gets all its rounds.",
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
    counts_rounds = True

    def starter(self, part: Part) -> Settings:
        return {"counter": _free_counter(part)} if "rounds" in part.keys else {}

    def routes(self, part: Part) -> Iterable[Route]:
        names = ("again", "done", "gave_up")
        return [Route(name.replace("_", " "), {"outcome": name}) for name in names]

    def summary(self, part: Part) -> str:
        count = part["limit"]
        rounds = Text("1 round") if count == 1 else Text("{count} rounds", count=count)
        if part["key"]:
            return Text("up to {rounds}, by {key}", rounds=rounds, key=part["key"])
        return Text("up to {rounds}, by a rule", rounds=rounds) if has_rule(part) else rounds

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from rule_problems(part)
        yield from outcome_problems(part, ("again", "done"), ("gave_up",))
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
        zeros = dict.fromkeys(code.take_resets(), "0")

        def jump(outcome: str, count: str = "0") -> str:
            counts = update({part["counter"]: count, **zeros})
            return f"return {command}(goto={targets[outcome]}, update={counts})"

        # A condition in Python may use a name of the shared code's, which a local must not hide.
        rounds = code.name("rounds") if part["when"].strip() else "rounds"
        body = [f"{rounds} = ({code.read(part['counter'])} or 0) + 1"]
        goes_on, end = f"{rounds} < {part['limit']}", "gave_up" if "gave_up" in routes else "done"
        if not has_rule(part):
            body += [f"if {goes_on}:", f"    {jump('again', rounds)}", jump(end)]
        elif targets[end] == targets["done"]:
            rule = condition(part, code)
            rule = rule if part["key"] else f"({rule})"
            body += [f"if {rule} and {goes_on}:", f"    {jump('again', rounds)}", jump(end)]
        else:
            again = [f"if {goes_on}:", f"    {jump('again', rounds)}", jump(end)]
            body += [f"if {condition(part, code)}:", *(f"    {x}" for x in again), jump("done")]
        return function(part, code, body, returns=command)


def _free_counter(part: Part) -> str:
    names = (f"rounds_{number}" for number in itertools.count(2))
    return next(name for name in names if name not in part.keys)
