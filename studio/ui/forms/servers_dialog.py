"""The dialog that adds MCP servers from the JSON that other programs use."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from pathlib import Path

from studio.core.errors import StudioError
from studio.documents.servers import config_text, read_servers
from studio.model.records import Resource
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import choose_path
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import Page
from studio.ui.kit.widgets import button
from studio.ui.workspace.workspace import Workspace


class ServersDialog(FormDialog):
    def __init__(
        self, page: Page, workspace: Workspace, then: Callable[[Resource], object]
    ) -> None:
        about = tr(
            "Paste the JSON from a server’s README or from another program. Its keys go to your "
            "keyring or to .env, and never into the project."
        )
        super().__init__(page, tr("Add MCP servers"), about, width=620)
        self._workspace, self._then = workspace, then
        self.text = CodeEditor("json")
        self.text.setAccessibleName(tr("JSON"))
        self.text.setPlaceholderText('{"mcpServers": {"name": {"command": "npx", "args": []}}}')
        self.text.setFixedHeight(260)
        browse = button(tr("From a file…"), lambda: page.spawn(self._browse()), "small")
        self.form.addWidget(titled(tr("JSON"), self.text, control=browse))
        self.offer(tr("Add"), self._add)
        self.text.setFocus()

    async def _browse(self) -> None:
        if file := await choose_path(self, tr("Add MCP servers"), Path.home(), "*.json *.jsonc"):
            try:
                self.text.set_text(config_text(file))
            except StudioError as error:
                self.complain(str(error))

    async def _add(self) -> bool:
        workspace = self._workspace
        servers = read_servers(workspace.document, self.text.toPlainText())
        await asyncio.to_thread(servers.save_keys, workspace.document)
        with workspace.project.edit("Add"):
            added = servers.add(workspace.document)
            for tool in added:
                self._then(tool)
        workspace.keys_changed.emit()
        workspace.record_requested.emit(added[0], "", 0)
        return True
