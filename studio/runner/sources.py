"""Imports the user's files from their text, and says which files a run depends on."""

from __future__ import annotations

import hashlib
import linecache
import os
import sys
import threading
from collections.abc import Callable
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType
from typing import Any

from ..core.paths import HELPERS_MODULE
from ..engine.failures import is_users
from ..engine.tasks import current
from ..protocol.events import DataRead, Watching
from .demos.unwinding import stoppable

_LARGEST_WATCHED = 1 << 20


def compiled(text: str, file: str) -> CodeType:
    """Code that is not on disk, with its lines at hand for tracebacks."""
    text = text.removeprefix("\ufeff")
    linecache.cache[file] = (len(text), None, text.splitlines(True), file)
    return stoppable(text, file)


class Sources:
    def __init__(self, folder: Path, send: Callable[[Watching | DataRead], None]) -> None:
        self.importing = False
        """Files that are read now, such as prompts, count as code."""
        self.testing = False
        """Cases run here, and their results depend on the files that they read."""
        self.unsaved: dict[str, str] = {}
        self._folder = folder
        self._send = send
        self._seen: set[str] = set()
        self._read: set[str | Path] = set()
        self._thread = threading.get_ident()

    def install(self) -> None:
        stock = SourceFileLoader.get_code

        def get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
            # Cached bytecode is matched by size and whole seconds, so a quick edit can be missed.
            file = loader.path
            if fullname == HELPERS_MODULE and file in self.unsaved:
                return compiled(self.unsaved[file], file)
            if not is_users(file):
                return stock(loader, fullname)
            if (text := self.unsaved.get(os.path.realpath(file))) is not None:
                return compiled(text, file)
            self.watch(file, data := loader.get_data(file))
            if self.importing and type(loader) is SourceFileLoader:
                return stoppable(data, file)
            return loader.source_to_code(data, file)

        def audit(event: str, args: tuple[Any, ...]) -> None:
            # Every `id()` in the program comes here, and a method would cost it far more.
            if event in ("open", "sqlite3.connect"):
                self._opened(event, args)

        # Every finder ends at this loader, that of an editable install too.
        SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
        sys.addaudithook(audit)
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        """A drawn project's helpers come with its code, and are in no file."""
        for file in self.unsaved if name == HELPERS_MODULE else ():
            if Path(file).stem == name:
                return spec_from_file_location(name, file)
        return None

    def watch(self, file: str, data: bytes) -> None:
        if file not in self._seen:
            self._seen.add(file)
            self._send(Watching(file, hashlib.sha256(data).hexdigest()))

    def _opened(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open" and (self.importing or self.testing):
            name, _, flags = args
            if not isinstance(name, str | Path) or flags & (os.O_WRONLY | os.O_RDWR):
                return
            if not self.importing:
                self._note_data(name)
            elif threading.get_ident() == self._thread:
                self._watch_import(Path(name).absolute())
        elif event == "sqlite3.connect" and self.testing and isinstance(args[0], str | Path):
            self._note_data(args[0])

    def _note_data(self, name: str | Path) -> None:
        if current.get() and name not in self._read:
            self._read.add(name)
            file = Path(name).absolute()
            is_near = file.is_relative_to(self._folder) or not Path(name).is_absolute()
            if is_near and is_users(str(file)):
                self._send(DataRead(str(file)))

    def _watch_import(self, file: Path) -> None:
        self.importing = False
        try:
            inside = file.is_relative_to(self._folder) and is_users(str(file))
            if inside and file.is_file() and file.stat().st_size < _LARGEST_WATCHED:
                self.watch(str(file), file.read_bytes())
        finally:
            self.importing = True
