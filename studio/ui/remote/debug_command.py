"""Asks for a command to debug, and what becomes of it when the window leaves it."""

from __future__ import annotations

import os
import re
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from studio.core.errors import ErrorCode, StudioError
from studio.core.secrets import Secrets
from studio.documents.document import Document
from studio.documents.read_only.attached import AttachedDocument
from studio.protocol.attached import Launch
from studio.ui.kit.dialogs.base import answered, ask
from studio.ui.kit.dialogs.form import FormDialog, titled, with_browse
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import Page
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import XS, mono_font
from studio.ui.kit.widgets import column, frame
from studio.ui.remote.window import DocumentWindow

_NAMED_VALUE = re.compile(r"""([\w-]+)(?==["']?([^\s"']+))|--([\w-]+)(?=\s+["']?([^\s"']+))""")


class CommandDialog(FormDialog):
    def __init__(self, page: Page) -> None:
        about = tr("Each graph that it runs appears here, and pauses at your breakpoints.")
        super().__init__(page, tr("Debug a command"), about, 560)
        self.launch: Launch | None = None
        self.line = QLineEdit(recall("command/line", ""), placeholderText="uv run pytest")
        self.line.setFont(mono_font())
        self.line.setAccessibleName(tr("Command"))
        self.folder = QLineEdit(recall("command/folder", str(Path.cwd())))
        self.folder.setAccessibleName(tr("Folder"))
        browse = with_browse(page, self.folder, lambda: Path(self.folder.text()))
        self._waits = {
            "failure": QCheckBox(tr("At a failed pytest test")),
            "exit": QCheckBox(tr("At its exit")),
        }
        for name, box in self._waits.items():
            box.setAccessibleName(box.text())
            box.setChecked(recall(f"command/{name}", False))
        shell = tr("A shell runs it, with the editor’s environment.")
        self.form.addWidget(titled(tr("Command"), self.line, help_text=shell))
        self.form.addWidget(titled(tr("Folder"), browse))
        waits = frame(column(*self._waits.values(), spacing=XS))
        self.form.addWidget(titled(tr("Keep it alive, so that its runs can be forked"), waits))
        self.offer(tr("Debug"), self._accept)
        self.line.setFocus()
        self.line.selectAll()

    async def _accept(self) -> bool:
        line, folder = self.line.text().strip(), os.path.expanduser(self.folder.text().strip())  # noqa: PTH111
        if not line:
            raise StudioError(ErrorCode.FORM, "Type the command that starts your program.")
        if not os.path.isdir(folder):  # noqa: PTH112
            raise StudioError(ErrorCode.FORM, "There is no folder “{folder}”.", folder=folder)
        waits = [name for name, box in self._waits.items() if box.isChecked()]
        self.launch = Launch(line, str(Path(folder).resolve()), waits, [], by_window=True)
        remember("command/line", "" if _has_secret(line) else line)
        remember("command/folder", self.launch.folder)
        for name in self._waits:
            remember(f"command/{name}", name in waits)
        return True


async def debug_command(window: DocumentWindow) -> None:
    dialog = CommandDialog(window.page)
    if await answered(dialog) and dialog.launch:
        page, document = window.page, AttachedDocument(dialog.launch, window.kinds)
        await window.open(document)
        if window.page is page:  # The user chose to stay.
            document.close()


async def may_leave_command(page: Page, document: Document) -> bool:
    """A command that the window started has no terminal in which it could be stopped later."""
    command = document.command if isinstance(document, AttachedDocument) else None
    if command is None or command.status is not None:
        return True
    answer = await ask(
        page,
        tr("The command is still running"),
        tr("If you leave it, it goes on with all its runs, and its output is no longer shown."),
        {"stop": tr("Stop it"), "leave": tr("Leave it running")},
    )
    if answer == "stop":
        await command.stop()
    return answer is not None


def _has_secret(line: str) -> bool:
    secrets = Secrets(os.environ)
    for found in _NAMED_VALUE.finditer(line):
        secrets.learn({found[1] or found[3]: found[2] or found[4]})
    return secrets.hide(line) != line
