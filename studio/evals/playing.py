"""Takes one case through its inputs, answers and edits."""

from __future__ import annotations

import contextlib
import time
from dataclasses import replace
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import START, path_text
from studio.core.secrets import HIDDEN, nameless
from studio.debugger.backends.local.runners import Lease
from studio.debugger.intent import Intent
from studio.debugger.replay.script import Script
from studio.debugger.threads.history import History
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Branch
from studio.debugger.threads.thread import Thread
from studio.evals.cases import Case
from studio.evals.edits import INPUT, CaseEdit
from studio.evals.effects import refusal
from studio.protocol.events import RunEnded
from studio.protocol.graphs import GraphInfo
from studio.protocol.pins import merged
from studio.protocol.requests import Breakpoint, Consent, Options, Start


class Play:
    """One run of a case. If its runner dies, it goes on in another from its last checkpoint."""

    def __init__(self, case: Case, thread: Thread, history: History, options: Options) -> None:
        self.thread = thread
        self.consent: Consent | None = None
        paths = (len(each.value) for each in case.expect if each.kind == "path")
        self.options = replace(
            options,
            context=_filled(case.context, options.context),
            config=_filled(case.config, options.config),
            # What the user took off a thread stays on a case.
            pins=merged(case.pins, merged(options.pins)),
            # A run that was taken past the step limit and then saved is no runaway loop.
            max_steps=max([options.max_steps, *(length + 1 for length in paths)]),
        )
        self.seconds = 0.0
        self._history = history
        self._script = Script(case.turns())
        self._edits, self._had_store = case.state_edits, case.had_store
        self._expects_status = any(each.kind == "status" for each in case.expect)
        self._forks: dict[int, str] = {}
        """By the number of an edit, the branch that began with it."""
        self._intent = self._script.next(None, None)

    async def finish(self, lease: Lease) -> None:
        assert lease.info
        thread, began = self.thread, time.perf_counter()
        self._recover()
        try:
            while self._intent:
                intent = replace(self._intent, input=_as_input(self._intent.input, lease.info))
                start = self._plan(intent)
                start.version, start.unattended = lease.version.hash, True
                start.consent = self.consent
                ended = await lease.runner.call(start)
                self._history.catch_up(thread)
                if ended.unallowed:
                    raise refusal([ended.unallowed])
                branch = thread.branches[-1]
                branch.ended = ended
                self._intent = self._next(branch, ended)
        finally:
            self.seconds += time.perf_counter() - began

    def _plan(self, intent: Intent) -> Start:
        """The run stops after each node that an edit may follow, so nothing runs unedited."""
        branch = next(reversed(self.thread.branches), None)
        due = self._due(branch)
        stops = {edit.after for edit in due.values()}
        points = [Breakpoint("after", (*p[:-1], START) if p[-1] == INPUT else p) for p in stops]
        start = intent.plan(self.thread, branch, self.options, points)
        start.position.had_store = self._had_store
        if start.fork and intent.edits:
            number = next(n for n, edit in due.items() if edit.changes is intent.edits)
            self._forks[number] = start.fork.branch
        return start

    def _due(self, branch: Branch | None) -> dict[int, CaseEdit]:
        """An edit is due again if a fork for another one has left it behind."""
        lineage = {part.id for part, _ in branch.lineage()} if branch else set()
        return {n: edit for n, edit in enumerate(self._edits) if self._forks.get(n) not in lineage}

    def _next(self, branch: Branch, ended: RunEnded) -> Intent | None:
        due = list(self._due(branch).values())
        reached = [(step, edit) for edit in due if (step := edit.step_in(self.thread, branch))]
        if reached:
            step, edit = min(reached, key=lambda found: found[0].made.index)
            return Intent(
                "fork", "pause", step=step, edits=edit.changes, keep_routes=edit.keep_routes
            )
        if self._edits and ended.reason in ("step", "breakpoint"):
            return Intent("resume", "continue")
        intent = self._script.next(Moment.at(branch), ended)
        would_pass = ended.status == "done" or (self._expects_status and not ended.reason)
        if due and intent is None and would_pass:
            raise StudioError(
                ErrorCode.REQUEST,
                "The run no longer comes to the step after “{node}” that this case edits.",
                node=path_text(due[0].after),
            )
        return intent

    def _recover(self) -> None:
        """Read what a runner that died had saved. Only what it never took is given again."""
        if not (self.seconds and self._intent):
            return
        thread = self.thread
        events, steps = len(thread.events), len(thread.steps)
        self._history.catch_up(thread)
        is_input = self._intent.kind == "input"
        if len(thread.steps) > steps if is_input else len(thread.events) > events:
            self._intent = Intent("resume", "continue")


def _as_input(given: Any, info: GraphInfo) -> Any:
    """A bare text as the graph takes it."""
    keys = info.input_schema.get("properties")
    if not (isinstance(given, str) and keys):
        return given
    chats = [key for key, schema in keys.items() if schema.get("format") == "messages"]
    if len(chats) == 1:
        return {chats[0]: [{"role": "user", "content": given}]}
    texts = [key for key, schema in keys.items() if schema.get("type") == "string"]
    with contextlib.suppress(ValueError):
        (key,) = ["input"] if "input" in texts else texts
        return {key: given}
    raise StudioError(
        ErrorCode.REQUEST,
        "Say which key the input is for, as in input.KEY. The keys are: {keys}.",
        keys=", ".join(keys),
    )


def _filled(own: dict[str, Any] | None, given: dict[str, Any] | None) -> dict[str, Any] | None:
    """A case's own values, except that those which were hidden come from the run's options."""
    if not (own and given):
        return own or given
    hidden = (name for name, value in own.items() if HIDDEN in nameless(repr(value)))
    return own | {name: given[name] for name in hidden if name in given}
