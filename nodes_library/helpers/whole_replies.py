"""The OpenAI client takes a stream that just stops for a finished reply."""

from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.outputs import LLMResult


class WholeReplies(BaseCallbackHandler):
    """Fails a model call whose reply was cut short, so that half is never taken for the whole."""

    raise_error = True
    run_inline = True

    def __init__(self, may_be_cut: bool = False) -> None:
        self.may_be_cut = may_be_cut

    def on_llm_end(self, response: LLMResult, **details: Any) -> None:
        reply = response.generations[0][0]
        reason = (reply.generation_info or {}).get("finish_reason")
        if not reason:
            raise ConnectionError("The model's reply broke off before its end. Try again.")
        if reason == "content_filter" or (reason == "length" and not self.may_be_cut):
            raise ValueError(f"The server cut the model's reply short. Its reason: {reason}.")
        if getattr(getattr(reply, "message", None), "invalid_tool_calls", None):
            raise ValueError("The model called a tool with arguments that are not JSON. Try again.")
