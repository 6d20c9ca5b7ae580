"""Where a project begins: empty, or as a copy of an installed example."""

from __future__ import annotations

import json
import shutil
import tomllib
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.model.names import unique_name
from studio.target import PROJECT_FILE, Target, find_target

_IGNORED = (".env", ".sgstudio", "__pycache__")
_EMPTY_PROJECT = """\
format = 1
name = {name}

[state]
messages = {{ type = "list[AnyMessage]", reducer = "add_messages", starter = true }}

[layout]
START = [0, 0]
END = [0, 400]
"""


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    folder: Path
    """It is inside the installation, so it must be copied before it is edited or run."""


def examples() -> list[Example]:
    installed = Path(str(resources.files("studio.projects")))
    found = []
    for file in sorted(installed.glob(f"*/{PROJECT_FILE}")):
        values = tomllib.loads(file.read_text(encoding="utf-8"))
        found.append(Example(values["name"], values.get("description", ""), file.parent))
    return found


def copy_example(example: Example, parent: Path) -> Target:
    """Copy an example into a new folder under `parent`."""
    folder = parent / unique_name(example.folder.name, lambda name: (parent / name).exists(), "-")
    try:
        ignore = shutil.ignore_patterns(*_IGNORED)
        shutil.copytree(example.folder, folder, ignore=ignore, copy_function=shutil.copyfile)
        _ignore_secrets(folder)
    except OSError as error:
        raise StudioError(
            ErrorCode.DOCUMENT,
            "The example cannot be copied to {folder}: {error}.",
            folder=folder,
            error=error,
        ) from None
    return find_target(folder)


def new_project(folder: Path, name: str = "") -> Target:
    file = folder / PROJECT_FILE
    if file.exists():
        raise StudioError(
            ErrorCode.DOCUMENT,
            "{folder} already holds a project. Open it, or choose another folder.",
            folder=folder,
        )
    title = json.dumps(name or folder.name, ensure_ascii=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(_EMPTY_PROJECT.format(name=title).encode())
        _ignore_secrets(folder)
    except OSError as error:
        raise StudioError(
            ErrorCode.DOCUMENT,
            "A project cannot be made in {folder}: {cause}.",
            folder=folder,
            cause=error.strerror,
        ) from None
    return find_target(folder)


def _ignore_secrets(folder: Path) -> None:
    file = folder / ".gitignore"
    old = file.read_bytes() if file.exists() else b""
    missing = [name for name in map(str.encode, _IGNORED) if name not in old.splitlines()]
    if missing:
        start = old if old.endswith(b"\n") or not old else old + b"\n"
        file.write_bytes(start + b"".join(name + b"\n" for name in missing))
