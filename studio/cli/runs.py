"""Commands that run a graph."""

from __future__ import annotations

import asyncio
import signal
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from studio.cli.arguments import (
    AsJson,
    At,
    BranchNumber,
    GraphName,
    RunArguments,
    TargetText,
    ThreadId,
    json_option,
    parse_json,
    parse_object,
    runs_graph,
)
from studio.cli.driving import Driver, drive
from studio.cli.experiments.commands import RepeatArguments, repeat
from studio.cli.finding import branch_of, find_step
from studio.cli.questions import answers_for
from studio.cli.text import error_json
from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import parse_path
from studio.debugger.backends.abilities import Ability
from studio.debugger.evaluating import Evaluation, PausedFrame
from studio.debugger.intent import Intent
from studio.debugger.repeats import execution_of
from studio.debugger.replay.replayer import stay_in_replay
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import NOW
from studio.documents.attaching import chat_keys, read_attachment, refuse_too_many, with_files
from studio.protocol.packing import to_json
from studio.protocol.requests import SENDS, StateEdit

Repairs = Annotated[
    str | None, json_option("--repair", "How to fit the run to a graph that was edited since.")
]


@runs_graph
def run(
    target: TargetText,
    how: RunArguments,
    input: Annotated[str | None, json_option("--input", "The input.")] = None,
    thread: Annotated[
        str | None, Option(metavar="ID", help="A thread to start or to carry on.")
    ] = None,
    attach: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="An image, a PDF or a text file for the message. Repeatable."),
    ] = None,
) -> int:
    """Run the graph on an input."""
    given = None if input is None else parse_json("--input", input)
    refuse_too_many(len(attach or ()))
    files = list(map(read_attachment, attach or ()))
    refuse_too_many(len(files), files)

    async def act(driver: Driver) -> int:
        session = driver.session
        await session.open_thread(thread, create=True)
        whole = with_files(given, files, chat_keys(await session.load())) if files else given
        return await driver.follow(lambda pace: session.run(whole, pace))

    return drive(target, how, act)


@runs_graph
def resume(
    target: TargetText,
    how: RunArguments,
    thread: ThreadId,
    answer: Annotated[
        str | None,
        json_option("--answer", 'The answer. "approve" or "reject" decides every tool call.'),
    ] = None,
    interrupt: Annotated[
        str | None, Option(metavar="ID", help="Which of several questions is answered.")
    ] = None,
    branch: BranchNumber = None,
    repair: Repairs = None,
    live: Annotated[bool, Option("--live", help="Leave a paused replay's recording.")] = False,
    restart_node: Annotated[
        bool, Option("--restart-node", help="Start again a node that was paused or killed.")
    ] = False,
) -> int:
    """Carry on a thread that is paused, waiting or failed."""
    if interrupt and answer is None:
        raise StudioError(ErrorCode.REQUEST, "--interrupt needs --answer.")
    value = None if answer is None else parse_json("--answer", answer)
    repairs = parse_object("--repair", repair)

    async def act(driver: Driver) -> int:
        session = driver.session
        await session.open_thread(thread)
        if branch:
            await session.switch_branch(branch_of(session.thread, branch))
        if not live:
            stay_in_replay(session)
        session.may_restart_node = restart_node
        answers = {interrupt: value} if interrupt else {}
        if answer is not None and not interrupt:
            answers = answers_for(session.moment, value)
        return await driver.follow(lambda pace: session.go(pace, answers=answers, repairs=repairs))

    return drive(target, how, act)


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


@runs_graph
def try_node(
    target: TargetText,
    node: Annotated[str, Argument(metavar="NODE", help="A node of the checkpoint's graph.")],
    how: RunArguments,
    thread: ThreadId,
    at: At = None,
) -> int:
    """Run one node alone on a checkpoint's state, saving nothing."""

    async def act(driver: Driver) -> int:
        await driver.session.open_thread(thread)
        step = find_step(driver.session.thread, at)
        return driver.report.trial(await driver.session.try_node(step, parse_path(node)[-1]))

    return drive(target, how, act)


def evaluate(
    target: TargetText,
    expression: Annotated[
        str, Argument(metavar="EXPRESSION", help="Python over `state`, with the program's names.")
    ],
    thread: ThreadId,
    at: At = None,
    graph: GraphName = None,
    context: Annotated[str | None, json_option("--context", "For a graph's factory.")] = None,
    config: Annotated[str | None, json_option("--config", "For a graph's factory.")] = None,
    python: Annotated[
        str | None, Option(metavar="PATH", help="The interpreter that loads the program.")
    ] = None,
    as_json: AsJson = False,
) -> int:
    """Evaluate Python on the state at a checkpoint; by default the top graph's latest."""
    how = RunArguments(graph=graph, context=context, config=config, python=python, as_json=as_json)

    async def act(driver: Driver) -> int:
        session = driver.session
        await session.open_thread(thread)
        step = find_step(session.thread, at) if at else Moment.at(session.thread.newest_branch).root
        scope = PausedFrame(0) if session.paused and session.paused.frames and not at else step
        try:
            result = await Evaluation(session, expression, scope).result(plain=as_json)
        except asyncio.CancelledError:  # After Ctrl+C, there is no run to report on.
            return 128 + signal.SIGINT
        print(result.printed, end="", file=sys.stderr)
        if result.error and as_json:
            print(error_json(ErrorCode.EXPRESSION, result.error.message))
        if result.error:
            print(f"Error: {result.error.message}", file=sys.stderr)
            return 1
        print(to_json({"value": result.plain, "type": result.type}) if as_json else result.text)
        return 0

    return drive(target, how, act, Ability.LOCAL_CODE)
