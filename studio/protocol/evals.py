"""Requests that score a finished run, and the stored records of experiments."""

from __future__ import annotations

from dataclasses import field
from typing import Literal

from ..core.paths import NodePath
from .events import Event
from .requests import Position, Request
from .wire import Message


class Score(Message):
    passed: bool
    detail: str = ""
    value: float | None = None
    """From 0 to 1, if the request had a threshold."""


class CheckState(Request[Score]):
    """Call the last function that `code` defines, or the one that it names, with the state."""

    position: Position
    code: str
    at_least: float | None = None


class Judge(Request[Score]):
    source: str
    """A module whose `part` is the model that judges. It sees the program's names."""
    criterion: str
    input: str
    output: str
    at_least: float | None = None


class Point(Message, tag="Point", fields="step path place task"):
    """A place in a run from which it is run again, with the node that comes next."""

    step: str
    path: NodePath
    place: NodePath
    task: int = -1
    """The number of the event with which that node began in the run."""


class ExperimentBegan(
    Event,
    tag="ExperimentBegan",
    fields="id kind time branch subject runs points is_expectation changes",
):
    id: str
    kind: Literal["times", "blame"]
    time: float
    branch: str
    """The branch that it looks into."""
    subject: str
    """What it groups by, or the expectation."""
    runs: int
    points: list[Point]
    is_expectation: bool = False
    changes: str = ""
    """The model and the names of the prompts that were put in for the reruns."""


class RerunEnded(Event, tag="RerunEnded", fields="experiment point branch value passed error"):
    experiment: str
    point: int
    branch: str = ""
    value: str = "null"
    """The JSON by which it is grouped."""
    passed: bool = False
    error: str = ""


Stop = Literal["", "cancelled", "budget", "effects", "error"]


class ExperimentEnded(
    Event,
    tag="ExperimentEnded",
    fields="experiment stopped message unallowed verdict point calls tokens cost notes",
):
    experiment: str
    stopped: Stop = ""
    """Why it ended early, if it did."""
    message: str = ""
    unallowed: list[str] = field(default_factory=list)
    """What a rerun came to that may have an effect, and had not been allowed."""
    verdict: Literal["", "step", "start", "gradual", "unsure", "errors", "pinned"] = ""
    point: int | None = None
    """The point before the deciding step."""
    calls: int = 0
    tokens: int = 0
    cost: float | None = None
    notes: list[str] = field(default_factory=list)
    """How the reruns may differ from the run."""
