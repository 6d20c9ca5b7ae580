"""What the window and the command line open: a drawn project or hand-written Python."""

from __future__ import annotations

from functools import partial

from studio.debugger.backends.data_folder import DataFolderBackend
from studio.documents.document import Capability, Document
from studio.documents.drawn import DrawnDocument
from studio.documents.locating import locate
from studio.documents.read_only.codeless import open_shared_run
from studio.documents.read_only.notebook import NotebookDocument
from studio.documents.read_only.recorded import RecordedDocument
from studio.documents.starters import Example, copy_example, examples, new_project
from studio.documents.written import WrittenDocument
from studio.model.kinds import Kinds
from studio.target import DataFolder, Target, is_notebook

__all__ = [
    "Capability",
    "Document",
    "Example",
    "copy_example",
    "examples",
    "locate",
    "new_project",
    "open_document",
]


def open_document(target: Target, kinds: Kinds) -> Document:
    """Read a target without running any of it. Raises `StudioError` if it cannot be read."""
    if isinstance(target, DataFolder):
        return RecordedDocument(partial(DataFolderBackend, target), target.folder.name, kinds)
    if target.is_shared_run:
        return open_shared_run(target, kinds)
    if is_notebook(target.file):
        return NotebookDocument(target, kinds)
    return (DrawnDocument if target.is_project else WrittenDocument)(target, kinds)
