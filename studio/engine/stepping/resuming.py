"""Takes up each graph of a run where an earlier run left it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import NoReturn
from weakref import WeakKeyDictionary

from ...core.errors import StudioError
from ...core.paths import path_text
from ...core.text import Text
from ...protocol.requests import Head, Start
from ..compat.loop import LoopView, SubgraphCall
from ..storage.saver import Saver
from ..tasks import Task
from . import repairs
from .forks import LateEdit
from .step_writer import StepWriter
from .subgraph_calls import SubgraphCalls


class Resumption:
    def __init__(self, start: Start, saver: Saver, refuse: Callable[[Task, str], NoReturn]) -> None:
        """`refuse` ends the run where it could not go on exactly."""
        heads = start.position.heads
        self.entered = {*(head.owner for head in heads), *start.position.entered}
        """The tasks that began in an earlier run."""
        self._saver, self._refuse = saver, refuse
        self._is_answered = bool(start.answers)
        self._heads = {head.namespace: head for head in heads}
        self._called: defaultdict[str, list[Head]] = defaultdict(list)
        for head in heads:
            self._called[head.owner].append(head)
        self._askers = {asker.task: asker for asker in start.askers.values()}
        self._subgraphs: WeakKeyDictionary[Task, SubgraphCalls] = WeakKeyDictionary()

    def number_call(self, call: SubgraphCall, owner: Task) -> int:
        """The number under which an earlier run made this call, or else a new one."""
        with self._saver.serde.concealing(call.stateless):
            calls = self._subgraphs[owner] = self._subgraphs.get(owner) or SubgraphCalls(
                call.scope, self._called.pop(owner.id, ()), self._askers.get(owner.id)
            )
            number = calls.number(call, self._saver.serde)
        if calls.mixed_up:
            self._refuse(
                owner,
                Text(
                    "This node calls subgraphs at once, and they began in another order "
                    "than before. Fork before “{node}” to run it again.",
                    node=path_text(owner.path),
                ),
            )
        return number

    def take_up(self, loop: LoopView, owner: Task | None) -> Head | None:
        """Returns the step that the graph goes on from, if it has run before."""
        if (head := self._heads.pop(loop.namespace, None)) is None:
            return None
        loop.counts_from = head.counts_from
        loop.keep_finished_tasks(unless_asked=self._is_answered)
        if owner and head.live:
            calls = self._subgraphs.get(owner)
            loop.was_left = owner.loop.was_left or bool(calls and calls.was_left(head))
            if gone := repairs.lacks(loop, head):
                self._refuse(
                    owner,
                    Text(
                        "The graph has changed since this run: the subgraph here has no "
                        "“{gone}” now. Fork before “{node}” to run it again on the new code.",
                        gone=gone,
                        node=path_text(owner.path),
                    ),
                )
        return head

    def edit(self, late: LateEdit, loop: LoopView, owner: Task, writer: StepWriter) -> bool:
        """Make an edit that had waited for its subgraph. Returns whether the run pauses there."""
        try:
            rerouted = late.make(loop.graph())
        except StudioError as error:
            self._refuse(owner, error.message)
        writer.edited(late.head, rerouted.dropped)
        for task in rerouted.dropped:
            self.entered.discard(task)
            for head in self._called.pop(task, ()):
                self._heads.pop(head.namespace, None)
        return bool(rerouted.pauses)

    def check_keys(self, loop: LoopView, owner: Task | None) -> None:
        if loop.stateless and self._saver.serde.lacks_key and owner:
            self._refuse(
                owner,
                Text(
                    "The subgraph here held a key, which is never stored, and this run "
                    "lacks it. Fork before “{node}” to run it again.",
                    node=path_text(owner.path),
                ),
            )
