"""Carries out the user's commands, with the questions that must be settled first."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import NodePath
from studio.debugger.threads import positions
from studio.debugger.threads.steps import Step
from studio.protocol.events import Event, RunStarted
from studio.protocol.graphs import GraphInfo
from studio.protocol.requests import Pace, StateEdit
from studio.ui.kit.i18n import tr
from studio.ui.run import consent
from studio.ui.run.view import RunView

T = TypeVar("T")
Repairs = Mapping[str, str] | None


class RunCommands:
    """A command that starts a run returns whether it began, as soon as that is known."""

    def __init__(self, view: RunView) -> None:
        self.view, self.session = view, view.session
        self.last_input: list[Any] = []
        """Empty, or the one input that was given last."""
        self._stepping = False
        self._trusted = False

    @property
    def can_continue(self) -> bool:
        moment = self.view.moment
        return bool(moment and moment.live and (self.view.selected or not self.view.stopped))

    async def proceed(self, pace: Pace = "continue", until: NodePath | None = None) -> None:
        """Go on from what is shown: from its end, from an earlier step, or from new input."""
        view = self.view
        if view.busy:
            return
        if view.selected and view.in_past and self.can_continue:
            await self.fork(view.selected, pace="pause" if until else pace)
            if until and (live := self.session.live):
                await live.at_rest()
                await self.resume(pace, until=until)
        elif not self.can_continue:
            await self.ask_input(pace if pace == "continue" else "pause", until)
        elif self._only_questions_remain():
            view.shell.notify(tr("The run is waiting for an answer."), key="run")
            view.attention_needed.emit()
        else:
            await self.resume(pace, until=until)

    async def ask_input(self, pace: Pace = "continue", until: NodePath | None = None) -> None:
        from studio.ui.run.input_dialog import ask_input

        if info := await self.load():
            await ask_input(self, info, pace, until)

    async def load(self) -> GraphInfo | None:
        info = await self.attempt(self.session.load)
        self.view.refresh()
        return info

    async def attempt(self, work: Callable[[], Awaitable[T]]) -> T | None:
        """Do something that runs the project's code. What prevents it is shown in place."""
        try:
            return await work() if await self._may_run() else None
        except StudioError as obstacle:
            self._report(obstacle)
            return None

    async def run(
        self,
        given: Any,
        pace: Pace = "continue",
        until: NodePath | None = None,
        fresh: bool = False,
    ) -> bool:
        """Raises `StudioError` if the input is wrong, for the form that it came from to say so."""
        if fresh and self.session.thread.events:
            await self.session.open_thread()
        self._stepping = pace != "continue"
        return await self.start(lambda fixes: self.session.run(given, pace, until, fixes), True)

    async def run_again(self) -> None:
        await self.attempt(lambda: self.run(self.last_input[0], fresh=True))

    async def resume(
        self, pace: Pace = "continue", task: str = "", until: NodePath | None = None
    ) -> bool:
        self._stepping = pace != "continue"
        return await self.start(
            lambda fixes: self.session.go(pace, task=task, until=until, repairs=fixes)
        )

    async def answer(self, question: str, value: Any) -> bool:
        pace: Pace = "pause" if self._stepping else "continue"
        return await self.start(
            lambda fixes: self.session.go(pace, answers={question: value}, repairs=fixes)
        )

    async def fork(
        self, step: Step, edits: Sequence[StateEdit] = (), pace: Pace = "continue"
    ) -> bool:
        """Raises `StudioError` if an edit does not fit its key."""
        from studio.ui.run.fork_questions import may_repeat

        self._stepping = pace != "continue"
        return await may_repeat(self.view, step) and await self.start(
            lambda fixes: self.session.fork(step, edits, pace, fixes), bool(edits)
        )

    async def step_back(self) -> None:
        from studio.ui.run.fork_questions import may_repeat

        view = self.view
        step = positions.step_before(view.moment) if view.moment else None
        if step is None:
            view.shell.notify(tr("Nothing ran before this step."), key="run")
        elif view.in_past:
            view.select(step)
        elif await may_repeat(view, step):
            self._stepping = True
            await self.start(
                lambda fixes: (
                    self.session.fork(step, (), "pause", fixes)
                    if fixes
                    else self.session.step_back()
                )
            )

    async def stop(self) -> None:
        for command in self.view.compiling:
            command.cancel()
        self.view.stopped = True
        await self.session.stop()
        self.view.refresh()

    async def open_thread(self, thread_id: str | None = None) -> None:
        self.view.obstacle = None
        await self.view.shell.working(
            tr("Opening the thread…"), self.session.open_thread(thread_id)
        )

    def _only_questions_remain(self) -> bool:
        moment = self.view.moment
        asking = [question.path for question in moment.questions] if moment else []
        pending = moment.next if moment else []
        return bool(asking) and all(any(p[: len(n)] == n for p in asking) for n in pending)

    async def _compile(self) -> None:
        view, command = self.view, asyncio.current_task()
        assert command
        view.compiling.add(command)
        view.refresh_soon()
        try:
            await view.shell.compile_ahead()
        finally:
            view.compiling.discard(command)
            view.refresh_soon()

    async def _may_run(self) -> bool:
        view = self.view
        await self._compile()
        view.obstacle = None
        self._trusted = self._trusted or await consent.agreed(view)
        return self._trusted

    async def start(
        self, command: Callable[[Repairs], Awaitable[None]], from_form: bool = False
    ) -> bool:
        from studio.ui.run.fork_questions import choose_repairs

        repairs: dict[str, str] = {}
        while await self.attempt(self._enter_shown_branch) and not self.view.busy:
            obstacle = await self._until_begun(command(repairs or None))
            if obstacle is None:
                return True
            if mismatches := obstacle.values.get("mismatches"):
                if (chosen := await choose_repairs(self.view, mismatches)) is None:
                    break
                repairs |= chosen
            elif obstacle.code == ErrorCode.OPTIONS:
                from studio.ui.run.settings import ask_options

                if not (await self.load() and await ask_options(self, str(obstacle))):
                    break
            elif obstacle.code in (ErrorCode.REQUEST, ErrorCode.UNSUPPORTED) and from_form:
                raise obstacle
            else:
                self._report(obstacle)
                break
        return False

    async def _enter_shown_branch(self) -> bool:
        view = self.view
        if view.branch and view.branch is not self.session.branch and not view.in_past:
            await self.session.switch_branch(view.branch)
            view.selected = None
        view.stopped = False
        return True

    async def _until_begun(self, work: Awaitable[None]) -> StudioError | None:
        view, session, before = self.view, self.session, self.session.live
        outcome: asyncio.Future[StudioError | None] = asyncio.get_running_loop().create_future()

        def settle(obstacle: StudioError | None) -> None:
            if not outcome.done():
                view.starting = False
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

        view.starting = True
        view.hold()
        session.listeners.insert(0, listen)
        view.shell.spawn(follow())
        try:
            if obstacle := await outcome:
                view.refresh()
            return obstacle
        finally:
            session.listeners.remove(listen)

    def _report(self, obstacle: StudioError) -> None:
        self.view.report(None if obstacle.code == ErrorCode.STOPPED else obstacle)
