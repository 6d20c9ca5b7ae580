"""It comes after an agent's fallback, and so knows which model is asked."""

from collections.abc import Callable
from typing import Any

from langchain.agents.middleware import wrap_model_call

from .images import with_tool_images


@wrap_model_call
async def show_tool_images(request: Any, handler: Callable[[Any], Any]) -> Any:
    messages = with_tool_images(request.messages, request.model)
    return await handler(request.override(messages=messages))
