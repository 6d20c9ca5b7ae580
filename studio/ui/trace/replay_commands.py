"""The commands that record, replay and limit runs, and the messages about a replay."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox

from studio.core.errors import StudioError
from studio.core.text import Text, sentences
from studio.debugger.replay.differences import Divergence, divergence, lacking_tool
from studio.debugger.replay.recording import Recording
from studio.debugger.replay.replayer import Replayer, replayed_by, stay_in_replay
from studio.debugger.run_rules import RunRules
from studio.protocol.events import Event, RunEnded, RunStarted
from studio.ui.kit.commands import Command
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.rows import Caption, Pair, Row
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.preferences import remember
from studio.ui.kit.widgets import button, label
from studio.ui.run.commands import RunCommands
from studio.ui.run.view import RunView
from studio.ui.trace.pins import Pins
from studio.ui.values.messages import text_card
from studio.ui.workspace.shell import Shell

_NOTICE = "replay"


class ReplayCommands(QObject):
    def __init__(
        self, shell: Shell, rules: RunRules, view: RunView, runs: RunCommands, pins: Pins
    ) -> None:
        super().__init__(shell)
        session = rules.session
        self._shell, self._session, self._view, self._runs = shell, session, view, runs
        self._replayer: Replayer | None = None
        self._driving, self._pins = False, pins
        self._sign = label("", "caution")
        self._sign.hide()
        shell.status_left.addWidget(self._sign)
        view.changed.connect(self._show_sign)
        pins.changed.connect(self._show_sign)
        view.heard.connect(self._on_events)
        view.thread_opened.connect(self._thread_opened)
        shell.commands.add(
            Command(
                "run.replay",
                tr("Replay on the recorded replies"),
                self.replay,
                "test/replay",
                "Ctrl+R",
                "rewind",
                enabled=lambda: rules.can_use_branch,
            ),
            Command(
                "run.live",
                tr("Go on live"),
                self.go_live,
                "test/replay",
                enabled=lambda: session.thread.replaying is not None and rules.can_start,
            ),
            Command(
                "run.record",
                tr("Record replies"),
                self._toggle_recording,
                "test/replay",
                checked=lambda: session.options.record,
            ),
            Command(
                "run.budget", tr("Budget…"), self._edit_budget, "run/setup", icon="currency-dollar"
            ),
        )

    async def replay(self) -> None:
        view, session = self._view, self._session
        assert view.branch
        # A replay that stopped short has only part of the recording.
        recording = replayed_by(session.thread) or Recording(session.thread, view.branch)
        if not recording.is_recorded:
            said = tr("This run was not recorded. Turn on Test > Record replies, and run it again.")
            self._shell.notify(said, "warning", key=_NOTICE)
            return
        replayer = self._replayer = Replayer(session, recording)

        async def begin() -> None:
            # The recording keeps the replies once it has read them, which would stall the window.
            await asyncio.to_thread(recording.rest, recording.thread, None)
            await replayer.start()

        await self._runs.start(lambda fixes: self._drive(begin))

    async def go_live(self) -> None:
        replayer, session = self._current(), self._session
        session.thread.replaying, self._replayer = None, None
        await self._runs.start(
            lambda fixes: replayer.go_live() if replayer else session.go(repairs=fixes)
        )

    def _show_sign(self) -> None:
        is_live = any(pin.kind == "live" for pin in self._pins.shown)
        self._sign.setText(tr("Replay: partly live") if is_live else tr("Replay: no real calls"))
        self._sign.setVisible(self._session.thread.replaying is not None)

    async def _answer(self, tool: str) -> None:
        await (self._runs.proceed() if await self._pins.ask_tool(tool) else self._report())

    def _current(self) -> Replayer | None:
        replayer = self._replayer
        return replayer if replayer and replayer.thread is self._session.thread else None

    async def _drive(self, work: Callable[[], Awaitable[None]]) -> None:
        self._driving = True
        try:
            await work()
        finally:
            self._driving = False
        await self._report()

    def _on_events(self, events: list[Event]) -> None:
        for event in events:
            if isinstance(event, RunStarted):
                self._shell.notices.dismiss(_NOTICE)
            elif (
                isinstance(event, RunEnded) and not self._driving and self._session.thread.replaying
            ):
                self._shell.spawn(self._carry_on())

    async def _carry_on(self) -> None:
        """The user has moved a paused replay on, and it has come to rest."""
        session = self._session
        if replayer := self._current():
            await self._runs.attempt(lambda: self._drive(replayer.carry_on))
        elif session.ended and session.ended.status == "done":
            session.thread.replaying = None
        else:
            await self._report()

    def _thread_opened(self) -> None:
        self._shell.notices.dismiss(_NOTICE)
        if not self._driving:
            try:
                stay_in_replay(self._session)
            except StudioError:
                said = tr("This replay’s recording is gone, so going on makes real calls.")
                self._shell.notify(said, "warning", key=_NOTICE)

    async def _report(self) -> None:
        shell, session, replayer = self._shell, self._session, self._current()
        recording, ended = replayed_by(session.thread), session.ended
        self._view.refresh()
        shell.commands.refresh()
        if recording and ended and (differs := divergence(session.thread, recording)):
            choices: list[tuple[str, Callable[[], object]]] = []
            if differs.changes:
                choices.append((tr("Show the difference"), partial(self._show, differs)))
            if tool := lacking_tool(session.thread):
                choices.append((tr("Answer…"), partial(self._answer, tool)))
            choices.append((tr("Go on live"), self.go_live))  # The difference's dialog has it too.
            said = sentences(Text("The replay stopped."), differs.message)
            shell.notify(said, "warning", choices[:2], _NOTICE)
        elif replayer and ended and (ended.status != "paused" or ended.reason == "static"):
            # The recording has nothing more to give. After any other pause the replay goes on.
            if ended.status == "done":
                self._replayer = None
            verdict = await asyncio.to_thread(replayer.verdict)  # It may read two whole states.
            if session.ended is ended:
                said = verdict.text()
                shell.notify(said, "success" if verdict.is_good else "warning", key=_NOTICE)

    async def _show(self, differs: Divergence) -> None:
        title = tr("Where the replay differs")
        dialog = Dialog(self._shell, title, translated(differs.message), 820)
        rows: list[Row] = []
        for change in differs.changes[:50]:
            long = max(len(change.recorded), len(change.now)) > 1500
            old, new = change.excerpts() if long else (change.recorded, change.now)
            sides = text_card(tr("Recorded"), "danger", old), text_card(tr("Now"), "success", new)
            rows += [Caption(translated(change.place).upper()), Pair(*sides)]
        feed = Feed(tr("Differences"), 0)
        feed.show_rows(rows)
        feed.fit(780, self._shell.height() - 300)
        dialog.body.addWidget(feed, 1)
        dialog.buttons.addWidget(button(tr("Close"), dialog.reject, "primary"))
        dialog.buttons.insertWidget(1, button(tr("Go on live"), dialog.accept))
        await (self.go_live() if await answered(dialog) else self._report())

    def _toggle_recording(self) -> None:
        options = self._session.options = replace(
            self._session.options, record=not self._session.options.record
        )
        remember("record", options.record)

    async def _edit_budget(self) -> None:
        session = self._session
        about = tr(
            "A run that has spent this much pauses before its next node. Cases share one budget."
        )
        dialog = FormDialog(self._shell, tr("Budget"), about, 420)
        tokens = QSpinBox(maximum=10**9, singleStep=1000)
        cost = QDoubleSpinBox(decimals=4, maximum=10**6, singleStep=0.05)
        tokens.setValue(session.options.max_tokens)
        cost.setValue(session.options.max_cost)
        for title, box in ((tr("Tokens"), tokens), (tr("Cost in US dollars"), cost)):
            box.setAccessibleName(title)
            box.setSpecialValueText(tr("No limit"))
            dialog.form.addWidget(titled(title, box))

        async def apply() -> bool:
            await session.set_budget(tokens.value(), cost.value())
            return True

        dialog.offer(tr("Apply"), apply)
        await answered(dialog)
