"""Drives the real window through Qt events."""

import asyncio
import time

from PySide6.QtCore import QEvent, QEventLoop, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QWidget

from studio.ui.app.window import Window

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, loop, folder):
        self.loop, self.folder = loop, folder
        self.window = None

    @property
    def editor(self):
        return self.window.editor

    @property
    def workspace(self):
        return self.editor.workspace

    def start(self, target=None):
        """Start the program, as `sgstudio TARGET` does."""
        self.finish()
        self.window = Window()
        self.window.resize(1366, 768)
        self.run(self.window.start(target and str(target)))
        self.activate(self.window)
        self.run(self.window.page.drawn.wait())
        return self.editor

    def open(self, toml):
        """Start on a new project whose file holds this text."""
        (self.folder / "graph.toml").write_text(toml, encoding="utf-8")
        return self.start(self.folder)

    def finish(self):
        """End the program without being asked anything."""
        if self.window:
            self.run(self.window.page.shut_down())
            self.window.closed.set()
            self.window.close()
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = None
        asyncio._set_running_loop(None)

    def run(self, coroutine):
        # QTest's events run due tasks too. As in the program, the loop counts as running then,
        # which it would not after `run_until_complete`.
        asyncio._set_running_loop(self.loop)
        assert not asyncio.current_task(), "A wait inside a wait would never end."
        # pytest's own time limit cannot break out of Qt's loop.
        task, waiting = self.loop.create_task(asyncio.wait_for(coroutine, 90)), QEventLoop()
        task.add_done_callback(lambda _: waiting.quit())
        waiting.exec()
        return task.result()

    def settle(self):
        self.run(asyncio.sleep(0.001))

    def until(self, condition, timeout=30):
        """Run the event loop until `condition` gives something, and return that."""

        async def poll():
            deadline = time.monotonic() + timeout
            while not (result := condition()):
                assert time.monotonic() < deadline, (
                    f"Still waiting. {self.window.page.notices.texts}"
                )
                await asyncio.sleep(0.005)
            return result

        return self.run(poll())

    def activate(self, window):
        window.activateWindow()
        self.until(window.isActiveWindow)

    def dialog(self):
        found = self.until(lambda: [d for d in self.window.findChildren(QDialog) if d.isVisible()])
        self.activate(found[-1])
        return found[-1]

    def find_all(self, name, kind=QWidget, within=None):
        """The visible widgets with this accessible name."""
        widgets = (within or self.window).findChildren(kind)
        return [w for w in widgets if w.accessibleName() == name and w.isVisible()]

    def find(self, name, kind=QWidget, within=None):
        return self.until(lambda: self.find_all(name, kind, within), timeout=10)[0]

    def click(self, widget, within=None):
        """Click a widget, or the button with this name."""
        if isinstance(widget, str):
            widget = self.find(widget, QAbstractButton, within)
        QTest.mouseClick(widget, LEFT)
        self.settle()

    def focused(self):
        popup = QApplication.activePopupWidget()
        if not popup and not QApplication.focusWidget():
            self.activate(QApplication.activeModalWidget() or self.window)
        return (popup.focusWidget() or popup) if popup else QApplication.focusWidget()

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.focused(), combination.key(), combination.keyboardModifiers())
            self.settle()

    def type(self, text):
        for character in text:
            QTest.keyClick(self.focused(), Qt.Key.Key_Return if character == "\n" else character)
        self.settle()

    def fill(self, name, text, within=None):
        """Replace the text of the field with this name."""
        field = next(
            w
            for w in self.until(lambda: self.find_all(name, within=within), timeout=10)
            if w.focusPolicy() != Qt.FocusPolicy.NoFocus
        )
        self.activate(field.window())
        field.setFocus()
        self.press("Ctrl+A", "Backspace")
        self.type(text)
        return field
