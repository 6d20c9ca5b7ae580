"""Asks for a new project's name and place."""

from __future__ import annotations

import os
import re
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from studio.core.errors import StudioError
from studio.documents.starters import new_project
from studio.model.names import unique_name
from studio.target import Target
from studio.ui.forms.pieces import labelled
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.dialogs.form import with_browse
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.page import Page
from studio.ui.kit.preferences import remember
from studio.ui.kit.widgets import label, styled
from studio.ui.run.consent import trust
from studio.ui.workspace import recent


async def create_project(page: Page) -> Target | None:
    dialog = _NewProject(page)
    return dialog.target if await answered(dialog) else None


class _NewProject(Dialog):
    def __init__(self, page: Page) -> None:
        super().__init__(page, tr("New project"), width=520)
        self.target: Target | None = None
        self._name = QLineEdit(tr("My agent"))
        self._name.setAccessibleName(tr("Name"))
        self._place = QLineEdit(str(recent.projects_folder()))
        self._place.setAccessibleName(tr("Location"))
        self._outcome = label(wrap=True)
        place = with_browse(page, self._place, lambda: self._folder().parent)
        self.body.addLayout(labelled(tr("Name"), self._name))
        self.body.addLayout(labelled(tr("Location"), place))
        self.body.addWidget(self._outcome)
        self.add_buttons(tr("Create"))
        for field in (self._name, self._place):
            field.textChanged.connect(self._preview)
        self._name.selectAll()
        self._preview()

    def accept(self) -> None:
        try:
            self.target = new_project(self._folder(), self._name.text().strip())
        except StudioError as error:
            styled(self._outcome, "bad").setText(translated(error))
        else:
            trust(self.target)
            remember("projects", str(self.target.folder.parent))
            super().accept()

    def _folder(self) -> Path:
        parent = Path(os.path.expanduser(self._place.text().strip()))  # noqa: PTH111 (never raises)
        name = re.sub(r"\W+", "-", self._name.text().lower()).strip("-")[:60] or "project"
        return parent / unique_name(name, lambda name: os.path.lexists(parent / name), "-")

    def _preview(self) -> None:
        styled(self._outcome, "hint").setText(tr("It goes in {folder}", folder=self._folder()))
