"""The lines that may depend on a key's name, and those that plainly do not."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from studio.model.analysis.idioms import key_access
from studio.source.patches.key_flow import KeyFlow
from studio.source.patches.variables import function_around, reads, variable_of
from studio.source.reader.reading import Reading
from studio.source.text import Place, SourceFile

_BUILDS_GRAPH = re.compile(r"\b(StateGraph|create_(\w+_)?agent)\(")
_MAY_FIND_STATE = re.compile(r"state|Command|Send|import |\.a?(invoke|stream|batch)", re.I)
_OTHER_TABLE = re.compile(r"""(\btool_calls\[[^]]*\]|\bos\.environ|["']configurable["'][])])$""")


class Doubt(NamedTuple):
    """A place about which only the user can say whether it depends on a key's name."""

    file: Path
    line: int
    column: int
    where: str
    text: str
    """The whole line."""
    spelling: str
    """The code that would be renamed. It is empty where the state goes out of sight instead."""

    @classmethod
    def at(cls, place: Place, is_spelled: bool) -> Doubt:
        line = place.span.line
        text = place.file.lines[line - 1].decode().strip()
        spelling = place.text if is_spelled else ""
        return cls(place.file.path, line, place.node.col_offset + 1, place.where, text, spelling)


class UnrelatedUses:
    """Tells the places that spell a key's name but which the state cannot reach."""

    def __init__(self, reading: Reading, flow: KeyFlow, own: Collection[SourceFile]) -> None:
        """`own` are the files that build the graph or declare its state."""
        self._reading, self._flow, self._own = reading, flow, own

    def __contains__(self, place: Place) -> bool:
        if _is_in_other_table(place):
            return True
        file, related, entry = place.file, self._reading.related_files, self._reading.target.entry
        sharing = {*self._own, *(use.file for use in self._flow.uses)} - {file}
        if file in self._own or related.imports(file, sharing, entry):
            return False
        if related.is_needed(file):
            return not self._flow.lost and self._is_out_of_reach(place, set())
        return bool(_BUILDS_GRAPH.search(file.text))

    def _is_out_of_reach(self, place: Place, seen: set[Place]) -> bool:
        """Whether its function is called only where the state is followed, and without it."""
        function = function_around(place)
        if function is None or function.file in self._own or _MAY_FIND_STATE.search(function.text):
            return False
        variable = variable_of(function)
        if variable is None or variable.name.startswith("__"):
            return False
        if function in seen:
            return True
        seen.add(function)
        return all(
            getattr(use.parent, "func", None) is use.node
            and (function_around(use) in self._flow.entered or self._is_out_of_reach(use, seen))
            for use in reads(self._reading, variable)
        )


def _is_in_other_table(place: Place) -> bool:
    """Whether it is a key of a tool call, the config or the environment, or a stream mode."""
    access = key_access(place.parent)
    if access and _OTHER_TABLE.search(ast.unparse(access.owner)):
        return True
    holder = place.at(place.parent) if isinstance(place.parent, ast.List | ast.Tuple) else place
    return isinstance(holder.parent, ast.keyword) and holder.parent.arg == "stream_mode"
