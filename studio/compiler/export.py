"""The generated module as a file of its own."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from studio.compiler.assembly import compile_project
from studio.compiler.files import form_paths, needed_files, why_private
from studio.model.kinds import Kinds
from studio.model.project import Project


class ExportError(Exception):
    """Nothing, or not everything, was written. The message is for the user."""


def formatted(sources: Mapping[str, str], package: str = "") -> dict[str, str]:
    """By file name. `package` is the one that the code lies in, whose imports go last."""
    own = ["--config", f'lint.isort.known-first-party = ["{package}"]'] if package else []
    with tempfile.TemporaryDirectory() as folder:
        # Numbered, since ruff would take a module of the same name for a first-party one.
        files = {name: Path(folder, f"{number}.py") for number, name in enumerate(sources)}
        for name, file in files.items():
            file.write_bytes(sources[name].encode())
        names = [file.name for file in files.values()]
        _ruff(["check", "--select=I,UP034", "--fix-only", *own, *names], folder)
        _ruff(["format", *names], folder)
        return {name: file.read_bytes().decode() for name, file in files.items()}


def export_project(project: Project, kinds: Kinds, folder: Path, file: Path) -> Path:
    """Write the module to `file`, beside the files of `folder` that it needs.

    Returns the module's path. A needed file that is already there and differs is not replaced.
    """
    module = compile_project(project, kinds)
    source = formatted({"graph.py": module.source})["graph.py"]
    try:
        needed = needed_files(module, form_paths(project, kinds, folder), folder)
    except OSError as error:
        raise ExportError(f"{error.filename} cannot be read: {error.strerror}.") from None
    if file.resolve() in ((folder / name).resolve() for name in needed if name.endswith(".py")):
        raise ExportError(f"{file.name} is one of the project's own files. Choose another name.")
    copies = {file.parent / n: data for n, data in needed.items() if not why_private(n, data)}
    try:
        for copy, data in copies.items():
            if copy.exists() and copy.read_bytes() != data:
                raise ExportError(
                    f"{copy} differs from the project's {copy.name}. "
                    "Remove it, or export to another folder."
                )
        for copy in (file, *copies):
            copy.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source, encoding="utf-8", newline="\n")
        for copy in (copy for copy in copies if not copy.exists()):
            shutil.copy(folder / copy.relative_to(file.parent), copy)
    except OSError as error:
        raise ExportError(f"{error.filename} cannot be written: {error.strerror}.") from None
    return file


def _ruff(arguments: list[str], folder: str) -> None:
    from ruff import find_ruff_bin  # type: ignore[import-untyped]

    command = [find_ruff_bin(), *arguments, "--isolated", "--no-cache", "--quiet"]
    done = subprocess.run(command, capture_output=True, cwd=folder, check=False)
    if done.returncode:
        raise ExportError(f"ruff could not format the code: {done.stderr.decode().strip()}")
