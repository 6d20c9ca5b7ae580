"""Carries out the moves that `RunRules` decides on, asking the user what must be settled first."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import NodePath
from studio.debugger.repeats import execution_of
from studio.debugger.run_rules import RunAction, RunRules
from studio.debugger.threads.steps import NOW, Step, TaskRun
from studio.model.places import place_that_ran
from studio.protocol.events import Event, RunStarted
from studio.protocol.graphs import GraphInfo
from studio.protocol.requests import LineStep, Pace, StateEdit
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.keyboard import keyboard
from studio.ui.kit.notices import banner
from studio.ui.run.consent import ask_trust
from studio.ui.run.fork_questions import choose_repairs, may_remake, may_repeat
from studio.ui.run.input_dialog import InputDialog
from studio.ui.run.options_form import ask_options
from studio.ui.run.view import RunView
from studio.ui.workspace.project_settings import with_remembered
from studio.ui.workspace.shell import Shell

T = TypeVar("T")
Repairs = Mapping[str, str] | None
Retry = Callable[[], object]
"""Repeats a command. It may return a coroutine, which is then spawned."""


class RunCommands:
    """A command that starts a run returns whether it began, as soon as that is known."""

    def __init__(self, shell: Shell, rules: RunRules, view: RunView) -> None:
        self._shell, self._rules, self._view = shell, rules, view

        self._session = rules.session
        self._compiling: set[asyncio.Task[Any]] = set()
        """The commands that wait for the project to compile."""
        self._retry: Retry | None = None
        """Repeats the command that the shown obstacle prevented."""
        self._trusted = False
        shell.workspace.problems_changed.connect(self._dismiss_fixed_problems)

    async def proceed(self, pace: Pace = "continue", until: NodePath | None = None) -> None:
        """Go on from what is shown: from its end, from an earlier step, or from new input."""
        move = self._rules.for_run(pace, until)
        if move.action is RunAction.ASK_INPUT:
            await self.ask_input(move.pace, move.until)
        elif move.action is RunAction.RESUME:
            await self.resume(move.pace, until=move.until)
        elif move.action is RunAction.STEP_LINE:
            await self.step_line(move.pace if move.pace in ("into", "out") else "over")
        elif move.action is RunAction.WAIT_FOR_ANSWER:
            self._shell.notify(tr("The run is waiting for an answer."), key="run")
            self._view.attention_needed.emit()
        elif move.action is RunAction.FORK and move.step:
            # A fork takes no node to stop at, so it pauses first and is then sent there.
            began = await self.fork(move.step, pace="pause" if move.until else move.pace)
            if began and move.until and (live := self._session.live):
                await live.at_rest()
                await self.resume(move.pace, until=move.until)

    async def ask_input(self, pace: Pace = "continue", until: NodePath | None = None) -> None:
        async def submit(given: Any, chosen: Pace, fresh: bool) -> bool:
            self._rules.last_input = [given]
            began = await self.run(given, chosen, until, fresh)
            self._view.come_forward()
            return began or self._view.obstacle is not None

        with keyboard().holding() as typed_ahead:
            info = await self.load(partial(self.ask_input, pace, until))
        if info:
            paces: list[Pace] = ["pause"] if until is None else []
            if pace == "continue":
                paces.append(pace)
            last = self._rules.last_input
            dialog = InputDialog(self._shell, self._session, info, last, paces, submit)
            keyboard().hand_over(typed_ahead, dialog)
            await answered(dialog)

    async def load(self, retry: Retry | None = None) -> GraphInfo | None:
        info = await self.attempt(self._session.load, retry or self.load)
        self._view.refresh()
        return info

    async def attempt(
        self, work: Callable[[], Awaitable[T]], retry: Retry | None = None
    ) -> T | None:
        """Do something that runs the project's code. What prevents it is shown on a card.

        `retry` is called if the user removes the obstacle from that card.
        """
        try:
            return await work() if await self._may_run() else None
        except StudioError as obstacle:
            self._report(obstacle, retry)
            return None

    def retry(self) -> None:
        """Dismiss the obstacle, and go on with the command that it prevented."""
        retry, self._retry = self._retry, None
        self._view.report(None)
        if retry:
            self._shell.call(retry)

    async def run(
        self,
        given: Any,
        pace: Pace = "continue",
        until: NodePath | None = None,
        fresh: bool = False,
    ) -> bool:
        """Raises `StudioError` if the input is wrong, for the form that it came from to say so."""
        if fresh and self._session.thread.events:
            await self._session.open_thread()
        self._session.options = with_remembered(self._session.target, self._session.options)
        self._rules.note_pace(pace)
        return await self.start(lambda fixes: self._session.run(given, pace, until, fixes), True)

    async def run_again(self) -> None:
        move = self._rules.for_run_again()
        if move.action is RunAction.RUN_AGAIN:
            await self.attempt(lambda: self.run(move.input, fresh=True), self.run_again)

    async def resume(
        self, pace: Pace = "continue", task: str = "", until: NodePath | None = None
    ) -> bool:
        self._rules.note_pace(pace)
        return await self.start(
            lambda fixes: self._session.go(pace, task=task, until=until, repairs=fixes)
        )

    async def step_line(self, how: LineStep) -> bool:
        self._rules.note_pace("step")
        return await self.start(lambda fixes: self._session.step_line(how))

    async def answer(self, question: str, value: Any) -> bool:
        pace = self._rules.answer_pace
        return await self.start(
            lambda fixes: self._session.go(pace, answers={question: value}, repairs=fixes)
        )

    async def fork(
        self,
        step: Step,
        edits: Sequence[StateEdit] = (),
        pace: Pace = "continue",
        keep_routes: bool = False,
    ) -> bool:
        """Raises `StudioError` if an edit does not fit its key."""
        self._rules.note_pace(pace)
        return await may_repeat(self._shell, self._session.thread, step) and await self.start(
            lambda fixes: self._session.fork(step, edits, pace, fixes, keep_routes), bool(edits)
        )

    def execution_at(self, card: NodePath) -> TaskRun:
        """If a card's node ran several times, the shown step decides which execution is meant."""
        rules = self._rules
        assert rules.branch
        index = rules.selected.index if rules.selected and rules.in_past else NOW
        ran = (task.place for task in reversed(rules.session.thread.tasks.values()))
        place = place_that_ran(self._shell.workspace.project, card, ran)
        return execution_of(rules.branch, place, index)

    async def step_back(self) -> None:
        session, move = self._session, self._rules.for_step_back()
        if (step := move.step) is None:
            self._shell.notify(tr("Nothing ran before this step."), key="run")
        elif move.action is RunAction.SELECT:
            self._view.select(step)
        elif await may_repeat(self._shell, session.thread, step):
            self._rules.note_pace(move.pace)
            await self.start(
                lambda fixes: (
                    session.fork(step, (), move.pace, fixes) if fixes else session.step_back()
                )
            )

    async def stop(self) -> None:
        if self._rules.cancel_reruns:
            self._rules.cancel_reruns()
            return
        for command in self._compiling:
            command.cancel()
        self._rules.stopped = True
        await self._session.stop()
        self._view.refresh()

    async def open_thread(self, thread_id: str | None = None) -> None:
        self._view.obstacle = None
        await self._shell.working(tr("Opening the thread…"), self._session.open_thread(thread_id))

    async def start(
        self, command: Callable[[Repairs], Awaitable[None]], from_form: bool = False
    ) -> bool:
        """Send a command, and again after each refusal that the user can settle in a dialog."""
        shell, retry = self._shell, partial(self.start, command)
        repairs: dict[str, str] = {}
        while await self.attempt(self._enter_shown_branch, retry) and not self._rules.busy:
            obstacle = await self._until_begun(command(repairs or None))
            if obstacle is None:
                return True
            if mismatches := obstacle.values.get("mismatches"):
                if (chosen := await choose_repairs(shell, mismatches)) is None:
                    break
                repairs |= chosen
            elif obstacle.code == ErrorCode.OPTIONS:
                if not (
                    await self.load(retry) and await ask_options(shell, self._session, obstacle)
                ):
                    break
            elif obstacle.code == ErrorCode.RESTART_NODE:
                self._session.may_restart_node = await _may_restart(shell, obstacle)
                if not self._session.may_restart_node:
                    break
            elif obstacle.code == ErrorCode.LOST_VALUE and obstacle.values.get("step"):
                return await may_remake(shell, obstacle) and await self.fork(
                    obstacle.values["step"], pace=self._rules.answer_pace
                )
            elif obstacle.code in (ErrorCode.REQUEST, ErrorCode.UNSUPPORTED) and from_form:
                raise obstacle
            else:
                self._report(obstacle, retry)
                break
        return False

    async def _compile(self) -> None:
        command = asyncio.current_task()
        assert command
        self._compiling.add(command)
        self._rules.compiling = True
        self._view.refresh_soon()
        try:
            await self._shell.compile_ahead()
        finally:
            self._compiling.discard(command)
            self._rules.compiling = bool(self._compiling)
            self._view.refresh_soon()

    async def _may_run(self) -> bool:
        await self._compile()
        self._view.obstacle = None
        self._trusted = self._trusted or await ask_trust(self._shell, self._session)
        return self._trusted

    async def _enter_shown_branch(self) -> bool:
        await self._rules.enter_shown_branch()
        return True

    async def _until_begun(self, work: Awaitable[None]) -> StudioError | None:
        """Leave `work` running, and return once the run has begun or has been refused."""
        rules, session, before = self._rules, self._session, self._session.live
        outcome: asyncio.Future[StudioError | None] = asyncio.get_running_loop().create_future()

        def settle(obstacle: StudioError | None) -> None:
            if not outcome.done():
                rules.starting = False
                outcome.set_result(obstacle)
            elif obstacle:
                self._report(obstacle)

        def listen(events: list[Event]) -> None:
            moved = before is not None and before is session.live and not before.paused
            if moved or any(isinstance(event, RunStarted) for event in events):
                settle(None)

        async def follow() -> None:
            try:
                await work
            except StudioError as obstacle:
                settle(obstacle)
            finally:
                settle(None)

        rules.starting = True
        self._view.skip_frame()
        session.listeners.insert(0, listen)
        self._shell.spawn(follow())
        try:
            if obstacle := await outcome:
                self._view.refresh()
            return obstacle
        finally:
            session.listeners.remove(listen)

    def _report(self, obstacle: StudioError, retry: Retry | None = None) -> None:
        self._retry = retry
        self._view.report(None if obstacle.code == ErrorCode.STOPPED else obstacle)

    def _dismiss_fixed_problems(self) -> None:
        obstacle, problems = self._view.obstacle, self._shell.workspace.problems
        has_errors = any(problem.severity == "error" for problem in problems)
        if obstacle and obstacle.code == ErrorCode.COMPILE and not has_errors:
            self._view.report(None)


async def _may_restart(shell: Shell, reason: StudioError) -> bool:
    about = tr("The run stopped inside a node, and can no longer go on from that line.")
    dialog = Dialog(shell.window(), tr("Start the node again?"), about)
    dialog.body.addWidget(banner(translated(reason.values["repeats"]), "warning"))
    dialog.add_buttons(tr("Start it again"))
    return await answered(dialog)
