"""What the user's Python may do, judged from its text."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable

from studio.model.kinds.part import Part

_IMPORT = re.compile(r"(?m)^\s*(?:from|import) +(\w+)")
_LIBRARIES = {*sys.stdlib_module_names, "langchain_core", "langgraph", "pydantic"}


def may_use(name: str, parts: Iterable[Part]) -> bool:
    """Whether their code or the shared code has `name`, or imports a module that might."""
    sources = [
        source
        for part in parts
        if (entries := part.python_entries()) or (part.kind and part.kind.is_function)
        for source in [part.project.code, *(holder[field.key] for holder, field in entries)]
    ]
    return any(name in text or set(_IMPORT.findall(text)) - _LIBRARIES for text in sources)
