"""Clients take a stream that just stops for a finished reply, and complete its JSON."""

import json
import re
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, message_chunk_to_message
from langchain_core.outputs import LLMResult

from .reply_watch import NoReplyError

ENDING_NAMES = ("finish_reason", "stop_reason", "done_reason", "stopReason", "status")
GOOD_ENDINGS = {"stop", "end_turn", "stop_sequence", "completed", "complete", "eos", "eos_token"}
CALL_ENDINGS = {"tool_calls", "tool_call", "tool_use", "function_call"}
LENGTH_ENDINGS = {"length", "max_tokens", "max_output_tokens"}
# Some chat templates write the opening tag themselves, so that the reply has only the closing one.
PREAMBLE = re.compile(r"(?sm)\s*<think>(.*?)(?:</think>\s*|\Z)|((?:(?!<think>).)*?)^</think>\n\s*")


class WholeReplies(BaseCallbackHandler):
    """Fails a model call unless its reply is whole, and keeps reasoning out of the reply's text."""

    raise_error = True
    run_inline = True

    def __init__(self, may_be_cut: bool = False, gives_reason: bool = True) -> None:
        self.may_be_cut, self.gives_reason = may_be_cut, gives_reason
        self.calls: dict[UUID, tuple[bool, list[Any]]] = {}
        """For each call under way, whether its reply is to be structured, and its chunks."""

    def on_chat_model_start(self, *sent: Any, run_id: UUID, **details: Any) -> None:
        self.calls[run_id] = ("ls_structured_output_format" in details["options"], [])

    def on_llm_new_token(self, token: Any, *, run_id: UUID, chunk: Any = None, **_: Any) -> None:
        """Only the chunks show a tool's arguments as they came, before LangChain completes them."""
        is_structured, chunks = self.calls[run_id]
        chunks += [chunk.message] if chunk else []
        if chunk and chunk.message.chunk_position == "last":
            self.check(chunks[0] + chunks[1:], is_structured)

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **details: Any) -> None:
        reply: Any = response.generations[0][0]
        self.check(reply.message, self.calls.pop(run_id)[0])

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **details: Any) -> None:
        self.calls.pop(run_id, None)
        cause = error.__cause__
        while cause and not isinstance(cause, NoReplyError):
            cause = cause.__cause__
        if cause:  # Anthropic's client would say only "Connection error".
            raise NoReplyError(*cause.args) from None

    def check(self, reply: AIMessage, is_structured: bool) -> None:
        set_preamble_apart(reply)
        try:
            self.check_ending(reply, self.may_be_cut and not is_structured)
            check_content(reply, is_structured)
        except (ConnectionError, ValueError) as error:
            # LangChain's own errors carry the reply under this name.
            error.raw_message = message_chunk_to_message(reply)  # type: ignore[union-attr]
            raise

    def check_ending(self, reply: AIMessage, may_be_cut: bool) -> None:
        reason = ending_of(reply)
        refusals = (block.get("refusal") for block in reply.content_blocks)
        if refusal := next(filter(None, refusals), reply.additional_kwargs.get("refusal")):
            raise ValueError(f"The model refused: {refusal}")
        if reason == "refusal":
            raise ValueError(f"The model's reply is a refusal. {reply.text:.200}".strip())
        if self.gives_reason and not reason:
            raise ConnectionError("The model's reply broke off before its end. Try again.")
        good = GOOD_ENDINGS | CALL_ENDINGS
        if may_be_cut and not reply.tool_calls:
            good |= LENGTH_ENDINGS
        if reason and reason.lower() not in good:
            raise ValueError(f"The server cut the model's reply short. Its reason: {reason}.")


def set_preamble_apart(reply: AIMessage) -> None:
    known = reply.additional_kwargs.get("reasoning_content")
    preamble = PREAMBLE.match(reply.content) if isinstance(reply.content, str) else None
    if preamble and not (known and preamble[2]):
        reply.additional_kwargs["reasoning_content"] = known or preamble[1] or preamble[2] or ""
        reply.content = reply.content[preamble.end() :]


def ending_of(reply: AIMessage) -> str:
    facts = reply.response_metadata
    reasons = [
        (facts.get("incomplete_details") or {}).get("reason"),
        *map(facts.get, ENDING_NAMES),
        (facts.get("prompt_feedback") or {}).get("block_reason"),
    ]
    # A reason that two chunks gave is there twice.
    return re.sub(r"^(.+?)\1+$", r"\1", str(next(filter(None, reasons), "")))


def check_content(reply: AIMessage, is_structured: bool) -> None:
    calls = getattr(reply, "tool_call_chunks", ())
    for call in [*reply.invalid_tool_calls, *(c for c in calls if not is_json(c["args"] or "{}"))]:
        said = f"{call['name']}({call['args']!s:.200})"
        raise ValueError(f"The model's tool call broke off, or is not JSON: {said}")
    text = reply.text.strip()
    if reply.tool_calls:
        return
    if not text and all(block["type"] in ("text", "reasoning") for block in reply.content_blocks):
        raise ValueError(f"The model's reply is empty. Its reason: {ending_of(reply) or 'none'}.")
    if is_structured and not is_json(text.strip("`").removeprefix("json")):
        raise ValueError(f"The model did not answer in the form that was asked for: {text:.200}")


def is_json(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except ValueError:
        return False
    return True
