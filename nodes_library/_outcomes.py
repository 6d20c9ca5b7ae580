"""Routes that stand for fixed outcomes, such as approved and refused. Labels are free."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from studio.model.kinds import END, Control, Field, Part, Problem, Text


def outcome_field(**titles: str) -> Field:
    choices = (("", "As its label says"), *titles.items())
    return Field("outcome", "Take when", Control.CHOICE, "", choices=choices)


def outcome_of(route: Part) -> str:
    return str(route["outcome"] or route.label.lower().replace(" ", "_"))


def outcomes(part: Part) -> dict[str, Part]:
    return {outcome_of(route): route for route in part.routes}


def outcome_problems(
    part: Part, needed: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[Problem]:
    seen: set[str] = set()
    for route in part.routes:
        outcome = outcome_of(route)
        if outcome not in (*needed, *optional) or outcome in seen:
            message = Text(
                "The route “{label}” of “{name}” would never be taken. "
                "Choose when to take it, or remove it.",
                label=route.label,
                name=part.name,
            )
            yield route.problem("dead-route", message, field="outcome")
        seen.add(outcome)
    for outcome in (outcome for outcome in needed if outcome not in seen):
        label = outcome.replace("_", " ")
        message = Text(
            "“{name}” has no route for “{label}”. Draw one.", name=part.name, label=label
        )
        fix = part.route_fix(
            Text("End the run on “{label}”", label=label), label, END, outcome=outcome
        )
        yield part.problem("missing-route", message, fix=fix)
