"""Imports the user's files from their text, and says which files a run depends on."""

from __future__ import annotations

import hashlib
import importlib.machinery as machinery
import linecache
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any

from ..protocol.events import Watching
from .failures import is_users

_LARGEST_WATCHED = 1 << 20


def compiled(text: str, file: str) -> CodeType:
    """Code that is not on disk, with its lines at hand for tracebacks."""
    text = text.removeprefix("\ufeff")
    linecache.cache[file] = (len(text), None, text.splitlines(True), file)
    return compile(text, file, "exec", dont_inherit=True)


class Sources:
    def __init__(self, folder: Path, send: Callable[[Watching], None]) -> None:
        self.importing = False
        """Files that are read now, such as prompts, count as code."""
        self.unsaved: dict[str, str] = {}
        self._folder = folder
        self._send = send
        self._seen: set[str] = set()
        self._thread = threading.get_ident()

    def install(self) -> None:
        watch, unsaved = self.watch, self.unsaved

        class Loader(machinery.SourceFileLoader):
            # Cached bytecode is matched by size and whole seconds, so a quick edit can be missed.
            def get_code(self, fullname: str) -> CodeType:
                if (text := unsaved.get(os.path.realpath(self.path))) is not None:
                    return compiled(text, self.path)
                data = self.get_data(self.path)
                watch(self.path, data)
                return self.source_to_code(data, self.path)

        finder = machinery.FileFinder.path_hook(
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (Loader, machinery.SOURCE_SUFFIXES),
        )

        def hook(path: str) -> Any:
            if not is_users(path):
                raise ImportError
            return finder(path)

        sys.path_hooks.insert(0, hook)
        for path in list(filter(is_users, sys.path_importer_cache)):
            del sys.path_importer_cache[path]
        sys.addaudithook(self._audit)

    def watch(self, file: str, data: bytes) -> None:
        if file not in self._seen:
            self._seen.add(file)
            self._send(Watching(file, hashlib.sha256(data).hexdigest()))

    def watch_modules(self) -> None:
        """Also those that another finder loaded, as in an editable install."""
        for module in list(sys.modules.values()):
            file = getattr(module, "__dict__", {}).get("__file__", "")
            new = isinstance(file, str) and file.endswith(".py") and file not in self._seen
            if new and is_users(file) and Path(file).is_file():
                self.watch(file, Path(file).read_bytes())

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if not self.importing or event != "open" or threading.get_ident() != self._thread:
            return
        name, _, flags = args
        if not isinstance(name, str | Path) or flags & (os.O_WRONLY | os.O_RDWR):
            return
        file = Path(name).absolute()
        self.importing = False
        try:
            inside = file.is_relative_to(self._folder) and is_users(str(file))
            if inside and file.is_file() and file.stat().st_size < _LARGEST_WATCHED:
                self.watch(str(file), file.read_bytes())
        finally:
            self.importing = True
