"""Notes what each middleware changes in a request to a model or a tool."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from ...protocol.calls import Change, RequestChanged
from ..compat import middleware
from ..compat.middleware import Parts
from ..compat.patches import Patches
from ..tasks import current
from .masking import masked
from .tracer import Tracing

_Difference = tuple[str, Any, Any]


def tap_middleware(module: ModuleType, patches: Patches) -> None:
    middleware.watch_requests(module, patches, _watch)


def _watch(name: str, request: Any) -> Callable[[Any], None] | None:
    task, tracer = current.get(), Tracing.find()
    if not (task and tracer and (before := _read(request))):
        return None

    def passed(request: Any) -> None:
        if found := list(_differences(before, _read(request))):
            tracer.emit(
                lambda pack: RequestChanged(
                    task.id,
                    name,
                    time.time(),
                    [
                        Change(part, pack(masked(old)), pack(masked(new)))
                        for part, old, new in found
                    ],
                )
            )

    return passed


def _read(request: Any) -> Parts:
    """A malformed request is left for LangChain to refuse, in its own words."""
    with contextlib.suppress(AttributeError, KeyError, TypeError, ValueError):
        return middleware.parts_of(request)
    return {}


def _differences(before: Parts, after: Parts) -> Iterator[_Difference]:
    for part, new in after.items():
        if _same(old := before[part], new):
            continue
        if part == "messages":
            yield part, *_messages(old, new)
        elif part == "tools":
            yield part, _tools(old, new), _tools(new, old)
        elif part == "model":
            yield part, old[1], new[1]
        elif isinstance(old, dict):
            keys = [key for key in {**old, **new} if not _same(old.get(key), new.get(key))]
            was, now = ({k: _plain(x[k]) for k in keys if k in x} for x in (old, new))
            yield part, was, now
        else:
            yield part, old, new


def _same(old: Any, new: Any) -> bool:
    try:
        return bool(old is new or old == new)
    except Exception:  # An array, for one, cannot say.
        return False


def _messages(old: Any, new: Any) -> tuple[list[Any], list[Any]]:
    """Those that went and those that came, between the start and the end that both share."""
    was, now = (list(zip(*side, strict=True)) for side in (old, new))
    for _ in range(2):
        while was and now and _same(was[-1], now[-1]):
            del was[-1], now[-1]
        was.reverse()
        now.reverse()
    # A list of copies, of which a few are edited, is the usual way to change messages.
    if len(was) == len(now):
        pairs = [pair for pair in zip(was, now, strict=True) if not _same(*pair)]
        was, now = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    return [_as_given(*each) for each in was], [message for message, _ in now]


def _as_given(message: Any, content: Any) -> Any:
    is_edited = getattr(message, "content", None) is not content
    return message.model_copy(update={"content": content}) if is_edited else message


def _tools(tools: list[Any], others: list[Any]) -> list[str]:
    """The names of the tools that the others lack, or have in another form."""
    return [_tool_name(tool) for tool in tools if not any(_same(tool, x) for x in others)]


def _tool_name(tool: Any) -> str:
    if isinstance(tool, dict):
        return str(tool.get("function", tool).get("name") or tool.get("type"))
    return str(getattr(tool, "name", None) or getattr(tool, "__name__", type(tool).__name__))


def _plain(value: Any) -> Any:
    """An object, such as a response format, is shown by its type."""
    is_data = value is None or isinstance(value, str | int | float | list | dict)
    return value if is_data else type(value).__name__
