"""The command that compares two runs, or two checkpoints."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Option

from studio.cli.arguments import AsJson, BranchNumber, GraphName, TargetText, ThreadId
from studio.cli.calls.trace_text import totals_data
from studio.cli.finding import branch_of, find_step, read_thread, stored
from studio.cli.text import SHORT_ID, counted, marked, seconds
from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import path_text
from studio.debugger.comparing import states
from studio.debugger.comparing.paths import Paths, Visit
from studio.debugger.comparing.states import Comparison, Side
from studio.debugger.comparing.texts import differing, parts_of, whole_texts
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.trace import Totals
from studio.protocol.packing import to_json

_UNSEEN = "They differ in what is not shown: a secret, a type, or the numbers of an array."


def compare(
    target: TargetText,
    thread: ThreadId,
    at: Annotated[
        str | None, Argument(metavar="[CHECKPOINT]", help="By default, the end of the branch.")
    ] = None,
    other_at: Annotated[str | None, Argument(metavar="[OTHER]")] = None,
    branch: BranchNumber = None,
    other_thread: Annotated[
        str | None, Option(metavar="ID", help="The other run's thread; the same by default.")
    ] = None,
    other_branch: Annotated[
        int | None, Option(min=1, metavar="N", help="The other run's branch.")
    ] = None,
    graph: GraphName = None,
    as_json: AsJson = False,
) -> None:
    """Show how two runs differ: path, prompts, replies, tokens, cost and state."""
    if not (at or branch or other_thread or other_branch):
        raise StudioError(
            ErrorCode.REQUEST,
            "Name the other run with --other-thread or --other-branch, or give two checkpoints.",
        )
    with stored(target, graph) as backend:
        names = dict.fromkeys([thread, other_thread or thread])
        found = [asyncio.run(read_thread(backend, name)) for name in names]
        sides = _side(found[0], branch, at), _side(found[-1], other_branch, other_at)
        titles = {digest: name or digest[:8] for digest, name, _ in backend.history.versions()}
        result, paths = states.compare(*sides), Paths(*sides)
        runs = [
            {"thread": side.thread.id, "branch": side.branch.number, "checkpoint": side.step.id}
            | {"version": titles.get(side.step.run.version), **totals_data(totals)}
            for side, totals in zip(sides, paths.totals, strict=True)
        ]
        if as_json:
            print(to_json({"runs": runs, "path": _path_data(paths), **_state_data(result)}))
            return
        for sign, run, totals in zip("-+", runs, paths.totals, strict=True):
            version = f", version {run['version']}" * bool(run["version"])
            print(f"{sign} {run['thread']}, branch {run['branch']}{version}: {_usage(totals)}")
        if result.shared:
            print(f"They diverge after {result.shared.unfolded.id[-SHORT_ID:]}.")
        print(*_path_lines(paths), *_state_lines(result, found[0]), sep="\n")


def _side(thread: Thread, branch: int | None, checkpoint: str | None) -> Side:
    if checkpoint and branch:
        raise StudioError(ErrorCode.REQUEST, "Name a run by a checkpoint or a branch, not both.")
    if checkpoint:
        return Side.at(thread, find_step(thread, checkpoint))
    if side := Side.end_of(thread, branch_of(thread, branch)):
        return side
    raise StudioError(
        ErrorCode.REQUEST, "Nothing has been saved on the thread “{thread}” yet.", thread=thread.id
    )


def _usage(totals: Totals) -> str:
    calls = counted(totals.calls, "model call")
    return calls + f", tokens {totals.tokens_text()}, cost {totals.cost_text()}" * bool(
        totals.calls
    )


def _path_data(paths: Paths) -> list[dict[str, Any]]:
    def visit_data(visit: Visit) -> dict[str, Any]:
        span = visit.span
        named = {"kind": span.kind, "name": visit.title, "node": path_text(span.place)}
        return (
            named | {"status": span.status, "seconds": visit.seconds} | totals_data(visit.totals())
        )

    return [
        {
            "depth": line.depth,
            "left": line.left and visit_data(line.left),
            "right": line.right and visit_data(line.right),
            "changes": [change._asdict() for change in paths.changes(number)],
        }
        for number, line in enumerate(paths.lines)
    ]


def _state_data(result: Comparison) -> dict[str, Any]:
    differences = {
        item.key: [side and side.plain() for side in (item.left, item.right)]
        for item in result.differences
    }
    shared = result.shared.id if result.shared else None
    return {"diverge_at": shared, "differences": differences, "same": result.same}


def _path_lines(paths: Paths) -> Iterator[str]:
    yield from ["\nPath"] * bool(paths.lines)
    for number, line in enumerate(paths.lines):
        visits = [visit for visit in (line.left, line.right) if visit]
        sign, indent = " " if len(visits) > 1 else "-" if line.left else "+", "  " * line.depth
        kind = f"{visits[0].span.kind} " * (not visits[0].span.task)
        title = " → ".join(dict.fromkeys(visit.title for visit in visits))
        yield f"{sign} {indent}{kind}{title}  ({' → '.join(map(_figures, visits))})"
        for change in paths.changes(number):
            name = f"{change.part} {change.name}".strip()
            yield _indented(f"{name}: {marked(change.old, change.new)}", f"      {indent}")


def _figures(visit: Visit) -> str:
    totals, status = visit.totals(), visit.span.status
    spent = [f"tokens {totals.tokens_text()}", totals.cost_text("")] if totals.calls else []
    return ", ".join(filter(None, [status * (status != "done"), seconds(visit.seconds), *spent]))


def _state_lines(result: Comparison, thread: Thread) -> Iterator[str]:
    yield "\nState" if result.differences else "\nThe states are equal."
    hide = thread.secrets().hide_found
    for item in result.differences:
        key, sides = item.key, (item.left, item.right)
        values = [hide({key: side.plain()})[key] if side else None for side in sides]
        old, new = (parts_of(v) if side else [] for v, side in zip(values, sides, strict=True))
        found = list(differing(old, new, minor=True)) or [("", *whole_texts(*values))]
        changes = [f"{role}: " * bool(role) + marked(a, b) for role, a, b in found if a != b]
        yield f"  {key}"
        yield from (_indented(line, "      ") for line in changes or [_UNSEEN])


def _indented(text: str, indent: str) -> str:
    return indent + text.replace("\n", f"\n{indent}  ")
