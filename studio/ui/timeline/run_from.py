"""Run again from this node: a fork from before the node's execution."""

from __future__ import annotations

from studio.core.errors import StudioError
from studio.core.paths import NodePath
from studio.debugger.repeats import maker_of
from studio.debugger.run_rules import RunRules
from studio.debugger.threads.steps import TaskRun
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr, translated
from studio.ui.run.commands import RunCommands
from studio.ui.run.fork_questions import may_repeat
from studio.ui.workspace.shell import Shell


class RunFrom:
    def __init__(self, shell: Shell, rules: RunRules, runs: RunCommands) -> None:
        self._shell, self._rules, self._runs = shell, rules, runs
        workspace = shell.workspace

        shell.commands.add(
            Command(
                "run.from_node",
                tr("Run again from this node"),
                lambda: self.node(workspace.selected_paths()[0]),
                "run/node",
                icon="arrow-clockwise",
                enabled=lambda: workspace.has_one_node() and rules.can_use_step,
                context="node",
            ),
            Command(
                "run.from_step",
                tr("Run again from this step’s node"),
                self.shown_step,
                "run/time",
                icon="arrow-clockwise",
                enabled=lambda: rules.can_use_step,
                context="step",
            ),
        )

    async def node(self, path: NodePath) -> None:
        try:
            task = self._runs.execution_at(path)
        except StudioError as error:
            self._shell.notify(translated(error.message), key="run")
            return
        await self.task(task)

    async def shown_step(self) -> None:
        if task := self._rules.step and maker_of(self._rules.step):
            await self.task(task)
        else:
            self._shell.notify(tr("No node made this step. Pick a later one."), key="run")

    async def task(self, task: TaskRun) -> None:
        session = self._rules.session
        if task.step and await may_repeat(self._shell, session.thread, task.step):
            self._rules.note_pace("continue")
            await self._runs.start(lambda fixes: session.run_from(task, repairs=fixes))
