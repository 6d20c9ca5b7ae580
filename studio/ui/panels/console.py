"""What nodes printed, with retries, cache hits, notices and errors in their order."""

from __future__ import annotations

from collections import deque
from itertools import groupby, islice
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QComboBox, QPlainTextEdit

from studio.core.paths import NodePath
from studio.debugger.session import Session
from studio.debugger.threads.picture import handled_errors
from studio.notebooks.cells import line_name
from studio.protocol.events import Event, Notice, Printed, Retried, RunEnded, RunStarted, TaskEnded
from studio.protocol.loading import LoadReport
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import XS, S, color, mono_font, theme
from studio.ui.kit.widgets import EmptyState, button, column, frame, row, styled
from studio.ui.run.view import Panel, RunView
from studio.ui.run.words import place
from studio.ui.workspace.shell import Shell

_LINES = 5000
_AT_ONCE = 20_000
"""How many characters are written at once. While output floods in, only its end is written."""
_BLOCKS_AT_ONCE = 100
_PAUSE_MS = 100


class ConsoleEntry(NamedTuple):
    node: NodePath
    token: str
    text: str


class ConsolePanel(Panel):
    def __init__(self, shell: Shell, session: Session, view: RunView) -> None:
        super().__init__(shell, view)
        self._session = session
        self.shows_command = False
        """It is given all that a command prints, which has what its nodes print."""
        self._entries: deque[ConsoleEntry] = deque(maxlen=_LINES)
        self._unwritten, self._count, self._skipped = 0, 0, False
        self._speaker: NodePath | None = None
        self._nodes: set[NodePath] = set()
        self.text = styled(QPlainTextEdit(readOnly=True, maximumBlockCount=_LINES), "flat")
        self.text.setAccessibleName(tr("Output"))
        self.text.setFont(mono_font())
        self.text.setWordWrapMode(QTextOption.WrapMode.WrapAnywhere)
        self._empty = EmptyState("terminal-window", tr("What your nodes print appears here."))
        layout = column(self.text, self._empty, spacing=0)
        layout.setContentsMargins(S, 0, 0, 0)
        self.setLayout(layout)
        self.filter = styled(QComboBox(), "flat")
        self.filter.setAccessibleName(tr("Show the output of"))
        self.filter.setFixedWidth(150)
        self.filter.addItem(tr("All nodes"))
        self.filter.activated.connect(self._rewrite)
        clear = button(tr("Clear"), self._clear, "icon", "trash")
        self.tools = frame(row(self.filter, clear, spacing=XS))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._write)
        view.heard.connect(self._on_events)
        view.thread_opened.connect(self._read_thread)
        view.changed.connect(lambda: shell.bottom.set_count("console", self._unseen()))
        theme.changed.connect(self._rewrite)

    def refresh(self) -> None:
        self.shell.bottom.set_count("console", 0)
        if not (self.view.busy and self._pause.isActive()):
            self._write()

    def _unseen(self) -> int:
        return 0 if self.isVisible() else min(self._count, 999)

    def _on_events(self, events: list[Event]) -> None:
        latest = islice(filter(None, map(self._entry, reversed(events))), _LINES)
        for entry in reversed(list(latest)):
            self._entries.append(entry._replace(text=entry.text[-10 * _AT_ONCE :]))
            self._unwritten += 1
            self._count += 1
            if entry.node and entry.node not in self._nodes:
                self._nodes.add(entry.node)
                self.filter.addItem(place(entry.node))

    def _entry(self, event: Event) -> ConsoleEntry | None:
        if isinstance(event, Printed) and not (self.shows_command and event.task):
            return ConsoleEntry(
                self._path(event.task), "muted" if event.stderr else "text", event.text
            )
        if isinstance(event, Retried):
            text = tr("Try {n} follows: {error}", n=event.attempt, error=event.message)
            return ConsoleEntry(self._path(event.task), "warning", f"{text}\n")
        if isinstance(event, Notice):
            return ConsoleEntry(event.path, "warning", f"{translated(event.message)}\n")
        if isinstance(event, LoadReport) and event.notes:
            return ConsoleEntry((), "warning", "".join(f"{translated(n)}\n" for n in event.notes))
        if isinstance(event, TaskEnded) and event.status == "cached":
            return ConsoleEntry(self._path(event.id), "teal", f"{tr('Taken from the cache.')}\n")
        if isinstance(event, TaskEnded) and event.handled:
            text = "".join(f"{translated(said)}\n" for said in handled_errors([event]))
            return ConsoleEntry(self._path(event.id), "warning", text)
        if isinstance(event, RunEnded) and (error := event.error):
            lines = [
                f"  {f.file}:{line_name(f.file, f.line)} in {f.function}\n    {f.text}\n"
                for f in error.frames
            ]
            lines.append(f"{translated(error.message)}\n")
            return ConsoleEntry(error.path, "danger", "".join(lines))
        return None

    def _path(self, task_id: str) -> NodePath:
        task = self._session.thread.tasks.get(task_id)
        return task.place if task else ()

    def _read_thread(self) -> None:
        """Reruns are left out, as they were while they ran."""
        self._clear()
        own, is_rerun = list[Event](), False
        for event in self._session.thread.events:
            is_rerun = bool(event.experiment) if isinstance(event, RunStarted) else is_rerun
            if not is_rerun:
                own.append(event)
        self._on_events(own)

    def _clear(self) -> None:
        self._entries.clear()
        self._nodes.clear()
        self._count = 0
        self.filter.clear()
        self.filter.addItem(tr("All nodes"))
        self._rewrite()

    def _rewrite(self) -> None:
        self.text.clear()
        self._unwritten, self._speaker, self._skipped = len(self._entries), None, False
        if self.isVisible():
            self._write()

    def _write(self) -> None:
        self.text.setVisible(bool(self._entries))
        self._empty.setVisible(not self._entries)
        if self._skipped and not self.view.busy:
            self._rewrite()
        if not self._unwritten:
            return
        fresh = list(self._entries)[-self._unwritten :]
        self._unwritten = self._count = 0
        if self.filter.currentIndex():
            fresh = [entry for entry in fresh if place(entry.node) == self.filter.currentText()]
        bar = self.text.verticalScrollBar()
        at_end = bar.value() >= bar.maximum() - 1
        self._append(self._tail(fresh))
        if at_end:
            bar.setValue(bar.maximum())
        self._pause.start()

    def _tail(self, entries: list[ConsoleEntry]) -> list[ConsoleEntry]:
        groups = groupby(entries, key=lambda entry: (entry.node, entry.token))
        joined = [
            ConsoleEntry(*key, "".join(entry.text for entry in group)) for key, group in groups
        ]
        scale = 1 if self.view.busy else 10
        kept, room, lines = [], _AT_ONCE * scale, _LINES * scale // 10
        for entry in reversed(joined[-_BLOCKS_AT_ONCE * scale :]):
            if room > 0 and lines > 0:
                tail = entry.text[-room:].split("\n")[-lines - 1 :]
                kept.append(entry._replace(text="\n".join(tail)))
                room, lines = room - len(entry.text), lines - entry.text.count("\n")
        self._skipped |= self.view.busy and (min(room, lines) < 0 or len(kept) < len(joined))
        return kept[::-1]

    def _append(self, entries: list[ConsoleEntry]) -> None:
        cursor, style = QTextCursor(self.text.document()), QTextCharFormat()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for entry in entries:
            if entry.node != self._speaker:
                self._speaker = entry.node
                style.setForeground(color("accent"))
                start = "" if cursor.atBlockStart() else "\n"
                cursor.insertText(f"{start}▸ {place(entry.node) or tr('outside nodes')}\n", style)
            style.setForeground(color(entry.token))
            cursor.insertText(entry.text, style)
        cursor.endEditBlock()
