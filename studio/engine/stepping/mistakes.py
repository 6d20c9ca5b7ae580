"""Mistakes that show only at run time, and that LangGraph lets through."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any

from langgraph.types import Command
from pydantic import BaseModel

from ...core.hints import did_you_mean
from ...core.paths import END, NodePath
from ...core.text import Text, sentences
from ...protocol.events import Notice
from .. import compat
from ..tasks import Task


def fields_of(state: Any) -> dict[str, Any]:
    """A shallow copy of a node's input, to compare with afterwards."""
    if type(state) is dict:
        return state.copy()
    has_fields = isinstance(state, BaseModel) or dataclasses.is_dataclass(state)
    return dict(getattr(state, "__dict__", {})) if has_fields else {}


def of_task(task: Task, before: dict[str, Any]) -> Iterator[Notice]:
    loop = task.loop
    if task.hidden or compat.is_call(task.raw) or "__root__" in loop.keys:
        return
    written = set(task.changed_by_user)
    for channel, value in task.raw.writes:
        written.add(channel)
        if (target := compat.target_of(channel, value)) and target not in loop.nodes:
            message = Text(
                "It goes to “{node}”, which is not a node, so nothing runs.", node=target
            )
            hint = did_you_mean(target, loop.nodes)
            yield Notice("unknown-target", task.path, sentences(message, hint))
    # A subgraph returns its private keys too, and the parent is meant to drop them.
    for key in () if task.has_children else _returned_keys(task.result):
        if key not in loop.channels:
            message = Text(
                "It returned “{key}”, which is not a state key, so the value is dropped.", key=key
            )
            hint = did_you_mean(str(key), loop.keys)
            yield Notice("unknown-key", task.path, sentences(message, hint))
    for key, value in fields_of(task.raw.input).items():
        if before.get(key, before) is not value and key in loop.keys and key not in written:
            message = Text(
                "It assigns to state[{key}], which is lost. Return {{key}: …} instead.",
                key=repr(key),
            )
            yield Notice("mutated-state", task.path, message)


def mutated(graph: NodePath, ran: list[str], key: str) -> Notice:
    if len(set(ran)) == 1:
        changed = Text("It changed “{key}” in place.", key=key)
    else:
        nodes = ", ".join(dict.fromkeys(ran))
        changed = Text("One of {nodes} changed “{key}” in place.", nodes=nodes, key=key)
    remedy = Text("Reducers and parallel nodes do not expect that. Return the new value instead.")
    return Notice("mutated-state", (*graph, *ran[:1]), sentences(changed, remedy))


def handler_resumed(path: NodePath) -> Notice:
    message = Text("A checkpoint holds an error only as text, so that is what this handler gets.")
    return Notice("value-not-restored", path, message)


def asked_without_checkpoints(path: NodePath) -> Notice:
    message = Text(
        "It asks a question, but is compiled with checkpointer=False. Outside the debugger, "
        "the answer would run it again from its start. Leave that argument out."
    )
    return Notice("stateless-question", path, message)


def jumps_to_end(result: Any) -> list[tuple[str, str]]:
    """A goto to END leaves no write, so it is read from what the node returned."""
    return [("", END) for command in _commands(result) if command.goto in ("__end__", ["__end__"])]


def _commands(result: Any) -> list[Command[Any]]:
    items = result if isinstance(result, list | tuple) else [result]
    return [item for item in items if isinstance(item, Command) and item.graph is None]


def _returned_keys(result: Any) -> list[Any]:
    updates = [result, *(command.update for command in _commands(result))]
    return [key for update in updates if isinstance(update, dict) for key in update]
