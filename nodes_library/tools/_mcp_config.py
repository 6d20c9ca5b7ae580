"""Reads the `mcpServers` JSON with which other programs are given MCP servers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from studio.model.kinds import Imported, Settings, is_typed_secret, secrets_in

_REFERENCE = re.compile(r"\$\{(?:env:|input:)?([\w-]+)(?::-([^}]*))?\}")
_EXAMPLE = re.compile(r"(?i)<.*>|.*\byour\b.*|.*your_.*|x{3,}|\.{3}|…")
"""What a server's README puts where the key goes."""
_SCHEME = re.compile(r"(?i)(bearer|basic|token|bot) +")


def servers_in(config: Any, variables: Mapping[str, str]) -> Iterator[Imported]:
    for name in ("mcp", "mcpServers", "servers"):
        config = config.get(name, config) if isinstance(config, dict) else {}
    known = dict(variables)
    for name, entry in config.items() if isinstance(config, dict) else ():
        if isinstance(entry, dict) and entry.get("disabled") is not True:
            server = _Server(name, known)
            if settings := server.settings(entry):
                yield Imported(name, settings, server.keys)


class _Server:
    def __init__(self, name: str, known: dict[str, str]) -> None:
        self.name, self.known = name, known
        self.keys: dict[str, str] = {}
        self.own: set[str] = set()
        """References to the variables that it is given, which the server itself fills in."""

    def settings(self, entry: dict[str, Any]) -> Settings:
        url = entry.get("url") or entry.get("serverUrl") or entry.get("httpUrl")
        if isinstance(command := entry.get("command"), str):
            given, env = self._field(entry, "args", list), self._field(entry, "env", dict)
            environment = self._rows(env, is_header=False)
            self.own = {f"${{{name}}}" for name in env}
            # Some programs take a whole command line where the program's name belongs.
            is_line = not given and not re.search(r"[\\/]", command.partition(" ")[0])
            words = [*(command.split() if is_line else [command]), *map(_as_text, given)]
            words = list(map(self._word, ["", *words], words))
            found = {
                "command": " ".join(map(_quoted, words)),
                "environment": environment,
                "folder": self._word("", self._field(entry, "cwd", str)),
            }
        elif isinstance(url, str):
            sort = entry.get("type") or entry.get("transport")
            is_sse = sort == "sse" or (not sort and re.search(r"/sse/?(\?|$)", url))
            found = {
                "transport": "sse" if is_sse else "http",
                "url": self._word("", url),
                "headers": self._rows(self._field(entry, "headers", dict), is_header=True),
            }
        else:
            return {}
        return {key: value for key, value in found.items() if value}

    def _field(self, entry: dict[str, Any], key: str, sort: type) -> Any:
        if not isinstance(value := entry.get(key) or sort(), sort):
            raise ValueError(f"{self.name}.{key}")
        return value

    def _rows(self, values: dict[str, Any], is_header: bool) -> list[Settings]:
        rows: list[Settings] = []
        for name, given in values.items():
            value, before = _as_text(given), {}
            if is_header and (scheme := _SCHEME.match(value)):
                value, before = value[scheme.end() :], {"value": scheme[1]}
            whole = re.fullmatch(r"\$\{env:(\w+)\}", referred := self._references(value))
            is_named = is_typed_secret(name, None if is_header else value)
            if whole:
                rows.append({"name": name, **before, "key_env": whole[1]})
            elif referred != value:
                rows.append({"name": name, "value": self._word(name, _as_text(given))})
            elif before or is_named or secrets_in(name, value):
                rows.append({"name": name, **before, "key_env": self._variable(name, value)})
            else:
                rows.append({"name": name, "value": value})
        return rows

    def _word(self, previous: str, word: str) -> str:
        """An argument or an address, with a variable in place of each key."""
        word, name = self._references(word), previous if previous.startswith("-") else ""
        value = word
        if named := re.fullmatch(r"([\w-]+)(?:=|: ?(?!//))(.+)", word):
            name, value = named.groups()
        if word.startswith("-") and not named:
            return word
        for secret in secrets_in(name.lstrip("-"), _REFERENCE.sub("", value)):
            if "://" in value:
                word = self._address(word, secret)
            # The version of a package or an image can look as random as a key.
            elif is_typed_secret(name.lstrip("-")) or re.fullmatch(r"[\w-]+", secret):
                before, _, after = word.rpartition(secret)
                word = f"{before}${{env:{self._variable(name or 'KEY', secret)}}}{after}"
        return word

    def _address(self, url: str, secret: str) -> str:
        """The variable holds the key as the address spelt it. A password may equal its user."""
        password, anywhere = r"(?<=:)[^/\s]+(?=@)", r"(?<=[/=])[^/@?&#]+"
        for found in (*re.finditer(password, url), *re.finditer(anywhere, url)):
            if unquote(found[0]) == secret:
                variable = self._variable("KEY", found[0])
                return f"{url[: found.start()]}${{env:{variable}}}{url[found.end() :]}"
        return url

    def _references(self, text: str) -> str:
        def spelt(found: re.Match[str]) -> str:
            if found[1] == "workspaceFolder":
                return "."
            if found[0] in self.own:
                return found[0]
            name = found[1] if found[1].isidentifier() else _upper(found[1])
            has_default = found[2] is not None and name not in self.known
            return found[2] if has_default else f"${{env:{name}}}"

        return _REFERENCE.sub(spelt, text)

    def _variable(self, name: str, key: str) -> str:
        """A variable for the key, named after the server so that it clashes with no other's."""
        stem, own = _upper(name), _upper(self.name) or "MCP"
        stem = stem if stem.startswith(own) else f"{own}_{stem}"
        stem = stem if stem[0].isalpha() else f"MCP_{stem.lstrip('_')}"
        if not key or _EXAMPLE.fullmatch(key):
            return stem
        variable, number = stem, 1
        while self.known.setdefault(variable, key) != key:
            variable = f"{stem}_{(number := number + 1)}"
        self.keys[variable] = key
        return variable


def _as_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


def _upper(name: str) -> str:
    return re.sub(r"[^A-Z0-9]+", "_", name.upper()).strip("_")


def _quoted(word: str) -> str:
    """As the command is split, where a backslash escapes nothing."""
    if word and not re.search(r"[\s'\"]", word):
        return word
    return f'"{word}"' if '"' not in word else "'" + word.replace("'", "'\"'\"'") + "'"
