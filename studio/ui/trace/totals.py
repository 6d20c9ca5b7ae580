"""The trace of the shown branch, its totals in the status bar, and its heat on the canvas."""

from __future__ import annotations

import asyncio
from functools import lru_cache

from PySide6.QtCore import QObject

from studio.core.paths import NodePath
from studio.debugger.session import Session
from studio.debugger.threads import prices
from studio.debugger.threads.trace import Span, Totals, Trace
from studio.model.places import locate
from studio.ui.kit.commands import Command
from studio.ui.kit.i18n import tr
from studio.ui.kit.widgets import label, tip
from studio.ui.run.view import RunView
from studio.ui.workspace.shell import Shell


def heat_titles() -> dict[str, str]:
    return {
        "": tr("No heat map"),
        "time": tr("Heat map of time"),
        "tokens": tr("Heat map of tokens"),
        "cost": tr("Heat map of cost"),
    }


def _tokens_in_detail(totals: Totals) -> str:
    sent, received = f"{totals.input:,}", f"{totals.output:,}"
    if not totals.reasoning:
        return tr("{sent} sent, {received} received", sent=sent, received=received)
    return tr(
        "{sent} sent, {received} received, of which {reasoning} for reasoning",
        sent=sent,
        received=received,
        reasoning=f"{totals.reasoning:,}",
    )


class TraceTotals(QObject):
    def __init__(self, shell: Shell, session: Session, view: RunView) -> None:
        super().__init__(view)
        self.heat, self._project = "", shell.workspace.project
        self._shell, self._view = shell, view
        self._trace = lru_cache(4)(lambda branch: Trace(session.thread, branch))
        self.priced = self._pricing = False
        self._counted: object = None
        self.tokens, self.cost = label(role="muted"), label(role="muted")
        status = shell.status_right
        for part in (self.tokens, self.cost):
            status.insertWidget(status.count() - 1, part)
            part.hide()
        view.heat = self._heat
        view.thread_opened.connect(self._trace.cache_clear)
        view.changed.connect(self._show_totals)
        for kind, title in heat_titles().items():
            shell.commands.add(self._heat_command(kind, title))

    @property
    def trace(self) -> Trace | None:
        if (branch := self._view.branch) is None:
            return None
        trace = self._trace(branch)
        trace.update()
        return trace

    def of(self, spans: list[Span]) -> Totals:
        """The totals are empty until the price table, which takes a second, has been read."""
        if self.priced or not any(span.usage for span in spans):
            return Totals.of(spans)
        if not self._pricing:
            self._pricing = True
            self._shell.spawn(self._read_prices())
        return Totals()

    def set_heat(self, kind: str) -> None:
        self.heat = kind
        self._view.refresh()

    async def _read_prices(self) -> None:
        await asyncio.to_thread(prices.warm)
        self.priced, self._counted = True, None
        self._view.refresh()

    def _heat_command(self, kind: str, title: str) -> Command:
        return Command(
            f"heat.{kind or 'off'}",
            title,
            lambda: self.set_heat(kind),
            "view/heat",
            checked=lambda: self.heat == kind,
        )

    def _so_far(self, spans: list[Span]) -> list[Span]:
        """The spans of the shown run, up to the shown step."""
        trace, moment = self.trace, self._view.moment
        run = trace.run_at(moment.index) if trace and moment else None
        return [s for s in spans if run.index <= s.index <= moment.index] if run and moment else []

    def _show_totals(self) -> None:
        calls = self._so_far(trace.calls) if (trace := self.trace) else []
        if (counted := (calls[:1], len(calls), sum(not c.ended for c in calls))) == self._counted:
            return
        self._counted, totals = counted, self.of(calls)
        replayed = all(call.ended.replayed for call in calls if call.ended)
        self.tokens.setText(tr("{n} tokens", n=totals.tokens_text()))
        self.tokens.setToolTip(tip(_tokens_in_detail(totals)))
        self.cost.setText(tr("replayed") if replayed else totals.cost_text(tr("cost unknown")))
        self.cost.setToolTip(tip(tr("By the provider’s list price. A replay costs nothing.")))
        for part in (self.tokens, self.cost):
            part.setVisible(totals.uncounted < totals.calls)

    def _heat(self) -> dict[NodePath, tuple[float, str]]:
        moment, trace = self._view.moment, self.trace if self.heat else None
        if not (trace and moment and (run := trace.run_at(moment.index))):
            return {}
        measured: dict[NodePath, tuple[float, str]] = {}
        for place, node in trace.by_node([run], moment.index).items():
            path, totals = locate(self._project, node.path, place), self.of(node.calls)
            if self.heat == "time":
                measured[path] = node.seconds, ""
            elif self.heat == "tokens":
                count = totals.tokens_text(tr("unknown"))
                measured[path] = totals.input + totals.output, count and tr("{n} tokens", n=count)
            else:
                measured[path] = totals.known_cost, totals.cost_text(tr("cost unknown"))
        most = max((amount for amount, _ in measured.values()), default=0) or 1
        return {path: (amount / most, note) for path, (amount, note) in measured.items()}
