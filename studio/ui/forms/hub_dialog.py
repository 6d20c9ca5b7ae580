"""The dialog that pulls a prompt from LangSmith's hub into a field, or pushes the field's text."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit
from shiboken6 import isValid

from studio.core.errors import ErrorCode, StudioError
from studio.documents.hub.client import Hub
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import Page

T = TypeVar("T")


class HubDialog(FormDialog):
    """It shows a further field when the hub's answer calls for one."""

    def __init__(self, page: Page, hub: Hub, title: str, about: str) -> None:
        super().__init__(page, title, about)
        self._hub = hub
        self._name = QLineEdit(placeholderText=tr("name, or owner/name"))
        self._message, self._key = QComboBox(), QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._unescaped = QCheckBox(tr("Put values in without escaping them"))
        fields = ((tr("Name"), self._name), (tr("Message"), self._message), (tr("Key"), self._key))
        rows = [titled(text, field) for text, field in fields]
        for text, field in fields:
            field.setAccessibleName(text)
        for each in (*rows, self._unescaped):
            self.form.addWidget(each)
            each.setVisible(each is rows[0])
        _, self._message_row, self._key_row = rows
        self._name.textEdited.connect(self._forget_messages)
        self._name.setFocus()

    def _forget_messages(self) -> None:
        self._message.clear()
        self._message_row.hide()

    async def _ask(self, call: Callable[[str, int | None], T]) -> T:
        name, number = self._name.text().strip(), self._message.currentIndex() + 1 or None
        try:
            if key := self._key.text().strip():
                await asyncio.to_thread(self._hub.save_key, key)
            return await asyncio.to_thread(call, name, number)
        except StudioError as error:
            if self._is_open():
                self._offer_remedy(error)
            raise

    def _is_open(self) -> bool:
        return isValid(self) and self.isVisible()

    def _offer_remedy(self, error: StudioError) -> None:
        if choices := error.values.get("choices"):
            self._message.clear()
            self._message.addItems(choices)
            self._message_row.show()
        elif error.values.get("escapes"):
            self._unescaped.show()
        elif error.code == ErrorCode.MISSING_KEY:
            self._key_row.show()
            self._key.setFocus()


class PullDialog(HubDialog):
    def __init__(self, page: Page, hub: Hub, take: Callable[[str], object]) -> None:
        about = tr("The text from {host} replaces this one. Undo brings it back.", host=hub.host)
        super().__init__(page, hub, tr("Pull from LangSmith"), about)
        self._take = take
        self.offer(tr("Pull"), self._pull)

    async def _pull(self) -> bool:
        unescaped = self._unescaped.isChecked()
        text = await self._ask(lambda name, number: self._hub.pull(name, number, unescaped))
        if self._is_open():
            self._take(text)
        return True


class PushDialog(HubDialog):
    def __init__(self, page: Page, hub: Hub, text: str) -> None:
        about = tr(
            "The text goes to {host} as a new commit. A new prompt is private, and one that is "
            "public stays so.",
            host=hub.host,
        )
        super().__init__(page, hub, tr("Push to LangSmith"), about)
        self._text = text
        self.offer(tr("Push"), self._push)

    async def _push(self) -> bool:
        page = self._page
        url = await self._ask(lambda name, number: self._hub.push(name, self._text, number))
        page.notify(tr("Pushed to {url}", url=url) if url else tr("The hub has this text already."))
        return True
