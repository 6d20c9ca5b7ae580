"""Makes `model.invoke()` stream, where the user or a recording asks for it.

It changes the request and what the reply holds, so a hand-written program is left alone by default.
"""

from __future__ import annotations

from types import ModuleType
from typing import Any

from langchain_core.outputs import ChatResult

from ...core.text import Text
from .. import compat
from ..compat import streaming
from ..compat.patches import Patches
from .tracer import StreamingTracer


def tap_models(module: ModuleType, patches: Patches) -> None:
    generate, agenerate = (getattr(module.BaseChatModel, name) for name in compat.GENERATE)

    def tapped(model: Any, *args: Any, **options: Any) -> Any:
        forced = _is_wanted(options) and streaming.force(model, options, is_async=False)
        result = generate(model, *args, **options)
        return _whole(model, result) if forced else result

    async def atapped(model: Any, *args: Any, **options: Any) -> Any:
        forced = _is_wanted(options) and streaming.force(model, options, is_async=True)
        result = await agenerate(model, *args, **options)
        return _whole(model, result) if forced else result

    for name, wrapper in zip(compat.GENERATE, (tapped, atapped), strict=True):
        patches.replace(module.BaseChatModel, name, wrapper)


def _is_wanted(options: dict[str, Any]) -> bool:
    handlers = getattr(options.get("run_manager"), "handlers", ())
    return any(isinstance(each, StreamingTracer) and each.forces_stream() for each in handlers)


def _whole(model: Any, result: ChatResult) -> ChatResult:
    """LangChain takes a stream that just stops for a whole reply."""
    if not all(streaming.is_finished(model, reply.message) for reply in result.generations):
        raise ConnectionError(
            Text(
                "The model's stream broke off before its reply was whole. "
                "If this server never sends a finish reason, turn live tokens off."
            )
        )
    return result
