"""The one table of actions, which feeds menus, shortcuts, buttons and the command palette."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QPushButton, QWidget
from shiboken6 import isValid

from studio.ui.kit.keyboard import keyboard
from studio.ui.kit.theme import icon
from studio.ui.kit.widgets import Menu, button, caption, tip


@dataclass(frozen=True)
class Command:
    id: str
    text: str
    run: Callable[[], object]
    """It may return a coroutine, which is then spawned."""
    menu: str = ""
    """A menu's key, then `/` and a group, as in `edit/undo`. Groups get separators."""
    keys: str = ""
    """Its shortcuts, separated by spaces."""
    icon: str = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    context: str = ""
    """The names of the context menus that list it, separated by spaces."""
    scope: QWidget | None = None
    """Its keys work only while this widget has the focus."""


class Commands(QObject):
    added = Signal()
    blocked_changed = Signal()

    def __init__(self, page: QWidget, spawn: Callable[[Coroutine[Any, Any, Any]], object]) -> None:
        super().__init__(page)
        self.table: dict[str, Command] = {}
        self.blocked: dict[str, str] = {}
        """Commands that cannot work on what is open, each with the reason."""
        self._actions: dict[str, QAction] = {}
        self._page, self._spawn = page, spawn

    def __getitem__(self, command_id: str) -> QAction:
        return self._actions[command_id]

    def add(self, *commands: Command) -> None:
        for command in commands:
            action = QAction(caption(command.text), self, checkable=command.checked is not None)
            action.setShortcuts([QKeySequence(keys) for keys in command.keys.split()])
            if command.icon:
                action.setIcon(icon(command.icon, "muted"))
            if command.scope:
                action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(partial(self._triggered, command.id))
            (command.scope or self._page).addAction(action)
            self.table[command.id], self._actions[command.id] = command, action
            self._refresh(command)
        self.added.emit()

    def run(self, command_id: str) -> None:
        keyboard().interrupt()
        result = self.table[command_id].run()
        if isinstance(result, Coroutine):
            self._spawn(result)  # It has not started, so there is nothing to refresh.
        else:
            self.refresh()

    def refresh(self) -> None:
        """Ask every command again whether it is enabled and checked."""
        for command in self.table.values():
            self._refresh(command)

    def block(self, reasons: dict[str, str]) -> None:
        if reasons != self.blocked:
            before, self.blocked = self.blocked, reasons
            for command_id in (before.keys() | reasons.keys()) & self.table.keys():
                self[command_id].setEnabled(True)
                self[command_id].setToolTip(tip(reasons.get(command_id, "")))
            self.refresh()
            self.blocked_changed.emit()

    def keys(self, command_id: str) -> str:
        return self[command_id].shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def button(self, command_id: str, role: str = "flat", text: str = "") -> QPushButton:
        """A button that runs a command and is enabled with it."""
        command, action = self.table[command_id], self[command_id]
        result = button(text or command.text, action.trigger, role, command.icon)
        result.setObjectName(command_id)
        keys = self.keys(command_id)
        usual = f"{command.text} ({keys})" if keys else command.text

        def explain() -> None:
            if isValid(result):
                result.setToolTip(tip(self.blocked.get(command_id, usual)))

        explain()
        self.blocked_changed.connect(explain)
        result.setEnabled(action.isEnabled())
        action.enabledChanged.connect(result.setEnabled)
        return result

    def fill_menu_bar(self, bar: QMenuBar, titles: Mapping[str, str]) -> None:
        """`titles` has the title of each menu by its key, in the order of the bar."""
        for old in bar.findChildren(QMenu):
            old.deleteLater()
        bar.clear()
        for key, title in titles.items():
            if listed := [c for c in self.table.values() if c.menu.partition("/")[0] == key]:
                bar.addMenu(menu := Menu(title, bar))
                self._fill(menu, listed)

    def context_menu(self, context: str, parent: QWidget) -> QMenu:
        self.refresh()
        menu = Menu(parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        listed = (c for c in self.table.values() if context in c.context.split())
        self._fill(menu, [command for command in listed if self[command.id].isEnabled()])
        return menu

    def _fill(self, menu: QMenu, commands: list[Command]) -> None:
        menu.setToolTipsVisible(True)
        for group in _grouped(commands):
            if not menu.isEmpty():
                menu.addSeparator()
            menu.addActions([self[command.id] for command in group])

    def _triggered(self, command_id: str, _checked: bool = False) -> None:
        self.run(command_id)

    def _refresh(self, command: Command) -> None:
        if command.id in self.blocked:
            self[command.id].setEnabled(False)
        elif command.enabled:
            self[command.id].setEnabled(command.enabled())
        if command.checked:
            self[command.id].setChecked(command.checked())


def _grouped(commands: list[Command]) -> Iterable[Iterable[Command]]:
    order = list(dict.fromkeys(command.menu for command in commands))
    ordered = sorted(commands, key=lambda command: order.index(command.menu))
    return (group for _, group in groupby(ordered, key=lambda command: command.menu))
