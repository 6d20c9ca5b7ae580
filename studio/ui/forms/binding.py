"""Where a form reads and writes its values."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from studio.core.errors import ErrorCode, StudioError
from studio.model.fields import Field
from studio.model.graph import Graph
from studio.model.kinds import Part, editing
from studio.model.records import Record, Settings
from studio.ui.workspace.workspace import Workspace


@dataclass(frozen=True)
class Binding:
    workspace: Workspace
    graph: Graph
    fields: Callable[[], Sequence[Field]]
    read: Callable[[], Settings]
    write: Callable[[Settings, Hashable], object]
    """It takes the changed values, `None` for a default, and a merge key, and may refuse them."""
    record: int | None = None
    """The id under which its problems are reported."""
    locked: bool = False
    roomy: bool = False
    """Whether code takes all the height that there is."""
    suggest: Callable[[str], Iterable[str]] = lambda key: ()
    """The values that a field offers, by its key."""


def bind_record(
    workspace: Workspace,
    record: Record,
    fields: Sequence[Field] | None = None,
    graph: Graph | None = None,
) -> Binding:
    """A record's settings, with its kind's fields unless others are given.

    `graph` is the one that has the record, if that is not on the canvas.
    """
    graph = workspace.part(record, graph).graph

    def part() -> Part:
        return workspace.part(graph.get(record.id) or record, graph)

    def write(changed: Settings, merge: Hashable) -> None:
        before = part()
        with workspace.project.edit("Edit", merge):
            editing.set_fields(part(), changed, merge)
            refuse_leaks(before, part())

    def suggest(key: str) -> Iterable[str]:
        now = part()
        return now.kind.suggestions(now, key) if now.kind else ()

    return Binding(
        workspace,
        graph,
        lambda: editing.form_fields(part()) if fields is None else fields,
        lambda: part().settings,
        write,
        record.id,
        bool(record.locked),
        suggest=suggest,
    )


def refuse_leaks(before: Part, after: Part) -> None:
    """Refuse an edit that adds a secret, which must never reach the project file."""
    if new := _leaks(after) - _leaks(before):
        raise StudioError(ErrorCode.EDIT, min(new))


def _leaks(part: Part) -> set[str]:
    found = set()
    # A kind may expect a whole form, and this one is still being filled in.
    with suppress(LookupError):
        for problem in part.kind.problems(part) if part.kind else ():
            if problem.code == "secret-in-project":
                found.add(problem.message)
    return found


def bind_options(workspace: Workspace, graph: Graph, fields: Sequence[Field]) -> Binding:
    def write(changed: Settings, merge: Hashable) -> None:
        with workspace.project.edit("Edit", merge):
            for key, value in changed.items():
                workspace.project.set_option(graph, key, value)

    return Binding(workspace, graph, lambda: fields, lambda: graph.options, write, 0)
