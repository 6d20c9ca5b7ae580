"""What the parts of an agent's page share: its code as it stands, and the way to patch it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from studio.core.errors import StudioError
from studio.documents.written import WrittenDocument
from studio.model.fields import Field
from studio.model.records import Settings
from studio.source.patches.agents.editing import AgentEditor
from studio.source.patches.agents.outline import Outline, outline
from studio.source.patches.applying import followed
from studio.source.text import Place
from studio.ui.forms.binding import Binding
from studio.ui.kit.i18n import tr
from studio.ui.kit.notices import Choice
from studio.ui.kit.widgets import button
from studio.ui.workspace.shell import Shell

Act = Callable[[AgentEditor], object]
_CHOICE = "shared"


class AgentEdits:
    def __init__(self, shell: Shell, document: WrittenDocument, graph: str, card: int) -> None:
        self.shell, self.workspace, self.document = shell, shell.workspace, document
        self.graph, self.card = graph, card
        self.everywhere: set[str] = set()
        """The fields that the user has chosen to change for all who share them."""
        self.choices_made = 0
        self._texts = document.texts()
        self._outline = outline(document.reading, graph)

    @property
    def outline(self) -> Outline:
        """An undo may remove the agent a moment before its page goes. The last one then stays."""
        if self._texts != self.document.texts():
            self._texts = self.document.texts()
            with suppress(StudioError):
                self._outline = outline(self.document.reading, self.graph)
        return self._outline

    def patch(self, field: str, act: Act, merge: Hashable = None) -> None:
        """Makes one undo step, or raises. What is shared waits for the user's choice."""
        try:
            with self.document.editing_agent(self.graph, field in self.everywhere, merge) as editor:
                act(editor)
        except StudioError as error:
            if "shared" in error.values:
                self._offer_choice(error, field, act)
            raise

    def attempt(self, field: str, act: Act) -> bool:
        """Like `patch`, for a button: a refusal becomes a notice."""
        self.workspace.flush()
        try:
            self.patch(field, act)
        except StudioError as error:
            if "shared" not in error.values:
                self.workspace.refused.emit(str(error))
            return False
        return True

    def binding(
        self,
        fields: Callable[[], Sequence[Field]],
        read: Callable[[], Settings],
        write: Callable[[Settings, Hashable], object],
    ) -> Binding:
        return Binding(self.workspace, self.workspace.graph, fields, read, write, self.card)

    def drafts(self, field: str) -> list[str]:
        """The keys under which typed text that was refused is kept."""
        places = self.workspace.drafts.texts
        return [key for record, key in places if record == self.card and key.startswith(field)]

    def drop_drafts(self, field: str) -> None:
        self.workspace.drafts.drop(*((self.card, key) for key in self.drafts(field)))

    def link(self, place: Place) -> QPushButton:
        text = tr("{file}, line {line}", file=place.file.path.name, line=place.line)
        return button(text, partial(self._show, place), "link")

    def _offer_choice(self, error: StudioError, field: str, act: Act) -> None:
        def own(editor: AgentEditor) -> None:
            editor.own_copy(error.values["shared"], error.values["places"])
            act(editor)

        choices: list[Choice] = [(tr("Change it for all"), partial(self._chosen, field, act, True))]
        with suppress(StudioError), followed():  # It is offered only where it would work.
            own(AgentEditor(self.document.reading, self.graph))
            choices.append((tr("Only this agent"), partial(self._chosen, field, own, False)))
        self.shell.notify(str(error), "warning", choices, key=_CHOICE)
        # The choice is about the code as it is now.
        self.workspace.changed.connect(
            partial(_dismiss, self.shell), Qt.ConnectionType.SingleShotConnection
        )

    def _chosen(self, field: str, act: Act, everywhere: bool) -> None:
        self.drop_drafts(field)
        self.choices_made += 1
        try:
            with self.document.editing_agent(self.graph, everywhere) as editor:
                act(editor)
        except StudioError as error:
            self.workspace.refused.emit(str(error))

    def _show(self, place: Place) -> None:
        self.workspace.file_requested.emit(place.file.path, place.line)


def _dismiss(shell: Shell, changes: object) -> None:
    shell.notices.dismiss(_CHOICE)
