"""Evaluating Python over a step's state or in a paused frame."""

from __future__ import annotations

from dataclasses import field
from typing import Any

from .events import Failure, Packed
from .requests import Request
from .wire import Message


class Evaluated(Message):
    text: str = ""
    """The value as Python would print it."""
    type: str = ""
    plain: Any = None
    """The value as plain data, if that was asked for."""
    printed: str = ""
    error: Failure | None = None
    variables: list[dict[str, str]] = field(default_factory=list)
    """After one in a paused frame, the variables of every frame, outermost first."""
    digest: str = ""
    """It changes with the value, also in a part that `text` cuts off or hides."""


class Evaluate(Request[Evaluated]):
    """It is answered even while a node blocks the event loop."""

    ticket: str
    """The name under which it can be cancelled."""
    code: str
    state: dict[str, Packed] | Packed = field(default_factory=dict)
    """Its keys, or its one value. They refer to no blobs, so the thread may be kept anywhere."""
    frame: int | None = None
    """Which frame of a pause at a line is used in place of `state`, 0 being the innermost."""
    wants_plain: bool = False


class CancelEvaluation(Request[None]):
    """An answer shows that the process is still in working order."""

    ticket: str


EvaluationRequest = Evaluate | CancelEvaluation
