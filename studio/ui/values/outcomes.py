"""The words and colours of an experiment's outcomes."""

from __future__ import annotations

from studio.debugger.attachments import StandIns
from studio.experiments.results import ROUTE, TOOLS, Outcome, PassRate, Results
from studio.protocol.packing import to_json
from studio.ui.kit.i18n import tr, translated
from studio.ui.values.messages import call_text

_TOKENS = ("accent", "teal", "purple", "warning", "edge")


def share_text(count: int, runs: int) -> str:
    return tr("{count} of {runs}", count=count, runs=runs)


def outcome_text(results: Results, outcome: Outcome) -> str:
    value, subject = StandIns().hide(outcome.value), results.began.subject
    if outcome.error:
        return translated(outcome.error)
    if results.began.is_expectation:
        return tr("Passed") if value else tr("Did not pass")
    if subject == ROUTE:
        return " → ".join(value)
    if subject == TOOLS:
        return "\n".join(map(call_text, value)) or tr("No tool call")
    return value if isinstance(value, str) and value.strip() else to_json(value)


def outcome_token(results: Results, outcome: Outcome, number: int) -> str:
    if outcome.error:
        return "danger"
    if results.began.is_expectation:
        return "success" if outcome.value else "warning"
    return _TOKENS[number % len(_TOKENS)]


def rate_token(rate: PassRate) -> str:
    return "success" if rate.passed * 3 >= rate.runs else "danger"
