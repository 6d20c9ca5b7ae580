"""It comes last among an agent's middleware, and so sees a request as the model will."""

from collections.abc import Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware
from langchain_core.messages import HumanMessage

from .sendable import sendable

NO_REPLY = (
    "(Not from the user. No reply to the message above was recorded. If you began one, it was cut "
    "short: a call that was not approved has not run, but any other may have taken effect.)"
)


class SendableRequests(AgentMiddleware):
    """Puts each of an agent's requests in a form that any model server takes."""

    def __init__(self, notes_gaps: bool = False) -> None:
        # An agent's calls join the conversation only with its answer, so a stop leaves a gap.
        self.notes_gaps = notes_gaps

    def wrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        messages = [request.system_message] if request.system_message else []
        was_user = False
        for message in request.messages:
            is_user = message.type == "human" and "lc_source" not in message.additional_kwargs
            if self.notes_gaps and was_user and is_user:
                messages.append(HumanMessage(NO_REPLY))
            messages.append(message)
            was_user = is_user
        return handler(request.override(system_message=None, messages=sendable(messages)))

    async def awrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        return await self.wrap_model_call(request, handler)
