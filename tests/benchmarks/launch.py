"""Time from the command to a drawn project, beside an empty PySide6 window; and idle memory.

xvfb-run python tests/benchmarks/launch.py
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path

import psutil

EMPTY = """
from PySide6.QtWidgets import QApplication, QWidget
class Window(QWidget):
    def paintEvent(self, event):
        print("drawn", flush=True)
app = QApplication([])
window = Window()
window.show()
app.exec()
"""
STUDIO = """
import asyncio
from studio.cli import main
def run(runner, work, stock=asyncio.Runner.run):
    # The canvas is patched only now, so that the program imports in its own order.
    from studio.ui.canvas.drawing.viewport import Viewport
    paint = Viewport.paintEvent
    def painted(self, event):
        paint(self, event)
        print("drawn", flush=True)
    Viewport.paintEvent = painted
    stock(runner, work)
asyncio.Runner.run = run
main()
"""


def launch(code, folder, idle=0):
    """Seconds until the first paint, and the megabytes of each process `idle` seconds later."""
    home = {name: str(folder.parent) for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME")}
    env = {**os.environ, **home, "PYTHONDONTWRITEBYTECODE": "", "LANGSMITH_TRACING": "false"}
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-c", code, folder], stdout=subprocess.PIPE, env=env
    ) as child:
        assert child.stdout.readline() == b"drawn\n"
        seconds = time.perf_counter() - start
        time.sleep(idle)
        family = [psutil.Process(child.pid), *psutil.Process(child.pid).children(recursive=True)]
        memory = [process.memory_info().rss / 2**20 for process in family]
        child.kill()
    return seconds, memory


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        folder = shutil.copytree(files("studio.projects") / "order-desk", Path(home) / "desk")
        _, memory = launch(STUDIO, folder, idle=10)
        pairs = [(launch(EMPTY, folder)[0], launch(STUDIO, folder)[0]) for _ in range(9)]
    empty, studio = (statistics.median(times) * 1000 for times in zip(*pairs, strict=True))
    print(f"Empty window {empty:.0f} ms, drawn project {studio:.0f} ms: {studio / empty:.1f}x")
    print(f"Idle: {sum(memory):.0f} MB (editor {memory[0]:.0f}, runners {sum(memory[1:]):.0f})")
