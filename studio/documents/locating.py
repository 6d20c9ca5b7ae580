"""Finds the graphs in a folder that has neither a project file nor a `langgraph.json`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError
from studio.documents.files import read_if_present
from studio.source.files import walk
from studio.source.reader.discovery import GRAPH_WORDS
from studio.source.reader.reading import graphs_in
from studio.target import CONFIG_FILE, PROJECT_FILE, Target, ambiguous, find_target

MAX_FILES = 20_000


def locate(text: str | Path, graph: str | None = None) -> Target:
    """Like `find_target`. The choices of an ambiguous target are values for `graph`."""
    folder = Path(text).expanduser()
    if not folder.is_dir() or any(
        (folder / name).is_file() for name in (PROJECT_FILE, CONFIG_FILE)
    ):
        return find_target(text, graph)
    if graph and (folder / graph.partition(":")[0]).is_file():
        return find_target(folder / graph)
    found = list(_graphs_in(folder))
    matching = [choice for choice in found if not graph or choice.endswith(f":{graph}")]
    if len(matching) == 1:
        return find_target(folder / matching[0])
    if not found:
        raise StudioError(
            ErrorCode.TARGET,
            "{folder} holds no graph.toml, no langgraph.json and no Python file with a graph. "
            "Name a file and a graph, as in agent.py:graph.",
            folder=text,
        )
    raise ambiguous(str(text), found, None if matching else graph)


def _graphs_in(folder: Path) -> Iterator[str]:
    for file in _python_files(folder):
        data = read_if_present(file) or b""
        if b"lang" in data and any(word.encode() in data for word in GRAPH_WORDS):
            try:
                main, _ = graphs_in(find_target(file))
            except StudioError:
                main = [""]  # It is offered all the same, and opening it says what is wrong.
            name = file.relative_to(folder).as_posix()
            yield from (f"{name}:{entry}" if entry else name for entry in main)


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
