"""`ChatOpenAI` reads only what OpenAI itself sends, and only in the way that OpenAI sends it."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_openai.chat_models.base import BaseChatOpenAI
from openai.lib._parsing import type_to_response_format_param
from pydantic import BaseModel


class CompatibleReplies(BaseChatOpenAI):
    """Keeps the reasoning of a server that is not OpenAI's, sends it back, and mends its stream."""

    needs_reasoning: bool = False
    """DeepSeek refuses a tool call that lacks the field, even one that another model made."""

    def with_structured_output(self, schema: Any = None, **options: Any) -> Any:
        is_class = isinstance(schema, type) and issubclass(schema, BaseModel)
        if is_class and options.get("method", "json_schema") == "json_schema":
            # The request is the same, but LangChain parses the reply, once its preamble is gone.
            options |= {"method": "json_mode", "response_format": schema, "strict": None}
        return super().with_structured_output(schema, **options)

    def _get_request_payload(self, input_: Any, **options: Any) -> dict[str, Any]:
        payload = super()._get_request_payload(input_, **options)
        if form := payload.pop("response_format", None):
            # The SDK would parse the reply if it saw this.
            form = {"response_format": type_to_response_format_param(form)}
            payload["extra_body"] = {**(payload.get("extra_body") or {}), **form}
        messages = self._convert_input(input_).to_messages()
        for message, sent in zip(messages, payload["messages"], strict=True):
            if sent["role"] == "assistant" and ("tools" in payload or "tool_calls" in sent):
                self._send_back(message, sent)
        return payload

    def _send_back(self, message: BaseMessage, sent: dict[str, Any]) -> None:
        """A server gets only the fields that it sent itself, since some refuse any other."""
        kept = message.additional_kwargs.get("send_back", {})
        kept = kept if kept.get("model") == self.model_name else {}
        if field := "reasoning_content" if self.needs_reasoning else kept.get("field"):
            sent[field] = message.additional_kwargs.get("reasoning_content") or ""
        if details := kept.get("details"):
            sent["reasoning_details"] = details
        for call in sent.get("tool_calls", ()):
            if signature := kept.get("signatures", {}).get(call["id"]):
                call["extra_content"] = signature

    def _create_chat_result(self, response: Any, generation_info: Any = None) -> ChatResult:
        result = super()._create_chat_result(response, generation_info)
        for choice, made in zip(response.to_dict()["choices"], result.generations, strict=True):
            reply = CompatibleReply(self.model_name)
            reply.note(choice["message"], made.message)
            made.message.additional_kwargs |= reply.to_send_back()
        return result

    def _convert_chunk_to_generation_chunk(self, chunk: Any, *more: Any) -> Any:
        choice = (chunk.get("choices") or [{}])[0]
        choice["delta"] = choice.get("delta") or {}  # A finish reason may come with none.
        if made := super()._convert_chunk_to_generation_chunk(chunk, *more):
            made.message.additional_kwargs["delta"] = choice["delta"]
        return made

    def _stream(
        self, messages: Any, stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Iterator[ChatGenerationChunk]:
        reply = CompatibleReply(self.model_name)
        yield from map(reply.mended, super()._stream(messages, stop=stop, **options))
        yield reply.last_chunk()

    async def _astream(
        self, messages: Any, stop: Any = None, run_manager: Any = None, **options: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        reply = CompatibleReply(self.model_name)
        async for chunk in super()._astream(messages, stop=stop, **options):
            yield reply.mended(chunk)
        yield reply.last_chunk()


class CompatibleReply:
    """What is known of one reply so far."""

    def __init__(self, model: str) -> None:
        self.model = model
        self.kept: dict[str, Any] = {}
        self.calls: list[tuple[int | None, str | None]] = []
        """The server's index and id of each tool call."""
        self.named: set[int] = set()
        self.usage: Any = None
        self.facts: dict[str, Any] | None = None
        self.start: str | None = ""
        """The text so far, while it may be a `<think>` preamble."""
        self.thought = ""

    def note(self, sent: dict[str, Any], message: BaseMessage) -> None:
        """Keep the fields of the server's message, or of a piece of it, that LangChain drops."""
        for field in ("reasoning_content", "reasoning"):
            if isinstance(sent.get(field), str):
                message.additional_kwargs["reasoning_content"] = sent[field]
                self.kept["field"] = field
                break
        if sent.get("refusal"):
            message.additional_kwargs["refusal"] = sent["refusal"]
        if details := sent.get("reasoning_details"):  # OpenRouter has signatures in these.
            self.kept.setdefault("details", []).extend(details)
        for call in sent.get("tool_calls") or ():
            if signature := call.get("extra_content"):  # Gemini has them here.
                self.kept.setdefault("signatures", {})[call.get("id") or self.calls[-1][1]] = (
                    signature
                )

    def to_send_back(self) -> dict[str, Any]:
        return {"send_back": {"model": self.model, **self.kept}} if self.kept else {}

    def mended(self, chunk: ChatGenerationChunk) -> ChatGenerationChunk:
        message: Any = chunk.message
        # LangChain adds up what is repeated, such as a running count or the finish reason.
        self.usage, message.usage_metadata = message.usage_metadata or self.usage, None
        self.facts = {**(self.facts or {}), **(chunk.generation_info or {})}
        for piece in message.tool_call_chunks:
            self.number(piece)
        self.note(message.additional_kwargs.pop("delta"), message)
        thought, message.content = self.split(message.content)
        if thought:
            message.additional_kwargs["reasoning_content"] = thought
        return ChatGenerationChunk(message=message)

    def last_chunk(self) -> ChatGenerationChunk:
        if self.facts is None:
            raise ConnectionError("The server did not stream its reply, as it was asked to.")
        rest = "" if self.thought else self.start or ""
        message = AIMessageChunk(
            content=rest,
            additional_kwargs=self.to_send_back(),
            usage_metadata=self.usage,
            chunk_position="last",
        )
        return ChatGenerationChunk(message=message, generation_info=self.facts)

    def number(self, piece: Any) -> None:
        """Some servers give all calls one index, or none. A name with a new id begins a call."""
        known = [
            number
            for number, (index, call) in enumerate(self.calls)
            if index == piece["index"]
            and (call == piece["id"] or not (piece["id"] and piece["name"]))
        ]
        if known:
            piece["id"] = None
        else:
            self.calls.append((piece["index"], piece["id"]))
        number = piece["index"] = known[-1] if known else len(self.calls) - 1
        if number in self.named:
            piece["name"] = None
        elif piece["name"]:
            self.named.add(number)

    def split(self, text: Any) -> tuple[str, Any]:
        """A piece of text as reasoning and answer. What may be half a tag is held back."""
        if self.start is None or isinstance(text, list):
            return "", text
        start = self.start = self.start + text
        if "<think>".startswith(start.lstrip()):
            return "", ""
        if not start.lstrip().startswith("<think>"):
            self.start = None
            return "", start
        thought, closed, answer = start.partition("<think>")[2].partition("</think>")
        told, self.thought = len(self.thought), thought if closed else thought[: -len("</think")]
        if answer.strip():
            self.start = None
        return self.thought[told:], answer.lstrip()
