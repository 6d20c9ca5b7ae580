"""Uses the window's debugger with the mouse and the keyboard."""

import asyncio
import textwrap

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QWidget

from studio.model import edits
from studio.target import find_target
from studio.ui.app.debugger import Debugger
from studio.ui.kit.feed.rows import CardRow, KeyRow
from studio.ui.run.consent import trust
from studio.ui.run.questions.parts import Wording
from studio.ui.run.words import step_name

LEFT = Qt.MouseButton.LeftButton
HEAD = """\
import operator
from typing import Annotated, Any, TypedDict

from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import interrupt
"""


class Running:
    def __init__(self, ui):
        self.ui = ui

    @property
    def parts(self):
        return self.ui.editor.findChild(Debugger)

    @property
    def view(self):
        return self.parts.view

    @property
    def session(self):
        return self.view.session

    @property
    def status(self):
        return self.parts.controls.status.text()

    @property
    def values(self):
        return self.session.thread.plain(self.view.step)

    def open(self, target, trusted=True):
        if trusted:
            trust(find_target(target))
        self.ui.start(target)
        self.spare_nothing()
        self.ui.until(self.parts.reopening.done)

    def spare_nothing(self):
        self.session.runners.keeps_spare = False  # each spare costs a second of processor time

    def open_python(self, code, trusted=True):
        self.file = self.ui.folder / "agent.py"
        self.file.write_text(HEAD + textwrap.dedent(code), encoding="utf-8")
        self.open(self.file, trusted)

    def open_toml(self, text, trusted=True):
        (self.ui.folder / "graph.toml").write_text(textwrap.dedent(text), encoding="utf-8")
        self.open(self.ui.folder, trusted)

    def start(self, button="Run", **fields):
        """Start a new run from the input form."""
        self.ui.activate(self.ui.window)
        self.ui.press("Ctrl+F5")
        self.submit(button, **fields)

    def submit(self, button, **fields):
        dialog = self.ui.dialog()
        for name, text in fields.items():
            if not self.ui.find_all(name, within=dialog):
                for other in dialog.findChildren(QPushButton):
                    if other.text().startswith("Other keys") and not other.isChecked():
                        self.ui.click(other)
            self.ui.fill(name, text, dialog)
        closed = []
        dialog.finished.connect(closed.append)
        self.ui.click(button, dialog)
        self.ui.until(lambda: closed)
        self.rest()

    def rest(self):
        """Wait until what was asked for has been done, or a dialog asks something."""

        async def begin():
            for _ in range(20):
                await asyncio.sleep(0)

        self.ui.run(begin())
        self.ui.until(lambda: not self.view.busy)
        self.ui.run(begin())
        self.ui.activate(QApplication.activeModalWidget() or self.ui.window)

    def press(self, *keys):
        for key in keys:
            self.ui.press(key)
            self.rest()

    def click(self, name, within=None):
        self.ui.click(name, within)
        self.rest()

    def marks(self):
        nodes = self.ui.workspace.overlay.nodes
        return {"/".join(path): str(mark.state) for path, mark in nodes.items()}

    def mark(self, *path):
        return self.ui.workspace.overlay.nodes[path]

    def taken(self):
        return {(hop.source, hop.target) for hop in self.ui.workspace.overlay.taken}

    def keys(self, feed=None):
        rows = (feed or self.parts.state.feed).rows
        return {row.id: row for row in rows if isinstance(row, KeyRow)}

    def cards(self, feed=None):
        return [row for row in (feed or self.parts.state.feed).rows if isinstance(row, CardRow)]

    def texts(self, widget=None):
        """What the labels and questions that can be seen say."""
        parts = (widget or self.ui.window).findChildren(QWidget)
        said = (part for part in parts if isinstance(part, QLabel | Wording))
        return "\n".join(part.text() for part in said if part.isVisible())

    def act(self, row_id, title, feed=None):
        """Point at a row, and press one of the buttons that then appear."""
        feed = feed or self.parts.state.feed
        index = [row.id for row in feed.rows].index(row_id)
        feed.reveal(index)
        at = next(box for action, box in feed.buttons_of(index) if action.title == title).center()
        QTest.mouseMove(feed.viewport(), at.toPoint())
        QTest.mouseClick(feed.viewport(), LEFT, pos=at.toPoint())
        self.ui.settle()

    def lanes(self):
        lanes = self.parts.timeline.track.lanes.lanes.values()
        return [[step_name(step) for step in lane.steps] for lane in lanes]

    def pick(self, name, lane=0):
        """Click the first step with this name on the timeline."""
        track = self.parts.timeline.track
        step = list(track.lanes.lanes.values())[lane].steps[self.lanes()[lane].index(name)]
        bar = track.horizontalScrollBar()
        bar.setValue(bar.value() + round(track.point_of(step).x()) - track.width() // 2)
        QTest.mouseClick(track.viewport(), LEFT, pos=track.point_of(step).toPoint())
        self.ui.settle()
        assert self.view.step is step

    def select(self, name):
        """Click a node on the canvas."""
        canvas = self.ui.editor.canvas
        at = canvas.to_view(canvas.scene.cards[name].box.centre).toPoint()
        QTest.mouseClick(canvas, LEFT, pos=at)
        self.ui.settle()
        assert self.ui.workspace.selected_names() == [name]

    def rename(self, old, new):
        workspace = self.ui.workspace
        edits.rename_node(workspace.project, workspace.graph, workspace.graph.node(old), new)

    def command(self, name):
        """Choose an entry of the menus."""
        self.ui.editor.commands.refresh()
        assert self.ui.editor.commands[name].isEnabled()
        self.ui.editor.commands[name].trigger()
        self.ui.settle()
