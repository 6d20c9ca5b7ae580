"""The real editor's canvas beside NodeGraphQt's.

    xvfb-run -s "-screen 0 2560x1440x24" python -m tests.benchmarks.canvas --peer PYTHON

PYTHON is an interpreter with NodeGraphQt: see canvas_peer.py. Every measurement has a process of
its own. `load` adds the nodes to an open editor, as the peer's does; `open` also reads the file
and builds the editor. On a busy machine, set CPU_TIME=1 to count only the time that the window's
thread was running.
"""

import argparse
import asyncio
import json
import subprocess
import sys

from studio.model.records import Edge, Node
from tests.benchmarks.canvas_harness import HEIGHT, WIDTH, clock, measure, settle
from tests.benchmarks.canvas_peer import PRESETS
from tests.benchmarks.stopwatch import program

CODE = 'def step(state):\n    return {{"count": state["count"] + {}}}\n'


class Studio:
    def __init__(self, ui):
        self.ui, self.folder = ui, ui.folder
        (ui.folder / "graph.toml").write_text('format = 1\n[state]\ncount = { type = "int" }\n')
        ui.start(ui.folder)
        self.window = self.ui.window
        self.editor = self.window.editor
        self.surface, self.workspace = self.editor.canvas, self.editor.workspace
        for _ in range(3):
            self.rest()
            missing = WIDTH - self.surface.width(), HEIGHT - self.surface.height()
            self.window.resize(self.window.width() + missing[0], self.window.height() + missing[1])

    def load(self, workload):
        project, graph = self.workspace.project, self.workspace.graph
        with project.edit("Load"):
            for index, position in enumerate(workload.positions):
                project.put(
                    graph, Node(f"node_{index}", "python", settings={"code": CODE.format(index)})
                )
                project.place(graph, f"node_{index}", position)
            for source, target in workload.edges:
                project.put(graph, Edge((f"node_{source}",), f"node_{target}"))
            project.place(graph, "START", (0, -130))
            project.place(graph, "END", (0, workload.positions[-1][1] + 130))

    def rest(self):
        """Let the checks and the recovery copy finish, as they do between a user's actions."""

        async def idle():
            await asyncio.sleep(0.3)
            saving, checker = self.editor.saving, self.editor.problems.checker
            while saving.is_busy or not checker.is_current or not self.surface.is_finished:
                await asyncio.sleep(0.05)
            await asyncio.sleep(0.1)

        self.ui.run(idle())

    def look_at(self, centre, zoom):
        self.surface.look_at(centre, zoom)

    def pan(self, dx, dy):
        self.surface.pan(-dx, -dy)

    def select(self, indices):
        self.workspace.select(self.workspace.key_of(f"node_{index}") for index in indices)

    def centre(self, index):
        return self.surface.to_view(self.surface.scene.cards[f"node_{index}"].box.centre)

    def time_opening(self):
        self.workspace.document.save()
        self.ui.run(self.window.close_document())
        start = clock()
        self.ui.run(self.window.open(self.folder))
        settle()
        return {"median": (clock() - start) * 1000}


def measure_studio(count):
    with program() as ui:
        studio = Studio(ui)
        return measure(studio, count) | {"open": studio.time_opening()}


def run(*command):
    return json.loads(
        subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout
    )


def compare(count, peer):
    ours = run(sys.executable, "-m", __spec__.name, "--alone", count)
    theirs = [
        run(peer, "-m", "tests.benchmarks.canvas_peer", count, preset) for preset in PRESETS if peer
    ]
    print(f"\n| {count} nodes | Studio, ms | worst frame | NodeGraphQt's best | ratio |")
    print("|---" * 5 + "|")
    for name, figures in ours.items():
        best = min((run[name.replace("open", "load")]["median"] for run in theirs), default=0)
        worst = f"{figures['max']:.1f}" if "max" in figures else ""
        median = figures["median"]
        print(f"| {name} | {median:.1f} | {worst} | {best:.1f} | {best / median:.1f}x |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PYTHON")
    parser.add_argument("--nodes", type=int, nargs="+", default=[10, 100, 1000, 5000])
    parser.add_argument("--alone", type=int, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.alone:
        print(json.dumps(measure_studio(arguments.alone)))
    for count in () if arguments.alone else arguments.nodes:
        compare(count, arguments.peer)
