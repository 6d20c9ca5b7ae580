"""One step over, into or out of a line."""

from __future__ import annotations

import bdb
import sys
import traceback
from itertools import islice
from types import FrameType

from ....protocol.requests import LineStep
from ...compat import TASK_RUNNERS
from ...tasks import Task
from .tracer import has_statements


class Step(bdb.Bdb):
    """`bdb` says at which frame it ends. It knows no tasks, so this keeps it to one."""

    def __init__(self, task: Task | None, how: LineStep, frame: FrameType | None) -> None:
        """Without a frame, it ends at the task's next line."""
        super().__init__()
        self.task = task
        self._enters_tasks = how == "into"
        if frame is None or how == "into":
            self.set_step()
        elif how == "over":
            self.set_next(frame)
        else:
            self.set_until(frame, sys.maxsize)

    def waits_for(self, task: Task | None) -> bool:
        return self.task in (task, *(task.ancestors() if task else ()))

    def ends_at(self, frame: FrameType, task: Task | None) -> bool:
        is_ours = self.waits_for(task) if self._enters_tasks else task is self.task
        return is_ours and self.stop_here(frame)

    def frame_ended(self, frame: FrameType) -> None:
        """Go on in its caller, or else at the task's next line, as in its router."""
        if frame is not self.stopframe:
            return
        self.set_step()
        for caller, _ in islice(traceback.walk_stack(frame), 1, None):
            if caller.f_code.co_name in TASK_RUNNERS:
                break
            if has_statements(caller.f_code):
                self.set_next(caller)
                break
