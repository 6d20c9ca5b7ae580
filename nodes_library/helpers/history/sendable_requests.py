"""It comes last among an agent's middleware, and so sees a request as the model will."""

from collections.abc import Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware

from .sendable import sendable


class SendableRequests(AgentMiddleware):
    """Puts each of an agent's requests in a form that any model server takes."""

    def wrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        instructions = [request.system_message] if request.system_message else []
        messages = sendable([*instructions, *request.messages])
        return handler(request.override(system_message=None, messages=messages))

    async def awrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        return await self.wrap_model_call(request, handler)
