"""Each editing feature through the window: its time, and the longest stall that it causes.

xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.window_editing [SHAPE:NODES ...]
"""

import json
import sys

from PySide6.QtCore import QPointF

from tests.benchmarks.stopwatch import Timing, print_table, program

CODE = 'def step(state):\n    seen = state["k{key}"]\n    return {{"k{key}": [len(seen), {n}]}}\n'
SHAPES = {
    "chain": lambda count: [(n, n + 1) for n in range(count - 1)],
    "tree": lambda count: [((n - 1) // 4, n) for n in range(1, count)],
    "fan": lambda count: [arc for n in range(1, count - 1) for arc in ((0, n), (n, count - 1))],
}


def project(shape, count):
    """With a state key for every ten nodes, and no positions."""
    keys = max(1, count // 10)
    lines = ["format = 1\n[state]"]
    lines += (f'k{key} = {{ type = "list[int]", reducer = "add" }}' for key in range(keys))
    for n in range(count):
        code = json.dumps(CODE.format(key=n % keys, n=n))
        lines.append(f'[nodes."step {n}"]\nkind = "python"\ncode = {code}')
    arcs = [("START", "step 0"), *((f"step {a}", f"step {b}") for a, b in SHAPES[shape](count))]
    return "\n".join([*lines, *(f'[[edges]]\nfrom = "{a}"\nto = "{b}"' for a, b in arcs), ""])


class Editing(Timing):
    def __init__(self, ui, shape, count):
        super().__init__(ui)
        self.count, self.file = count, ui.folder / f"{shape}-{count}" / "graph.toml"
        self.file.parent.mkdir()
        self.file.write_text(project(shape, count))

    def export(self, name, command, suffix):
        ui, file = self.ui, self.file.with_name(f"exported.{suffix}")
        ui.editor.commands.run(command)
        dialog = ui.dialog()
        ui.focused().setText(file.name)
        self.timed(name, dialog.accept, lambda: str(file) in str(ui.editor.notices.texts))

    def measure(self):
        ui, count = self.ui, self.count
        self.timed("Open", lambda: ui.run(ui.window.open(self.file)))
        editor, workspace, canvas = ui.editor, ui.workspace, ui.editor.canvas
        graph, project, document = workspace.graph, workspace.project, workspace.document
        editor.saving.autosave.setInterval(300)
        self.keys("Select all", "Ctrl+A")
        self.keys("Move all", "Shift+Right")
        self.keys("Lay out", "Ctrl+L", done=lambda: project.done[-1].label == "Lay out")
        self.keys("Find a node", "Ctrl+F")
        ui.type("step 0")
        self.timed("Go to it", lambda: ui.press("Return"))
        at = canvas.to_scene(
            canvas.to_view(canvas.scene.cards["step 0"].box.centre) + QPointF(9, 40)
        )
        self.timed("Drag it", lambda: self.mouse.drag("step 0", at))
        self.timed("Rename it", lambda: (ui.press("F2"), ui.type("first\n")))
        ui.find("Code").setFocus()
        self.timed(
            "Type, until checked",
            lambda: ui.type("#\n"),
            lambda: "#" in str(graph.node("first")) and editor.problems.checker.is_current,
        )
        editor.canvas.setFocus()
        ui.press("Ctrl+A")
        self.keys("Copy all", "Ctrl+C")
        self.keys("Paste", "Ctrl+V", done=lambda: len(canvas.scene.cards) > 2 * count)
        self.keys("Undo that", "Ctrl+Z", done=lambda: len(canvas.scene.cards) < 2 * count)
        ui.press("Ctrl+A")
        self.keys("Delete all", "Del", done=lambda: not graph.nodes)
        self.keys("Undo that too", "Ctrl+Z", done=lambda: graph.node("first"))
        self.keys("Fit", "Ctrl+0")
        self.timed("Show the keys", lambda: editor.right.show_tab("keys"))
        self.timed("Point at a key", lambda: workspace.highlight_requested.emit("k0"))
        workspace.highlight_requested.emit("")
        self.timed("Add a key", editor.keys.add_key)
        self.timed("Rename it too", lambda: ui.type("total\n"), lambda: "total" in graph.state)
        editor.right.show_tab("inspector")
        self.timed(
            "Show the Python",
            lambda: editor.middle.show_tab("python"),
            lambda: editor.python.view.blockCount() > count,
        )
        editor.middle.show_tab("graph")
        self.timed("Review changes", lambda: (ui.press("Ctrl+Shift+S"), ui.dialog()))
        ui.dialog().reject()
        ui.activate(ui.window)
        self.keys("Save", "Ctrl+S", done=lambda: not editor.saving.unsaved)
        text = self.file.read_text().replace("[len(seen), 1]", "[7]")
        edits = len(project.done)
        self.timed("Reload", lambda: self.file.write_text(text), lambda: len(project.done) > edits)
        self.export("Export Python", "export", "py")
        self.export("Export SVG", "export-svg", "svg")
        self.export("Export PNG", "export-png", "png")
        assert not document.modified
        ui.run(ui.window.close_document())
        return self.figures


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["tree:100", *(f"{shape}:1000" for shape in SHAPES)]
    with program() as ui:
        ui.start()
        Editing(ui, "chain", 10).measure()  # what loads on first use is no part of a size
        columns = [Editing(ui, s, int(n)).measure() for s, n in (x.split(":") for x in wanted)]
    print_table(wanted, columns)
