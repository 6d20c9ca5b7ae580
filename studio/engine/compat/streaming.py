"""How LangChain decides to stream a reply, and how providers say that one has ended."""

from __future__ import annotations

from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage
from langchain_core.tracers._streaming import _StreamingCallbackHandler

_FINISH_KEYS = ("finish_reason", "stop_reason", "stopReason", "done_reason")
_PROVIDERS = ("openai", "anthropic", "google_genai", "ollama", "groq", "mistralai")
_GIVE_REASON = {f"langchain_{provider}" for provider in _PROVIDERS}


class _WantsStream(BaseCallbackHandler, _StreamingCallbackHandler):  # type: ignore[type-arg]
    """A model streams when it sees this base class among its handlers."""

    run_inline = ignore_llm = True

    def tap_output_iter(self, run_id: Any, output: Any) -> Any:
        return output

    tap_output_aiter = tap_output_iter


def force(model: Any, options: dict[str, Any], is_async: bool) -> bool:
    """Ask one call to stream. Returns whether it now does, and would not have by itself."""
    if model._should_stream(async_api=is_async, **options):
        return False
    manager = options["run_manager"]
    manager.handlers = [*manager.handlers, _WantsStream()]
    return bool(model._should_stream(async_api=is_async, **options))


def is_finished(model: Any, reply: BaseMessage) -> bool:
    """A model that is not known to give a finish reason is taken at its word."""
    if _GIVE_REASON.isdisjoint(kind.__module__.partition(".")[0] for kind in type(model).__mro__):
        return True
    about = reply.response_metadata
    return (
        any(map(about.get, _FINISH_KEYS))
        or about.get("status") in ("completed", "incomplete")  # OpenAI's Responses API.
        or getattr(model, "require_finish_signal", None) is False
    )
