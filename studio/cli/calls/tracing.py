"""The command that shows a trace."""

from __future__ import annotations

import asyncio

from studio.cli.arguments import (
    AnyThread,
    AsJson,
    BranchNumber,
    CallNumber,
    GraphName,
    ShowMiddleware,
    TargetText,
)
from studio.cli.calls import trace_text
from studio.cli.finding import find_branch, find_call, stored
from studio.debugger.threads.trace import Trace
from studio.protocol.packing import to_json


def trace(
    target: TargetText,
    thread: AnyThread = None,
    branch: BranchNumber = None,
    call: CallNumber = None,
    graph: GraphName = None,
    middleware: ShowMiddleware = False,
    as_json: AsJson = False,
) -> None:
    """Show a thread's nodes and calls with their time, tokens and cost, or one call in full."""
    with stored(target, graph) as backend:
        found = Trace(*asyncio.run(find_branch(backend, thread, branch)))
        for run in found.runs:
            found.lay_out(run)
        if call:
            data = trace_text.span_data(found, find_call(found, call), {})
            print(to_json(data) if as_json else "\n".join(trace_text.call_lines(data)))
        elif as_json:
            print(to_json(trace_text.trace_data(found)))
        else:
            print("\n".join(trace_text.waterfall(found, middleware)))
