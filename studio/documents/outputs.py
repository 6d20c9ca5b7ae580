"""Files that commands write for the user, which never replace someone else's unasked.

What was written is noted in the user's own folder, since a picture or a table has no room for a
mark that would also show whether it has been edited since.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import folders_for, write_atomically, writing
from studio.debugger.user_folder import state_folder
from studio.documents.files import read_if_present
from studio.protocol.database import RUNS_FILE, STORE_FILE
from studio.target import CONFIG_FILE, RUN_SUFFIX, Target

if TYPE_CHECKING:
    from studio.documents.document import Document

_VERSIONS = 50
"""So many earlier outputs are known at each path, as Git may bring one of them back."""


class Output:
    """Making one raises `StudioError` if the file must not be written, before any work is done."""

    def __init__(self, file: Path, project: Document | Target, overwrite: bool = False) -> None:
        self.file, self._project, self._overwrite = file, project, overwrite
        name = hashlib.sha256(os.fsencode(os.path.realpath(file))).hexdigest()[:24]
        self._note = state_folder("outputs") / name
        self._check()

    def write(self, data: bytes) -> None:
        with self.writing() as file:
            if file.exists() and not file.is_file():  # It may be a pipe, such as /dev/stdout.
                file.write_bytes(data)
            else:
                with folders_for([file]):
                    write_atomically(file, data)

    @contextlib.contextmanager
    def writing(self) -> Iterator[Path]:
        """This is for code that writes the file itself."""
        self._check()  # The work may have taken long.
        with writing(self.file, ErrorCode.REQUEST):
            yield self.file
        with contextlib.suppress(OSError):  # Without the note, the next export merely asks.
            if self.file.is_file():
                digests = [*self._written(), _digest(self.file)][-_VERSIONS:]
                self._note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._note.write_text("\n".join(digests))

    def _check(self) -> None:
        with writing(self.file, ErrorCode.REQUEST):
            refuse_own_file(self.file, self._project)
            if self._overwrite or not self.file.is_file() or not self.file.stat().st_size:
                return
            if _digest(self.file) not in self._written():
                raise StudioError(
                    ErrorCode.EXPORT,
                    "{file} was not written by this program, or has been edited since. "
                    "Choose another name, or add --overwrite.",
                    file=self.file,
                )

    def _written(self) -> list[str]:
        return (read_if_present(self._note) or b"").decode(errors="replace").split()


def refuse_own_file(file: Path, project: Document | Target) -> None:
    if file.is_file() and any(x.is_file() and x.samefile(file) for x in _own_files(file, project)):
        raise StudioError(
            ErrorCode.EXPORT,
            "{file} is one of the project's own files. Choose another name.",
            file=file.name,
        )


def _own_files(file: Path, project: Document | Target) -> Iterator[Path]:
    """The project's files, as far as `file` could be one. The cheapest to find come first."""
    target = project if isinstance(project, Target) else project.target
    yield from (target.file, target.folder / ".env", target.folder / CONFIG_FILE)
    yield from filter(None, (target.config_file, target.env_file, target.project_env_file))
    yield from (target.data_folder / name for name in (RUNS_FILE, STORE_FILE))
    for cases in target.file.parent.glob("*cases.jsonl"):
        yield cases
        if file.suffix == RUN_SUFFIX and os.fsencode(file.name) in cases.read_bytes():
            yield cases.parent / "recordings" / file.name
    if not isinstance(project, Target):
        yield from project.files
        if file.resolve().is_relative_to(target.folder):
            yield from project.needed_files()


def _digest(file: Path) -> str:
    data = file.read_bytes()
    # Git may change line ends on checkout, which is no edit.
    return hashlib.sha256(data if b"\0" in data else data.replace(b"\r\n", b"\n")).hexdigest()[:32]
