"""The longest stall of the window while a chat of 2,000 messages is used. The goal is 100 ms.

CPU_TIME=1 python -m tests.benchmarks.window_chat
"""

import asyncio
import contextlib
import shutil
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from studio.ui.kit.feed.rows import More
from tests.benchmarks.chat_graphs import LONG
from tests.benchmarks.stopwatch import Stopwatch, program
from tests.support.files import png
from tests.support.running import Running

MESSAGES = 2000


class Bench(Running):
    @contextlib.contextmanager
    def timing(self, name):
        with Stopwatch() as watch:
            yield
            self.frame(0.3)  # What was put off counts too.
        print(f"| {name} | {watch.longest:,.0f} |", flush=True)

    def frame(self, seconds=0.004):
        self.ui.run(asyncio.sleep(seconds))

    def say(self, text):
        assert self.ui.run(self.parts.runs.run({"messages": [text]})), self.view.obstacle
        self.ui.until(lambda: not self.view.busy, timeout=90)
        assert self.status == "Finished", self.status

    def wheel(self, feed, notches):
        at, none = QPointF(100, 100), Qt.MouseButton.NoButton
        turn = (QPoint(), QPoint(0, 120 * notches), none, Qt.KeyboardModifier.NoModifier)
        event = QWheelEvent(at, at, *turn, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(feed.viewport(), event)
        self.frame()

    def resize(self):
        for width in (1500, 1700, 1200, 1900, 1366):
            self.ui.window.resize(width, width * 9 // 16)
            self.frame()
        splitter = self.ui.editor.right.parentWidget()
        for step in (*[30] * 10, *[-30] * 10):
            *_, middle, right = sizes = splitter.sizes()
            splitter.setSizes([*sizes[:-2], middle - step, right + step])
            self.frame()

    def measure(self):
        self.command("show.inspector")
        self.say(str(MESSAGES))
        feed, thread = self.parts.chat.feed, self.session.thread.id
        bar = feed.verticalScrollBar()
        with self.timing("Show the chat for the first time"):
            self.command("show.chat")
        with self.timing("Open its thread"):
            self.ui.run(self.parts.runs.open_thread())
            self.ui.run(self.parts.runs.open_thread(thread))
        with self.timing("Scroll to its start, a screen at a time"):
            while bar.value() or isinstance(feed.rows[0], More):
                self.wheel(feed, 10)
        with self.timing("Resize"):
            self.resize()
        self.ui.fill("Message", "Hello")
        with self.timing("Stream a reply"):
            self.ui.press("Return")
            self.ui.until(lambda: self.view.busy)
            self.ui.until(lambda: not self.view.busy)
        (file := self.ui.folder / "large.png").write_bytes(png(3000))
        (dropped := QMimeData()).setUrls([QUrl.fromLocalFile(file)])
        with self.timing("Attach and send an image of 9 MB"):
            self.parts.chat.box.tray.take(dropped)
            self.ui.press("Return")
            self.ui.until(lambda: self.view.busy)
            self.ui.until(lambda: not self.view.busy)
        for kind in LONG:
            with self.timing(f"Stream 200,000 characters: {kind}"):
                self.say(kind)
        with self.timing("Scroll and resize those"):
            for share in range(20, 0, -1):
                bar.setValue(bar.maximum() * share // 20)
                self.wheel(feed, 3)
            self.resize()
        self.command("show.state")
        with self.timing("Stream 200,000 characters in State"):
            self.say("mixed")


def main():
    with program() as ui:
        bench = Bench(ui)
        bench.open(shutil.copy(Path(__file__).with_name("chat_graphs.py"), ui.folder))
        print("| | Longest stall, ms |\n|---|---|")
        bench.measure()


if __name__ == "__main__":
    main()
