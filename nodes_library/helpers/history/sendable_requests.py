"""It comes last among an agent's middleware, and so sees a request as the model will."""

from collections.abc import Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware
from langchain_core.messages import HumanMessage

from .refused_files import aask_readable, ask_readable, is_from_user
from .sendable import sendable

NO_REPLY = (
    "(Not from the user. No reply to the message above was recorded. If you began one, it was cut "
    "short: a call that was not approved has not run, but any other may have taken effect.)"
)


class SendableRequests(AgentMiddleware):
    """Puts each of an agent's requests in a form that any model server takes."""

    def __init__(self, notes_gaps: bool = False, has_prompt: bool = False) -> None:
        # An agent's calls join the conversation only with its answer, so a stop leaves a gap.
        self.notes_gaps = notes_gaps
        self.has_prompt = has_prompt

    def wrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        return ask_readable(*self.asking(request, handler))

    async def awrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        return await aask_readable(*self.asking(request, handler))

    def asking(self, request: Any, handler: Callable[[Any], Any]) -> tuple[Any, Any, Any]:
        """A function that sends messages, the messages to send, and the user's own."""
        messages = [request.system_message] if request.system_message else []
        was_user = False
        for message in request.messages:
            is_user = is_from_user(message)
            if self.notes_gaps and was_user and is_user:
                messages.append(HumanMessage(NO_REPLY))
            messages.append(message)
            was_user = is_user

        def send(messages: list[Any]) -> Any:
            return handler(request.override(system_message=None, messages=messages))

        said = list(filter(is_from_user, request.messages))
        return send, sendable(messages), said[:-1] if self.has_prompt else said
