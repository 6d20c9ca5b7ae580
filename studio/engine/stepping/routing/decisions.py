"""Finds out which of a step's routes each router chose, and asks those that an edit concerns."""

from __future__ import annotations

import contextlib
import functools
import sqlite3
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from langgraph.checkpoint.base import CheckpointTuple
from langgraph.types import Send

from ....core.errors import ErrorCode, StudioError
from ....core.paths import END, START, path_of, path_text
from ....core.text import Text, sentences
from ....protocol.events import NO_ROUTER, Notice, Route, TaskEnded
from ....protocol.requests import EditedStep, Head
from ... import compat, key_types
from ...compat import TASKS, Graph
from ...compat.routers import Router, routers_of
from ...reads import keys_read
from ...tasks import shown
from .asking import RouterCaller
from .views import Views, Writes

_UNKNOWN = -2
"""In place of a router's number, where the stored run does not say who chose a route."""


@dataclass
class Choice:
    route: Route
    send: Send | None = None
    """The Send as it waits at the step, with any edits."""


@dataclass
class Chooser:
    """A task of the edited step."""

    name: str
    ended: TaskEnded
    writes: Writes
    choices: list[Choice]
    """They are in the order of its writes: its own, those of its edges, then its routers'."""

    @property
    def node(self) -> str:
        return _node(self.name)


def refuse(reason: str) -> NoReturn:
    remedy = Text("Keep the routes (--keep-routes), or run again from that node.")
    raise StudioError(ErrorCode.REQUEST, sentences(reason, remedy))


class Decisions:
    def __init__(
        self,
        graph: Graph,
        head: Head,
        saved: CheckpointTuple,
        step: EditedStep,
        renamed: Mapping[str, str],
        caller: RouterCaller,
    ) -> None:
        """`renamed` has the repairs of pending nodes, which `saved` has been given already."""
        self._graph, self._head, self._saved, self._step = graph, head, saved, step
        self._renamed, self._caller = renamed, caller
        self.withdrawn: set[str] = set()
        """The nodes that a router had chosen before it was asked again."""
        self._path = path_of(head.namespace)
        self._keys = key_types.state_keys(graph)
        self._reads = functools.cache(lambda function: keys_read(function, self._keys))

    async def decide(self, changed: Collection[str], state: Mapping[str, bytes]) -> list[Chooser]:
        """Ask each router that may read a changed key. Returns the tasks that have one."""
        unseen = () if self._step.tasks else self._graph.nodes
        if any(any(self._reading(node, changed)) for node in unseen):
            refuse(Text("The stored run does not show which nodes made this step."))
        asked = []
        for name, ended in self._step.tasks:
            if any(self._reading(_node(name), changed)) or self._has_lost_routers(name, ended):
                asked.append(ended.id)
        if not asked:
            return []
        self._give_sends()
        views = Views(self._graph, self._caller.saver, self.before, self._step, state)
        tasks = [task for task in self.tasks if task.ended.id in asked]
        for task in tasks:
            self._check_unchanged(task)
        for task in tasks:
            if any(choice.route.router == _UNKNOWN for choice in task.choices):
                await self._attribute(task, views)
            for number, reads in enumerate(self._reading(task.node, changed)):
                if reads:
                    others = [each for each in task.choices if each.route.router != number]
                    old = (each.route for each in task.choices if each.route.router == number)
                    self.withdrawn |= {route.target for route in old if not route.sent}
                    new = await self._ask(task, number, views.edited(task.writes))
                    task.choices = sorted([*others, *new], key=lambda each: each.route.router)
        return tasks

    def notices(self) -> list[Notice]:
        """Tell of each route that a node chose in its own code."""
        notices = []
        for task in self.tasks:
            own = [each.route for each in task.choices if each.route.router == NO_ROUTER]
            for target in self._edges(task):
                if (edge := Route(NO_ROUTER, "", target, sent=False)) in own:
                    own.remove(edge)
            if not own:
                continue
            kept = Text(
                "It chose {nodes} in its own code, so the edit leaves that route as it was. "
                "Run again from this node to have it choose anew.",
                nodes=", ".join(dict.fromkeys(route.target for route in own)),
            )
            payload = Text("Its Sends keep their payloads, which can be edited (--edit-send).")
            message = sentences(kept, payload if any(route.sent for route in own) else "")
            notices.append(Notice("route-kept", (*self._path, task.name), message))
        return list({(notice.path, notice.message): notice for notice in notices}.values())

    @functools.cached_property
    def before(self) -> CheckpointTuple:
        """The checkpoint that the step ran from, with the writes of its tasks."""
        parent, saver = self._saved.parent_config, self._caller.saver
        with contextlib.suppress(sqlite3.DatabaseError):
            checkpoint = parent["configurable"]["checkpoint_id"] if parent else None
            if checkpoint and (found := saver.read(self._head.namespace, checkpoint)):
                return found
        refuse(Text("The step before this one was not stored."))

    @functools.cached_property
    def tasks(self) -> list[Chooser]:
        """They are in the order in which LangGraph applies their writes, and so queues Sends."""
        writes: dict[str, Writes] = {}
        for task_id, channel, value in self.before.pending_writes or ():
            writes.setdefault(task_id, []).append((channel, value))
        known = {ended.id: (name, ended) for name, ended in self._step.tasks}
        tasks = [
            Chooser(*known[task], writes.get(task, []), [])
            for task in writes | known
            if task in known
        ]
        if not self.before.checkpoint["channel_values"].get(TASKS):
            tasks.sort(key=lambda task: task.node)  # Another database may not keep that order.
        for task in tasks:
            routes = self._step.routes.get(task.ended.id)
            for route in self._stored_routes(task) if routes is None else routes:
                if target := self._renamed.get(route.target, route.target):
                    task.choices.append(Choice(replace(route, target=target)))
        return tasks

    def _stored_routes(self, task: Chooser) -> list[Route]:
        routes = [
            Route(NO_ROUTER, "", target, sent=channel == TASKS)
            for channel, value in task.writes
            if (target := compat.target_of(channel, value))
        ]
        ended, count = task.ended, len(routers_of(self._graph, task.node))
        routers = ended.routers
        labelled = [(label, target) for label, target in ended.routes if label]
        if routers is None and count == 1 and labelled and not any(r.sent for r in routes):
            routers = [labelled]
        elif routers is None and count and routes:
            return [replace(route, router=_UNKNOWN) for route in routes]
        chosen = []
        for number, picks in reversed(list(enumerate(routers or ()))):
            for label, target in reversed(picks):
                sent = target != END and bool(routes) and routes.pop().sent
                chosen.append(Route(number, label, target, sent))
        ends = [Route(NO_ROUTER, "", END, sent=False)] if ("", END) in ended.routes else []
        return [*ends, *routes, *reversed(chosen)]

    def _give_sends(self) -> None:
        choices = [each for task in self.tasks for each in task.choices if each.route.sent]
        sends = self._saved.checkpoint["channel_values"].get(TASKS, [])
        if [each.route.target for each in choices] != [send.node for send in sends]:
            refuse(Text("The stored run does not show which node made each Send of this step."))
        for choice, send in zip(choices, sends, strict=True):
            choice.send = send

    def _reading(self, node: str, changed: Collection[str]) -> list[bool]:
        """For each of a node's routers, whether it may read a changed key."""
        reads = (self._reads(router.function) for router in routers_of(self._graph, node))
        whole = "__root__" in changed
        return [whole or keys is None or not keys.isdisjoint(changed) for keys in reads]

    def _has_lost_routers(self, name: str, ended: TaskEnded) -> bool:
        return had_routers(ended) and not routers_of(self._graph, _node(name))

    def _check_unchanged(self, task: Chooser) -> None:
        count, then = len(routers_of(self._graph, task.node)), task.ended.routers
        routes = (each.route for each in task.choices if each.route.router >= 0)
        gone = any(route.target not in (*self._graph.nodes, END) for route in routes)
        if not count or gone or (then is not None and len(then) != count):
            refuse(
                Text(
                    "The routes after “{node}” have changed since this run, so they cannot be "
                    "chosen again.",
                    node=path_text((*self._path, task.name)),
                )
            )

    async def _attribute(self, task: Chooser, views: Views) -> None:
        """Ask the routers about the state without the edit, and look for their answers."""
        answers: list[Choice] = []
        for number in range(len(routers_of(self._graph, task.node))):
            answers += await self._ask(task, number, views.original(task.writes))
        written = [each for each in answers if each.route.target != END]
        first = len(task.choices) - len(written)
        own, theirs = task.choices[: max(first, 0)], task.choices[max(first, 0) :]
        fits = list(map(_destination, theirs)) == list(map(_destination, written))
        if fits and any(each.send for each in own):
            stored = [value for channel, value in task.writes if channel == TASKS]
            sends = [each.send for each in written if each.send]
            serde = self._caller.saver.serde
            fits = serde.unpack(serde.pack(sends)) == stored[len(stored) - len(sends) :]
        if not fits:
            refuse(
                Text(
                    "The stored run does not show which routes the routers after “{node}” chose.",
                    node=path_text((*self._path, task.name)),
                )
            )
        for answer, choice in zip(written, theirs, strict=True):
            answer.send = choice.send
        task.choices = [Choice(replace(c.route, router=NO_ROUTER), c.send) for c in own] + answers

    async def _ask(self, task: Chooser, number: int, values: dict[str, Any]) -> list[Choice]:
        router: Router = routers_of(self._graph, task.node)[number]
        serde = self._caller.saver.serde
        given = self.before.checkpoint["channel_values"].get("__start__")
        returned = dict(given) if task.name == START and isinstance(given, dict) else {}
        with serde.concealing(True):
            returned |= {key: serde.unpack(data) for key, data in task.ended.passed.items()}
        returned = {key: value for key, value in returned.items() if key not in self._keys}
        returned |= {key: values[key] for key, _ in task.writes if key in values}
        steps = self._saved.metadata["step"], self._head.counts_from
        path = (*self._path, task.name)
        found = await self._caller.ask(
            self._graph, router, task.node, path, (values, returned), steps
        )
        return [
            Choice(Route(number, "", to.node, sent=True), to)
            if isinstance(to, Send)
            else Choice(Route(number, shown(label), shown(to), sent=False))
            for label, to in found
        ]

    def _edges(self, task: Chooser) -> list[str]:
        graph: Any = self._graph
        return [target for source, target in graph.builder.edges if source == task.node]


def had_routers(ended: TaskEnded) -> bool:
    return bool(ended.routers) or any(label for label, _ in ended.routes)


def _node(name: str) -> str:
    return "__start__" if name == START else name


def _destination(choice: Choice) -> tuple[str, bool]:
    return choice.route.target, choice.route.sent
