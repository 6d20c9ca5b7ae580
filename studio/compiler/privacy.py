"""Keeps secrets and run data out of an export."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from dotenv import dotenv_values

from studio.core.errors import ErrorCode, StudioError
from studio.core.secrets import API_KEY
from studio.core.text import Text
from studio.model.kinds import Secret

_SECRET_NAME = re.compile(r"key|token|secret|passw|credential", re.IGNORECASE)
_SECRET_FILE = re.compile(
    r"(credentials?|secrets?|token|client_secret.*|.*api[_-]?keys?)\.(json|toml|ya?ml|txt|ini)"
    r"|.*\.(env|key|p12|pfx)",
    re.IGNORECASE,
)
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY-----(\s|\\n)+[\w+/]{20}")
_API_KEY = re.compile(API_KEY.pattern.encode())
_LARGEST_SETTINGS = 100_000
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_SHORTEST = 8


def why_private(name: str, data: bytes) -> str:
    """Why a file of the project's stays behind; empty if it may go."""
    if data.startswith(b"SQLite format 3\0") and b"parent_checkpoint_id" in data:
        return Text("it holds the checkpoints of runs")
    if name.endswith(".py"):
        return ""
    # A large file is data, in which any letters may occur by chance.
    has_key = len(data) < _LARGEST_SETTINGS and _API_KEY.search(data)
    if has_key or _SECRET_FILE.fullmatch(name.rpartition("/")[2]) or _PRIVATE_KEY.search(data):
        return Text("it looks like a secret")
    return ""


def env_values(folder: Path) -> dict[str, str]:
    try:
        values = dotenv_values(folder / ".env", encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise StudioError(
            ErrorCode.EXPORT,
            "{file} is not UTF-8 text. Save it as UTF-8.",
            file=folder / ".env",
        ) from None
    return {name: value or "" for name, value in values.items()}


def refuse_secrets(
    files: Mapping[str, bytes], secrets: Iterable[Secret], env: Mapping[str, str]
) -> None:
    known = [(secret.name, os.environ.get(secret.name, "")) for secret in secrets]
    for name, value in env.items():
        found = [value] if _SECRET_NAME.search(name) else _URL_PASSWORD.findall(value)
        known += [(name, part) for part in found]
    for file, data in files.items():
        for name, value in known:
            if len(value) >= _SHORTEST and value.encode(errors="replace") in data:
                raise StudioError(
                    ErrorCode.EXPORT,
                    "{file} would hold the value of {name}. Take it out of the project, and "
                    'read it with os.environ["{name}"]. Nothing was written.',
                    file=file,
                    name=name,
                )
        if _PRIVATE_KEY.search(data) or (file.endswith(".py") and _API_KEY.search(data)):
            raise StudioError(
                ErrorCode.EXPORT,
                "{file} would hold a key that is written in the project's code. "
                "Move it to .env, and read it from os.environ. Nothing was written.",
                file=file,
            )
