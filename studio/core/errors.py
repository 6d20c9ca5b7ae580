"""The one error type. Its message is for the user, and its code is for whoever catches it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from .text import Text, fields_of


class ErrorCode(StrEnum):
    """The values stand in the command line's JSON, and so do not change."""

    TARGET = "target"
    """What the user named cannot be opened."""
    AMBIGUOUS_TARGET = "ambiguous-target"
    """It holds several graphs, whose names are in `choices`."""
    DOCUMENT = "document"
    """A project or program cannot be read or written."""
    CHANGED_ON_DISK = "changed-on-disk"
    """Saving would overwrite what another program wrote."""
    EDIT = "edit"
    """An edit was refused, and nothing changed."""
    DOUBTFUL = "doubtful"
    """An edit waits for the user to decide the lines in `doubts`, and nothing changed."""
    FORM = "form"
    """What was typed cannot be used."""
    COMPILE = "compile"
    """A project has errors that leave no right code to write. They are in `problems`."""
    EXPORT = "export"
    """Nothing, or not everything, was written."""
    CASE = "case"
    """A case is not well formed."""
    TOO_LARGE = "too-large"
    """Something is past a stated limit."""
    REQUEST = "request"
    """A command cannot be carried out as it was given, and nothing changed."""
    UNSUPPORTED = "unsupported"
    """The place where the thread is kept cannot do that."""
    INTERPRETER = "interpreter"
    """The chosen Python cannot run the graph, though the editor's own may."""
    MISSING_KEY = "missing-key"
    """An API key that the program needs is not set."""
    LOAD = "load"
    """The program failed while it was imported. `failure` has the user's own lines."""
    ENTRY = "entry"
    """The program was imported, but the entry does not give a graph."""
    OPTIONS = "options"
    """The run had context or config values, which must be given again."""
    RESTART_NODE = "restart-node"
    """The run stopped inside a node, which would start again. `repeats` says what had run."""
    EFFECTS = "effects"
    """The nodes and tools in `names` may have an outside effect, and have not been allowed."""
    MISMATCH = "mismatch"
    """The graph has changed since the stored run. `mismatches` has what must be decided."""
    LOST_VALUE = "lost-value"
    """The values in `lost` cannot come back. A run from `step`, if there is one, remakes them."""
    EXPRESSION = "expression"
    """What the user typed to evaluate is not an expression, or raised an error."""
    STORAGE = "storage"
    """Runs cannot be read or saved."""
    RUNNER_ENDED = "runner-ended"
    """The runner's process ended before it answered."""
    STOPPED = "stopped"
    """The user stopped the command before it began. There is nothing to report."""


class StudioError(Exception):
    """Its message names the cause and the remedy.

    `message` is a literal template, as for `Text`. The `values` fill it in, and stay at hand for
    whoever catches the error, with any others that its code promises. A `Text` is taken as it is.
    """

    def __init__(self, code: ErrorCode, message: str, /, **values: Any) -> None:
        named = {name: values[name] for name in fields_of(message) if name in values}
        self.code, self.values = code, values
        self.message = message if isinstance(message, Text) else Text(message, **named)
        super().__init__(self.message)

    def __str__(self) -> str:
        """The `Text` itself, so that `str(error)` can still be translated."""
        return self.message


@contextlib.contextmanager
def suppressed(*codes: ErrorCode) -> Iterator[None]:
    """Like `contextlib.suppress`, for the errors with these codes."""
    try:
        yield
    except StudioError as error:
        if error.code not in codes:
            raise
