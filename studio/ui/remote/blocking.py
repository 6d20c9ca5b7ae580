"""Which ability each command needs. The session says which are missing, and why."""

from __future__ import annotations

from collections.abc import Iterable

from studio.core.paths import NodePath
from studio.debugger.backends.abilities import Ability
from studio.debugger.run_rules import RunRules
from studio.debugger.threads.positions import step_before
from studio.ui.kit.i18n import translated

_NEEDS: dict[Ability, tuple[str, ...]] = {
    Ability.LOCAL_CODE: ("save", "diff", "folder", "add-key", "run.ide"),
    Ability.NEW_INPUT: ("run.new", "run.again", "run.load", "run.settings"),
    Ability.STOP: ("run.stop",),
    Ability.PAUSE: ("run.pause",),
    Ability.INSIDE_SUBGRAPHS: ("run.into", "run.out"),
    Ability.CONDITIONS: ("run.condition",),
    Ability.STEP_LINES: ("run.lines",),
    Ability.TRY_NODE: ("run.alone",),
    Ability.OTHER_THREADS: ("thread.new", "thread.find"),
    Ability.MANAGE_THREADS: ("thread.rename", "thread.export", "thread.delete", "run.share"),
}
_ONLY_LOOK = ("run.compare", "run.middleware", "run.follow", "run.share")
"""Every other command whose id begins with `run.` needs `Ability.RUN`."""


def blocked(rules: RunRules, commands: Iterable[str], shown: NodePath) -> dict[str, str]:
    """The commands that cannot work here, with the reasons. `shown` is the canvas's subgraph."""
    needs = {**_NEEDS}
    needs[Ability.RUN] = tuple(c for c in commands if c.startswith("run.") and c not in _ONLY_LOOK)
    if not rules.can_continue:
        needs[Ability.NEW_INPUT] += ("run.go", "run.step", "run.into", "run.until")
    if rules.session.can(Ability.CONDITIONS):  # A program's breakpoints wait for its next run.
        needs[Ability.RUN] = tuple(set(needs[Ability.RUN]) - {"run.break", "run.condition"})
    if not rules.session.can(Ability.INSIDE_SUBGRAPHS):
        needs[Ability.INSIDE_SUBGRAPHS] += _acting_inside(rules, shown)
    reasons: dict[str, str] = {}
    for ability, names in needs.items():
        if reason := rules.session.why_not(ability):
            reasons |= dict.fromkeys(names, translated(reason))
    return reasons


def _acting_inside(rules: RunRules, shown: NodePath) -> tuple[str, ...]:
    """The commands that would act inside a subgraph, given what is shown."""
    names = ["run.fork", "run.edit"] if rules.step and rules.step.path else []
    moment, shows_middleware = rules.moment, rules.session.options.shows_middleware
    earlier = step_before(moment, shows_middleware) if moment and not rules.in_past else None
    names += ["run.back"] if earlier and earlier.path else []
    names += ["run.break", "run.until"] if shown else []
    return tuple(names)
