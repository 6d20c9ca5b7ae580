"""What every edit of a hand-written program does: patch it, read it again, or be refused."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.core.text import Text
from studio.source.code import indented
from studio.source.parsing import parse
from studio.source.patches.splices import Patch, apply, refusal, swap_lines
from studio.source.reader.budget import StepLimitError, limited
from studio.source.reader.reading import Reading, read_program
from studio.source.text import Place

OTHER_EFFECT = Text("That would also change other parts of the graph. Make the change in the code:")


NO_EFFECT = Text("These lines cannot be patched. Make the change in the code:")


@contextmanager
def followed() -> Iterator[None]:
    """An edit, or a look at an agent, follows the program further, which needs a limit too."""
    try:
        with limited():
            yield
    except (StepLimitError, RecursionError):
        raise StudioError(
            ErrorCode.EDIT, "The code is too involved to follow. Make the change there."
        ) from None


def patched(before: Reading, patches: Sequence[Patch]) -> Reading:
    """The program with these patches, unless they leave one of its files unreadable."""
    with suppressed(ErrorCode.DOCUMENT):
        reading = read_program(before.target, {**before.texts, **apply(patches)})
        if reading.reader.unreadable.keys() <= before.reader.unreadable.keys():
            reading.added = before.added
            return reading
    raise refusal(NO_EFFECT, [splice.about for patch in patches for splice in patch])


def new_code(function: Place | None, code: str) -> Patch:
    """Replaces a function with code from the margin, which must define it again."""
    if function is None:
        raise StudioError(
            ErrorCode.EDIT, "This part has no function of its own in the project's files."
        )
    try:
        defined = {getattr(node, "name", "") for node in parse(code).body}
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", 1), getattr(error, "msg", error)
        raise StudioError(ErrorCode.EDIT, "Line {line}: {cause}.", line=line, cause=cause) from None
    if function.node.name not in defined:
        raise StudioError(
            ErrorCode.EDIT,
            "The program calls this function “{function}”. Keep that name.",
            function=function.node.name,
        )
    return [swap_lines(function, indented(code, function.indent))]
