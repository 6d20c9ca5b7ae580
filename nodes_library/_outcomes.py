"""Routes that stand for fixed outcomes, such as approved and refused."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from studio.model.kinds import (
    END,
    OUTCOME,
    Control,
    Field,
    Fix,
    Kind,
    Part,
    Problem,
    Route,
    Text,
    outcome_label,
    outcome_named,
    set_outcome,
)


def outcome(name: str, title: str, target: str = "") -> Route:
    return Route(outcome_label(name), {OUTCOME: name}, target, title=title)


def outcome_field(routes: Sequence[Route]) -> Field:
    choices = ((route.settings[OUTCOME], route.title) for route in routes)
    return Field(
        OUTCOME, "Take when", Control.CHOICE, "", choices=(("", "As its label says"), *choices)
    )


class WithOutcomes(Kind):
    """A kind whose routes are a few fixed outcomes. Its `routes` lists them all."""

    def outcomes_to(self, part: Part, target: str) -> Sequence[str]:
        """The outcomes that an edge to `target` can have, likeliest first; empty for any."""
        return ()

    def routes_to(self, part: Part, target: str) -> Sequence[Route]:
        every = {route.settings[OUTCOME]: route for route in self.routes(part)}
        if told := self.outcomes_to(part, target):
            return [every[name] for name in told]
        drawn = outcomes(part)
        free = [route for name, route in every.items() if name not in drawn]
        ending = [every[name] for name in every if name in drawn and drawn[name].target == END]
        return free or ending or list(every.values())

    def route_text(self, part: Part, route: Part) -> str:
        name = outcome_of(route)
        if outcome_named(route.label) == name:
            return route.label
        # A label of the user's own might suggest the opposite, so the outcome is always shown.
        return after_outcome(outcome_label(name), route)


def after_outcome(said: str, route: Part) -> str:
    """An outcome's words and then the user's label, which may begin with them itself."""
    if route.label == route.target:
        return said
    return (
        route.label
        if f"{route.label} ".casefold().startswith(f"{said} ")
        else f"{said}: {route.label}"
    )


def outcome_of(route: Part) -> str:
    return str(route[OUTCOME] or outcome_named(route.label))


def outcomes(part: Part) -> dict[str, Part]:
    return {outcome_of(route): route for route in part.routes}


def swap_fix(route: Part, name: str) -> Fix:
    """A fix that gives a route another outcome, and its own to the route that had that one."""
    return Fix(Text("Swap the two routes"), lambda project: set_outcome(route.live(project), name))


def outcome_problems(
    part: Part, needed: Sequence[str], optional: Sequence[str] = ()
) -> Iterator[Problem]:
    seen: set[str] = set()
    for route in part.routes:
        name = outcome_of(route)
        if name not in (*needed, *optional) or name in seen:
            message = Text(
                "The route “{label}” of “{name}” would never be taken. "
                "Choose when to take it, or remove it.",
                label=route.label,
                name=part.name,
            )
            yield route.problem("dead-route", message, field=OUTCOME)
        seen.add(name)
    for name in (name for name in needed if name not in seen):
        label = outcome_label(name)
        message = Text(
            "“{name}” has no route for “{label}”. Draw one.", name=part.name, label=label
        )
        fix = part.route_fix(
            Text("End the run on “{label}”", label=label), label, END, outcome=name
        )
        # A loop that ended on “again” would be no loop.
        yield part.problem("missing-route", message, fix=None if name == "again" else fix)
