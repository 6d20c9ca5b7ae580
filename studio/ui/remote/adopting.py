"""Takes a recorded thread to a target, where it can be forked or saved as a case."""

from __future__ import annotations

import asyncio
import contextlib

from PySide6.QtWidgets import QLineEdit

from studio.debugger.backends.data_folder import DataFolderBackend
from studio.debugger.backends.opening import open_backend
from studio.debugger.threads.thread import Thread
from studio.documents.document import Document
from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.i18n import tr
from studio.ui.workspace.shell import Shell


async def open_on_target(shell: Shell, backend: DataFolderBackend, thread: Thread) -> None:
    dialog = FormDialog(
        shell,
        tr("Open the thread on its code"),
        tr(
            "There it can be forked, resumed or saved as a test, without the program. "
            "Its context is not stored, and is asked for when it is needed."
        ),
    )
    named = QLineEdit(backend.target_of(thread))
    named.setAccessibleName(tr("Target"))
    about = tr("A file and the graph’s name, or the call that makes it, as in flow.py:build(2).")
    dialog.form.addWidget(titled(tr("Target"), named, help_text=about))
    opened: list[Document] = []

    def adopt(text: str) -> Document:
        document = open_document(locate(text), shell.workspace.kinds)
        document.program()  # This refuses an entry that cannot be run.
        with contextlib.closing(open_backend(document.target)) as local:
            backend.hand_over(thread, local)
        return document

    async def apply() -> bool:
        opened.append(await asyncio.to_thread(adopt, named.text().strip()))
        return True

    dialog.offer(tr("Open"), apply)
    named.setFocus()
    if await answered(dialog):
        shell.workspace.open_requested.emit(opened[-1])
