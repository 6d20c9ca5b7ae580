"""The generated module as a file of its own."""

from __future__ import annotations

import ast
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from studio.compiler.assembly import compile_project
from studio.compiler.blockers import used_graphs
from studio.model.kinds import Control, Kinds
from studio.model.kinds.part import Parts
from studio.model.kinds.trees import nodes_in
from studio.model.project import Project
from studio.model.syntax import parse_module


class ExportError(Exception):
    """Nothing, or not everything, was written. The message is for the user."""


def export_source(project: Project, kinds: Kinds) -> str:
    """The source that runs, with its imports sorted and its layout formatted."""
    return formatted({"graph.py": compile_project(project, kinds).source})["graph.py"]


def formatted(sources: Mapping[str, str], package: str = "") -> dict[str, str]:
    """By file name. `package` is the one that the code lies in, whose imports go last."""
    own = ["--config", f'lint.isort.known-first-party = ["{package}"]'] if package else []
    with tempfile.TemporaryDirectory() as folder:
        # Numbered, since ruff would take a module of the same name for a first-party one.
        files = {name: Path(folder, f"{number}.py") for number, name in enumerate(sources)}
        for name, file in files.items():
            file.write_bytes(sources[name].encode())
        names = [file.name for file in files.values()]
        _ruff(["check", "--select=I,UP034", "--fix-only", *own, *names], folder)
        _ruff(["format", *names], folder)
        return {name: file.read_bytes().decode() for name, file in files.items()}


def export_project(project: Project, kinds: Kinds, folder: Path, file: Path) -> Path:
    """Write the module to `file`, beside the files of `folder` that it needs.

    Returns the module's path. A needed file that is already there and differs is not replaced.
    """
    source = export_source(project, kinds)
    needed = needed_files(folder, form_paths(project, kinds, folder), source)
    if file.resolve() in (path.resolve() for path in needed):
        raise ExportError(f"{file.name} is one of the project's own files. Choose another name.")
    copies = {file.parent / path.relative_to(folder): path for path in needed}
    try:
        for copy, original in copies.items():
            if copy.exists() and copy.read_bytes() != original.read_bytes():
                raise ExportError(
                    f"{copy} differs from the project's {original.name}. "
                    "Remove it, or export to another folder."
                )
        for copy in (file, *copies):
            copy.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source, encoding="utf-8", newline="\n")
        for copy in (copy for copy in copies if not copy.exists()):
            shutil.copy(copies[copy], copy)
    except OSError as error:
        raise ExportError(f"{error.filename} cannot be written: {error.strerror}.") from None
    return file


def form_paths(project: Project, kinds: Kinds, folder: Path) -> list[Path]:
    named: list[Path] = []
    parts = Parts(project, kinds)
    for graph in used_graphs(project):
        for record in (*graph.nodes, *graph.routers):
            owner = parts.of(graph, record)
            for part in (owner, *owner.resources()):
                paths = [h[f.key] for h, f in part.filled(Control.PATH)]
                paths += part.kind.files(part) if part.kind else ()
                named += (folder / path.replace("\\", "/") for path in paths if path)
    return list(dict.fromkeys(named))


def needed_files(folder: Path, named: list[Path], code: str) -> list[Path]:
    """The files at the paths that forms name, and the project's modules that `code` imports."""
    files = {file: None for path in named for file in files_at(folder, path)}
    sources = [code.encode()]
    sources += (file.read_bytes() for file in files if file.suffix == ".py")
    for source in sources:
        for module in _imported(source):
            for path in (folder / f"{module}.py", folder / module):
                new = [file for file in files_at(folder, path) if file not in files]
                if any(file.suffix == ".py" for file in new):
                    files.update(dict.fromkeys(new))
                    sources += (file.read_bytes() for file in new if file.suffix == ".py")
    return list(files)


def files_at(folder: Path, path: Path) -> list[Path]:
    """The files at `path`, if it is inside the project, without hidden ones such as `.env`."""
    if not path.is_relative_to(folder) or ".." in path.relative_to(folder).parts:
        return []
    return [
        file
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file.is_file()
        if not any(p.startswith(".") or p == "__pycache__" for p in file.relative_to(folder).parts)
    ]


def _imported(source: bytes) -> set[str]:
    try:
        nodes = nodes_in(parse_module(source), skip=(ast.expr,))
    except (SyntaxError, ValueError):
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [n.module or "" for n in nodes if isinstance(n, ast.ImportFrom) and not n.level]
    return {name.partition(".")[0] for name in names}


def _ruff(arguments: list[str], folder: str) -> None:
    from ruff import find_ruff_bin  # type: ignore[import-untyped]

    command = [find_ruff_bin(), *arguments, "--isolated", "--no-cache", "--quiet"]
    done = subprocess.run(command, capture_output=True, cwd=folder, check=False)
    if done.returncode:
        raise ExportError(f"ruff could not format the code: {done.stderr.decode().strip()}")
