"""The files of a project's folder that go with an export."""

from __future__ import annotations

import ast
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path

from studio.compiler.blockers import used_graphs
from studio.compiler.module import Module
from studio.compiler.paths import Names, named_files
from studio.compiler.privacy import why_private
from studio.core.paths import HELPERS_MODULE
from studio.core.text import Text
from studio.model.analysis.trees import called, nodes_in
from studio.model.kinds import Kinds
from studio.model.kinds.part import Parts
from studio.model.names import unique_name
from studio.model.project import Project
from studio.model.syntax import parse_module

_HERE = re.compile(r"(?m)^(\w+) = Path\w*\(__file__\)\.parent$")
_BESIDE_A_DATABASE = re.compile(r"-(wal|shm|journal)$")


class Reached:
    """The files of a folder that some code imports or opens."""

    def __init__(self, folder: Path, roots: list[Path]) -> None:
        """`roots` are the folders in it that modules are imported from."""
        self.files: dict[str, bytes] = {}
        """Contents by path in `folder`."""
        self._notes: dict[str, None] = {}
        self._folder, self._roots = folder, roots
        self._unread: list[tuple[list[ast.AST], Path]] = []

    def follow_module(self, name: str) -> None:
        self._unread.append(([ast.Import([ast.alias(name)])], self._folder))
        self._follow_code()

    @property
    def notes(self) -> list[str]:
        """What is needed and stays behind."""
        return list(self._notes)

    def _follow_code(self) -> None:
        names, roots, unread = Names(), self._roots, self._unread
        while unread:
            for nodes, _ in unread:
                # All are read first, since a path's start may be set in another module.
                names.learn(nodes)
                self._take(path for root in roots for path in _modules(nodes, root))
            found = [p for nodes, at in unread for p in named_files(nodes, names, [*roots, at])]
            unread.clear()
            self._take(found)

    def _take(self, paths: Iterable[Path], suffixes: tuple[str, ...] = ()) -> None:
        for path in dict.fromkeys(paths):
            inside = path.relative_to(self._folder) if path.is_relative_to(self._folder) else Path()
            if path.exists() and ".." not in inside.parts and _is_hidden(inside):
                self._leave(inside.as_posix(), Text("it is hidden"))
            for file in _files_at(self._folder, path):
                if file.name.lower().endswith(suffixes or ""):
                    self._take_file(file, file.relative_to(self._folder).as_posix())

    def _take_file(self, file: Path, name: str) -> None:
        if name in self.files or name == "graph.toml" or _BESIDE_A_DATABASE.search(name):
            return
        data = _read(file)
        if why := why_private(name, data):
            self._leave(name, why)
            return
        self.files[name] = data
        if file.suffix == ".py":
            self._unread.append((_nodes(data), file.parent))

    def _leave(self, name: str, why: str) -> None:
        self._notes[Text("{file} is left out, as {reason}.", file=name, reason=why)] = None


class Needed(Reached):
    """The files that a project's forms name, and all that its code imports or opens."""

    def __init__(
        self,
        project: Project,
        kinds: Kinds,
        module: Module,
        folder: Path,
        moved: Mapping[str, str] | None = None,
    ) -> None:
        """`moved` has the outside folders to take along, each with its path in the export."""
        super().__init__(folder, [folder])
        self._unread.append((_own_nodes(module), folder))
        for path, suffixes in dict.fromkeys(_form_paths(project, kinds)):
            named = _named(folder, path)
            if moved and path in moved:
                self._take_along(named.resolve(), moved[path], suffixes)
                continue
            if _is_outside(named, folder):
                note = Text(
                    "{file} is outside the project, so it is not included.", file=named.resolve()
                )
                self._notes[note] = None
            self._take([named], suffixes)
        self._follow_code()

    def _take_along(self, outside: Path, place: str, suffixes: tuple[str, ...]) -> None:
        for file in _files_at(outside, outside):
            if file.name.lower().endswith(suffixes or ""):
                self._take_file(file, f"{place}/{file.relative_to(outside).as_posix()}")


def outside_documents(project: Project, kinds: Kinds, folder: Path) -> dict[str, str]:
    """The folders of documents outside the project, each with a free path for it inside."""
    places: dict[Path, str] = {}
    found: dict[str, str] = {}

    def is_taken(place: str) -> bool:
        return place in places.values() or (folder / place).exists()

    for path, suffixes in _form_paths(project, kinds):
        if suffixes and (named := _named(folder, path)).is_dir() and _is_outside(named, folder):
            wanted = f"documents/{named.resolve().name.lstrip('.') or 'all'}"
            found[path] = places.setdefault(named.resolve(), unique_name(wanted, is_taken, "-"))
    return found


def _named(folder: Path, path: str) -> Path:
    return folder / path.replace("\\", "/")


def _is_outside(path: Path, folder: Path) -> bool:
    return path.exists() and not path.resolve().is_relative_to(folder.resolve())


def imported(nodes: list[ast.AST]) -> set[str]:
    """The imported names. `from a import b` gives `a.b`, as `b` may be a module."""
    names = {name for _, name in named_modules(nodes)}
    for node in nodes:
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names.update(f"{node.module}.{alias.name}" for alias in node.names)
    return names


def named_modules(nodes: list[ast.AST]) -> Iterator[tuple[ast.expr, str]]:
    """The texts that are given to importlib, each with the module or package that it names."""
    for call in (node for node in nodes if isinstance(node, ast.Call) and node.args):
        is_files = called(call) == "files" and ast.unparse(call.func).endswith("resources.files")
        if is_files or called(call) == "import_module":
            match call.args[0]:
                case ast.Constant(str(name)):
                    pass
                case ast.JoinedStr([ast.Constant(str(start)), *_]) | ast.BinOp(
                    ast.Constant(str(start)), ast.Add()
                ):
                    name = start.rpartition(".")[0]
                case _:
                    continue
            if name.partition(".")[0].isidentifier():
                yield call.args[0], name


def _form_paths(project: Project, kinds: Kinds) -> Iterator[tuple[str, tuple[str, ...]]]:
    parts = Parts(project, kinds)
    for graph in used_graphs(project):
        for record in (*graph.nodes, *graph.routers):
            owner = parts.of(graph, record)
            for part in (owner, *owner.resources()):
                if kind := part.kind:
                    yield from ((path.name, kind.suffixes) for *_, path in part.references("path"))
                    yield from ((path, ()) for path in kind.files(part) if path)


def _read(file: Path) -> bytes:
    """A file's bytes. A SQLite database includes its log, which is merged in a copy."""
    log = file.with_name(f"{file.name}-wal")
    if not log.is_file():
        return file.read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copyfile(file, Path(folder, "copy"))
        shutil.copyfile(log, Path(folder, "copy-wal"))
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(copy)) as database:
            database.execute("PRAGMA wal_checkpoint")
        return copy.read_bytes()


def _own_nodes(module: Module) -> list[ast.AST]:
    """The module's syntax nodes, without the paths that forms put there."""
    nodes, here = nodes_in(parse_module(module.source)), _HERE.findall(module.helpers)
    joins = (n for n in nodes if isinstance(n, ast.BinOp) and getattr(n.left, "id", "") in here)
    written = {node for join in joins for node in (join, join.right)}
    return [node for node in nodes if node not in written]


def _nodes(source: bytes) -> list[ast.AST]:
    try:
        return nodes_in(parse_module(source))
    except (SyntaxError, ValueError):
        return []


def _modules(nodes: list[ast.AST], folder: Path) -> Iterator[Path]:
    for top in sorted({name.partition(".")[0] for name in imported(nodes)} - {HELPERS_MODULE}):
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
        if not _is_hidden(file.relative_to(folder))
    ]


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") or part == "__pycache__" for part in path.parts)
