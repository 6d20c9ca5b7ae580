"""Reads Python files for their graphs, and chooses among them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError, suppressed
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
    is_notebook,
    is_python,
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


def chosen_graph(target: Target) -> FoundGraph:
    """The graph that a Python file stands for when no entry is named."""
    listed = list(dict.fromkeys(each.entry for each in listed_in_file(target)))
    if len(listed) > 1:
        raise ambiguous(target.file.name, listed, None)
    return FoundGraph(listed[0]) if listed else main_graph(target)


def chosen_in(folder: Path, graph: str | None, config: Path | None) -> Target:
    """The graph that a folder stands for, when only its code can tell."""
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


def graphs_beside(target: Target) -> list[Choice]:
    """The graphs of the folder that the target was found in, or else of its file."""
    if folder := target.found_in:
        with suppressed(ErrorCode.TARGET):
            return graphs_of(folder)
    return list(_in_file(target, "")) if is_python(target.file) else []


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
