"""Keeps the pins of the next runs, and shows them on the canvas and in the status bar."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from studio.core.paths import NodePath
from studio.debugger import pins as made
from studio.debugger.session import Session
from studio.debugger.threads.trace import Span
from studio.model.agents import Role
from studio.model.cards import rows_of
from studio.model.places import graphs_within, places_of
from studio.model.project import Project
from studio.model.records import Node
from studio.protocol.events import Event
from studio.protocol.graphs import GraphInfo
from studio.protocol.pins import LIVE_MODELS, Pin, merged, pin_at, tool_paths
from studio.ui.kit.commands import Command
from studio.ui.kit.dialogs.base import answered
from studio.ui.kit.i18n import tr, translated
from studio.ui.kit.widgets import Menu, button, caption, tip
from studio.ui.run.view import RunView
from studio.ui.trace.pin_dialog import PinDialog
from studio.ui.trace.totals import TraceTotals
from studio.ui.workspace.overlay import CardPins
from studio.ui.workspace.shell import Shell


class Pins(QObject):
    changed = Signal()

    def __init__(self, shell: Shell, session: Session, view: RunView, totals: TraceTotals) -> None:
        super().__init__(shell)
        self._shell, self._session, self._view, self._totals = shell, session, view, totals
        self._workspace, self._thread = shell.workspace, session.thread
        self.shown: list[Pin] = []
        """Those that the next run has: the user's own, and those of the run that is shown."""
        self._sign = button(tr("Pins"), role="flat", glyph="push-pin-fill")
        self._sign.setMenu(menu := Menu(self._sign))
        self._sign.hide()
        menu.aboutToShow.connect(partial(self._fill, menu))
        shell.status_left.addWidget(self._sign)
        shell.commands.add(*self._commands())
        session.listeners.append(self._follow_thread)
        view.changed.connect(self._update)
        self._workspace.changed.connect(self._draw)

    async def put(self, *pins: Pin) -> None:
        """A run that is held cannot take new pins, so it is let go, to go on with them."""
        paths = {pin.path for pin in pins}
        self._keep([*(p for p in self._session.options.pins if p.path not in paths), *pins])
        self._update()
        await self._session.release()

    async def remove(self, *pins: Pin) -> None:
        await self.put(*(Pin(pin.name, "off") for pin in pins))

    def on(self, span: Span) -> Pin | None:
        task = span.node.task
        paths = [task.path, task.place] if task else []
        return pin_at(self.shown, *(paths if span.task else tool_paths(span.name, *paths)))

    async def toggle_result(self, span: Span) -> None:
        if (pin := self.on(span)) and pin.replaces:
            await self.remove(pin)
        else:
            await self.put(self._result_of(span))

    async def ask_tool(self, tool: str) -> bool:
        name = made.tool_name(tool, made.tools_of(self._shape))
        return await self._ask({name: partial(self._last_call, tool)})

    @property
    def _shape(self) -> GraphInfo | None:
        session, branch = self._session, self._view.branch
        if session.info or not (branch and branch.run):
            return session.info
        version = session.history.version(branch.run.version)
        return version.shape if version else None

    def _commands(self) -> Iterator[Command]:
        chosen = self._workspace.selected_paths

        def on_card() -> list[Pin]:
            return [pin for card in chosen()[:1] for pin in self._of_card(card)]

        def last() -> Span | None:
            return (
                self._last_run(chosen()[0]) if len(chosen()) == 1 and not self._view.busy else None
            )

        async def pin_last() -> None:
            if span := last():
                await self.put(self._result_of(span))

        def toggle_models() -> object:
            return (self.remove if LIVE_MODELS in self.shown else self.put)(LIVE_MODELS)

        on_node = partial(Command, menu="test/pins", context="node")
        yield on_node(
            "run.pin_last", tr("Pin its last result"), pin_last, enabled=lambda: bool(last())
        )
        yield on_node("run.pin", tr("Pin…"), self._ask_chosen, icon="push-pin")
        yield on_node(
            "run.unpin",
            tr("Unpin"),
            lambda: self.remove(*on_card()),
            enabled=lambda: bool(on_card()),
        )
        yield Command(
            "run.live_models",
            tr("Ask live models in replays"),
            toggle_models,
            "test/replay",
            checked=lambda: LIVE_MODELS in self.shown,
        )

    async def _ask_chosen(self) -> None:
        """The tools and the node of the chosen card come first."""
        project, shape = self._workspace.project, self._shape
        chosen = self._workspace.selected_paths()
        targets: dict[str, Callable[[], Span | None]] = {}
        known = made.tools_of(shape)
        for card, node in sorted(_cards(project), key=lambda c: c[0] not in chosen):
            for tool in (tool for row in _tool_rows(node) for tool in row):
                targets.setdefault(made.tool_name(tool, known), partial(self._last_call, tool))
            if node.settings.get("role") not in (Role.SUBAGENT, Role.ENTRYPOINT):
                for place in places_of(project, card):
                    targets[made.node_name(place, shape)] = partial(self._last_run, card)
        for tool in project.resources("tools"):
            targets.setdefault(made.tool_name(tool, known), partial(self._last_call, tool))
        await self._ask(targets)

    async def _ask(self, targets: dict[str, Callable[[], Span | None]]) -> bool:
        """Each target comes with the way to find its last result."""

        def suggest(name: str) -> Pin | None:
            path, span = Pin(name, "off").path, targets[name]() if name in targets else None
            own = next((pin for pin in self.shown if pin.path == path), None)
            return own or (self._result_of(span) if span else None)

        dialog = PinDialog(self._shell, list(targets), suggest)
        if agreed := bool(await answered(dialog)):
            await self.put(dialog.pin)
        return agreed

    def _result_of(self, span: Span) -> Pin:
        return made.pin_of(self._session.thread, span, self._shape)

    def _results(self) -> Iterator[Span]:
        """What has given a result on the shown branch, newest first."""
        trace = self._totals.trace
        for run in reversed(trace.runs) if trace else ():
            yield from filter(made.has_result, reversed(list(run.walk())))

    def _last_run(self, card: NodePath) -> Span | None:
        places = places_of(self._workspace.project, card)
        return next((s for s in self._results() if s.task and s.place in places), None)

    def _last_call(self, tool: str) -> Span | None:
        return next((s for s in self._results() if s.kind == "tool" and s.name == tool), None)

    def _keep(self, pins: Sequence[Pin]) -> None:
        self._session.options = replace(self._session.options, pins=list(pins))

    def _follow_thread(self, events: list[Event]) -> None:
        """What was shown as pinned when the user began a new thread is pinned there too."""
        session = self._session
        if session.thread is not self._thread:
            self._thread = session.thread
            shown = [] if session.thread.events else [pin for pin in self.shown if pin.replaces]
            self._keep(merged(shown, session.options.pins))

    def _update(self) -> None:
        session, view = self._session, self._view
        run = view.selected.run if view.selected else view.branch.run if view.branch else None
        kept = [p for p in run.pins if p.replaces or session.thread.replaying] if run else []
        if (shown := merged(kept, session.options.pins)) != self.shown:
            self.shown = shown
            self._sign.setVisible(bool(shown))
            self._sign.setText(" " + tr("{n} pinned", n=len(shown)))
            self._sign.setToolTip(tip("\n".join(map(self._words, shown))))
            self._draw()
            self._shell.commands.refresh()
            self.changed.emit()

    def _words(self, pin: Pin) -> str:
        hidden = self._shell.secrets().hide_found(pin.value)
        return translated(made.describe(replace(pin, value=hidden)))

    def _fill(self, menu: Menu) -> None:
        menu.clear()
        for pin in self.shown:
            title = caption(tr("Unpin: {pin}", pin=self._words(pin)))
            menu.addAction(title, partial(self._shell.call, partial(self.remove, pin)))
        menu.addSeparator()
        menu.addAction(tr("Unpin all"), lambda: self._shell.spawn(self.remove(*self.shown)))

    def _pins_at(self, card: NodePath, node: Node) -> tuple[Pin | None, list[Pin | None]]:
        """The pin of a card's node, and that of each of its rows."""
        places = places_of(self._workspace.project, card)
        rows = [
            [at for tool in row for at in tool_paths(tool, *places)] for row in _tool_rows(node)
        ]
        return pin_at(self.shown, *places), [pin_at(self.shown, *paths) for paths in rows]

    def _of_card(self, card: NodePath) -> list[Pin]:
        graph = self._workspace.project.graph_at(card[:-1])
        if not (self.shown and graph and (node := graph.node(card[-1]))):
            return []
        own, rows = self._pins_at(card, node)
        return list(filter(None, [own, *rows]))

    def _draw(self) -> None:
        project, overlay, cards = self._workspace.project, self._workspace.overlay, {}
        for card, node in _cards(project) if self.shown else ():
            own, rows = self._pins_at(card, node)
            if own or any(rows):
                cards[card] = CardPins(_word(own), tuple(map(_word, rows)))
        if cards != overlay.pins:
            overlay.set_pins(cards)


def _word(pin: Pin | None) -> str:
    words = {"value": tr("pinned"), "fail": tr("made to fail")}
    words |= {"live": tr("live"), "recorded": tr("recorded")}
    return words[pin.kind] if pin else ""


def _tool_rows(node: Node) -> list[list[str]]:
    rows = rows_of(node) if node.settings.get("role") == Role.TOOLS else []
    return [[tool.name for tool in row] for row in rows]


def _cards(project: Project) -> Iterator[tuple[NodePath, Node]]:
    for at, graph in graphs_within(project, project.root):
        yield from (((*at, node.name), node) for node in graph.nodes)
