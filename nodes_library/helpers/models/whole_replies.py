"""Clients take a stream that just stops for a finished reply."""

from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.outputs import LLMResult


class WholeReplies(BaseCallbackHandler):
    """Fails a model call whose reply was cut short, so that half is never taken for the whole."""

    raise_error = True
    run_inline = True

    def __init__(self, may_be_cut: bool = False, gives_reason: bool = True) -> None:
        self.may_be_cut, self.gives_reason = may_be_cut, gives_reason

    def on_llm_end(self, response: LLMResult, **details: Any) -> None:
        reply = response.generations[0][0]
        message = getattr(reply, "message", None)
        facts = {**getattr(message, "response_metadata", {}), **(reply.generation_info or {})}
        names = ("finish_reason", "stop_reason", "done_reason", "stopReason")
        reason = next((str(facts[name]).lower() for name in names if facts.get(name)), "")
        if self.gives_reason and not reason:
            raise ConnectionError("The model's reply broke off before its end. Try again.")
        is_long = reason in ("length", "max_tokens", "model_length")
        if reason in ("content_filter", "safety", "error") or (is_long and not self.may_be_cut):
            raise ValueError(f"The server cut the model's reply short. Its reason: {reason}.")
        if getattr(message, "invalid_tool_calls", None):
            raise ValueError("The model called a tool with arguments that are not JSON. Try again.")
