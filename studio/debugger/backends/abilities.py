"""What a backend may be able to do."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto

from studio.debugger.threads.steps import Step
from studio.protocol.requests import Start


class Ability(Enum):
    """The window and the command line ask for one of these, and never for the sort of backend."""

    GRAPH = auto()
    """It can describe the whole graph, and not only the part that its threads reached."""
    LOCAL_CODE = auto()
    """The graph's code is on this machine, so it can be edited, tested and asked questions."""
    RUN = auto()
    """It starts, resumes and forks runs."""
    NEW_INPUT = auto()
    """It starts a run from input that the user gives."""
    STOP = auto()
    """It ends the run that is in progress."""
    PAUSE = auto()
    """It holds a run in progress, and takes commands while the run goes on."""
    STEP_ONE_TASK = auto()
    """It steps one of several parallel tasks."""
    INSIDE_SUBGRAPHS = auto()
    """It pauses and forks inside a subgraph."""
    CONDITIONS = auto()
    """It has more breakpoints than those before and after a node of the top graph."""
    STEP_LINES = auto()
    """It steps through the lines of a node's code."""
    TRY_NODE = auto()
    """It runs one node alone and saves nothing."""
    EDIT_AND_PAUSE = auto()
    """It forks with an edit and runs nothing yet."""
    ANSWER_ON_FORK = auto()
    """It takes an answer on a branch that is not the newest."""
    MODEL_CALLS = auto()
    """It sees model calls, so it can record them and hold them to a budget."""
    OTHER_THREADS = auto()
    """It has more threads than the open one."""
    MANAGE_THREADS = auto()
    """It renames, exports and deletes threads."""
    COPY_THREADS = auto()
    """Its threads can be copied into a project, and go on exactly there."""


def needed_for(start: Start, step: Step | None) -> Iterator[Ability]:
    """What a run needs beyond `RUN`. `step` is the step that it forks from."""
    if start.kind == "input":
        yield Ability.NEW_INPUT
    if start.pace in ("into", "out") or (step and step.path) or len(start.until or ()) > 1:
        yield Ability.INSIDE_SUBGRAPHS
    for point in start.breakpoints:
        plain = point.kind in ("before", "after") and len(point.path) == 1 and not point.condition
        if point.enabled and not plain:
            yield Ability.CONDITIONS
    if start.options.record or start.options.has_budget:
        yield Ability.MODEL_CALLS
    if start.options.pins:
        yield Ability.LOCAL_CODE
    if start.fork and start.fork.edits and start.pace == "pause":
        yield Ability.EDIT_AND_PAUSE
    if start.fork and start.answers:
        yield Ability.ANSWER_ON_FORK
