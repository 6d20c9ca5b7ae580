"""Commands that need no document."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from studio.ui import remote
from studio.ui.kit.commands import Command
from studio.ui.kit.dialogs.base import choose_path
from studio.ui.kit.i18n import LANGUAGES, tr
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import theme
from studio.ui.workspace import recent

if TYPE_CHECKING:
    from studio.ui.app.window import Window


def app_commands(window: Window) -> list[Command]:
    return [
        Command("new", tr("New project…"), partial(_new, window), "file/open", "Ctrl+N", "plus"),
        Command("open", tr("Open…"), partial(_open, window), "file/open", "Ctrl+O", "folder-open"),
        Command(
            "open-folder",
            tr("Open folder…"),
            partial(_open_folder, window),
            "file/open",
            "Ctrl+Shift+O",
        ),
        *remote.commands(window),
        Command(
            "close",
            tr("Close project"),
            window.close_document,
            "file/close",
            "Ctrl+W",
            enabled=lambda: window.editor is not None,
        ),
        Command("quit", tr("Quit"), window.quit, "file/close", "Ctrl+Q"),
        *_appearance(window),
        Command(
            "commands",
            tr("All commands…"),
            partial(_palette, window),
            "help",
            "Ctrl+K Ctrl+Shift+P",
            "command",
        ),
        Command(
            "guide", tr("Mouse and keyboard"), partial(_guide, window), "help", "F1", "keyboard"
        ),
    ]


def _appearance(window: Window) -> list[Command]:
    themes = {"system": tr("System theme"), "light": tr("Light theme"), "dark": tr("Dark theme")}
    languages = {"": tr("System language"), **LANGUAGES}
    return [
        *(
            Command(
                f"theme.{mode}",
                text,
                partial(_set_theme, mode),
                "view/theme",
                checked=partial(_chosen, "theme", "system", mode),
            )
            for mode, text in themes.items()
        ),
        *(
            Command(
                f"language.{code}",
                text,
                partial(window.change_language, code),
                "view/language",
                checked=partial(_chosen, "language", "", code),
            )
            for code, text in languages.items()
        ),
    ]


def _chosen(preference: str, default: str, value: str) -> bool:
    return bool(recall(preference, default) == value)


def _set_theme(mode: str) -> None:
    remember("theme", mode)
    theme.apply(mode)


async def _new(window: Window) -> None:
    from studio.ui.app.new_project import create_project

    if target := await create_project(window):
        await window.open(target)


async def _open(window: Window) -> None:
    filters = tr("Projects and programs") + " (graph.toml langgraph.json *.py *.sgrun)"
    if path := await choose_path(window, tr("Open"), _nearby(window), filters):
        await window.open(path)


async def _open_folder(window: Window) -> None:
    if path := await choose_path(window, tr("Open folder"), _nearby(window)):
        await window.open(path)


def _nearby(window: Window) -> Path:
    if window.editor:
        return window.editor.workspace.document.target.folder.parent
    return recent.projects_folder() if recent.projects_folder().is_dir() else Path.cwd()


def _palette(window: Window) -> None:
    from studio.ui.kit.dialogs.picker import pick_command

    pick_command(window.page)


def _guide(window: Window) -> None:
    from studio.ui.app.guide import Guide

    Guide(window.page).open()
