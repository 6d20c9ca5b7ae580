"""The command that lists, adds and removes saved cases."""

from __future__ import annotations

import asyncio
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from studio.cli.arguments import (
    AsJson,
    BranchNumber,
    GraphName,
    RunArguments,
    TargetText,
    json_option,
)
from studio.cli.finding import find_branch, open_target, stored
from studio.cli.text import counted
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.pins import pins_line
from studio.debugger.replay.recording import Recording
from studio.debugger.threads.history import History
from studio.documents.document import Document
from studio.documents.locating import locate
from studio.evals.case_store import SavedCases, case_of
from studio.evals.cases import Case
from studio.evals.results import Evaluations
from studio.evals.staleness import Staleness
from studio.protocol.packing import to_json

_STALE = ", stale: the graph has changed since"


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
    if sum(map(bool, (file, thread, remove))) > 1:
        raise StudioError(ErrorCode.REQUEST, "Give one of --import, --from-thread and --remove.")
    if not thread and (name or branch or context or config):
        raise StudioError(
            ErrorCode.REQUEST, "--name, --branch, --context and --config go with --from-thread."
        )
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
            shown = chosen_cases(saved, saved.read(), [remove])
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
    print(f"{counted(len(shown), 'case')}{done}: {saved.file}")


def chosen_cases(saved: SavedCases, found: list[Case], names: list[str]) -> list[Case]:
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


def _latest_results(document: Document, history: History) -> dict[str, dict[str, Any]]:
    staleness, latest = Staleness(document, history), Evaluations(history).latest()
    evaluations = {own.id: own for own in latest.values()}.values()
    stale = {each.id for each in evaluations if staleness.is_stale(each)}
    return {
        name: {"status": own.worst().status, "stale": own.id in stale}
        for name, own in latest.items()
    }
