"""Asks for a database or a server, and opens it."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.backends.remote.target import RemoteTarget, remote_target
from studio.documents.remote import RemoteDocument, SourceDocument
from studio.protocol.addresses import Address, address_of
from studio.protocol.remote import DrawGraph
from studio.target import Target
from studio.ui.kit.dialogs.base import answered, choose_path
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.dialogs.picker import pick_graph
from studio.ui.kit.i18n import tr
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.widgets import button, frame, row
from studio.ui.run.consent import trust

if TYPE_CHECKING:
    from studio.ui.app.window import Window


class AddressDialog(FormDialog):
    def __init__(self, window: Window, is_server: bool) -> None:
        if is_server:
            title, name, secret = tr("Attach to a server"), tr("URL"), tr("API key")
            text = tr("Run, break, answer and fork on a LangGraph server. Its threads stay there.")
            example = "http://127.0.0.1:2024"
        else:
            title, name, secret = tr("Open a database"), tr("File or URL"), tr("Password")
            text = tr(
                "Browse the threads in a LangGraph SQLite file or PostgreSQL database. "
                "It is only read, and nothing in it is run."
            )
            example = "postgresql://user@host:5432/name"
        super().__init__(window.page, title, text, 560)
        self.is_server, self._memory = is_server, "server" if is_server else "database"
        self.source: RemoteConnection | None = None
        self._example, self._length = example, 0
        self.place = QLineEdit(recall(self._memory, ""), placeholderText=example)
        self.place.setAccessibleName(name)
        self.place.textEdited.connect(self._edited)
        self.place.editingFinished.connect(self._hide_password)
        self.secret = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.secret.setAccessibleName(secret)
        self.secret.setPlaceholderText(tr("If one is needed. It is not stored."))
        line = row(self.place)
        if not is_server:
            line.addWidget(button(tr("Browse…"), lambda: window.page.spawn(self._browse())))
        self.form.addWidget(titled(name, frame(line)))
        self.form.addWidget(titled(secret, self.secret))
        self._go = self.offer(tr("Attach") if is_server else tr("Open"), self._connect)
        self.place.setFocus()
        self.place.selectAll()
        self._password = ""
        """Of a server's URL; a database's goes to the field."""

    def _edited(self, text: str) -> None:
        pasted, self._length = abs(len(text) - self._length) > 1, len(text)
        if pasted:
            self._hide_password()

    def _hide_password(self) -> None:
        with contextlib.suppress(StudioError):
            if (address := address_of(self.place.text())) and address.password:
                self.place.setText(address.place)
                self._length = len(address.place)
                if self.is_server:
                    self._password = address.password
                else:
                    self.secret.setText(address.password)

    async def _browse(self) -> None:
        filters = f"SQLite (*.sqlite *.sqlite3 *.db);;{tr('All files')} (*)"
        if file := await choose_path(self, tr("Open a database"), Path.cwd(), filters):
            self.place.setText(str(file))

    def _address(self) -> Address:
        self._hide_password()
        text = self.place.text().strip()
        if self.is_server and "://" not in text:
            text = f"http://{text}" if text else self._example
        target = remote_target(text) if text else None
        if target is None or (target.address.kind == "server") != self.is_server:
            wanted = tr("Give a SQLite file, or a URL such as {url}.", url=self._example)
            raise StudioError(
                ErrorCode.REQUEST,
                tr("Give a URL such as {url}.", url=self._example) if self.is_server else wanted,
            )
        address, secret = target.address, self.secret.text()
        if self.is_server:
            address.key = secret.strip() or address.key
            address.password = address.password or self._password * ("@" in address.place)
        else:
            address.password = secret
        return address

    async def _connect(self) -> bool:
        if self.source:
            self.source.close()
        source = self.source = RemoteConnection(self._address())
        text = self._go.text()
        self._go.setText(tr("Connecting…"))
        try:
            with suppressed(ErrorCode.AMBIGUOUS_TARGET):  # the graph is asked for next
                await source.threads(limit=1)
        finally:
            with contextlib.suppress(RuntimeError):  # it was cancelled meanwhile
                self._go.setText(text)
        remember(self._memory, source.address.place)
        return True


async def ask_address(window: Window, is_server: bool) -> None:
    dialog = AddressDialog(window, is_server)
    accepted, source = await answered(dialog), dialog.source
    if source and not accepted:
        source.close()
    elif source:
        editor = window.editor
        if editor and not is_server and not isinstance(editor.workspace.document, RemoteDocument):
            editor.production.browse(source)
        elif document := await _document(window, source):
            await window.open(document)
            if window.editor is editor:  # the user chose to stay
                source.close()


async def read_remote(window: Window, named: Target | Path | str) -> SourceDocument | None:
    """`None` if the server has several graphs and the user chose none. Raises `StudioError`."""
    target = named if isinstance(named, Target) else remote_target(named)
    assert isinstance(target, RemoteTarget)
    return await _document(window, RemoteConnection(target.address))


async def _document(window: Window, source: RemoteConnection) -> SourceDocument | None:
    try:
        try:
            await source.choose_graph()
        except StudioError as error:
            if error.code != ErrorCode.AMBIGUOUS_TARGET:
                raise
            window.show()
            if not (chosen := await pick_graph(window, error.values["choices"])):
                source.close()
                return None
            source.address.graph = chosen
        document = SourceDocument(source, window.kinds)
        if source.address.kind == "server":
            document.reveal(await source.call(DrawGraph(source.address)))
        else:
            await source.threads(limit=1)
    except StudioError:
        source.close()
        raise
    trust(document.target)  # none of its code runs here
    return document
