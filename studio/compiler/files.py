"""The files of a project's folder that go with an export."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from studio.compiler.blockers import used_graphs
from studio.compiler.module import Module, Section
from studio.compiler.paths import Names, named_files
from studio.model.kinds import Control, Kinds
from studio.model.kinds.part import Parts
from studio.model.kinds.trees import nodes_in
from studio.model.project import Project
from studio.model.syntax import parse_module

PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY-----(\s|\\n)+[\w+/]{20}")
_SECRET_FILE = re.compile(
    r"(credentials?|secrets?|token|client_secret.*)\.(json|toml|ya?ml|txt|ini)|.*\.(env|key|p12|pfx)",
    re.IGNORECASE,
)


def form_paths(project: Project, kinds: Kinds, folder: Path) -> list[Path]:
    named: list[str] = []
    parts = Parts(project, kinds)
    for graph in used_graphs(project):
        for record in (*graph.nodes, *graph.routers):
            owner = parts.of(graph, record)
            for part in (owner, *owner.resources()):
                named += (holder[field.key] for holder, field in part.filled(Control.PATH))
                named += part.kind.files(part) if part.kind else ()
    return [folder / path.replace("\\", "/") for path in dict.fromkeys(named) if path]


def needed_files(module: Module, named: list[Path], folder: Path) -> dict[str, bytes]:
    """Those at the `named` paths, and all that the code imports or opens, by path in `folder`."""
    files: dict[str, bytes] = {}
    names, unread = Names(), [(nodes_in(parse_module(_without_support(module))), folder)]

    def take(paths: Iterable[Path]) -> None:
        for file in (file for path in dict.fromkeys(paths) for file in _files_at(folder, path)):
            name = file.relative_to(folder).as_posix()
            if name not in files and name != "graph.toml":
                files[name] = file.read_bytes()
                if file.suffix == ".py":
                    unread.append((_nodes(files[name]), file.parent))

    take(named)
    while unread:
        for nodes, _ in unread:  # all first, since a path's start may be set in another module
            names.learn(nodes)
            take(_modules(nodes, folder))
        found = [path for nodes, at in unread for path in named_files(nodes, names, [folder, at])]
        unread.clear()
        take(found)
    return files


def why_private(name: str, data: bytes) -> str:
    """Why a file of the project's stays behind; empty if it may go."""
    if data.startswith(b"SQLite format 3\0") and b"parent_checkpoint_id" in data:
        return "it holds the checkpoints of runs"
    if name.endswith(".py"):
        return ""
    if _SECRET_FILE.fullmatch(name.rpartition("/")[2]) or PRIVATE_KEY.search(data):
        return "it looks like a secret"
    return ""


def imported(nodes: list[ast.AST]) -> set[str]:
    """Dotted names; `from a import b` gives `a.b`, as `b` may be a module."""
    names: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.update(f"{node.module}.{alias.name}" for alias in node.names)
    return names


def _without_support(module: Module) -> str:
    lines = module.source.split("\n")
    for span in (span for section, span in module.pieces if section is Section.SUPPORT):
        lines[span.start : span.stop] = [""] * len(span)
    return "\n".join(lines)


def _nodes(source: bytes) -> list[ast.AST]:
    try:
        return nodes_in(parse_module(source))
    except (SyntaxError, ValueError):
        return []


def _modules(nodes: list[ast.AST], folder: Path) -> Iterator[Path]:
    for top in sorted({name.partition(".")[0] for name in imported(nodes)}):
        for path in (folder / f"{top}.py", folder / top):
            if any(file.suffix == ".py" for file in _files_at(folder, path)):
                yield path


def _files_at(folder: Path, path: Path) -> list[Path]:
    """The files at `path`, if it is inside the project, without hidden ones such as `.env`."""
    if not path.is_relative_to(folder) or ".." in path.relative_to(folder).parts:
        return []
    return [
        file
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file.is_file()
        if not any(p.startswith(".") or p == "__pycache__" for p in file.relative_to(folder).parts)
    ]
