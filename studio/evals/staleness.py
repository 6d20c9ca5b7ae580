"""Tells whether the graph has changed since a result was made."""

from __future__ import annotations

import functools
import hashlib
from pathlib import Path

from studio.core.errors import StudioError
from studio.debugger.threads.history import History
from studio.documents.document import Document
from studio.documents.files import read_if_present
from studio.evals.results import Evaluation
from studio.evals.versions import Versions

_LARGEST_HASHED = 8 << 20


class Staleness:
    def __init__(self, document: Document, history: History) -> None:
        self._document, self._history = document, history
        self._version = functools.cache(history.version)
        self._code = functools.cache(self._compile)

    def prepare(self, digest: str) -> None:
        """Do the slow part of `is_stale`, on any thread."""
        if self._version(digest) and self._document.target.is_project:
            self._code(digest)

    def is_stale(self, evaluation: Evaluation) -> bool:
        """Unsaved edits count. In a drawn project only the code does, so a card may be moved."""
        folder = self._document.target.folder
        return self._differs(evaluation.version) or any(
            self._digest(folder / name) != digest for name, digest in evaluation.watched
        )

    def files(self, evaluation: Evaluation) -> list[Path]:
        """The files besides the graph's own whose change makes the evaluation stale."""
        version = self._version(evaluation.version)
        names = [*(version.files if version else ()), *(name for name, _ in evaluation.watched)]
        return [self._document.target.folder / name for name in names]

    def _digest(self, file: Path) -> str:
        edited = {} if self._document.target.is_project else self._document.texts()
        return hashlib.sha256(edited[file]).hexdigest() if file in edited else digest_of(file)

    def _differs(self, digest: str) -> bool:
        document, target = self._document, self._document.target
        if (version := self._version(digest)) is None:
            return True
        texts = {target.folder / name: text for name, text in version.files.items()}
        if not target.is_project:
            texts[target.file] = version.text
        elif not self._code(digest) or self._code(digest) != _code_of(document):
            return True
        edited = {} if target.is_project else document.texts()
        now = (edited.get(file) or read_if_present(file) or b"" for file in texts)
        return any(
            _lines(data.decode(errors="replace")) != _lines(text)
            for data, text in zip(now, texts.values(), strict=True)
        )

    def _compile(self, digest: str) -> str | None:
        try:
            return _code_of(Versions(self._document, self._history).open(digest))
        except StudioError:
            return None


def digest_of(file: Path) -> str:
    """It is empty for a file that is not there. A large one is known by its size and time."""
    try:
        if not file.is_file():
            return ""
        if (about := file.stat()).st_size > _LARGEST_HASHED:
            return f"{about.st_size}:{about.st_mtime_ns}"
        return hashlib.sha256(file.read_bytes()).hexdigest()
    except OSError:
        return ""


def _code_of(document: Document) -> str | None:
    try:
        return document.program().source
    except StudioError:
        return None


def _lines(text: str) -> list[str]:
    return text.removeprefix("\ufeff").splitlines()
