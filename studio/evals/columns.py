"""What the headings of a table of cases mean, and how a row becomes a case."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.evals.cases import KINDS, Case, Expectation, answer_of, pin_of, refuse_unknown
from studio.evals.edits import CaseEdit

_PARTS = (
    "name",
    "input",
    "then",
    "answers",
    "state_edits",
    "pins",
    "expect",
    "recording",
    "context",
    "config",
    "notes",
    "for_graph",
    "had_store",
)
_ALSO = {
    "id": "name",
    "inputs": "input",
    "expected": "exact",
    "expected_output": "exact",
    "regex": "pattern",
    **dict.fromkeys(["note", "comment", "comments", "remark", "remarks", "description"], "notes"),
}
_WITH_KEY = ("input", "exact", "contains", "pattern", "judge")
_TOTAL = re.compile(r"((grand|sub) ?)?totals?:?|sum(me)?|gesamt|合计|总计", re.IGNORECASE)
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

Role = tuple[str, str]
"""A part of a case or a kind of expectation, and the state key that it is for."""


class Columns:
    def __init__(self, keys: Mapping[str, str], folder: Path) -> None:
        self.keys = keys
        self.decimal_comma = False
        self._folder = folder
        # Every row has the same headings, so the answers are cached.
        self.role, self.check = functools.cache(self._role), functools.cache(self._check)

    def _role(self, heading: str) -> Role | None:
        first, dot, key = heading.strip().partition(".")
        word = _plain(first)
        word = word if self._key(heading) and word in _ALSO else _ALSO.get(word, word)
        if dot:
            return (word, self._key(key) or key.strip()) if word in _WITH_KEY else None
        if word in (*_PARTS, *KINDS):
            return word, ""
        return ("input", found) if (found := self._key(first)) else None

    def _check(self, headings: tuple[str, ...]) -> None:
        """A heading that means nothing is refused: it may be a misspelt expectation."""
        read = [heading for heading in headings if not heading.startswith("#")]
        try:
            unknown = (heading for heading in read if self.role(heading) is None)
            refuse_unknown(unknown, [*_PARTS, *KINDS, *self.keys], Text("known heading"))
        except StudioError as error:
            raise StudioError(
                ErrorCode.CASE,
                "{error} Write input.KEY for a key of the input. "
                "Put # before a heading to leave its column out",
                error=error,
            ) from None
        roles = [role for role in map(self.role, read) if role and role[0] not in (*KINDS, "notes")]
        if twice := next((role for role in roles if roles.count(role) > 1), None):
            raise StudioError(
                ErrorCode.CASE,
                "two headings give “{part}”. Put # before one of them",
                part=twice[1] or twice[0],
            )

    def case(self, cells: Sequence[tuple[str, Any]], as_text: bool) -> Case:
        """With `as_text`, each cell is text that stands for a value of its column's type."""
        self.check(tuple(heading for heading, _ in cells))
        parts: dict[str, Any] = {}
        inputs: dict[str, Any] = {}
        expect: list[Expectation] = []
        for heading, value in cells:
            part, key = self.role(heading) or ("", "")
            if part == "input" and key:
                spelt = isinstance(value, str) and self.keys.get(key) in ("int", "float", "bool")
                inputs[key] = self._typed(key, value) if as_text or spelt else value
            elif part in KINDS and value is not None:
                expect.append(Expectation(part, self._expected(part, key, value, as_text), key))
            elif part and (value is not None or part == "input"):
                parts[part] = _part(part, value) if as_text else value
        expect += map(Expectation.of, _listed(parts.get("expect", [])))
        if as_text and not expect and _TOTAL.fullmatch(cells[0][1] if cells else ""):
            raise StudioError(
                ErrorCode.CASE,
                "“{cell}” looks like a sum, not a case. Remove the row",
                cell=cells[0][1],
            )
        for name in ("context", "config"):
            if not isinstance(parts.get(name, {}), dict):
                raise StudioError(ErrorCode.CASE, "“{name}” must be a JSON object", name=name)
        return Case(
            name=" ".join(str(parts.get("name", "")).split()),
            input=self._input(parts, inputs),
            then=_listed(parts.get("then", [])),
            answers=list(map(answer_of, _listed(parts.get("answers", [])))),
            expect=expect,
            recording=self._folder / str(parts["recording"]) if parts.get("recording") else None,
            context=parts.get("context"),
            config=parts.get("config"),
            notes=str(parts.get("notes", "")),
            comments={} if as_text else {k: v for k, v in cells if k.startswith("#")},
            for_graph=str(parts.get("for_graph", "")).strip(),
            state_edits=tuple(map(CaseEdit.of, _listed(parts.get("state_edits", [])))),
            pins=tuple(map(pin_of, _listed(parts.get("pins", [])))),
            had_store=bool(parts.get("had_store")),
        )

    def _input(self, parts: dict[str, Any], inputs: dict[str, Any]) -> Any:
        if "input" not in parts and not inputs:
            raise StudioError(ErrorCode.CASE, "this case has no input. Give it one, or remove it")
        given = parts.get("input", {})
        if not inputs:
            return given
        if isinstance(given, str) and "input" in self.keys:
            given = {"input": given}
        elif isinstance(given, str) and "messages" in self.keys and "messages" not in inputs:
            given = {"messages": self._typed("messages", given)}
        if not isinstance(given, dict):
            raise StudioError(
                ErrorCode.CASE, "beside other input keys, say which key “input” is for: input.KEY"
            )
        return {**given, **inputs}

    def _expected(self, kind: str, key: str, value: Any, as_text: bool) -> Any:
        if kind == "path" and isinstance(value, str):
            return _json(value) if value.startswith("[") else re.split(r"\s*(?:->|→|>|,)\s*", value)
        if kind == "status" and isinstance(value, str):
            return value.lower()
        typed = as_text and kind == "exact" and key in self.keys and "essage" not in self.keys[key]
        return self._typed(key, value) if typed else value

    def _key(self, heading: str) -> str | None:
        if heading.strip() in self.keys:
            return heading.strip()
        return next((key for key in self.keys if _plain(key) == _plain(heading)), None)

    def _typed(self, key: str, text: str) -> Any:
        kind = re.sub(r"Optional\[(.*)\]|(.*) \| None", r"\1\2", self.keys.get(key, ""))
        if kind == "str" or kind.startswith("Literal"):
            return text
        if ("Message" in kind or key == "messages") and not re.match(r'\[\s*[{\["]', text):
            return [{"role": "user", "content": text}]
        if kind == "bool":
            if text.lower() not in _TRUTHS:
                raise StudioError(
                    ErrorCode.CASE, "“{key}” is true or false, not “{text}”", key=key, text=text
                )
            return _TRUTHS[text.lower()]
        if kind in ("int", "float"):
            return self._number(key, text, whole=kind == "int")
        return _json(text) if kind.startswith(("list", "dict")) else _json_or_text(text)

    def _number(self, key: str, text: str, whole: bool) -> int | float:
        grouped = (
            r"[-+]?[1-9]\d{0,2}[.,]\d{3}" if self.decimal_comma else r"[-+]?[1-9]\d{0,2},\d{3}"
        )
        if re.fullmatch(grouped, text) or (whole and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text)):
            raise StudioError(
                ErrorCode.CASE,
                "“{text}” in “{key}” could be a fraction or thousands. "
                "Write thousands with no separator, or a fraction with a fourth decimal",
                text=text,
                key=key,
            )
        plain = re.sub(r"(?<=\d)\s(?=\d{3})", "", text).replace(",", ".").replace("−", "-")
        if re.fullmatch(r"[-+]?\d+", plain):
            return int(plain)
        if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", plain):
            number = float(plain)
            if not whole or number.is_integer():
                return int(number) if whole else number
        if whole:
            problem = Text(
                "“{key}” is a whole number with no unit, not “{text}”", key=key, text=text
            )
        else:
            problem = Text("“{key}” is a number with no unit, not “{text}”", key=key, text=text)
        raise StudioError(ErrorCode.CASE, problem)


def _plain(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.strip().casefold())


def _part(part: str, text: str) -> Any:
    if part in ("name", "notes", "recording", "for_graph"):
        return text
    if part == "input":
        return _json(text) if re.match(r'\{\s*["}]', text) else text
    return _json_or_text(text) if part in ("answers", "then") else _json(text)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise StudioError(
            ErrorCode.CASE,
            "“{text}” is not valid JSON: {error}",
            text=text[:60],
            error=getattr(error, "msg", ""),
        ) from None


def _json_or_text(text: str) -> Any:
    if text.lower() in ("true", "false"):  # Spreadsheets write them in capitals.
        return text.lower() == "true"
    try:
        return _json(text)
    except StudioError:
        if text.startswith(("[", "{")):
            raise
        return text
