"""Suggestions while typing: state keys at once, and Python names from jedi on another thread."""

from __future__ import annotations

import asyncio
import logging
import re
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, QStringListModel, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QCompleter, QListView, QPlainTextEdit

from studio.ui.kit.code.highlighter import utf16_length
from studio.ui.kit.keyboard import ENTER
from studio.ui.kit.theme import mono_font
from studio.ui.kit.widgets import styled

_KEY_IN_CODE = re.compile(r"""(?:\bstate(?:\[|\.get\()|\breturn \{(?:.*, *)?)(["'])(\w*)$""")
_KEY_IN_PROMPT = re.compile(r"(?<!\{)(\{)([\w.]*)$")
_POPUP_KEYS = (*ENTER, Qt.Key.Key_Tab, Qt.Key.Key_Escape)
_jedi_lock = threading.Lock()  # jedi is not safe on several threads at once.


@dataclass(frozen=True)
class CodeContext:
    """What the code being typed can see."""

    keys: Callable[[], Iterable[str]] = tuple
    shared_code: Callable[[], str] = str
    folder: Path | None = None


class Completion(QObject):
    def __init__(self, editor: QPlainTextEdit, language: str, around: CodeContext) -> None:
        super().__init__(editor)
        self._editor, self._language, self._around = editor, language, around
        self._typed = self._closing = ""
        self._task: asyncio.Future[None] | None = None
        self._names = QStringListModel(self)
        self.popup = styled(QListView(), "popup")
        self.popup.setFont(mono_font())
        self._completer = QCompleter(self._names, self)
        self._completer.setPopup(self.popup)
        self._completer.setWidget(editor)
        self._completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self._completer.activated.connect(self._insert)
        self._pause = QTimer(self, singleShot=True, interval=150)
        self._pause.timeout.connect(self._ask_jedi)

    def takes(self, event: QKeyEvent) -> bool:
        """Whether the key is meant for the list of suggestions."""
        return self.popup.isVisible() and event.key() in _POPUP_KEYS

    def suggest(self, asked: bool = False) -> None:
        """Offer suggestions after a key: if not `asked`, only where they are likely wanted."""
        line = self._before_cursor().rpartition("\n")[2]
        pattern = _KEY_IN_PROMPT if self._language == "prompt" else _KEY_IN_CODE
        self._pause.stop()
        if found := pattern.search(line):
            self._show(self._around.keys(), found[2], "}" if found[1] == "{" else found[1])
            return
        self.popup.hide()
        if self._language == "python" and (
            asked or re.search(r"[^\W\d]\w*\.\w*$|[\])]\.\w*$", line)
        ):
            self._pause.start()

    def _before_cursor(self) -> str:
        cursor = self._editor.textCursor()
        cursor.setPosition(0, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText().replace("\u2029", "\n")

    def _ask_jedi(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = task = asyncio.ensure_future(self._complete(self._before_cursor()))
        self.destroyed.connect(lambda: task.cancel())

    async def _complete(self, before: str) -> None:
        code = f"{self._around.shared_code()}\nstate: dict\n{before}"
        names = await asyncio.to_thread(_python_names, code, self._around.folder)
        if self._editor.hasFocus() and self._before_cursor() == before:
            self._show(names, re.split(r"\W", before)[-1], "")

    def _show(self, names: Iterable[str], typed: str, closing: str) -> None:
        self._typed, self._closing = typed, closing
        self._names.setStringList(list(names))
        self._completer.setCompletionPrefix(typed)
        if self._completer.currentCompletion() in ("", "" if closing else typed):
            self.popup.hide()
            return
        place = self._editor.cursorRect().translated(self._editor.viewport().pos())
        place.setWidth(max(160, self.popup.sizeHintForColumn(0) + 30))
        self._completer.complete(place)
        self.popup.setCurrentIndex(self._completer.completionModel().index(0, 0))

    def _insert(self, name: str) -> None:
        cursor = self._editor.textCursor()
        end = cursor.position()
        closed = self._editor.document().characterAt(end) == self._closing
        cursor.setPosition(end - utf16_length(self._typed))
        cursor.setPosition(end + closed, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(name + self._closing)
        self._editor.setTextCursor(cursor)


def _python_names(code: str, folder: Path | None) -> list[str]:
    import jedi  # It is slow to import, and most starts never complete a name.

    with _jedi_lock:
        # The project is made here, since jedi would otherwise obey a settings file in the folder.
        script = jedi.Script(code, project=jedi.Project(folder or Path.cwd()))
        try:
            return [one.name for one in script.complete() if not one.name.startswith("_")][:200]
        except Exception:
            logging.getLogger(__name__).debug("jedi gave up on unfinished code", exc_info=True)
            return []
