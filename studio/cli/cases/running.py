"""The command that runs cases."""

from __future__ import annotations

import asyncio
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from studio.cli.arguments import (
    AllowEffects,
    AsJson,
    Failing,
    GraphName,
    LiveModels,
    Overwrite,
    Pinned,
    PinnedLive,
    PinnedRecorded,
    RunArguments,
    TargetText,
    json_option,
    replay_pins,
)
from studio.cli.cases.keeping import chosen_cases
from studio.cli.cases.results import report, show_result
from studio.cli.driving import Driver, drive
from studio.cli.experiments.reports import cases_text, refused
from studio.cli.finding import open_target
from studio.cli.questions import agreed, point_out_unknown
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.abilities import Ability
from studio.debugger.program import Program
from studio.debugger.replay.recording import Recording
from studio.debugger.threads.history import History
from studio.documents.outputs import Output
from studio.evals.case_store import SavedCases
from studio.evals.cases import Case
from studio.evals.effects import names_in
from studio.evals.results import Evaluation, Evaluations
from studio.evals.running import CasePlan, Evaluator
from studio.experiments.case_budget import CaseBudget, estimate
from studio.protocol.pins import merged

_Names = list[str] | None


def test(
    target: TargetText,
    file: Annotated[
        Path | None,
        Argument(metavar="[CASES]", help="CSV or JSON Lines. The saved cases by default."),
    ] = None,
    only: Annotated[
        _Names, Option("--case", metavar="NAME", help="Only this one. Repeatable.")
    ] = None,
    concurrency: Annotated[int, Option(min=1, max=256, help="How many run at once.")] = 8,
    repeat: Annotated[int, Option(min=1, max=1000, help="Run each case this often.")] = 1,
    timeout: Annotated[float, Option(min=0.01, help="Seconds for one case.")] = 300,
    version: Annotated[
        _Names, Option(metavar="NAME", help="A version, or “current”. Repeat it to compare.")
    ] = None,
    model: Annotated[
        _Names, Option(metavar="NAME", help="Use this model, live. Repeat it to compare.")
    ] = None,
    live: Annotated[bool, Option("--live", help="Leave the recordings aside.")] = False,
    record: Annotated[
        bool,
        Option("--record", help="Run live, and keep a new recording of each case that passes."),
    ] = False,
    live_tokens: Annotated[
        bool, Option("--live-tokens", help="Make model.invoke() stream in cases that run live.")
    ] = False,
    live_models: LiveModels = False,
    pinned: Pinned = None,
    failing: Failing = None,
    pinned_live: PinnedLive = None,
    recorded: PinnedRecorded = None,
    allow_effects: AllowEffects = None,
    max_calls: Annotated[
        int | None, Option(min=1, metavar="N", help="Model calls for all cases together.")
    ] = None,
    max_tokens: Annotated[
        int | None, Option(min=1, metavar="N", help="Tokens for all cases together.")
    ] = None,
    max_cost: Annotated[
        float | None, Option(min=1e-9, metavar="USD", help="The cost of all cases together.")
    ] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    table: Annotated[
        Path | None, Option("--csv", metavar="FILE", help="Write the results.")
    ] = None,
    overwrite: Overwrite = False,
    context: Annotated[str | None, json_option("--context", "For cases that have none.")] = None,
    config: Annotated[str | None, json_option("--config", "For cases that have none.")] = None,
    max_steps: Annotated[int, Option(min=1, help="A case fails after this many supersteps.")] = 100,
    python: Annotated[str | None, Option(metavar="PATH", help="The interpreter.")] = None,
    graph: GraphName = None,
    as_json: AsJson = False,
) -> int:
    """Run cases. Exit 1 if one fails."""
    if live_models and (live or record):
        raise StudioError(
            ErrorCode.REQUEST, "--live-models keeps the recordings that --live and --record leave."
        )

    async def act(driver: Driver) -> int:
        # The runner imports the model's library while this process reads the cases.
        driver.session.runners.warm(Program(driver.session.target), trusted=True)
        session, document = driver.session, open_target(driver.session.target)
        saved = SavedCases(document, session.history, file)
        chosen = chosen_cases(saved, saved.read(file), only or [])
        session.options.pins += replay_pins(live_models, recorded)
        hide = session.history.secrets().hide_found
        given = [replace(pin, value=hide(pin.value)) for pin in session.options.pins]
        pins = {case.name: merged(case.pins, given) for case in chosen}
        show = (lambda result: None) if as_json else partial(show_result, pins)
        plans = [
            CasePlan(each, other, concurrency, repeat, timeout, live, record)
            for each in version or ["current"]
            for other in model or [""]
        ]
        if record and (len(plans) > 1 or saved.file.suffix != ".jsonl"):
            raise StudioError(
                ErrorCode.REQUEST,
                "--record needs one version and model, and cases in a .jsonl file.",
            )
        if file and file.resolve() in [path.resolve() for path in (junit, table) if path]:
            raise StudioError(
                ErrorCode.REQUEST,
                "The results would overwrite the cases in {file}. Name another file.",
                file=file,
            )
        outputs = [Output(path, document, overwrite) if path else None for path in (junit, table)]
        evaluations: list[Evaluation] = []
        allowed, unallowed = set(allow_effects or ()), set[str]()
        if document.target.is_project:
            point_out_unknown(allow_effects or (), names_in(document))
        latest = Evaluations(session.history).latest()
        likely = estimate(chosen, plans, session.options, latest, max_calls or 0)
        if likely.calls:
            print(cases_text(likely), file=sys.stderr)
        budget = CaseBudget(likely, session.options)
        try:
            for plan in plans:
                evaluator = Evaluator(document, session, chosen, plan, show)
                evaluator.allowed, evaluator.unallowed = allowed, unallowed
                evaluator.budget = budget
                allowed.update(agreed(evaluator.effects()))
                evaluations.append(evaluator.evaluation)
                await evaluator.run()
        except asyncio.CancelledError:
            report(evaluations, outputs, session.history, as_json)
            raise
        report(evaluations, outputs, session.history, as_json)
        if budget.why_stopped:
            print(budget.why_stopped, file=sys.stderr)
        if record:
            _keep_recordings(saved, chosen, evaluations[0], session.history)
        if unallowed:
            return refused(sorted(unallowed))
        return int(any(r.status != "passed" for each in evaluations for r in each.results))

    how = RunArguments(graph, context, config, max_steps, python=python, as_json=as_json)
    how.live_tokens, how.pinned, how.failing = live_tokens, pinned, failing
    how.pinned_live, how.max_tokens, how.max_cost = pinned_live, max_tokens, max_cost
    return drive(target, how, act, Ability.LOCAL_CODE)


def _keep_recordings(
    saved: SavedCases, chosen: list[Case], evaluation: Evaluation, history: History
) -> None:
    threads = {r.case: r.thread for r in evaluation.results if r.status == "passed"}
    changed: dict[str, Case | None] = {}
    for case in chosen:
        if case.name in threads:
            thread = history.load(threads[case.name])
            branch = thread.newest_branch
            pinned = replace(case, pins=Recording(thread, branch).pins)  # It has no call of theirs.
            changed[case.name] = saved.with_recording(pinned, thread, branch)
    saved.change(changed)
