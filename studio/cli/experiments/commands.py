"""Takes an experiment from its plan to its report."""

from __future__ import annotations

import asyncio
import dataclasses
import sys
from functools import partial
from typing import Annotated

from typer import Option

from studio.cli.arguments import (
    AllowEffects,
    AsJson,
    BranchNumber,
    GraphName,
    RunArguments,
    TargetText,
    ThreadId,
    json_option,
    parse_json,
    parse_prompt,
    runs_graph,
)
from studio.cli.driving import Driver, drive
from studio.cli.experiments import reports
from studio.cli.experiments.reports import refused
from studio.cli.finding import branch_of, open_target, read_thread, stored
from studio.cli.questions import agreed, point_out_unknown
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.abilities import Ability
from studio.debugger.intent import Intent
from studio.evals.cases import Expectation
from studio.experiments.blaming import RUNS, Blame
from studio.experiments.experiment import MOST_RUNS, Experiment
from studio.experiments.planning import Settings
from studio.experiments.repeating import Repeat
from studio.experiments.results import OUTPUT, experiments_of
from studio.protocol.packing import to_json

_OF_ONE_RUN = (
    *("before", "after", "conditions", "keys", "tools", "lines", "break_on_error", "debugpy"),
    *("step", "into", "out", "task", "middleware", "pinned_live", "shown_keys", "changes"),
)


@dataclasses.dataclass
class ExperimentArguments:
    """The options of every command that makes reruns."""

    allowed: AllowEffects = None
    model: Annotated[str | None, Option(metavar="NAME", help="Rerun with this model.")] = None
    prompt: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=TEXT", help="Rerun with this prompt. NAME=@FILE reads it. Repeatable."
        ),
    ] = None
    max_calls: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop the reruns at this many model calls.")
    ] = None
    concurrency: Annotated[int, Option(min=1, max=256, help="How many reruns run at once.")] = 8
    timeout: Annotated[float, Option(min=0.01, help="Seconds for one rerun.")] = 300
    plan: Annotated[
        bool, Option("--plan", help="Only say what the reruns would call, cost and repeat.")
    ] = False

    def settings(self) -> Settings:
        prompts = dict(map(parse_prompt, self.prompt or ()))
        limits = self.concurrency, self.timeout, self.max_calls or 0
        return Settings(*limits, self.model or "", prompts)


@dataclasses.dataclass
class RepeatArguments(ExperimentArguments):
    times: Annotated[
        int | None,
        Option(min=1, max=MOST_RUNS, metavar="N", help="Run on N times, and group the results."),
    ] = None
    by: Annotated[
        str | None,
        Option(metavar="EXPRESSION", help="Group by output, route, tools, or Python over `state`."),
    ] = None
    expect: Annotated[str | None, json_option("--expect", "Group by this expectation.")] = None
    alone: Annotated[bool, Option("--alone", help="Rerun only the next node.")] = False

    def check(self) -> None:
        if self.by and self.expect:
            raise StudioError(ErrorCode.REQUEST, "Group with --by or with --expect, not both.")
        if not self.times and self != RepeatArguments(self.allowed):
            raise StudioError(ErrorCode.REQUEST, "That option is for reruns. Add --times N.")


async def repeat(driver: Driver, how: RunArguments, many: RepeatArguments, fork: Intent) -> int:
    assert many.times
    session = driver.session
    by = _expectation(many.expect) if many.expect else many.by or OUTPUT
    document, settings = open_target(session.target), many.settings()
    experiment = Repeat(document, session, fork, many.times, by, many.alone, settings)
    return await _conduct(experiment, how, many)


@partial(runs_graph, without=_OF_ONE_RUN)
def blame(
    target: TargetText,
    how: RunArguments,
    many: ExperimentArguments,
    thread: ThreadId,
    expect: Annotated[str, json_option("--expect", "What the run should have met, as in a case.")],
    runs: Annotated[
        int, Option(min=1, max=MOST_RUNS, metavar="N", help="The most reruns to make.")
    ] = RUNS,
    branch: BranchNumber = None,
) -> int:
    """Find the step that decided a failure, by running on from before and after it."""
    expected = _expectation(expect)

    async def act(driver: Driver) -> int:
        session = driver.session
        await session.open_thread(thread)
        document, failed = open_target(session.target), branch_of(session.thread, branch)
        experiment = Blame(document, session, failed, expected, runs, many.settings())
        return await _conduct(experiment, how, many)

    return drive(target, how, act, Ability.LOCAL_CODE)


def experiments(
    target: TargetText, thread: ThreadId, graph: GraphName = None, as_json: AsJson = False
) -> None:
    """Show the results of a thread's experiments again."""
    with stored(target, graph) as backend:
        found = experiments_of(asyncio.run(read_thread(backend, thread)))
        if as_json:
            print(to_json(list(map(reports.data, found))))
        else:
            print(
                "\n\n".join("\n".join(reports.lines(each)) for each in found) or "There are none."
            )


def _expectation(text: str) -> Expectation:
    try:
        return Expectation.of(parse_json("--expect", text))
    except StudioError as error:
        if error.code != ErrorCode.CASE:
            raise
        raise StudioError(error.code, "--expect: {error}.", error=error) from None


async def _conduct(experiment: Experiment, how: RunArguments, many: ExperimentArguments) -> int:
    if how.breakpoints() or how.lines or how.pace != "continue":
        raise StudioError(
            ErrorCode.REQUEST, "Reruns do not pause. Leave out the breakpoints and the steps."
        )
    if many.allowed:
        point_out_unknown(many.allowed, experiment.known_names())
        experiment.allowed.update(many.allowed)
    plan, results = await experiment.plan(), experiment.results
    if many.plan:
        print(to_json(dataclasses.asdict(plan)) if how.as_json else reports.plan_text(plan, True))
        return 0
    print(reports.plan_text(plan), file=sys.stderr)
    experiment.allowed.update(agreed(plan.effects))

    def show_progress() -> None:
        if sys.stderr.isatty():
            done = "" if results.ended else f"{len(results.reruns)} of {plan.runs}"
            print(f"\r{done:16}\r", end="", file=sys.stderr, flush=True)

    try:
        await experiment.run(show_progress)
    finally:
        if results.reruns:  # After Ctrl+C too.
            print(
                to_json(reports.data(results)) if how.as_json else "\n".join(reports.lines(results))
            )
    assert results.ended
    if results.ended.unallowed:
        return refused(results.ended.unallowed)
    if not results.reruns:
        raise StudioError(
            ErrorCode.REQUEST,
            "No rerun finished within the budget. Raise --max-calls, --max-tokens or --max-cost. "
            "{why}",
            why=results.ended.message,
        )
    return int(results.ended.stopped == "error")
