"""What an experiment is likely to call, cost and repeat, judging by the run that it comes from."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from studio.core.paths import START, is_middleware
from studio.debugger.threads.built_agents import with_built_agents
from studio.debugger.threads.history import History
from studio.debugger.threads.steps import TaskRun
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.trace import Span, Totals
from studio.evals.effects import LIBRARY_TOOLS
from studio.protocol.graphs import GraphInfo
from studio.protocol.pins import Pin, pin_at
from studio.protocol.requests import Consent

_SPARE_CALLS = 10
"""By default a rerun may make twice the calls that the run made, and this many more."""


@dataclass(frozen=True)
class Settings:
    """The budget of tokens and of cost is that of the session's options."""

    concurrency: int = 8
    timeout: float = 300
    """How many seconds one rerun may take."""
    max_calls: int = 0
    """The model calls of all reruns together. With 0, the plan sets it."""
    model: str = ""
    """A model that takes the place of every model of the graph."""
    prompts: Mapping[str, str] = field(default_factory=dict)
    """New texts, by the names that `evals.prompts.slots_of` gives."""


@dataclass(frozen=True)
class Plan:
    runs: int
    """A search may need fewer."""
    calls: int
    """The model calls, if each rerun makes as many as the run did."""
    tokens: int | None
    cost: float | None
    """In US dollars. Like `tokens`, it is `None` if it is not known."""
    max_calls: int
    """The experiment stops at this many model calls."""
    effects: dict[str, str]
    """What must be allowed before it runs. A known effect has a few words on what it does."""
    possible_effects: dict[str, str]
    """Known effects that the run did not come to. The experiment stops if a rerun does."""
    judge_calls: int
    """The most calls that a judge makes. They count towards the budget, not the estimates."""

    @classmethod
    def of(
        cls,
        runs: int,
        calls: Sequence[Span],
        settings: Settings,
        effects: dict[str, str],
        possible: dict[str, str],
        judge_calls: int,
    ) -> Plan:
        once = Totals.of(calls)
        tokens, cost = once.tokens, None if settings.model else once.cost
        asked = sum(call.is_reply or call.kind == "model" for call in calls)
        if asked and not once.calls:  # Every call failed, so the run does not tell what one costs.
            tokens = cost = None
        return cls(
            *(runs, asked * runs, tokens and tokens * runs, cost and cost * runs),
            settings.max_calls or runs * (2 * asked + _SPARE_CALLS) + judge_calls,
            *(effects, possible, judge_calls),
        )


def unallowed(
    tasks: Iterable[TaskRun],
    consent: Consent,
    pins: Sequence[Pin],
    thread: Thread,
    history: History,
) -> Iterator[str]:
    """What these tasks ran that needs the user's word. In doubt it is left to the engine."""
    pins = [pin for pin in pins if pin.replaces]

    @functools.cache
    def shape_of(version_hash: str) -> GraphInfo | None:
        version = history.version(version_hash)
        return with_built_agents(version.shape, version_hash, thread) if version else None

    for task in tasks:
        name, paths = task.path[-1], (task.path, task.place)
        if name == START or pin_at(pins, *paths):
            continue
        shape = task.step and shape_of(task.step.run.version)
        graph = shape.graph_at(task.step.place) if shape and task.step else None
        nodes = _own_code(task, graph) if consent.nodes is None else {name} & {*consent.nodes}
        for node in nodes:
            if not consent.allows(*((*path[:-1], node) for path in paths)):
                yield node
        own = (
            [tool.name for tool in graph.agent.tools if tool.file] if graph and graph.agent else []
        )
        for tool in (*(use.tool for use in task.uses), *task.called):
            place = (*task.place[:-1], tool)
            is_harmless = tool in LIBRARY_TOOLS and tool not in own
            guarded = not is_harmless if consent.tools is None else tool in consent.tools
            if guarded and not (consent.allows(place) or pin_at(pins, place)):
                yield tool


def _own_code(task: TaskRun, graph: GraphInfo | None) -> list[str]:
    """The node if it is hand-written, or in an agent the hand-written hooks that run in it."""
    name = task.path[-1]
    if not (graph and task.has_code):
        return []
    if graph.agent:
        return [
            x for part in graph.agent.middleware for x in part.own_code_in(name, bool(task.uses))
        ]
    return [] if task.uses or is_middleware(name) else [name]
