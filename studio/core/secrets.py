"""The one policy on secrets: which values are keys or passwords, and how they are hidden.

Where a value came from makes it a candidate: a variable, a config or context value, a header, an
address, or a field of a request. Its name and its look then decide. A hidden value leaves its name,
as in `[hidden:SHOP_AUTH]`, so that it can be put back, and so that two runs with different keys
compare as equal.
"""

import base64
import contextlib
import functools
import html
import json
import operator
import re
import string
from collections.abc import Callable, Container, Iterable, Mapping
from itertools import takewhile
from typing import Any
from urllib.parse import quote, quote_plus, unquote

# Generated code gets a copy of what stands between this line and the next like it.
SECRET_NAME = re.compile(
    r"(^|_)(key|auth|authorization|pass|pwd|pat|sk|sig|signature|appid|cookie)(_|\d*$)"
    r"|(apikey|token|secret|password|passwd|passphrase|credential)(_|\d*$)"
    r"|(keys|secrets|passwords|credentials|api_tokens)(_\d+)*$"
)
PUBLIC_NAME = re.compile(
    r"(^|_)(ids?|uuid|model|deployment|version|commit|sha\d*|md5|hash|etag|match|user|tenant|org"
    r"|account|project|bucket|host|region|type|agent|file|dir|env|nonce|referer)$|(name|path)$"
    r"|(^|_)(page|next|continuation|sync|sort|partition|cache|idempotency|public)_?(key|token)"
    r"|trace(parent|state)?$"
)


def words_of(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|\W", "_", name).lower()


def names_secret(name: str) -> bool:
    return bool(SECRET_NAME.search(words_of(name))) and not PUBLIC_NAME.search(words_of(name))


def is_ordinary(value: str) -> bool:
    """Whether it is so short, or so like a word or a number, that other text may hold it."""
    is_word = value.isalpha() and (value.isupper() or value[1:] == value[1:].lower())
    return len(value) < 8 or (len(value) < 16 and (is_word or value.isdigit()))


def looks_random(value: str) -> bool:
    """Names of models and the like are made of short parts, and seldom change case."""
    if not re.fullmatch(r"[!-~]{12,}", value) or re.match(r"[~.]?/.*/|\w:[\\/]|[\[{]", value):
        return False
    runs = re.findall(r"[A-Za-z0-9]{12,}", value)
    mixed = any(re.search(r"\d\D+\d|\d{3}", run) and not run.isdigit() for run in runs)
    return mixed or len(re.findall(r"[a-z][A-Z0-9](?![a-z]{3})", value)) >= 4


def secrets_in(name: str, value: str, declared: bool = False) -> list[str]:
    """The secret parts of a named value. `declared` says that the project calls it a key."""
    value = re.sub(r"(?i)^(bearer|basic|token) ", "", value.strip())
    if address := re.fullmatch(r"[\w+:.-]+://(?:([^/\s]*)@)?[^/?\s]*([^?\s]*)\??(\S*)", value):
        user, _, password = (address[1] or "").partition(":")
        found = [password, *filter(looks_random, [user, *address[2].split("/")])]
        pairs = re.findall(r"([^&=]+)=([^&#]+)", address[3])
        return [unquote(part) for part in found + [v for k, v in pairs if names_secret(k)] if part]
    if re.match(r"(~|\.\.?|/[a-z_]+|/Users|\w:)([\\/]|$)", value):  # It is a file's path.
        return []
    if declared or names_secret(name):
        return [value] if value else []
    if pairs := re.findall(r"""([\w-]+)(?:=|": ?")([^\s;,"=][^\s;,"]*)""", value):
        return [part for key, part in pairs if names_secret(key)]
    return [value] if looks_random(value) and not PUBLIC_NAME.search(words_of(name)) else []


def spellings(secret: str) -> list[str]:
    """A secret as it stands in text, in an address, in JSON, in HTML and in Python's own output."""
    data = secret.encode(errors="replace")
    found = [secret, quote(data), quote(data, safe=""), quote_plus(data)]
    for text in (secret, data.decode("latin-1")):  # Servers read a header as Latin-1.
        escaped, plain = json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1]
        as_php = escaped.replace("/", "\\/")
        as_go = re.sub("[&<>]", lambda sign: f"\\u{ord(sign[0]):04x}", plain)
        found += [text, escaped, plain, as_php, as_go, html.escape(text), repr(text)[1:-1]]
    return list(dict.fromkeys(found))


# The copy ends here.

_spelt = functools.lru_cache(1024)(spellings)
_names_secret = functools.lru_cache(1024)(names_secret)

HIDDEN = "[hidden]"
"""It stands for a secret that has no name, and for every secret that the first release hid."""
_PLACE = re.compile(r"\[hidden:([\w.-]+)\]")
_OTHER_PLACES = (
    re.compile(r"no-key-for-([\w.-]+?)-in-a-replay"),
    re.compile(r"%5Bhidden(?::|%3A)([\w.-]+)%5D"),
)
_PREFIXES = ("sk-", "sk_live_", "lsv2_", "tvly-", "ghp_", "gho_", "github_pat_", "xoxb-", "xoxp-")
# Each begins with a literal, which is searched for many times faster than a choice is. Words with
# hyphens, as in sk-learn-in-2024-part-one, are no key, nor is a stretch of a picture in base64.
_SHAPES = {
    **{
        start: re.compile(rf"{start}(?<!\w{start})(?=[\w-]*[^\W_]{{16}})(?=[\w-]*\d)[\w-]+", re.A)
        for start in _PREFIXES
    },
    **{
        start: re.compile(rf"{start}(?<![\w+/]{start})(?=[\w-]*\d)[\w-]{{16,40}}(?![\w+/])", re.A)
        for start in ("AIza", "AKIA")
    },
    "-----BEGIN ": re.compile(
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\n)+[\w+/]{20}(?:[\w+/=\s]|\\n)*", re.A
    ),
}
_LOGIN = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_FIELD = re.compile(
    r"(api_?key|(access|secret|private)_key|secret|password|passwd|authorization)$"
    r"|(access|refresh|id|auth|api|session|bot)_?token$"
)
_WEBHOOK = re.compile(r"//hooks\.|/webhooks?/|/bot\d+:")
_SECRET_FILE = re.compile(
    r"(credentials?|secrets?|token|client_secret.*|.*api[_-]?keys?)\.(json|toml|ya?ml|txt|ini)"
    r"|.*\.(env|key|p12|pfx)",
    re.IGNORECASE,
)
_DEPTH = 50
_PIECE = re.compile(r"(.+)\.(first|last)(\d+)")
"""The name of a secret's start or end, as in `SHOP_AUTH.first16`."""


def has_key(text: str) -> bool:
    """Whether text holds something in the well-known shape of a provider's key."""
    return any(shape.search(text) for shape in _SHAPES.values())


def has_private_key(text: str) -> bool:
    return bool(_SHAPES["-----BEGIN "].search(text))


def has_login(text: str) -> bool:
    """Whether text holds an address with a password."""
    return bool(_LOGIN.search(text))


def is_secret_file(name: str) -> bool:
    return bool(_SECRET_FILE.fullmatch(name))


def is_secret_field(name: str, value: str) -> bool:
    """Data has many a harmless `key` and `token`, so a field needs a plainer name."""
    if not _names_secret(name) or re.search(r"\s", value.removeprefix("Bearer ")):
        return False
    words = words_of(name)
    return bool(_FIELD.search(words)) or (words.endswith(("token", "auth")) and looks_random(value))


def is_typed_secret(name: str, value: str | None = None) -> bool:
    """Whether a value that is written in a project is one. A bare `key` must also be long."""
    if value is None or is_secret_field(name, value) or words_of(name) in ("token", "cookie"):
        return names_secret(name)
    return names_secret(name) and len(value) >= 16 and not is_ordinary(value)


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
        if login := _LOGIN.search(base):
            self.add("password", unquote(login[1]))
        if _WEBHOOK.search(base):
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
        signs = ("no-key-for-", "%5Bhidden", *_SHAPES, *(form for form, _ in self.forms()))
        if any(sign in text for sign in signs) or _LOGIN.search(text):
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
        for start, shape in _SHAPES.items():
            if start in text:
                text = shape.sub(HIDDEN, text)
        for end, secret in self._ends:
            if end in text:
                text = _without_piece(text, end, secret, self.names.get(secret, "value"))
        return _LOGIN.sub(self._hide_login, text)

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
