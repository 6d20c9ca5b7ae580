"""Lines up the nodes and calls of two runs, and finds what each sent and got differently."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

from studio.core.diffs import stretches
from studio.core.paths import NodePath
from studio.core.secrets import Secrets
from studio.debugger.comparing.states import Side
from studio.debugger.comparing.texts import Part, differing, parts_of
from studio.debugger.step_names import task_names, task_title
from studio.debugger.threads.trace import Span, Totals, Trace
from studio.debugger.threads.values import Value


@dataclass(eq=False)
class Visit:
    """A node or a call with all its starts: it starts again after a question, a stop or a fork."""

    spans: list[Span]
    until: int

    @property
    def span(self) -> Span:
        return self.spans[-1]

    @property
    def title(self) -> str:
        return task_title(task) if (task := self.span.task) else self.span.name

    @property
    def key(self) -> tuple[str, ...]:
        """What it must share with its counterpart. That may have asked another model."""
        span = self.span
        if span.task:
            return span.kind, *task_names(span.task)
        return (span.kind,) if span.kind == "model" else (span.kind, span.name)

    @cached_property
    def children(self) -> list[Visit]:
        return _visits((child for span in self.spans for child in span.children), self.until)

    @property
    def seconds(self) -> float:
        return sum(span.seconds for span in self.spans)

    def totals(self) -> Totals:
        return Totals.of(s for span in self.spans for s in span.walk() if s.index <= self.until)


@dataclass(frozen=True)
class Line:
    depth: int
    left: Visit | None
    right: Visit | None


class Change(NamedTuple):
    part: str
    """`model`, `settings`, `sent`, `received`, `wrote` or `error`."""
    name: str
    """The role of a message, the name of a setting, or a key of the state."""
    old: str
    new: str


class Paths:
    def __init__(self, left: Side, right: Side) -> None:
        self._sides = left, right
        traces = [Trace(side.thread, side.branch) for side in self._sides]
        self.totals = [
            Totals.of(call for call in trace.calls if call.index <= side.until)
            for trace, side in zip(traces, self._sides, strict=True)
        ]
        mine, theirs = (
            [visit for run in trace.runs for visit in _visits(run.children, side.until)]
            for trace, side in zip(traces, self._sides, strict=True)
        )
        self.shared = _shared(mine, theirs) if left.thread is right.thread else 0
        """How many nodes of the top graph ran before the two parted. They have no lines."""
        self.lines = list(_aligned(mine[self.shared :], theirs[self.shared :], 0))
        self._changes: list[list[Change]] = []
        self._told: set[tuple[str, str]] = set()
        self._sent: dict[tuple[Side, NodePath | None], Value] = {}
        """What each side sent last from a place, and from anywhere."""

    def changes(self, number: int) -> list[Change]:
        """What differs on a line. A message is told of once, however often it is sent again."""
        for line in self.lines[len(self._changes) : number + 1]:
            self._changes.append(list(self._changes_on(line)))
        return self._changes[number]

    def _changes_on(self, line: Line) -> Iterator[Change]:
        is_pair = bool(line.left and line.right)
        old, new = (
            self._parts(side, visit, is_pair) if visit else {}
            for side, visit in zip(self._sides, (line.left, line.right), strict=True)
        )
        for part, name in {**old, **new}:
            is_request = part in ("model", "settings") or (part, name) == ("sent", "messages")
            if is_request and not is_pair:
                continue
            for role, *texts in differing(old.get((part, name), []), new.get((part, name), [])):
                was, now = map(self._hidden, texts)
                is_told = (was, now) in self._told
                if was != now and not (is_told and (is_request or (part == "wrote" and role))):
                    self._told.add((was, now))
                    yield Change(part, name if part == "wrote" else role or name, was, now)

    def _hidden(self, text: str) -> str:
        return str(self._secrets.hide_found(text))

    @cached_property
    def _secrets(self) -> Secrets:
        return self._sides[0].thread.secrets()

    def _parts(self, side: Side, visit: Visit, is_pair: bool) -> dict[tuple[str, str], list[Part]]:
        span, read = visit.span, side.thread.value
        found: dict[tuple[str, str], Any] = {}
        if span.kind == "model" and span.started:
            settings = read(span.started.settings).plain() if span.started.settings else {}
            found = {("model", ""): span.name} | {("settings", k): v for k, v in settings.items()}
            found["sent", "messages"] = self._newly_sent(
                side, span, read(span.started.input), is_pair
            )
        elif span.started:
            found["sent", ""] = read(span.started.input).plain()
        if span.ended and span.ended.output:
            found["received", ""] = read(span.ended.output).plain()
        if span.task and span.task.ended and not any(c.span.task for c in visit.children):
            writes = side.thread.values(span.task.ended.writes)
            replies = {p for c in visit.children for p in _received(side, c.span)}
            found = {
                ("wrote", key): plain
                for key, value in writes.items()
                if not replies.issuperset(parts_of(plain := value.plain()))
            }
        if span.error and not any(child.span.error == span.error for child in visit.children):
            found["error", ""] = str(span.error)
        self._secrets.learn_fields([{name: value} for (_, name), value in found.items()])
        return {key: parts_of(value) for key, value in found.items()}

    def _newly_sent(self, side: Side, call: Span, sent: Value, is_pair: bool) -> Any:
        """An agent sends its whole conversation each time, under a prompt that may be made anew."""
        # A request without a counterpart is not shown, and is read only for its secrets.
        before = self._sent.get((side, call.place if is_pair else None))
        self._sent[side, call.place] = self._sent[side, None] = sent
        if not (before and before.kind is sent.kind is list):
            return sent.plain()
        items = [*sent.items(0, 1), *sent.items(sent.shared_start(before, 1))]
        return [item.plain() for _, item in items]


def _received(side: Side, span: Span) -> list[Part]:
    output = span.ended and span.ended.output
    return parts_of(side.thread.value(output).plain()) if output else []


def _visits(spans: Iterable[Span], until: int) -> list[Visit]:
    starts: dict[object, list[Span]] = {}
    cut_short: dict[object, object] = {}
    for span in spans:
        if span.index <= until and not (span.is_idle or span.changed):
            tool = (span.name, span.started.input) if span.kind == "tool" and span.started else None
            key = span.task.id if span.task else cut_short.pop(tool, span)
            starts.setdefault(key, []).append(span)
            if tool and span.status == "stopped":
                cut_short[tool] = key
    visits = (Visit(each, until) for each in starts.values())
    # The nodes of one step start in any order.
    steps = groupby(visits, lambda v: (v.span.task and v.span.task.step) or v)
    return [visit for _, step in steps for visit in sorted(step, key=lambda v: v.title)]


def _shared(mine: list[Visit], theirs: list[Visit]) -> int:
    def events(visit: Visit) -> list[tuple[int, str]]:
        spans = (span for start in visit.spans for span in start.walk())
        return [(span.index, span.status) for span in spans if span.index <= visit.until]

    pairs = enumerate(zip(mine, theirs, strict=False))
    return next((at for at, (a, b) in pairs if events(a) != events(b)), min(len(mine), len(theirs)))


def _aligned(mine: list[Visit], theirs: list[Visit], depth: int) -> Iterator[Line]:
    for same, a, b in stretches([v.key for v in mine], [v.key for v in theirs]):
        pairs: Iterable[tuple[Visit | None, Visit | None]] = zip(mine[a], theirs[b], strict=False)
        if not same:
            pairs = [*((v, None) for v in mine[a]), *((None, v) for v in theirs[b])]
        for left, right in pairs:
            yield Line(depth, left, right)
            inside = (visit.children if visit else [] for visit in (left, right))
            yield from _aligned(next(inside), next(inside), depth + 1)
