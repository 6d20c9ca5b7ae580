"""The window's menus, and the command palette that searches them."""

from __future__ import annotations

from functools import partial

from studio.ui.kit.dialogs.picker import Picker
from studio.ui.kit.i18n import tr
from studio.ui.kit.lists import Entry
from studio.ui.kit.page import Page


def menu_titles() -> dict[str, str]:
    return {
        "file": tr("&File"),
        "edit": tr("&Edit"),
        "graph": tr("&Graph"),
        "run": tr("&Run"),
        "thread": tr("&Thread"),
        "test": tr("Te&st"),
        "view": tr("&View"),
        "window": tr("&Window"),
        "help": tr("&Help"),
    }


def pick_command(page: Page) -> None:
    commands, menus = page.commands, menu_titles()
    commands.refresh()
    entries = [
        Entry(
            command.text,
            partial(commands.run, command.id),
            command.icon,
            detail=commands.keys(command.id),
            value=f"{menus.get(command.menu.partition('/')[0], '')} {command.id}",
        )
        for command in commands.table.values()
        if commands[command.id].isEnabled() and command.id != "commands"
    ]
    Picker(page, tr("All commands"), entries)
