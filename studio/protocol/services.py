"""Requests that are not runs, and need LangChain or the store."""

from __future__ import annotations

from dataclasses import field
from typing import Any

from .requests import Request
from .wire import Message


class PartCode(Message):
    """A module that holds one model, tool or node, under the name `part`."""

    source: str
    env: dict[str, str] = field(default_factory=dict)


class ModelReached(Message):
    reply: str
    seconds: float
    tool_fault: str = ""
    """Why a tool call failed; empty if it worked."""
    structured_fault: str = ""


class ListModels(Request[list[str]]):
    """The models that a profile's server says it has."""

    code: PartCode


class ReachModel(Request[ModelReached]):
    code: PartCode


class Indexed(Message):
    files: int
    changed: int
    passages: int
    unreadable: list[str]
    """The files that were left out, each with the cause."""


class IndexFolder(Request[Indexed]):
    """Bring a Retrieve node's index up to date, sending `Progress` for each file."""

    code: PartCode


class Found(Message):
    passages: list[dict[str, Any]]
    unreadable: list[str]


class SearchFolder(Request[Found]):
    """What a Retrieve node or tool finds for a query. It indexes first, as `IndexFolder` does."""

    code: PartCode
    query: str


class ToolInfo(Message):
    name: str
    description: str
    parameters: dict[str, Any]


class ListTools(Request[list[ToolInfo]]):
    """What a model would be told of a tool, or of each tool of an MCP server."""

    code: PartCode


class MemoryItem(Message):
    namespace: tuple[str, ...]
    key: str
    value: dict[str, Any]
    updated: float
    """Seconds since 1970."""


class MemoryPage(Message):
    items: list[MemoryItem]
    total: int
    """How many match, on all pages."""
    namespaces: list[tuple[str, ...]]
    own_store: str = ""
    """The class of the graph's own store, if that is where they are."""


class ListMemories(Request[MemoryPage]):
    """The newest come first. `text` is looked for in the namespace, the key and the value."""

    namespace: tuple[str, ...] = ()
    text: str = ""
    limit: int = 200
    offset: int = 0


class PutMemory(Request[None]):
    namespace: tuple[str, ...]
    key: str
    value: dict[str, Any]


class DeleteMemory(Request[None]):
    namespace: tuple[str, ...]
    key: str


MemoryRequest = ListMemories | PutMemory | DeleteMemory
