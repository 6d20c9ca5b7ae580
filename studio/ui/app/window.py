"""The main window, which shows the welcome screen or one document."""

from __future__ import annotations

import asyncio
import gc
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from types import TracebackType

import qasync
from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow

from studio.core.errors import ErrorCode, StudioError
from studio.documents.document import Document
from studio.documents.locating import locate
from studio.documents.opening import open_document
from studio.documents.read_only.attached import AttachedDocument
from studio.model.kinds import Kinds, load_kinds
from studio.protocol.attached import Launch
from studio.target import Target
from studio.ui import remote
from studio.ui.app.app_commands import app_commands
from studio.ui.app.editor import Editor
from studio.ui.app.menus import menu_titles
from studio.ui.app.welcome import Welcome
from studio.ui.kit.collector import Collector
from studio.ui.kit.dialogs.picker import pick_graph
from studio.ui.kit.i18n import set_language, tr
from studio.ui.kit.keyboard import keyboard
from studio.ui.kit.page import Page
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import icon, theme
from studio.ui.remote.connecting import read_remote
from studio.ui.remote.debug_command import may_leave_command
from studio.ui.workspace import recent

PRODUCT = "StateGraph Studio"
_FIRST_SIZE = QSize(1600, 960)


class Window(QMainWindow):
    page: Page

    def __init__(self) -> None:
        theme.apply(recall("theme", "system"))
        set_language(recall("language", ""))
        super().__init__()
        self._collector = Collector(self)
        self.closed = asyncio.Event()
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("tree-structure-fill", "accent"))
        self._menus = QTimer(self, singleShot=True, interval=0)
        self._menus.timeout.connect(self._finish_page)
        if not self.restoreGeometry(recall("geometry", QByteArray())):
            self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))
        self._show(Page())

    @cached_property
    def kinds(self) -> Kinds:
        return load_kinds()

    @property
    def editor(self) -> Editor | None:
        return self.page if isinstance(self.page, Editor) else None

    async def start(self, target: Target | Launch | str | None) -> None:
        """Show the first page. If the target cannot be opened, the welcome screen says why."""
        try:
            if isinstance(target, Launch):
                document: Document | None = AttachedDocument(target, self.kinds)
            else:
                document = await self._read(target) if target else None
        except StudioError as error:
            await self._switch(None)
            self.page.notify(str(error), "error")
        else:
            await self._switch(document)
        self.show()
        self._collector.start()  # A tick that fell due meanwhile would delay the first frame.

    async def open(self, target: Document | Target | Path | str) -> None:
        if not await self._may_leave():
            return
        try:
            document = target if isinstance(target, Document) else await self._read(target)
        except StudioError as error:
            self.page.notify(str(error), "error")
            return
        if document and self.editor and self.editor.saving.edited_since_asked():
            await self.open(target)
        elif document:
            await self._switch(document)

    async def close_document(self) -> None:
        if await self._may_leave():
            await self._switch(None)

    async def change_language(self, language: str) -> None:
        remember("language", language)
        set_language(language)
        old = self.editor.workspace if self.editor else None
        if old:
            old.flush()
        await self._switch(old.document if old else None)
        if old and self.editor:
            self.editor.workspace.drafts.texts = old.drafts.texts

    async def quit(self) -> None:
        if await self._may_leave():
            remember("geometry", self.saveGeometry())
            self.hide()
            await self._leave_for(None)
            self.closed.set()

    def report_fault(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Show an uncaught error. Qt swallows it, so a click would seem to have done nothing."""
        sys.__excepthook__(kind, error, trace)
        text = tr("Something went wrong inside the editor: {error}", error=repr(error))
        QTimer.singleShot(0, self, lambda: self.page.notify(text, "error", key="fault"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()[:1]))

    def dropEvent(self, event: QDropEvent) -> None:
        self.page.spawn(self.open(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.closed.is_set())
        if not self.closed.is_set():
            self.page.spawn(self.quit())

    async def _may_leave(self) -> bool:
        if (editor := self.editor) is None:
            return True
        document = editor.workspace.document
        return await editor.saving.may_close() and await may_leave_command(editor, document)

    async def _read(self, named: Target | Path | str) -> Document | None:
        """Returns `None` if the target holds several graphs and the user chose none."""
        if remote.is_remote(named):
            return await read_remote(self, named)

        def read() -> Document:
            return open_document(named if isinstance(named, Target) else locate(named), self.kinds)

        try:
            reading = asyncio.to_thread(read)
            starting = type(self.page) is Page
            with keyboard().holding():
                return await (reading if starting else self.page.working(tr("Opening…"), reading))
        except StudioError as error:
            if error.code != ErrorCode.AMBIGUOUS_TARGET:
                raise
            self.show()
            if not (chosen := await pick_graph(self, error.values["choices"])):
                return None
            if isinstance(named, Target):
                return await self._read(named.with_entry(chosen))
            return await self._read(locate(named, chosen))

    async def _leave_for(self, document: Document | None) -> None:
        old = self.editor.workspace.document if self.editor else None
        await self.page.shut_down()
        if isinstance(old, AttachedDocument) and old is not document:
            old.close()

    async def _switch(self, document: Document | None) -> None:
        await self._leave_for(document)
        if document:
            if not remote.is_remote(document.target):
                recent.add(document)
            self._show(Editor(document, self))
        else:
            self._show(Welcome(self.kinds, self.open))

    def _show(self, page: Page) -> None:
        self.page = page
        # To make a page and to paint it in one turn of the loop would stall.
        self.setUpdatesEnabled(not self.isVisible())
        page.commands.add(*app_commands(self), *remote.commands(self))
        page.commands.added.connect(self._menus.start)
        self._menus.start()
        self.setCentralWidget(page)
        self.setWindowTitle(PRODUCT)
        if isinstance(page, Editor):
            page.saving.status_changed.connect(partial(self._show_title, page))
            page.workspace.open_requested.connect(lambda target: page.spawn(self.open(target)))
            self._show_title(page)
        page.take_focus()

    def _finish_page(self) -> None:
        self.page.commands.fill_menu_bar(self.menuBar(), menu_titles())
        self.setUpdatesEnabled(True)

    def _show_title(self, editor: Editor) -> None:
        title = editor.workspace.document.title
        if editor.saving.unsaved:
            title = tr("{title} (unsaved)", title=title)
        self.setWindowTitle(f"{title} – {PRODUCT}")


def run(target: Target | Launch | str | None, shown: Callable[[Window], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would not notice it inside Qt's loop
    gc.freeze()  # The modules stay for good, so no collection need go through them.
    app = QApplication(sys.argv[:1])
    app.setApplicationName(PRODUCT)
    # Quitting with the last window would stop the loop before the runners are ended.
    app.setQuitOnLastWindowClosed(False)
    # Each call from Qt into Python waits this long for a busy background thread.
    sys.setswitchinterval(0.0005)
    with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(app)) as runner:
        runner.run(_run_window(target, shown))


async def _run_window(
    target: Target | Launch | str | None, shown: Callable[[Window], None]
) -> None:
    # qasync's own pool starts ten threads at once.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())
    window = Window()
    if window.height() >= window.screen().availableSize().height():
        # Its title bar would push the status bar off the screen.
        window.setWindowState(Qt.WindowState.WindowMaximized)
    await window.start(target)
    shown(window)
    sys.excepthook = window.report_fault
    await window.closed.wait()
