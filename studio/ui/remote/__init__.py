"""The way to production and back: the package export, databases and servers."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from studio.target import Target, is_url
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr

if TYPE_CHECKING:
    from studio.ui.app.window import Window


def commands(window: Window) -> list[Command]:
    async def ask(is_server: bool) -> None:
        from studio.ui.remote.connecting import ask_address

        await ask_address(window, is_server)

    return [
        Command(
            "database", tr("Open a database…"), lambda: ask(False), "file/open", "", "database"
        ),
        Command("attach", tr("Attach to a server…"), lambda: ask(True), "file/open", "", "cloud"),
    ]


def is_remote(named: Target | Path | str) -> bool:
    """Whether it names a database or a server. Asked at every start, so it imports nothing."""
    if isinstance(named, Target):
        return hasattr(named, "address")
    is_database = str(named).lower().endswith((".sqlite", ".sqlite3", ".db"))
    return is_url(named) or (is_database and not Path(named).is_dir())
