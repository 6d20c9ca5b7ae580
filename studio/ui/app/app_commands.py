"""Commands that need no document."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Protocol

from studio.target import Target
from studio.ui.app.editor import Editor
from studio.ui.app.guide import Guide
from studio.ui.app.menus import pick_command
from studio.ui.app.new_project import create_project
from studio.ui.kit.commands import Command
from studio.ui.kit.dialogs.base import choose_path
from studio.ui.kit.i18n import LANGUAGES, tr
from studio.ui.kit.page import Page
from studio.ui.kit.preferences import recall, remember
from studio.ui.kit.theme import theme
from studio.ui.workspace import recent


class MainWindow(Protocol):
    """What these commands need of the window."""

    page: Page

    @property
    def editor(self) -> Editor | None: ...
    async def open(self, target: Target | Path) -> None: ...
    async def close_document(self) -> None: ...
    async def change_language(self, language: str) -> None: ...
    async def quit(self) -> None: ...


def app_commands(window: MainWindow) -> list[Command]:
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
            lambda: pick_command(window.page),
            "help",
            "Ctrl+K Ctrl+Shift+P",
            "command",
        ),
        Command(
            "guide",
            tr("Mouse and keyboard"),
            lambda: Guide(window.page).open(),
            "help",
            "F1",
            "keyboard",
        ),
    ]


def _appearance(window: MainWindow) -> list[Command]:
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


async def _new(window: MainWindow) -> None:
    if target := await create_project(window.page):
        await window.open(target)


async def _open(window: MainWindow) -> None:
    filters = tr("Projects and programs") + " (graph.toml langgraph.json *.py *.ipynb *.sgrun)"
    if path := await choose_path(window.page, tr("Open"), _nearby(window), filters):
        await window.open(path)


async def _open_folder(window: MainWindow) -> None:
    if path := await choose_path(window.page, tr("Open folder"), _nearby(window)):
        await window.open(path)


def _nearby(window: MainWindow) -> Path:
    if window.editor:
        return window.editor.workspace.document.target.folder.parent
    return recent.projects_folder() if recent.projects_folder().is_dir() else Path.cwd()
