"""Saves the steps of a run that has another checkpointer, or none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, cast

from langgraph.checkpoint.base import Checkpoint, CheckpointMetadata
from langgraph.types import Interrupt

from ...protocol.events import Question, StepSaved
from ..compat import OBSERVER
from ..compat.watching import WatchedLoop, Write, standing
from ..stepping.step_writer import StepNote, StepWriter
from ..storage import restoring
from ..storage.saver import Saver
from ..tasks import Task
from .threads import RecordedThread, StoredStep, new_id


class HostedSteps(StepWriter):
    def __init__(
        self,
        saver: Saver,
        thread: RecordedThread,
        ended: Callable[[Task], None],
        saved: Callable[[StepNote, list[str]], None],
    ) -> None:
        super().__init__(saver, [], ended, saved)
        self._saver, self._thread = saver, thread

    def follow(self, namespace: str, step: StoredStep | None) -> None:
        """The next step of this namespace comes after that one."""
        self._steps[namespace] = step.saved.id if step else ""
        self._states[namespace] = self._thread.state(step)
        self._saver.latest[namespace] = step.saved.checkpoint if step else ""

    def save_step(self, loop: WatchedLoop, note: StepNote, checkpoint: Checkpoint) -> None:
        parent = self._saver.latest[loop.namespace]
        address = {"checkpoint_ns": loop.namespace, "checkpoint_id": parent or None}
        if parent == checkpoint["id"]:
            address["checkpoint_id"] = loop.loaded_parent or None
        metadata = cast(CheckpointMetadata, {**note.metadata, OBSERVER: note})
        self._saver.put(
            {"configurable": address}, checkpoint, metadata, dict.fromkeys(loop.updated, 0)
        )

    def save_result(self, loop: WatchedLoop, task_id: str, writes: Sequence[Write]) -> None:
        untracked = loop.untracked
        kept = [(key, restoring.as_stored(key, v, untracked)) for key, v in standing(writes)]
        address = {"checkpoint_ns": loop.namespace, "checkpoint_id": loop.checkpoint_id}
        self._saver.put_writes({"configurable": address}, kept, task_id, loop.path_of(task_id))

    def _step_saved(self, note: StepNote, checkpoint: Checkpoint, *packed: Any) -> StepSaved:
        event = super()._step_saved(note, checkpoint, *packed)
        event.source = note.source
        if event.id in self._thread.steps:
            event.id = f"{event.checkpoint}~{new_id()}"
        return event

    def _question(self, interrupt: Interrupt, task: Task) -> Question:
        self.serde.forget_stored()  # Its value is read back, and only the newest parts are at hand.
        return super()._question(interrupt, task)
