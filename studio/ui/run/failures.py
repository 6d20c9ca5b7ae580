"""Errors, with the user's own lines and the way to each."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QVBoxLayout, QWidget

from studio.compiler.module import Module, Origin
from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import NodePath
from studio.debugger import api_keys
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Step
from studio.documents import Capability
from studio.protocol.events import Failure, Frame
from studio.protocol.remote import Disconnected
from studio.protocol.requests import failure_of
from studio.ui.kit.code.editor import CodeEditor
from studio.ui.kit.dialogs.base import Dialog, answered
from studio.ui.kit.i18n import tr
from studio.ui.kit.theme import XS, M, S
from studio.ui.kit.widgets import ElidedLabel, Glyph, button, column, frame, label, row, styled, tip
from studio.ui.run.commands import RunCommands
from studio.ui.run.settings import add_key, edit_settings
from studio.ui.run.view import RunView
from studio.ui.run.words import place
from studio.ui.values.shapes import clipped

_MOST = 6


def failure_card(runs: RunCommands, failure: Failure) -> QWidget:
    """An error that ended a run."""
    view = runs.view
    if view.branch and view.branch.ended and view.branch.ended.status == "waiting":
        return frame(_layout(tr("That answer does not fit"), failure.message), "error")
    if isinstance(failure, Disconnected):
        layout = _layout(tr("The run is out of sight"), failure.message)
        again = button(tr("Reconnect"), partial(view.shell.commands.run, "outside.refresh"))
        layout.addLayout(row(None, again))
        return frame(layout, "warning")
    title = tr("{node} failed", node=place(failure.path)) if failure.path else tr("The run failed")
    layout = _layout(title, failure.message, *frame_links(view, failure))
    buttons = row(None)
    if failure.path:
        reveal = partial(_open_node, view, failure)
        buttons.addWidget(button(tr("Show the node"), reveal, "flat"))
    if view.moment and (step := _before_subgraph(view.moment, failure.path)):
        anew = button(tr("Start it anew"), lambda: view.shell.spawn(runs.fork(step)))
        anew.setToolTip(tip(tr("Fork before {node}, and run on.", node=place(failure.path))))
        buttons.addWidget(anew)
    if view.moment and view.moment.live:
        buttons.addWidget(button(tr("Retry"), lambda: view.shell.spawn(runs.resume())))
    layout.addLayout(buttons)
    return frame(layout, "error")


def obstacle_card(runs: RunCommands, obstacle: StudioError) -> QWidget:
    """Why a run could not begin."""
    view, spawn = runs.view, runs.view.shell.spawn
    buttons = row(None, button(tr("Dismiss"), partial(view.report, None), "flat"))
    if obstacle.code == ErrorCode.COMPILE:
        links = [
            _link(
                problem.node or tr("Project"),
                problem.message,
                partial(
                    view.workspace.go_to, problem.graph, problem.record, problem.field, problem.line
                ),
                wrap=True,
            )
            for problem in obstacle.values["problems"][:_MOST]
        ]
        layout = _layout(tr("Fix this before running"), "", *links)
    else:
        links = list(frame_links(view, failure_of(obstacle)))
        layout = _layout(tr("The run could not start"), str(obstacle), *links)
        if secret := _missing_key(view):
            buttons.addWidget(button(tr("Add the key…"), lambda: spawn(add_key(runs, secret))))
        elif obstacle.code not in (ErrorCode.STORAGE, ErrorCode.TARGET):
            buttons.addWidget(button(tr("Run settings…"), lambda: spawn(edit_settings(runs))))
    layout.addLayout(buttons)
    return frame(layout, "error")


def frame_links(view: RunView, failure: Failure) -> Iterator[QPushButton]:
    """The user's own lines, innermost first."""
    module = _module(view) if failure.frames else None
    for item in reversed(failure.frames[-_MOST:]):
        file, origin = Path(item.file), None
        if module and file.name == f"{module.name}.py":
            origin = module.locate(item.line)
            # The project may have been edited since the error.
            if not (
                origin and module.source.split("\n")[item.line - 1].strip() == item.text.strip()
            ):
                yield _link(item.function, item.text, None)
                continue
        if origin and origin.field:
            title = tr("{name}, line {n}", name=origin.node or item.function, n=origin.line)
        else:
            title = tr("{name}, line {n}", name=tr("Python") if origin else file.name, n=item.line)
        yield _link(title, item.text.strip(), partial(_open_line, view, item, origin))


def _before_subgraph(moment: Moment, path: NodePath) -> Step | None:
    """Where to fork if a node failed with its subgraph half done, as when that has changed."""

    def is_inside(at: Moment) -> bool:
        return any(step.path == path for step in at.live)

    if not (path and is_inside(moment)):
        return None
    step = next((step for step in moment.live if step.path == path[:-1]), None)
    while step and is_inside(Moment.of(step)):  # a fork has brought the subgraph along
        step = step.parent
    return step


def _layout(title: str, message: str, *links: QWidget) -> QVBoxLayout:
    heading = row(Glyph("x-circle-fill", "danger"), ElidedLabel(title, "strong"))
    heading.setStretch(1, 1)
    layout = column(heading, margin=M)
    if message:
        text = label(clipped(message, 1500), wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout.addWidget(text)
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


def _module(view: RunView) -> Module | None:
    with contextlib.suppress(StudioError):
        if view.document.can(Capability.GENERATED_CODE):
            return view.document.module()
    return None


def _missing_key(view: RunView) -> api_keys.ApiKey | None:
    with contextlib.suppress(StudioError):
        program = view.document.program()
        return next(iter(api_keys.missing(program.secrets, program.env())), None)
    return None


def _open_node(view: RunView, failure: Failure) -> None:
    view.workspace.reveal(failure.path)
    view.shell.right.show_tab("inspector")


def _open_line(view: RunView, item: Frame, origin: Origin | None) -> None:
    workspace = view.workspace
    if origin and origin.field:
        workspace.go_to(origin.graph, origin.record, origin.field, origin.line)
    elif origin or Path(item.file) == view.document.target.file:
        workspace.line_requested.emit(item.line)
    elif Path(item.file).is_file():
        view.shell.spawn(_show_file(view, item))
    else:
        view.shell.notify(tr("There is no file {file} now.", file=item.file), "warning")


async def _show_file(view: RunView, item: Frame) -> None:
    text = Path(item.file).read_text(encoding="utf-8", errors="replace")
    dialog = Dialog(view.shell, Path(item.file).name, item.file, width=760)
    editor = CodeEditor("python", (22, 22))
    editor.set_text(text)
    editor.setReadOnly(True)
    editor.mark_lines(range(item.line, item.line + 1))
    editor.go_to(item.line)
    dialog.body.addWidget(editor)
    dialog.add_buttons(tr("Close"), cancel=False)
    await answered(dialog)
