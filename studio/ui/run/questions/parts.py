"""What the cards of all questions are made of."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.widgets import Glyph, row, styled

_MOST_LINES = 14


def heading(glyph: str, *words: QWidget) -> QHBoxLayout:
    layout = row(Glyph(glyph, "purple"), *words)
    layout.setStretch(len(words), 1)
    return layout


class Wording(CodeEditor):
    """Text that can be selected. Unlike a label, it is copied with its secrets hidden."""

    padding = 2

    def __init__(self, text: str, language: str = "text") -> None:
        super().__init__(language, (1, _MOST_LINES))
        self.setReadOnly(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.document().setDocumentMargin(0)
        styled(self, "wording").set_text(text)
