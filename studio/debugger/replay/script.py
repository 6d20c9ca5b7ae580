"""What a person gave a run, so that it can be given again with nobody there."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from studio.core.paths import path_text
from studio.debugger.intent import Intent
from studio.debugger.threads.moment import Moment
from studio.protocol.events import Question, RunEnded


@dataclass(frozen=True)
class Answer:
    value: Any
    node: str = ""
    """The node that it is for; empty for whichever asks next."""
    question: Any = None
    """It tells apart the questions that one node asks in parallel."""


@dataclass
class Turn:
    input: Any
    answers: list[Answer] = field(default_factory=list)
    resumes: float = math.inf
    """How often it goes on from one of the graph's own static interrupts."""


class Script:
    def __init__(self, turns: Sequence[Turn], begun: bool = False) -> None:
        """With `begun`, the first turn's input has been given already."""
        self._turns = copy.deepcopy(list(turns))  # Turns that share answers go on sharing them.
        self._turn = self._turns.pop(0) if begun else Turn(None)

    def next(self, moment: Moment | None, ended: RunEnded | None) -> Intent | None:
        """What to do with a run at rest, or `None` if the script has nothing for it."""
        if moment and ended:
            if ended.status == "waiting" and (answers := self._answers(moment.questions)):
                return Intent("resume", "continue", answers=answers)
            if ended.reason == "static" and self._turn.resumes:
                self._turn.resumes -= 1
                return Intent("resume", "continue")
            if ended.status == "error" or ended.reason not in ("", "static"):
                return None
        if not self._turns:
            return None
        self._turn = self._turns.pop(0)
        return Intent("input", "continue", input=self._turn.input)

    def _answers(self, questions: list[Question]) -> dict[str, Any]:
        left, answers = self._turn.answers, {}
        for exact in (True, False):
            for question in sorted(questions, key=lambda q: (q.path, repr(q.value))):
                nodes = "", path_text(question.path)
                fitting = (
                    at
                    for at, answer in enumerate(left)
                    if answer.node in nodes and (answer.question == question.value or not exact)
                )
                if question.id not in answers and (at := next(fitting, None)) is not None:
                    answers[question.id] = left.pop(at).value
        return answers
