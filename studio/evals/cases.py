"""A case, and the JSON Lines file beside a graph that holds its cases."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError
from studio.core.files import folders_for, name_in, write_atomically, writing
from studio.core.hints import did_you_mean
from studio.core.text import Text
from studio.debugger.replay.script import Answer, Turn
from studio.evals.edits import CaseEdit
from studio.evals.limits import refuse_too_large
from studio.model.analysis.trees import parse
from studio.protocol.pins import Pin, failing
from studio.target import Target

KINDS = ("exact", "contains", "pattern", "path", "tool", "python", "judge", "status")
SCORED = ("python", "judge")
"""The kinds that can give a score."""
_STATUSES = ("done", "waiting", "paused", "error")


@dataclass(frozen=True)
class Expectation:
    kind: str
    value: Any
    key: str = ""
    """The state key that is looked at, or a dotted path into it. By default, the output."""
    negated: bool = False
    arguments: Mapping[str, Any] | None = None
    """Some of the arguments that the call must have, if the kind is `tool`."""
    model: str = ""
    """The model that judges, if the kind is `judge`."""
    at_least: float | None = None
    """With this, it gives a score from 0 to 1, and passes from here."""

    def __post_init__(self) -> None:
        kind, value = self.kind, self.value
        if self.at_least is not None:
            if kind not in SCORED:
                raise StudioError(
                    ErrorCode.CASE, "only “python” and “judge” give a score for “at_least”"
                )
            if type(self.at_least) not in (int, float) or not 0 <= self.at_least <= 1:
                raise StudioError(ErrorCode.CASE, "“at_least” is a number from 0 to 1")
        if kind == "path":
            if not (isinstance(value, list) and all(isinstance(name, str) for name in value)):
                raise StudioError(
                    ErrorCode.CASE, 'a path is a list of nodes, as in ["agent", "...", "refund"]'
                )
        elif kind not in ("exact", "contains") and not (isinstance(value, str) and value.strip()):
            raise StudioError(ErrorCode.CASE, "“{kind}” takes a text", kind=kind)
        if kind == "contains" and value == "":
            raise StudioError(
                ErrorCode.CASE, "every output contains the empty text, so that would test nothing"
            )
        if kind == "status" and value not in _STATUSES:
            raise StudioError(
                ErrorCode.CASE,
                "a status is one of {statuses}, not “{value}”",
                statuses=", ".join(_STATUSES),
                value=value,
            )
        if kind == "python" and parse(value) is None:
            raise StudioError(ErrorCode.CASE, "“{value}” is not valid Python", value=value[:60])
        if kind == "pattern":
            try:
                re.compile(value)
            except re.error as error:
                raise StudioError(
                    ErrorCode.CASE,
                    "“{value}” is not a regular expression: {error}",
                    value=value,
                    error=error,
                ) from None

    @property
    def label(self) -> str:
        value = " → ".join(self.value) if self.kind == "path" else self.value
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        text += f" {json.dumps(self.arguments, ensure_ascii=False)}" if self.arguments else ""
        text = " ".join(text.split())
        where = f" ({self.key})" if self.key else ""
        where += "" if self.at_least is None else f" ≥ {self.at_least:g}"
        return f"{'not ' * self.negated}{self.kind}{where}: {text[:80]}{'…' * (len(text) > 80)}"

    def as_data(self) -> dict[str, Any]:
        more = {"key": self.key, "not": self.negated, "arguments": self.arguments}
        more["model"] = self.model
        data = {self.kind: self.value, **{name: value for name, value in more.items() if value}}
        return data if self.at_least is None else {**data, "at_least": self.at_least}

    @classmethod
    def of(cls, data: Any) -> Expectation:
        types = {"key": str, "not": bool, "arguments": dict, "model": str}
        if not isinstance(data, dict):
            raise StudioError(ErrorCode.CASE, 'an expectation looks like {"contains": "text"}')
        data = {str(name).lower(): value for name, value in data.items()}
        refuse_unknown(data, [*KINDS, *types, "at_least"], Text("part of an expectation"))
        if len(kinds := [name for name in data if name in KINDS]) != 1:
            raise StudioError(
                ErrorCode.CASE, "an expectation has exactly one of {kinds}", kinds=", ".join(KINDS)
            )
        for name, kind in types.items():
            if not isinstance(data.get(name, kind()), kind):
                raise StudioError(
                    ErrorCode.CASE,
                    "“{name}” of an expectation must be a {type}",
                    name=name,
                    type=kind.__name__,
                )
        key, negated = data.get("key", ""), data.get("not", False)
        more = data.get("arguments"), data.get("model", ""), data.get("at_least")
        return cls(kinds[0], data[kinds[0]], key, negated, *more)


@dataclass(frozen=True)
class Case:
    name: str
    input: Any
    """The graph's input. A text is a chat message, or the value of its one text key."""
    then: Sequence[Any] = ()
    """Further inputs on the same thread."""
    answers: Sequence[Answer] = ()
    expect: Sequence[Expectation] = ()
    recording: Path | None = None
    context: dict[str, Any] | None = field(default=None, repr=False)
    config: dict[str, Any] | None = field(default=None, repr=False)
    notes: str = ""
    comments: dict[str, Any] = field(default_factory=dict)
    """The members of its line whose names begin with #."""
    for_graph: str = ""
    """The entry of its graph. A case that names none is for every graph of the file."""
    state_edits: Sequence[CaseEdit] = ()
    pins: Sequence[Pin] = ()
    had_store: bool = False
    """It is a program's run whose store was not recorded, so it stops where it reads one."""

    def turns(self) -> list[Turn]:
        answers = list(self.answers)
        return [Turn(given, answers) for given in (self.input, *self.then)]

    def as_data(self, folder: Path) -> dict[str, Any]:
        data = {each.name: getattr(self, each.name) for each in fields(self)}
        data["answers"] = list(map(answer_data, self.answers))
        data["expect"] = [expectation.as_data() for expectation in self.expect]
        data["state_edits"] = [edit.as_data() for edit in self.state_edits]
        data["pins"] = [{"name": pin.name, pin.kind: pin.value} for pin in self.pins]
        if self.recording:
            data["recording"] = name_in(folder, self.recording)
        comments = data.pop("comments")
        return {**{k: v for k, v in data.items() if v or k == "input"}, **comments}


def answer_of(data: Any) -> Answer:
    known = {"node", "answer", "question", "unedited"}
    if not (isinstance(data, dict) and {"node", "answer"} <= data.keys() <= known):
        return Answer(data)
    unedited = data.get("unedited", {})
    if not (isinstance(unedited, dict) and all(isinstance(v, str) for v in unedited.values())):
        raise StudioError(ErrorCode.CASE, '“unedited” looks like {"value": "default.value"}')
    return Answer(data["answer"], str(data["node"]), data.get("question"), unedited)


def answer_data(answer: Answer) -> Any:
    if not answer.node:
        return answer.value
    asked = {} if answer.question is None else {"question": answer.question}
    unedited = {"unedited": dict(answer.unedited)} if answer.unedited else {}
    return {"node": answer.node, **asked, "answer": answer.value, **unedited}


def pin_of(data: Any) -> Pin:
    match data:
        case {"name": str(name), "value": value, **rest} if name and not rest:
            return Pin(name, "value", value)
        case {"name": str(name), "fail": str() | int() as how, **rest} if name and not rest:
            return failing(name, "" if how is True else str(how))
    raise StudioError(
        ErrorCode.CASE,
        'a pin looks like {"name": "search", "value": "…"} or {"name": "search", "fail": 429}',
    )


def refuse_unknown(names: Iterable[str], known: Sequence[str], what: str) -> None:
    for name in names:
        if name not in known:
            hint = did_you_mean(name, known) or Text("They are: {names}.", names=", ".join(known))
            raise StudioError(
                ErrorCode.CASE, "“{name}” is not a {what}. {hint}", name=name, what=what, hint=hint
            )


def cases_file(target: Target) -> Path:
    name = "cases.jsonl" if target.is_project else f"{target.file.stem}.cases.jsonl"
    return target.file.with_name(name)


def write_cases(file: Path, cases: Sequence[Case]) -> None:
    lines = (json.dumps(case.as_data(file.parent), ensure_ascii=False) + "\n" for case in cases)
    text = "".join(lines)
    data = text.encode(errors="backslashreplace")
    refuse_too_large(file, len(data), len(cases), text)  # It could not be read again.
    write_file(file, data)


def write_file(file: Path, data: bytes) -> None:
    with writing(file, ErrorCode.REQUEST), folders_for([file]):
        write_atomically(file, data)
