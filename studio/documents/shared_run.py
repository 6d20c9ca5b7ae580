"""The picture of a run that was saved as one file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from studio.core.errors import ErrorCode, StudioError
from studio.debugger.program import Program
from studio.debugger.threads.run_file import read_run
from studio.documents.remote import RemoteDocument
from studio.model.project import Change
from studio.model.project_file.reader import is_coordinate
from studio.target import NO_CODE, Target

if TYPE_CHECKING:
    from studio.model.kinds import Kinds


class SharedRunDocument(RemoteDocument):
    def __init__(self, target: Target, kinds: Kinds) -> None:
        super().__init__(target, kinds)
        self.project.guards.insert(0, _only_moves)
        try:
            run = read_run(target.file)
            self.reveal(run.shape)
            root = self.project.root
            if all(all(map(is_coordinate, run.positions.get(n, [None]))) for n in root.positions):
                root.positions = {name: run.positions[name] for name in root.positions}
        except (AttributeError, TypeError, ValueError, LookupError):
            raise StudioError(
                ErrorCode.DOCUMENT, "{file} is damaged. Ask for it again.", file=target.file
            ) from None

    @property
    def title(self) -> str:
        return self.target.file.name

    def program(self) -> Program:
        raise StudioError(ErrorCode.DOCUMENT, NO_CODE)


def _only_moves(changes: Sequence[Change]) -> None:
    if any(change.part != "position" for change in changes):
        raise StudioError(ErrorCode.EDIT, NO_CODE)
