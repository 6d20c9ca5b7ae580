"""An experiment's plan and results, as lines for people or as JSON.

A checkpoint is named by the step that `history` lists for it, never by a folded one.
"""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Iterator
from typing import Any

from studio.cli.questions import with_option
from studio.cli.states.view import StateView
from studio.cli.text import SHORT_ID, WRONG_CALL, brief, counted
from studio.core.paths import path_text
from studio.debugger.pins import pins_line
from studio.debugger.threads.prices import dollars
from studio.debugger.threads.steps import Branch, TaskRun
from studio.evals.effects import refusal
from studio.experiments.planning import Plan
from studio.experiments.results import DecidingStep, Results

_BAR = 10
_LISTED = 5


def estimate_text(plan: Plan) -> str:
    figures = [f"about {plan.calls:,} model calls"]
    figures += [f"{plan.tokens:,} tokens"] if plan.tokens else []
    figures.append("cost unknown" if plan.cost is None else dollars(plan.cost))
    return ", ".join(figures)


def cases_text(plan: Plan) -> str:
    said = f"Live runs: {plan.runs:,}. By the latest results, {estimate_text(plan)}."
    return said + f" The judge adds {plan.judge_calls:,} calls." * bool(plan.judge_calls)


def plan_text(plan: Plan, with_effects: bool = False) -> str:
    likely = estimate_text(plan) if plan.calls else "the run made no model call from there"
    said = [f"Up to {plan.runs} reruns: {likely}. They stop at {plan.max_calls:,} model calls."]
    if plan.judge_calls:
        said.append(f"The judge adds up to {plan.judge_calls:,} calls, within the same budget.")
    if with_effects and plan.effects:
        said.append(f"To be allowed first: {', '.join(plan.effects)}.")
    if plan.possible_effects:
        said.append(f"They stop if one comes to: {', '.join(plan.possible_effects)}.")
    return "\n".join(said)


def data(results: Results) -> dict[str, Any]:
    began, ended = results.began, results.ended
    found: dict[str, Any] = {"experiment": began.id, "kind": began.kind, "subject": began.subject}
    found |= {"thread": results.thread.id, "changes": began.changes or None}
    found |= {"pinned": [pin.name for pin in results.pins()]}
    own = _outcomes_data(results) if began.kind == "times" else _blame_data(results)
    end = (
        {
            "stopped": ended.stopped or None,
            "message": ended.message or None,
            "unallowed": ended.unallowed,
            "calls": ended.calls,
            "tokens": ended.tokens,
            "cost": ended.cost,
            "notes": ended.notes,
        }
        if ended
        else {"stopped": "killed"}
    )
    return {**found, **own, "runs": len(results.reruns), **end}


def _outcomes_data(results: Results) -> dict[str, Any]:
    outcomes = [
        {
            "value": each.value,
            "count": each.count,
            "branches": [branch.number for branch in each.branches],
            "interval": list(each.interval),
            "error": each.error or None,
        }
        for each in results.outcomes()
    ]
    start = results.thread.steps[results.began.points[0].step]
    return {"checkpoint": start.unfolded.id, "outcomes": outcomes}


def _blame_data(results: Results) -> dict[str, Any]:
    found = results.deciding()

    def side(task: TaskRun | None, branch: Branch) -> dict[str, Any]:
        error = results.thread.secrets().hide(task.error.message) if task and task.error else None
        return {"branch": branch.number, "output": task and results.output_of(task), "error": error}

    steps = [
        {
            "checkpoint": rate.step.unfolded.id,
            "next": [path_text(rate.point.path)],
            "passed": rate.passed,
            "runs": rate.runs,
            "errors": rate.errors,
            "interval": list(rate.interval),
        }
        for rate in results.rates()
    ]
    return {
        "node": found and path_text(found.point.path),
        "place": found and path_text(found.point.place),
        "checkpoint": found and found.step.unfolded.id,
        "verdict": results.ended.verdict if results.ended else "unsure",
        "reason": results.verdict(),
        "steps": steps,
        "failed": found and side(found.failed, (found.failed.step or found.step).branch),
        "passed": found and side(found.passed, found.passed_branch),
    }


def lines(results: Results) -> Iterator[str]:
    yield from _outcome_lines(results) if results.began.kind == "times" else _blame_lines(results)
    if changes := results.began.changes:
        yield f"Changed for the reruns: {changes}."
    if pins := results.pins():
        yield results.thread.secrets().hide(pins_line(pins))
    if ended := results.ended:
        yield from filter(None, (ended.message, *ended.notes))
        if ended.calls:
            cost = "cost unknown" if ended.cost is None else dollars(ended.cost)
            used = f"{ended.tokens:,} tokens, {cost}" if ended.tokens else "tokens unknown"
            yield f"{ended.calls:,} model calls, {used}"


def _outcome_lines(results: Results) -> Iterator[str]:
    runs, point = len(results.reruns), results.began.points[0]
    where = path_text(point.place)
    yield f"{counted(runs, 'rerun')} from before {where}, by {results.began.subject}"
    for each in results.outcomes():
        what = f"Error: {each.error}" if each.error else brief(each.value, 200)
        yield f"  {_share(each.count, runs, each.interval)}  {what}"
        if numbers := [str(branch.number) for branch in each.branches]:
            more = ", …" * (len(numbers) > _LISTED)
            yield f"  {'':{_BAR}}  branch {', '.join(numbers[:_LISTED])}{more}"


def _blame_lines(results: Results) -> Iterator[str]:
    found = results.deciding()
    yield f"Reruns that met “{results.began.subject}”"
    for rate in results.rates():
        number, graph, name = results.step_after(rate.point)
        title = f"step {number}: {path_text((*graph, name))}"
        where = f"{rate.step.unfolded.id[-SHORT_ID:]}  before {title}"
        errors = f"  (errors: {rate.errors})" * bool(rate.errors)
        mark = "  ← decided here" * bool(found and found.point is rate.point)
        yield f"  {_share(rate.passed, rate.runs, rate.interval)}  {where}{errors}{mark}"
    yield results.verdict()
    if found:
        for title, task in (
            ("In this run", found.failed),
            (f"In a rerun that passed, branch {found.passed_branch.number}", found.passed),
        ):
            yield f"\n{title}"
            said = "\n".join(_task_lines(results, found, task)) or "It wrote nothing."
            yield textwrap.indent(said, "  ")
        yield ""


def _task_lines(results: Results, found: DecidingStep, task: TaskRun | None) -> Iterator[str]:
    if task is None:
        yield "It did not come to it."
        return
    if task.error:
        yield results.thread.secrets().hide(task.error.message)
    yield from StateView(changes=True).write_lines(results.thread, task)
    if route := found.other_route(task):
        yield f"→ {route}"


def _share(count: int, runs: int, interval: tuple[float, float]) -> str:
    filled, (low, high) = round(_BAR * count / runs), interval
    bar = "█" * filled + "░" * (_BAR - filled)
    return f"{bar}  {f'{count} of {runs}':>10}  {f'{low:.0%}–{high:.0%}':>8}"


def refused(names: list[str]) -> int:
    """Say, after the results, at what runs were stopped. It returns the exit status."""
    print(f"Error: {with_option(refusal(names))}", file=sys.stderr)
    return WRONG_CALL
