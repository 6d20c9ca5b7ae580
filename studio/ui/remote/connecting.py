"""Asks for a database or a server, and opens it."""

from __future__ import annotations

import contextlib
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.debugger.backends.opening import remote_backend
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.backends.remote.target import RemoteTarget, remote_target
from studio.documents.document import Document
from studio.documents.read_only.codeless import open_remote
from studio.protocol.addresses import Address, address_of
from studio.target import Target, is_url
from studio.ui.kit.commands import Command
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import FormDialog, titled, with_browse
from studio.ui.kit.dialogs.picker import pick_graph
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import Page
from studio.ui.kit.preferences import recall, remember
from studio.ui.remote.debug_command import debug_command
from studio.ui.remote.view import RemoteView
from studio.ui.remote.window import DocumentWindow


class AddressDialog(FormDialog):
    def __init__(self, page: Page, is_server: bool) -> None:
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
        super().__init__(page, title, text, 560)
        self.is_server, self._memory = is_server, "server" if is_server else "database"
        self.connection: RemoteConnection | None = None
        self._example, self._length = example, 0
        self.place = QLineEdit(recall(self._memory, ""), placeholderText=example)
        self.place.setAccessibleName(name)
        self.place.textEdited.connect(self._edited)
        self.place.editingFinished.connect(self._hide_password)
        self.secret = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.secret.setAccessibleName(secret)
        self.secret.setPlaceholderText(tr("If one is needed. It is not stored."))
        filters = f"SQLite (*.sqlite *.sqlite3 *.db);;{tr('All files')} (*)"
        place = self.place if is_server else with_browse(page, self.place, Path.cwd, filters)
        self.form.addWidget(titled(name, place))
        self.form.addWidget(titled(secret, self.secret))
        self._go = self.offer(tr("Attach") if is_server else tr("Open"), self._connect)
        self.place.setFocus()
        self.place.selectAll()
        self._password = ""
        """The password in a server's URL. A database's goes to the field instead."""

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

    def _address(self) -> Address:
        self._hide_password()
        text = self.place.text().strip()
        if self.is_server and "://" not in text:
            text = f"http://{text}" if text else self._example
        target = remote_target(text) if text else None
        if target is None or (target.address.kind == "server") != self.is_server:
            url = self._example
            if self.is_server:
                raise StudioError(ErrorCode.REQUEST, "Give a URL such as {url}.", url=url)
            raise StudioError(
                ErrorCode.REQUEST, "Give a SQLite file, or a URL such as {url}.", url=url
            )
        address, secret = target.address, self.secret.text()
        if self.is_server:
            address.key = secret.strip() or address.key
            address.password = address.password or self._password * ("@" in address.place)
        else:
            address.password = secret
        return address

    async def _connect(self) -> bool:
        if self.connection:
            self.connection.close()
        connection = self.connection = RemoteConnection(self._address())
        text = self._go.text()
        self._go.setText(tr("Connecting…"))
        try:
            with suppressed(ErrorCode.AMBIGUOUS_TARGET):  # The graph is asked for next.
                await connection.threads(limit=1)
        finally:
            with contextlib.suppress(RuntimeError):  # The dialog may have been closed.
                self._go.setText(text)
        remember(self._memory, connection.address.place)
        return True


def commands(window: DocumentWindow) -> list[Command]:
    database, server = (partial(_ask_address, window, is_server) for is_server in (False, True))
    return [
        Command("database", tr("Open a database…"), database, "file/open", "", "database"),
        Command("attach", tr("Attach to a server…"), server, "file/open", "", "cloud"),
        Command(
            "debug-command",
            tr("Debug a command…"),
            partial(debug_command, window),
            "file/open",
            icon="terminal-window",
        ),
    ]


def is_remote(named: Target | Path | str) -> bool:
    """Whether it names a database or a server."""
    if isinstance(named, Target):
        return isinstance(named, RemoteTarget)
    is_database = str(named).lower().endswith((".sqlite", ".sqlite3", ".db"))
    return is_url(named) or (is_database and not Path(named).is_dir())


async def read_remote(window: DocumentWindow, named: Target | Path | str) -> Document | None:
    """Returns `None` if the server has several graphs and the user chose none."""
    target = named if isinstance(named, Target) else remote_target(named)
    assert isinstance(target, RemoteTarget)
    return await _document(window, RemoteConnection(target.address))


async def _ask_address(window: DocumentWindow, is_server: bool) -> None:
    page = window.page
    dialog = AddressDialog(page, is_server)
    accepted, connection = await answered(dialog), dialog.connection
    if connection and not accepted:
        connection.close()
    elif connection:
        view = page.findChild(RemoteView)
        if view and view.has_code and not is_server:
            view.browse(remote_backend(connection))
        elif document := await _document(window, connection):
            await window.open(document)
            if window.page is page:  # The user chose to stay.
                connection.close()


async def _document(window: DocumentWindow, connection: RemoteConnection) -> Document | None:
    try:
        try:
            await connection.choose_graph()
        except StudioError as error:
            if error.code != ErrorCode.AMBIGUOUS_TARGET:
                raise
            (top := window.page.window()).show()
            if not (chosen := await pick_graph(top, error.values["choices"])):
                connection.close()
                return None
            connection.address.graph = chosen
        document = await open_remote(connection, window.kinds)
    except StudioError:
        connection.close()
        raise
    return document
