"""What this feature needs of the main window."""

from __future__ import annotations

from typing import Protocol

from studio.documents.document import Document
from studio.model.kinds import Kinds
from studio.ui.kit.page import Page


class DocumentWindow(Protocol):
    @property
    def page(self) -> Page: ...

    @property
    def kinds(self) -> Kinds: ...

    async def open(self, target: Document, /) -> None: ...

    async def close_document(self) -> None: ...
