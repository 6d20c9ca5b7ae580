"""What the user named: a project, a Python file with a graph in it, or a `langgraph.json`."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from studio.core.errors import ErrorCode, StudioError

PROJECT_FILE = "graph.toml"
CONFIG_FILE = "langgraph.json"
RUN_SUFFIX = ".sgrun"
NO_CODE = "A saved run holds no code, so it can only be looked at. Open its project to run it."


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

    @property
    def is_project(self) -> bool:
        return self.file.suffix.lower() == ".toml"

    @property
    def is_shared_run(self) -> bool:
        return self.file.suffix.lower() == RUN_SUFFIX

    @property
    def data_folder(self) -> Path:
        chosen = os.environ.get("SGSTUDIO_DATA")
        return Path(chosen).resolve() if chosen else self.folder / ".sgstudio"


def find_target(text: str | Path, graph: str | None = None) -> Target:
    """Resolve a TARGET argument. `graph` picks one of several graphs. Runs no user code."""
    if is_url(text):  # and a URL may hold a password, so it is not repeated
        raise StudioError(ErrorCode.TARGET, "This needs a project or a Python file, not a URL.")
    named = None if Path(text).exists() else re.fullmatch(r"(.+?\.py):(.*)", str(text), re.DOTALL)
    path = Path(named[1] if named else text).expanduser().resolve()
    if path.is_dir():
        found = [path / name for name in (PROJECT_FILE, CONFIG_FILE) if (path / name).is_file()]
        if not found:
            raise StudioError(
                ErrorCode.TARGET,
                "{text} holds neither {project_file} nor {config_file}. "
                "Name a Python file, as in agent.py:graph.",
                text=text,
                project_file=PROJECT_FILE,
                config_file=CONFIG_FILE,
            )
        path = found[0]
    if not path.is_file():
        raise StudioError(
            ErrorCode.TARGET,
            "There is no file or folder {named}.",
            named=named[1] if named else text,
        )
    if path.suffix.lower() in (".toml", RUN_SUFFIX):
        return Target(path, path.parent)
    if path.suffix.lower() == ".json":
        return _from_config(path, graph)
    if path.suffix.lower() == ".py":
        return Target(path, _project_folder(path), named[2].strip() if named else graph or "")
    raise StudioError(
        ErrorCode.TARGET,
        "{path} is not a {project_file}, a {config_file} or a Python file.",
        path=path.name,
        project_file=PROJECT_FILE,
        config_file=CONFIG_FILE,
    )


def is_url(text: str | Path) -> bool:
    return bool(re.match(r"\s*[\w+]+://", str(text)))


def package_root(file: Path) -> Path:
    """The folder from which `file` is imported by its dotted name."""
    return next(folder for folder in file.parents if not (folder / "__init__.py").is_file())


def _project_folder(file: Path) -> Path:
    root = package_root(file)
    return root.parent if root.name == "src" else root


def _from_config(path: Path, name: str | None) -> Target:
    try:
        config = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise StudioError(
            ErrorCode.TARGET, "{path} cannot be read: {error}.", path=path.name, error=error
        ) from None
    graphs = config.get("graphs") if isinstance(config, dict) else None
    if not isinstance(graphs, dict) or not graphs:
        raise StudioError(
            ErrorCode.TARGET,
            '{path} lists no graphs. Add "graphs": {"name": "./file.py:graph"}.',
            path=path.name,
        )
    if name is None and len(graphs) == 1:
        (name,) = graphs
    if name not in graphs:
        problem = "has several graphs" if name is None else f"has no graph called “{name}”"
        message = f"{path.name} {problem}. Choose one with --graph: {', '.join(graphs)}."
        raise StudioError(ErrorCode.AMBIGUOUS_TARGET, message, choices=list(graphs))
    spec = graphs[name].get("path") if isinstance(graphs[name], dict) else graphs[name]
    if not isinstance(spec, str) or ":" not in spec:
        raise StudioError(
            ErrorCode.TARGET,
            'In {path}, graph “{name}” must look like "./file.py:graph".',
            path=path.name,
            name=name,
        )
    module, _, entry = spec.rpartition(":")
    roots = _import_paths(path.parent, config.get("dependencies"))
    stem = module.replace(".", "/")
    names = [module.replace("\\", "/"), f"{stem}.py", f"{stem}/__init__.py"]
    file = next((root / n for root in roots for n in names if (root / n).is_file()), None)
    if file is None:
        raise StudioError(
            ErrorCode.TARGET,
            "{path} names {module}, which is not in {parent}.",
            path=path.name,
            module=module,
            parent=path.parent,
        )
    env = config.get("env")
    return Target(
        file.resolve(),
        path.parent,
        entry,
        roots,
        env_file=path.parent / env if isinstance(env, str) else None,
        env={key: str(value) for key, value in env.items()} if isinstance(env, dict) else {},
    )


def _import_paths(folder: Path, dependencies: Any) -> tuple[Path, ...]:
    listed = dependencies if isinstance(dependencies, list) else []
    local = [folder, *(folder / item for item in listed if str(item).startswith("."))]
    paths = (path.resolve() for root in local for path in (root, root / "src") if path.is_dir())
    return tuple(dict.fromkeys(paths))
