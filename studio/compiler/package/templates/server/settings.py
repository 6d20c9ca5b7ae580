"""What the environment says. No message here repeats a value, since it may hold a password."""

import importlib.util
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

NAME = "your_package"
BACKENDS = {
    "postgresql": "postgres",
    "postgres": "postgres",
    "redis": "redis",
    "rediss": "redis",
    "valkey": "redis",
    "valkeys": "redis",
}
DRIVERS = {"postgres": "psycopg_pool", "redis": "redis"}


class SettingsError(Exception):
    """The server cannot start as it is set up."""


@dataclass(frozen=True)
class Settings:
    backend: str
    database: str = field(repr=False)
    token: str = field(repr=False)
    pool_size: int
    heartbeat_seconds: int

    @classmethod
    def from_environment(cls) -> Self:
        database = os.environ.get("THREADS_DATABASE") or f"~/.{NAME}/threads.sqlite"
        is_url = "://" in database
        return cls(
            backend=backend_of(database) if is_url else "sqlite",
            database=database if is_url else str(Path(database).expanduser().resolve()),
            token=os.environ.get("SERVER_TOKEN", ""),
            pool_size=number("THREADS_POOL_SIZE", default=10, least=2),
            heartbeat_seconds=number("HEARTBEAT_SECONDS", default=15, least=1),
        )


def backend_of(url: str) -> str:
    if not (backend := BACKENDS.get(url.partition("://")[0])):
        raise SettingsError(
            "THREADS_DATABASE must be a postgresql://, redis:// or valkey:// URL, "
            "or the path of a SQLite file."
        )
    if not is_well_formed(url):  # A driver would quote a part of the password in its error.
        raise SettingsError("THREADS_DATABASE is not a valid URL. Percent-encode its password.")
    if not importlib.util.find_spec(DRIVERS[backend]):
        raise SettingsError(f'This database needs an extra: pip install ".[server,{backend}]"')
    return backend


def is_well_formed(url: str) -> bool:
    try:
        in_place = url.count("@") == min(urlsplit(url).netloc.count("@"), 1)
    except ValueError:
        return False
    return in_place and not re.search(r"\s|%(?![0-9A-Fa-f]{2})", url)


def number(name: str, default: int, least: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or int(text) < least:
        raise SettingsError(f"{name} must be a whole number of at least {least}.")
    return int(text)
