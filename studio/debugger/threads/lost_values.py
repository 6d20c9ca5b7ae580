"""Finds the step from which a run makes the values again that cannot come back."""

from __future__ import annotations

from studio.core.errors import ErrorCode, StudioError
from studio.core.paths import START, path_text
from studio.core.text import Text, sentences
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Step
from studio.debugger.threads.thread import Thread
from studio.protocol.requests import Position


def with_remedy(error: StudioError, thread: Thread, position: Position) -> StudioError:
    """The runner's refusal, with the `step` to fork at and the `nodes` that run first there."""
    heads = {head.namespace: thread.steps[head.step] for head in position.heads}
    lost = error.values["lost"]
    found = [_before_making(heads[each.namespace], each.key) for each in lost]
    steps = [step for step in found if step]
    step = min(steps, key=lambda step: step.index) if len(steps) == len(found) else None
    if step:
        nodes = ", ".join(dict.fromkeys(path_text(path) for path in step.next))
        remedy = Text("Run again from “{nodes}”, or supply or delete it in an edit.", nodes=nodes)
    else:
        nodes, remedy = (
            "",
            Text("It came with the input. Give that again, or supply it in an edit."),
        )
    message = sentences(error.message, remedy)
    return StudioError(ErrorCode.LOST_VALUE, message, lost=lost, step=step, nodes=nodes)


def _before_making(head: Step, key: str) -> Step | None:
    def has_it(step: Step) -> bool:
        if not key:  # A fork's step has the Sends and writes of the step that it copies.
            return step.saved.checkpoint == head.saved.checkpoint
        if key in head.saved.lossy:  # Every earlier value of this kind is lost as well.
            return key in step.saved.lossy
        return step.state.get(key) == head.state.get(key)

    step: Step | None = head
    while step and has_it(step):
        step = step.parent
    if step and not (key and step.saved.next == [START]):
        return step
    # It was given to this graph, so for a subgraph the node that calls it runs again.
    caller = Moment.of(head).tasks.get(head.saved.owner)
    return caller.step if caller else None
