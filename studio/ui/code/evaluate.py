"""The Evaluate tab: a box for Python on the shown step or the paused frame, and the watches."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QShortcut, QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QLineEdit, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.abilities import Ability
from studio.debugger.evaluating import Evaluation, PausedFrame, Scope, loaded_process
from studio.debugger.session import Session
from studio.notebooks.cells import place_text
from studio.protocol.events import Frame
from studio.ui.code.stack import variable_columns
from studio.ui.code.watches import Watches, recall_expressions, remember_expressions
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.keyboard import ENTER
from studio.ui.kit.table import Table
from studio.ui.kit.theme import XS, S, color, mono_font, theme
from studio.ui.kit.widgets import ElidedLabel, button, column, frame, row, split, styled, tip
from studio.ui.run.commands import RunCommands
from studio.ui.run.view import Panel, RunView
from studio.ui.run.words import step_number
from studio.ui.workspace.shell import Shell

_HISTORY = 100
_ENTRIES = 300


class _Box(QLineEdit):
    """Up and Down go through what was typed before."""

    watch_requested = Signal()
    cancel_requested = Signal()

    def __init__(self, history: list[str]) -> None:
        super().__init__(placeholderText='state["messages"][-1].content')
        self.setAccessibleName(tr("Expression"))
        self.history, self._back, self._unsent = history, 0, ""

    def take(self) -> str:
        if code := self.text().strip():
            self.history = [*(each for each in self.history if each != code), code][-_HISTORY:]
        self._back = 0
        self.clear()
        return code

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, control = event.key(), event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._unsent = self._unsent if self._back else self.text()
            back = self._back + (1 if key == Qt.Key.Key_Up else -1)
            self._back = max(0, min(back, len(self.history)))
            self.setText(self.history[-self._back] if self._back else self._unsent)
        elif key in ENTER and control:
            self.watch_requested.emit()
        elif key == Qt.Key.Key_Escape:
            self.cancel_requested.emit()
        else:
            super().keyPressEvent(event)


class EvaluatePanel(Panel):
    evaluated = Signal()
    """An expression or a watch has run, and may have changed a paused frame's variables."""

    def __init__(
        self,
        shell: Shell,
        view: RunView,
        runs: RunCommands,
        paused_frame: Callable[[], tuple[PausedFrame, Frame] | None],
    ) -> None:
        super().__init__(shell, view)
        self._session: Session = view.session
        self._runs, self._paused_frame = runs, paused_frame
        self._running: Evaluation | None = None
        self._entries: list[tuple[str, str]] = []
        self._last_scope = ""
        self.watches = Watches(shell, self._session)
        self.watches.changed.connect(self._show_watches)
        self.watches.changed.connect(self.evaluated)
        parts = split(self._box_side(), self._watch_side(), sizes=[420, 370])
        self.setLayout(column(parts))
        self.setFocusProxy(self.box)
        self.scope = ElidedLabel("", "hint")
        self.tools = frame(row(self.scope, button(tr("Clear"), self._clear, "icon", "trash")))
        self.tools.setParent(self)  # A pause may make the panel before its tab takes them.
        theme.changed.connect(self._rewrite)
        self._show_watches()

    def _box_side(self) -> QWidget:
        self.results = styled(CodeEditor("text"), "flat")
        self.results.setReadOnly(True)
        self.results.setFont(mono_font())
        self.results.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.results.setAccessibleName(tr("Results"))
        self.results.setMinimumHeight(24)
        self.results.setPlaceholderText(
            tr("Type Python below. It has a copy of the step’s state, and the program’s names.")
        )
        self.box = styled(_Box(recall_expressions(self._session, "expressions")), "mono")
        self.box.returnPressed.connect(self._submit)
        self.box.watch_requested.connect(self._watch)
        self.box.cancel_requested.connect(self._cancel)
        self._cancel_button = button(tr("Cancel"), self._cancel, "danger")
        self._cancel_button.hide()
        watch = button(tr("Watch"), self._watch, "flat", "eye")
        watch.setToolTip(tip(tr("Evaluate it for every step that is shown (Ctrl+Enter)")))
        typing = row(self.box, self._cancel_button, watch, spacing=XS)
        layout = column(self.results, typing, spacing=XS)
        layout.setContentsMargins(S, XS, XS, S)
        return frame(layout)

    def _watch_side(self) -> QWidget:
        self.table = Table(tr("Watches"), variable_columns(tr("Watch"), 140))
        self.table.setMinimumHeight(24)
        self.table.chosen.connect(self._show_watch_buttons)
        self.table.opened.connect(self._open_watch)
        context = Qt.ShortcutContext.WidgetShortcut
        QShortcut(Qt.Key.Key_Delete, self.table, self._remove_watch, context=context)
        again = button(tr("Evaluate the watches"), self._ask_watches, "icon", "arrow-clockwise")
        self._remove = button(tr("Remove the watch"), self._remove_watch, "icon", "x")
        self._watched = frame(
            row(self.table, column(again, self._remove, None, spacing=0), spacing=0)
        )
        return self._watched

    def ask(self, code: str) -> None:
        """Evaluate this as if it had been typed."""
        self.shell.bottom.show_tab("evaluate")
        if code and self._running is None:
            scope, title = self._scope()
            self._running = Evaluation(self._session, code, scope)
            if title != self._last_scope:
                self._last_scope = title
                self._say("faint", f"# {title}")
            self._say("accent", f"› {code}")
            self.shell.spawn(self._evaluate(self._running))

    def refresh(self) -> None:
        scope, title = self._scope()
        self.scope.setText(title)
        if self.view.busy and not self.view.selected:
            self.watches.fade()
        else:
            paused = self._session.paused
            self.watches.follow(scope, paused.moves if paused and paused.frames else None)

    def _scope(self) -> tuple[Scope, str]:
        if found := self._paused_frame():
            return found[0], tr("In {function}", function=found[1].function)
        step = self.view.step
        return step, step_number(self.view.as_drawn(step)) if step else tr("No step yet")

    def _submit(self) -> None:
        if self._running is None:
            self.ask(self.box.take())
            remember_expressions(self._session, "expressions", self.box.history)

    async def _evaluate(self, evaluation: Evaluation) -> None:
        waiting = asyncio.get_running_loop().call_later(0.2, self._cancel_button.show)
        try:
            if not await self._may_run():
                raise StudioError(ErrorCode.STOPPED, "Cancelled.")
            result = await evaluation.result()
            self._say("muted", result.printed.removesuffix("\n"))
            if error := result.error:
                lines = (
                    f"  {translated(place_text(f.file, f.line))}: {f.text}" for f in error.frames
                )
                self._say("danger", "\n".join([translated(error.message), *lines]))
            self._say("text", result.text)
        except StudioError as refusal:
            self._say("danger", translated(refusal.message))
        finally:
            waiting.cancel()
            self._running = None
            self._cancel_button.hide()
        self.evaluated.emit()
        self.watches.expire()  # In a frame, it may have changed what they show.
        self.follow()

    async def _may_run(self) -> bool:
        session = self._session
        if session.live or not session.can(Ability.LOCAL_CODE):
            return True  # Nothing will be loaded.
        return await self.shell.may_run()

    def _cancel(self) -> None:
        if self._running:
            self.shell.spawn(self._running.cancel())

    def _watch(self) -> None:
        if code := self.box.take() or next(reversed(self.box.history), ""):
            self.watches.set([*self.watches.expressions, code])
            self._ask_watches()

    def _open_watch(self) -> None:
        if chosen := self.table.current:
            self.ask(chosen.name)

    def _remove_watch(self) -> None:
        if chosen := self.table.current:
            self.watches.set([code for code in self.watches.expressions if code != chosen.name])
            self._show_watches()

    def _ask_watches(self) -> None:
        self.watches.expire(even_slow=True)
        self.follow()
        needs_code = self.view.step and not (self.view.busy or loaded_process(self._session))
        if needs_code:
            self.shell.spawn(self._runs.load())

    def _show_watches(self) -> None:
        self.table.show_rows(self.watches.rows, key=lambda each: each.name)
        self._watched.setVisible(bool(self.watches.expressions))
        self._show_watch_buttons()

    def _show_watch_buttons(self) -> None:
        self._remove.setEnabled(self.table.current is not None)

    def _say(self, token: str, text: str) -> None:
        if text:
            self._entries.append((token, text))
            self._write(token, text)
        if len(self._entries) > 2 * _ENTRIES:
            del self._entries[:-_ENTRIES]
            self._rewrite()

    def _write(self, token: str, text: str) -> None:
        cursor, style = QTextCursor(self.results.document()), QTextCharFormat()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        style.setForeground(color(token))
        cursor.insertText(text if cursor.atStart() else f"\n{text}", style)
        bar = self.results.verticalScrollBar()
        bar.setValue(bar.maximum())

    def _rewrite(self) -> None:
        self.results.clear()
        for entry in self._entries:
            self._write(*entry)

    def _clear(self) -> None:
        self._entries, self._last_scope = [], ""
        self._rewrite()
