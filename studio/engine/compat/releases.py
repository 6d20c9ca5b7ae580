"""Which releases of LangGraph the hooks are known to fit."""

from __future__ import annotations

import re
import sys
from importlib import metadata

from ...core.errors import ErrorCode, StudioError

NEWEST_TESTED = (1, 3, 6)


def is_tested() -> bool:
    numbers = re.findall(r"\d+", metadata.version("langgraph"))[:3]
    return tuple(map(int, numbers)) <= NEWEST_TESTED


def unsupported(cause: str) -> StudioError:
    return StudioError(
        ErrorCode.INTERPRETER,
        "LangGraph {version} cannot be stepped exactly by this release "
        "of StateGraph Studio. {cause}",
        version=metadata.version("langgraph"),
        cause=cause,
        python=sys.executable,
    )
