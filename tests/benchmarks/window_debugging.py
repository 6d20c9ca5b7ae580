"""Times the debugger's panels in the real window, at a usual size and at ten times that.

    python -m tests.benchmarks.window_debugging [PART ...]

A part is a name in `SHAPES` or `OTHERS`. Every feature is tried on every shape. With no part
named, the table gives each feature on the shape that stalls the window longest.
"""

import asyncio
import contextlib
import shutil
import sys
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QLabel

from studio.protocol.requests import StateEdit
from studio.ui.kit.feed.paging import PAGE
from studio.ui.kit.feed.rows import Caption
from tests.benchmarks.shop import copy_thread
from tests.benchmarks.stopwatch import Stopwatch, program
from tests.support.running import Running

SHAPES = {
    "chain": ("A chain of {} nodes", 100, 1000),
    "fan_out": ("A fan-out of {}", 100, 1000),
    "sends": ("{} Sends", 100, 1000),
    "nested": ("Subgraphs {} deep", 3, 30),
    "loop": ("A loop of {} steps", 1000, 10_000),
    "chat": ("A chat of {} messages", 200, 2000),
    "long_messages": ("Messages of {} sentences", 30, 300),
    "many_keys": ("{} state keys", 30, 300),
    "table": ("{} lists of 100 objects", 30, 300),
    "huge_value": ("A text of {} MB", 5, 50),
    "long_list": ("A list of {} items", 10_000, 100_000),
    "printed_lines": ("{} printed lines", 10_000, 100_000),
    "tokens": ("{} tokens", 2000, 20_000),
    "agent_files": ("A deep agent that writes {} files", 20, 200),
    "sub_agents": ("{} sub-agents at once", 5, 50),
}
RESULTS = 1000
"""Of cases. To wait for all would take longer than the rest of the benchmark."""
AGENTS = ("agent_files", "sub_agents")
CHATS = ("chat", "long_messages", *AGENTS)
NODES = """format = 1\nname = "Nodes"\n[state]\nn = {{ type = "int" }}\n{}"""
NODE = """[nodes.n{0}]\nkind = "python"\ncode = 'def work(state): return {{"n": {1}}}'\n"""
EDGE = """[[edges]]\nfrom = "{}"\nto = "{}"\n"""


class Bench(Running):
    def __init__(self, ui):
        super().__init__(ui)
        self.watches = defaultdict(dict)
        """By feature and input, then by size."""
        self._input = None

    @contextlib.contextmanager
    def timing(self, feature):
        with Stopwatch() as watch:
            yield
            QApplication.processEvents()  # paints the result
            watch.stop()
            self.ui.run(asyncio.sleep(0.3 if feature == "Run" else 0.03))  # for what was put off
        title, size = self._input
        self.watches[feature, title][size] = watch

    def begin(self, shape, size):
        """A new thread of this shape, in a window of its own if another target is open."""
        file = self.ui.folder / "window_graphs.py"
        if not (self.ui.window and self.ui.workspace.document.target.file == file):
            self.open(f"{file}:make")
        config = {"shape": shape, "size": size}
        self.session.options = replace(self.session.options, config=config, max_steps=10**6)
        self.ui.run(self.parts.runs.open_thread())
        self.ui.run(self.parts.runs.load())
        self.ui.run(asyncio.sleep(0.2))
        self.show("graph", "state", "timeline")

    def open(self, target, trusted=True):
        super().open(target, trusted)
        self.ui.until(lambda: hasattr(self.ui.editor, "evals"))

    def show(self, *tabs):
        for tab in tabs:
            self.command(f"show.{tab}")

    def wait(self, condition):
        self.ui.until(condition, timeout=90)

    def do(self, work):
        view = self.view
        assert self.ui.run(work), view.obstacle
        self.wait(lambda: not view.busy)

    def notice(self, words):
        self.wait(lambda: any(words in text for text in self.ui.editor.notices.texts))

    def choose(self, file):
        """Fill in the file dialog. What is returned submits it."""
        dialog = self.ui.dialog()
        dialog.setDirectory(str(file.parent))
        self.ui.focused().setText(file.name)
        return dialog.accept

    def in_dialog(self, feature, act):
        with self.timing(feature):
            act()
            dialog = self.ui.dialog()
        if feed := getattr(dialog, "feed", None):
            self.page(feed)
        dialog.reject()
        self.ui.settle()

    def shape(self, name):
        title, *sizes = SHAPES[name]
        files = {size: self.ui.folder / f"{name}-{size}.sgrun" for size in sizes}
        for size, file in files.items():
            self._input = title, size
            self.begin(name, size)
            self.show({"printed_lines": "console", "chat": "chat"}.get(name, "timeline"))
            with self.timing("Run"):
                self.do(
                    self.parts.runs.run(
                        {"messages": "Go." if name in AGENTS else []} if name in CHATS else {}
                    )
                )
            assert self.status == "Finished", self.status
            self.look()
            self.in_dialog("Edit the state", lambda: self.command("run.edit"))
            self.in_dialog("Save as test", lambda: self.command("run.save_test"))
            self.command("run.share")
            save = self.choose(file)
            with self.timing("Save a shared run"):
                save()
                self.notice(f"Saved {file.name}")
            with self.timing("Open a thread"):
                self.ui.run(self.parts.runs.open_thread(self.session.thread.id))
            first = self.view.branch.head
            self.travel()
            if name in ("chat", "sends", "loop", "long_list", "huge_value", *AGENTS):
                self.view.select(first)
                self.show("trace")
                with self.timing("Replay, with the trace in view"):
                    self.command("run.replay")
                    self.notice("Replayed")
        for size, file in files.items() if name in ("chat", "loop", "huge_value") else ():
            self._input = title, size
            self.ui.run(self.ui.window.close_document())
            with self.timing("Open a shared run"):
                self.ui.run(self.ui.window.open(file))
                self.wait(lambda: self.view.step)

    def look(self):
        for feature, tab in (("Trace", "trace"), ("Console", "console"), ("Chat panel", "chat")):
            with self.timing(feature):
                self.show(tab)
        self.page(self.parts.chat.feed)
        for tab in ("todos", "files") if ("files",) in self.keys() else ():
            with self.timing(f"{tab.title()} panel"):
                self.ui.editor.right.show_tab(tab)
        self.show("state", "trace")
        self.page(self.parts.state.feed)
        table = self.ui.editor.evals.trace.table
        with self.timing("Trace of a node"):
            table.selectRow(len(table.rows) - 1)
        self.show("timeline")
        with self.timing("Heat map"):
            self.command("heat.time")
        self.command("heat.off")
        if keys := [key for key in ("messages", "log", "value", "n") if (key,) in self.keys()]:
            self.in_dialog("Key history", lambda: self.act((keys[0],), "History"))
        self.in_dialog("Compare checkpoints", lambda: self.command("run.compare"))

    def page(self, feed):
        def links():
            return [row for row in feed.rows if isinstance(row, Caption) and row.click]

        if links():
            with self.timing("Show more, eight times"):
                for _ in range(8):
                    for link in links()[:1]:
                        link.click()
                    self.ui.run(asyncio.sleep(0.003))

    def questions(self):
        for size in (100, 1000):
            self._input = "{} questions at once", size
            self.begin("questions", size)
            with self.timing("Run"):
                self.do(self.parts.runs.run({}))
            with self.timing("Answer"):
                self.do(self.parts.runs.answer(self.view.moment.questions[0].id, "yes"))

    def travel(self):
        steps = self.session.branch.steps
        step = steps[len(steps) // 2]
        with self.timing("Go to a checkpoint"):
            self.view.select(step)
        with self.timing("Fork"):
            forking = asyncio.ensure_future(self.parts.runs.fork(step, pace="pause"))
            self.wait(lambda: forking.done() or QApplication.activeModalWidget())
            if dialog := QApplication.activeModalWidget():  # It asks before it repeats a tool.
                dialog.accept()
            self.do(forking)
        with self.timing("Step"):
            self.do(self.parts.runs.resume("step"))
        self.in_dialog("Compare branches", lambda: self.command("run.compare"))
        self.ui.run(self.session.release())

    def branches(self):
        self.begin("loop", 10)
        self.do(self.parts.runs.run({}))
        for size in (30, 300):
            self._input = "{} branches", size
            while len(self.session.thread.branches) < size:
                self.ui.run(self.session.fork(self.session.branch.head.parent))
            step = self.session.branch.head.parent
            with self.timing("Fork"):
                self.do(self.parts.runs.fork(step, [StateEdit(("n",), 1)]))
            self.look()
            with self.timing("Open a thread"):
                self.ui.run(self.parts.runs.open_thread(self.session.thread.id))

    def memories(self):
        for size in (500, 5000):
            self._input = "{} memories", size
            self.begin("memories", size)
            self.do(self.parts.runs.run({}))
            feed, rest = self.parts.memory.feed, f"({size - PAGE:,})"
            with self.timing("Memory panel"):
                self.show("memory")
                self.wait(lambda: feed.rows and rest in feed.rows[-1].text)  # noqa: B023

    def threads(self):
        self.begin("loop", 10)
        self.do(self.parts.runs.run({}))
        for size in (1000, 10_000):
            self._input = "{} threads", size
            copy_thread(self.session.history, self.session.thread.id, size)
            with self.timing("Recent threads"):
                self.parts.threads.menu().popup(self.ui.window.pos())
            self.parts.threads.menu().hide()
            with self.timing("Search threads"):
                self.command("thread.find")
                dialog = self.ui.dialog()
                self.wait(dialog.results.count)
                self.ui.type("absent")
                self.wait(lambda: not dialog.results.count())  # noqa: B023
            dialog.reject()

    def project(self, name, nodes, value=0):
        path = ["START", *(f"n{n}" for n in range(nodes)), "END"]
        parts = [*(NODE.format(n, value) for n in range(nodes)), *map(EDGE.format, path, path[1:])]
        (folder := self.ui.folder / name).mkdir(exist_ok=True)
        (folder / "graph.toml").write_text(NODES.format("".join(parts)))
        self.open(folder)
        return folder

    def cases(self):
        for size in (10, 10_000):
            self._input = "{} cases", size
            folder = self.project(f"cases-{size}", 1)
            panel, ui = self.ui.editor.evals.cases, self.ui
            rows = (f"case {n},{n},{n % 2}\n" for n in range(size))
            (folder / "more.csv").write_text("name,n,exact.n\n" + "".join(rows))
            self.show("cases")
            ui.click("Import…")
            submit = self.choose(folder / "more.csv")
            with self.timing("Import cases"):
                submit()
                self.notice("imported")
            with self.timing(f"Run cases, cancelled after {RESULTS:,}"):
                ui.click("Run all")
                self.evaluate(panel.evaluating, size)
            ui.click("Export…", panel)
            submit = self.choose(folder / "results.csv")
            with self.timing("Export results"):
                submit()
                self.wait((folder / "results.csv").exists)
            with self.timing(f"Compare cases, cancelled after {RESULTS:,}"):
                ui.click("Compare…", panel)
                ui.click("Run both", dialog := ui.dialog())
                self.evaluate(dialog.evaluating, 2 * size)
            dialog.reject()
            self.open(folder)
            with self.timing("Show saved cases"):
                self.show("cases")
                self.wait(lambda: " passed" in ui.editor.evals.cases.summary.text())  # noqa: B023

    def evaluate(self, evaluating, runs):
        self.wait(lambda: evaluating.progress.value() >= min(runs, RESULTS))
        evaluating.cancel()
        self.wait(lambda: not evaluating.running)

    def versions(self):
        for size in (50, 500):
            self._input = "{} changed nodes", size
            self.project(f"versions-{size}", size)
            self.show("versions")
            self.ui.click("Name this version…")
            self.submit("Save", Name="old")
            self.project(f"versions-{size}", size, value=1)
            feed = self.ui.editor.evals.versions.feed
            with self.timing("Compare versions"):
                self.show("versions")
                self.wait(lambda: len(feed.rows) >= PAGE)  # noqa: B023

    def indexing(self):
        for size in (1000, 10_000):
            self._input = "{} files, by keyword", size
            folder = self.ui.folder / f"index-{size}"
            (folder / "notes").mkdir(parents=True)
            for n in range(size):
                (folder / "notes" / f"{n}.md").write_text(f"Part{n} fits model{n % 97}. " * 40)
            node = '[nodes.find]\nkind = "retrieve"\nfolder = "notes"\nquery = "part7"\n'
            keys = 'passages = { type = "list[dict]" }\n'
            (folder / "graph.toml").write_text(
                NODES.format(keys + node + EDGE.format("START", "find"))
            )
            self.open(folder)
            self.ui.workspace.reveal(("find",), "folder")
            button = self.ui.find("Index now")
            with self.timing("Index a folder"):
                self.ui.click(button)
                labels = partial(self.ui.editor.inspector.findChildren, QLabel)
                self.wait(lambda: any("Files: " in label.text() for label in labels()))  # noqa: B023


OTHERS = ("questions", "branches", "memories", "threads", "cases", "versions", "indexing")


def table(watches, in_full):
    def longest(row):
        return max(watch.longest for watch in watches[row].values())

    yield "| Feature | Input | Usual, ms | Large, ms | Longest stall, ms |\n|---|---|---|---|---|"
    for feature in dict.fromkeys(feature for feature, _ in watches):
        rows = [row for row in watches if row[0] == feature]
        for row in rows if in_full or feature == "Run" else [max(rows, key=longest)]:
            sizes = " and ".join(f"{size:,}" for size in watches[row])
            times = [watch.ms for watch in watches[row].values()]
            figures = " | ".join(f"{ms:,.0f}" for ms in (times[0], times[-1], longest(row)))
            yield f"| {feature} | {row[1].format(sizes)} | {figures} |"


def main(parts):
    with program() as ui:
        for name in ("shapes.py", "window_graphs.py"):
            shutil.copy(Path(__file__).with_name(name), ui.folder)
        bench = Bench(ui)
        for part in parts or [*SHAPES, *OTHERS]:
            bench.shape(part) if part in SHAPES else getattr(bench, part)()
        print(*table(bench.watches, in_full=bool(parts)), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
