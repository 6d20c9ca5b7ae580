"""Values as short lines for people."""

from __future__ import annotations

import json
import shlex
import subprocess
import sys
import time
from typing import TYPE_CHECKING, Any

from studio.core.diffs import inline, shortened, word_diff
from studio.core.errors import ErrorCode
from studio.debugger.attachments import StandIns, split_files
from studio.debugger.threads.values import Value
from studio.protocol.packing import to_json

if TYPE_CHECKING:
    from studio.checks import Problem

command_line = subprocess.list2cmdline if sys.platform == "win32" else shlex.join

SHORT_ID = 8
"""How many characters from the end of a checkpoint's id are shown."""
WRONG_CALL = 2
"""The exit status of a command that cannot be carried out as it was given."""


def brief(value: Any, width: int = 400) -> str:
    text = to_json(StandIns().hide(value))
    return text if len(text) <= width else f"{text[:width]}…"


def marked(old: str, new: str, width: int = 400) -> str:
    """As a word diff. Of a text that only one side has, the start is shown."""
    if not (old and new):
        old, new = (text[:width] + "…" * (len(text) > width) for text in (old, new))
    return inline(shortened(word_diff(old, new)))


def error_json(code: ErrorCode, message: str) -> str:
    return json.dumps({"error": {"code": code, "message": message}}, ensure_ascii=False)


def problem_node(problem: Problem) -> str | None:
    return "/".join(filter(None, (problem.graph, problem.node))) if problem.node else None


def seconds(duration: float) -> str:
    return f"{duration:.1f} s" if duration >= 1 else f"{max(duration * 1000, 1):.0f} ms"


def when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def with_named_files(message: dict[str, Any], content: Value) -> dict[str, Any]:
    """A message whose text begins with the name and size of each of its files."""
    rest, files = split_files(content)
    return {**message, "content": [*(f"{file} " for file in files), *rest]} if files else message
