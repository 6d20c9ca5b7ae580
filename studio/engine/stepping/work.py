"""Says what a task is for: the tool calls that it makes, or the item that a Send gave it."""

from __future__ import annotations

import dataclasses
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

from langchain_core.messages import BaseMessage

from ...core.paths import is_middleware
from ...core.secret_rules import names_secret
from ...protocol.calls import AgentBuilt, MiddlewareKeys
from ...protocol.events import Event, ToolUse
from ..agent_parts import graphs_of, subagent_name
from ..chains.graph import chain_of
from ..compat import agents, is_sent, message_text
from ..compat.loop import LoopView
from ..describe import describe as describe_shape
from ..recording.tool_calls import running_tool
from ..secrets import redact
from ..tasks import Task

_LONGEST = 60
_MOST_PARTS = 20
"""How many texts and numbers of a value are looked at, since a Send may hold a whole state."""
_DEEPEST = 3
_TITLES = ("name", "title")
_CUT_WORD = re.compile(r"(?<= )[!-~]+$")


def describe(tasks: Sequence[Task]) -> None:
    """Fill in the work of a superstep's tasks."""
    sent: defaultdict[str, list[Task]] = defaultdict(list)
    for task in tasks:
        calls = agents.tool_calls(task.loop.nodes.get(task.raw.name), task.raw.input)
        task.arguments = [call["args"] for call in calls]
        task.uses = [ToolUse(call["id"] or "", call["name"], _gist(call["args"])) for call in calls]
        if not calls and is_sent(task.raw):
            sent[task.raw.name].append(task)
    for siblings in sent.values():
        for task, item in zip(siblings, _items(list(map(_payload, siblings))), strict=True):
            task.item = item


def describe_graph(loop: LoopView, owner: Task | None, add: Callable[[Event], None]) -> None:
    """Note the keys of a graph's middleware, the tool call that runs it, and a new agent."""
    graph = loop.graph()
    loop.is_chain = chain_of(graph) is not None
    made = agents.ingredients(graph)
    loop.is_agent, loop.middleware = made is not None, made.middleware if made else []
    if any(map(is_middleware, loop.nodes)):
        private = [key for key in loop.keys if key not in graph.output_channels]
        loop.private_keys, loop.hook_keys = set(private), agents.hook_keys(graph)
        add(MiddlewareKeys(loop.namespace, private))
    if owner is None or owner.is_graph:
        return
    known = owner.raw.subgraphs[:1]
    if (call := running_tool.get()) and call.task is owner:
        loop.subagent, known = subagent_name(call.tool, graph), graphs_of(call.tool)
        while call.caller:
            call = call.caller
        loop.tool_call = call.id or ""
    if made and all(agents.ingredients(each) is not made for each in known):
        add(AgentBuilt(loop.namespace, describe_shape(graph, within=(owner.loop,))))


def _gist(arguments: Any) -> str:
    """The longest text says most, as the others are mostly choices, such as a sub-agent's name."""
    parts = dict(islice(_parts(arguments), _MOST_PARTS))
    told = (parts.get((name,)) for name in ("description", "file_path", "path"))
    return _short(next(filter(None, told), "") or max(parts.values(), key=len, default=""))


def _payload(task: Task) -> Any:
    """What a Send gave, without the untracked values, which must never be stored."""
    if not isinstance(given := task.raw.input, dict) or not task.loop.untracked:
        return given
    return {key: value for key, value in given.items() if key not in task.loop.untracked}


def _items(payloads: list[Any]) -> list[str]:
    """For each Send, the part of its payload that best tells it from the others."""
    parts = [dict(islice(_parts(payload), _MOST_PARTS)) for payload in payloads]

    def worth(place: tuple[str, ...]) -> tuple[int, bool, int]:
        values = {each.get(place) for each in parts}
        return len(values), bool(place) and place[-1] in _TITLES, -len(place)

    best = max(parts[0], key=worth, default=())
    return [_short(each.get(best, next(iter(each.values()), ""))) for each in parts]


def _parts(value: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """The texts and numbers in a value, by place. It runs no code of the value's class."""
    if isinstance(value, str):
        yield place, value
    elif type(value) is float or (type(value) is int and value.bit_length() < _LONGEST):
        yield place, str(value)
    elif len(place) >= _DEEPEST:
        return
    elif isinstance(value, BaseMessage):
        yield place, message_text(value)
    elif type(value) in (list, tuple):
        for item in value[-1:] if value and isinstance(value[-1], BaseMessage) else value[:1]:
            yield from _parts(item, (*place, ""))
    else:
        for key, item in islice(_fields(value).items(), _MOST_PARTS):
            if isinstance(key, str) and not names_secret(key):
                yield from _parts(item, (*place, key))


def _fields(value: Any) -> dict[Any, Any]:
    if type(value) is dict:
        return value
    is_record = dataclasses.is_dataclass(value) or hasattr(type(value), "__pydantic_fields__")
    return getattr(value, "__dict__", {}) if is_record else {}


def _short(text: str) -> str:
    """It cuts between words, so that no part of a key is left that could not be hidden later."""
    text = " ".join(redact(text[: _LONGEST * 100]).split())
    if len(text) <= _LONGEST:
        return text
    return f"{_CUT_WORD.sub('', f' {text[:_LONGEST]}').strip()}…"
