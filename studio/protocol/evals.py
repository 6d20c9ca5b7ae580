"""Requests that score a finished run."""

from __future__ import annotations

from .requests import Position, Request
from .wire import Message


class Score(Message):
    passed: bool
    detail: str = ""


class CheckState(Request[Score]):
    """Call the last function that `code` defines, or the one that it names, with the state."""

    position: Position
    code: str


class Judge(Request[Score]):
    source: str
    """A module whose `part` is the model that judges. It sees the program's names."""
    criterion: str
    input: str
    output: str
