"""Picks the document for a target."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, TypeGuard

from studio.debugger.backends.data_folder import DataFolderBackend
from studio.documents.document import Capability, Document
from studio.documents.drawn import DrawnDocument
from studio.documents.read_only.codeless import open_shared_run
from studio.documents.read_only.recorded import RecordedDocument
from studio.model.kinds import Kinds
from studio.target import DataFolder, Target, is_notebook

if TYPE_CHECKING:
    from studio.documents.written import WrittenDocument


def open_document(target: Target, kinds: Kinds) -> Document:
    """Read a target without running any of it. Raises `StudioError` if it cannot be read."""
    if isinstance(target, DataFolder):
        return RecordedDocument(partial(DataFolderBackend, target), target.folder.name, kinds)
    if target.is_shared_run:
        return open_shared_run(target, kinds)
    if target.is_project:
        return DrawnDocument(target, kinds)
    # These lead to the reader of Python, which a drawn project would only wait for.
    from studio.documents.read_only.notebook import NotebookDocument
    from studio.documents.written import WrittenDocument

    return (NotebookDocument if is_notebook(target.file) else WrittenDocument)(target, kinds)


def is_written(document: Document) -> TypeGuard[WrittenDocument]:
    """Unlike `isinstance`, it does not make the caller import the reader of Python."""
    return document.can(Capability.ENTRY)
