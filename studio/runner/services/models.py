"""Trying a model profile, through the very code that a run would use."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from langchain_core.messages import HumanMessage, ToolMessage
from pydantic import BaseModel

from ...core.errors import ErrorCode, StudioError
from ...engine import secrets
from ...engine.compat import message_text
from ...engine.failures import failure
from ...protocol.services import ListModels, ModelReached, ReachModel
from ..host import Host
from .parts import load_part


class Capital(BaseModel):
    city: str


_WEATHER = {
    "name": "get_weather",
    "description": "The weather in a city now.",
    "parameters": {
        "type": "object",
        "properties": {"city": {"type": "string"}},
        "required": ["city"],
    },
}


def reach_model(request: ReachModel, host: Host) -> ModelReached:
    module = load_part(request.code, host)
    started = time.monotonic()
    reply = module.part.invoke("Reply with the one word OK.")
    return ModelReached(
        secrets.redact(message_text(reply)),
        time.monotonic() - started,
        tool_fault=_fault(_call_tool, module.part),
        structured_fault=_fault(_fill_in, module.structured),
    )


def list_models(request: ListModels, host: Host) -> list[str]:
    module = load_part(request.code, host)
    if not hasattr(module, "server_models"):
        raise StudioError(ErrorCode.REQUEST, "This provider’s models cannot be listed.")
    return sorted({secrets.redact(name) for name in module.server_models() if name})


def _fault(trial: Callable[[Any], None], subject: Any) -> str:
    try:
        trial(subject)
    except Exception as error:  # Each client has errors of its own, and any of them is the answer.
        return failure(error).message
    return ""


def _call_tool(model: Any) -> None:
    """The result is sent back too, since that is the request that many servers refuse."""
    model = model.bind_tools([_WEATHER])
    question = HumanMessage("What is the weather in Oslo? Use the get_weather tool.")
    reply = model.invoke([question])
    if not any(call["name"] == "get_weather" and call["args"] for call in reply.tool_calls):
        raise StudioError(ErrorCode.REQUEST, "The model did not call the tool that it was given.")
    results = [ToolMessage("Sunny", tool_call_id=call["id"]) for call in reply.tool_calls]
    model.invoke([question, reply, *results])


def _fill_in(structured: Callable[[type], Any]) -> None:
    if structured(Capital).invoke([HumanMessage("What is the capital of Norway?")]) is None:
        raise StudioError(
            ErrorCode.REQUEST, "The model did not answer in the form that was asked for."
        )
