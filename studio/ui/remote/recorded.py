"""Shows a data folder: all its threads, each on the picture of the version that ran."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from PySide6.QtCore import QObject

from studio.core.errors import StudioError
from studio.debugger.backends.data_folder import DataFolderBackend
from studio.debugger.threads.built_agents import with_built_agents
from studio.debugger.threads.history import ThreadInfo
from studio.protocol.graphs import GraphInfo
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr
from studio.ui.remote.adopting import open_on_target
from studio.ui.remote.thread_list import WIDTH, Heading, ThreadList
from studio.ui.remote.window import DocumentWindow
from studio.ui.run.commands import RunCommands
from studio.ui.run.view import RunView
from studio.ui.workspace.shell import Shell


class RecordedView(QObject):
    def __init__(
        self, shell: Shell, view: RunView, runs: RunCommands, fit_canvas: Callable[[], None]
    ) -> None:
        super().__init__(shell)
        self._shell, self._view, self._runs, self._fit_canvas = shell, view, runs, fit_canvas
        self._session = view.session
        self._drawn = "", 0.0, 0
        """The version and the time of the run on the canvas, and how many agents were built."""
        self._shape: GraphInfo | None = None
        self._opening: asyncio.Task[None] | None = None
        document, commands = shell.workspace.document, shell.commands
        place, shut = str(document.target.data_folder), tr("Close the data folder")
        heading = Heading(
            "database", document.title, place, tr("Recorded threads"), shut, tr("Search threads")
        )
        backend = cast(DataFolderBackend, self._session.backend)
        self.threads = ThreadList(shell, heading, backend.page, self.refresh, self._close)
        self.threads.chosen.connect(self._choose)
        self.threads.listed.connect(self._listed)
        go_on = partial(open_on_target, shell, backend)
        commands.add(
            Command(
                "thread.adopt",
                tr("Open on its code…"),
                lambda: go_on(self._session.thread),
                "thread/threads",
                enabled=lambda: bool(self._session.thread.events) and not self._session.live,
            )
        )
        self.threads.actions_column.addWidget(commands.button("thread.adopt", ""))
        shell.replace_palette(self.threads, WIDTH)
        shell.right.hide_tabs(["memory"])
        shell.bottom.hide_tabs(["problems"])
        shell.right.show_tab("state")
        self.threads.take_over_commands(shell)
        view.changed.connect(self._draw)
        view.thread_opened.connect(self._follow)
        shell.close_hooks.append(self._stop)
        self.threads.read()

    async def refresh(self) -> None:
        """A program may still be adding to the folder."""
        self.threads.read()
        if self._session.thread.events and not self._session.live:
            await self._runs.open_thread(self._session.thread.id)

    def _draw(self) -> None:
        view = self._view
        run = view.selected.run if view.selected else view.branch and view.branch.run
        thread, before = self._session.thread, self._drawn
        if not run or (drawn := (run.version, run.time, len(thread.built))) == before:
            return
        self._drawn = drawn
        try:
            version = self._session.history.version(run.version)
        except StudioError as error:
            self._shell.notify(str(error), "error", key="storage")
            return
        if version is None:
            return
        shape = with_built_agents(version.shape, run.version, thread, run)
        if run.version != before[0] or shape != self._shape:
            self._session.backend.info = self._shape = shape
            self._shell.workspace.document.recall(replace(version, shape=shape))
            view.refresh()
            self._fit_canvas()

    def _follow(self) -> None:
        self.threads.mark(self._session.thread.id)
        self.threads.read()  # The thread that was left may have been deleted.

    def _listed(self, threads: list[ThreadInfo]) -> None:
        if threads and not (self._opening or self._session.thread.events):
            self._choose(threads[0].id)

    def _choose(self, thread_id: str) -> None:
        if self._opening:
            self._opening.cancel()
        self._opening = self._shell.spawn(self._runs.open_thread(thread_id))

    async def _close(self) -> None:
        await cast(DocumentWindow, self._shell.window()).close_document()

    async def _stop(self) -> None:
        self.threads.stop()
