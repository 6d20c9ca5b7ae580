"""What an experiment is likely to call, cost and repeat, judging by the run that it comes from."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from studio.core.paths import START, is_middleware
from studio.debugger.threads.history import History
from studio.debugger.threads.steps import TaskRun
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.trace import Span, Totals
from studio.protocol.pins import Pin, pin_at
from studio.protocol.requests import Consent

_DOUBTFUL = ("task", "write_todos")
"""The tools of these names are harmless if they are LangChain's own, which only the engine sees."""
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
    version_of = functools.cache(history.version)
    built = {step.place for step, _ in thread.built if step.place}
    pins = [pin for pin in pins if pin.replaces]

    def is_hand_written(task: TaskRun) -> bool:
        if not (task.has_code and task.step) or task.uses or is_middleware(task.path[-1]):
            return False
        version = version_of(task.step.run.version)
        graph = version.shape.graph_at(task.step.place) if version else None
        return task.step.place not in built and graph is not None and graph.agent is None

    for task in tasks:
        name, paths = task.path[-1], (task.path, task.place)
        if name == START or pin_at(pins, *paths):
            continue
        guarded = is_hand_written(task) if consent.nodes is None else name in consent.nodes
        if guarded and not consent.allows(*paths):
            yield name
        for tool in (*(use.tool for use in task.uses), *task.called):
            place = (*task.place[:-1], tool)
            guarded = tool not in _DOUBTFUL if consent.tools is None else tool in consent.tools
            if guarded and not (consent.allows(place) or pin_at(pins, place)):
                yield tool
