"""Asks what stands in for a node or a tool."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox, QWidget

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.protocol.packing import to_json
from studio.protocol.pins import TIMEOUT, UNCHECKED, Pin, failing
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.form import FormDialog, titled
from studio.ui.kit.i18n import tr
from studio.ui.kit.page import Page


class PinDialog(FormDialog):
    def __init__(
        self, page: Page, names: Sequence[str], suggest: Callable[[str], Pin | None]
    ) -> None:
        """`suggest` gives the pin that a name has, or else that of its last result."""
        about = tr("A pin holds for your runs and cases here, and is never exported.")
        super().__init__(page, tr("Pin"), about)
        self.pin, self._suggest = Pin("", "off"), suggest
        self._name, self._kind = QComboBox(editable=True), QComboBox()
        self._error_box, self._value = QComboBox(editable=True), CodeEditor("json", (4, 12))
        self._names = {name.removesuffix(UNCHECKED): name for name in names}
        self._name.addItems(list(self._names))
        self._error_box.addItems(["", "429", "500", TIMEOUT, "ValueError: no such order"])
        for kind, title in (
            ("value", tr("Gives this result, and does not run")),
            ("fail", tr("Fails, and does not run")),
            ("live", tr("Runs for real in a replay")),
            ("recorded", tr("Stays recorded in a replay")),
        ):
            self._kind.addItem(title, kind)
        result = tr("JSON. A node’s result is an object with the state keys that it writes.")
        error = tr("A status, timeout or a class. Leave it empty for a plain error.")
        self._parts: dict[str, QWidget] = {}
        for key, title, control, note in (
            ("", tr("Node or tool"), self._name, ""),
            ("", tr("What it does"), self._kind, ""),
            ("value", tr("Result"), self._value, result),
            ("fail", tr("Error"), self._error_box, error),
        ):
            control.setAccessibleName(title)
            self.form.addWidget(part := titled(title, control, help_text=note))
            self._parts |= {key: part} if key else {}
        self._kind.currentIndexChanged.connect(self._show_kind)
        self._name.currentIndexChanged.connect(self._fill)
        self._fill()
        self.offer(tr("Pin"), self._make)

    @property
    def _chosen(self) -> str:
        typed = self._name.currentText().strip()
        return self._names.get(typed, typed)

    def _fill(self) -> None:
        pin = None
        with suppressed(ErrorCode.REQUEST):  # Its last result is none that a pin can hold.
            pin = self._suggest(self._chosen)
        self._kind.setCurrentIndex(self._kind.findData(pin.kind if pin else "value"))
        self._value.set_text(to_json(pin.value, 2) if pin and pin.kind == "value" else "")
        self._error_box.setCurrentText(pin.value if pin and pin.kind == "fail" else "")
        self._show_kind()

    def _show_kind(self) -> None:
        for kind, part in self._parts.items():
            part.setVisible(kind == self._kind.currentData())

    async def _make(self) -> bool:
        name, kind = self._chosen, self._kind.currentData()
        if not name:
            raise StudioError(ErrorCode.FORM, "Choose a node or a tool.")
        self.pin = Pin(name, kind)
        if kind == "fail":
            self.pin = failing(name, self._error_box.currentText().strip())
        elif kind == "value":
            try:
                self.pin.value = json.loads(self._value.text())
            except (ValueError, RecursionError) as error:
                raise StudioError(
                    ErrorCode.FORM,
                    "The result is not valid JSON: {error}. Text goes in double quotes.",
                    error=error,
                ) from None
        return True
