"""The export of a package, with its questions about files that were edited by hand."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from studio.compiler.files import outside_documents
from studio.compiler.package import (
    Conflict,
    Export,
    Extras,
    Package,
    build_package,
    build_service,
    last_extras,
)
from studio.core.errors import ErrorCode, StudioError
from studio.documents.document import Document
from studio.documents.outputs import refuse_own_file
from studio.evals.case_store import cases_to_ship


def _package(
    document: Document, folder: Path, server: bool | None, documents: bool | None
) -> Package:
    if not document.target.is_project:
        graph, program = document.project.root, document.program()
        return build_service(document.target, graph, program.module, program.import_paths)
    parts, last = (document.project, document.kinds, document.target.folder), last_extras(folder)
    extras = Extras(
        last.server if server is None else server,
        last.documents if documents is None else documents,
    )
    package = build_package(*parts, extras, cases_to_ship(document))
    if not extras.documents and outside_documents(*parts):
        package.notes.append("Add --documents to take the folders of documents along.")
    return package


def export_package(
    document: Document,
    folder: Path,
    server: bool | None,
    documents: bool | None,
    edited: str | None,
    as_json: bool,
) -> None:
    package = _package(document, folder, server, documents)
    export = Export(package, folder)
    chosen = [conflict.path for conflict in export.conflicts if _overwrites(conflict, edited)]
    if export.conflicts and edited is None and not sys.stdin.isatty():
        names = ", ".join(conflict.path for conflict in export.conflicts)
        raise StudioError(
            ErrorCode.REQUEST,
            "Nothing was written, as this would overwrite changes made by hand to {names}. "
            "Add --overwrite, or --edited keep.",
            names=names,
        )
    for path in chosen:
        refuse_own_file(folder / path, document)
    kept = export.write(chosen)
    if as_json:
        result = {"path": str(export.module), "package": package.name, "kept": kept}
        print(json.dumps({**result, "notes": package.notes}, ensure_ascii=False))
        return
    print(f"Wrote the package {package.name} to {folder}.", *package.notes, sep="\n")
    if kept:
        print(f"Kept as you edited them: {', '.join(kept)}.")


def _overwrites(conflict: Conflict, edited: str | None) -> bool:
    print(conflict.diff, file=sys.stderr)
    if edited is not None or not sys.stdin.isatty():
        return edited == "overwrite"
    print(f"Overwrite your {conflict.path}? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
