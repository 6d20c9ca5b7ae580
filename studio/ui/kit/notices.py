"""Messages that float over a page without blocking it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import XS, M, S
from studio.ui.kit.widgets import Glyph, button, column, frame, row, selectable

Level = Literal["info", "success", "warning", "error"]
Choice = tuple[str, Callable[[], object]]

LEVELS = {
    "info": ("info", "accent"),
    "success": ("check-circle", "success"),
    "warning": ("warning", "warning"),
    "error": ("x-circle", "danger"),
}
_WIDTH = 600
_LINGER_MS = 5000
_LONGEST = 1200


def banner(text: str, level: Level, *controls: QWidget) -> QFrame:
    """A message in its level's colour, for use inside a panel."""
    text = translated(text)
    message = selectable(text if len(text) < _LONGEST else f"{text[:_LONGEST]}…")
    layout = row(Glyph(*LEVELS[level]), message, *controls)
    layout.setStretch(1, 1)
    layout.setContentsMargins(M, S, S, S)
    return frame(layout, level)


class Notices(QWidget):
    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over, self._top = over, M
        self._column = column(spacing=XS)
        self._shown: dict[str, tuple[str, QFrame]] = {}
        self.setLayout(self._column)
        self.hide()
        over.installEventFilter(self)

    @property
    def texts(self) -> list[str]:
        return [text for text, _ in self._shown.values()]

    def post(
        self, text: str, level: Level, choices: Sequence[Choice], key: str, fleeting: bool
    ) -> None:
        key = key or text
        self.dismiss(key)
        buttons = [
            button(translated(name), partial(self._chosen, key, act)) for name, act in choices
        ]
        close = button(tr("Dismiss"), partial(self.dismiss, key), "icon", "x")
        notice = banner(text, level, *buttons, close)
        self._shown[key] = text, notice
        self._column.addWidget(notice)
        notice.show()
        if fleeting:
            timer = QTimer(notice, singleShot=True, interval=_LINGER_MS + 40 * len(text))
            timer.timeout.connect(partial(self.dismiss, key))
            timer.start()
        self._place()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, translated(text)))

    def dismiss(self, key: str) -> None:
        if key in self._shown:
            _, notice = self._shown.pop(key)
            notice.hide()
            notice.deleteLater()
            self._place()

    def keep_below(self, top: int) -> None:
        self._top = top
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _chosen(self, key: str, act: Callable[[], object]) -> None:
        self.dismiss(key)
        act()

    def _place(self) -> None:
        width = min(_WIDTH, self._over.width() - 2 * M)
        height = max(self._column.heightForWidth(width), 0)
        self.setGeometry((self._over.width() - width) // 2, self._top, width, height)
        self.setVisible(bool(self._shown))
        self.raise_()
