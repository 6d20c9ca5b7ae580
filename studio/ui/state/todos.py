"""An agent's todos at the shown step, as a checklist."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from studio.debugger.summaries.agent_state import TODOS, Todo, todos_in
from studio.debugger.threads.steps import Step
from studio.debugger.threads.values import Value
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import LINE, Row, draw_patch, height_of
from studio.ui.kit.feed.text import Block, PlacedText, stacked
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import L, M, S, color, draw_glyph, mix
from studio.ui.kit.widgets import EmptyState, column, row
from studio.ui.run.view import RunView
from studio.ui.state.agent_tab import AgentTab
from studio.ui.workspace.shell import Shell

_LOOKS = {
    "completed": ("check-circle-fill", "success", "muted"),
    "in_progress": ("arrow-circle-right-fill", "accent", "text"),
    "pending": ("circle", "muted", "text"),
}
"""By status, the icon, its colour, and the colour of the text."""
_INDENT = 2 * S + L


@dataclass
class TodoRow(Row):
    block: Block
    status: str
    changed: bool

    @property
    def text(self) -> str:
        return self.block.text

    @property
    def accessible_text(self) -> str:
        return f"{self.hint}: {self.text}"

    def texts(self, width: int) -> list[PlacedText]:
        return stacked([self.block], _INDENT, S - 1, width - _INDENT - S)

    def height(self, width: int) -> int:
        return height_of(self.texts(width), LINE)

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        draw_patch(painter, box, mix("panel", "warning", 0.12) if self.changed else None)
        glyph, token, _ = _LOOKS[self.status]
        draw_glyph(painter, glyph, QRectF(box.left() + S, box.top() + S, L, L), color(token))


class TodosPanel(AgentTab):
    key = TODOS

    def __init__(self, shell: Shell, view: RunView) -> None:
        super().__init__(shell, view)
        self._todos = lru_cache(16)(todos_in)

    def build(self) -> None:
        self.feed = Feed(tr("Todos"))
        self._empty = EmptyState("list-checks", tr("The agent has no todos at this step."))
        head = row(self.subtitle)
        head.setContentsMargins(M + S, M, M, S)
        self.setLayout(layout := column(head, self.feed, self._empty, spacing=0))
        for part in (1, 2):
            layout.setStretch(part, 1)

    def count(self, value: Value) -> str:
        todos = self._todos(value)
        return f"{sum(todo.status == 'completed' for todo in todos)}/{len(todos)}" if todos else ""

    def refresh(self) -> None:
        step = self.holder()
        self.name_step(step)
        old = set(self._at(step.parent if step and step is self.view.step else step))
        self.feed.show_rows([_row(todo, todo not in old) for todo in self._at(step)])
        self.feed.setVisible(step is not None)
        self._empty.setVisible(step is None)

    def _at(self, step: Step | None) -> list[Todo]:
        return self._todos(value) if (value := self.view.value_at(step, self.key)) else []


def _row(todo: Todo, changed: bool) -> TodoRow:
    words = {"completed": tr("done"), "in_progress": tr("in progress"), "pending": tr("to do")}
    status = todo.status if todo.status in _LOOKS else "pending"
    block = Block(todo.text, token=_LOOKS[status][2])
    return TodoRow(block, status, changed, hint=words.get(todo.status, todo.status))
