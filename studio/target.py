"""What the user named: a project, a Python file with a graph in it, or a `langgraph.json`."""

from __future__ import annotations

import contextlib
import json
import os
import re
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.core.text import Text, sentences
from studio.protocol.database import RUNS_FILE

PROJECT_FILE = "graph.toml"
CONFIG_FILE = "langgraph.json"
RUN_SUFFIX = ".sgrun"
NOTEBOOK_SUFFIX = ".ipynb"
DATA_FOLDER = ".sgstudio"


class Outline(NamedTuple):
    """Enough of a graph to know it again under another name."""

    nodes: frozenset[str] = frozenset()
    keys: frozenset[str] = frozenset()
    edges: frozenset[tuple[str, str]] = frozenset()


class Stored(NamedTuple):
    """What a thread, a version or some breakpoints tell of the graph that they were stored for."""

    entry: str
    outline: Outline = Outline()


@dataclass(frozen=True)
class Target:
    file: Path
    """The `graph.toml` or the Python file."""
    folder: Path
    """Where the code runs, and where its runs are kept."""
    entry: str = ""
    """The graph's name in the file, or an expression that makes it. Empty for the only one."""
    import_paths: tuple[Path, ...] = ()
    env_file: Path | None = None
    env: dict[str, str] = field(default_factory=dict, hash=False)
    project_paths: tuple[Path, ...] = ()
    """More folders to import from, such as the root of the project around a Python file. Its
    module is not named from these, because stored threads know their classes by that name."""
    project_env_file: Path | None = None
    """That project's `.env`. The one in `folder` overrides it."""
    config_file: Path | None = None
    """The `langgraph.json` that lists this graph, under the name `graph_id`."""
    graph_id: str = ""
    found_in: Path | None = field(default=None, compare=False)
    """The folder that the user named, whose other graphs are on offer."""
    find_owners: Callable[[Target, Sequence[Stored]], list[str]] | None = field(
        default=None, compare=False
    )
    """Reads the file to answer `owners`. Without it, entries are compared as they are spelt."""

    def with_entry(self, entry: str) -> Target:
        """The target of another graph of the same file."""
        listed = next((each for each in listed_in_file(self) if each.entry == entry), None)
        config, name = (listed.config_file, listed.graph_id) if listed else (None, "")
        return replace(self, entry=entry, config_file=config, graph_id=name)

    def owners(self, stored: Sequence[Stored]) -> list[str]:
        """The entry that each of these now belongs to. With no entry, the file has them all."""
        if self.entry and self.find_owners and stored:
            # A program's call is stored without its arguments, and the user writes them in.
            dots = re.sub(r"(?s)\(.+\)$", "(...)", self.entry)
            return [self.entry if x == dots else x for x in self.find_owners(self, stored)]
        return [self.entry and (each.entry or self.entry) for each in stored]

    @property
    def is_project(self) -> bool:
        return self.file.suffix.lower() == ".toml"

    @property
    def is_shared_run(self) -> bool:
        return self.file.suffix.lower() == RUN_SUFFIX

    @property
    def data_folder(self) -> Path:
        chosen = os.environ.get("SGSTUDIO_DATA")
        return Path(chosen).resolve() if chosen else self.folder / DATA_FOLDER


@dataclass(frozen=True)
class DataFolder(Target):
    """All the threads in a data folder, of any graph. Its `file` is that folder."""

    @classmethod
    def at(cls, path: Path) -> DataFolder:
        return cls(path, path.parent if path.name == DATA_FOLDER else path)

    @property
    def data_folder(self) -> Path:
        return self.file


def is_data_folder(path: Path) -> bool:
    """A folder that holds code as well, as with `SGSTUDIO_DATA=.`, stands for the code."""
    if path.name == DATA_FOLDER:
        return path.is_dir()
    code = (PROJECT_FILE, CONFIG_FILE, "*.py")
    if not (path / RUNS_FILE).is_file() or any(any(path.glob(name)) for name in code):
        return False
    # Someone else's database may have the same name, and must not get our tables.
    address = f"{(path / RUNS_FILE).resolve().as_uri()}?mode=ro"
    try:
        with contextlib.closing(sqlite3.connect(address, uri=True)) as db:
            return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = 'blobs'").fetchone())
    except sqlite3.Error:
        return True  # Opening it says what is wrong.


def find_target(text: str | Path, graph: str | None = None) -> Target:
    """Resolve a TARGET argument. `graph` picks one of several graphs. Runs no user code."""
    if is_url(text):  # A URL may hold a password, so the message does not repeat it.
        raise StudioError(ErrorCode.TARGET, "This needs a project or a Python file, not a URL.")
    named = (
        None
        if Path(text).exists()
        else re.fullmatch(r"(.+?\.(?:py|ipynb)):(.*)", str(text), re.DOTALL)
    )
    path = Path(named[1] if named else text).expanduser().resolve()
    if is_data_folder(path):
        return DataFolder.at(path)
    if path.is_dir():
        found = [path / name for name in (PROJECT_FILE, CONFIG_FILE) if (path / name).is_file()]
        if not found:
            raise StudioError(
                ErrorCode.TARGET,
                "{folder} holds neither graph.toml nor langgraph.json. "
                "Name a Python file, as in agent.py:graph.",
                folder=text,
            )
        path = found[0]
    if not path.is_file():
        raise StudioError(
            ErrorCode.TARGET,
            "There is no file or folder {path}.",
            path=named[1] if named else text,
        )
    if path.suffix.lower() in (".toml", RUN_SUFFIX):
        return Target(path, path.parent)
    if path.suffix.lower() == ".json":
        return _from_config(path, graph)
    if path.suffix.lower() in (".py", NOTEBOOK_SUFFIX):
        return _from_file(path, named[2].strip() if named else graph or "")
    raise StudioError(
        ErrorCode.TARGET,
        "{file} is not a graph.toml, a langgraph.json, a Python file or a notebook.",
        file=path.name,
    )


def listed_graphs(config_file: Path) -> list[Target]:
    """The graphs that a `langgraph.json` lists and that can be found."""
    found = []
    with suppressed(ErrorCode.TARGET):
        config = _read_config(config_file)
        for name in config["graphs"]:
            with suppressed(ErrorCode.TARGET):
                found.append(_listed(config_file.resolve(), config, name))
    return found


def listed_in_file(target: Target) -> list[Target]:
    """The graphs of the target's file that its project's `langgraph.json` lists."""
    root = _project_root(target.file)
    config_file = target.config_file or (root and root / CONFIG_FILE)
    return [x for x in listed_graphs(config_file) if x.file == target.file] if config_file else []


def ambiguous(place: str, graphs: list[str], wanted: str | None) -> StudioError:
    """The error for a place with several graphs, of which none or a wrong one was named."""
    if wanted is None:
        problem = Text("{place} has several graphs.", place=place)
    else:
        problem = Text("{place} has no graph called “{graph}”.", place=place, graph=wanted)
    remedy = Text("Choose one with --graph: {graphs}.", graphs=", ".join(graphs))
    return StudioError(ErrorCode.AMBIGUOUS_TARGET, sentences(problem, remedy), choices=graphs)


def is_python(file: Path) -> bool:
    return file.suffix.lower() == ".py" or is_notebook(file)


def is_notebook(file: str | Path) -> bool:
    return Path(file).suffix.lower() == NOTEBOOK_SUFFIX


def is_url(text: str | Path) -> bool:
    return bool(re.match(r"\s*[\w+]+://", str(text)))


def package_root(file: Path) -> Path:
    """The folder from which `file` is imported by its dotted name."""
    return next(folder for folder in file.parents if not (folder / "__init__.py").is_file())


def _project_folder(file: Path) -> Path:
    root = package_root(file)
    return root.parent if root.name == "src" else root


def _from_file(file: Path, entry: str) -> Target:
    target = Target(file, file.parent if is_notebook(file) else _project_folder(file), entry)
    if (root := _project_root(file)) is None:
        return target
    config: dict[str, Any] = {}
    with suppressed(ErrorCode.TARGET):  # The file was named, and runs without it.
        config = _read_config(root / CONFIG_FILE)
    env_file, env = _environment(root, config)
    target = replace(
        target,
        env=env,
        project_paths=_import_paths(root, _dependencies(config)),
        project_env_file=env_file or root / ".env",
    )
    listed = next((x for x in listed_in_file(target) if entry in ("", x.entry)), target)
    return replace(target, config_file=listed.config_file, graph_id=listed.graph_id)


def _project_root(file: Path) -> Path | None:
    """The nearest folder with a `langgraph.json` or a `pyproject.toml`, within one repository."""
    for folder in file.parents:
        if (folder / CONFIG_FILE).is_file() or (folder / "pyproject.toml").is_file():
            return folder
        if (folder / ".git").exists() or folder.parent in (Path.home(), Path(folder.anchor)):
            break
    return None


def _read_config(path: Path) -> dict[str, Any]:
    try:
        config = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise StudioError(
            ErrorCode.TARGET, "{file} cannot be read: {error}.", file=path.name, error=error
        ) from None
    graphs = config.get("graphs") if isinstance(config, dict) else None
    if not isinstance(graphs, dict) or not graphs:
        raise StudioError(
            ErrorCode.TARGET,
            '{file} lists no graphs. Add "graphs": {"name": "./file.py:graph"}.',
            file=path.name,
        )
    return dict(config)


def _from_config(path: Path, name: str | None) -> Target:
    config = _read_config(path)
    graphs = config["graphs"]
    if name is None and len(graphs) == 1:
        (name,) = graphs
    if name is None or name not in graphs:
        raise ambiguous(path.name, list(graphs), name)
    return _listed(path, config, name)


def _listed(path: Path, config: dict[str, Any], name: str) -> Target:
    graphs = config["graphs"]
    spec = graphs[name].get("path") if isinstance(graphs[name], dict) else graphs[name]
    if not isinstance(spec, str) or ":" not in spec:
        raise StudioError(
            ErrorCode.TARGET,
            'In {file}, graph “{graph}” must look like "./file.py:graph".',
            file=path.name,
            graph=name,
        )
    module, _, entry = spec.rpartition(":")
    dependencies = _dependencies(config)
    roots = _import_paths(path.parent, [item for item in dependencies if item.startswith(".")])
    stem = module.replace(".", "/")
    names = [module.replace("\\", "/"), f"{stem}.py", f"{stem}/__init__.py"]
    file = next((root / n for root in roots for n in names if (root / n).is_file()), None)
    if file is None:
        raise StudioError(
            ErrorCode.TARGET,
            "{file} names {module}, which is not in {folder}.",
            file=path.name,
            module=module,
            folder=path.parent,
        )
    env_file, env = _environment(path.parent, config)
    return Target(
        file.resolve(),
        path.parent,
        entry,
        roots,
        env_file,
        env,
        _import_paths(path.parent, dependencies),
        config_file=path,
        graph_id=name,
    )


def _environment(folder: Path, config: dict[str, Any]) -> tuple[Path | None, dict[str, str]]:
    """`env` is either a file or a table."""
    env = config.get("env")
    table = {key: str(value) for key, value in env.items()} if isinstance(env, dict) else {}
    return folder / env if isinstance(env, str) else None, table


def _dependencies(config: dict[str, Any]) -> list[str]:
    listed = config.get("dependencies")
    return list(map(str, listed)) if isinstance(listed, list) else []


def _import_paths(folder: Path, dependencies: list[str]) -> tuple[Path, ...]:
    local = [folder, *(folder / item for item in dependencies)]
    paths = (path.resolve() for root in local for path in (root, root / "src") if path.is_dir())
    return tuple(dict.fromkeys(paths))
