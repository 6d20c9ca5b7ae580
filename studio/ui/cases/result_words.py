"""Results of cases in words and colours."""

from __future__ import annotations

from collections.abc import Sequence

from studio.debugger.threads.prices import dollars
from studio.evals.results import Evaluation, Result, Summary
from studio.ui.kit.i18n import tr
from studio.ui.kit.table import Cell
from studio.ui.run.words import time_text


def worst_result(results: Sequence[Result]) -> Result | None:
    """The first repeat of a case that went wrong, or else its first repeat."""
    wrong = (result for result in results if result.status in ("failed", "error"))
    return next(wrong, results[0] if results else None)


def status_cell(own: Evaluation | None) -> Cell:
    if own is None or (result := worst_result(own.results)) is None:
        return Cell(tr("Not run"), "faint", "circle")
    text, token, glyph = {
        "pending": (tr("Waiting"), "muted", "clock"),
        "passed": (tr("Passed"), "success", "check-circle"),
        "failed": (tr("Failed"), "danger", "x-circle"),
        "error": (tr("Error"), "warning", "warning"),
        "cancelled": (tr("Cancelled"), "muted", "minus-circle"),
    }[result.status]
    if len(own.results) > 1 and (total := own.summary()).judged:
        text = tr("{n} of {all}", n=total.passed, all=total.judged)
    return Cell(text, token, glyph)


def cost_text(total: Summary) -> str:
    if total.seconds is None or total.tokens == 0:
        return ""
    return tr("unknown") if total.cost is None else dollars(total.cost)


def summary_text(total: Summary) -> str:
    parts = [
        tr("{n} of {all} passed", n=total.passed, all=total.judged),
        tr("{n} cancelled", n=total.cancelled) if total.cancelled else "",
        tr("median {time}", time=time_text(total.seconds)) if total.seconds is not None else "",
        tr("{n} tokens", n=f"{total.tokens:,}") if total.tokens else "",
        dollars(total.cost) if total.cost else "",
    ]
    return " · ".join(filter(None, parts))
