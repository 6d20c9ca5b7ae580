"""The longest wait for a drag, a zoom, a key and an undo at 500 nodes, while a run goes on.

    xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.responsiveness

A wait runs from just before the events are sent until all that they caused has been painted, and
includes whatever the run, the checks and the recovery copy did meanwhile.
"""

import asyncio
import statistics
import time
from collections import defaultdict

from PySide6.QtWidgets import QApplication

from tests.benchmarks.stopwatch import program
from tests.support.canvas import Pointer, project
from tests.support.running import Running


def measure(ui):
    places = {f"n{i}": (i % 25 * 260, 130 + i // 25 * 130) for i in range(500)}
    text = project(places, [("START", "n0"), *((f"n{i}", f"n{i + 1}") for i in range(499))])
    run, mouse, waits = Running(ui), Pointer(ui), defaultdict(list)
    run.open_toml(text.replace("(state):", "(state):\\n    __import__('time').sleep(0.5)"))
    ui.press("Ctrl+F5")
    ui.click("Run", ui.dialog())
    ui.until(lambda: run.marks().get("n0") == "done")
    ui.activate(ui.window)

    def timed(name, act, *arguments):
        start = time.perf_counter()
        act(*arguments)
        QApplication.processEvents()
        waits[name].append((time.perf_counter() - start) * 1000)
        ui.run(asyncio.sleep(0.12))

    for index in range(260, 266):
        ui.workspace.reveal((f"n{index}",))
        ui.editor.right.show_tab("inspector")
        ui.run(asyncio.sleep(0.3))
        x, y = places[f"n{index}"]
        timed("drag and drop", mouse.drag, f"n{index}", (x, y + 30))
        timed("zoom", ui.press, "Ctrl+-")
        timed("zoom", ui.press, "Ctrl+=")
        ui.find("Code").setFocus()
        for letter in "# a\n":
            timed("key", ui.type, letter)
        ui.editor.canvas.setFocus()
        timed("undo", ui.press, "Ctrl+Z")
        timed("select", mouse.click, f"n{index - 1}")
    assert run.view.busy
    for name, times in waits.items():
        print(f"{name}: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms")


if __name__ == "__main__":
    with program() as ui:
        measure(ui)
