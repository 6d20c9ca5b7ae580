"""The results of cases, as lines for people, as JSON and as files."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import asdict

from studio.cli.text import seconds
from studio.debugger.pins import pins_line
from studio.debugger.threads.history import History
from studio.debugger.threads.prices import dollars
from studio.documents.outputs import Output
from studio.evals import exports
from studio.evals.results import Evaluation, Result
from studio.experiments.gains import gains
from studio.protocol.packing import to_json
from studio.protocol.pins import Pin

_GLYPHS = {"passed": "✓", "failed": "✗", "error": "!"}


def show_result(pins: dict[str, list[Pin]], result: Result) -> None:
    again = f" [{result.attempt}]" * (result.attempt > 1)
    took = "" if result.seconds is None else f"  {seconds(result.seconds)}"
    took += "" if result.score is None else f"  score {result.score:.2f}"
    print(f"{_GLYPHS[result.status]} {result.case}{again}{took}{'  replayed' * result.replayed}")
    if own := pins[result.case]:
        print(f"    {pins_line(own)}")
    if result.message:
        print("    " + f"{result.message}\nThread {result.thread}".replace("\n", "\n    "))
    sys.stdout.flush()


def report(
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
