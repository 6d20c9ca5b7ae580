"""Offers back the edits that a window left unsaved, and shows the two sides of a conflict."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.documents import recovery
from studio.documents.document import Contents, unified_diff
from studio.documents.files import read_if_present
from studio.ui.forms.code_dialog import diff_view
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.i18n import tr
from studio.ui.kit.notices import Choice
from studio.ui.kit.widgets import button, show_folder
from studio.ui.run.words import date_text
from studio.ui.workspace.shell import Shell

_AT_ONCE = 3


class Recovery:
    """A copy stays on disk until it is discarded, or its edits are in this window's own copy."""

    def __init__(self, shell: Shell, keep_copy: Callable[[], Awaitable[bool]]) -> None:
        self._shell, self._document, self._keep_copy = shell, shell.workspace.document, keep_copy
        self._waiting: list[recovery.Copy] = []

    def offer(self) -> bool:
        found = self._document.recoverable()
        self._waiting = found[_AT_ONCE:]
        for copy in found[:_AT_ONCE]:
            self._offer(copy)
        return bool(found)

    def offer_again(self) -> None:
        if not self.offer():
            self._shell.notify(tr("No closed window has left edits unsaved."))

    def _offer(self, copy: recovery.Copy) -> None:
        choices: list[Choice] = [
            (tr("Restore them"), partial(self._restore, copy)),
            (tr("Discard"), partial(self._discard, copy)),
        ]
        text = tr("Edits from {time} were never saved.", time=date_text(copy.time))
        self._shell.notify(text, "warning", choices, key=f"recovery {copy.file.name}")

    async def _restore(self, copy: recovery.Copy) -> None:
        workspace = self._shell.workspace
        workspace.flush()
        try:
            self._document.restore(copy)
        except StudioError as error:
            if error.code != ErrorCode.CHANGED_ON_DISK:
                raise
            if not await self._restore_anyway(copy):
                self._offer(copy)
                return
        else:
            if copy.bases is None:
                text = tr(
                    "This copy does not say which version of the file was edited. "
                    "Review the changes before you save."
                )
                review = (tr("Review changes…"), self._shell.commands["diff"].trigger)
                self._shell.notify(text, "warning", [review])
        places = workspace.drafts.restore(copy.drafts)
        for place in places[:1]:
            workspace.go_to(*place)
        if len(places) < len(copy.drafts):  # Their nodes have gone.
            drafts = {Path(str(n), f"{x.field}.txt"): x.text for n, x in enumerate(copy.drafts)}
            set_aside(self._shell, {x: text.encode(errors="replace") for x, text in drafts.items()})
        if await self._keep_copy():
            self._discard(copy)

    async def _restore_anyway(self, copy: recovery.Copy) -> bool:
        title = tr("The file has changed since these edits were made")
        if not await compare(self._shell, title, copy.contents, tr("Use the old edits")):
            return False
        newer = {file: read_if_present(file) for file in copy.contents} | {
            **self._document.unsaved()
        }
        set_aside(self._shell, newer)
        self._document.replace_texts(Text("Recover"), copy.contents)
        return True

    def _discard(self, copy: recovery.Copy) -> None:
        copy.discard()
        if self._waiting:
            self._offer(self._waiting.pop(0))


async def compare(shell: Shell, title: str, contents: Contents, accept: str) -> bool:
    """Show how `contents` differ from the disk. Returns whether the user chose them."""
    on_disk = {file: read_if_present(file) for file in contents}
    diff = unified_diff(on_disk, contents, shell.workspace.document.target.folder)
    dialog = Dialog(shell, title, tr("Overwriting it removes the red lines and adds the green."))
    dialog.body.addWidget(diff_view(dialog, shell, diff), 1)
    dialog.buttons.addWidget(button(accept, dialog.accept, "danger"))
    dialog.buttons.addWidget(cancel := button(tr("Cancel"), dialog.reject, "primary"))
    cancel.setDefault(True)
    cancel.setFocus()
    return await answered(dialog)


def set_aside(shell: Shell, files: Mapping[Path, bytes | None]) -> None:
    """Keep the version that is about to be replaced. If that fails, it must not be replaced."""
    if not (present := {file: data for file, data in files.items() if data is not None}):
        return
    try:
        folder = recovery.set_aside(present)
    except OSError as error:
        raise StudioError(
            ErrorCode.DOCUMENT, "No recovery copy could be kept: {error}", error=error
        ) from None
    show = partial(show_folder, folder)
    text = tr("The other version is kept in {folder}.", folder=folder)
    shell.notify(text, "info", [(tr("Show the folder"), show)], key="set-aside")
