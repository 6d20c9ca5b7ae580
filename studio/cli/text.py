"""Values as short lines for people."""

from __future__ import annotations

import json
import shlex
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

from studio.core.errors import ErrorCode
from studio.debugger.agent_state import TODOS, todos_in
from studio.debugger.attachments import StandIns, split_files
from studio.debugger.threads.steps import Step
from studio.debugger.threads.thread import Thread
from studio.debugger.threads.values import Value, is_message
from studio.protocol.packing import to_json
from studio.protocol.reasoning import split_reasoning

_MESSAGES = 20
_TICKS = {"completed": "x", "in_progress": ">"}

command_line = subprocess.list2cmdline if sys.platform == "win32" else shlex.join


def brief(value: Any, width: int = 400) -> str:
    text = to_json(StandIns().hide(value))
    return text if len(text) <= width else f"{text[:width]}…"


def error_json(code: ErrorCode, message: str) -> str:
    return json.dumps({"error": {"code": code, "message": message}}, ensure_ascii=False)


def seconds(duration: float) -> str:
    return f"{duration:.1f} s" if duration >= 1 else f"{max(duration * 1000, 1):.0f} ms"


def state_lines(thread: Thread, step: Step | None) -> Iterator[str]:
    yield from _value_lines(thread, step)
    for key, why in step.saved.lossy.items() if step else ():
        yield f"({key}: {why})"


def _value_lines(thread: Thread, step: Step | None) -> Iterator[str]:
    secrets = thread.secrets()
    for key, value in thread.values(step.state if step else {}).items():
        name = "output" if key == "__end__" else key
        if key == TODOS and (todos := todos_in(value)):
            yield f"{name}:"
            for todo in todos:
                yield f"  [{_TICKS.get(todo.status, ' ')}] {secrets.hide_found(todo.text)}"
            continue
        earlier = max(value.length - _MESSAGES, 0)
        last = [item for _, item in value.items(earlier)] if value.kind is list else []
        if not (last and all(is_message(item.preview(depth=1)) for item in last)):
            yield f"{name} = {brief(secrets.hide_found({key: value.preview()})[key])}"
            continue
        yield f"{name}:" + (f" ({earlier} earlier ones are left out)" if earlier else "")
        messages = [
            with_named_files(item.preview(), dict(item.items())["content"]) for item in last
        ]
        for message in secrets.hide_found(messages):
            calls = (
                f"{call['name']}({brief(call['args'])})" for call in message.get("tool_calls", ())
            )
            said = " ".join(filter(None, [split_reasoning(message).text, *calls]))
            yield f"  {message['type']}: " + said.replace("\n", "\n    ")


def with_named_files(message: dict[str, Any], content: Value) -> dict[str, Any]:
    """A message whose text begins with the name and size of each of its files."""
    rest, files = split_files(content)
    return {**message, "content": [*(f"{file} " for file in files), *rest]} if files else message
