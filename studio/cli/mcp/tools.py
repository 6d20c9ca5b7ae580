"""The tools. Their arguments are those of the commands, so both mean the same."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, get_args, get_origin

from studio.core.errors import ErrorCode, StudioError
from studio.core.hints import did_you_mean

_TYPES = {bool: "boolean", int: "integer", float: "number"}
_FILE_HINT = " @FILE reads it from a file."
_NEVER = (
    *("--json", "--python", "--debugpy", "--live-tokens"),
    *("--output", "--overwrite", "--junit", "--csv", "--export", "--delete", "--name"),
)
"""A reply is text, the server has one interpreter, and no tool writes or deletes a user's file."""
_STEPS = ("--into", "--out", "--task")


@dataclass(frozen=True)
class Tool:
    command: str
    about: str = ""
    """What it does, if the command's own help does not say it."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    without: tuple[str, ...] = _STEPS
    reads: bool = False
    """It runs none of the user's code."""
    on_thread: bool = True
    """With no `thread`, it acts on the thread that was used last."""


_BRIEF = {"changes": True}
TOOLS = {
    "check": Tool("check", reads=True),
    "graph": Tool("graph", "Print the graph. As JSON, it lists an agent's tools.", reads=True),
    "threads": Tool("threads", "List threads.", without=("--thread",), reads=True, on_thread=False),
    "run": Tool("run", defaults={**_BRIEF, "record": True}, on_thread=False),
    "step": Tool(
        "resume",
        "Run the next task, and pause. In an agent, that is one model call or tool call.",
        {**_BRIEF, "record": True, "step": True},
        without=("--step",),
    ),
    "resume": Tool("resume", defaults={**_BRIEF, "record": True}, without=(*_STEPS, "--step")),
    "state": Tool("state", reads=True),
    "history": Tool("history", reads=True),
    "eval": Tool("eval", "Evaluate Python on `state` at a checkpoint, or in the paused frame."),
    "trace": Tool("trace", reads=True),
    "fork": Tool("fork", defaults={**_BRIEF, "record": True}),
    "replay": Tool("replay", defaults=_BRIEF),
    "blame": Tool("blame"),
    "test": Tool("test", on_thread=False),
}


@dataclass(frozen=True)
class Parameter:
    """An option or an argument of a command."""

    flag: str
    """It is empty for an argument."""
    name: str
    schema: dict[str, Any]
    is_json: bool
    is_required: bool

    @classmethod
    def of(cls, declared: Any) -> Parameter:
        """`declared` is Typer's own record of it."""
        flag = declared.opts[-1] if declared.param_type_name == "option" else ""
        kind, is_json = declared.type_descriptor.annotation, declared.metavar == "JSON"
        schema: dict[str, Any] = {} if is_json else {"type": _TYPES.get(kind, "string")}
        if get_origin(kind) is Literal:
            schema["enum"] = [each for each in get_args(kind) if each not in ("png", "svg")]
        if declared.multiple:
            schema = {"type": "array", "items": schema}
        if about := (declared.help or "").replace(_FILE_HINT, "").replace(" Repeatable.", ""):
            schema["description"] = about
        name = flag.lstrip("-").replace("-", "_") or declared.name
        return cls(flag, name, schema, is_json, declared.required)

    @property
    def is_breakpoint(self) -> bool:
        return self.flag.startswith("--break")

    def words(self, value: Any) -> list[str]:
        if self.schema.get("type") == "boolean":
            return [self.flag] if value else []
        values = value if self.schema.get("type") == "array" else [value]
        texts = [json.dumps(each) if self.is_json else str(each) for each in values]
        return [f"{self.flag}={text}" if self.flag else text for text in texts]


def offered(tool: Tool, parameters: Sequence[Parameter]) -> list[Parameter]:
    hidden = (*_NEVER, *tool.without)
    return [each for each in parameters if each.flag not in hidden and not each.is_breakpoint]


def input_schema(parameters: Sequence[Parameter], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The session remembers the target and the thread, so a call may leave them out."""
    properties = {
        each.name: each.schema | ({"default": defaults[each.name]} if each.name in defaults else {})
        for each in parameters
    }
    required = [x.name for x in parameters if x.is_required and x.name not in ("target", "thread")]
    return {"type": "object", "properties": properties, "required": required}


def command_words(parameters: Sequence[Parameter], values: Mapping[str, Any]) -> list[str]:
    """Arguments follow `--` and options are joined to their values, so text stays text."""
    given = [each for each in parameters if values.get(each.name) is not None]
    options = [word for each in given if each.flag for word in each.words(values[each.name])]
    arguments = [word for each in given if not each.flag for word in each.words(values[each.name])]
    return [*options, "--", *arguments]


def require_fit(schema: dict[str, Any], values: Mapping[str, Any]) -> None:
    import jsonschema  # Only this command needs it, and it is slow to import.

    for name in values.keys() - schema["properties"].keys():
        known = list(schema["properties"])
        hint = did_you_mean(name, known) or f"These are: {', '.join(known)}."
        raise StudioError(
            ErrorCode.REQUEST, "There is no argument “{name}”. {hint}", name=name, hint=hint
        )
    for error in jsonschema.Draft202012Validator(schema).iter_errors(values):
        place = "".join(f"{part}: " for part in list(error.path)[:1])
        raise StudioError(ErrorCode.REQUEST, "{place}{cause}.", place=place, cause=error.message)
