"""The files of a package, in memory."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from studio.compiler import privacy
from studio.compiler.assembly import compile_project
from studio.compiler.export import formatted, reading_files
from studio.compiler.files import Needed, outside_documents
from studio.compiler.imports import is_standard
from studio.compiler.module import Section
from studio.compiler.package import server, splitting, texts
from studio.compiler.package.relocating import PackagedSource, decoded
from studio.compiler.package.requirements import Installed
from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model.kinds import Kinds, identifier
from studio.model.names import unique_name
from studio.model.project import Project

_FOLDERS = ("tests", "test", "build", "dist")
_INIT = """\
# First, since it may set up what the other modules need.
from {} import {}  # noqa: F401
"""


@dataclass(frozen=True)
class Extras:
    """What a package takes on request. The next export to its folder starts from the same."""

    server: bool = False
    documents: bool = False
    """Whether it takes the folders of documents that are outside the project."""


@dataclass
class Package:
    name: str
    extras: Extras
    files: dict[str, bytes] = field(default_factory=dict)
    """Contents by path from the package's top folder, with forward slashes."""
    notes: list[str] = field(default_factory=list)
    """What its owner has yet to see to."""

    def add(self, made: dict[str, str]) -> None:
        """Add the files that we wrote, with their Python formatted."""
        python = {path: text for path, text in made.items() if path.endswith(".py")}
        self.files |= {p: t.encode() for p, t in (made | formatted(python, self.name)).items()}


def build_package(
    project: Project, kinds: Kinds, folder: Path, extras: Extras, cases: Sequence[Any] = ()
) -> Package:
    """Build a package without running any of the project. Raises `StudioError`.

    `cases` are as in the lines of a file of cases.
    """
    with reading_files():
        return _build(project, kinds, folder, extras, cases)


def _build(
    project: Project, kinds: Kinds, folder: Path, extras: Extras, cases: Sequence[Any]
) -> Package:
    moved = outside_documents(project, kinds, folder) if extras.documents else {}
    module, installed = compile_project(project, kinds, moved=moved), Installed(folder)
    needed = Needed(project, kinds, module, folder, moved)
    files = needed.files
    own = _own_modules(files, installed)
    package = Package(_name(project, folder, installed, own), extras, notes=needed.notes)
    title = " ".join(project.name.split()) or package.name
    sections = splitting.split(module, title, package.name, splitting.module_names(own))
    ours = {section: PackagedSource(text, folder) for section, text in sections.items()}
    users = [source for section, source in ours.items() if section is not Section.SUPPORT]
    modules = _reached(users, files, own, folder)
    data = {name: content for name, content in files.items() if name not in modules}
    paths = unique_name("paths", own.__contains__, "_")
    package.files = {f"{package.name}/{name}": content for name, content in data.items()}
    for name, source in modules.items():
        text = source.relocated(package.name, own, paths if data else "")
        package.files[f"{package.name}/{name}"] = text.encode(decoded(files[name])[1])
    code = _code(package, ours, own, paths if data else "", files)

    sources = [*users, *modules.values(), *scripts(data, folder)]
    imports = _ready_made(ours[Section.SUPPORT], files).union(*(s.imported for s in sources))
    provided = providers(imports, {*own, package.name}, installed)
    tops = {name.partition(".")[0] for name, found in provided.items() if not found}
    unknown = sorted(tops - {Path(name).stem for name in files if name.endswith(".py")})
    package.notes += map(unknown_import, unknown)

    env = privacy.env_values(folder)
    facts = texts.Facts(
        name=package.name,
        title=title,
        description=" ".join(str(project.root.options.get("description", "")).split()),
        requirements=installed.requirements({*filter(None, provided.values()), *module.packages}),
        unknown=unknown,
        extras=server.EXTRAS if extras.server else {},
        secrets=module.secrets,
        variables=sorted(env.keys() | variables(sources)),
        nodes=[node.name for node in project.root.nodes],
        example=_example(project),
        services=list(filter(_is_host, module.reaches)),
        cases=cases,
    )
    package.add(code | texts.files(facts) | (server.files(package.name) if extras.server else {}))
    privacy.refuse_secrets(package.files, module.secrets, env)
    return package


def unknown_import(name: str) -> Text:
    return Text("Add the package that provides “{name}” to pyproject.toml.", name=name)


def _ready_made(support: PackagedSource, files: dict[str, bytes]) -> set[str]:
    """What the kinds' own code imports. The folder reader needs pypdf only on meeting a PDF."""
    has_pdf = any(name.lower().endswith(".pdf") for name in files)
    return support.imported if has_pdf else support.imported - {"pypdf"}


def providers(imports: set[str], own: set[str], installed: Installed) -> dict[str, str | None]:
    outer = (name for name in imports if not is_standard(name) and name.split(".")[0] not in own)
    return {name: installed.provider(name) for name in outer}


def _own_modules(files: dict[str, bytes], installed: Installed) -> set[str]:
    """The project's modules. A folder with no `__init__.py` yields to an installed module."""
    tops = {name.partition("/")[0].removesuffix(".py") for name in files if name.endswith(".py")}
    return {
        top
        for top in tops
        if f"{top}.py" in files or f"{top}/__init__.py" in files or not installed.has_module(top)
    }


def scripts(files: dict[str, bytes], folder: Path) -> Iterator[PackagedSource]:
    """The Python files that nothing imports. They may be documents, so invalid ones pass."""
    for name in (name for name in files if name.endswith(".py")):
        with suppress(StudioError):
            yield _source(folder, name, files[name])


def _source(folder: Path, name: str, data: bytes) -> PackagedSource:
    try:
        return PackagedSource(decoded(data)[0], folder)
    except (SyntaxError, ValueError) as error:
        raise StudioError(
            ErrorCode.EXPORT,
            "{folder} is not valid Python: {error}.",
            folder=folder / name,
            error=error,
        ) from None


def _code(
    package: Package,
    ours: dict[Section, PackagedSource],
    own: set[str],
    paths: str,
    files: Iterable[str],
) -> dict[str, str]:
    """The package's own modules, by path."""
    name, names = package.name, splitting.module_names(own)
    code = {
        names[section]: source.relocated(name, own, "" if section is Section.SUPPORT else paths)
        for section, source in ours.items()
    }
    written = (*map(str.encode, code.values()), *package.files.values())
    if any(f"{name}.{paths} import located".encode() in data for data in written):
        tops = sorted({file.partition("/")[0] for file in files})
        code[paths] = texts.template("paths.py").replace("= []", f"= {tops!r}", 1)
    code["__init__"] = _INIT.format(name, names[Section.SHARED]) if Section.SHARED in ours else ""
    for taken in own & {*code, *["server"] * package.extras.server}:
        raise StudioError(
            ErrorCode.EXPORT,
            "The package needs the name {taken}.py itself. Rename the project's.",
            taken=taken,
        )
    return {f"{name}/{module}.py": text for module, text in code.items()}


def _reached(
    users: list[PackagedSource], files: dict[str, bytes], own: set[str], folder: Path
) -> dict[str, PackagedSource]:
    """The modules that the graph imports. Others are scripts, which find their own neighbours."""
    unread: dict[str, list[str]] = defaultdict(list)
    for name in (name for name in files if name.endswith(".py")):
        unread[name.partition("/")[0].removesuffix(".py")].append(name)
    tops = [name.partition(".")[0] for source in users for name in source.imported]
    reached: dict[str, PackagedSource] = {}
    for top in filter(own.__contains__, tops):
        for name in unread.pop(top, ()):
            reached[name] = _source(folder, name, files[name])
            tops += (found.partition(".")[0] for found in reached[name].imported)
    return reached


def _name(project: Project, folder: Path, installed: Installed, own: set[str]) -> str:
    """A package must not hide one that it imports."""
    name = plain_name(project.name, folder.name)
    return (
        f"{name}_agent" if name in own or name in _FOLDERS or installed.has_module(name) else name
    )


def plain_name(*titles: str) -> str:
    """The first title that has letters, in ASCII, as a distribution's name must be."""
    parted = (unicodedata.normalize("NFKD", text) for text in (*titles, "agent"))
    letters = (title.encode("ascii", "ignore").decode() for title in parted)
    return identifier(next(text for text in letters if re.search("[A-Za-z]", text)), "agent")


def variables(sources: list[PackagedSource]) -> set[str]:
    reading = re.compile(r"""(?:environ(?:\.get\(|\[)|getenv\()\s*["'](\w+)["']""")
    return {name for source in sources for name in reading.findall(source.text)}


def _example(project: Project) -> object:
    text = project.root.options.get("example_input")
    try:
        return json.loads(text) if isinstance(text, str) and text.strip() else None
    except ValueError as error:
        raise StudioError(
            ErrorCode.EXPORT, "The project's example_input is not valid JSON: {error}.", error=error
        ) from None


def _is_host(reach: str) -> bool:
    """A script of the project's own is all that a smoke test may start."""
    return not re.fullmatch(r"python3? [\w./-]+\.py", reach)
