"""The generated module as a file of its own."""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ruff import find_ruff_bin  # type: ignore[import-untyped]

from studio.compiler.assembly import compile_project
from studio.compiler.files import Needed
from studio.compiler.privacy import env_values, refuse_secrets
from studio.core.errors import ErrorCode, StudioError
from studio.core.files import folders_for, write_together
from studio.core.paths import HELPERS_MODULE
from studio.model.kinds import Kinds, identifier
from studio.model.project import Project


def formatted(sources: Mapping[str, str], package: str = "") -> dict[str, str]:
    """The sources as ruff formats them. Imports from `package`, the code's own, go last."""
    own = ["--config", f'lint.isort.known-first-party = ["{package}"]'] if package else []
    try:
        with tempfile.TemporaryDirectory() as folder:
            # Numbered, since ruff would take a module of the same name for a first-party one.
            files = {name: Path(folder, f"{number}.py") for number, name in enumerate(sources)}
            for name, file in files.items():
                file.write_bytes(sources[name].encode())
            names = [file.name for file in files.values()]
            _ruff(["check", "--select=I,UP034", "--fix-only", *own, *names], folder)
            _ruff(["format", *names], folder)
            return {name: file.read_bytes().decode() for name, file in files.items()}
    except OSError as error:
        raise StudioError(
            ErrorCode.EXPORT,
            "The code cannot be formatted in the temporary folder: {cause}.",
            cause=error.strerror,
        ) from None


def helpers_file(file: Path) -> Path:
    """Where the ready-made parts of an export to `file` go."""
    return file.with_name(f"{identifier(file.stem, 'graph')}_helpers.py")


def export_project(project: Project, kinds: Kinds, folder: Path, file: Path) -> Path:
    """Write the module to `file`, beside its helpers and the files of `folder` that it needs.

    Returns the module's path. A needed file that is already there and differs is not replaced.
    A comment at the module's top names each that stays behind.
    """
    helpers = helpers_file(file)
    module = compile_project(project, kinds)
    source = re.sub(rf"(?m)^from {HELPERS_MODULE} ", f"from {helpers.stem} ", module.source)
    texts = formatted({file.name: source, helpers.name: module.helpers}, helpers.stem)
    with reading_files():
        needed = Needed(project, kinds, module, folder)
    for name in texts:
        if file.with_name(name).resolve() in ((folder / own).resolve() for own in needed.files):
            raise StudioError(
                ErrorCode.EXPORT,
                "{file} is one of the project's own files. Choose another name.",
                file=name,
            )
    copies: dict[str, bytes] = {}
    if file.parent.resolve() != folder.resolve():
        copies = needed.files
        notes = "".join(f"# {' '.join(note.split())}\n" for note in needed.notes)
        texts[file.name] = notes + texts[file.name]
    written = {name: text.encode() for name, text in texts.items()}
    refuse_secrets(copies | written, module.secrets, env_values(folder))
    with writing_files(file):
        missing = _missing(copies, file.parent)
        contents = {file.parent / name: copies[name] for name in missing}
        contents[helpers] = written[helpers.name]
        if file.exists() and not file.is_file():  # It may be a pipe, such as /dev/stdout.
            file.write_bytes(written[file.name])
        else:
            contents[file] = written[file.name]
        with folders_for(contents):
            write_together(contents)
        for name in missing:
            shutil.copymode(folder / name, file.parent / name)
    return file


@contextmanager
def reading_files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StudioError(
            ErrorCode.EXPORT,
            "{file} cannot be read: {cause}.",
            file=error.filename,
            cause=error.strerror,
        ) from None


@contextmanager
def writing_files(place: Path) -> Iterator[None]:
    """An error names the file that the system names, or else `place`."""
    try:
        yield
    except OSError as error:
        raise StudioError(
            ErrorCode.EXPORT,
            "{file} cannot be written: {cause}.",
            file=error.filename or place,
            cause=error.strerror,
        ) from None


def _missing(files: Mapping[str, bytes], destination: Path) -> list[str]:
    missing = [name for name in files if not (destination / name).exists()]
    for name in sorted(files.keys() - missing):
        if (copy := destination / name).read_bytes() != files[name]:
            raise StudioError(
                ErrorCode.EXPORT,
                "{copy} differs from the project's {file}. Remove it, or export to another folder.",
                copy=copy,
                file=copy.name,
            )
    return missing


def _ruff(arguments: list[str], folder: str) -> None:
    command = [find_ruff_bin(), *arguments, "--isolated", "--no-cache", "--quiet"]
    done = subprocess.run(command, capture_output=True, cwd=folder, check=False)
    if done.returncode:
        raise StudioError(
            ErrorCode.EXPORT,
            "ruff could not format the code: {error}",
            error=done.stderr.decode().strip(),
        )
