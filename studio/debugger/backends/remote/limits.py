"""What cannot be done to a thread that is kept elsewhere, and why."""

from __future__ import annotations

from studio.core.errors import ErrorCode, StudioError
from studio.protocol.requests import Start

READ_ONLY = "A database is only read. Copy the thread into a project to run it."
PAUSE = "A server cannot hold a run in progress. Stop it, or set a breakpoint."
INSIDE = "A server does not pause or fork inside a subgraph. Step over it."
CONDITIONS = "A server breaks only before or after a node of the top graph, with no condition."
ALONE = "A server cannot run one node alone without saving it."
EDIT_AND_PAUSE = "A server applies an exact edit only as it runs on."
ELSEWHERE = "The thread is kept elsewhere, and is not changed or written out from here."
CALLS = "A server does not show its model calls, so they cannot be recorded or held to a budget."
LOCAL = "That needs the graph's code, which is not on this machine."


def check(start: Start, step_is_inside: bool) -> None:
    """Refuse what a server would ignore in silence."""
    if start.pace in ("into", "out") or step_is_inside or len(start.until or ()) > 1:
        raise StudioError(ErrorCode.REQUEST, INSIDE)
    for point in start.breakpoints:
        plain = point.kind in ("before", "after") and len(point.path) == 1 and not point.condition
        if point.enabled and not plain:
            raise StudioError(
                ErrorCode.REQUEST,
                "{conditions} Turn off the other breakpoints.",
                conditions=CONDITIONS,
            )
    if start.options.record or start.options.has_budget:
        raise StudioError(ErrorCode.REQUEST, CALLS)
    if start.fork and start.fork.edits and start.pace == "pause":
        raise StudioError(ErrorCode.REQUEST, EDIT_AND_PAUSE)
    if start.fork and start.answers:
        raise StudioError(
            ErrorCode.REQUEST, "A server takes answers on its newest branch only. Fork here first."
        )
