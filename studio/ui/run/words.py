"""Steps, branches and the state of a run, in words."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from studio.core.paths import START, NodePath, is_middleware
from studio.debugger.approvals import approval_of
from studio.debugger.session import Session
from studio.debugger.step_names import names_of
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.naming import edited_keys
from studio.debugger.threads.steps import Branch, Step, TaskRun
from studio.debugger.threads.trace import Totals
from studio.notebooks.cells import place_text
from studio.protocol.remote import Disconnected
from studio.protocol.requests import Breakpoint
from studio.ui.kit.i18n import tr, translated
from studio.ui.workspace.overlay import duration

_LISTED = 12


def place(path: NodePath) -> str:
    return " / ".join(path)


def line_title(point: Breakpoint) -> str:
    """A line, by its file or by the part of a drawn project that has it."""
    if not point.anchor:
        return translated(place_text(point.file, point.line))
    _, sort, name, _, field = point.anchor
    if sort == "router":
        name = tr("router after {node}", node=name)
    name = name or (tr("shared code") if field else tr("Python"))
    return tr("{name}, line {n}", name=name, n=point.line)


def name_list(names: Iterable[str]) -> str:
    """The first few names, each once, with a count for those that repeat."""
    counts = Counter(names)
    first = (name if n == 1 else f"{name} ×{n}" for name, n in islice(counts.items(), _LISTED))
    return ", ".join(first) + ", …" * (len(counts) > _LISTED)


def is_input(step: Step) -> bool:
    return step.saved.source == "input" or step.saved.ran == [START]


def step_name(step: Step) -> str:
    """The nodes, the input or the edit that made a step."""
    if step.saved.source == "fork":
        if step.saved.changes:
            return tr("state edited")
        return tr("Send edited") if step.saved.replaced else tr("fork")
    if is_input(step):
        return f"{step.place[-1]} ›" if step.saved.namespace else tr("input")
    if any(map(_was_approval, step.tasks)):
        return tr("approval")
    names = name_list(names_of(step))
    return tr("{names} (pinned)", names=names) if any(t.pinned for t in step.tasks) else names


def _was_approval(task: TaskRun) -> bool:
    return is_middleware(task.path[-1]) and any(map(approval_of, task.answered))


def step_number(step: Step) -> str:
    return numbered(max(step.saved.number, 0), step.place)


def numbered(number: int, graph: NodePath) -> str:
    if graph:
        return tr("Step {n} in {graph}", n=number, graph=place(graph))
    return tr("Step {n}", n=number)


def step_title(step: Step) -> str:
    return f"{step_number(step)}: {step_name(step)}"


def branch_name(branch: Branch) -> str:
    if branch.origin is None:
        return tr("first run")
    if keys := edited_keys(branch):
        return tr("edited {keys}", keys=", ".join(keys))
    return tr("branch {n}", n=branch.number)


def branch_status(session: Session, branch: Branch | None, stopped: bool) -> tuple[str, str]:
    """A branch's status, as a colour token and a sentence. `stopped` is the user's Stop."""
    if branch is None:
        return "faint", tr("Ready")
    if branch is session.branch and session.live:
        if session.prompt:
            return "purple", tr("Waiting for you to type")
        if paused := session.paused:
            return "warning", translated(paused.detail) or tr("Paused")
        return "accent", tr("Running")
    ended = branch.ended
    if ended is None:
        return "warning", tr("Cut short, or held by another process. Continue once it is free.")
    if ended.status == "done":
        return "success", tr("Finished")
    if ended.status == "waiting":
        return "purple", tr("Waiting for an answer")
    if isinstance(ended.error, Disconnected):
        return "warning", tr("Connection lost")
    if ended.status == "error":
        path = ended.error.path if ended.error else ()
        path = Moment.at(branch).place_of(path) if path[1:] else path
        return "danger", tr("Failed in {node}", node=place(path)) if path else tr("Failed")
    if ended.reason == "stopped" or (stopped and branch is session.branch):
        return "muted", tr("Stopped")
    if ended.reason == "static":
        return "warning", tr("Paused by the graph’s own interrupt")
    return "warning", tr("Paused")


def usage_text(totals: Totals) -> str:
    """Tokens and cost in words."""
    if not totals.calls:
        return ""
    if totals.uncounted == totals.calls:
        return tr("tokens not reported")
    parts = [
        tr("{n} tokens", n=totals.tokens_text()),
        tr("{n} for reasoning", n=f"{totals.reasoning:,}") if totals.reasoning else "",
        totals.cost_text(tr("cost unknown")),
    ]
    return " · ".join(filter(None, parts))


def date_text(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def time_text(seconds: float | None) -> str:
    return "" if seconds is None else duration(seconds)
