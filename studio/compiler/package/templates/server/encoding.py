"""Any state as JSON."""

import base64
import dataclasses
import json
import math
from collections import deque
from collections.abc import Iterator, Mapping
from decimal import Decimal
from enum import Enum
from typing import Any

from fastapi.encoders import ENCODERS_BY_TYPE
from langgraph.types import StateSnapshot
from pydantic import BaseModel

Json = dict[str, Any]


def described(state: StateSnapshot, may_have_failed: bool = True) -> Json:
    """A thread as clients see it."""
    # A task keeps its error and its question even after it has got past them.
    unfinished = [task for task in state.tasks if task.result is None or task.name in state.next]
    asked = [question for task in unfinished for question in task.interrupts]
    failed = may_have_failed and any(task.error for task in unfinished)
    return {
        "status": "error" if failed else "waiting" if asked else "paused" if state.next else "done",
        "checkpoint": state.config["configurable"].get("checkpoint_id"),
        "values": as_json(state.values),
        "next": list(state.next),
        "interrupts": as_json(
            [
                {"id": q.id, "value": q.value, "schema": getattr(q, "response_schema", None)}
                for q in asked
            ]
        ),
    }


def as_json(value: Any, within: frozenset[int] = frozenset()) -> Any:
    """Bytes go in base64, and NaN as text. What has no parts, or holds itself, is only named."""
    if isinstance(value, Enum):
        return as_json(value.value, within)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, Decimal):  # A float would round it.
        return str(value)
    if isinstance(value, str):  # UTF-8 cannot hold half of a surrogate pair.
        return value.encode(errors="replace").decode()
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, bytes | bytearray):
        return base64.b64encode(value).decode()
    if id(value) in within or (parts := simpler(value)) is None:
        return f"<{type(value).__name__}>"
    within |= {id(value)}
    if isinstance(parts, Mapping):
        return {as_key(key): as_json(part, within) for key, part in parts.items()}
    if isinstance(parts, list):
        return [as_json(part, within) for part in parts]
    return as_json(parts, within)


def as_key(key: Any) -> str:
    plain = as_json(key)
    return plain if isinstance(plain, str) else json.dumps(plain)


def simpler(value: Any) -> Any:
    """The mapping, list or plain value that stands for an object, or None."""
    if isinstance(value, type | Iterator):  # Reading an iterator would use it up.
        return None
    if isinstance(value, Mapping):
        return value
    if isinstance(value, list | tuple | set | frozenset | deque):
        return list(value)
    if isinstance(value, BaseModel):
        return value.model_dump(by_alias=True, warnings=False)
    if dataclasses.is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
    if hasattr(value, "tolist"):  # An array or a number of numpy's.
        return value.tolist()
    for base in type(value).__mro__:  # Dates, paths, UUIDs and masked secrets.
        if base in ENCODERS_BY_TYPE:
            return ENCODERS_BY_TYPE[base](value)
    fields = getattr(value, "__dict__", {})
    return {name: part for name, part in fields.items() if not name.startswith("_")} or None
