"""Times runs with the window open, from the click to the painted result. Prints JSON.

    python -m tests.benchmarks.window_runs [step] [loop] [fork] [edit] [scrub]

Without a display it paints off screen, which leaves out only the copy to the X server.
"""

import asyncio
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.loop_graph import GRAPH_SOURCE as GRAPH


def summary(seconds):
    ms = sorted(value * 1000 for value in seconds)
    figures = {"median_ms": statistics.median(ms), "min_ms": ms[0], "max_ms": ms[-1]}
    return {"n": len(ms), **{name: round(value, 2) for name, value in figures.items()}}


class Bench:
    def __init__(self, window, file):
        from studio.ui.app.debugger import Debugger

        self.editor, self.file = window.editor, file
        self.parts = self.editor.findChild(Debugger)
        self.view, self.runs = self.parts.view, self.parts.runs
        self.session = self.view.session
        self.session.options.max_steps = 10**6
        self.editor.right.show_tab("state")
        self.heard = 0.0
        self.view.heard.connect(self._note)

    def _note(self, events):
        self.heard = time.perf_counter()

    @property
    def count(self):
        mark = self.editor.workspace.overlay.nodes.get(("tick",))
        return mark.count if mark else 0

    async def timed(self, act, count, timeout=120):
        """Seconds from `act` until the run is at rest with this count painted on its node."""
        from PySide6.QtCore import QEvent
        from PySide6.QtWidgets import QApplication

        done = asyncio.get_running_loop().create_future()

        def look():
            if not done.done() and not self.view.busy and self.count == count:
                done.set_result(None)

        self.view.changed.connect(look)
        start = time.perf_counter()
        self.editor.call(act)
        await asyncio.wait_for(done, timeout)
        for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
            QApplication.sendPostedEvents(None, kind)
        end = time.perf_counter()
        self.view.changed.disconnect(look)
        return end - start, end - self.heard

    async def run(self, limit, pace="continue"):
        await self.runs.open_thread()
        count = limit if pace == "continue" else 0
        return await self.timed(lambda: self.runs.run({"n": 0, "limit": limit}, pace), count)

    async def step(self):
        from PySide6.QtCore import Qt
        from PySide6.QtTest import QTest
        from PySide6.QtWidgets import QPushButton

        await self.run(1000, "pause")
        button, samples = self.editor.findChild(QPushButton, "run.step"), []
        for count in range(1, 41):
            await asyncio.sleep(0.1)
            click = lambda: QTest.mouseClick(button, Qt.MouseButton.LeftButton)  # noqa: E731
            samples.append(await self.timed(click, count))
        return report(samples)

    async def loop(self):
        samples, gaps = [], []

        async def watch():
            while True:
                before = time.perf_counter()
                await asyncio.sleep(0.001)
                gaps.append(time.perf_counter() - before)

        cpu = time.process_time()
        for _ in range(5):
            samples.append(await self.run(1000))
        cpu = (time.process_time() - cpu) / 5
        watcher = asyncio.create_task(watch())
        await self.run(1000)
        watcher.cancel()
        extras = {"window_cpu_ms": cpu * 1000, "longest_stall_ms": max(gaps) * 1000}
        return report(samples) | {name: round(value, 1) for name, value in extras.items()}

    async def fork(self):
        """From step 10 of 1,000 checkpoints, with an edit."""
        from studio.protocol.requests import StateEdit

        await self.run(998)
        step, samples = self.session.branch.steps[11], []
        for _ in range(7):
            self.view.select(step)
            await asyncio.sleep(0.2)
            edits = [StateEdit(("limit",), 15)]
            samples.append(await self.timed(lambda e=edits: self.runs.fork(step, e), 15))
        return report(samples)

    async def edit(self):
        """From saving the file in another editor to the first result of the new code."""
        samples = []
        for revision in range(1, 6):
            await asyncio.sleep(3)  # the time that an edit takes, in which a spare gets ready
            self.file.write_text(GRAPH.replace("REVISION = 0", f"REVISION = {revision}"))
            samples.append(await self.run(1))
            assert self.session.thread.plain(self.view.step)["revision"] == revision
        return report(samples)

    async def scrub(self):
        """One move of the scrubber, with the canvas, the state and the timeline painted."""
        await self.run(9998)
        samples = []
        for column in range(7, 9998, 50):
            move = lambda c=column: self.parts.timeline.track.go_to(c)  # noqa: E731
            samples.append((await self.timed(move, column))[0])
        p95 = round(statistics.quantiles(samples, n=20)[-1] * 1000, 2)
        return {"checkpoints": len(self.session.thread.steps), **summary(samples), "p95_ms": p95}


def report(samples):
    totals, painting = zip(*samples, strict=True)
    after = round(statistics.median(painting) * 1000, 2)
    return {**summary(totals), "of_which_after_the_last_event_ms": after}


async def measure(file, names):
    from studio.target import find_target
    from studio.ui.app.window import Window
    from studio.ui.run.consent import trust

    trust(find_target(file))
    window = Window()
    window.resize(1366, 768)
    await window.start(find_target(file))
    bench, results = Bench(window, file), {}
    try:
        await bench.run(1)
        await asyncio.sleep(3)  # the spare runner is importing
        for name in names:
            load = round(os.getloadavg()[0], 2) if hasattr(os, "getloadavg") else None
            results[name] = {**await getattr(bench, name)(), "load_average_before": load}
    finally:
        await window.page.shut_down()
    return results


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(XDG_CONFIG_HOME=folder, XDG_STATE_HOME=folder, LANGSMITH_TRACING="false")
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        import qasync
        from PySide6.QtWidgets import QApplication

        file = Path(folder, "graph.py")
        file.write_text(GRAPH)
        sys.setswitchinterval(0.0005)  # as the program does
        app = QApplication([])
        names = sys.argv[1:] or ["step", "loop", "fork", "edit", "scrub"]
        with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(app)) as runner:
            results = runner.run(measure(file, names))
        print(json.dumps({"platform": app.platformName(), **results}, indent=2))


if __name__ == "__main__":
    main()
