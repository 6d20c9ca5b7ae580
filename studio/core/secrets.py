"""Hides the secrets that a process has met, and puts them back.

A hidden value leaves its name, as in `[hidden:SHOP_AUTH]`, so that it can be put back, and so that
two runs with different keys compare as equal.
"""

import base64
import contextlib
import functools
import json
import operator
import re
import string
from collections.abc import Callable, Container, Iterable, Mapping
from itertools import takewhile
from typing import Any
from urllib.parse import unquote

from .secret_rules import (
    LOGIN,
    PUBLIC_NAME,
    SHAPES,
    WEBHOOK,
    is_ordinary,
    is_secret_field,
    looks_random,
    names_secret,
    secrets_in,
    spellings,
)

_spelt = functools.lru_cache(1024)(spellings)

HIDDEN = "[hidden]"
"""It stands for a secret that has no name, and for every secret that the first release hid."""
_PLACE = re.compile(r"\[hidden:([\w.-]+)\]")
_OTHER_PLACES = (
    re.compile(r"no-key-for-([\w.-]+?)-in-a-replay"),
    re.compile(r"%5Bhidden(?::|%3A)([\w.-]+)%5D"),
)
_DEPTH = 50
_PIECE = re.compile(r"(.+)\.(first|last)(\d+)")
"""The name of a secret's start or end, as in `SHOP_AUTH.first16`."""


def holds_secret(name: str, value: Any, env: Mapping[str, str]) -> bool:
    """Whether a config or context value is a secret or holds one, such as one of `env`."""
    own, text = Secrets(), json.dumps(value, ensure_ascii=False, default=repr)
    own.learn({name: value})
    return bool(own) or Secrets(env).hide(text) != text or '"Bearer ' in text


def stand_in(name: str, hidden: str = "") -> str:
    """What a replay gives a variable that is not set. `hidden` is the address that it held."""
    return _PLACE.sub(r"no-key-for-\1-in-a-replay", hidden or _place(_plain_name(name)))


def nameless(text: str) -> str:
    """For comparing: a key may be met under another name first, or have been hidden with none."""
    return _PLACE.sub(HIDDEN, text)


def places_in(text: str) -> list[str]:
    return list(dict.fromkeys(place[0] for place in _PLACE.finditer(text)))


def map_text(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of plain data, with each text changed."""
    if isinstance(value, str):
        return value if (changed := change(value)) == value else changed
    if isinstance(value, bytes):
        return change(value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    if type(value) is dict:
        return {map_text(key, change): map_text(item, change) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map_text(item, change) for item in value)
    return value


class Secrets:
    """The secrets that one process has met. Threads may learn and hide at the same time."""

    def __init__(self, variables: Mapping[str, Any] | None = None) -> None:
        self.names: dict[str, str] = {}
        """The name of each secret, in the order in which they were met."""
        self._values: dict[str, str] = {}
        self._forms: list[tuple[str, str]] = []
        self._ends: list[tuple[str, str]] = []
        """The first and the last half of each random secret, each with that secret."""
        self._sorted = 0
        self.learn(variables)

    def __bool__(self) -> bool:
        return bool(self.names)

    def add(self, name: str, secret: str) -> None:
        if len(secret) < 4 or "[hidden" in secret:
            return
        name = _plain_name(name)
        if self.names.setdefault(secret, name) == name or name not in self._values:
            self._values[name] = secret

    def recall(self, name: str, secret: str) -> None:
        """Hide a secret of an earlier run. It may be out of date, so it is never put back."""
        self.names.setdefault(secret, name)

    def forget(self, secrets: Iterable[str]) -> None:
        gone = set(secrets)
        self.names = {
            secret: name for secret, name in list(self.names.items()) if secret not in gone
        }
        self._sorted = -1

    def learn(self, values: Mapping[Any, Any] | None, declared: bool = False) -> None:
        """Note the secrets among variables, or among config or context values."""
        for name, value in (values or {}).items():
            self._learn(str(name), value, declared)

    def learn_headers(self, headers: Iterable[tuple[str, str]]) -> None:
        for name, value in headers:
            if value.startswith("Basic "):
                with contextlib.suppress(ValueError):
                    user, _, password = base64.b64decode(value[6:]).decode().partition(":")
                    self.add("password", password or user)
            if name.lower() == "cookie":
                for part in filter(looks_random, re.findall(r"=([^;\s]+)", value)):
                    self.add(name.lower(), part)
            elif len(value) >= 8:
                self._learn(name.lower(), value, declared=False)

    def learn_address(self, url: str) -> None:
        """The path of a request names what is asked for, and is a secret only in a webhook."""
        base, _, query = url.partition("?")
        for name, value in re.findall(r"([^&=]+)=([^&#]+)", query):
            if names_secret(name):
                self.add(name, unquote(value.replace("+", " ")))
        if login := LOGIN.search(base):
            self.add("password", unquote(login[1]))
        if WEBHOOK.search(base):
            self._learn("webhook", base, declared=False)

    def learn_fields(self, data: Any, depth: int = 0) -> None:
        """Some services take a key as a field of the body, and a login gives one back."""
        fields = data.items() if isinstance(data, dict) else (("", item) for item in data)
        for name, value in fields:
            if isinstance(value, dict | list) and depth < _DEPTH:
                self.learn_fields(value, depth + 1)
            elif name and isinstance(value, str) and is_secret_field(str(name), value):
                self._learn(str(name), value, declared=True)

    def forms(self) -> list[tuple[str, str]]:
        """Each spelling that is replaced wherever it stands, with its name, longest first."""
        if self._sorted != len(self.names):
            known = list(self.names.items())
            forms = [(f, name) for s, name in known if not is_ordinary(s) for f in _spelt(s)]
            self._forms = sorted(forms, key=lambda each: len(each[0]), reverse=True)
            self._ends = [(end, secret) for secret, _ in known for end in _halves(secret)]
            self._sorted = len(known)
        return self._forms

    def may_be_in(self, data: bytes) -> bool:
        """A quick test of packed data. If it says no, hiding would change nothing."""
        text = data.decode(errors="ignore")
        signs = ("no-key-for-", "%5Bhidden", *SHAPES, *(form for form, _ in self.forms()))
        if any(sign in text for sign in signs) or LOGIN.search(text):
            return True
        if any(end in text for end, _ in self._ends):
            return True
        return any(word in text for word in list(self.names) if is_ordinary(word))

    def hide(self, text: str, field: str = "") -> str:
        """Text with names in place of secrets. `field` is the name under which it is kept."""
        if field and text in self.names and is_secret_field(field, text):
            return _place(self.names[text])
        for pattern in _OTHER_PLACES:
            text = pattern.sub(r"[hidden:\1]", text)
        text = self._hide_known(text)
        for start, shape in SHAPES.items():
            if start in text:
                text = shape.sub(HIDDEN, text)
        for end, secret in self._ends:
            if end in text:
                text = _without_piece(text, end, secret, self.names.get(secret, "value"))
        return LOGIN.sub(self._hide_login, text)

    def settled(self, text: str) -> str:
        """The start of a text that is still arriving, up to where a secret may have begun."""
        words = text.rstrip(string.ascii_letters + string.digits + string.punctuation)
        return words[: self._secret_begun(words)]

    def hide_arriving(self, text: str, ignored: Container[str] = ()) -> tuple[str, str]:
        """Such a text without the known secrets: what can be shown, and what must wait for more.

        Nothing waits for the secrets whose names are `ignored`.
        """
        text = self._hide_known(text)
        cut = self._secret_begun(text, ignored)
        return text[:cut], text[cut:]

    def hide_parameter(self, name: str, value: str) -> str:
        """In a query even a word is hidden, unless it is a mere `key`, as of a table."""
        if not names_secret(name) or (name == "key" and is_ordinary(value)):
            return value
        if _PLACE.fullmatch(hidden := self.hide(value)):
            return hidden
        return _place(self.names[value]) if value in self.names else HIDDEN

    def hide_data(self, value: Any, field: str = "") -> Any:
        """A copy of plain data, with names in place of secrets."""
        if type(value) is dict:
            return {self.hide_data(k): self.hide_data(item, str(k)) for k, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(map(self.hide_data, value))
        return map_text(value, lambda text: self.hide(text, field))

    def hide_found(self, value: Any) -> Any:
        """Like `hide_data`, and the values of fields such as `api_key` count as secrets too."""
        self.learn_fields([value])
        return self.hide_data(value)

    def alike(self, one: Any, other: Any) -> bool:
        """Whether plain data is equal but for its secrets, hidden or not."""
        if one != other:
            one, other = map_text(self.hide_found([one, other]), nameless)
        return bool(one == other)

    def restore(self, text: str) -> str:
        """Put back the secrets whose names are known here."""
        return _PLACE.sub(lambda place: self._named(place[1]) or place[0], text)

    def _named(self, name: str) -> str | None:
        piece = _PIECE.fullmatch(name)
        whole = self._values.get(piece[1], "") if piece else ""
        if piece is None or whole not in self.names:  # A piece of a stand-in would not be hidden.
            return self._values.get(name)
        return whole[: int(piece[3])] if piece[2] == "first" else whole[-int(piece[3]) :]

    def _hide_known(self, text: str) -> str:
        for form, name in self.forms():
            if form in text:
                text = text.replace(form, _place(name))
        return text

    def _secret_begun(self, text: str, ignored: Container[str] = ()) -> int:
        """Where the text ends in the start of a known secret, or else its length."""
        cut = len(text)
        for form, name in self.forms():
            if name.partition(".")[0] in ignored:
                continue
            start = text.find(form[0], max(len(text) - len(form) + 1, 0), cut)
            while start >= 0 and not form.startswith(text[start:]):
                start = text.find(form[0], start + 1, cut)
            cut = cut if start < 0 else start
        return cut

    def _learn(self, name: str, value: Any, declared: bool) -> None:
        if isinstance(value, Mapping):
            for key, item in value.items():
                inner = declared or (names_secret(name) and not PUBLIC_NAME.search(str(key)))
                self._learn(f"{name}.{key}" if name else str(key), item, inner)
        elif isinstance(value, list | tuple):
            for number, item in enumerate(value):
                self._learn(f"{name}.{number}", item, declared or names_secret(name))
        elif isinstance(value, str):
            stand_ins = list(_OTHER_PLACES[0].finditer(value))
            self._values.update((each[1], each[0]) for each in stand_ins)
            for number, part in enumerate([] if stand_ins else secrets_in(name, value, declared)):
                self.add(f"{name}.{number + 1}" if number else name, part)

    def _hide_login(self, login: re.Match[str]) -> str:
        """An address in a text is often an example, whose password is no secret."""
        name = self.names.get(login[1])
        if name is None and (login[1].startswith("[hidden") or not looks_random(login[1])):
            return login[0]
        return f"{login[0][: -len(login[1]) - 1]}{_place(name) if name else HIDDEN}@"


@functools.lru_cache(1024)
def _halves(secret: str) -> list[str]:
    """A program that trims a text may cut a secret. A shorter piece may be a vendor's prefix."""
    size = max(len(secret) // 2, 12)
    return [secret[:size], secret[-size:]] if len(secret) > size and looks_random(secret) else []


def _without_piece(text: str, end: str, secret: str, name: str) -> str:
    """The end of a secret is found as the start of its mirror image."""
    word, way = ("first", 1) if secret.startswith(end) else ("last", -1)
    hidden, *parts = text[::way].split(end[::way])
    for part in parts:
        more = sum(takewhile(bool, map(operator.eq, part, secret[::way][len(end) :])))
        hidden += _place(f"{name}.{word}{len(end) + more}")[::way] + part[more:]
    return hidden[::way]


def _plain_name(name: str) -> str:
    return re.sub(r"[^\w.-]", "_", name, flags=re.ASCII) or "value"


def _place(name: str) -> str:
    return f"[hidden:{name}]"
