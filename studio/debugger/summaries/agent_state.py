"""An agent's todos and files, as LangChain and deepagents keep them in the state."""

from __future__ import annotations

import difflib
from collections.abc import Mapping
from itertools import islice
from typing import Literal, NamedTuple

from studio.debugger.threads.steps import Step
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.values import LARGE, Excerpt, Value
from studio.protocol.graphs import GraphInfo

TODOS, FILES = "todos", "files"
_MOST_TODOS = 1000
_MOST_CALLS = 64
_MOST_COMPARED = 5000
"""How many lines of a file are compared, since that may take their square in time."""

Files = Mapping[str, Value]
Change = Literal["added", "changed", "removed"]


class Todo(NamedTuple):
    text: str
    status: str
    """`pending`, `in_progress` or `completed`."""


class Contents(NamedTuple):
    text: str
    kind: Literal["text", "excerpt", "binary"] = "text"


def named_parts(thread: Thread, step: Step) -> tuple[str, list[str]]:
    """The model that made a step of an agent, or the tools that did, as its messages name them."""
    if "messages" not in step.state or not {"model", "tools"} & {*step.saved.ran}:
        return "", []
    messages, tools = thread.value(step.state["messages"]), list[str]()
    for _, message in reversed(messages.items(max(messages.length - _MOST_CALLS, 0))):
        match message.preview():
            case {"type": "tool", "status": "error"}:
                pass  # There may be no such tool.
            case {"type": "tool", "name": str(name)}:
                tools.insert(0, name)
            case {"response_metadata": {"model_name": str(name)} | {"model": str(name)}}:
                return name, tools
            case _:
                break
    return "", tools


def todos_in(value: Value) -> list[Todo]:
    """There are none if the value is something else that a program calls `todos`."""
    todos = []
    for _, item in value.items() if value.kind is list and value.length <= _MOST_TODOS else ():
        match item.preview(depth=1):
            case {"content": str(text), "status": str(status)}:
                todos.append(Todo(text, status))
            case _:
                return []
    return todos


def holds_files(value: Value) -> bool:
    """It looks at the first one only."""
    first = value.items(0, 1) if value.kind is dict else ()
    return any(isinstance(path, str) and _content(file) is not None for path, file in first)


def files_in(value: Value | None) -> Files:
    """By path. No contents are read."""
    return {str(path): file for path, file in value.items()} if value and holds_files(value) else {}


def changes(old: Files, new: Files) -> dict[str, Change]:
    found: dict[str, Change] = {path: "removed" for path in old if path not in new}
    for path, file in new.items():
        if path not in old:
            found[path] = "added"
        elif file != old[path]:
            found[path] = "changed"
    return found


def contents(file: Value | None) -> Contents:
    if file is None or (content := _content(file)) is None:
        return Contents("")
    if dict(file.items()).get("encoding") == Value.holding("base64"):
        return Contents("", "binary")
    if content.kind is list:
        text = "\n".join(str(line.preview()) for _, line in content.items(0, LARGE // 8))
        is_cut = len(text) > LARGE or content.length > LARGE // 8
        return Contents(text[:LARGE] + "…", "excerpt") if is_cut else Contents(text)
    return Contents(content.preview(), "excerpt" if content.kind is Excerpt else "text")


def diff(old: Contents, new: Contents) -> str | None:
    """The hunks of a unified diff, or `None` if the two cannot be compared."""
    before, after = (side.text.split("\n") if side.text else [] for side in (old, new))
    if {old.kind, new.kind} != {"text"} or min(len(before), len(after)) > _MOST_COMPARED:
        return None
    return "\n".join(islice(difflib.unified_diff(before, after, lineterm=""), 2, None))


def private_keys(graph: GraphInfo) -> set[str]:
    """The keys that the middleware of its agents, at any depth, leaves out of input and output."""
    public = {*graph.output_keys, *graph.input_schema.get("properties", ())}
    keys = {key.name for key in graph.keys} - public if graph.agent else set()
    for node in (*graph.nodes, *graph.subagents):
        keys |= private_keys(node.graph) - public if node.graph else set()
    return keys


def _content(file: Value) -> Value | None:
    """A file was once a text, then a record with a list of lines, and is now one with a text."""
    content = dict(file.items(0, 8)).get("content") if file.kind is dict else file
    kinds = (str, Excerpt, list) if file.kind is dict else (str, Excerpt)
    return content if content and content.kind in kinds else None
