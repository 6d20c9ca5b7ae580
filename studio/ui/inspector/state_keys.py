"""The Keys tab: what the state holds."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from studio.documents.document import Capability
from studio.model.kinds import common, editing
from studio.model.names import unique_name
from studio.model.records import Record, StateKey
from studio.ui.forms.binding import bind_options
from studio.ui.forms.form import Form
from studio.ui.inspector.key_card import KeyCard
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import L, M
from studio.ui.kit.widgets import button, column, discard, frame, label, row, scrolling
from studio.ui.workspace.shell import Shell

_BATCH = 20


class KeysPanel(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._workspace = shell, shell.workspace
        self._area = scrolling()
        self._cards: dict[int, KeyCard] = {}
        self._list: QVBoxLayout | None = None
        self._rest = QTimer(self, singleShot=True, interval=10)
        self._rest.timeout.connect(self._follow)
        self.setLayout(column(self._area))
        shell.right.add_tab("keys", tr("Keys"), self, 15)
        self._workspace.path_changed.connect(self._build)
        self._workspace.changed.connect(lambda: self._follow())
        self._workspace.record_requested.connect(self._open)

    def showEvent(self, event: QShowEvent) -> None:
        if not self._area.widget():
            self._build()

    def add_key(self) -> None:
        workspace, key = self._workspace, None
        name = unique_name("key", workspace.graph.state.__contains__, "_")
        with workspace.editing("Add key"):
            key = editing.add_key(workspace.project, workspace.graph, name)
        self._open(key)

    def _open(self, record: Record | None) -> None:
        if isinstance(record, StateKey):
            self._shell.right.show_tab("keys")
            self._follow(first=record.id)
            if card := self._cards.get(record.id):
                card.expand(True)
                card.focus_name()
                QTimer.singleShot(20, card, lambda: self._area.ensureWidgetVisible(card))

    def _build(self) -> None:
        if not self.isVisible() and not self._area.widget():
            return
        workspace, graph = self._workspace, self._workspace.graph
        intro = tr(
            "The state is what nodes pass along. Point at a key to see who reads and writes it."
        )
        self._list, self._cards = column(spacing=6), {}
        page = column(
            row(
                label(tr("State keys"), "title"),
                None,
                button(tr("Add a key"), self.add_key, "", "plus"),
            ),
            label(intro, "hint", wrap=True),
            self._list,
            spacing=M,
            margin=L,
        )
        if workspace.document.can(Capability.FORMS):
            page.addWidget(Form(bind_options(workspace, graph, common.GRAPH_FIELDS)))
        page.addStretch(1)
        self._area.setWidget(frame(page))
        self._follow()

    def _follow(self, first: int = 0) -> None:
        """Give each key its card, a batch at a time, so that hundreds do not stall the window."""
        if self._list is None:
            return
        keys = {key.id: key for key in self._workspace.graph.all(StateKey)}
        for gone in self._cards.keys() - keys.keys():
            discard(self._cards.pop(gone))
        missing = sorted(keys.keys() - self._cards.keys(), key=lambda key: (key != first, key))
        for key in missing[:_BATCH]:
            place = sum(other < key for other in self._cards)
            card = self._cards[key] = KeyCard(self._shell, keys[key])
            self._list.insertWidget(place, card)
            card.show()
        if missing[_BATCH:]:
            self._rest.start()
