"""Results of cases in words and colours."""

from __future__ import annotations

from studio.debugger.threads.prices import dollars
from studio.evals.results import Evaluation, Summary
from studio.ui.kit.i18n import tr
from studio.ui.kit.table import Cell
from studio.ui.run.words import time_text


def status_cell(own: Evaluation | None, stale: bool = False) -> Cell:
    if own is None:
        return Cell(tr("Not run"), "faint", "circle")
    text, token, glyph = {
        "pending": (tr("Waiting"), "muted", "clock"),
        "passed": (tr("Passed"), "success", "check-circle"),
        "failed": (tr("Failed"), "danger", "x-circle"),
        "error": (tr("Error"), "warning", "warning"),
        "cancelled": (tr("Cancelled"), "muted", "minus-circle"),
    }[own.worst().status]
    total = own.summary()
    if len(own.results) > 1 and total.judged:
        text = tr("{n} of {all}", n=total.passed, all=total.judged)
    if total.mean_score is not None:
        text = f"{text} · {total.mean_score:.2f}"
    if stale:
        return Cell(tr("{result}, stale", result=text), "muted", "clock-counter-clockwise")
    return Cell(text, token, glyph)


def cost_text(total: Summary) -> str:
    if total.seconds is None or total.tokens == 0:
        return ""
    return tr("unknown") if total.cost is None else dollars(total.cost)


def summary_text(total: Summary) -> str:
    parts = [
        tr("{n} of {all} passed", n=total.passed, all=total.judged),
        tr("{n} cancelled", n=total.cancelled) if total.cancelled else "",
        tr("mean score {n}", n=f"{total.mean_score:.2f}") if total.mean_score is not None else "",
        tr("median {time}", time=time_text(total.seconds)) if total.seconds is not None else "",
        tr("{n} tokens", n=f"{total.tokens:,}") if total.tokens else "",
        dollars(total.cost) if total.cost else "",
    ]
    return " · ".join(filter(None, parts))
