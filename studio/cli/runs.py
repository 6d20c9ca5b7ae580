"""Commands that run a graph."""

from __future__ import annotations

import asyncio
import signal
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from studio.cli.arguments import (
    AsJson,
    At,
    BranchNumber,
    GraphName,
    Repairs,
    RunArguments,
    TargetText,
    ThreadId,
    json_option,
    parse_json,
    parse_object,
    runs_graph,
)
from studio.cli.driving import Driver, drive
from studio.cli.finding import branch_of, find_step
from studio.cli.questions import answers_for
from studio.cli.text import error_json
from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import parse_path
from studio.debugger.backends.abilities import Ability
from studio.debugger.evaluating import Evaluation, PausedFrame
from studio.debugger.replay.replayer import stay_in_replay
from studio.debugger.threads.moment import Moment
from studio.documents.attaching import chat_keys, read_attachment, refuse_too_many, with_files
from studio.protocol.packing import to_json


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
