"""Finds the graphs of a folder or a file, and chooses one for the window and every command.

The graph that is meant when none is named is the drawn project, or else the one that
`langgraph.json` lists, or else the only main one. Where that leaves several, the user chooses.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.debugger.threads.history import History
from studio.documents.files import read_if_present
from studio.source.files import walk
from studio.source.reader import identity
from studio.source.reader.chains.finding import CHAIN_WORDS
from studio.source.reader.discovery import GRAPH_WORDS, FoundGraph
from studio.source.reader.reading import found_in, main_graph
from studio.target import (
    CONFIG_FILE,
    PROJECT_FILE,
    Stored,
    Target,
    ambiguous,
    find_target,
    is_data_folder,
    is_notebook,
    listed_graphs,
    listed_in_file,
)

MAX_FILES = 20_000


@dataclass(frozen=True)
class Choice:
    name: str
    """What `--graph` takes."""
    target: Target
    is_main: bool = True

    def is_open(self, target: Target) -> bool:
        if target.file != self.target.file or target.entry == self.target.entry:
            return target.file == self.target.file
        if is_notebook(target.file):
            return False
        return identity.owners(self.target, [Stored(target.entry)]) == [self.target.entry]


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
    if not _is_python(target.file):
        return target
    with suppressed(ErrorCode.DOCUMENT, ErrorCode.AMBIGUOUS_TARGET):
        if not target.entry and (found := chosen_graph(target)).is_sure:
            target = target.with_entry(found.entry)
    if is_notebook(target.file):  # Each of its graphs is read from a text of its own.
        return target
    return replace(_as_listed(target), find_owners=identity.owners)


def chosen_graph(target: Target) -> FoundGraph:
    """The graph that a Python file stands for when no entry is named."""
    listed = list(dict.fromkeys(each.entry for each in listed_in_file(target)))
    if len(listed) > 1:
        raise ambiguous(target.file.name, listed, None)
    return FoundGraph(listed[0]) if listed else main_graph(target)


def graphs_beside(target: Target) -> list[Choice]:
    """The graphs of the folder that the target was found in, or else of its file."""
    if folder := target.found_in:
        with suppressed(ErrorCode.TARGET):
            return graphs_of(folder)
    return list(_in_file(target, "")) if _is_python(target.file) else []


def graphs_of(folder: Path) -> list[Choice]:
    """The drawn project, then the graphs that `langgraph.json` lists, then all the others.

    Chains are listed only where there is no graph.
    """
    named = [Choice(each.graph_id, each) for each in listed_graphs(folder / CONFIG_FILE)]
    if (folder / PROJECT_FILE).is_file():
        named.insert(0, Choice(PROJECT_FILE, find_target(folder / PROJECT_FILE)))
    others = list(_in_files(folder, lambda text: any(word in text for word in GRAPH_WORDS)))
    if not named and not others:
        others = list(
            _in_files(folder, lambda text: "langchain" in text and CHAIN_WORDS.search(text))
        )
    return [*named, *(x for x in others if not any(x.is_open(each.target) for each in named))]


def _in_files(folder: Path, may_hold_one: Callable[[str], object]) -> Iterator[Choice]:
    for file in _python_files(folder):
        data = read_if_present(file) or b""
        if b"lang" in data and may_hold_one(data.decode(errors="replace")):
            yield from _in_file(find_target(file), file.relative_to(folder).as_posix())


def _is_python(file: Path) -> bool:
    return file.suffix.lower() == ".py" or is_notebook(file)


def _in_file(target: Target, name: str) -> Iterator[Choice]:
    try:
        main, others = found_in(target)
    except StudioError:
        # It is offered all the same, and opening it says what is wrong.
        yield Choice(name or target.file.name, target)
        return
    for found in (*main, *(each for each in others if not each.is_part)):
        entry = found.entry
        yield Choice(f"{name}:{entry}" if name else entry, target.with_entry(entry), found in main)


def _in_folder(folder: Path, graph: str | None, config: Path | None = None) -> Target:
    if graph and Path(file := graph.partition(":")[0]).suffix and (folder / file).is_file():
        return find_target(folder / graph)
    if not graph and not config and (folder / PROJECT_FILE).is_file():
        return find_target(folder)
    if (folder / CONFIG_FILE).is_file():
        with suppressed(ErrorCode.AMBIGUOUS_TARGET):
            return find_target(folder / CONFIG_FILE, graph)
    found = graphs_of(folder)
    if graph:
        matching = [x for x in found if x.target.entry == graph]
        matching = matching or [x for x in found if x.is_main and x.target.file.stem == graph]
    else:
        matching = [x for x in found if x.is_main or (folder / CONFIG_FILE).is_file()]
    if len(matching) == 1:
        # Without a name, its file decides by the same rule, and knows when only a run can.
        return matching[0].target if graph else find_target(matching[0].target.file)
    if not found:
        raise StudioError(
            ErrorCode.TARGET,
            "{folder} holds no graph.toml, no langgraph.json and no Python file with a graph. "
            "Name a file and a graph, as in agent.py:graph.",
            folder=folder,
        )
    raise ambiguous(str(config or folder), [x.name for x in found], None if matching else graph)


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


def _python_files(folder: Path) -> list[Path]:
    names = list(islice(walk(folder), MAX_FILES + 1))
    if len(names) > MAX_FILES:
        raise StudioError(
            ErrorCode.TARGET,
            "{folder} holds over {limit} files. Name a folder inside it.",
            folder=folder,
            limit=f"{MAX_FILES:,}",
        )
    return [Path(name) for name in names if name.endswith(".py")]
