"""The one policy on which values are keys or passwords.

Where a value came from makes it a candidate: a variable, a config or context value, a header, an
address, or a field of a request. Its name and its look then decide.
"""

import functools
import html
import json
import re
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

_names_secret = functools.lru_cache(1024)(names_secret)

_PREFIXES = ("sk-", "sk_live_", "lsv2_", "tvly-", "ghp_", "gho_", "github_pat_", "xoxb-", "xoxp-")
# Each begins with a literal, which is searched for many times faster than a choice is. Words with
# hyphens, as in sk-learn-in-2024-part-one, are no key, nor is a stretch of a picture in base64.
SHAPES = {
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
LOGIN = re.compile(r"://[^/\s:@]*:([^/\s@]+)@")
_FIELD = re.compile(
    r"(api_?key|(access|secret|private)_key|secret|password|passwd|authorization)$"
    r"|(access|refresh|id|auth|api|session|bot)_?token$"
)
WEBHOOK = re.compile(r"//hooks\.|/webhooks?/|/bot\d+:")
_SECRET_FILE = re.compile(
    r"(credentials?|secrets?|token|client_secret.*|.*api[_-]?keys?)\.(json|toml|ya?ml|txt|ini)"
    r"|.*\.(env|key|p12|pfx)",
    re.IGNORECASE,
)


def has_key(text: str) -> bool:
    """Whether text holds something in the well-known shape of a provider's key."""
    return any(shape.search(text) for shape in SHAPES.values())


def has_private_key(text: str) -> bool:
    return bool(SHAPES["-----BEGIN "].search(text))


def has_login(text: str) -> bool:
    """Whether text holds an address with a password."""
    return bool(LOGIN.search(text))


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
