"""The form for what a run needs beside its input: context, config and a step limit."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from studio.core.errors import ErrorCode, StudioError
from studio.core.secret_rules import names_secret
from studio.core.secrets import holds_secret
from studio.debugger.api_keys import environment
from studio.debugger.session import Session
from studio.protocol.loading import DemoCall
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.page import Page
from studio.ui.kit.theme import M
from studio.ui.kit.widgets import column, frame, label
from studio.ui.values.fields import UNSET, JsonField, Schema, as_object, naming
from studio.ui.values.schema_form import SchemaForm
from studio.ui.workspace.project_settings import remember_values, remembered_values, with_remembered


class OptionsForm(QWidget):
    submitted = Signal()

    def __init__(
        self, session: Session, context_schema: Schema | None, demo: DemoCall | None = None
    ) -> None:
        """A `demo` fills in what the user has neither given nor had remembered."""
        super().__init__()
        self._session, options = session, with_remembered(session.target, session.options)
        self._ticks: dict[tuple[str, str], QCheckBox] = {}
        """By kind and name. The empty name stands for all the values in a JSON box."""
        unsaved = tr("not stored with the run")
        self._context: SchemaForm | JsonField
        self._config = JsonField(tr("Config values"), '{"user_id": "ada"}')
        self._limit = QSpinBox(minimum=1, maximum=10**9, value=options.max_steps)
        self._limit.setAccessibleName(tr("Step limit"))
        more = column(
            titled(tr("Config values"), self._config, unsaved, control=self._tick("config")),
            titled(tr("Step limit"), self._limit, tr("a run pauses after this many steps")),
            spacing=M,
        )
        self.more = frame(more)
        layout = column(self.more, spacing=M)
        if context_schema:
            self._context = SchemaForm(context_schema, tr("Context"), beside=self._context_tick)
            heading = label(f"{tr('Context').upper()}  ·  {unsaved}", "heading")
            whole = [] if self._context.fields else [self._tick("context")]
            layout.insertLayout(0, column(heading, *whole, self._context))
        else:
            self._context = JsonField(tr("Context"), '{"user_id": "ada"}')
            tick = self._tick("context")
            more.insertWidget(0, titled(tr("Context"), self._context, unsaved, control=tick))
        context = options.context or (demo and demo.context)
        config = options.config or (demo and demo.config)
        self.has_more = bool(config or (context and not context_schema))
        """It has values under `more`, which the user should see before they are used."""
        for form, values in ((self._context, context), (self._config, config)):
            form.set_value(values or UNSET)
            form.submitted.connect(self.submitted)
        self.setLayout(layout)

    def apply(self, asked_again: bool = False) -> None:
        """If a stored run has `asked_again` for its context, an empty form means the defaults."""
        context = _named(tr("Context"), self._context)
        config = _named(tr("Config values"), self._config)
        kept = {
            "context": self._ticked("context", context),
            "config": self._ticked("config", config),
        }
        for kind, values in kept.items():
            remember_values(self._session.target, kind, values)
        has_defaults = isinstance(self._context, SchemaForm) and self._context.defaults
        given = context if context or (asked_again and has_defaults) else None
        session, limit = self._session, self._limit.value()
        session.options = replace(
            session.options, context=given, config=config or None, max_steps=limit
        )

    def _tick(self, kind: str, name: str = "") -> QCheckBox:
        kept = remembered_values(self._session.target, kind)
        tick = self._ticks[kind, name] = QCheckBox(tr("Remember"))
        tick.setAccessibleName(tr("Remember {name}", name=name or kind))
        tick.setToolTip(tr("Keep it in your own settings, outside the project."))
        tick.setChecked(name in kept if name else bool(kept))
        return tick

    def _context_tick(self, name: str, schema: Schema) -> QCheckBox | None:
        is_number = schema.get("type") in ("integer", "number", "boolean")
        is_key = schema.get("format") == "password" or (names_secret(name) and not is_number)
        return None if is_key else self._tick("context", name)

    def _ticked(self, kind: str, values: dict[str, Any]) -> dict[str, Any]:
        on = {name for (of, name), tick in self._ticks.items() if of == kind and tick.isChecked()}
        chosen = {name: value for name, value in values.items() if on & {name, ""}}
        env = {**os.environ, **environment(self._session.target)} if chosen else {}
        for name, value in chosen.items():
            if holds_secret(name, value, env):
                raise StudioError(
                    ErrorCode.FORM,
                    "“{name}” looks like a key, and keys are not remembered. Untick Remember.",
                    name=name,
                )
        return chosen


def _named(title: str, form: SchemaForm | JsonField) -> dict[str, Any]:
    with naming(title, form):
        return as_object(form.value())


async def ask_options(page: Page, session: Session, reason: StudioError) -> bool:
    """Ask for the context or config that a stored run had."""
    dialog = FormDialog(page, tr("Before the run goes on"), translated(reason))
    options = OptionsForm(session, session.info.context_schema if session.info else None)

    async def apply() -> bool:
        options.apply(asked_again=True)
        return True

    dialog.form.addWidget(options)
    options.submitted.connect(dialog.offer(tr("Continue"), apply).click)
    return await answered(dialog)
