"""Keeps secrets and run data out of a package."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from studio.compiler.export import ExportError
from studio.compiler.files import PRIVATE_KEY
from studio.model.kinds import Secret

_SECRET_NAME = re.compile(r"key|token|secret|passw|credential", re.IGNORECASE)
_API_KEY = re.compile(rb"\b(sk-|lsv2_|tvly-|gh[po]_|xox[bp]-|AIza|AKIA)(?=[\w-]*\d)[\w-]{16,}")
_URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_SHORTEST = 8


def env_values(folder: Path) -> dict[str, str]:
    from dotenv import dotenv_values

    try:
        values = dotenv_values(folder / ".env", encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ExportError(f"{folder / '.env'} is not UTF-8 text. Save it as UTF-8.") from None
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
                raise ExportError(
                    f"{file} would hold the value of {name}. Take it out of the project, "
                    f'and read it with os.environ["{name}"]. Nothing was written.'
                )
        if PRIVATE_KEY.search(data) or (file.endswith(".py") and _API_KEY.search(data)):
            raise ExportError(
                f"{file} would hold a key that is written in the project's code. "
                "Move it to .env, and read it from os.environ. Nothing was written."
            )
