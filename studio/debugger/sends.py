"""The Sends that wait at a step, read from its checkpoint as plain data."""

from __future__ import annotations

from typing import NamedTuple

from studio.debugger.threads.history import History
from studio.debugger.threads.steps import Step
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.values import Value

_CHECKPOINT = (
    "SELECT checkpoint FROM checkpoints"
    " WHERE thread_id = ? AND checkpoint_ns = ? AND checkpoint_id = ?"
)


class PendingSend(NamedTuple):
    node: str
    payload: Value


def pending_sends(history: History, thread: Thread, step: Step) -> list[PendingSend]:
    """They are in the order by which an edit numbers them."""
    if not (step.saved.next and history.file.exists()):
        return []
    with history.database() as db:
        address = step.branch.id, step.saved.namespace, step.saved.checkpoint
        row = db.execute(_CHECKPOINT, address).fetchone()
    if row is None:
        return []
    channels = dict(dict(thread.value(row[0]).items())["channel_values"].items())
    queue = channels.get("__pregel_tasks")
    parts = ([part for _, part in send.items()] for _, send in (queue.items() if queue else ()))
    return [PendingSend(node.plain(), payload) for node, payload, *_ in parts]
