"""What the window and the command line open: a drawn project or hand-written Python."""

from __future__ import annotations

from typing import TYPE_CHECKING

from studio.documents.document import Capability, Document
from studio.documents.locating import locate
from studio.documents.starters import Example, copy_example, examples, new_project

if TYPE_CHECKING:
    from studio.model.kinds import Kinds
    from studio.target import Target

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
    if target.is_shared_run:
        from studio.documents.shared_run import SharedRunDocument

        return SharedRunDocument(target, kinds)
    if target.is_project:
        from studio.documents.drawn import DrawnDocument

        return DrawnDocument(target, kinds)
    from studio.documents.written import WrittenDocument

    return WrittenDocument(target, kinds)
