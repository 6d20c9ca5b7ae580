"""The commands that begin an experiment, and the one that is running."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.repeats import maker_of
from studio.debugger.run_rules import RunRules
from studio.debugger.threads.steps import Step
from studio.ui.kit.commands import Command
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.widgets import check_box
from studio.ui.run.commands import Repairs, RunCommands
from studio.ui.run.fork_questions import may_have_effects
from studio.ui.run.view import RunView
from studio.ui.workspace.shell import Shell

if TYPE_CHECKING:
    from studio.experiments.experiment import Experiment
    from studio.ui.experiments.dialog import ExperimentDialog, Maker


class Experiments(QObject):
    began = Signal(str)
    """Carries the id of the experiment that is now under way."""

    def __init__(self, shell: Shell, rules: RunRules, view: RunView, runs: RunCommands) -> None:
        super().__init__(shell)
        self.running: Experiment | None = None
        self._shell, self._rules, self._view, self._runs = shell, rules, view, runs
        self._work: asyncio.Task[None] | None = None
        view.thread_opened.connect(self.cancel)
        shell.close_hooks.append(self._close)

        def on_step(name: str, text: str, run: Callable[[], object], glyph: str) -> Command:
            menu = "test/experiments"
            return Command(
                name, text, run, menu, "", glyph, lambda: rules.can_use_step, context="step"
            )

        shell.commands.add(
            on_step("run.times", tr("Run many times…"), self._repeat, "repeat"),
            on_step("run.blame", tr("Find the deciding step…"), self._blame, "crosshair"),
            Command(
                "run.node_times",
                tr("Run this node many times…"),
                self._repeat_node,
                "test/experiments",
                icon="repeat",
                enabled=lambda: shell.workspace.has_one_node() and rules.can_use_step,
                context="node",
            ),
        )

    def cancel(self) -> None:
        if self.running:
            self.running.cancel()

    async def _repeat(self, start: Step | None = None, alone: bool = False) -> None:
        """By default it begins before the node that made the shown step, unless the run waits."""
        from studio.ui.experiments.expecting import offered_expectations
        from studio.ui.experiments.repeat_dialog import RepeatDialog

        rules = self._rules
        step, branch = rules.step, rules.branch
        assert step and branch
        # A search shows the idle step right before the node that it blames.
        is_start = step.is_idle if rules.in_past else rules.can_continue
        maker = None if is_start else maker_of(step.unfolded)
        start = start or (maker and maker.step) or step
        offered = await offered_expectations(self._shell, rules.session)
        await self._ask(RepeatDialog(self._shell, rules.session, branch, start, alone, offered))

    async def _repeat_node(self) -> None:
        task = self._runs.execution_at(self._shell.workspace.selected_paths()[0])
        await self._repeat(task.step, alone=True)

    async def _blame(self) -> None:
        from studio.ui.experiments.blame_dialog import BlameDialog
        from studio.ui.experiments.expecting import offered_expectations

        session, branch = self._rules.session, self._rules.branch
        assert branch
        offered = await offered_expectations(self._shell, session)
        await self._ask(BlameDialog(self._shell, session, branch, offered))

    async def _ask(self, dialog: ExperimentDialog) -> None:
        """The dialog stays until a rerun has started, so that a refusal loses nothing typed."""
        was_left = False

        async def begin(make: Maker, repairs: Repairs) -> None:
            if not was_left:
                await self._begin(make, repairs)

        async def submit() -> bool:
            began = await self._runs.start(partial(begin, await dialog.maker()), from_form=True)
            if obstacle := self._view.obstacle:
                raise obstacle
            return began

        dialog.offer(tr("Run"), submit)
        if was_left := not await answered(dialog):
            self.cancel()

    async def _begin(self, make: Maker, repairs: Repairs) -> None:
        """Return once it is under way, or raise what prevents that."""
        experiment = self.running = make(repairs)
        self._rules.cancel_reruns = experiment.cancel
        under_way: asyncio.Future[None] = asyncio.get_running_loop().create_future()

        def again(later: Repairs) -> Experiment:
            return make(later or repairs)

        self._work = self._shell.spawn(self._conduct(experiment, again, under_way))
        await under_way

    async def _conduct(
        self, experiment: Experiment, make: Maker, under_way: asyncio.Future[None]
    ) -> None:
        def announce() -> None:
            if not under_way.done():
                under_way.set_result(None)
                self.began.emit(experiment.results.began.id)

        results, unallowed = experiment.results, list[str]()
        try:
            await experiment.run(announce)
            assert results.ended
            unallowed = results.ended.unallowed
            if results.ended.stopped == "budget" and not results.reruns:
                raise StudioError(
                    ErrorCode.REQUEST,
                    "No rerun finished within the budget. {why}",
                    why=results.ended.message,
                )
        except StudioError as error:
            if error.code == ErrorCode.EFFECTS:
                unallowed = error.values["names"]
            elif under_way.done():
                self._shell.notify(translated(error), "error", key="experiment")
            else:
                under_way.set_exception(error)
        finally:
            self.running = self._rules.cancel_reruns = None
            if not under_way.done():
                under_way.set_result(None)
            self._view.refresh()
        self._rules.session.warm()  # The reruns took the spare runner.
        if results.thread is self._rules.session.thread:
            if found := results.deciding():
                self._view.select(found.step)
            if unallowed:
                self._shell.spawn(self._ask_again(make, unallowed))

    async def _ask_again(self, make: Maker, names: list[str]) -> None:
        from studio.evals.effects import known_effects

        allows_all = False

        def allowing(repairs: Repairs) -> Experiment:
            experiment = make(repairs)
            experiment.allowed.update(["all"] if allows_all else names)
            return experiment

        def tick(is_on: bool) -> None:
            nonlocal allows_all
            allows_all = is_on

        others = check_box(tr("Allow every other node and tool too"), tick)
        known = known_effects(self._shell.workspace.document)
        about = tr(
            "A rerun came to something that you have not allowed, and stopped before it. "
            "If you allow it, the experiment begins anew."
        )
        if await may_have_effects(self._shell, about, {n: known.get(n, "") for n in names}, others):
            await self._runs.start(partial(self._begin, allowing))

    async def _close(self) -> None:
        self.cancel()
        if self._work:
            await asyncio.wait([self._work])
