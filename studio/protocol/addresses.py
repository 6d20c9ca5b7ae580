"""Where threads are kept outside a project: a LangGraph database or a LangGraph server."""

from __future__ import annotations

import ipaddress
import re
from dataclasses import field
from pathlib import Path
from typing import Literal
from urllib.parse import unquote, urlsplit

from ..core.errors import ErrorCode, StudioError
from .wire import Message

_SQLITE_HEADER = b"SQLite format 3\0"
_SQLITE_ENDINGS = (".sqlite", ".sqlite3", ".db")
# Up to the last @, so that a password typed without escapes is still taken out whole.
_PASSWORD = re.compile(r"(?P<user>[^:/]*):(?!\d+/[^@]*\?[^@]*=)(?P<password>.*)@(?P<rest>[^@]*)")


class Address(Message):
    kind: Literal["sqlite", "postgres", "server"]
    place: str
    """A file, or a URL without its password. Only this is ever shown or kept."""
    password: str = field(default="", repr=False)
    graph: str = ""
    """On a server, the graph's name or an assistant's id."""
    key: str = field(default="", repr=False)
    """A server's API key."""

    @property
    def title(self) -> str:
        if self.kind == "sqlite":
            return Path(self.place).name
        return self.place.partition("://")[2].partition("?")[0].rpartition("@")[2]

    @property
    def is_private(self) -> bool:
        """What is sent there cannot be read on the way."""
        url = urlsplit(self.place)
        try:
            return url.scheme == "https" or ipaddress.ip_address(url.hostname or "").is_loopback
        except ValueError:
            return url.hostname == "localhost"


def address_of(text: str | Path, graph: str | None = None) -> Address | None:
    """`None` if the text is neither a URL nor a SQLite file."""
    text = str(text).strip()
    scheme, is_url, rest = text.partition("://")
    if not (is_url and re.fullmatch(r"[\w+]+", scheme)):
        if re.match(r"(host|hostaddr|port|user|password|dbname|service) *=", text):
            raise StudioError(
                ErrorCode.TARGET, "Write the database as a URL: postgresql://USER@HOST:PORT/NAME."
            )
        return Address("sqlite", _full(text)) if _is_sqlite(Path(text).expanduser()) else None
    scheme = scheme.lower().partition("+")[0]  # SQLAlchemy's URLs name a driver there
    if scheme == "sqlite":
        return Address("sqlite", _full(rest.removeprefix("/")))
    rest, password = _without_password(rest)
    if scheme in ("postgres", "postgresql"):
        return Address("postgres", f"postgresql://{rest}", password)
    if scheme in ("http", "https"):
        return Address("server", f"{scheme}://{_server(rest)}", password, graph or "")
    raise StudioError(ErrorCode.TARGET, "A URL must begin with http://, https:// or postgresql://.")


def without_passwords(message: str, words: list[str]) -> str:
    """A message that may quote some of `words`, less the password of any that is a URL."""
    for word in words:
        scheme, is_url, rest = word.partition("://")
        message = message.replace(word, scheme + is_url + _without_password(rest)[0])
    return message


def _without_password(rest: str) -> tuple[str, str]:
    password = ""
    if asked := re.search(r"(?<=[?&])password=([^&]*)&?", rest):
        rest, password = (rest[: asked.start()] + rest[asked.end() :]).rstrip("?&"), asked[1]
    if found := _PASSWORD.fullmatch(rest):
        rest, password = f"{found['user']}@{found['rest']}", password or found["password"]
    return rest, unquote(password)


def _server(rest: str) -> str:
    try:
        url = urlsplit(f"//{rest}")
        if url.hostname and url.port != 0:
            return url.netloc + url.path.rstrip("/")
    except ValueError:
        pass
    raise StudioError(ErrorCode.TARGET, "A server's URL looks like http://127.0.0.1:2024.")


def _full(path: str) -> str:
    return str(Path(path).expanduser().resolve())


def _is_sqlite(file: Path) -> bool:
    try:
        if file.suffix.lower() in _SQLITE_ENDINGS:
            return not file.is_dir()
        if not file.is_file():
            return False
        with file.open("rb") as data:
            return data.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    except OSError:
        return False
