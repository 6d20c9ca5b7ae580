"""The run commands, their buttons in the top bar, and the run's line in the status bar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from studio.debugger.run_rules import RunRules
from studio.documents.document import Capability
from studio.model.places import places_of
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import S, icon
from studio.ui.kit.widgets import ElidedLabel, Glyph, button, caption, tip
from studio.ui.run import settings
from studio.ui.run.breakpoints.keeping import Breakpoints
from studio.ui.run.commands import RunCommands
from studio.ui.run.editing import StateEditor
from studio.ui.run.highlight import RunHighlight
from studio.ui.run.trial import run_alone
from studio.ui.run.view import RunView
from studio.ui.run.words import branch_name, branch_status, step_title
from studio.ui.workspace.shell import Shell


class Controls(QObject):
    def __init__(
        self,
        shell: Shell,
        rules: RunRules,
        view: RunView,
        runs: RunCommands,
        points: Breakpoints,
        highlighter: RunHighlight,
    ) -> None:
        super().__init__(shell)
        self._shell, self._rules, self._view, self._runs = shell, rules, view, runs
        self._session, self._workspace, commands = rules.session, shell.workspace, shell.commands
        commands.add(*self._stepping(), *self._time_travel(), *self._others(points, highlighter))
        self.primary = button(tr("Run"), self._press_primary, "primary", "play-fill")
        self.primary.setMinimumWidth(116)
        shell.top_middle.addWidget(self.primary)
        shell.top_middle.addSpacing(S)
        for name, text in (
            ("step", tr("Step")),
            ("into", tr("Into")),
            ("out", tr("Out")),
            ("back", tr("Back")),
            ("stop", tr("Stop")),
        ):
            shell.top_middle.addWidget(commands.button(f"run.{name}", text=text))
        shell.top_middle.addWidget(commands.button("run.new", "icon"))
        self._load = commands.button("run.load", text=tr("Load"))
        about = tr("This picture was read from the code. Import the file to see the real graph.")
        self._load.setToolTip(tip(about))
        shell.top_right.insertWidget(0, self._load)
        self._dot, self.status = Glyph("circle-fill", "faint", 10), ElidedLabel("", "muted")
        self._latest = button(tr("Back to the latest step"), partial(view.select, None), "link")
        for index, part in enumerate((self._dot, self.status, self._latest)):
            shell.status_left.insertWidget(index, part)
        self._shown: tuple[object, ...] = ()
        view.changed.connect(self._refresh)
        commands.blocked_changed.connect(self._refresh)
        self._refresh()

    def _stepping(self) -> list[Command]:
        runs, rules = self._runs, self._rules

        def move(
            name: str,
            text: str,
            keys: str,
            glyph: str,
            run: Callable[[], object],
            enabled: Callable[[], bool] = lambda: rules.can_start,
        ) -> Command:
            return Command(f"run.{name}", text, run, "run/step", keys, glyph, enabled)

        return [
            move("go", tr("Run or continue"), "F5", "play-fill", runs.proceed),
            move(
                "pause",
                tr("Pause"),
                "F6",
                "pause-fill",
                self._session.pause,
                lambda: rules.can_pause,
            ),
            move("step", tr("Step"), "F10", "arrow-arc-right-bold", partial(runs.proceed, "step")),
            move(
                "into",
                tr("Step into"),
                "F11",
                "arrow-line-down-bold",
                partial(runs.proceed, "into"),
            ),
            move(
                "out",
                tr("Step out"),
                "Shift+F11",
                "arrow-line-up-bold",
                partial(runs.proceed, "out"),
                lambda: rules.can_step_out,
            ),
            move(
                "back",
                tr("Step back"),
                "F8",
                "skip-back-fill",
                runs.step_back,
                lambda: rules.can_use_step,
            ),
            move("stop", tr("Stop"), "Shift+F5", "stop-fill", runs.stop, lambda: rules.can_stop),
            move("new", tr("New run…"), "Ctrl+F5", "arrow-counter-clockwise-bold", runs.ask_input),
            move(
                "again",
                tr("Run again with the same input"),
                "Ctrl+Shift+F5",
                "",
                runs.run_again,
                lambda: rules.can_run_again,
            ),
        ]

    def _time_travel(self) -> list[Command]:
        runs, rules, view = self._runs, self._rules, self._view

        async def fork() -> None:
            if view.step:
                await runs.fork(view.step, pace="pause")

        async def edit() -> None:
            if view.step:
                await StateEditor(self._shell, self._session, view, runs).edit_state(view.step)

        return [
            Command(
                "run.fork",
                tr("Fork here"),
                fork,
                "run/time",
                "",
                "git-branch",
                lambda: rules.can_use_step,
                context="step",
            ),
            Command(
                "run.edit",
                tr("Edit the state…"),
                edit,
                "run/time",
                "",
                "",
                lambda: rules.can_use_step,
                context="step",
            ),
        ]

    def _others(self, points: Breakpoints, highlighter: RunHighlight) -> list[Command]:
        runs, rules, chosen = self._runs, self._rules, self._workspace.selected_paths

        one = self._workspace.has_one_node

        def on_node(
            name: str,
            text: str,
            keys: str,
            glyph: str,
            run: Callable[[], object],
            enabled: Callable[[], bool],
        ) -> Command:
            return Command(
                f"run.{name}", text, run, "run/node", keys, glyph, enabled, context="node"
            )

        return [
            on_node(
                "until",
                tr("Run to here"),
                "Ctrl+F10",
                "arrow-line-right",
                lambda: runs.proceed(until=places_of(self._workspace.project, chosen()[0])[0]),
                lambda: one() and rules.can_start,
            ),
            on_node(
                "alone",
                tr("Run this node alone"),
                "",
                "flask",
                self._run_alone,
                lambda: one() and rules.can_use_step,
            ),
            on_node(
                "break",
                tr("Toggle breakpoint"),
                "F9",
                "circle",
                lambda: points.toggle(chosen()),
                lambda: bool(chosen()),
            ),
            on_node(
                "condition",
                tr("Breakpoint…"),
                "Shift+F9",
                "",
                lambda: points.edit(path=next(iter(chosen()), ())),
                lambda: True,
            ),
            Command(
                "run.load",
                tr("Load the graph"),
                runs.load,
                "run/setup",
                enabled=lambda: rules.can_start,
            ),
            Command(
                "run.settings",
                tr("Run settings…"),
                partial(settings.edit_settings, self._shell, self._session),
                "run/setup",
                icon="sliders-horizontal",
            ),
            Command(
                "run.ide",
                tr("Wait for an IDE…"),
                partial(settings.toggle_ide, self._shell, self._session),
                "run/setup",
                checked=lambda: bool(self._session.runners.ide_port),
            ),
            Command(
                "run.follow",
                tr("Follow the run into subgraphs"),
                highlighter.toggle_following,
                "run/setup",
                checked=lambda: highlighter.follows,
            ),
        ]

    async def _run_alone(self) -> None:
        path = self._workspace.selected_paths()[0]
        await run_alone(self._shell, self._session, self._view, self._runs, path)

    def _press_primary(self) -> None:
        self._shell.commands["run.pause" if self._view.busy else "run.go"].trigger()

    def _refresh(self) -> None:
        rules, view, commands = self._rules, self._view, self._shell.commands
        token, status = branch_status(self._session, view.branch, view.stopped)
        if self._session.phase == "loading":
            token, status = "accent", tr("Loading the graph…")
            if port := self._session.runners.ide_port:
                status = tr("Waiting for an IDE to attach to 127.0.0.1:{port}", port=port)
        elif rules.cancel_reruns:
            token, status = "accent", tr("Running an experiment")
        elif view.obstacle:
            token, status = "danger", tr("The run could not start")
        elif view.selected and view.in_past:
            step = view.as_drawn(view.selected)
            where = f"{step_title(step)} ({branch_name(step.branch)})"
            token, status = "accent", tr("Looking back at {step}", step=where)
        self._dot.set("circle-fill", token)
        self.status.setText(status.partition("\n")[0][:160])
        self._latest.setVisible(view.selected is not None)
        unloaded = self._session.info is None and "run.load" not in commands.blocked
        self._load.setVisible(self._workspace.document.can(Capability.ENTRY) and unloaded)
        text = translated(rules.primary_label)
        # Asking every command again takes longer than the rest of a frame.
        shown = (
            text,
            view.busy,
            self._session.phase,
            view.step is None,
            rules.can_step_out,
            rules.can_stop,
            bool(self._session.thread.events),
            reason := commands.blocked.get("run.pause" if view.busy else "run.go"),
        )
        if shown != self._shown:
            self._shown = shown
            commands.refresh()
            keys = commands.keys("run.pause" if view.busy else "run.go")
            self.primary.setText(f" {caption(text)}")
            self.primary.setAccessibleName(text)
            self.primary.setToolTip(tip(translated(reason) if reason else f"{text} ({keys})"))
            self.primary.setIcon(
                icon("pause-fill" if rules.can_pause else "play-fill", "on_accent")
            )
            self.primary.setEnabled(not reason and (rules.can_pause or rules.can_start))
