"""Browsing and editing the store."""

from __future__ import annotations

import json
from typing import Any

from langgraph.store.base import InvalidNamespaceError
from pydantic_core import to_jsonable_python

from ...core.errors import ErrorCode, StudioError
from ...protocol.services import DeleteMemory, ListMemories, MemoryItem, MemoryPage, PutMemory
from ..host import Host

_ALL = 1_000_000


def list_memories(request: ListMemories, host: Host) -> MemoryPage:
    everything = [
        MemoryItem(i.namespace, i.key, _as_data(i.value), i.updated_at.timestamp())
        for i in host.store.search((), limit=_ALL, refresh_ttl=False)
    ]
    prefix, text = tuple(request.namespace), request.text.casefold()
    found = [
        item
        for item in sorted(everything, key=lambda item: item.updated, reverse=True)
        if item.namespace[: len(prefix)] == prefix
        if text in json.dumps([item.namespace, item.key, item.value], ensure_ascii=False).casefold()
    ]
    page = found[request.offset : request.offset + request.limit]
    own = type(host.store).__name__ if host.has_own_store else ""
    return MemoryPage(page, len(found), sorted({item.namespace for item in everything}), own)


def _as_data(value: dict[str, Any]) -> dict[str, Any]:
    """A graph's own store may hold any object."""
    return dict(to_jsonable_python(value, fallback=repr, bytes_mode="base64"))


def put_memory(request: PutMemory, host: Host) -> None:
    if not request.key or not isinstance(request.value, dict):
        raise StudioError(
            ErrorCode.REQUEST,
            'A memory needs a key, and a value that is an object, as in {"text": "…"}.',
        )
    old = host.store.get(tuple(request.namespace), request.key, refresh_ttl=False)
    if old and old.value != _as_data(old.value):
        raise StudioError(
            ErrorCode.REQUEST, "This memory holds Python objects, which an edit as JSON would lose."
        )
    try:
        host.store.put(tuple(request.namespace), request.key, request.value)
    except InvalidNamespaceError as error:
        raise StudioError(
            ErrorCode.REQUEST, "That namespace cannot be used. {error}", error=error
        ) from None


def delete_memory(request: DeleteMemory, host: Host) -> None:
    host.store.delete(tuple(request.namespace), request.key)
