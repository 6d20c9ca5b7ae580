"""Commands that keep cases and run them."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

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
from studio.cli.driving import Driver, drive
from studio.cli.experiments.reports import cases_text
from studio.cli.graphs import open_target
from studio.cli.questions import agreed, point_out_unknown, refused
from studio.cli.text import seconds
from studio.cli.threads import stored
from studio.cli.tracing import BranchNumber, find_branch
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.abilities import Ability
from studio.debugger.pins import pins_line
from studio.debugger.program import Program
from studio.debugger.replay.recording import Recording
from studio.debugger.threads.history import History
from studio.debugger.threads.prices import dollars
from studio.documents import Document, locate
from studio.documents.outputs import Output
from studio.evals import exports
from studio.evals.case_store import SavedCases, case_of
from studio.evals.cases import Case
from studio.evals.effects import names_in
from studio.evals.results import Evaluation, Evaluations, Result
from studio.evals.running import CasePlan, Evaluator
from studio.evals.staleness import Staleness
from studio.experiments.case_budget import CaseBudget, estimate
from studio.experiments.gains import gains
from studio.protocol.packing import to_json
from studio.protocol.pins import Pin, merged

_GLYPHS = {"passed": "✓", "failed": "✗", "error": "!"}
_STALE = ", stale: the graph has changed since"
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
        chosen = _chosen(saved, saved.read(file), only or [])
        session.options.pins += replay_pins(live_models, recorded)
        hide = session.history.secrets().hide_found
        given = [replace(pin, value=hide(pin.value)) for pin in session.options.pins]
        pins = {case.name: merged(case.pins, given) for case in chosen}
        show = _quiet if as_json else partial(_show, pins)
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
            _report(evaluations, outputs, session.history, as_json)
            raise
        _report(evaluations, outputs, session.history, as_json)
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


def _chosen(saved: SavedCases, found: list[Case], names: list[str]) -> list[Case]:
    if not found:
        raise StudioError(
            ErrorCode.REQUEST,
            "There are no cases in {file}. Add one with sgstudio cases TARGET --from-thread ID, "
            "or with --import FILE.",
            file=saved.file,
        )
    for name in set(names) - {case.name for case in found}:
        raise StudioError(
            ErrorCode.REQUEST, "There is no case “{name}”. See sgstudio cases.", name=name
        )
    return [case for case in found if not names or case.name in names]


def _quiet(result: Result) -> None:
    pass


def _show(pins: dict[str, list[Pin]], result: Result) -> None:
    again = f" [{result.attempt}]" * (result.attempt > 1)
    took = "" if result.seconds is None else f"  {seconds(result.seconds)}"
    took += "" if result.score is None else f"  score {result.score:.2f}"
    print(f"{_GLYPHS[result.status]} {result.case}{again}{took}{'  replayed' * result.replayed}")
    if own := pins[result.case]:
        print(f"    {pins_line(own)}")
    if result.message:
        print("    " + f"{result.message}\nThread {result.thread}".replace("\n", "\n    "))
    sys.stdout.flush()


def _report(
    evaluations: list[Evaluation], outputs: list[Output | None], history: History, as_json: bool
) -> None:
    for output, export in zip(outputs, (exports.as_junit, exports.as_csv), strict=True):
        if output:
            output.write(export(evaluations, history.secrets()))
    if as_json:
        passed = all(r.status == "passed" for each in evaluations for r in each.results)
        runs = [each.as_data() for each in evaluations]
        for run, each in zip(runs[1:], evaluations[1:], strict=True):
            run["gains"] = [asdict(g) | {"verdict": g.verdict} for g in gains(evaluations[0], each)]
        print(to_json({"status": "passed" if passed else "failed", "evaluations": runs}))
    else:
        print("", *_summary_lines(evaluations), sep="\n")


def _summary_lines(evaluations: list[Evaluation]) -> Iterator[str]:
    width = max(len(each.label) for each in evaluations)
    for each in evaluations:
        total = each.summary()
        filled = round(20 * (total.score or 0))
        figures = [
            f"{total.passed} of {total.judged} passed"
            + f", {total.cancelled} cancelled" * bool(total.cancelled),
            f"mean score {total.mean_score:.2f}" if total.mean_score is not None else "",
            f"median {seconds(total.seconds)}" if total.seconds is not None else "",
            f"{total.tokens:,} tokens" if total.tokens else "",
            "cost unknown" if total.cost is None else dollars(total.cost) * bool(total.tokens),
        ]
        bar = "█" * filled + "░" * (20 - filled)
        yield f"{each.label:{width}}  {bar}  {', '.join(filter(None, figures))}"
    cases = [each.by_case() for each in evaluations]
    for name in cases[0] if len(cases) > 1 else ():
        totals = [own[name].summary() for own in cases]
        if len({total.score for total in totals}) > 1:
            sides = zip(evaluations, totals, strict=True)
            yield f"  {name}: " + ", ".join(f"{e.label} {t.passed}/{t.judged}" for e, t in sides)
    for other in evaluations[1:]:
        if found := gains(evaluations[0], other):
            yield f"\n{other.label} against {evaluations[0].label}, with 95% intervals:"
        for gain in found:
            before, after = map(gain.text, (gain.before, gain.after))
            yield f"  {gain.title}: {before} → {after}\n    {gain.sentence}"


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


def _latest_results(document: Document, history: History) -> dict[str, dict[str, Any]]:
    staleness, latest = Staleness(document, history), Evaluations(history).latest()
    evaluations = {own.id: own for own in latest.values()}.values()
    stale = {each.id for each in evaluations if staleness.is_stale(each)}
    return {
        name: {"status": own.worst().status, "stale": own.id in stale}
        for name, own in latest.items()
    }


def cases(
    target: TargetText,
    file: Annotated[
        Path | None,
        Option("--import", metavar="FILE", help="Add those of a CSV or JSON Lines file."),
    ] = None,
    thread: Annotated[
        str | None, Option("--from-thread", metavar="ID", help="Save a run as a test.")
    ] = None,
    branch: BranchNumber = None,
    name: Annotated[str | None, Option(help="The name of that test.")] = None,
    remove: Annotated[str | None, Option(metavar="NAME", help="Remove a case.")] = None,
    context: Annotated[str | None, json_option("--context", "Saved with that test.")] = None,
    config: Annotated[str | None, json_option("--config", "Saved with that test.")] = None,
    graph: GraphName = None,
    as_json: AsJson = False,
) -> None:
    """List the saved cases with their latest results, or add or remove some."""
    with stored(target, graph) as backend:
        document, results = open_target(locate(target, graph)), {}
        saved = SavedCases(document, backend.history)
        if file:
            shown = saved.add(saved.read(file))
        elif thread:
            run = asyncio.run(find_branch(backend, thread, branch))
            recording, options = Recording(*run), RunArguments(graph, context, config).options()
            case = case_of(backend.history, *run, recording.is_recorded, options)
            case = replace(case, name=name or case.name)
            shown = [saved.add_run(case, *run, recording.is_recorded)]
        elif remove:
            shown = _chosen(saved, saved.read(), [remove])
            saved.change({remove: None})
        else:
            shown, results = saved.read(), _latest_results(document, backend.history)
    if as_json:
        more = {name: {"#result": result} for name, result in results.items()}
        print(
            to_json([case.as_data(saved.file.parent) | more.get(case.name, {}) for case in shown])
        )
        return
    for case in shown:
        result = results.get(case.name)
        fared = f"  {result['status']}{_STALE * result['stale']}" if result else ""
        print(case.name + "  (recorded)" * bool(case.recording) + fared)
        if case.pins:
            print(f"  {pins_line(case.pins)}")
        for expected in case.expect:
            print(f"  {expected.label}")
    done = " removed" if remove else " added" if file or thread else ""
    print(f"{len(shown)} case{'s' * (len(shown) != 1)}{done}: {saved.file}")
