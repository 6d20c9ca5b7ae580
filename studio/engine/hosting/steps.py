"""Saves the steps of a run that has another checkpointer, or none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, cast

from langgraph.checkpoint.base import Checkpoint, CheckpointMetadata
from langgraph.types import Interrupt

from ...protocol.events import Question, StepSaved
from ...protocol.requests import Position
from ..compat import OBSERVER
from ..compat.watching import WatchedLoop, Write, standing
from ..stepping.step_writer import StepNote, StepWriter
from ..storage import restoring
from ..storage.journal import Journal
from ..storage.saver import Saver
from ..storage.serde import Serde
from ..tasks import Task
from .threads import RecordedThread, StoredStep, new_id


class HostedSerde(Serde):
    """A step's event and its rows hold the same values, and here they are packed once."""

    def __init__(self, journal: Journal) -> None:
        super().__init__(journal)
        self.packed: dict[int, tuple[Any, bytes, str]] | None = None
        """What has been packed while none of the program's code could change it."""

    def pack(self, value: Any) -> bytes:
        with self._journal.lock:
            if value is None or self.packed is None:
                return super().pack(value)
            if (known := self.packed.get(id(value))) is None:
                known = self.packed[id(value)] = value, super().pack(value), self.left_out
            self._encoder.left_out = known[2]
            return known[1]

    def close(self) -> None:
        del self._encoder, self._messages  # They refer back to it.


class HostedSaver(Saver):
    serde: HostedSerde

    def __init__(self, journal: Journal, position: Position) -> None:
        super().__init__(journal, position, HostedSerde(journal))


class HostedSteps(StepWriter):
    def __init__(
        self,
        saver: HostedSaver,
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
        updated = dict.fromkeys(loop.updated, 0)
        self._at_once(self._saver.put, {"configurable": address}, checkpoint, metadata, updated)

    def save_result(self, loop: WatchedLoop, task_id: str, writes: Sequence[Write]) -> None:
        untracked = loop.untracked
        kept = [(key, restoring.as_stored(key, v, untracked)) for key, v in standing(writes)]
        address = {"checkpoint_ns": loop.namespace, "checkpoint_id": loop.checkpoint_id}
        config, path = {"configurable": address}, loop.path_of(task_id)
        self._at_once(self._saver.put_writes, config, kept, task_id, path)

    def _at_once(self, save: Callable[..., object], *arguments: Any) -> None:
        serde = self._saver.serde
        serde.packed = {}
        try:
            save(*arguments)
        finally:
            serde.packed = None

    def close(self) -> None:
        """Break the cycles between a run's parts, which would keep the collector busy."""
        self._saver.serde.close()
        del self._saver.writer, self._ended, self._saved

    def _step_saved(self, note: StepNote, checkpoint: Checkpoint, *packed: Any) -> StepSaved:
        event = super()._step_saved(note, checkpoint, *packed)
        event.source = note.source
        if event.id in self._thread.steps:
            event.id = f"{event.checkpoint}~{new_id()}"
        return event

    def _question(self, interrupt: Interrupt, task: Task) -> Question:
        self.serde.forget_stored()  # Its value is read back, and only the newest parts are at hand.
        return super()._question(interrupt, task)
