"""Switches a project's model profiles to another model, and tries the connection first."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import replace
from textwrap import shorten

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget
from shiboken6 import isValid

from studio.core.errors import StudioError
from studio.core.text import Text, lines, map_values
from studio.debugger import api_keys
from studio.debugger.parts import findings, list_models, reach_model
from studio.documents import model_profiles
from studio.documents.model_profiles import Offer
from studio.model.kinds import Fix, Part, ResourceKind, Secret
from studio.model.project import Project
from studio.model.records import Settings
from studio.ui.forms.binding import Binding, refuse_leaks
from studio.ui.forms.choices import ChoiceControl
from studio.ui.forms.controls import unsaved_field
from studio.ui.forms.form import Form
from studio.ui.forms.inputs import Choice
from studio.ui.forms.pieces import labelled
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.lists import Entry, EntryList
from studio.ui.kit.notices import Level, banner
from studio.ui.kit.theme import XS, L, M
from studio.ui.kit.widgets import button, clear, column, frame, label, row, scrolling
from studio.ui.workspace import looks
from studio.ui.workspace.overlay import duration
from studio.ui.workspace.shell import Shell


async def choose_model(shell: Shell, profile: str = "") -> None:
    """Ask for the model of one profile or, with none named, of all that are in use."""
    shell.workspace.flush()
    dialog = _ModelDialog(shell, profile)
    accepted = await answered(dialog)
    dialog.stop_testing()
    if accepted:
        await dialog.apply()


class _ModelDialog(Dialog):
    def __init__(self, shell: Shell, profile: str) -> None:
        super().__init__(shell, tr("Choose a model"), width=760)
        self._shell, self._workspace = shell, shell.workspace
        self._target = shell.workspace.document.target
        self._in_use = [part.name for part in looks.models_in_use(shell.workspace)]
        self._profile = profile
        self._offers: list[Offer] = []
        self._saved: list[Offer] = []
        self._offer: Offer
        self._served: list[str] = []
        """The models that the server said it has."""
        self._secret: Secret | None = None
        self._test: asyncio.Task[None] | None = None
        self._key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._key.setAccessibleName(tr("API key"))
        self._key_note = label(role="hint", wrap=True)
        self._key_box = frame(
            column(labelled(tr("API key"), self._key), self._key_note, spacing=XS)
        )
        self._form, self._outcome = column(), column()
        self._list = EntryList(tr("Providers"), 30)
        self._list.setFixedWidth(190)
        self._list.currentRowChanged.connect(self._show)
        self._ask_list = button(tr("List the server’s models"), self._start_listing, "link", "list")
        self._keep = button(tr("Save for other projects…"), self._start_saving, "link", "star")
        self._forget = button(tr("Forget"), self._forget_saved, "link", "trash")
        self._links = frame(row(self._ask_list, self._keep, self._forget, None))
        details = scrolling(frame(column(self._form, self._key_box, None, spacing=M)))
        details.setFixedHeight(310)
        self.body.addLayout(row(self._list, column(details, self._links), spacing=L))
        self._add_profile_choice()
        self.body.addLayout(self._outcome)
        self._try = button(tr("Test the connection"), self._start_test, glyph="lightning")
        self.buttons.insertWidget(0, self._try)
        self.add_buttons(tr("Use this model"))
        self._fill_list()

    def accept(self) -> None:
        if self._is_complete():
            super().accept()

    def stop_testing(self) -> None:
        if self._test:
            self._test.cancel()

    async def apply(self) -> None:
        workspace, names = self._workspace, [self._profile] if self._profile else []
        key, secret = self._key.text().strip(), self._secret
        with workspace.editing("Choose a model"):
            model_profiles.switch(workspace.project, workspace.kinds, self._offer, names)
        if key and secret:
            place = await asyncio.to_thread(
                api_keys.save_key, self._target, secret.name, secret.host, key
            )
            self._shell.notify(_key_locations()[place], "success")
            workspace.keys_changed.emit()

    def _fill_list(self, saved_as: str = "") -> None:
        """List the offers, and show the one that was just saved or else the first."""
        kinds, fault = self._workspace.kinds, ""
        try:
            self._saved = model_profiles.saved(kinds)
        except StudioError as error:
            self._saved, fault = [], error.message
        presets = model_profiles.presets(kinds)
        other = {"base_url": "http://localhost:8000/v1"}
        self._offers = [
            *self._current(),
            *self._saved,
            *presets,
            *(Offer(tr("Another server"), first.kind, other) for first in presets[:1]),
            *model_profiles.scripted(kinds),
        ]
        entries = [
            Entry(
                translated(offer.title),
                self.accept,
                "star" if offer in self._saved else offer.kind.icon,
                "accent",
            )
            for offer in self._offers
        ]
        self._list.fill(entries)
        shown = next((offer for offer in self._saved if offer.title == saved_as), self._offers[0])
        self._list.setCurrentRow(self._offers.index(shown))
        if fault:
            self._report(fault, "error")

    def _current(self) -> list[Offer]:
        name = self._profile or next(iter(self._in_use), "")
        current = self._workspace.project.resources("models").get(name)
        kind = self._workspace.kinds.of(current) if current else None
        if current and isinstance(kind, ResourceKind) and not kind.scripted:
            return [Offer(tr("In use now"), kind, current.settings)]
        return []

    def _add_profile_choice(self) -> None:
        if len(self._in_use) > 1:
            options = [
                ("", tr("Every model of the project")),
                *((name, name) for name in self._in_use),
            ]
            choice = Choice(tr("Use it for"), lambda: options)
            choice.set_value(self._profile)
            choice.chosen.connect(choice.set_value)
            choice.chosen.connect(lambda name: setattr(self, "_profile", name))
            self.body.addLayout(labelled(tr("Use it for"), choice))

    def _part(self) -> Part:
        """The profile as it is being filled in."""
        return self._offer.part(self._workspace.kinds)

    def _show(self, index: int) -> None:
        if index < 0:
            return
        self._workspace.flush()
        self._offer = offer = self._offers[index]
        self._served = []
        self._key.clear()
        clear(self._form)
        # Where a preset names the key's variable, only the key itself is asked for.
        named = {secret.name for secret in offer.kind.secrets(self._part())}
        fields = [
            replace(field, advanced=True) if str(offer.settings.get(field.key)) in named else field
            for field in (() if offer.kind.scripted else offer.kind.fields)
        ]
        self._form.addWidget(label(tr(offer.kind.description), "muted", wrap=True))
        binding = Binding(
            self._workspace,
            Project().root,
            lambda: fields,
            lambda: self._offer.settings,
            self._write,
            suggest=lambda key: self._served or offer.kind.suggestions(self._part(), key),
        )
        self._fields = Form(binding, expanded=False)
        self._form.addWidget(self._fields)
        self._try.setVisible(not offer.kind.scripted)
        self._links.setVisible(not offer.kind.scripted)
        self._forget.setVisible(offer in self._saved)
        self._changed()

    def _write(self, changed: Settings, merge: Hashable = None) -> None:
        settings = {k: v for k, v in {**self._offer.settings, **changed}.items() if v is not None}
        before, offer = self._part(), replace(self._offer, settings=settings)
        after = offer.part(self._workspace.kinds)
        refuse_leaks(before, after)
        if list(offer.kind.reaches(before)) != list(offer.kind.reaches(after)):
            self._served = []
        self._offer = offer
        self._changed()

    def _changed(self) -> None:
        self.stop_testing()
        self._show_problem()
        self._secret = secret = next(iter(self._offer.kind.secrets(self._part())), None)
        self._key_box.setVisible(secret is not None)
        if secret:
            self._shell.spawn(self._look_for_key(secret))

    def _show_problem(self) -> None:
        """Say at once that the model is deprecated, or that it lacks an option."""
        self._clear_report()
        part = self._part()
        problems = () if self._offer.kind.scripted else self._offer.kind.problems(part)
        if problem := next(iter(problems), None):
            fix = problem.fix
            fixes = [button(translated(fix.label), lambda: self._fix(part, fix))] if fix else []
            self._report(problem.message, problem.severity, *fixes)

    def _fix(self, part: Part, fix: Fix) -> None:
        fix.apply(part.project)
        self._offer = replace(self._offer, settings=part.live(part.project).settings)
        self._fields.refresh()
        self._changed()

    async def _look_for_key(self, secret: Secret) -> None:
        source = await asyncio.to_thread(
            api_keys.key_source, self._target, secret.name, secret.host
        )
        if secret is self._secret and isValid(self):
            note = tr(
                "It is sent only to {host}, and never saved in the project file.", host=secret.host
            )
            self._key_note.setText(_key_locations()[source] if source else note)
            # The environment's key wins, so one that is typed here would not be used.
            self._key.setEnabled(source != "environment")
            self._key.setPlaceholderText("••••••••" if source else tr("Paste the key"))

    def _is_complete(self) -> bool:
        self._workspace.flush()
        part = self._part()
        if self._offer.kind.scripted:
            return True
        missing = [
            tr("Fill in “{field}”.", field=tr(f.label))
            for f in part.fields
            if f.required and not part[f.key]
        ]
        faults = [
            *filter(None, [unsaved_field(self)]),
            *missing,
            *(p.message for p in self._offer.kind.problems(part) if p.severity == "error"),
        ]
        if faults:
            self._report(faults[0], "error")
        return not faults

    def _report(self, text: str, level: Level, *controls: QWidget) -> None:
        self._clear_report()
        # A server's error may be pages long, and the dialog has to stay on the screen.
        brief = map_values(text, lambda words: shorten(words, 300) if len(words) > 300 else words)
        self._outcome.addWidget(banner(brief, level, *controls))

    def _clear_report(self) -> None:
        clear(self._outcome)
        QTimer.singleShot(0, self, self.fit_height)

    def _start_test(self) -> None:
        if self._is_complete():
            self._start(self._test_model, tr("Asking the model…"))

    def _start_listing(self) -> None:
        self._workspace.flush()
        self._start(self._list_models, tr("Asking the server…"))

    def _start(self, work: Callable[[str], Awaitable[None]], note: str) -> None:
        async def ask() -> None:
            if not await self._shell.may_run():
                self._show_problem()
                return
            try:
                await work(self._key.text().strip())
            except StudioError as error:
                self._report(error.message, "error")

        self.stop_testing()
        self._report(note, "info")
        self._test = self._shell.spawn(ask())

    async def _test_model(self, key: str) -> None:
        reached = await reach_model(self._target, self._part(), key)
        answered_in = Text(
            "It answered in {time}: {reply}",
            time=duration(reached.seconds),
            reply=reached.reply[:80],
        )
        has_fault = reached.tool_fault or reached.structured_fault
        self._report(
            lines([answered_in, *findings(reached)]), "warning" if has_fault else "success"
        )

    async def _list_models(self, key: str) -> None:
        self._served = await list_models(self._target, self._part(), key)
        if not self._served:
            self._report(tr("The server lists no models."), "warning")
            return
        self._report(tr("The list under “Model” now has the server’s own models."), "success")
        if isinstance(control := self._fields.go_to("model", 0), ChoiceControl):
            control.choice.showPopup()

    def _start_saving(self) -> None:
        if self._is_complete():
            self._shell.spawn(self._save())

    async def _save(self) -> None:
        explained = tr("Its settings are offered in every project. The key is not copied.")
        question = Dialog(self, tr("Save for other projects"), explained)
        is_saved = self._offers[self._list.currentRow()] in self._saved
        name = QLineEdit(self._offer.title if is_saved else self._part().summary())
        name.setAccessibleName(tr("Name"))
        question.body.addLayout(labelled(tr("Name"), name))
        question.add_buttons(tr("Save"))
        if not await answered(question):
            return
        try:
            model_profiles.save(name.text(), self._part())
        except StudioError as error:
            self._report(error.message, "error")
            return
        key = self._key.text()
        self._fill_list(name.text().strip())
        self._key.setText(key)

    def _forget_saved(self) -> None:
        try:
            model_profiles.forget(self._offer.title)
        except StudioError as error:
            self._report(error.message, "error")
        else:
            self._fill_list()


def _key_locations() -> dict[str, str]:
    return {
        "environment": tr("The key comes from the environment."),
        ".env": tr("The key is kept in the project’s .env file, which git ignores."),
        "keyring": tr("The key is kept in the system’s keyring."),
    }
