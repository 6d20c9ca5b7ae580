"""Keeps work safe: saving, the recovery copy, and files changed by other programs."""

from __future__ import annotations

import asyncio
import time
from functools import partial

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from studio.core.errors import ErrorCode, StudioError
from studio.documents import Capability, recovery
from studio.ui.kit.dialogs.base import ask
from studio.ui.kit.i18n import tr
from studio.ui.workspace.shell import Shell

_STATUS_MS = 60
_RECOVERY_MS = 1500
_SETTLE_MS = 120


class Saving(QObject):
    status_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._workspace = shell, shell.workspace
        self._document, self._drafts = shell.workspace.document, shell.workspace.drafts
        self.unsaved = self._document.modified
        self._discarding = self._asked = False
        self._copying = asyncio.Lock()
        self._copy: asyncio.Task[None] | None = None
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
        self._workspace.changed.connect(self._edited)
        self._drafts.changed.connect(self._edited)
        shell.close_hooks.append(self._close)
        self._offer_recovery()

    @property
    def is_busy(self) -> bool:
        """Whether some edit has yet to reach the recovery copy."""
        return self.autosave.isActive() or not (self._copy is None or self._copy.done())

    async def save(self, overwrite: bool = False) -> bool:
        self._workspace.flush()
        self._workspace.project.seal()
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
        if not self._document.modified:
            self._discarding = bool(self._drafts.texts)
            return True
        answer = await ask(
            self._shell,
            tr("Save your changes to {title}?", title=self._document.title),
            tr("They are lost if you close without saving."),
            {"discard": tr("Don’t save"), "save": tr("Save")},
        )
        leaving = answer == "discard" or (answer == "save" and await self.save())
        self._discarding = leaving and self._asked
        return leaving

    def edited_since_asked(self) -> bool:
        """Whether there were edits after `may_close`, as there can be while a file is opened."""
        self._workspace.flush()
        return not self._asked

    def _edited(self) -> None:
        self._discarding = self._asked = False
        self._status.start()
        if not self.autosave.isActive():  # steady typing must not put the copy off for ever
            self.autosave.start()

    def _update_status(self) -> None:
        self.unsaved = self._document.modified or bool(self._drafts.texts)
        self.status_changed.emit()

    def _copy_soon(self) -> None:
        if self._copying.locked():
            self.autosave.start()
        else:
            self._copy = self._shell.spawn(self._keep_copy())

    async def _keep_copy(self) -> None:
        try:
            async with self._copying:
                # What a drawn project's form refuses may be a secret.
                drafts = (
                    [] if self._document.can(Capability.FORMS) else list(self._drafts.by_name())
                )
                await asyncio.to_thread(self._document.prepare_recovery(drafts))
        except (OSError, StudioError) as error:
            text = tr("No recovery copy could be kept: {error}", error=error)
            self._shell.notify(text, "warning", key="copy")

    def _offer_recovery(self) -> None:
        when = None if self.unsaved else self._document.recovery_time()
        if when is not None and (copy := recovery.find(self._document.target)):
            self._shell.notify(
                tr(
                    "Edits from {time} were never saved.",
                    time=time.strftime("%Y-%m-%d %H:%M", time.localtime(when)),
                ),
                "warning",
                [
                    (tr("Restore them"), partial(self._recover, copy)),
                    (tr("Discard"), self._discard),
                ],
                key="recovery",
            )

    async def _recover(self, copy: recovery.Copy) -> None:
        # The copy was read when it was offered, since an edit made meanwhile replaces it on disk.
        self._document.replace_texts("Recover", copy.contents)
        for place in self._drafts.restore(copy.drafts)[:1]:
            self._workspace.go_to(*place)

    def _discard(self) -> None:
        self._document.discard_recovery()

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

    async def _check_disk(self) -> None:
        self._watch()
        if self._document.changed_on_disk():
            await asyncio.to_thread(self._document.read_ahead)
        if self._document.changed_on_disk():
            self._workspace.flush()
            if self._document.modified:
                self._offer_choice()
            else:
                self._reload()

    def _offer_choice(self) -> None:
        self._shell.notify(
            tr(
                "{file} was changed by another program, and you have unsaved edits.",
                file=self._document.target.file.name,
            ),
            "warning",
            [(tr("Load theirs"), self._reload), (tr("Save mine"), lambda: self.save(True))],
            key="disk",
        )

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
        if self._discarding:
            self._discard()
        elif self.autosave.isActive():
            await self._keep_copy()
        self.autosave.stop()
