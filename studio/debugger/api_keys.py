"""API keys: from the environment, then `.env`, then the keyring."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Protocol

from studio.core.env_files import values_in
from studio.core.errors import ErrorCode, StudioError
from studio.core.files import reading, writing
from studio.core.text import Text, sentences
from studio.target import Target

_SERVICE = "StateGraph Studio"


class ApiKey(Protocol):
    """An environment variable that the code reads, and the host that it is sent to."""

    @property
    def name(self) -> str: ...
    @property
    def host(self) -> str: ...
    @property
    def required(self) -> bool: ...
    @property
    def moved_by(self) -> str: ...


def environment(target: Target, secrets: Sequence[ApiKey] = ()) -> dict[str, str]:
    """The variables that a runner needs beyond this process's own."""
    found = {**read_env_file(target), **target.env}
    env = {name: value for name, value in found.items() if not os.environ.get(name)}
    # A key in the keyring is for the host that it was saved for, and goes to no other.
    moved = {s.name for s in secrets if env.get(s.moved_by) or os.environ.get(s.moved_by)}
    for name in {secret.name for secret in secrets} - moved:
        if not os.environ.get(name) and not env.get(name):
            # One variable serves every host that reads it, so each must have this same key.
            saved = {saved_key(name, secret.host) for secret in secrets if secret.name == name}
            if len(saved) == 1 and (key := saved.pop()):
                env[name] = key
    return env


def fits_locale(env: Mapping[str, str]) -> bool:
    """If not, only a Python in UTF-8 mode can have these variables."""
    try:
        os.fsencode("".join([*env, *env.values()]))
    except UnicodeEncodeError:
        return False
    return True


def missing(secrets: Sequence[ApiKey], env: dict[str, str]) -> list[ApiKey]:
    return [s for s in secrets if s.required and not (env.get(s.name) or os.environ.get(s.name))]


def how_to_add(target: Target, secret: ApiKey) -> str:
    key, file = secret.name, target.env_file or target.folder / ".env"
    if secret.host:
        problem = Text("The key {key} for {host} is not set.", key=key, host=secret.host)
    else:
        problem = Text("The key {key} is not set.", key=key)
    remedy = Text(
        "Set it in the environment, or add the line {key}=… to {file}.", key=key, file=file
    )
    return sentences(problem, remedy)


def key_source(
    target: Target, name: str, host: str
) -> Literal["environment", ".env", "keyring", ""]:
    if os.environ.get(name):
        return "environment"
    if read_env_file(target).get(name):
        return ".env"
    return "keyring" if saved_key(name, host) else ""


def read_env_file(target: Target) -> dict[str, str]:
    around = _read_env(target.project_env_file) if target.project_env_file else {}
    return around | _read_env(target.env_file or target.folder / ".env")


def _read_env(file: Path) -> dict[str, str]:
    if not file.is_file():
        return {}
    try:
        with reading(file, ErrorCode.TARGET):
            text = file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise StudioError(
            ErrorCode.TARGET, "{file} is not UTF-8 text. Save it as UTF-8.", file=file
        ) from None
    if "\0" in text:
        raise StudioError(
            ErrorCode.TARGET, "{file} holds a NUL character. Save it as UTF-8 text.", file=file
        )
    return values_in(text)


def saved_key(name: str, host: str) -> str | None:
    import keyring.errors  # It is slow to load, and most starts need no saved key.

    try:
        return keyring.get_password(_SERVICE, f"{name}@{host}")
    except keyring.errors.KeyringError:
        return None


def save_key(target: Target, name: str, host: str, key: str) -> Literal[".env", "keyring"]:
    """Keep a key where it will be found: in the keyring if there is one, else in `.env`."""
    import keyring.errors  # It is slow to load, and most starts need no saved key.

    if name not in read_env_file(target):
        try:
            keyring.set_password(_SERVICE, f"{name}@{host}", key)
            if saved_key(name, host) == key:
                return "keyring"
        except keyring.errors.KeyringError:
            pass
    from dotenv import set_key  # Every command would wait for it.

    file = target.env_file or target.folder / ".env"
    ignore = file.with_name(".gitignore")
    with writing(file, ErrorCode.TARGET):
        if not ignore.is_file() or file.name.encode() not in ignore.read_bytes().split():
            with ignore.open("a", encoding="utf-8") as lines:
                lines.write(f"\n{file.name}\n")
        file.touch(mode=0o600)
        set_key(file, name, key)
    return ".env"
