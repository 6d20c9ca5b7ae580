"""Browsing and editing the store."""

from __future__ import annotations

import json

from langgraph.store.base import InvalidNamespaceError

from ...core.errors import ErrorCode, StudioError
from ...protocol.services import DeleteMemory, ListMemories, MemoryItem, MemoryPage, PutMemory
from ..host import Host

_ALL = 1_000_000


def list_memories(request: ListMemories, host: Host) -> MemoryPage:
    everything = [
        MemoryItem(i.namespace, i.key, i.value, i.updated_at.timestamp())
        for i in host.engine.store.search((), limit=_ALL)
    ]
    prefix, text = tuple(request.namespace), request.text.casefold()
    found = [
        item
        for item in sorted(everything, key=lambda item: item.updated, reverse=True)
        if item.namespace[: len(prefix)] == prefix
        if text in json.dumps([item.namespace, item.key, item.value], ensure_ascii=False).casefold()
    ]
    page = found[request.offset : request.offset + request.limit]
    return MemoryPage(page, len(found), sorted({item.namespace for item in everything}))


def put_memory(request: PutMemory, host: Host) -> None:
    if not request.key or not isinstance(request.value, dict):
        raise StudioError(
            ErrorCode.REQUEST,
            'A memory needs a key, and a value that is an object, as in {"text": "…"}.',
        )
    try:
        host.engine.store.put(tuple(request.namespace), request.key, request.value)
    except InvalidNamespaceError as error:
        raise StudioError(
            ErrorCode.REQUEST, "That namespace cannot be used. {error}", error=error
        ) from None


def delete_memory(request: DeleteMemory, host: Host) -> None:
    host.engine.store.delete(tuple(request.namespace), request.key)
