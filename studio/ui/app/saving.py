"""Keeps work safe: saving, the recovery copy, and files changed by other programs."""

from __future__ import annotations

import asyncio

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from studio.core.errors import ErrorCode, StudioError
from studio.documents.document import Capability
from studio.documents.files import read_if_present
from studio.ui.app.conflicts import Recovery, compare, set_aside
from studio.ui.kit.dialogs.base import ask, choose_path
from studio.ui.kit.i18n import tr
from studio.ui.kit.keyboard import keyboard
from studio.ui.workspace.shell import Shell

_STATUS_MS = 60
_RECOVERY_MS = 1500
_SETTLE_MS = 120
_FOLDER_MS = 2000


class Saving(QObject):
    status_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._workspace = shell, shell.workspace
        self._document, self._drafts = shell.workspace.document, shell.workspace.drafts
        self.unsaved = self._document.modified
        self._discarding = self._asked = False
        self._closing = self._moved = self._lost_folder = False
        self._copying, self._merging = asyncio.Lock(), asyncio.Lock()
        self._copy: asyncio.Task[bool] | None = None
        self._status = QTimer(self, singleShot=True, interval=_STATUS_MS)
        self._status.timeout.connect(self._update_status)
        self.autosave = QTimer(self, singleShot=True, interval=_RECOVERY_MS)
        self.autosave.timeout.connect(self._copy_soon)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(lambda: shell.spawn(self._check_disk()))
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(lambda: self._settle.start())
        self._watcher.directoryChanged.connect(lambda: self._settle.start())
        self._watch()
        # No watch hears of it when a folder further up is renamed.
        self._folder = QTimer(self, interval=_FOLDER_MS)
        self._folder.timeout.connect(self._check_folder)
        self._folder.start()
        self._workspace.changed.connect(self._edited)
        self._drafts.changed.connect(self._edited)
        shell.close_hooks.append(self._close)
        self.recovery = Recovery(shell, self._keep_copy)
        self.recovery.offer()
        if self.unsaved:  # The document has come from another page, as for a new language.
            self._copy_soon()

    @property
    def is_busy(self) -> bool:
        """Whether some edit has yet to reach the recovery copy."""
        return self.autosave.isActive() or not (self._copy is None or self._copy.done())

    async def save(self, overwrite: bool = False) -> bool:
        self._workspace.flush()
        self._workspace.project.seal()
        if self._document.has_lost_folder:
            return await self.save_as()
        if not overwrite and self._document.modified and self._document.changed_on_disk():
            await self._merge()
        try:
            await asyncio.to_thread(self._document.prepare_save(overwrite))
        except StudioError as error:
            if error.code == ErrorCode.CHANGED_ON_DISK:
                self._offer_choice()
            else:
                self._shell.notify(str(error), "error", key="disk")
            return False
        self._shell.notices.dismiss("disk")
        self._update_status()
        self._workspace.saved.emit()
        if self._drafts.texts:
            self._copy_soon()
            self._shell.notify(tr("Saved, without the text that a field refused."), "warning")
        return True

    async def save_as(self) -> bool:
        """Save a document whose folder has gone, and open it from its new one."""
        near = next(x for x in self._document.target.file.parents if x.is_dir())
        if not (folder := await choose_path(self._shell, tr("Save in a folder"), near)):
            return False
        self._workspace.flush()
        try:
            target = self._document.save_in(folder)
        except StudioError as error:
            self._shell.notify(str(error), "error", key="save-as")
            return False
        self._moved = True
        self.autosave.stop()
        if not self._closing:
            self._workspace.open_requested.emit(target)
        return True

    async def may_close(self) -> bool:
        self._workspace.flush()
        self._discarding, self._asked = False, True
        if self._drafts.texts and not await ask(
            self._shell,
            tr("Close without the text that was refused?"),
            tr("A field holds text that could not be applied, and so cannot be saved:")
            + f"\n\n{next(iter(self._drafts.texts.values()))[:300]}",
            {"close": tr("Close")},
        ):
            return False
        if self._moved or not self._document.modified:
            self._discarding = bool(self._drafts.texts)
            return True
        answer = await ask(
            self._shell,
            tr("Save your changes to {title}?", title=self._document.title),
            tr("They are lost if you close without saving."),
            {"discard": tr("Don’t save"), "save": tr("Save")},
        )
        self._closing = True
        try:
            leaving = answer == "discard" or (answer == "save" and await self.save())
        finally:
            self._closing = False
        self._discarding = leaving and self._asked
        return leaving

    def edited_since_asked(self) -> bool:
        """Whether there were edits after `may_close`, as there can be while a file is opened."""
        self._workspace.flush()
        return not self._asked

    def _edited(self) -> None:
        self._discarding = self._asked = self._moved = False
        self._status.start()
        if not self.autosave.isActive():  # Steady typing must not put the copy off for ever.
            self.autosave.start()

    def _update_status(self) -> None:
        self.unsaved = self._document.modified or bool(self._drafts.texts)
        self.status_changed.emit()

    def _copy_soon(self) -> None:
        if self._copying.locked():
            self.autosave.start()
        else:
            self._copy = self._shell.spawn(self._keep_copy())

    async def _keep_copy(self) -> bool:
        try:
            async with self._copying:
                self._document.copies.hold()
                # What a drawn project's form refuses may be a secret.
                drafts = (
                    [] if self._document.can(Capability.FORMS) else list(self._drafts.by_name())
                )
                await asyncio.to_thread(self._document.prepare_recovery(drafts))
        except (OSError, StudioError) as error:
            text = tr("No recovery copy could be kept: {error}", error=error)
            self._shell.notify(text, "warning", key="copy")
            return False
        return True

    def _watch(self) -> None:
        # An atomic save replaces the file, which ends its watch; the folder's goes on.
        paths = {
            str(path)
            for file in self._document.files
            for path in (file, file.parent)
            if path.exists()
        }
        if missing := paths - {*self._watcher.files(), *self._watcher.directories()}:
            self._watcher.addPaths(list(missing))

    def _check_folder(self) -> None:
        if self._lost_folder == self._document.has_lost_folder:
            return
        self._lost_folder = not self._lost_folder
        self._shell.commands.refresh()
        self._shell.notices.dismiss("disk")
        if self._lost_folder:
            folder = self._document.target.file.parent
            text = tr("The folder {folder} was renamed or deleted.", folder=folder)
            self._shell.notify(text, "warning", [(tr("Save as…"), self.save_as)], key="disk")
        else:
            self._settle.start()

    async def _check_disk(self) -> None:
        self._check_folder()
        if self._lost_folder:
            return
        self._watch()
        if self._document.changed_on_disk():
            await asyncio.to_thread(self._document.read_ahead, {})
            await keyboard().pause()  # Taking the change may replace the field that has the focus.
        if self._document.changed_on_disk() and not self._document.has_lost_folder:
            self._workspace.flush()
            if self._document.modified:
                await self._merge()
            else:
                self._reload()

    async def _merge(self) -> None:
        async with self._merging:
            try:
                while self._document.changed_on_disk():
                    take = await asyncio.to_thread(self._document.prepare_merge())
                    self._workspace.flush()
                    selected = self._workspace.selected_names()
                    if take():
                        if not self._workspace.selection:  # A node that changed its place is new.
                            self._workspace.select(map(self._workspace.key_of, selected))
                        text = tr("Another program’s changes were merged with your unsaved edits.")
                        self._shell.notify(text, key="disk")
                        self._watch()
                        self._edited()
                        break
            except StudioError as error:
                if error.code != ErrorCode.CHANGED_ON_DISK:
                    raise
                self._offer_choice()

    def _offer_choice(self) -> None:
        text = tr(
            "{file} was changed by another program, and you have unsaved edits.",
            file=self._document.target.file.name,
        )
        choices = [
            (tr("Compare…"), self._compare),
            (tr("Load theirs"), self._load_theirs),
            (tr("Save mine"), self._save_mine),
        ]
        if text not in self._shell.notices.texts:  # New buttons would lose a click in progress.
            self._shell.notify(text, "warning", choices, key="disk")

    async def _compare(self) -> None:
        self._offer_choice()
        self._workspace.flush()
        mine, title = self._document.unsaved(), tr("Your edits and the file on disk")
        if await compare(self._shell, title, mine, tr("Save mine")):
            await self._save_mine()

    async def _load_theirs(self) -> None:
        self._workspace.flush()
        set_aside(self._shell, self._document.unsaved())
        self._reload()

    async def _save_mine(self) -> None:
        self._workspace.flush()
        theirs = {file: read_if_present(file) for file in self._document.unsaved()}
        set_aside(self._shell, theirs)
        await self.save(overwrite=True)

    def _reload(self) -> None:
        try:
            self._document.reload()
        except StudioError as error:
            text = tr("{error} The canvas shows the last good version.", error=error)
            self._shell.notify(text, "error", key="disk")
        else:
            self._shell.notices.dismiss("disk")
            self._watch()
            self._update_status()

    async def _close(self) -> None:
        self._watcher.blockSignals(True)
        self._settle.stop()
        self._folder.stop()
        if self._discarding:
            self._document.discard_recovery()
        elif self.autosave.isActive():
            await self._keep_copy()
        self.autosave.stop()
        self._document.copies.release()
