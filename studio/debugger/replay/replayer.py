"""Runs the current graph on a recording, and says whether it came to the same."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.secrets import Secrets, map_text
from studio.core.text import Text, sentences
from studio.debugger.replay.differences import Divergence, divergence, missing_edits
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.script import Script
from studio.debugger.session import Session
from studio.debugger.threads.run_file import read_thread
from studio.debugger.threads.thread import WHOLE_STATE, Thread
from studio.debugger.threads.values import Value, is_message
from studio.protocol.calls import RecordingBegan
from studio.protocol.requests import Pace
from studio.target import RUN_SUFFIX

_MADE_ID = re.compile(r"lc_(run--)?[0-9a-f-]{36}(-\d+)?")
"""LangChain gives each message that a prompt or a model makes a random id."""
_RANDOM_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}")
"""LangGraph gives one to any other. A replay cannot restore it if the message is edited later."""


@dataclass(frozen=True)
class Verdict:
    """How a replay that has come to its end compares with its recording."""

    keys: list[str]
    """The state keys that it left with other values."""
    unused: int
    """How many recorded calls it did not make."""
    ends_alike: bool
    waits: bool
    """It has stopped at a question, to which the recording has no answer."""
    is_varied: bool = False
    """It has other pins than the recorded run, and so is not meant to be identical."""
    cause: str = ""
    """Why those keys may differ although the code does not."""

    @property
    def is_good(self) -> bool:
        return self.ends_alike if self.is_varied else self.identical

    @property
    def identical(self) -> bool:
        return self.ends_alike and not (self.keys or self.unused)

    def text(self) -> str:
        if self.identical:
            return Text("Replayed. The state is identical to the recorded one.")
        keys = ", ".join(self.keys)
        return sentences(
            Text("Replayed with those pins.")
            if self.is_varied
            else Text("Replayed, but not identically."),
            keys and Text("The state differs from the recorded one in: {keys}.", keys=keys),
            self.cause,
            Text("Recorded calls not made: {n}.", n=self.unused) if self.unused else "",
            "" if self.ends_alike else Text("The recorded run ended in another way."),
            Text("The recording has no answer to this question.") if self.waits else "",
        )


class Replayer:
    """Gives the session's thread the recording's inputs and answers as the run asks for them."""

    def __init__(self, session: Session, recording: Recording) -> None:
        if not recording.is_recorded:
            raise StudioError(
                ErrorCode.REQUEST,
                "The thread {thread} was not recorded. Run it with recording on (--record), "
                "and replay that.",
                thread=recording.thread.id,
            )
        self.session, self.recording = session, recording
        self.thread: Thread | None = None
        edited = recording.edit is not None
        self._script = Script(recording.turns_after_edit if edited else recording.turns, edited)

    async def start(self, pace: Pace = "continue") -> None:
        """Replay in a new thread, or as a branch from the step whose state was edited."""
        session, edit = self.session, self.recording.edit
        self.recording.require_options(session.options)
        if not edit:
            self.recording.require_whole()
        if edit and self.recording.source.endswith(RUN_SUFFIX):
            raise StudioError(
                ErrorCode.REQUEST,
                "The state was edited in this run, so only its own thread replays it.",
            )
        options = session.options  # Opening a thread brings back the context that it last had.
        await session.open_thread(self.recording.thread.id if edit else None)
        session.options = options
        thread = self.thread = session.thread
        thread.name = thread.name or f"Replay: {self.recording.thread.name}".strip(": ")
        thread.replaying = self.recording
        if edit:
            await session.fork(thread.steps[edit.id], pace=pace)
        elif intent := self._script.next(None, None):
            await session.run(intent.input, pace)
        if pace == "continue":
            await self.carry_on()

    async def carry_on(self) -> None:
        """Go on for as long as the recording has what the run waits for."""
        session = self.session
        while session.thread is self.thread and not session.live:
            if (intent := self._script.next(session.moment, session.ended)) is None:
                if session.ended and session.ended.status == "done":
                    session.thread.replaying = None  # What it is given from now on is new.
                return
            if intent.kind == "input":
                await session.run(intent.input)
            else:
                await session.go(answers=intent.answers)

    async def go_live(self) -> None:
        """Run the node that differed again, and all after it, with real calls."""
        self.session.thread.replaying = None
        await self.session.go()
        await self.carry_on()

    def divergence(self) -> Divergence | None:
        return divergence(self.session.thread, self.recording)

    def differing_keys(self) -> list[str]:
        """The state keys that the replay left with other values than the recorded run."""
        moment, threads = self.session.moment, (self.recording.thread, self.session.thread)
        ends = (self.recording.end, moment.root if moment else None)
        old, new = (
            thread.values(end.state if end else {})
            for thread, end in zip(threads, ends, strict=True)
        )
        secrets = self.session.history.secrets()
        keys = [key for key in {**old, **new} if not _alike(old.get(key), new.get(key), secrets)]
        return ["output" if key in WHOLE_STATE else key for key in keys]

    def unused(self) -> int:
        """Memory is left out, and so are threads that belong to no node, such as telemetry."""
        branch = self.session.branch
        made = Recording(self.session.thread, branch).calls if branch else []
        recorded = (c for c in self.recording.calls if c.path and c.event.kind != "memory")
        left = Counter(c.event.digest for c in recorded) - Counter(c.event.digest for c in made)
        return left.total()

    def verdict(self) -> Verdict:
        old, new = self.recording.branch.ended, self.session.ended
        cut_short = old is None or old.status == "paused"
        alike = cut_short or bool(old and new and old.status == new.status)
        waits = bool(new and new.status == "waiting")
        run = self.session.branch and self.session.branch.run
        varied = bool(run and list(run.pins) != self.recording.pins)
        diverged, keys = self.divergence(), self.differing_keys()
        cause = missing_edits(self.session.thread, self.recording) if keys and not diverged else ""
        return Verdict(keys, self.unused(), alike and not diverged, waits, varied, cause)


def recording_in(file: Path) -> Recording:
    """The recording in a run that was saved as a file."""
    recording = Recording(*read_thread(file))
    if not recording.is_recorded:
        raise StudioError(ErrorCode.REQUEST, "The run in {file} was not recorded.", file=file)
    recording.source = str(file.resolve())
    return recording


def stay_in_replay(session: Session) -> Recording | None:
    """A replay that was paused and opened again goes on as one, unless it found a difference.

    New pins answer that difference, so with them it goes on as a replay too.
    """
    thread, branch, ended = session.thread, session.branch, session.ended
    if branch is None or (ended and ended.status == "done"):
        return None
    if ended and ended.reason == "diverged" and not session.options.pins:
        return None
    began = next((e for e in reversed(thread.events) if isinstance(e, RecordingBegan)), None)
    if began and began.replay.endswith(RUN_SUFFIX):
        thread.replaying = recording_in(Path(began.replay))
    elif began and began.replay:
        name, _, number = began.replay.rpartition("#")
        recorded = session.history.load(name)
        thread.replaying = Recording(recorded, recorded.branches[int(number) - 1])
    return replayed_by(thread)


def replayed_by(thread: Thread) -> Recording | None:
    """The recording that a thread is replaying. The thread itself knows only what a run needs."""
    return thread.replaying if isinstance(thread.replaying, Recording) else None


def _alike(old: Value | None, new: Value | None, secrets: Secrets) -> bool:
    """Values that are stored alike need not be read."""
    return old == new or bool(old and new and secrets.alike(*map(_without_ids, (old, new))))


def _without_ids(value: Value) -> Any:
    plain = map_text(value.plain(), lambda text: "" if _MADE_ID.fullmatch(text) else text)
    for message in filter(is_message, plain) if isinstance(plain, list) else ():
        if _RANDOM_ID.fullmatch(str(message.get("id"))):
            message["id"] = ""
    return plain
