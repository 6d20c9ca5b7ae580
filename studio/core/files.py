"""Writing files so that a failure, such as a full disk, leaves everything as it was."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from .errors import ErrorCode, StudioError
from .text import Text


@contextlib.contextmanager
def reading(file: Path | str, code: ErrorCode) -> Iterator[None]:
    """Turn the system's refusal into an error that names the file and the cause."""
    try:
        yield
    except OSError as error:
        raise StudioError(
            code, "{file} cannot be read: {cause}.", file=file, cause=error.strerror
        ) from None


@contextlib.contextmanager
def writing(file: Path | str, code: ErrorCode) -> Iterator[None]:
    """The same for a file that is being written."""
    try:
        yield
    except OSError as error:
        raise StudioError(
            code, "{file} cannot be written: {cause}.", file=file, cause=error.strerror or error
        ) from None


def name_in(folder: Path, file: Path) -> str:
    """A file's path from the folder, with forward slashes. One outside it keeps its whole path."""
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()


def write_atomically(file: Path, data: bytes) -> None:
    write_together({file: data})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """No file is replaced until all are written. An error names the file that was asked for."""
    drafts: dict[Path, Path] = {}
    try:
        for named, data in contents.items():
            file = named.resolve()  # A symbolic link stays a link.
            if file.exists() and not os.access(file, os.W_OK):
                raise PermissionError(errno.EACCES, Text("{file} is read-only", file=file.name))
            if file.is_dir():
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
            draft = file.with_name(f".{file.name}.{uuid.uuid4().hex[:8]}.tmp")
            with draft.open("xb") as stream:
                drafts[file] = draft
                if file.exists():
                    shutil.copymode(file, draft)
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
        for named, draft in drafts.items():
            draft.replace(named)
    except OSError as error:
        error.filename = str(named)
        raise
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


@contextlib.contextmanager
def folders_for(files: Iterable[Path]) -> Iterator[None]:
    """Make the folders that the files lack, and take them away again if the block fails."""
    missing = sorted({folder for file in files for folder in file.parents if not folder.exists()})
    try:
        for folder in missing:
            folder.mkdir(exist_ok=True)
        yield
    except BaseException:
        for folder in reversed(missing):
            with contextlib.suppress(OSError):
                folder.rmdir()
        raise
