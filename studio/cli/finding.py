"""Finds the document, thread, branch, step or call that a command names."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from studio.cli.arguments import any_target
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.base import Backend
from studio.debugger.backends.opening import open_backend
from studio.debugger.threads.moment import Moment
from studio.debugger.threads.steps import Branch, Step
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.trace import Span, Trace
from studio.target import Target

if TYPE_CHECKING:
    from studio.documents.document import Document


def open_target(target: Target) -> Document:
    # These lead to the model and the compiler, which many commands never need.
    from studio.documents.opening import open_document
    from studio.model.kinds import load_kinds

    return open_document(target, load_kinds())


def stored(target: str, graph: str | None) -> contextlib.closing[Backend]:
    return contextlib.closing(open_backend(any_target(target, graph)))


async def read_thread(backend: Backend, thread_id: str) -> Thread:
    thread = await backend.read(thread_id)
    if backend.address and not thread.steps:
        raise StudioError(
            ErrorCode.REQUEST,
            "Nothing has been saved on the thread “{thread}” yet.",
            thread=thread_id,
        )
    return thread


def find_step(thread: Thread, wanted: str | None) -> Step:
    """The step with this id, or whose id ends so. With none, where the newest branch stands."""
    if wanted is None and (step := Moment.at(thread.newest_branch).step):
        return step
    found = [step for key, step in thread.steps.items() if wanted and key.endswith(wanted)]
    if len(found) != 1:
        problem = "several checkpoints" if found else "no checkpoint"
        raise StudioError(
            ErrorCode.REQUEST,
            "The thread {thread_id} has {problem} “{wanted}”. See sgstudio history.",
            thread_id=thread.id,
            problem=problem,
            wanted=wanted,
        )
    return found[0]


async def latest_thread(backend: Backend) -> str:
    if not (latest := await backend.threads(limit=1)):
        raise StudioError(ErrorCode.REQUEST, "Nothing has been run yet.")
    return latest[0].id


async def find_branch(
    backend: Backend, thread_id: str | None, number: int | None
) -> tuple[Thread, Branch]:
    thread_id = await latest_thread(backend) if thread_id is None else thread_id
    thread = await read_thread(backend, thread_id)
    return thread, branch_of(thread, number)


def branch_of(thread: Thread, number: int | None) -> Branch:
    """By default the last one that no experiment made."""
    if number and number > len(thread.branches):
        raise StudioError(
            ErrorCode.REQUEST, "The thread has {count} branches.", count=len(thread.branches)
        )
    if number:
        return thread.branches[number - 1]
    return next(branch for branch in reversed(thread.branches) if not branch.experiment)


def find_call(found: Trace, number: int | None) -> Span:
    if number is None and (models := [call for call in found.calls if call.kind == "model"]):
        return models[-1]
    if number is None or number > len(found.calls):
        raise StudioError(
            ErrorCode.REQUEST,
            "There is no such call. The trace has {count}: see sgstudio trace.",
            count=len(found.calls),
        )
    return found.calls[number - 1]
