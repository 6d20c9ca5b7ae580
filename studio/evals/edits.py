"""Edits that were made by hand in a run, in a form that finds its step in a later run.

A step is named by the node that made it, since ids and numbers change with the code.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import START, NodePath, parse_path, path_text
from studio.debugger.sends import pending_sends
from studio.debugger.threads.history import History
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Branch, Step
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.values import is_message, message_text
from studio.protocol.packing import to_json
from studio.protocol.requests import SENDS, StateEdit

INPUT = "__start__"
"""The key of an input that is not yet in the state, and the name of the step that holds it."""


@dataclass(frozen=True)
class CaseEdit:
    after: NodePath
    changes: Sequence[StateEdit]
    time: int = 1
    """Which of the steps that fit, from 1."""
    given: Mapping[str, Any] = field(default_factory=dict)
    """The part of a subgraph's input that tells this call of it from the others."""
    keep_routes: bool = False

    def step_in(self, thread: Thread, branch: Branch) -> Step | None:
        """Its step as it now stands on the branch, if the run has come that far."""
        steps = _fitting(thread, branch.path_to(), self.after, self.given)
        return steps[self.time - 1] if len(steps) >= self.time else None

    def as_data(self) -> dict[str, Any]:
        more = {"given": self.given, "time": self.time > 1 and self.time}
        more["keep_routes"] = self.keep_routes
        changes = [
            {"path": list(c.path), **({"delete": True} if c.delete else {"value": c.value})}
            for c in self.changes
        ]
        shown = {name: value for name, value in more.items() if value}
        return {"after": path_text(self.after), **shown, "changes": changes}

    @classmethod
    def of(cls, data: Any) -> CaseEdit:
        defaults = {"time": 1, "given": {}, "keep_routes": False}
        match defaults | data if isinstance(data, dict) else None:
            case {
                "after": str(after),
                "changes": [_, *_] as changes,
                "time": int(time),
                "given": dict(given),
                "keep_routes": bool(keep_routes),
                **rest,
            } if time > 0 and not rest:
                return cls(parse_path(after), list(map(_change, changes)), time, given, keep_routes)
        raise _malformed()


def edits_of(history: History, thread: Thread, branch: Branch) -> list[CaseEdit]:
    """Raises `StudioError` if a case could not repeat one of them."""
    steps, edits = branch.path_to(), []
    for at, step in enumerate(steps):
        if step.saved.source != "fork" or not (changes := list(_changes(history, thread, step))):
            continue
        _refuse_inexact(step)
        changes = [replace(c, value=json.loads(to_json(c.value))) for c in changes]
        made = step.made
        after, given = (*made.path, min(_makers(made))), _telling_input(thread, made, steps)
        time = _fitting(thread, steps[: at + 1], after, given).index(step) + 1
        keep_routes = not step.saved.routes and any(t.ended and t.ended.routers for t in made.tasks)
        edits.append(CaseEdit(after, changes, time, given, keep_routes))
    return edits


def _change(data: Any) -> StateEdit:
    match data:
        case {"path": [str(), *_] as path, **rest} if all(isinstance(p, str | int) for p in path):
            if rest == {"delete": True} or rest.keys() == {"value"}:
                return StateEdit(tuple(path), rest.get("value"), "delete" in rest)
    raise _malformed()


def _malformed() -> StudioError:
    example = '{"after": "plan", "changes": [{"path": ["amount"], "value": 42}]}'
    return StudioError(ErrorCode.CASE, "an edit looks like {example}", example=example)


def _makers(step: Step) -> list[str]:
    return [INPUT] if step.saved.source == "input" else step.saved.ran or [START]


def _fitting(
    thread: Thread, steps: Sequence[Step], after: NodePath, given: Mapping[str, Any]
) -> list[Step]:
    """A fork takes the place of the step that it is a fork of."""
    latest = {
        (step.saved.namespace, step.saved.number): step
        for step in steps
        if step.path == after[:-1] and after[-1] in _makers(step.made)
    }
    if not given:
        return list(latest.values())
    alike = thread.secrets().alike  # A case keeps a secret by its name.
    inputs = ((step, _input(thread, step)) for step in latest.values())
    return [step for step, own in inputs if alike({key: own.get(key) for key in given}, given)]


def _input(thread: Thread, step: Step) -> dict[str, Any]:
    """What its subgraph was called with. A conversation is its last text, without the ids."""
    packed = step.input
    given = json.loads(to_json(thread.value(packed).plain())) if packed else {}
    parts = given if isinstance(given, dict) else {"": given}
    return {
        key: message_text(v[-1]) if isinstance(v, list) and v and is_message(v[-1]) else v
        for key, v in parts.items()
    }


def _telling_input(thread: Thread, step: Step, steps: Sequence[Step]) -> dict[str, Any]:
    """Calls that run at once come in any order, so they cannot be counted."""
    firsts = (s for s in steps if s.saved.source == "input" and s.path == step.path)
    others = (s for s in firsts if s.saved.namespace != step.saved.namespace)
    twins = [other for other in others if _caller(thread, other) == _caller(thread, step)]
    own, telling = _input(thread, step) if twins else {}, {}
    for twin in twins:
        theirs = _input(thread, twin)
        keys = [key for key in own if theirs.get(key, ...) != own[key]]
        if keys:
            key = min(keys, key=lambda key: (key != "messages", len(to_json(own[key]))))
            telling[key] = own[key]
        elif twin.saved.owner != step.saved.owner:
            raise StudioError(
                ErrorCode.REQUEST,
                "The edit is in one of several calls of “{node}” that ran at once on the same "
                "input, which a case cannot tell apart.",
                node=path_text(step.path),
            )
    return telling


def _caller(thread: Thread, step: Step) -> str:
    """The checkpoint of the top graph from which the step's subgraph was called."""
    while (owner := thread.tasks.get(step.saved.owner)) and owner.step:
        step = owner.step
    return step.saved.checkpoint


def _refuse_inexact(step: Step) -> None:
    saved = step.saved
    assert step.parent
    if None in saved.changes.values() and step.run.version != step.parent.run.version:
        raise StudioError(
            ErrorCode.REQUEST,
            "A key was renamed or removed during this run, which a case cannot repeat. "
            "Run it again on the new code, and save that.",
        )
    for task in Moment.of(step).finished_tasks:
        if task.namespace == saved.namespace:
            raise StudioError(
                ErrorCode.REQUEST,
                "“{node}” had finished on the values before the edit, which a case cannot repeat. "
                "Make the edit before any node of that step has run.",
                node=path_text(task.path),
            )


def _changes(history: History, thread: Thread, step: Step) -> Iterator[StateEdit]:
    """Only what differs is set, so that the rest stays as the code of the day makes it."""
    saved, before = step.saved, step.parent
    assert before

    def plain(packed: bytes) -> Any:
        return thread.value(packed).plain()

    for key, new in saved.changes.items():
        if new is None:
            yield StateEdit((key,), delete=True)
        elif key in saved.replaced or key not in before.state:
            yield StateEdit((key,), plain(new))
        else:
            yield from _differences((key,), plain(before.state[key]), plain(new))
    if saved.input and before.saved.input and saved.input != before.saved.input:
        parts = _differences((INPUT,), plain(before.saved.input), plain(saved.input))
        # An edit of a key takes that key out of the input by itself.
        yield from (p for p in parts if not (p.delete and p.path[-1] in saved.changes))
    if SENDS in saved.replaced:
        old, new_sends = (pending_sends(history, thread, each) for each in (before, step))
        for at, pair in enumerate(zip(old, new_sends, strict=False)):
            yield from _differences((SENDS, at), *(send.payload.plain() for send in pair))


def _differences(path: tuple[str | int, ...], old: Any, new: Any) -> Iterator[StateEdit]:
    if to_json(old) == to_json(new):  # In JSON, 1 differs from true.
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from (StateEdit((*path, key), delete=True) for key in old if key not in new)
        for key, item in new.items():
            inner = (*path, key)
            yield from (
                _differences(inner, old[key], item) if key in old else [StateEdit(inner, item)]
            )
    elif not (isinstance(old, list) and isinstance(new, list)):
        yield StateEdit(path, new)
    elif len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from _differences((*path, at), *pair)
    else:
        at = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(new))
        is_removal = old[:at] + old[at + 1 :] == new
        yield StateEdit((*path, at), delete=True) if is_removal else StateEdit(path, new)
