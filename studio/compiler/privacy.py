"""Keeps secrets and run data out of an export."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from studio.core.env_files import values_in
from studio.core.errors import ErrorCode, StudioError
from studio.core.secret_rules import has_key, has_private_key, is_secret_file
from studio.core.secrets import Secrets
from studio.core.text import Text
from studio.model.kinds import Secret

_LARGEST_SETTINGS = 100_000


def why_private(name: str, data: bytes) -> str:
    """Why a file of the project's stays behind; empty if it may go."""
    if data.startswith(b"SQLite format 3\0") and b"parent_checkpoint_id" in data:
        return Text("it holds the checkpoints of runs")
    if name.endswith(".py"):
        return ""
    # A large file is data, in which any letters may occur by chance.
    looks_so = has_key if len(data) < _LARGEST_SETTINGS else has_private_key
    if is_secret_file(name.rpartition("/")[2]) or looks_so(data.decode(errors="replace")):
        return Text("it looks like a secret")
    return ""


def env_values(folder: Path) -> dict[str, str]:
    return env_file(folder / ".env")


def env_file(file: Path) -> dict[str, str]:
    try:
        return values_in(file.read_text("utf-8-sig")) if file.is_file() else {}
    except UnicodeDecodeError:
        raise StudioError(
            ErrorCode.EXPORT,
            "{file} is not UTF-8 text. Save it as UTF-8.",
            file=file,
        ) from None


def refuse_secrets(
    files: Mapping[str, bytes], secrets: Sequence[Secret], env: Mapping[str, str]
) -> None:
    known = Secrets()
    for variables in (env, os.environ):
        known.learn({each.name: variables.get(each.name) for each in secrets}, declared=True)
        known.learn(variables)
    for file, data in files.items():
        text = data.decode(errors="replace")
        for form, name in known.forms():
            if form in text:
                raise StudioError(
                    ErrorCode.EXPORT,
                    "{file} would hold the value of {name}. Take it out of the project, and "
                    'read it with os.environ["{name}"]. Nothing was written.',
                    file=file,
                    name=name.partition(".")[0],
                )
        if has_key(text) if file.endswith(".py") else has_private_key(text):
            raise StudioError(
                ErrorCode.EXPORT,
                "{file} would hold a key that is written in the project's code. "
                "Move it to .env, and read it from os.environ. Nothing was written.",
                file=file,
            )
