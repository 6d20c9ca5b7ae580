"""The command that branches off from a step, once or many times."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Any

from typer import Option

from studio.cli.arguments import (
    At,
    Repairs,
    RunArguments,
    TargetText,
    ThreadId,
    json_option,
    parse_object,
    runs_graph,
)
from studio.cli.driving import Driver, drive
from studio.cli.experiments.commands import RepeatArguments, repeat
from studio.cli.finding import find_step
from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import parse_path
from studio.debugger.intent import Intent
from studio.debugger.repeats import execution_of
from studio.debugger.threads.steps import NOW
from studio.protocol.requests import SENDS, StateEdit


@runs_graph
def fork(
    target: TargetText,
    how: RunArguments,
    many: RepeatArguments,
    thread: ThreadId,
    at: At = None,
    from_node: Annotated[
        str | None,
        Option(metavar="NODE", help="Run again from its last execution, up to --at if given."),
    ] = None,
    values: Annotated[str | None, json_option("--set", "Exact new values of keys.")] = None,
    edit: Annotated[
        list[str] | None,
        json_option(
            "--edit", 'A change inside a value: {"path": [...], "value" or "delete": ...}.'
        ),
    ] = None,
    edit_send: Annotated[
        list[str] | None,
        json_option("--edit-send", 'A change of a Send\'s payload: as --edit, with "send": N.'),
    ] = None,
    keep_routes: Annotated[
        bool, Option("--keep-routes", help="Keep the routes and Sends that were chosen.")
    ] = False,
    repair: Repairs = None,
) -> int:
    """Branch off at a checkpoint, or before a node, and run on."""
    if not (at or from_node):
        raise StudioError(ErrorCode.REQUEST, "Say where to fork, with --at or --from-node.")
    many.check()
    edits = [StateEdit((key,), new) for key, new in (parse_object("--set", values) or {}).items()]
    edits += [_edit(parse_object("--edit", text) or {}) for text in edit or ()]
    edits += [_send_edit(parse_object("--edit-send", text) or {}) for text in edit_send or ()]
    repairs = parse_object("--repair", repair)

    async def act(driver: Driver) -> int:
        session = driver.session
        await session.open_thread(thread)
        step = find_step(session.thread, at)
        if from_node:
            branch, index = (step.branch, step.index) if at else (session.thread.newest_branch, NOW)
            task = execution_of(branch, parse_path(from_node), index)
        if many.times:
            where, keeps = task.step if from_node else step, keep_routes or bool(from_node)
            intent = Intent("fork", "continue", step=where, edits=edits, repairs=repairs)
            return await repeat(driver, how, many, replace(intent, keep_routes=keeps))
        if from_node:
            return await driver.follow(lambda pace: session.run_from(task, edits, pace, repairs))
        return await driver.follow(
            lambda pace: session.fork(step, edits, pace, repairs, keep_routes)
        )

    return drive(target, how, act)


def _edit(given: dict[str, Any]) -> StateEdit:
    path = given.get("path")
    if not (isinstance(path, list) and path and ("value" in given or given.get("delete"))):
        raise StudioError(
            ErrorCode.REQUEST,
            '--edit looks like {"path": ["messages", 0, "content"], "value": "new"}.',
        )
    return StateEdit(tuple(path), given.get("value"), bool(given.get("delete")))


def _send_edit(given: dict[str, Any]) -> StateEdit:
    number, path = given.get("send"), given.get("path", [])
    if not (type(number) is int and isinstance(path, list) and given.keys() & {"value", "delete"}):
        raise StudioError(
            ErrorCode.REQUEST,
            '--edit-send looks like {"send": 0, "path": ["amount"], "value": 42}. '
            "sgstudio state lists a step's Sends.",
        )
    return _edit({**given, "path": [SENDS, number, *path]})
