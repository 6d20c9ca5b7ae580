"""Keeps each breakpoint on its line through edits, made here or elsewhere."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from studio.compiler.writer import origin_of
from studio.model.project import Change
from studio.protocol.requests import Breakpoint
from studio.ui.code.following import moves, outline
from studio.ui.code.places import Places
from studio.ui.kit.preferences import recall, remember
from studio.ui.run.breakpoints.keeping import Breakpoints
from studio.ui.workspace.project_settings import setting_key
from studio.ui.workspace.workspace import Workspace

_SETTLE_MS = 150
"""Another editor may write a file in several parts."""


class LineFollower(QObject):
    """Outlines are remembered with the breakpoints, so edits between sessions are followed too."""

    texts_changed = Signal()
    """The project or a watched file has been edited, and the breakpoints have followed."""

    def __init__(self, workspace: Workspace, points: Breakpoints, places: Places) -> None:
        super().__init__(points)
        self._project, self._points, self._places = workspace.project, points, places
        target = workspace.document.target
        self._setting = setting_key(target, f"outlines/{target.entry}")
        self._outlines: dict[str, list[int]] = {}
        with contextlib.suppress(ValueError, TypeError):
            self._outlines = dict(json.loads(recall(self._setting, "{}")))
        self._watcher = QFileSystemWatcher(self)
        self._watched: set[str] = set()
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self.reread)
        self._watcher.fileChanged.connect(lambda: self._settling.start())
        workspace.changed.connect(self._edited)
        workspace.flush_requested.connect(self.follow)  # A run may begin before the watcher tells.
        points.stored.connect(self._store)
        self.follow()

    def watch(self, file: Path) -> None:
        self._watched.add(str(file))
        # A file that is saved by replacing it drops out of the watcher.
        if lost := [f for f in self._watched - set(self._watcher.files()) if Path(f).is_file()]:
            self._watcher.addPaths(lost)

    def follow(self) -> None:
        points = self._points.points
        moved: dict[str, dict[int, int]] = {}
        outlines = {}
        for key, point in {_key(each): each for each in points if each.kind == "line"}.items():
            old, text = self._outlines.get(key), self._places.text_with(point)
            if new := outline(text) if text else old:
                outlines[key] = new
            if old and new and old != new:
                moved[key] = moves(old, new)
            if point.file:
                self.watch(Path(point.file))
        self._outlines = outlines
        if moved:
            self._points.apply(
                [
                    replace(each, line=moved[_key(each)][each.line])
                    if _key(each) in moved
                    else each
                    for each in points
                    if _key(each) not in moved or each.line in moved[_key(each)]
                ]
            )

    def reread(self) -> None:
        for file in list(self._watched):
            self.watch(Path(file))
        self.follow()
        self.texts_changed.emit()

    def _edited(self, changes: Sequence[Change]) -> None:
        if not changes or any(change.part != "position" for change in changes):
            self._follow_names(changes if self._points.points else ())
            self.follow()
            self.texts_changed.emit()

    def _follow_names(self, changes: Sequence[Change]) -> None:
        names: dict[tuple[str, ...], tuple[str, ...]] = {}
        for change in changes:
            graph = self._project.graphs.get(change.graph)
            if graph and change.part == "record" and change.old and change.new:
                old, new = (origin_of(graph, each).owner for each in (change.old, change.new))
                names |= {(graph.name, *old): (graph.name, *new)} if old != new else {}
        points = list(self._points.points)
        for index, point in enumerate(points):
            if name := names.get(point.anchor[:3]):
                points[index] = replace(point, anchor=(*name, *point.anchor[3:]))
                self._outlines[_key(points[index])] = self._outlines.get(_key(point), [])
        if points != self._points.points:
            self._points.apply(points)

    def _store(self) -> None:
        self.follow()
        if (text := json.dumps(self._outlines)) != recall(self._setting, "{}"):
            remember(self._setting, text)


def _key(point: Breakpoint) -> str:
    return point.file or "/".join(point.anchor)
