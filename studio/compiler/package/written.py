"""A hand-written graph as a package: its files unchanged, and the HTTP server beside them."""

from __future__ import annotations

import ast
import builtins
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from studio.compiler import privacy
from studio.compiler.export import reading_files
from studio.compiler.files import Reached
from studio.compiler.package import contents, server, texts
from studio.compiler.package.contents import Extras, Package
from studio.compiler.package.declared import declared_requirements, is_requirement
from studio.compiler.package.relocating import PackagedSource
from studio.compiler.package.requirements import Installed, distribution_of
from studio.core.errors import ErrorCode, StudioError
from studio.core.syntax import is_main_guard
from studio.core.text import Text
from studio.model.analysis.trees import nodes_in
from studio.model.chains import is_chain
from studio.model.graph import Graph
from studio.model.syntax import parse_expression, parse_module
from studio.target import Target, is_notebook

_RUNS = ("invoke", "ainvoke", "stream", "astream", "astream_events", "batch", "abatch")
_NOT_FOLLOWED = ("store", "auth", "http", "checkpointer", "dockerfile_lines")
_MODEL_NAME = re.compile(r"""["'](\w+)[:/][\w.:-]+["']""")
"""LangChain imports a vendor's package for a name such as "openai:gpt-5"."""


def build_service(
    target: Target, graph: Graph, module: str, import_paths: Sequence[str]
) -> Package:
    """Build it without running anything. `module` is the file's name on `import_paths`."""
    _refuse_unservable(target, graph, module)
    with reading_files():
        return _build(target, module, list(map(Path, import_paths)))


def _build(target: Target, module: str, roots: list[Path]) -> Package:
    top = Path(os.path.commonpath(roots))
    reached = Reached(top, roots)
    reached.follow_module(module)
    config = json.loads(target.config_file.read_bytes()) if target.config_file else {}
    installed = Installed(target.folder)
    title = target.graph_id or target.file.stem
    package = Package(f"{contents.plain_name(title)}_service", Extras(server=True))
    package.notes = [*reached.notes, *_unfollowed(config, target)]
    package.files = {f"{package.name}/project/{n}": data for n, data in reached.files.items()}
    folder = target.folder.relative_to(top)
    if not any(Path(name).is_relative_to(folder) for name in reached.files):
        package.files[Path(package.name, "project", folder, ".keep").as_posix()] = b""

    sources = list(contents.scripts(reached.files, top))
    declared = declared_requirements(roots, package.notes)
    listed = (str(each) for each in config.get("dependencies") or ())
    declared += (x for x in listed if is_requirement(x) and not (target.folder / x).is_dir())
    own = {Path(part).stem for name in reached.files for part in name.split("/")}
    found, unknown = _imported(sources, own, installed)
    named = set(map(distribution_of, declared))
    if declared:  # What is not installed here is taken to be among them.
        unknown = []
    package.notes += map(contents.unknown_import, unknown)
    env_files = [target.folder / ".env", target.env_file, target.project_env_file]
    env = target.env | {k: v for f in env_files if f for k, v in privacy.env_file(f).items()}
    facts = texts.Facts(
        name=package.name,
        title=title,
        requirements=[*dict.fromkeys(declared), *installed.requirements(found - named)],
        unknown=unknown,
        extras=server.EXTRAS,
        variables=sorted(env.keys() | contents.variables(sources)),
    )
    entry = texts.template("entry.py.txt").format(
        paths=[root.relative_to(top).as_posix() for root in roots],
        folder=folder.as_posix(),
        module=module,
        entry=ast.unparse(_InProgram().visit(parse_expression(target.entry))),
    )
    code = {f"{package.name}/__init__.py": "", f"{package.name}/graph.py": entry}
    package.add(code | server.files(package.name) | texts.service_files(facts))
    privacy.refuse_secrets(package.files, (), env)
    return package


def _imported(
    sources: list[PackagedSource], own: set[str], installed: Installed
) -> tuple[set[str], list[str]]:
    """The distributions that the code needs, and the modules whose distribution is not known."""
    # A file called openai.py in a folder of the project's does not stand for the installed one.
    own = {name for name in own if not installed.has_module(name)}
    providers = contents.providers({n for s in sources for n in s.imported}, own, installed)
    vendors = (f"langchain_{name}" for s in sources for name in _MODEL_NAME.findall(s.text))
    found = {"langgraph", *providers.values(), *map(installed.provider, set(vendors))}
    unknown = {name.partition(".")[0] for name, provider in providers.items() if not provider}
    return set(filter(None, found)), sorted(unknown)


def _unfollowed(config: dict[str, Any], target: Target) -> Iterator[Text]:
    if keys := [key for key in _NOT_FOLLOWED if config.get(key)]:
        yield Text("Not followed in langgraph.json: {keys}.", keys=", ".join(keys))
    if target.env:
        yield Text("Set what langgraph.json sets: {names}.", names=", ".join(target.env))


def _refuse_unservable(target: Target, graph: Graph, module: str) -> None:
    file = target.file.name
    if is_notebook(file):
        raise StudioError(ErrorCode.EXPORT, "A notebook cannot be served. Save it as a .py file.")
    if is_chain(graph):
        raise StudioError(
            ErrorCode.EXPORT, "A chain cannot be served. Call it from a node of a graph."
        )
    if not target.entry:
        raise StudioError(
            ErrorCode.EXPORT, "Name the graph to serve, as in {file}:graph.", file=file
        )
    if "." in target.file.stem or module.partition(".")[0] in sys.stdlib_module_names:
        raise StudioError(
            ErrorCode.EXPORT, "Python cannot import {file} by its name. Rename it.", file=file
        )
    try:
        body = parse_module(target.file.read_bytes()).body
        names = {n.id for n in ast.walk(parse_expression(target.entry)) if isinstance(n, ast.Name)}
    except (OSError, SyntaxError, ValueError) as error:
        raise StudioError(
            ErrorCode.EXPORT, "{file} cannot be read: {error}.", file=file, error=error
        ) from None
    run = [each for s in body for each in (s.orelse if is_main_guard(s) else [s])]
    demos = {"input", *(f"{name}.{method}" for name in names for method in _RUNS)}
    for node in nodes_in(ast.Module(run, []), (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        if isinstance(node, ast.Call) and (call := ast.unparse(node.func)) in demos:
            raise StudioError(
                ErrorCode.EXPORT,
                "Line {line} of {file} would call {call}() whenever the server starts. "
                'Move it under if __name__ == "__main__".',
                line=node.lineno,
                file=file,
                call=call,
            )


class _InProgram(ast.NodeTransformer):
    """Makes an entry's names those of the user's module."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return node if hasattr(builtins, node.id) else ast.Attribute(ast.Name("program"), node.id)
