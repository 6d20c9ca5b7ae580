"""Commands that read a graph and run none of it."""

from __future__ import annotations

import asyncio
import json
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from studio.checks import Problem
from studio.cli.arguments import AsJson, GraphName, Overwrite, TargetText
from studio.cli.finding import open_target
from studio.cli.text import counted, error_json, problem_node
from studio.compiler.export import export_project, helpers_file
from studio.core.errors import ErrorCode, StudioError
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.data_folder import DataFolderBackend
from studio.debugger.backends.opening import remote_backend
from studio.debugger.backends.remote.connection import RemoteConnection
from studio.debugger.backends.remote.target import RemoteTarget, remote_target
from studio.documents import pictures
from studio.documents.document import Document
from studio.documents.locating import locate
from studio.documents.outputs import Output
from studio.documents.read_only.codeless import open_remote
from studio.model.kinds import load_kinds
from studio.model.kinds.routes import route_text
from studio.notebooks.cells import cell_line, line_name
from studio.source.remembering import files_unchanged
from studio.target import DataFolder, Target


def _open_graph(text: str, graph: str | None = None) -> Document:
    if isinstance(target := locate(text, graph), DataFolder):
        raise StudioError(ErrorCode.UNSUPPORTED, DataFolderBackend.missing[Ability.GRAPH])
    return open_target(target)


@files_unchanged()
def check(target: TargetText, graph: GraphName = None, as_json: AsJson = False) -> int:
    """List problems. Exit 1 if one is an error."""
    document = _open_graph(target, graph)
    problems = document.problems()
    if as_json:
        print(json.dumps([_problem_data(problem) for problem in problems], ensure_ascii=False))
    else:
        for problem in problems:
            print(problem_text(problem, document.target.file))
        errors = sum(problem.severity == "error" for problem in problems)
        counts = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}."
        print(counts if problems else "No problems.")
        beside = {} if document.target.is_project else _graphs_beside(document.target)
        if others := [name for name, is_checked in beside.items() if not is_checked]:
            print(f"Not checked: {', '.join(others)}. Name one with --graph.", file=sys.stderr)
    return int(any(problem.severity == "error" for problem in problems))


@files_unchanged()
def graphs(target: TargetText, as_json: AsJson = False) -> None:
    """List the graphs of a folder or file, and mark the one that is used when none is named."""
    try:
        document = _open_graph(target)
        listed = _graphs_beside(document.target) or {document.title: True}
    except StudioError as error:
        if error.code != ErrorCode.AMBIGUOUS_TARGET:
            raise
        listed = dict.fromkeys(error.values["choices"], False)
    if as_json:
        print(json.dumps([{"name": x, "chosen": listed[x]} for x in listed], ensure_ascii=False))
    else:
        print("\n".join(f"{'*' if chosen else ' '} {name}" for name, chosen in listed.items()))


def _graphs_beside(target: Target) -> dict[str, bool]:
    """The name of each, and whether it is the target."""
    from studio.documents.locating.choices import graphs_beside  # It leads to the reader of Python.

    return {choice.name: choice.is_open(target) for choice in graphs_beside(target)}


def problem_text(problem: Problem, file: Path) -> str:
    span = problem.span
    place = f"{_near(Path(span.file))}:{line_name(span.file, span.line)}" if span else _near(file)
    node = f" {problem_node(problem)}:" if problem.node else ""
    return f"{place}: {problem.severity} [{problem.code}]{node} {problem.message}"


def _problem_data(problem: Problem) -> dict[str, Any]:
    span = problem.span
    in_cell = span and cell_line(span.file, span.line)
    return {
        "code": problem.code,
        "severity": problem.severity,
        "node": problem_node(problem),
        "message": problem.message,
        "file": problem.span.file if problem.span else None,
        "line": problem.span.line if problem.span else problem.line or None,
        **(dict(zip(("cell", "line"), in_cell, strict=True)) if in_cell else {}),
    }


def _near(file: Path) -> Path:
    return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file


def graph(
    target: TargetText,
    format: Annotated[Literal["json", "mermaid", "svg", "png"] | None, Option()] = None,
    output: Annotated[Path | None, Option("-o", "--output", metavar="FILE")] = None,
    overwrite: Overwrite = False,
    graph: GraphName = None,
    as_json: AsJson = False,
) -> int:
    """Print or draw the graph. The format follows the file's ending, and is Mermaid by default."""
    ending = output.suffix.lower().lstrip(".") if output else "json" if as_json else ""
    chosen = format or (ending if ending in ("json", "svg", "png") else "mermaid")
    remote = remote_target(target, graph)
    document = _served(remote) if remote else _open_graph(target, graph)
    if output is None and chosen == "png":
        raise StudioError(ErrorCode.REQUEST, "A PNG needs a file. Add -o FILE.png.")
    root, file = document.project.root, Output(output, document, overwrite) if output else None
    if chosen in ("svg", "png"):
        data = _draw(document, chosen)
    elif chosen == "json":
        data = f"{json.dumps(pictures.as_json(root), ensure_ascii=False)}\n".encode()
    else:
        words = partial(route_text, document.project, document.kinds, root)
        data = f"{pictures.as_mermaid(root, words).rstrip()}\n".encode()
    if file:
        file.write(data)
    else:
        print(data.decode(), end="")
    return 0


def _served(target: RemoteTarget) -> Document:
    with closing(remote_backend(RemoteConnection(target.address))) as backend:
        backend.require(Ability.GRAPH)
        return asyncio.run(open_remote(backend.connection, load_kinds()))


def _draw(document: Document, format: Any) -> bytes:
    # The window's packages lead to Qt, which only a picture needs.
    from studio.ui.app.launch import missing_libraries

    if missing := missing_libraries(display=False):
        raise StudioError(ErrorCode.REQUEST, missing)
    # Qt would abort on import if its libraries were missing, so this follows the check.
    from studio.ui.export.picture import render_picture

    return render_picture(document.project, document.kinds, format)


def export(
    target: TargetText,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE.py|FOLDER")],
    graph: GraphName = None,
    server: Annotated[
        bool | None, Option(help="Add a small HTTP server to the package. As last time by default.")
    ] = None,
    documents: Annotated[
        bool | None,
        Option(help="Copy outside folders of documents into the package. As last time by default."),
    ] = None,
    edited: Annotated[
        Literal["keep", "overwrite"] | None,
        Option(help="What to do with a package's files that were edited by hand. Asks by default."),
    ] = None,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> int:
    """Write the project as plain Python that exposes `builder` and `graph`: a file or a package."""
    found = locate(target, graph)
    if not found.is_project and (not server or output.suffix == ".py"):
        raise StudioError(
            ErrorCode.REQUEST,
            "{file} is plain Python already. To serve it over HTTP, give --server and -o FOLDER.",
            file=found.file.name,
        )
    document = open_target(found)
    try:
        if output.suffix != ".py":
            from studio.cli.packaging import export_package  # Only a package needs its writers.

            edited = edited or ("overwrite" if overwrite else None)
            export_package(document, output, server, documents, edited, as_json)
            return 0
        if server or documents or edited:
            raise StudioError(
                ErrorCode.REQUEST,
                "--server, --documents and --edited are for a package. Give -o a folder.",
            )
        main, helpers = (Output(x, document, overwrite) for x in (output, helpers_file(output)))
        with main.writing() as file, helpers.writing():
            written = export_project(document.project, document.kinds, found.folder, file)
    except StudioError as error:
        if error.code != ErrorCode.COMPILE:
            raise
        for problem in error.values["problems"]:
            print(problem_text(problem, found.file), file=sys.stderr)
        if as_json:
            print(error_json(error.code, str(error)))
        return 1
    except OSError as error:
        raise StudioError(
            ErrorCode.REQUEST,
            "{output} cannot be written: {cause}.",
            output=output,
            cause=error.strerror or error,
        ) from None
    paths = {"path": str(written), "helpers": str(helpers.file)}
    print(json.dumps(paths) if as_json else f"Wrote {written}, and {helpers.file.name} beside it.")
    return 0
