"""The dependencies that a hand-written project declares."""

from __future__ import annotations

import re
import tomllib
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.core.secret_rules import has_login
from studio.core.text import Text

_REQUIREMENT = re.compile(
    r"[A-Za-z0-9][\w.-]*\s*(\[[\w\s,.-]*\])?\s*([<>=!~;(].*|@\s*(git\+)?https:.*)?"
)


def declared_requirements(folders: list[Path], notes: list[str]) -> list[str]:
    """What `pyproject.toml` and `requirements.txt` ask for there. The rest is noted."""
    found = []
    for folder in folders:
        for name, read in (("pyproject.toml", _of_project), ("requirements.txt", _of_list)):
            lines = read(file := folder / name)
            usable = [line for line in lines if is_requirement(line)]
            if len(usable) < len(lines):  # The line is not quoted, as it may hold a password.
                note = Text(
                    "{file} has options, paths or logins, which are left out. "
                    "Add what they install to the package's pyproject.toml.",
                    file=file,
                )
                notes.append(note)
            found += usable
    return found


def is_requirement(line: str) -> bool:
    return bool(_REQUIREMENT.fullmatch(line)) and not has_login(line)


def _of_project(file: Path) -> list[str]:
    if not file.is_file():
        return []
    try:
        project = tomllib.loads(file.read_text("utf-8-sig")).get("project", {})
    except ValueError as error:
        raise StudioError(
            ErrorCode.EXPORT, "{file} cannot be read: {error}.", file=file, error=error
        ) from None
    return [str(line).strip() for line in project.get("dependencies", [])]


def _of_list(file: Path) -> list[str]:
    data = file.read_bytes() if file.is_file() else b""
    # PowerShell writes the output of `pip freeze` as UTF-16.
    text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig", "replace")
    lines = re.sub(r"\\\r?\n|--hash=\S+", " ", text).splitlines()
    return [bare for line in lines if (bare := re.sub(r"(^|\s)#.*", "", line).strip())]
