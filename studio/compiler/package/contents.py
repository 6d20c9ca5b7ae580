"""The files of a package, in memory."""

from __future__ import annotations

import ast
import json
import re
import unicodedata
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

from studio.compiler import export
from studio.compiler.assembly import compile_project
from studio.compiler.export import ExportError
from studio.compiler.imports import is_standard
from studio.compiler.module import Module
from studio.compiler.package import privacy, rehoming, texts
from studio.compiler.package.requirements import Installed
from studio.model.kinds import Kinds, identifier
from studio.model.project import Project
from studio.model.syntax import parse_module

_SERVER = ["fastapi>=0.120,<1", "uvicorn>=0.30,<1"]
_POSTGRES = ["langgraph-checkpoint-postgres>=3,<4", "psycopg[binary,pool]>=3.2,<4"]
_FOLDERS = ("tests", "test", "build", "dist")


@dataclass
class Package:
    name: str
    has_server: bool
    files: dict[str, bytes] = field(default_factory=dict)
    """By path from the package's top folder, with forward slashes."""
    notes: list[str] = field(default_factory=list)
    """What its owner has yet to see to."""

    def add(self, path: str, text: str) -> None:
        self.files[path] = text.encode()


def build_package(project: Project, kinds: Kinds, folder: Path, server: bool = False) -> Package:
    """Runs none of the project. Raises `CompileError` or `ExportError`."""
    try:
        return _build(project, kinds, folder, server)
    except OSError as error:
        raise ExportError(f"{error.filename} cannot be read: {error.strerror}.") from None


def _build(project: Project, kinds: Kinds, folder: Path, server: bool) -> Package:
    module, installed = compile_project(project, kinds), Installed(folder)
    tree = parse_module(module.source)
    files, trees = _own_files(export.needed_files(project, kinds, folder), tree, folder)
    own = {name.partition("/")[0].removesuffix(".py") for name in trees}
    package = Package(_name(project, folder, installed, own), server)
    for taken in own & {"graph", "__init__", *["server"] * server}:
        raise ExportError(f"The package needs the name {taken}.py itself. Rename the project's.")
    _add_own(package, files, _reached(rehoming.imported(tree), trees), own, folder)
    source = rehoming.rehome(module.source, package.name, own, folder, 0)
    package.add(f"{package.name}/graph.py", export.formatted(source, package.name))
    package.add(f"{package.name}/__init__.py", "")

    needed, unknown = _needs(module, trees, files, own, installed)
    package.notes += (f"Add the package that provides “{m}” to pyproject.toml." for m in unknown)
    for data in dict.fromkeys(path.resolve() for path in export.form_paths(project, kinds, folder)):
        if data.exists() and not data.is_relative_to(folder.resolve()):
            package.notes.append(f"{data} is outside the project, so it is not included.")

    env = privacy.env_values(folder)
    facts = texts.Facts(
        name=package.name,
        title=" ".join((project.name or package.name).split()),
        description=" ".join(str(project.root.options.get("description", "")).split()),
        requirements=installed.requirements(needed),
        unknown=unknown,
        extras={"server": _SERVER, "postgres": _POSTGRES} if server else {},
        secrets=module.secrets,
        variables=sorted(env.keys() | _variables([tree, *trees.values()])),
        nodes=[node.name for node in project.root.nodes],
        example=_example(project),
        is_offline=not module.secrets and not any(map(_is_host, module.reaches)),
    )
    for path, text in texts.files(facts).items():
        package.add(path, export.formatted(text, package.name) if path.endswith(".py") else text)
    if server:
        template = resources.files(__package__) / "templates" / "server.py"
        text = template.read_text("utf-8").replace("your_package", package.name)
        package.add(f"{package.name}/server.py", export.formatted(text, package.name))
    privacy.refuse_secrets(package.files, module.secrets, env)
    return package


def _needs(
    module: Module,
    trees: dict[str, ast.Module],
    files: dict[str, bytes],
    own: set[str],
    installed: Installed,
) -> tuple[set[str], list[str]]:
    """The distributions that the code uses, and the imported modules that none provides."""
    imports = rehoming.imported(parse_module(module.source))
    lines = zip(module.source.split("\n"), module.origins, strict=False)
    typed = "".join(line for line, origin in lines if origin and origin.field)
    if "pypdf" not in typed and not any(name.lower().endswith(".pdf") for name in files):
        # The folder reader imports it only on meeting a PDF.
        imports = {name for name in imports if not name.startswith("pypdf")}
    imports = imports.union(*map(rehoming.imported, trees.values()))
    outer = {name for name in imports if not is_standard(name) and name.split(".")[0] not in own}
    providers = {name: installed.provider(name) for name in outer}
    unknown = sorted({name.partition(".")[0] for name, found in providers.items() if not found})
    return {*filter(None, providers.values()), *module.packages}, unknown


def _own_files(
    needed: list[Path], graph: ast.Module, folder: Path
) -> tuple[dict[str, bytes], dict[str, ast.Module]]:
    """With the files that the code names in its texts, and the trees of those that are Python."""
    files: dict[str, bytes] = {}
    trees: dict[str, ast.Module] = {}
    queue = [*needed, *rehoming.named_paths(graph, folder, folder)]
    for path in queue:
        for file in export.files_at(folder, path):
            name = file.relative_to(folder).as_posix()
            if name in files or name == "graph.toml":
                continue
            files[name] = file.read_bytes()
            if file.suffix == ".py":
                try:
                    trees[name] = parse_module(files[name])
                except (SyntaxError, ValueError) as error:
                    raise ExportError(f"{file} is not valid Python: {error}.") from None
                queue += rehoming.named_paths(trees[name], folder, file.parent)
    return files, trees


def _reached(imports: set[str], trees: dict[str, ast.Module]) -> set[str]:
    """The modules that the graph imports. Others are scripts, which find their own neighbours."""
    tops = [name.partition(".")[0] for name in imports]
    reached: set[str] = set()
    for top in tops:
        for name in trees.keys() - reached:
            if name == f"{top}.py" or name.startswith(f"{top}/"):
                reached.add(name)
                tops += (found.partition(".")[0] for found in rehoming.imported(trees[name]))
    return reached


def _add_own(
    package: Package, files: dict[str, bytes], modules: set[str], own: set[str], folder: Path
) -> None:
    for name, data in files.items():
        if why := privacy.why_private(name, data):
            package.notes.append(f"{name} is left out, as {why}.")
            continue
        if name in modules:
            source, encoding = rehoming.decoded(data)
            data = rehoming.rehome(source, package.name, own, folder, name.count("/")).encode(
                encoding
            )
        package.files[f"{package.name}/{name}"] = data


def _name(project: Project, folder: Path, installed: Installed, own: set[str]) -> str:
    """A distribution's name is ASCII, and a package must not hide one that it imports."""
    titles = (unicodedata.normalize("NFKD", text) for text in (project.name, folder.name, "agent"))
    letters = (title.encode("ascii", "ignore").decode() for title in titles)
    name = identifier(next(text for text in letters if re.search("[A-Za-z]", text)), "agent")
    return (
        f"{name}_agent" if name in own or name in _FOLDERS or installed.has_module(name) else name
    )


def _variables(trees: list[ast.Module]) -> set[str]:
    reading = re.compile(r"""(?:environ(?:\.get\(|\[)|getenv\()'(\w+)'""")
    return {name for tree in trees for name in reading.findall(ast.unparse(tree))}


def _example(project: Project) -> object:
    text = project.root.options.get("example_input")
    try:
        return json.loads(text) if isinstance(text, str) and text.strip() else None
    except ValueError as error:
        raise ExportError(f"The project's example_input is not valid JSON: {error}.") from None


def _is_host(reach: str) -> bool:
    """A script of the project's own is all that a smoke test may start."""
    return not re.fullmatch(r"python3? [\w./-]+\.py", reach)
