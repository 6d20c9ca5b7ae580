"""Puts the editor together: each feature installs itself in the shell."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec

from studio.documents import Document
from studio.ui.keeper import Keeper
from studio.ui.shell import Shell


class Editor(Shell):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.keeper = Keeper(self)
        if find_spec("studio.ui.debug"):
            import_module("studio.ui.debug").install(self)
