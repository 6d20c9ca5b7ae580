"""Arguments that several commands share."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import json
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from typer import Argument, Option

from studio.cli.states.view import Changes, Keys, StateView
from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import parse_path
from studio.debugger.backends.remote.target import remote_target
from studio.documents.locating import locate
from studio.protocol.pins import LIVE_MODELS, Pin, failing
from studio.protocol.requests import Breakpoint, Options, Pace
from studio.target import Target

_TOOL_BREAKPOINT = re.compile(r"([^\s:]+)(?::([1-9]\d{0,8}))?(?:\s+if\s+(.+))?", re.DOTALL)

TargetText = Annotated[
    str,
    Argument(
        metavar="TARGET",
        help="A project folder, graph.toml, file.py:name, book.ipynb or langgraph.json.",
    ),
]
GraphName = Annotated[
    str | None, Option("--graph", metavar="NAME", help="Which of several graphs to use.")
]
ShowMiddleware = Annotated[
    bool, Option("--middleware", help="Take each node of a middleware as a step of its own.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON value and nothing else.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace a file that this program did not write.")
]
ThreadId = Annotated[str, Option("--thread", metavar="ID", help="The thread.")]
At = Annotated[
    str | None, Option("--at", metavar="CHECKPOINT", help="A checkpoint's id, or its unique end.")
]
AnyThread = Annotated[
    str | None, Option("--thread", metavar="ID", help="The thread; the latest by default.")
]
BranchNumber = Annotated[
    int | None, Option("--branch", min=1, metavar="N", help="The branch; the newest by default.")
]
CallNumber = Annotated[
    int | None, Option("--call", min=1, metavar="N", help="A call, by its number in the trace.")
]


def any_target(text: str, graph: str | None) -> Target:
    """What a TARGET names, for a command that also takes a database or a server."""
    return remote_target(text, graph) or locate(text, graph)


def json_option(name: str, help: str) -> Any:
    return Option(name, metavar="JSON", help=f"{help} @FILE reads it from a file.")


def parse_json(option: str, text: str) -> Any:
    try:
        return json.loads(Path(text[1:]).read_bytes() if text.startswith("@") else text)
    except OSError as error:
        raise StudioError(
            ErrorCode.REQUEST,
            "{option} {text} cannot be read: {cause}.",
            option=option,
            text=text,
            cause=error.strerror,
        ) from None
    except (ValueError, RecursionError) as error:
        if text.startswith("@"):
            raise StudioError(
                ErrorCode.REQUEST,
                "{text}, given to {option}, is not valid JSON: {error}.",
                text=text[1:],
                option=option,
                error=error,
            ) from None
        raise StudioError(
            ErrorCode.REQUEST,
            "{option} is not valid JSON: {error}. "
            "Text goes in double quotes, and in a shell the whole value in single quotes.",
            option=option,
            error=error,
        ) from None


def parse_object(option: str, text: str | None) -> dict[str, Any] | None:
    value = None if text is None else parse_json(option, text)
    if text is not None and not isinstance(value, dict):
        raise StudioError(
            ErrorCode.REQUEST,
            '{option} must be a JSON object, such as {"key": "value"}.',
            option=option,
        )
    return value


def parse_prompt(given: str) -> tuple[str, str]:
    name, equals, text = given.partition("=")
    if not equals:
        raise StudioError(
            ErrorCode.REQUEST,
            "--prompt looks like NAME=TEXT. Without it, the command lists the names.",
        )
    try:
        return name, Path(text[1:]).read_text("utf-8-sig") if text.startswith("@") else text
    except (OSError, UnicodeDecodeError) as error:
        raise StudioError(
            ErrorCode.REQUEST,
            "{text} cannot be read as UTF-8 text: {error}.",
            text=text[1:],
            error=error,
        ) from None


def _many(name: str, metavar: str, help: str) -> Any:
    return Option(name, metavar=metavar, help=f"{help} Repeatable.", show_default=False)


_Names = list[str] | None
Pinned = Annotated[
    _Names, _many("--pin", "NAME=JSON", "That tool or node gives this result, and does not run.")
]
Failing = Annotated[
    _Names,
    _many(
        "--fail",
        "NAME",
        "That tool or node raises, and does not run. NAME=429, NAME=timeout and "
        "'NAME=ValueError: text' say how.",
    ),
]
Unpinned = Annotated[_Names, _many("--unpin", "NAME", "Take away a pin of the thread or case.")]
PinnedLive = Annotated[
    _Names, _many("--pin-live", "NAME", "In a replay, that tool or node runs for real.")
]
PinnedRecorded = Annotated[
    _Names, _many("--pin-recorded", "NAME", "It stays recorded, also inside what is live.")
]
Repairs = Annotated[
    str | None, json_option("--repair", "How to fit the run to a graph that was edited since.")
]
AllowEffects = Annotated[
    _Names, _many("--allow-effects", "NAME", "That node or tool, or “all”, may be repeated.")
]
LiveModels = Annotated[
    bool, Option("--live-models", help="Ask the models. All else comes from the recording.")
]


@dataclasses.dataclass
class RunArguments:
    """The options of every command that runs a graph."""

    graph: GraphName = None
    context: Annotated[str | None, json_option("--context", "The run's context.")] = None
    config: Annotated[str | None, json_option("--config", "The configurable values.")] = None
    max_steps: Annotated[int, Option(min=1, help="Pause after this many supersteps.")] = 100
    before: Annotated[list[str] | None, _many("--break", "NODE", "Pause before a node.")] = None
    after: Annotated[list[str] | None, _many("--break-after", "NODE", "Pause after a node.")] = None
    conditions: Annotated[
        list[str] | None, _many("--break-if", "PYTHON", "Pause when this turns true of `state`.")
    ] = None
    keys: Annotated[
        list[str] | None, _many("--break-on-change", "KEY", "Pause when a key changes.")
    ] = None
    tools: Annotated[
        list[str] | None,
        _many(
            "--break-tool",
            "NAME",
            "Pause before a call of a tool. NAME:3 pauses from its third call on, and "
            "'NAME if PYTHON' when that is true of its arguments.",
        ),
    ] = None
    lines: Annotated[
        list[str] | None,
        _many(
            "--break-line",
            "FILE:LINE",
            "Pause before a line, or with 'FILE:LINE if PYTHON' when that is true of its frame.",
        ),
    ] = None
    break_on_error: Annotated[
        bool, Option("--break-on-error", help="Pause at an error that is retried or handled.")
    ] = False
    step: Annotated[bool, Option("--step", help="Run one task, then pause.")] = False
    into: Annotated[bool, Option("--into", help="As --step, pausing inside a subgraph.")] = False
    out: Annotated[bool, Option("--out", help="Finish the current subgraph, then pause.")] = False
    task: Annotated[
        str | None, Option(metavar="NODE", help="Step this one of several parallel tasks.")
    ] = None
    middleware: ShowMiddleware = False
    record: Annotated[bool, Option("--record", help="Keep the replies, for a replay.")] = False
    live_tokens: Annotated[
        bool, Option("--live-tokens", help="Make model.invoke() stream, as a chat server does.")
    ] = False
    max_tokens: Annotated[
        int | None, Option(min=1, metavar="N", help="Pause after this many tokens.")
    ] = None
    max_cost: Annotated[
        float | None, Option(min=1e-9, metavar="USD", help="Pause after this cost.")
    ] = None
    python: Annotated[
        str | None, Option(metavar="PATH", help="The interpreter that runs the graph.")
    ] = None
    debugpy: Annotated[
        int | None,
        Option(min=1, max=65535, metavar="PORT", help="Wait for an IDE to attach on loopback."),
    ] = None
    as_json: AsJson = False
    pinned: Pinned = None
    failing: Failing = None
    unpinned: Unpinned = None
    pinned_live: PinnedLive = None
    shown_keys: Keys = None
    changes: Changes = False

    def view(self) -> StateView:
        return StateView(self.shown_keys or (), self.changes)

    @property
    def pace(self) -> Pace:
        if self.into or self.out:
            return "into" if self.into else "out"
        return "step" if self.step or self.task else "continue"

    def options(self) -> Options:
        context = parse_object("--context", self.context)
        config, tokens, cost = parse_object("--config", self.config), self.max_tokens, self.max_cost
        return Options(
            *(context, config, self.max_steps, self.record, tokens or 0, cost or 0),
            live_tokens=self.live_tokens,
            exits=True,
            shows_middleware=self.middleware,
            pins=self._pins(),
        )

    def _pins(self) -> list[Pin]:
        pins = [
            *(Pin(name, "off") for name in self.unpinned or ()),
            *(Pin(name, "live") for name in self.pinned_live or ()),
            *(failing(*text.split("=", 1)) for text in self.failing or ()),
            *map(_value_pin, self.pinned or ()),
        ]
        for pin in pins:
            if not pin.name or sum(other.path == pin.path for other in pins) > 1:
                raise StudioError(
                    ErrorCode.REQUEST,
                    "Each pin needs a name of its own, which “{name}” is not.",
                    name=pin.name,
                )
        return pins

    def breakpoints(self) -> list[Breakpoint]:
        return [
            *(Breakpoint("before", parse_path(node)) for node in self.before or ()),
            *(Breakpoint("after", parse_path(node)) for node in self.after or ()),
            *(Breakpoint("condition", condition=text) for text in self.conditions or ()),
            *(Breakpoint("change", key=key) for key in self.keys or ()),
            *map(_tool_breakpoint, self.tools or ()),
            *([Breakpoint("error")] if self.break_on_error else []),
        ]


def _value_pin(text: str) -> Pin:
    name, equals, value = text.partition("=")
    if not equals:
        raise StudioError(ErrorCode.REQUEST, "--pin {text} is not NAME=JSON.", text=text)
    return Pin(name, "value", parse_json(f"--pin {name}", value))


def replay_pins(live_models: bool, recorded: list[str] | None) -> list[Pin]:
    return [LIVE_MODELS] * live_models + [Pin(name, "recorded") for name in recorded or ()]


def _tool_breakpoint(text: str) -> Breakpoint:
    if not (parts := _TOOL_BREAKPOINT.fullmatch(text.strip())):
        raise StudioError(
            ErrorCode.REQUEST,
            "--break-tool {text} is not NAME, NAME:COUNT or 'NAME if PYTHON'. Calls count from 1.",
            text=text,
        )
    tool, hits, condition = parts.groups("")
    return Breakpoint("tool", condition=condition, tool=tool, hits=int(hits or 1))


def runs_graph(command: Callable[..., int], without: Collection[str] = ()) -> Callable[..., int]:
    """Spread each parameter that is a data class, such as `how: RunArguments`, into options."""
    own = inspect.signature(command, eval_str=True).parameters
    groups: dict[str, Any] = {
        name: each.annotation
        for name, each in own.items()
        if dataclasses.is_dataclass(each.annotation)
    }
    shared = {name: get_type_hints(group, include_extras=True) for name, group in groups.items()}
    shared = {group: {n: own[n] for n in own if n not in without} for group, own in shared.items()}
    parameters = [parameter for name, parameter in own.items() if name not in groups] + [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=getattr(groups[group], name),
            annotation=annotation,
        )
        for group, options in shared.items()
        for name, annotation in options.items()
    ]

    @functools.wraps(command)
    def spread(**given: Any) -> int:
        for group, options in shared.items():
            given[group] = groups[group](**{name: given.pop(name) for name in options})
        return command(**given)

    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return spread
