"""How long documents take to open, patch, save and lay out.

python -m tests.benchmarks.documents_speed
"""

import asyncio
import gc
import itertools
import os
import statistics
import tempfile
import time
from pathlib import Path

from studio.documents import locate, open_document
from studio.documents.layout import arrange, shape_of
from studio.model import edits
from studio.model.kinds import editing, load_kinds
from studio.model.records import Edge
from studio.source.text import _versions

FUNCTION = '''
def step_{n}(state: AgentState):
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


def module(nodes=106):
    head = "from typing import TypedDict\nfrom langgraph.graph import END, START, StateGraph\n"
    head += "\n\nclass AgentState(TypedDict):\n    draft: str\n    notes: list[str]\n\n"
    calls = ["builder = StateGraph(AgentState)", 'builder.add_edge(START, "n0")']
    calls += [f'builder.add_node("n{n}", step_{n})' for n in range(nodes)]
    calls += [f'builder.add_edge("n{n}", "n{n + 1}")' for n in range(nodes - 1)]
    functions = "".join(FUNCTION.format(n=n) for n in range(nodes))
    return head + functions + "\n".join([*calls, "graph = builder.compile()\n"])


def project(nodes=1000):
    code = "code = '''\ndef step(state):\n    return {}\n'''\n"
    text = "".join(f'\n[nodes.n{n}]\nkind = "python"\n{code}' for n in range(nodes))
    arcs = [("START", "n0"), *((f"n{(n - 1) // 3}", f"n{n}") for n in range(1, nodes))]
    return (
        "format = 1\n" + text + "".join(f'\n[[edges]]\nfrom = "{a}"\nto = "{b}"\n' for a, b in arcs)
    )


def processor_time():
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def report(label, action, after=lambda: None):
    times = []
    for _ in range(5):
        start = time.perf_counter(), processor_time()
        action()
        times.append((time.perf_counter() - start[0], processor_time() - start[1]))
        after()
        gc.collect()
    wall, processor = (statistics.median(column) * 1000 for column in zip(*times, strict=True))
    print(f"{label:<22} {wall:6.1f} ms, of which on a processor {processor:6.1f} ms")


def written(folder, kinds, nodes):
    file = folder / "agent.py"
    file.write_text(module(nodes))
    print(f"A module of {len(module(nodes).splitlines()):,} lines and {nodes:,} nodes")
    report("open", lambda: open_document(locate(file), kinds), _versions.cache_clear)
    document = open_document(locate(file), kinds)
    model, graph = document.project, document.project.root

    def undo():
        model.undo()
        document.prepare_problems()  # as the window does after every change

    def redo():
        model.redo()
        document.prepare_problems()

    def rename_key():
        edits.update(model, graph, graph.state["draft"], name=f"draft{next(turn)}")

    # Each edit gives a new text, so that no parsed file is used again.
    turn = itertools.count(10)
    code = "def step_5(state):\n    return {}  # %d\n"
    for label, edit in {
        "add an edge": lambda: edits.connect(model, graph, Edge(("n5",), f"n{next(turn)}")),
        "rename a node": lambda: edits.rename_node(
            model, graph, graph.node("n5"), f"x{next(turn)}"
        ),
        "delete a node": lambda: edits.remove(model, graph, [graph.node(f"n{next(turn)}")]),
        "edit a function": lambda: edits.configure(
            model, graph, graph.node("n5"), {"code": code % next(turn)}
        ),
        "add a chat node": lambda: editing.add_node_of_kind(
            model, kinds, graph, "chat", name=f"chat{next(turn)}"
        ),
        "rename a key in all": rename_key,
    }.items():
        report(label, edit, undo)
    report("redo", redo, undo)
    for _ in range(12):
        edits.connect(model, graph, Edge(("n5",), f"n{next(turn)}"))
    for _ in range(6):
        undo()
    report("undo, far back", undo)


def in_a_folder(folder, kinds, files):
    for n in range(files - 1):
        (folder / f"part_{n}.py").write_text("import agent\n" + FUNCTION.format(n=n) * 10)
    (folder / "agent.py").write_text(module(20))
    print(f"A folder of {files} files, which all import the graph's")
    report("find and open", lambda: open_document(locate(folder), kinds), _versions.cache_clear)
    model = open_document(locate(folder), kinds).project
    turn = itertools.count(5)
    graph = model.root

    def rename():
        n = next(turn)
        edits.rename_node(model, graph, graph.node(f"n{n}"), f"x{n}")

    report("rename a node", rename)


def drawn(folder, kinds, nodes):
    (folder / "graph.toml").write_text(project(nodes))
    print(f"A project of {nodes:,} nodes")
    report("open", lambda: open_document(locate(folder), kinds))
    document = open_document(locate(folder), kinds)
    graph = document.project.root
    edits.rename_node(document.project, graph, graph.node("n5"), "five")
    report("snapshot for a save", document.prepare_save)
    report("save", document.save)
    if nodes <= 1000:
        report("automatic layout", lambda: asyncio.run(arrange(shape_of(graph))))


if __name__ == "__main__":
    gc.disable()  # the window collects only between edits
    for measure, size in (
        (written, 106),
        (written, 1060),
        (in_a_folder, 500),
        (drawn, 1000),
        (drawn, 10_000),
    ):
        with tempfile.TemporaryDirectory() as name:
            measure(Path(name), load_kinds(), size)
