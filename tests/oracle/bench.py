"""Runs a subject under plain Python or under the debugger, and gathers what can be observed."""

import contextlib
import itertools
import json
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import psutil

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer
from studio.model.project_file import read_project
from studio.protocol.requests import Options
from tests.projects.test_examples import copied
from tests.support.debugger import Debugger
from tests.support.graphs import export_source, kinds
from tests.support.interpreter import RUNNER_PYTHON
from tests.support.model_server import ModelServer, Reply

HERE = Path(__file__).parent


@dataclass
class Observed:
    error: str | None
    state: str
    """The last state, with its types."""
    nodes: Counter
    """Each start of a node, with what it was given."""
    requests: Counter
    effects: Counter


def respond(body):
    """The reply depends on the request alone, so that any run can be repeated."""
    messages = (body or {}).get("messages") or [{}]
    if body and body.get("tools") and messages[-1]["role"] == "user":
        return Reply(tool="add", arguments={"a": 1, "b": 2}, more_calls=[("pay", {"amount": 5})])
    return f"You sent {len(messages)} messages."


class Bench:
    """One plain process and two runners serve every subject, which is loaded anew for each run."""

    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(HERE.parent / "programs", folder, dirs_exist_ok=True)
        self._open = contextlib.ExitStack()
        self.server = self._open.enter_context(ModelServer(respond))
        command, pipe = [RUNNER_PYTHON or sys.executable, HERE / "plain_python.py"], subprocess.PIPE
        self._plain = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=folder)
        self.live, self.replaying = (
            Debugger(f"{folder / 'probe.py'}:make", RUNNER_PYTHON) for _ in range(2)
        )
        self._loads = itertools.count()

    def close(self):
        for child in psutil.Process(self._plain.pid).children(recursive=True):
            child.kill()
        self._plain.communicate()
        self.live.shut()
        self.replaying.shut()
        self._open.close()

    def plain(self, subject):
        how = {"streamed": subject.is_example, "sync": subject.is_sync}
        for saved in (subject.saved, "async" if "without_check" in subject.name else "sync"):
            self.forget()
            run = {"config": self._config(subject), "moves": subject.moves, "saved": saved}
            print(json.dumps(run | how), file=self._plain.stdin)
            self._plain.stdin.flush()
            error, printed = json.loads(self._plain.stdout.readline())
            if error != "needs a checkpointer":
                break
        return self._observed(error, printed)

    def begin(self, subject, **options):
        self.live.fresh()
        config = self._config(subject)
        self.live.session.options = Options(
            config=config, live_tokens=subject.is_example, **options
        )
        self.forget()
        return Play(self.live, subject.moves)

    def replay(self, subject):
        debugger = self.replaying
        debugger.session.options = Options(config=self._config(subject))
        thread = debugger.history.load(self.live.thread.id)
        replayer = Replayer(debugger.session, Recording(thread, thread.branches[0]))
        self.forget()
        debugger.loop.run_until_complete(replayer.start())
        return replayer

    def forget(self):
        for name in ("probe.log", "effects", "bodies"):
            (self.folder / name).write_text("")
        for log in (self.server.requests, self.live.events, self.replaying.events):
            log.clear()

    def observed(self, debugger=None):
        debugger = debugger or self.live
        error = debugger.ended.error
        return self._observed(error and error.message.partition(":")[0], debugger.printed)

    def _config(self, subject):
        file = self.folder / subject.file
        if subject.is_example and not file.exists():
            project = read_project(copied(subject.name, self.folder) / "graph.toml")
            file.write_text(export_source(project, kinds()), "utf-8")
        found = {"file": str(file), "entry": subject.entry, "url": self.server.url}
        return {
            "values": subject.seed,
            **subject.config,
            **found,
            "load": next(self._loads),
        }

    def _observed(self, error, printed):
        log, *effects = (
            (self.folder / name).read_text().splitlines()
            for name in ("probe.log", "effects", "bodies")
        )
        lines = [tuple(json.loads(line)) for line in log]
        ends = [value for node, value in lines if not node]
        done = itertools.chain(printed.split(), *effects)
        return Observed(
            error=error,
            state=ends[-1] if ends and not error else "",
            nodes=Counter(line for line in lines if line[0]),
            requests=Counter(map(_on_the_wire, self.server.requests)),
            effects=Counter(effect for effect in done if not effect.startswith("pids")),
        )


def _on_the_wire(request):
    return json.dumps([request.method, request.path, request.headers, request.body], sort_keys=True)


class Play:
    """Gives a debugged run its inputs and answers, as `plain_python.py` gives them."""

    def __init__(self, debugger, moves):
        self.debugger, self.moves = debugger, moves
        self.made = []
        """For each move so far, how many events the thread had before it."""
        self.pauses = 0
        self.restarted = False
        """The debugger said that a node would start again, and was told to go on."""

    def finish(self, pace="continue", at_pause=lambda: None):
        debugger = self.debugger
        for _ in range(500):
            at_rest = debugger.status if self.made else "done"
            move = next(iter(self.moves[len(self.made) :]), {})
            if at_rest == "error" or (at_rest == "done" and not move):
                return
            if at_rest == "done" or (at_rest == "waiting" and "answer" in move):
                self.made.append(len(debugger.thread.events))
            if at_rest == "done":
                debugger.run(move["input"], pace)
            else:
                self._go(pace, self._answers(move) if at_rest == "waiting" else {})
            self.pauses += bool(debugger.paused)
            at_pause()
        raise AssertionError("the run never ended")

    def fork(self, step):
        fork = Play(self.debugger, self.moves)
        fork.made = [before for before in self.made if before <= step.index]
        self.debugger.fork(step)
        fork.finish()

    def _answers(self, move):
        questions = self.debugger.moment.questions
        if "answer" in move:
            return {questions[0].id: move["answer"]}
        return {question.id: f"<{question.value}>" for question in questions}

    def _go(self, pace, answers):
        try:
            self.debugger.go(pace, answers=answers)
        except StudioError as error:
            if error.code != ErrorCode.RESTART_NODE:
                raise
            self.restarted = self.debugger.session.may_restart_node = True
            self.debugger.go(pace, answers=answers)
