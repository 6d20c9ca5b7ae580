"""Finds the stored values that cannot come back as they were."""

from __future__ import annotations

from langgraph.checkpoint.base import CheckpointTuple

from ...core.paths import path_of
from ...core.text import Text
from ...protocol.events import Notice
from ...protocol.requests import Start
from ..storage.saver import Saver


def check(start: Start, saved: dict[str, CheckpointTuple], saver: Saver) -> None:
    notices = [
        Notice(
            "value-not-restored",
            path_of(head.namespace),
            Text("In “{key}”, {why}.", key=key, why=why),
        )
        for head in start.position.heads
        for key, why in head.lossy.items()
    ]
    for name in sorted(saver.serde.objects.refused):
        message = Text(
            "{name} is not a data class of this program, so its values are plain data.", name=name
        )
        notices.append(Notice("value-not-restored", (), message))
    for notice in notices:
        saver.journal.add(notice)
