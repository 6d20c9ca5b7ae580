"""The top bar's list of the graphs in the open folder or file."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import tip
from studio.ui.workspace.shell import Shell

if TYPE_CHECKING:
    from studio.documents.locating.choices import Choice


class GraphSwitch(QComboBox):
    """It takes the place of the title once a second graph has been found."""

    def __init__(self, shell: Shell, title: QWidget) -> None:
        super().__init__(shell)
        self._shell, self._title = shell, title
        self._choices: list[Choice] = []
        self._open = 0
        target = shell.workspace.document.target
        self._folder = target.found_in or (target.config_file and target.config_file.parent)
        self.hide()
        self.setAccessibleName(tr("Open graph"))
        self.setToolTip(tip(tr("Switch to another graph")))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(title.maximumWidth())
        self.activated.connect(self._switch)
        shell.spawn(self._fill())

    def _find(self) -> tuple[list[Choice], int]:
        from studio.documents.locating.choices import Choice, graphs_beside

        document = self._shell.workspace.document
        choices = graphs_beside(replace(document.target, found_in=self._folder))
        found = (index for index, each in enumerate(choices) if each.is_open(document.target))
        if (index := next(found, None)) is None:
            return [Choice(document.title, document.target), *choices], 0
        return choices, index

    async def _fill(self) -> None:
        await self._shell.drawn.wait()
        self._choices, self._open = await asyncio.to_thread(self._find)
        if len(self._choices) > 1:
            self.addItems([choice.name for choice in self._choices])
            self.setCurrentIndex(self._open)
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0))
            self._title.hide()
            self.show()

    def _switch(self, index: int) -> None:
        self.setCurrentIndex(self._open)  # The user may yet stay, for the sake of unsaved edits.
        if index != self._open:
            chosen = replace(self._choices[index].target, found_in=self._folder)
            self._shell.workspace.open_requested.emit(chosen)
