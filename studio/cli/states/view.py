"""A state as lines or as data: whole, only some keys, or only what has changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from typer import Option

from studio.cli.text import brief, with_named_files
from studio.core.diffs import stretches
from studio.core.errors import ErrorCode, StudioError
from studio.core.secrets import Secrets
from studio.debugger.step_names import calls_after
from studio.debugger.summaries.agent_state import TODOS, todos_in
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Step, TaskRun
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.values import Value, call_texts, is_message
from studio.protocol.reasoning import split_reasoning

Keys = Annotated[
    list[str] | None, Option("--key", metavar="KEY", help="Show only this key. Repeatable.")
]
Changes = Annotated[
    bool, Option("--changes", help="Show only what changed, and of a list only those items.")
]

_MESSAGES = 20
_CHANGED_MESSAGE = 500
"""The characters that are shown of each message among changes."""
_TICKS = {"completed": "x", "in_progress": ">"}


class Shown(NamedTuple):
    value: Value | None
    """It is `None` for a key that has gone."""
    old: Value | None = None

    @property
    def start(self) -> int:
        """The items of a list that stand before this index are as they were."""
        new, old = self
        return new.shared_start(old) if old and new and old.kind is new.kind is list else 0


@dataclass(frozen=True)
class StateView:
    """Changes are those of the steps from the thread's event number `since` on."""

    keys: Sequence[str] = ()
    changes: bool = False

    @property
    def is_whole(self) -> bool:
        return not (self.keys or self.changes)

    def require_keys(self, thread: Thread, declared: Sequence[str] = ()) -> None:
        known = {*declared, *(key for step in thread.steps.values() for key in step.saved.changes)}
        if unknown := [key for key in self.keys if key not in known]:
            raise StudioError(
                ErrorCode.REQUEST,
                "The state has no key “{key}”. It has: {keys}.",
                key=unknown[0],
                keys=", ".join(sorted(known)),
            )

    def data(self, thread: Thread, step: Step | None, since: int) -> dict[str, Any]:
        if self.is_whole:
            return {"values": thread.plain(step)}
        shown = self._shown(thread, step, since).items()
        if not self.changes:
            return {"values": {key: value and value.plain() for key, (value, _) in shown}}
        return {"changes": {key: _change_data(each.value, each.start) for key, each in shown}}

    def lines(self, thread: Thread, step: Step | None, since: int) -> Iterator[str]:
        secrets, shown = thread.secrets(), self._shown(thread, step, since)
        for key, each in shown.items():
            name = "output" if key == "__end__" else key
            if each.value is None:
                yield f"{name} is gone"
            elif name != TODOS and (edits := list(_edits(name, each))):
                for title, items in edits:
                    yield from self._value_lines(title, items, 0, secrets)
            else:
                yield from self._value_lines(name, each.value, each.start, secrets)
        for key, why in step.saved.lossy.items() if step and self.is_whole else ():
            yield f"({key}: {why})"

    def write_lines(self, thread: Thread, task: TaskRun) -> Iterator[str]:
        """What a task wrote. A node may give a list of messages just one."""
        for key, value in thread.values(task.ended.writes if task.ended else {}).items():
            if is_message(value.preview(depth=1)):
                value = Value.holding([value.plain()])
            yield from self._value_lines(key, value, 0, thread.secrets())

    def _shown(self, thread: Thread, step: Step | None, since: int) -> dict[str, Shown]:
        before = step
        while before and before.index >= since:
            before = before.parent
        new = thread.values(step.state if step else {})
        old = thread.values(before.state if before and self.changes else {})
        keys = [key for key in {**new, **old} if not self.keys or key in self.keys]
        return {
            key: Shown(new.get(key), old.get(key)) for key in keys if old.get(key) != new.get(key)
        }

    def _value_lines(self, name: str, value: Value, start: int, secrets: Secrets) -> Iterator[str]:
        if name == TODOS and (todos := todos_in(value)):
            yield f"{name}:"
            for todo in todos:
                yield f"  [{_TICKS.get(todo.status, ' ')}] {secrets.hide_found(todo.text)}"
            return
        earlier = max(value.length - _MESSAGES, start)
        last = [item for _, item in value.items(earlier)] if value.kind is list else []
        if last and all(is_message(item.preview(depth=1)) for item in last):
            yield f"{name}:" + (f" ({earlier} earlier ones are left out)" if earlier else "")
            yield from map(self._message_line, secrets.hide_found(list(map(_message, last))))
        elif start:
            new = [item.preview() for _, item in value.items(start, start + _MESSAGES)]
            yield f"{name}[{start}:] = {brief(secrets.hide_found({name: new})[name])}"
        else:
            yield f"{name} = {brief(secrets.hide_found({name: value.preview()})[name])}"

    def _message_line(self, message: dict[str, Any]) -> str:
        text = split_reasoning(message).text
        if self.changes and (more := len(text) - _CHANGED_MESSAGE) > 0:
            text = f"{text[:_CHANGED_MESSAGE]}… ({more:,} more characters)"
        said = " ".join(filter(None, [text, *call_texts(message, brief)]))
        return f"  {message['type']}: " + said.replace("\n", "\n    ")


def next_calls(
    thread: Thread, moment: Moment, steps: Sequence[Step] | None = None
) -> list[dict[str, Any]]:
    """The tool calls that wait in the innermost graphs, or at these steps."""
    chosen = filter(moment.is_in_progress, moment.live) if steps is None else steps
    return [call for step in chosen for call in calls_after(thread, step, moment)]


def next_line(thread: Thread, nodes: Sequence[str], calls: list[dict[str, Any]]) -> str:
    hidden = thread.secrets().hide_found(calls) if calls else []
    named = ", ".join(f"{call['tool']}({brief(call.get('args', {}), 200)})" for call in hidden)
    return f"Next: {', '.join(nodes) or 'END'}" + (f", to call {named}" if named else "")


def _message(item: Value) -> dict[str, Any]:
    return with_named_files(item.preview(), dict(item.items())["content"])


def _edits(name: str, shown: Shown) -> Iterator[tuple[str, Value]]:
    """The stretches of a list that differ, unless it has only grown or is wholly other."""
    new, old = shown
    if not (old and new and old.kind is new.kind is list) or shown.start == old.length:
        return
    was, now = ([item for _, item in side.items()] for side in (old, new))
    found = list(stretches(was, now))
    differing = [(before, after) for is_same, before, after in found if not is_same]
    if len(differing) == len(found):
        return
    for before, after in differing:
        parts = [("changed", new, after)]
        if len(was[before]) != len(now[after]):
            parts = [("removed", old, before), ("added", new, after)]
        for verb, side, part in parts:
            if count := part.stop - part.start:
                place = part.start if count == 1 else f"{part.start}:{part.stop}"
                yield f"{name}[{place}] {verb}", side.part(part.start, part.stop)


def _change_data(value: Value | None, start: int) -> dict[str, Any]:
    if value is None:
        return {"deleted": True}
    if start:
        return {"from": start, "items": [item.plain() for _, item in value.items(start)]}
    return {"value": value.plain()}
