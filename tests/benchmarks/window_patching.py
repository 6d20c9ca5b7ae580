"""Opening and editing hand-written Python through the window.

xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.window_patching [NODES ...]
"""

import sys

from studio.ui.kit.code.editor import CodeEditor
from tests.benchmarks.stopwatch import Timing, print_table, program

FUNCTION = '''
def step_{n}(state: State):
    """One step of the work."""
    notes = [note.strip() for note in state["notes"] if note]
    if len(notes) > {n}:
        summary = ", ".join(sorted(notes)[:3])
    else:
        summary = f"step {n} of {{len(notes)}}"
    for note in notes:
        if note.startswith("#"):
            print(note.upper(), len(note))
    try:
        count = int(state["draft"])
    except ValueError:
        count = 0
    return {{"draft": summary * count, "notes": [summary]}}

'''


def module(nodes):
    head = "from typing import TypedDict\nfrom langgraph.graph import END, START, StateGraph\n"
    head += "\n\nclass State(TypedDict):\n    draft: str\n    notes: list[str]\n\n"
    calls = ["builder = StateGraph(State)", 'builder.add_edge(START, "n0")']
    calls += [f'builder.add_node("n{n}", step_{n})' for n in range(nodes)]
    calls += [f'builder.add_edge("n{n}", "n{n + 1}")' for n in range(nodes - 1)]
    functions = "".join(FUNCTION.format(n=n) for n in range(nodes))
    return head + functions + "\n".join([*calls, "graph = builder.compile()\n"])


class Patching(Timing):
    def measure(self, nodes):
        ui, file = self.ui, self.ui.folder / f"agent_{nodes}" / "agent.py"
        file.parent.mkdir()
        file.write_text(module(nodes))
        self.timed("Open", lambda: ui.run(ui.window.open(file)))
        workspace, operations = ui.workspace, ui.editor.canvas.operations
        graph, document = workspace.graph, workspace.document
        ui.editor.saving.autosave.setInterval(300)
        self.timed("Add an edge", lambda: operations.link("n2", "n7", False))
        self.timed("Rename a node", lambda: operations.rename(graph.node("n5"), "five"))
        workspace.reveal(("five",), "code")
        code = "def step_5(state):\n    return {}\n"
        ui.find("Code", CodeEditor).setPlainText(code)
        self.timed("Edit a function", workspace.flush)
        assert code in document.python()
        self.keys("Delete a node", "Del", done=lambda: not graph.node("five"))
        self.keys("Undo", "Ctrl+Z", done=lambda: graph.node("five"))
        operations.add(workspace.kinds.nodes["chat"], (-400, 0))
        dialog = ui.dialog()
        self.timed(
            "Add a chat node", lambda: ui.click("Add", dialog), lambda: graph.node("chat model")
        )
        ui.activate(ui.window)
        self.keys("Save", "Ctrl+S", done=lambda: not ui.editor.saving.unsaved)
        text = file.read_text().replace('"five"', '"fifth"')
        self.timed("Reload", lambda: file.write_text(text), lambda: graph.node("fifth"))
        ui.run(ui.window.close_document())
        return self.figures


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:]] or [12, 106, 1060]
    with program() as ui:
        ui.start()
        Patching(ui).measure(9)  # what loads on first use is no part of a size
        columns = [Patching(ui).measure(size) for size in sizes]
    print_table([f"{len(module(size).splitlines()):,} lines" for size in sizes], columns)
