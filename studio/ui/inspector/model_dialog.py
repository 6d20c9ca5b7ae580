"""Switches a project's model profiles to another model, and tries the connection first."""

from __future__ import annotations

import asyncio
from collections.abc import Hashable
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QLineEdit
from shiboken6 import isValid

from studio.core.errors import StudioError
from studio.debugger import api_keys
from studio.debugger.parts import reach_model
from studio.model import edits
from studio.model.kinds import Part, ResourceKind, Secret, editing
from studio.model.project import Project
from studio.model.records import Resource, Settings
from studio.ui.forms.binding import Binding, refuse_leaks
from studio.ui.forms.form import Form
from studio.ui.forms.inputs import Choice
from studio.ui.forms.pieces import labelled
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.i18n import tr
from studio.ui.kit.lists import Entry, EntryList
from studio.ui.kit.notices import Level, banner
from studio.ui.kit.theme import XS, L, M
from studio.ui.kit.widgets import button, clear, column, frame, label, row, scrolling
from studio.ui.workspace import looks
from studio.ui.workspace.overlay import duration
from studio.ui.workspace.shell import Shell


@dataclass(frozen=True)
class _Offer:
    title: str
    kind: ResourceKind
    settings: Settings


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
        super().__init__(shell, tr("Choose a model"), width=680)
        self._shell, self._workspace = shell, shell.workspace
        self._target = shell.workspace.document.target
        self._in_use = [part.name for part in looks.models_in_use(shell.workspace)]
        self._profile = profile
        self._offers = self._list_offers()
        self._offer = self._offers[0]
        self._secret: Secret | None = None
        self._test: asyncio.Task[None] | None = None
        self._key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._key.setAccessibleName(tr("API key"))
        self._key_note = label(role="hint", wrap=True)
        self._key_box = frame(
            column(labelled(tr("API key"), self._key), self._key_note, spacing=XS)
        )
        self._form, self._outcome = column(), column()
        offers = EntryList(tr("Providers"))
        offers.setFixedWidth(190)
        offers.fill(
            [Entry(offer.title, self.accept, offer.kind.icon, "accent") for offer in self._offers]
        )
        offers.currentRowChanged.connect(lambda index: self._show(self._offers[index]))
        details = scrolling(frame(column(self._form, self._key_box, None, spacing=M)))
        details.setFixedHeight(330)
        self.body.addLayout(row(offers, details, spacing=L))
        self._add_profile_choice()
        self.body.addLayout(self._outcome)
        self._try = button(tr("Test the connection"), self._start_test, glyph="lightning")
        self.buttons.insertWidget(0, self._try)
        self.add_buttons(tr("Use this model"))
        offers.setCurrentRow(0)

    def accept(self) -> None:
        if self._is_complete():
            super().accept()

    def stop_testing(self) -> None:
        if self._test:
            self._test.cancel()

    async def apply(self) -> None:
        workspace, project, offer = self._workspace, self._workspace.project, self._offer
        key, secret = self._key.text().strip(), self._secret
        with workspace.editing("Choose a model"):
            models = project.resources("models")
            names = [self._profile] if self._profile else self._in_use or list(models)[:1]
            for model in (models[name] for name in names):
                if looks.is_scripted(workspace.part(model)) and not offer.kind.scripted:
                    # Its replies are the user's work, and the way back.
                    spare = f"{model.name}_scripted"
                    editing.add_resource(
                        project, workspace.kinds, "models", model.kind, spare, model.settings
                    )
                settings = offer.settings
                if offer.kind.scripted and (spare_model := models.get(f"{model.name}_scripted")):
                    settings = spare_model.settings
                    if spare_model.name not in self._in_use:
                        edits.remove(project, project.root, [spare_model])
                elif offer.kind.scripted and model.kind == offer.kind.id:
                    continue
                edits.update(project, project.root, model, kind=offer.kind.id, settings=settings)
            if not names:
                editing.add_resource(
                    project, workspace.kinds, "models", offer.kind.id, "main", offer.settings
                )
        if key and secret:
            place = await asyncio.to_thread(
                api_keys.save_key, self._target, secret.name, secret.host, key
            )
            self._shell.notify(_key_locations()[place], "success")
            workspace.keys_changed.emit()

    def _list_offers(self) -> list[_Offer]:
        workspace = self._workspace
        kinds = workspace.kinds.resources["models"].values()
        offers = [
            _Offer(title, kind, preset)
            for kind in kinds
            for title, preset in kind.presets.items()
            if not kind.scripted
        ]
        offers += (
            [_Offer(tr("Another server"), offers[0].kind, {"base_url": "http://localhost:8000/v1"})]
            if offers
            else []
        )
        offers += [_Offer(tr(kind.title), kind, {}) for kind in kinds if kind.scripted]
        current = workspace.project.resources("models").get(
            self._profile or next(iter(self._in_use), "")
        )
        kind = workspace.kinds.of(current) if current else None
        if current and isinstance(kind, ResourceKind) and not kind.scripted:
            offers.insert(0, _Offer(tr("In use now"), kind, current.settings))
        return offers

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

    def _part(self, settings: Settings | None = None) -> Part:
        """The profile as it is being filled in, in a project of its own."""
        scratch, offer = Project(), self._offer
        values = offer.settings if settings is None else settings
        model = scratch.put(
            scratch.root, Resource("models", "main", offer.kind.id, settings=values)
        )
        return Part(scratch, self._workspace.kinds, scratch.root, model)

    def _show(self, offer: _Offer) -> None:
        self._workspace.flush()
        self._offer = offer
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
        )
        self._form.addWidget(Form(binding, expanded=False))
        self._try.setVisible(not offer.kind.scripted)
        self._changed()

    def _write(self, changed: Settings, merge: Hashable) -> None:
        settings = {k: v for k, v in {**self._offer.settings, **changed}.items() if v is not None}
        refuse_leaks(self._part(), self._part(settings))
        self._offer = replace(self._offer, settings=settings)
        self._changed()

    def _changed(self) -> None:
        self.stop_testing()
        clear(self._outcome)
        self._secret = secret = next(iter(self._offer.kind.secrets(self._part())), None)
        self._key_box.setVisible(secret is not None)
        if secret:
            self._shell.spawn(self._look_for_key(secret))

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
            *missing,
            *(p.message for p in self._offer.kind.problems(part) if p.severity == "error"),
        ]
        if faults:
            self._report(faults[0], "error")
        return not faults

    def _report(self, text: str, level: Level) -> None:
        clear(self._outcome)
        self._outcome.addWidget(banner(text, level))

    def _start_test(self) -> None:
        self.stop_testing()
        if self._is_complete():
            self._report(tr("Asking the model…"), "info")
            self._test = self._shell.spawn(self._ask())

    async def _ask(self) -> None:
        if not await self._shell.may_run():
            clear(self._outcome)
            return
        try:
            reached = await reach_model(self._target, self._part(), self._key.text().strip())
        except StudioError as error:
            self._report(str(error), "error")
        else:
            text = tr(
                "It answered in {time}: {reply}",
                time=duration(reached.seconds),
                reply=reached.reply[:80],
            )
            self._report(text, "success")


def _key_locations() -> dict[str, str]:
    return {
        "environment": tr("The key comes from the environment."),
        ".env": tr("The key is kept in the project’s .env file, which git ignores."),
        "keyring": tr("The key is kept in the system’s keyring."),
    }
