"""A run as the terminal shows it: line by line for people, or as one JSON value."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from typing import Any

from studio.cli.pauses.frames import frames_data, locals_lines, own_frames, stack_lines
from studio.cli.questions import question_data, question_lines
from studio.cli.states.view import StateView, next_calls, next_line
from studio.cli.text import brief, command_line, seconds
from studio.core.errors import ErrorCode
from studio.core.paths import START, NodePath, is_middleware, path_text
from studio.core.secrets import Secrets
from studio.debugger.pins import pins_line
from studio.debugger.replay.differences import lacking_tool
from studio.debugger.restarts import repeated
from studio.debugger.session import Session
from studio.debugger.step_names import folded, graph_title, task_title
from studio.debugger.summaries.agent_state import private_keys
from studio.debugger.threads.steps import Step
from studio.protocol import events as e
from studio.protocol.loading import LoadReport
from studio.protocol.packing import to_json
from studio.protocol.pins import Pin
from studio.protocol.requests import Trial

_GLYPHS = {"done": "✓", "cached": "✓", "failed": "✗", "waiting": "?"}
_PAUSES = {
    "step": "Paused after a step",
    "breakpoint": "Paused at a breakpoint",
    "static": "Paused by the graph's own interrupt",
    "limit": "Paused at the step limit",
    "stopped": "Stopped",
    "diverged": "The replay stopped at that difference, and resuming it makes real calls",
}


class Report:
    def __init__(self, session: Session, as_json: bool, view: StateView) -> None:
        self.target_words: list[str] = []
        """What a later command needs to come to the same graph."""
        self.names_commands = True
        """Whether its reader goes on with commands, and not with the tools of a live session."""
        self._view, self._since = view, 0
        self.more: dict[str, Any] = {}
        """What a command adds to its JSON."""
        self.verdict: list[str] = []
        """It follows the state, since a long output is read from its end."""
        self._session = session
        self._as_json = as_json
        self._notices: list[e.Notice] = []
        self._tool_errors: list[e.ToolError] = []
        self._pins: Sequence[Pin] = ()
        self._mid_line, self._held = False, ""
        self._known_secrets: Secrets | None = None

    def begin(self) -> None:
        """Changes count from here."""
        self._since = len(self._session.thread.events)

    def fork_command(self, step: Step) -> str:
        where = ["--thread", self._session.thread.id, "--at", step.id]
        return command_line(["sgstudio", "fork", *self.target_words, *where])

    def events(self, events: list[e.Event]) -> None:
        if any(event.stored for event in events):  # A runner may have stored a secret with them.
            self._known_secrets = None
        for event in events:
            if isinstance(event, e.Printed):
                to_error = event.stderr or self._as_json
                print(event.text, end="", file=sys.stderr if to_error else sys.stdout)
            elif isinstance(event, e.Notice):
                self._notices.append(event)
                where = f" in {path_text(event.path)}" if event.path else ""
                print(f"Warning{where}: {event.message}", file=sys.stderr)
            elif isinstance(event, LoadReport):
                self._loaded(event)
            elif not self._as_json:
                self._progress(event)
            if isinstance(event, e.TaskEnded):
                for handled in event.handled:
                    self._handled(handled, self._session.thread.tasks[event.id].place)
        sys.stdout.flush()

    def _loaded(self, report: LoadReport) -> None:
        for note in report.notes:
            self._notices.append(e.Notice("loading", (), note))
            print(f"Note: {note}", file=sys.stderr)
        if demo := report.demo:
            values = {"input": demo.input, "context": demo.context, "config": demo.config}
            self.more["demo"] = values
            words = ["sgstudio", "run", *self.target_words]
            for name, value in values.items():
                words += [f"--{name}", json.dumps(value, ensure_ascii=False)] if value != {} else []
            print(f"To make that call: {command_line(words)}", file=sys.stderr)

    def _handled(self, error: e.ToolError, place: NodePath) -> None:
        self._tool_errors.append(error)
        sys.stdout.flush()
        where, failure = path_text(place), error.failure
        print(f"Handled in {where}: {error.tool} failed: {failure.message}", file=sys.stderr)
        for line in stack_lines(self._own_frames(failure), self._session.program):
            print(line, file=sys.stderr)

    def result(self, paused: e.Paused | None = None) -> int:
        """`paused` is the pause at which the run was let go, or in which it is still held."""
        session = self._session
        ended = e.RunEnded("paused", paused.reason) if paused and session.live else session.ended
        assert ended
        detail, frames = (paused.detail, paused.frames) if paused else ("", [])
        if self._as_json:
            data = self._data(ended) | ({"detail": detail} if detail else {})
            if frames:
                data["frames"] = frames_data(frames, self._session.program)
            print(to_json(data | self.more))
        else:
            self._summary(ended, detail, frames)
        return int(ended.error is not None)

    def say(self, *lines: str) -> None:
        if not self._as_json:
            self._line("\n".join(lines))

    def not_started(self, code: ErrorCode, failure: e.Failure) -> int:
        """The code did not compile or load, so nothing was saved."""
        if self._as_json:
            blank: dict[str, Any] = {"thread": None, "checkpoint": None, "values": {}}
            blank |= {"next": [], "interrupts": []}
            error = {"code": code.value, **self._failure_data(failure)}
            print(to_json({"status": "error", **blank, "error": error}))
        else:
            self._failure(failure)
        return 1

    def trial(self, trial: Trial) -> int:
        routes = [target for _, target in trial.routes]
        if self._as_json:
            error = self._failure_data(trial.error) if trial.error else None
            data = {"writes": trial.writes, "next": routes, "interrupts": trial.questions}
            print(to_json({**data, "error": error}))
        elif trial.error:
            self._failure(trial.error)
        else:
            writes, questions = self._hidden([trial.writes, trial.questions])
            lines = [f"{key} = {brief(value)}" for key, value in writes.items()]
            lines += [f"It asks: {brief(question)}" for question in questions]
            print(
                "\n".join([*lines, f"Next: {', '.join(routes) or 'nothing'}. Nothing was saved."])
            )
        return int(trial.error is not None)

    def _data(self, ended: e.RunEnded) -> dict[str, Any]:
        session, moment = self._session, self._session.moment
        assert moment and session.info
        data = {
            "status": ended.status,
            "thread": session.thread.id,
            "checkpoint": moment.step.id if moment.step else None,
            **self._view.data(session.thread, moment.root, self._since),
            "next": list(map(path_text, moment.next)),
            "interrupts": [question_data(question) for question in moment.questions],
            "error": self._failure_data(ended.error) if ended.error else None,
            "warnings": [
                {"code": n.code, "node": path_text(n.path) or None, "message": n.message}
                for n in self._notices
            ],
        }
        if self._tool_errors:
            data["handled_errors"] = [
                {"tool": each.tool, **self._failure_data(each.failure)}
                for each in self._tool_errors
            ]
        if pins := moment.branch.run and moment.branch.run.pins:
            data["pins"] = [vars(pin) for pin in pins]
        if ended.status == "paused":
            data["reason"] = ended.reason
            if repeats := repeated(session.thread, moment):
                data["repeats"] = repeats
            if calls := next_calls(session.thread, moment):
                data["next_calls"] = calls
        outputs = session.info.output_keys
        if self._view.is_whole and len(outputs) < len(session.info.keys):
            data["output"] = {key: data["values"][key] for key in outputs if key in data["values"]}
        return data

    def _progress(self, event: e.Event) -> None:
        tasks = self._session.thread.tasks
        if isinstance(event, e.RunStarted) and event.pins and event.pins != self._pins:
            self._pins = event.pins
            self._line(pins_line(event.pins))
        elif isinstance(event, e.Tokens) and event.text and not self._view.changes:
            self._stream(event.text)
        elif isinstance(event, e.Tokens) and event.done:
            self._end_stream()
        elif isinstance(event, e.Retried):
            self._line(
                f"↻ {path_text(tasks[event.task].place)}  attempt {event.attempt}: {event.message}"
            )
        elif isinstance(event, e.TaskEnded) and event.status in _GLYPHS:
            task = tasks[event.id]
            if task.path[-1] != START and not self._is_folded(task.path[-1], event):
                timed = seconds(event.seconds) if event.seconds else ""  # A server gives no times.
                took = "cached" if event.status == "cached" else timed
                labels = [label for label, _ in event.routes if label]
                labels = labels if self._session.options.shows_middleware else folded(labels)
                routes = "".join(f"  → {label}" for label in labels)
                did = f" ({self._hidden(task_title(task))})" if task.uses or task.item else ""
                took = "pinned" if task.pinned else took
                self._line(f"{_GLYPHS[event.status]} {path_text(task.place)}{did}  {took}{routes}")

    def _is_folded(self, node: str, ended: e.TaskEnded) -> bool:
        """Whether it is a middleware's node that wrote only keys of its own."""
        info = self._session.info
        if self._session.options.shows_middleware or not is_middleware(node):
            return False
        private = private_keys(info) if info else set()
        jumped = "jump_to" in ended.writes
        return ended.status == "done" and not jumped and ended.writes.keys() <= private

    def _line(self, text: str) -> None:
        self._end_stream()
        print(text)

    def _stream(self, piece: str) -> None:
        """The end of the text is held back while it may turn out to be a key."""
        text = self._held + piece
        words = self._secrets.settled(text)
        print(self._secrets.hide(words), end="")
        self._mid_line, self._held = True, text[len(words) :]

    def _end_stream(self) -> None:
        if self._mid_line:
            print(self._hidden(self._held))
        self._mid_line, self._held = False, ""

    @property
    def _secrets(self) -> Secrets:
        if self._known_secrets is None:
            self._known_secrets = self._session.history.secrets()
        return self._known_secrets

    def _hidden(self, value: Any) -> Any:
        """Lines for people end up in logs. The JSON is the run's result, and stays as it is."""
        return self._secrets.hide_found(value)

    def _summary(self, ended: e.RunEnded, detail: str, frames: list[e.Frame]) -> None:
        thread, moment = self._session.thread, self._session.moment
        assert moment
        self._line("")
        for line in self._view.lines(thread, moment.root, self._since):
            print(line)
        inner = moment.step if self._view.changes and moment.step is not moment.root else None
        if inner and (lines := list(self._view.lines(thread, inner, self._since))):
            print(f"Inside {self._hidden(graph_title(inner))}:", *lines, sep="\n  ")
        again = command_line(["sgstudio", "resume", *self.target_words, "--thread", thread.id])
        again = again if self.names_commands else "resume"
        print("", *self.verdict, sep="\n")
        if ended.error:
            self._failure(ended.error)
        for line in (*stack_lines(frames, self._session.program), *locals_lines(frames)):
            print(line)
        for line in question_lines(moment, again, self._hidden):
            print(line)
        if ended.status == "done":
            print(f"Done. Thread {thread.id}.")
        elif ended.status == "paused":
            upcoming = next_line(
                thread, list(map(path_text, moment.next)), next_calls(thread, moment)
            )
            print(f"{detail or _PAUSES[ended.reason]}. {upcoming}.")
            if self._session.live:
                print(f"The run is held. Thread {thread.id}.")
                return
            if repeats := repeated(thread, moment):
                print(repeats)
            print(f"  Go on with: {again}{' --restart-node' if repeats else ''}")
            if ended.reason == "diverged" and (tool := lacking_tool(thread)):
                print(f"  To stay in the replay, add --pin {tool}=JSON or --pin-live {tool}.")
        elif ended.status == "error" and not (ended.error and ended.error.is_final):
            print(f"  After a fix, go on with: {again}")

    def _failure(self, failure: e.Failure) -> None:
        sys.stdout.flush()
        where = f" in {path_text(failure.path)}" if failure.path else ""
        print(f"Error{where}: {failure.message}", file=sys.stderr)
        frames = self._own_frames(failure)
        for line in (*stack_lines(frames, self._session.program), *locals_lines(frames)):
            print(line, file=sys.stderr)

    def _failure_data(self, failure: e.Failure) -> dict[str, Any]:
        frames = frames_data(self._own_frames(failure), self._session.program)
        node = path_text(failure.path) or None
        return {"node": node, "message": failure.message, "frames": frames}

    def _own_frames(self, failure: e.Failure) -> list[e.Frame]:
        return own_frames(failure.frames, self._session.program)
