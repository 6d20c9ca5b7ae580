"""Records and replays the graphs of a program in tests/programs."""

import shutil
from dataclasses import replace
from pathlib import Path

from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer
from studio.debugger.threads.trace import Trace
from tests.support.debugger import Debugger

HELLO = {"messages": [{"role": "user", "content": "Hello"}]}


class Calling:
    """Two sessions on one folder, so that the live runner and the replaying one both stay."""

    def __init__(self, folder, python=None, program="calling.py"):
        self.folder = folder
        file = shutil.copy(Path(__file__).parent.parent / "programs" / program, folder)
        self.live, self.again = (Debugger(f"{file}:make", python) for _ in range(2))

    def reset(self):
        for file in [*self.folder.glob("*.knob"), *self.folder.glob("effects")]:
            file.unlink()

    def turn(self, **knobs):
        for name, text in knobs.items():
            (self.folder / f"{name}.knob").write_text(text)

    @property
    def effects(self):
        file = self.folder / "effects"
        return file.read_text().split() if file.exists() else []

    def run(self, graph, server, model="gpt-4o-mini", **options):
        live = self.live.fresh(graph=graph, url=server.url, model=model)
        live.session.options = replace(live.options, **{"record": True, **options})
        live.run(HELLO)
        return live

    def trace(self, debugger=None):
        debugger = debugger or self.live
        trace = Trace(debugger.thread, debugger.branch)
        for run in trace.runs:
            trace.lay_out(run)
        return trace

    def replay(self, pace="continue"):
        again = self.again
        again.events.clear()
        again.session.options = self.live.options
        thread = again.history.load(self.live.thread.id)
        replayer = Replayer(again.session, Recording(thread, thread.branches[-1]))
        again.loop.run_until_complete(replayer.start(pace))
        return replayer

    def on_disk(self):
        return b"".join(f.read_bytes() for f in (self.folder / ".sgstudio").glob("runs.sqlite*"))

    def shut(self):
        self.live.shut()
        self.again.shut()
