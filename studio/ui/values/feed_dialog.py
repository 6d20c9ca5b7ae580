"""A dialog that shows a long feed a page at a time."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from studio.ui.kit.dialogs.base import Dialog
from studio.ui.kit.feed.feed import Feed
from studio.ui.kit.feed.paging import Pager
from studio.ui.kit.i18n import tr


class FeedDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, text: str, width: int) -> None:
        super().__init__(parent, title, text, min(width, parent.width() - 40))
        self.feed, self.pager = Feed(title, margin=0), Pager(self, self.refresh)
        self.feed.setMinimumHeight(max(min(parent.height() - 300, 480), 160))
        self.body.addWidget(self.feed, 1)
        self.add_buttons(tr("Close"), cancel=False)

    def refresh(self) -> None:
        raise NotImplementedError
