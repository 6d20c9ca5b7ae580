"""What a person gave a run, so that it can be given again with nobody there."""

from __future__ import annotations

import copy
import math
from collections.abc import Mapping, Sequence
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
    unedited: Mapping[str, str] = field(default_factory=dict)
    """The fields that only gave back a draft, each with the draft's name in `_drafts`.

    They take the draft of the run that asks. The field "" is the whole answer.
    """

    def to(self, question: Question) -> Any:
        drafts = _drafts(question)
        fresh = {key: drafts[name] for key, name in self.unedited.items() if name in drafts}
        if "" in fresh:
            return fresh[""]
        return {**self.value, **fresh} if isinstance(self.value, dict) else self.value


def unedited(answer: Any, question: Question) -> dict[str, str]:
    """The fields of an answer that are just what the question showed."""
    drafts, found = _drafts(question), {}
    for key, value in [("", answer), *(answer.items() if isinstance(answer, dict) else ())]:
        names = [f"default.{key}", f"question.{key}"] if key else ["default", "question"]
        if isinstance(value, str) and " " in value.strip():  # One word is more likely a choice.
            names += drafts
        same = (name for name in names if name in drafts and drafts[name] == value)
        if not isinstance(value, bool | None) and (name := next(same, None)):
            found[key] = name
    return found


def _drafts(question: Question) -> dict[str, Any]:
    """What a question offers for editing: the defaults of its form, and what it shows."""
    schema, shown = question.schema or {}, question.value
    parts = {f"default.{key}": part for key, part in (schema.get("properties") or {}).items()}
    drafts = {
        name: part["default"]
        for name, part in {"default": schema, **parts}.items()
        if isinstance(part, dict) and "default" in part and "enum" not in part
    }
    fields = shown.items() if isinstance(shown, dict) else ()
    return {**drafts, "question": shown, **{f"question.{key}": value for key, value in fields}}


@dataclass
class Turn:
    input: Any
    answers: list[Answer] = field(default_factory=list)
    resumes: float = math.inf
    """How often it goes on from one of the graph's own static interrupts."""
    abandoned: bool = False
    """It had failed, or was asking a question, when the next input came."""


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
            failed = ended.status == "error" and not self._turn.abandoned
            if failed or ended.reason not in ("", "static"):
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
                    answers[question.id] = left.pop(at).to(question)
        return answers
