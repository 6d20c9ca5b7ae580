"""A run's questions in the terminal: what is asked, how to answer, and whom an answer is for."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from typer import confirm

from studio.cli.text import brief, command_line
from studio.core.errors import ErrorCode, StudioError
from studio.core.hints import did_you_mean
from studio.core.paths import parse_path, path_text
from studio.debugger.approvals import FOR_ALL, Approval, approval_of, asking_agent
from studio.debugger.threads.moment import Moment
from studio.protocol.events import Question
from studio.protocol.packing import to_json

_LONGEST = 2000


def answers_for(moment: Moment | None, answer: Any) -> dict[str, Any]:
    """The answer by question, when the command names none."""
    questions = (moment.questions or list(moment.answered.values())) if moment else []
    if not questions:
        raise StudioError(
            ErrorCode.REQUEST, "No question is waiting on this thread. Resume it without --answer."
        )
    if len(questions) > 1 and not (answer in FOR_ALL and all(map(approval_of, questions))):
        raise StudioError(
            ErrorCode.REQUEST,
            "Several questions are waiting. Name one with --interrupt: {listed}.",
            listed=", ".join(f"{q.id} ({path_text(q.path)})" for q in questions),
        )
    return {question.id: answer for question in questions}


def question_lines(moment: Moment, resume: str, hidden: Callable[[Any], Any]) -> Iterator[str]:
    """`resume` is the command that goes on with the thread."""
    questions = moment.questions
    approvals = list(filter(None, map(approval_of, questions)))
    for question in questions:
        again = f"{resume} --interrupt {question.id}" if len(questions) > 1 else resume
        if approval := approval_of(question):
            yield from _approval_lines(
                approval, _asker(*hidden(asking_agent(moment, question))), hidden
            )
            yield from _for_all([approval], again)
            yield f"  Or decide in full: {again} {_option(approval.example())}"
        else:
            asker = path_text(moment.place_of_question(question))
            yield f"{asker} asks: {brief(hidden(question.value), _LONGEST)}"
            yield f"  Answer with: {again} --answer JSON"
    if len(approvals) == len(questions) > 1 and (lines := list(_for_all(approvals, resume))):
        yield from ("For all of these calls:", *lines)


def question_data(question: Question) -> dict[str, Any]:
    node = path_text(question.path)
    data = {"id": question.id, "value": question.value, "node": node, "schema": question.schema}
    if approval := approval_of(question):
        calls = ({"tool": c.tool, "args": c.args, "decisions": c.allowed} for c in approval.calls)
        data["calls"] = list(calls)
    return data


def _approval_lines(approval: Approval, asker: str, hidden: Callable[[Any], Any]) -> Iterator[str]:
    for call in approval.calls:
        yield f"{asker} wants to call {call.tool} ({', '.join(call.allowed)})"
        if call.description:
            yield f"    {brief(hidden(call.description), _LONGEST)}"
        for name, value in hidden(call.args).items():
            yield f"    {name} = {brief(value, _LONGEST)}"


def _for_all(approvals: Sequence[Approval], resume: str) -> Iterator[str]:
    calls = [call for approval in approvals for call in approval.calls]
    for word in FOR_ALL:
        if all(word in call.allowed for call in calls):
            yield f"  {word.capitalize()} with: {resume} {_option(word)}"


def _asker(agent: str, task: str) -> str:
    return f"{agent} ({task})" if task else agent or "The agent"


def _option(answer: Any) -> str:
    return command_line(["--answer", to_json(answer)])


def agreed(effects: Mapping[str, str]) -> list[str]:
    """The names that the user allows when asked. Without a terminal, there are none."""
    if not (effects and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return []
    for name, does in effects.items():
        print(f"  {name}: {does or 'hand-written, so it may have an effect'}", file=sys.stderr)
    return list(effects) if confirm("Run these for real, again and again?", err=True) else []


def point_out_unknown(allowed: Iterable[str], known: set[str]) -> None:
    """It is no error, since a tool may be made only during a run, and a slip allows nothing."""
    for name in (name for given in allowed for name in parse_path(given)):
        if name not in known and name != "all":
            unknown = f"Warning: --allow-effects “{name}” names no known node or tool."
            print(f"{unknown} {did_you_mean(name, [*known, 'all'])}".strip(), file=sys.stderr)


def with_option(error: StudioError) -> StudioError:
    words = [word for name in error.values["names"] for word in ("--allow-effects", name)]
    return StudioError(
        error.code, "{error} To allow it, add {words}", error=error, words=command_line(words)
    )
