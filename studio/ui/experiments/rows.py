"""An experiment's results as the rows of a feed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from studio.debugger.attachments import StandIns
from studio.debugger.threads.steps import Branch, Step, TaskRun
from studio.experiments.results import DecidingStep, Outcome, Results
from studio.protocol.packing import to_json
from studio.ui.kit.feed.diff_rows import marked_pair
from studio.ui.kit.feed.rows import LINE, Block, Caption, CardRow, Row, RowAction
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import M, color, tint
from studio.ui.run.words import branch_name, numbered
from studio.ui.values.messages import LONG, SHORT, message_card, messages_in
from studio.ui.values.outcomes import outcome_text, outcome_token, rate_token, share_text
from studio.ui.values.shapes import opening

_BAR, _FIGURES = 160, 150
"""The width of a bar, and the room on its right for the figures."""

Select = Callable[[Step | None], None]


@dataclass
class ShareRow(CardRow):
    """A card whose head has a bar for a share, with a whisker for its interval."""

    share: float = 0
    interval: tuple[float, float] = (0, 1)
    bar: str = "accent"

    @property
    def accessible_text(self) -> str:
        return f"{super().accessible_text}, {self.note}"

    def paint(self, painter: QPainter, box: QRectF, hovered: bool) -> None:
        CardRow.paint(replace(self, edge=self.bar) if hovered else self, painter, box, hovered)
        width, y = min(_BAR, box.width() / 5), box.top() + LINE / 2
        left = box.right() - M - _FIGURES - width
        painter.setPen(Qt.PenStyle.NoPen)
        for share, fill in ((1, color("outline")), (self.share, tint(self.bar, 0.9))):
            painter.setBrush(fill)
            painter.drawRoundedRect(QRectF(left, y - 5, width * share, 10), 3, 3)
        low, high = (left + width * end for end in self.interval)
        painter.setPen(QPen(color("text"), 1))
        painter.drawLine(QPointF(low, y), QPointF(high, y))
        for x in (low, high):
            painter.drawLine(QPointF(x, y - 3), QPointF(x, y + 3))


def outcome_row(
    results: Results,
    outcome: Outcome,
    number: int,
    select: Select,
    choose: Callable[[list[Branch]], None],
) -> Row:
    text, token = outcome_text(results, outcome), outcome_token(results, outcome, number)
    branches, runs = outcome.branches, len(results.reruns)
    row = ShareRow(
        share_text(outcome.count, runs),
        token,
        [Block(opening(text, SHORT), token="danger" if outcome.error else "text")],
        _interval_text(outcome.count / runs, outcome.interval),
        whole=text,
        share=outcome.count / runs,
        interval=outcome.interval,
        bar=token,
        id=("outcome", branches[0].id if branches else number),
    )
    if branches:
        row.click, row.hint = partial(select, branches[0].head), tr("Open one as a branch")
        row.actions = [RowAction("git-branch", tr("Choose a rerun…"), partial(choose, branches))]
    return row


def search_rows(results: Results, select: Select) -> Iterator[Row]:
    if found := results.deciding():
        yield _outputs(results, found)
        passed = found.passed_branch
        title = tr("Open the rerun that passed, {branch}", branch=branch_name(passed))
        yield Caption(title, click=partial(select, passed.head))
    yield Caption(tr("PASSES WHEN RUN AGAIN FROM BEFORE"))
    for rate in results.rates():
        number, graph, name = results.step_after(rate.point)
        title = f"{numbered(number, graph)}: {name}"
        if rate.errors:
            title += "  ·  " + tr("errors: {n}", n=rate.errors)
        yield ShareRow(
            title,
            "text",
            note=_interval_text(share_text(rate.passed, rate.runs), rate.interval),
            edge="danger" if found and found.point is rate.point else "",
            share=rate.passed / rate.runs,
            interval=rate.interval,
            bar=rate_token(rate),
            click=partial(select, rate.step),
        )


def _interval_text(share: float | str, interval: tuple[float, float]) -> str:
    shown = share if isinstance(share, str) else f"{share:.0%}"
    return f"{shown}  ({interval[0]:.0%}–{interval[1]:.0%})"


def _outputs(results: Results, found: DecidingStep) -> Row:
    def card(title: str, token: str, task: TaskRun | None) -> CardRow:
        text = "\n".join(_output_lines(results, task)) if task else tr("It did not come to it.")
        text = opening(text, LONG) or tr("It wrote nothing.")
        if route := found.other_route(task):
            text += f"\n→ {route}"
        return CardRow(title, token, [Block(text)])

    return marked_pair(
        card(tr("In this run"), "danger", found.failed),
        card(tr("In a rerun that passed"), "success", found.passed),
    )


def _output_lines(results: Results, task: TaskRun) -> Iterator[str]:
    """Messages go without their ids and metadata, which differ in every run."""
    if task.error:
        yield results.thread.secrets().hide(translated(task.error.message))
    for key, value in results.output_of(task).items():
        if messages := messages_in(value):
            yield from (message_card(message, None).text for message in messages)
        else:
            value = StandIns().hide(value)
            yield f"{key}: {value if isinstance(value, str) else to_json(value)}"
