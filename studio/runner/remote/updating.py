"""Exact edits for a server, which puts every update through the key's reducer."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import Any

import httpx

from ...core.errors import ErrorCode, StudioError
from ...core.paths import START
from ...engine.stepping import edits
from ...protocol.graphs import GraphInfo
from ...protocol.requests import StateEdit
from .graphs import Json

_CLEAR = {"type": "remove", "id": "__remove_all__", "content": ""}


def edited_values(values: Json, changes: Sequence[StateEdit], graph: GraphInfo) -> Json:
    """The new value of each key that the edits touch."""
    state = dict.fromkeys(key.name for key in graph.keys) | values
    for edit in changes:
        key = str(edit.path[0])
        state[key] = edits.edited(None, state, edit)
        if state[key] is edits.GONE:
            raise StudioError(
                ErrorCode.REQUEST, "A server cannot unset “{key}”. Give it a value.", key=key
            )
    return {str(edit.path[0]): state[str(edit.path[0])] for edit in changes}


async def exact_update(
    client: Any, graph_id: str, graph: GraphInfo, old: Json, new: Json
) -> tuple[Json, Json]:
    """The update that gives keys these values, and the values as the server then shows them.

    A server does not say which keys have a reducer, so each form is tried on a scratch thread.
    """
    # Writing as a node calls its routers, so one without any is best.
    routing = {edge.sources[0] for edge in graph.edges if edge.kind == "conditional"}
    plain = [node.name for node in graph.nodes if node.name not in routing]
    writer = plain[0] if START in routing and plain else "__start__"
    chats = {key.name for key in graph.keys if key.type == "list[AnyMessage]"}
    scratch = (await client.threads.create(graph_id=graph_id))["thread_id"]

    async def outcome(key: str, update: Any) -> Any:
        try:
            for _ in range(2):  # An update that adds to the value shows the second time.
                await client.threads.update_state(scratch, {key: update}, as_node=writer)
        except httpx.HTTPStatusError:
            return edits.GONE
        return (await client.threads.get_state(scratch))["values"].get(key)

    update, shown = {}, {}
    try:
        for key, value in new.items():
            is_chat = isinstance(value, list) and (key in chats or _is_chat(old.get(key)))
            for form in [[_CLEAR, *value]] if is_chat else [{"__overwrite__": value}, value]:
                got = await outcome(key, form)
                if (isinstance(got, list) and len(got) == len(value)) if is_chat else got == value:
                    update[key], shown[key] = form, got
                    break
            else:
                raise StudioError(
                    ErrorCode.REQUEST, "The server cannot give “{key}” exactly that value.", key=key
                )
    finally:
        with contextlib.suppress(httpx.HTTPError):
            await client.threads.delete(scratch)
    return update, shown


def _is_chat(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and {"type", "content", "additional_kwargs"} <= first.keys()
