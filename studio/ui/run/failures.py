"""Cards for errors, with links to the user's own lines."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QVBoxLayout, QWidget

from studio.compiler.module import Module, Origin
from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.core.paths import NodePath
from studio.debugger import api_keys
from studio.debugger.session import Session
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Step
from studio.documents.document import Capability, Document
from studio.model.kinds.problems import Problem
from studio.model.places import card_at, locate
from studio.notebooks.cells import place_text
from studio.protocol.events import Failure, Frame
from studio.protocol.remote import Disconnected
from studio.protocol.requests import failure_of
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.theme import XS, M, S
from studio.ui.kit.widgets import (
    ElidedLabel,
    Glyph,
    button,
    column,
    frame,
    label,
    row,
    selectable,
    styled,
    tip,
)
from studio.ui.run.commands import RunCommands
from studio.ui.run.consent import set_interpreter
from studio.ui.run.settings import add_key, edit_settings
from studio.ui.run.view import RunView
from studio.ui.run.words import place
from studio.ui.values.shapes import clipped
from studio.ui.workspace.shell import Shell

_MOST = 6


class FailureCards:
    """Makes the cards that say what went wrong, with buttons for what can be done about it."""

    def __init__(self, shell: Shell, session: Session, view: RunView, runs: RunCommands) -> None:
        self._shell, self._session, self._view, self._runs = shell, session, view, runs
        self._workspace = shell.workspace

    def for_failure(self, failure: Failure) -> QWidget:
        """The card for an error that ended a run."""
        shell, runs = self._shell, self._runs
        branch, moment = self._view.branch, self._view.moment
        if branch and branch.ended and branch.ended.status == "waiting":
            return frame(_layout(tr("That answer does not fit"), failure.message), "error")
        if isinstance(failure, Disconnected):
            layout = _layout(tr("The run is out of sight"), failure.message)
            again = button(tr("Reconnect"), partial(shell.commands.run, "remote.refresh"))
            layout.addLayout(row(None, again))
            return frame(layout, "warning")
        at = moment.place_of(failure.path) if moment else failure.path
        node = place(at)
        title = tr("{node} failed", node=node) if failure.path else tr("The run failed")
        layout = _layout(title, failure.message, *frame_links(shell, failure))
        if any(item.locals for item in failure.frames):
            stack = partial(shell.right.show_tab, "stack")
            layout.addLayout(row(button(tr("Variables"), stack, "small"), None))
        buttons = row(None)
        if failure.path:
            reveal = partial(_open_node, shell, failure.path, at)
            buttons.addWidget(button(tr("Show the node"), reveal, "flat"))
        if moment and (step := _before_subgraph(moment, failure.path)):
            anew = self._button(tr("Start it anew"), partial(runs.fork, step))
            anew.setToolTip(tip(tr("Fork before {node}, and run on.", node=node)))
            buttons.addWidget(anew)
        if moment and moment.live:
            buttons.addWidget(self._button(tr("Retry"), runs.resume))
        layout.addLayout(buttons)
        return frame(layout, "error")

    def for_obstacle(self, obstacle: StudioError) -> QWidget:
        """The card that says why a run could not begin."""
        buttons = row(None, button(tr("Dismiss"), partial(self._view.report, None), "flat"))
        if obstacle.code == ErrorCode.COMPILE:
            links = [self._problem_link(one) for one in obstacle.values["problems"][:_MOST]]
            layout = _layout(tr("Fix this before running"), "", *links)
        else:
            links = list(frame_links(self._shell, failure_of(obstacle)))
            layout = _layout(tr("The run could not start"), obstacle.message, *links)
            if remedy := self._remedy(obstacle.code):
                buttons.addWidget(remedy)
        layout.addLayout(buttons)
        return frame(layout, "error")

    def _remedy(self, code: ErrorCode) -> QPushButton | None:
        if code == ErrorCode.INTERPRETER:
            return self._button(tr("Use the editor’s Python"), self._use_own_python)
        if code == ErrorCode.MISSING_KEY and (key := _missing_key(self._workspace.document)):
            return self._button(tr("Add the key…"), partial(self._add_key, key))
        if code in (ErrorCode.STORAGE, ErrorCode.TARGET):
            return None
        return self._button(tr("Run settings…"), partial(edit_settings, self._shell, self._session))

    def _use_own_python(self) -> None:
        set_interpreter(self._session, sys.executable)
        self._runs.retry()

    async def _add_key(self, key: api_keys.ApiKey) -> None:
        if await add_key(self._shell, self._session.target, key):
            self._runs.retry()

    def _problem_link(self, problem: Problem) -> QPushButton:
        where = problem.graph, problem.record, problem.field, problem.line
        go = partial(self._workspace.go_to, *where)
        return _link(problem.node or tr("Project"), translated(problem.message), go, wrap=True)

    def _button(self, text: str, act: Callable[[], object]) -> QPushButton:
        return button(text, partial(self._shell.call, act))


def frame_links(shell: Shell, failure: Failure) -> Iterator[QPushButton]:
    """Links to the user's own lines, innermost first."""
    module = _module(shell.workspace.document) if failure.frames else None
    frames = [item for item in failure.frames if not _is_in_helper(item, module)]
    for item in reversed(frames[-_MOST:]):
        file, origin = Path(item.file), None
        if module and file.name == f"{module.name}.py":
            if not _is_current(item, module):
                yield _link(item.function, item.text, None)
                continue
            origin = module.locate(item.line)
        if origin and origin.field:
            title = tr("{name}, line {n}", name=origin.node or item.function, n=origin.line)
        elif origin:
            title = tr("{name}, line {n}", name=tr("Python"), n=item.line)
        else:
            title = translated(place_text(file, item.line))
        yield _link(title, item.text.strip(), partial(_open_line, shell, item, origin))


def _is_current(item: Frame, module: Module) -> bool:
    """The project may have been edited since the error."""
    lines = module.source.split("\n")[item.line - 1 : item.line]
    return [line.strip() for line in lines] == [item.text.strip()]


def _is_in_helper(item: Frame, module: Module | None) -> bool:
    """The generated helpers belong to no part of the drawing."""
    if not (module and Path(item.file).name == f"{module.name}.py"):
        return False
    return _is_current(item, module) and module.locate(item.line) is None


def _before_subgraph(moment: Moment, path: NodePath) -> Step | None:
    """The step to fork at, to start afresh a subgraph that failed when it was half done."""

    def is_inside(at: Moment) -> bool:
        return any(step.path == path for step in at.live)

    if not (path and is_inside(moment)):
        return None
    step = next((step for step in moment.live if step.path == path[:-1]), None)
    while step and is_inside(Moment.of(step)):  # A fork has brought the subgraph along.
        step = step.parent
    return step


def _layout(title: str, message: str, *links: QWidget) -> QVBoxLayout:
    heading = row(Glyph("x-circle-fill", "danger"), ElidedLabel(title, "strong"))
    heading.setStretch(1, 1)
    layout = column(heading, margin=M)
    if message:
        layout.addWidget(selectable(clipped(translated(message), 1500)))
    layout.addLayout(column(*links, spacing=XS))
    return layout


def _link(
    title: str, text: str, go: Callable[[], object] | None, wrap: bool = False
) -> QPushButton:
    below = label(text, wrap=True) if wrap else ElidedLabel(text, "mono")
    layout = column(ElidedLabel(title, "place" if go else "hint"), below, spacing=2)
    layout.setContentsMargins(S, XS + 2, S, XS + 2)
    result = styled(QPushButton(), "frame")
    result.setLayout(layout)
    result.setAccessibleName(title)
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    policy.setHeightForWidth(wrap)
    result.setSizePolicy(policy)
    if go:
        result.setCursor(Qt.CursorShape.PointingHandCursor)
        result.clicked.connect(lambda: go())
    return result


def _module(document: Document) -> Module | None:
    with suppressed(ErrorCode.COMPILE):
        if document.can(Capability.GENERATED_CODE):
            return document.module()
    return None


def _missing_key(document: Document) -> api_keys.ApiKey | None:
    with suppressed(ErrorCode.COMPILE, ErrorCode.TARGET):
        program = document.program()
        return next(iter(api_keys.missing(program.secrets, program.env())), None)
    return None


def _open_node(shell: Shell, path: NodePath, at: NodePath) -> None:
    project = shell.workspace.project
    shell.workspace.reveal(card_at(project, locate(project, path, at)))
    shell.right.show_tab("inspector")


def _open_line(shell: Shell, item: Frame, origin: Origin | None) -> None:
    workspace = shell.workspace
    if origin and origin.field:
        workspace.go_to(origin.graph, origin.record, origin.field, origin.line)
    elif origin or Path(item.file) == workspace.document.target.file:
        workspace.line_requested.emit(item.line)
    else:
        workspace.file_requested.emit(Path(item.file), item.line)
