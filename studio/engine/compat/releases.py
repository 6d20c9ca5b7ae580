"""Which releases of LangGraph the hooks are known to fit."""

from __future__ import annotations

import re
import sys
from importlib import metadata

from ...core.errors import ErrorCode, StudioError

NEWEST_TESTED = (1, 3, 6)


def is_tested() -> bool:
    return _installed() <= NEWEST_TESTED


def check_drawn() -> None:
    """Before 1.2, `add_node` would ignore the timeouts and error routes of drawn nodes."""
    if _installed() < (1, 2):
        raise StudioError(
            ErrorCode.INTERPRETER,
            "{python} has LangGraph {version}, and a drawn project needs 1.2 or newer.",
            python=sys.executable,
            version=metadata.version("langgraph"),
        )


def _installed() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", metadata.version("langgraph"))[:3]))


def unsupported(cause: str) -> StudioError:
    return StudioError(
        ErrorCode.INTERPRETER,
        "LangGraph {version} cannot be stepped exactly by this release "
        "of StateGraph Studio. {cause}",
        version=metadata.version("langgraph"),
        cause=cause,
        python=sys.executable,
    )
