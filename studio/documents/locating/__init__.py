"""Finds the graphs of a folder or a file, and chooses one for the window and every command.

The graph that is meant when none is named is the drawn project, or else the one that
`langgraph.json` lists, or else the only main one. Where that leaves several, the user chooses.

The reader of Python is slow to import, so it is loaded only where the names do not decide.
"""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from studio.core.errors import ErrorCode, suppressed
from studio.debugger.threads.history import History
from studio.target import (
    CONFIG_FILE,
    PROJECT_FILE,
    Stored,
    Target,
    find_target,
    is_data_folder,
    is_notebook,
    is_python,
    listed_in_file,
)


def locate(text: str | Path, graph: str | None = None) -> Target:
    """Like `find_target`. The choices of an ambiguous target are values for `graph`.

    A Python file's entry stays empty if it has several graphs, or if only a run can find it.
    """
    path = Path(text).expanduser()
    if path.is_dir() and not is_data_folder(path):
        target = replace(_in_folder(path, graph), found_in=path.resolve())
    elif path.name == CONFIG_FILE and path.is_file():
        target = replace(_in_folder(path.parent, graph, path), found_in=path.parent.resolve())
    else:
        target = find_target(text, graph)
    return settled(target)


def settled(target: Target) -> Target:
    """The one target that all spellings of a graph come to, which knows what is stored for it."""
    if not is_python(target.file):
        return target
    if not target.entry:
        from studio.documents.locating.choices import chosen_graph

        with suppressed(ErrorCode.DOCUMENT, ErrorCode.AMBIGUOUS_TARGET):
            if (found := chosen_graph(target)).is_sure:
                target = target.with_entry(found.entry)
    if is_notebook(target.file):  # Each of its graphs is read from a text of its own.
        return target
    return replace(_as_listed(target), find_owners=_owners)


def _owners(target: Target, stored: Sequence[Stored]) -> list[str]:
    from studio.source.reader import identity

    return identity.owners(target, stored)


def _in_folder(folder: Path, graph: str | None, config: Path | None = None) -> Target:
    if graph and Path(file := graph.partition(":")[0]).suffix and (folder / file).is_file():
        return find_target(folder / graph)
    if not graph and not config and (folder / PROJECT_FILE).is_file():
        return find_target(folder)
    if (folder / CONFIG_FILE).is_file():
        with suppressed(ErrorCode.AMBIGUOUS_TARGET):
            return find_target(folder / CONFIG_FILE, graph)
    from studio.documents.locating.choices import chosen_in

    return chosen_in(folder, graph, config)


def _as_listed(target: Target) -> Target:
    """A file that `langgraph.json` lists runs from there, so that both spellings share threads.

    A file that already has threads in a folder of its own stays with them.
    """
    listed = next(iter(listed_in_file(target)), target)
    if listed.folder == target.folder:
        return target
    with contextlib.closing(History(target.with_entry(""))) as history:
        if history.threads(limit=1):
            return target
    return replace(listed.with_entry(target.entry), found_in=target.found_in)
