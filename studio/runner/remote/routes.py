"""Refuses the edits whose routes a server cannot choose again.

Its `update_state` does call a node's routers, but as a step of its own, which writes the node's
joins again and drops the routes of parallel nodes.
"""

from __future__ import annotations

import contextlib
from collections import Counter
from typing import Any

import httpx

from ...core.errors import ErrorCode, StudioError
from ...core.paths import END, START
from ...protocol.graphs import GraphInfo
from ...protocol.requests import SENDS, Fork
from .graphs import Json


def check_sends(fork: Fork) -> None:
    if any(edit.path[0] == SENDS for edit in fork.edits):
        raise StudioError(ErrorCode.UNSUPPORTED, "A server cannot change the payload of a Send.")


def check_routes(fork: Fork, graph: GraphInfo, upcoming: list[str]) -> None:
    if fork.keep_routes or fork.edited is None:
        return
    ran = dict.fromkeys(name for name, _ in fork.edited.tasks)
    ran = ran or dict.fromkeys(node.name for node in graph.nodes)
    edges = [edge for edge in graph.edges if edge.sources[0] in ran]
    # A router that does not list its targets is drawn as a plain edge to END, or not at all.
    plain = [edge for edge in edges if edge.kind == "normal" and edge.target != END]
    leaves = {edge.sources[0] for edge in plain}
    unsure = [name for name in ran if name not in leaves]
    unsure += [edge.sources[0] for edge in edges if edge.kind == "conditional"]
    if not unsure and set(upcoming) - {edge.target for edge in plain}:
        unsure = list(ran)
    if unsure:
        raise _refusal(unsure[0])


async def check_unlisted_routers(client: Any, fork: Fork, state: Json, update: Json) -> None:
    """A router beside a plain edge leaves no trace if it lists no targets and has chosen END.

    So the edit is made as each node of the step in a copy of the thread, which calls its routers.
    """
    if fork.keep_routes or fork.edited is None:
        return
    origin = state["checkpoint"]
    scratch = (await client.threads.copy(origin["thread_id"]))["thread_id"]
    try:
        for node in dict.fromkeys(name for name, _ in fork.edited.tasks):
            try:
                made = await client.threads.update_state(
                    scratch,
                    update,
                    as_node="__start__" if node == START else node,
                    checkpoint_id=origin["checkpoint_id"],
                )
            except httpx.HTTPStatusError:
                raise _refusal(node) from None
            then = await client.threads.get_state(scratch, checkpoint=made["checkpoint"])
            if Counter(then["next"]) - Counter(state["next"]):
                raise _refusal(node)
    finally:
        with contextlib.suppress(httpx.HTTPError):
            await client.threads.delete(scratch)


def _refusal(node: str) -> StudioError:
    return StudioError(
        ErrorCode.UNSUPPORTED,
        "A server cannot choose the route after “{node}” again for the edited state. Keep "
        "the routes (--keep-routes), or edit the step before that node.",
        node=node,
    )
