"""The scripted model."""

import json
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolCall, ToolMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable


class ScriptedModel(BaseChatModel):
    """Not a real model. It picks one of its listed replies by looking at the conversation."""

    replies: list[dict[str, Any]]
    delay: float = 0
    model_name: str = "scripted"

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tool_names=[tool.name for tool in tools])

    def with_structured_output(self, schema: Any, **options: Any) -> Runnable[Any, Any]:
        if isinstance(schema, dict):  # A JSON schema, which is how middleware asks.
            model = self.bind(answer_keys=list(schema["properties"]))
            return model | (lambda reply: json.loads(reply.content))
        model = self.bind(answer_keys=list(schema.model_fields))
        return model | (lambda reply: schema.model_validate_json(reply.content))

    def _generate(self, messages: list[BaseMessage], *args: Any, **bound: Any) -> ChatResult:
        return generate_from_stream(self._stream(messages, **bound))

    def _stream(
        self, messages: list[BaseMessage], *args: Any, **bound: Any
    ) -> Iterator[ChatGenerationChunk]:
        replies = self._choose(messages, bound.get("tool_names", []), bound.get("answer_keys", []))
        values = self._values(messages)
        text = replies[0].get("text", "")
        if answer := self._as_object(text):
            text = json.dumps(self._fill(answer, values), ensure_ascii=False)
        for word in re.findall(r"\s*\S+|\s+", text if answer else self._fill(text, values)):
            time.sleep(self.delay)
            yield ChatGenerationChunk(message=AIMessageChunk(content=word))
        last = AIMessageChunk(content="", response_metadata={"model_name": self.model_name})
        for number, reply in enumerate(replies if "tool" in replies[0] else (), len(messages)):
            arguments = self._fill(reply["arguments"], values)
            call = ToolCall(name=reply["tool"], args=arguments, id=f"call_{number}")
            last += AIMessageChunk(content="", tool_calls=[call])
        yield ChatGenerationChunk(message=last)

    def _choose(
        self, messages: list[BaseMessage], tools: list[str], keys: list[str]
    ) -> list[dict[str, Any]]:
        """The next reply, and the calls that are made at once with it."""
        turns: list[list[dict[str, Any]]] = []
        for reply in self.replies:
            last = turns[-1][-1].get("tool", "") if turns else ""
            if not last or last.startswith("transfer_to_") or "when" in reply:
                turns.append([])
            turns[-1].append(reply)
        objects = [self._as_object(turn[-1].get("text", "")) for turn in turns]
        fitting = [
            t
            for t, o in zip(turns, objects, strict=True)
            if (set(keys) <= set(o) if keys else not o)
        ]
        turns = fitting if fitting or keys else turns
        asked = [m.text for m in messages if m.type == "human"]
        prompt = [*asked[-1:], *(m.text for m in messages if m.type == "system")]
        usual = [turn for turn in turns if "when" not in turn[0]]
        special = [turn for turn in turns if "when" in turn[0]]
        chosen = [t for text in prompt for t in special if self._match(t[0]["when"], text)]
        called: Counter[str] = Counter()
        answered = {m.tool_call_id for m in messages if isinstance(m, ToolMessage)}
        for message in messages:
            if isinstance(message, AIMessage):
                names = Counter(
                    call["name"] for call in message.tool_calls if call["id"] in answered
                )
                called = called + names if names else names
        for turn in [*chosen, *usual[: max(len(asked), 1)][-1:]]:
            for place, reply in enumerate(turn, 1):
                called[reply.get("tool", "")] -= 1
                if "tool" not in reply or (reply["tool"] in tools and called[reply["tool"]] < 0):
                    more = takewhile(lambda each: each.get("together"), turn[place:])
                    return [reply, *(each for each in more if each.get("tool") in tools)]
        wanted = f"a JSON reply with {keys}" if keys else "a reply"
        raise ValueError(f"The scripted model has nothing to say to {prompt[:1]}. Add {wanted}.")

    def _values(self, messages: list[BaseMessage]) -> dict[str, str]:
        values: dict[str, str] = {}
        results: list[str] = []
        for message in messages:
            results = [*results, message.text] if message.type == "tool" else []
            if results:
                values["result"] = "\n".join(results)
            if message.type == "human":
                values["input"] = message.text
            for reply in self.replies if message.type in ("human", "system") else ():
                if "when" in reply and (found := self._match(reply["when"], message.text)):
                    values.update(found.groupdict())
        return values

    @staticmethod
    def _match(when: str, text: str) -> re.Match[str] | None:
        """In `when`, {name} stands for one word and {name...} for the rest of the line."""
        pieces = re.split(r"\{([A-Za-z]\w*)(\.\.\.)?\}", when)
        pattern = re.escape(pieces[0])
        for name, rest, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            pattern += f"(?P<{name}>" + (".+)" if rest else r"[\w-]+)") + re.escape(after)
        return re.search(rf"(?<![a-z]){pattern}(?![a-z])", text, re.IGNORECASE)

    @classmethod
    def _fill(cls, value: Any, values: dict[str, str]) -> Any:
        if isinstance(value, str):
            return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), value)
        if isinstance(value, dict):
            return {key: cls._fill(item, values) for key, item in value.items()}
        return [cls._fill(item, values) for item in value] if isinstance(value, list) else value

    @staticmethod
    def _as_object(text: str) -> dict[str, Any]:
        try:
            return dict(json.loads(text)) if text.lstrip().startswith("{") else {}
        except ValueError:
            return {}
