"""Times what is done with a hand-written agent in the window, on a small one and a large one.

python -m tests.benchmarks.window_agents [PART ...]
"""

import asyncio
import shlex
import sys

from studio.debugger.following import point_at
from studio.documents.read_only.attached import AttachedDocument
from studio.model.agents import TOOLS
from studio.protocol.attached import Launch
from studio.protocol.requests import Breakpoint
from studio.ui.run.consent import trust
from studio.ui.run.questions.approvals import CallCard
from tests.benchmarks import shop
from tests.benchmarks.stopwatch import program
from tests.benchmarks.window_debugging import Bench, table

WATCHES = ["len(orders)", "orders", "[x['id'] for x in orders if x['amount'] % 2]"]
MANY_RUNS = """\
from langgraph.graph import START, StateGraph
graph = StateGraph(dict).add_node("add", lambda state: {{"n": 1}}).add_edge(START, "add").compile()
for n in range({count}):
    graph.invoke({{"n": n}}, {{"configurable": {{"thread_id": str(n)}}}})
"""


class AgentBench(Bench):
    def begin(self, part, size):
        self._input = "{} tools", size
        self.file, self.line = shop.write_agent(self.ui.folder / f"{part}-{size}", size)
        self.ui.start()
        self.ui.run(asyncio.sleep(0.5))  # The welcome screen draws its examples.

    def open_timed(self, feature, target):
        with self.timing(feature):
            self.ui.run(self.ui.window.open(target))
        trust(self.ui.workspace.document.target)
        self.spare_nothing()

    def say(self, text):
        self.do(self.parts.runs.run({"messages": text}, fresh=True))

    def picture(self, size):
        self.open_timed("Open an agent's picture", self.file)
        ui, workspace = self.ui, self.ui.workspace
        for feature, card in (("Inspect its tools", TOOLS), ("Inspect its model", "model")):
            with self.timing(feature):
                workspace.reveal((card,))
                ui.settle()
        ui.find("System prompt").setFocus()
        with self.timing("Edit its prompt"):
            ui.type("A")
            workspace.flush()
        with self.timing("Merge an outside edit"):
            self.file.write_text("# Edited.\n" + self.file.read_text())
            self.notice("were merged")
        with self.timing("Open a sub-agent"):
            workspace.open_path(("desk_0",))

    def lines(self, size):
        self.open(self.file)
        self.ui.run(self.parts.runs.load())
        lines, points = self.parts.lines, self.parts.breakpoints
        points.set([Breakpoint("line", file=str(self.file), line=self.line)])
        with self.timing("Run to a line breakpoint"):
            self.say("audit")
        assert len(lines.stack.frames.rows) > min(size, 20)
        with self.timing("Step a line"):
            self.do(self.parts.runs.step_line("over"))
        with self.timing("Evaluate a frame's list"):
            lines.evaluate.ask("orders")
            self.wait(lambda: "'amount'" in lines.evaluate.results.text())
        with self.timing("Step a line, with three watches"):
            lines.evaluate.watches.set(WATCHES)
            self.do(self.parts.runs.step_line("over"))
            self.wait(lambda: all(row.token != "faint" for row in lines.evaluate.watches.rows))
        points.set([Breakpoint("tool", tool="audit", condition="amount == 0")])
        self.show("timeline")
        with self.timing("Run to a tool breakpoint"):
            self.say("audit")
        assert self.session.paused
        self.ui.run(self.session.release())
        with self.timing("Fail, and show the locals"):
            self.say("crash")
            self.show("stack")
        assert "orders" in lines.stack.chosen_row.frame.locals

    def approvals(self, size):
        self.open(self.file)
        self.ui.run(self.parts.runs.load())
        with self.timing("Run to the approvals"):
            self.say("refund")
            self.wait(lambda: len(self.ui.window.findChildren(CallCard)) == size // 2)
            self.wait(lambda: self.ui.find_all("Approve the rest"))
        with self.timing("Approve all"):
            self.ui.find("Approve the rest").click()
            self.wait(lambda: self.status == "Finished")
        self.in_dialog("The Pin dialog", lambda: self.command("run.pin"))
        self.in_dialog("The dialog for many runs", lambda: self.command("run.times"))
        thread, step = self.session.thread.id, self.view.step.parent.id
        self.ui.run(self.parts.runs.open_thread())
        self.command("thread.follow")
        with self.timing("Follow a coding agent; it polls every 300 ms"):
            point_at(self.session.target, thread, step)
            self.wait(lambda: self.view.step and self.view.step.id == step)

    def notebook(self, size):
        self._input = "{} cells", 5 * size
        self.open_timed("Open a notebook", book := shop.write_book(self.file.parent, size))
        with self.timing("Load it and step"):
            self.do(self.parts.runs.run({}, "pause"))
        saved = book.read_text().replace("step_0", "first")
        with self.timing("Follow a save in Jupyter"):
            book.write_text(saved)
            self.wait(lambda: self.ui.workspace.project.root.node("first"))

    def recorded(self, size):
        self._input, folder = ("{} runs", 5 * size), self.file.parent
        self.file.write_text(MANY_RUNS.format(count=5 * size))
        launch = Launch(shlex.join([sys.executable, self.file.name]), str(folder), [], [], True)
        with self.timing("Debug a command, to its end"):
            self.ui.run(self.ui.window.open(run := AttachedDocument(launch, self.ui.window.kinds)))
            self.wait(lambda: run.command and run.command.status == 0 and self.view.step)
        self.ui.run(asyncio.sleep(0.5))
        self._input = "{} threads", 100 * size
        shop.copy_thread(self.session.history, self.session.thread.id, 100 * size)
        self.ui.run(self.ui.window.close_document())
        with self.timing("Open a data folder"):
            self.ui.run(self.ui.window.open(folder / ".sgstudio"))
            threads = self.ui.editor.recorded.threads
            self.wait(lambda: self.view.step and threads.entries.count())
        with self.timing("Search it; 200 ms of that is waiting"):
            threads.search.setText("absent")
            self.wait(lambda: not threads.entries.count())


def main(parts):
    with program() as ui:
        bench = AgentBench(ui)
        for part in parts or ("picture", "lines", "approvals", "notebook", "recorded"):
            for size in shop.SIZES:
                bench.begin(part, size)
                getattr(bench, part)(size)
        print(*table(bench.watches, in_full=True), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
