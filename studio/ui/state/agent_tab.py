"""A tab for one key of an agent's state, which is there only while the state has that key."""

from __future__ import annotations

from collections.abc import Iterator

from studio.core.errors import ErrorCode, suppressed
from studio.debugger.threads.steps import Step
from studio.debugger.threads.values import Value
from studio.ui.kit.widgets import ElidedLabel
from studio.ui.run.view import Panel, RunView
from studio.ui.run.words import step_title
from studio.ui.workspace.shell import Shell


class AgentTab(Panel):
    key: str
    """The state key, which is also the tab's id."""

    def __init__(self, shell: Shell, view: RunView) -> None:
        super().__init__(shell, view)
        self.subtitle = ElidedLabel("", "hint")
        self.subtitle.setParent(self)

    def add_tab(self, title: str, order: int) -> None:
        right = self.shell.right
        right.add_tab(self.key, title, self, order)
        self._mark_tab()
        self.view.changed.connect(self._mark_tab)
        self.view.thread_opened.connect(self._leave)
        right.current_changed.connect(self._mark_tab)

    def count(self, value: Value) -> str:
        """What follows the tab's title, or nothing if the value is not for this tab."""
        raise NotImplementedError

    def holder(self) -> Step | None:
        """The shown step or, if its sub-agent has no such key, the step that called that."""
        return next((step for step in self._outwards() if self._count_at(step)), None)

    def name_step(self, step: Step | None) -> None:
        self.subtitle.setText(step_title(self.view.as_drawn(step)) if step else "")

    def _outwards(self) -> Iterator[Step]:
        step = self.view.step
        while step:
            yield step
            step = step.owner.step if step.owner else None

    def _count_at(self, step: Step | None) -> str:
        value = self.view.value_at(step, self.key)
        return self.count(value) if value else ""

    def _mark_tab(self) -> None:
        """It stays while it is the current one, so that the timeline can be scrubbed past it."""
        right, count = self.shell.right, ""
        with suppressed(ErrorCode.STORAGE):  # `follow` reports an unreadable value.
            count = self._count_at(self.holder())
        right.set_count(self.key, count)
        right.set_offered(self.key, bool(count) or right.current == self.key)

    def _leave(self) -> None:
        if self.shell.right.current == self.key and self.holder() is None:
            self.shell.right.show_tab("state")
