"""The backend of a run that was saved as one file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from studio.core.text import Text
from studio.debugger.backends.abilities import Ability
from studio.debugger.backends.base import Backend
from studio.debugger.threads.history import History
from studio.debugger.threads.run_file import as_database
from studio.target import Target

_NO_CODE = Text(
    "A saved run holds no code, so it can only be looked at. Open its project to run it."
)


class SharedRunBackend(Backend):
    missing: ClassVar[Mapping[Ability, Text]] = {
        **{ability: _NO_CODE for ability in Ability if ability is not Ability.GRAPH},
        Ability.MANAGE_THREADS: Text(
            "This thread is the file that is open. Rename or delete the file instead."
        ),
    }

    def __init__(self, target: Target) -> None:
        super().__init__(target, History(target, as_database))
