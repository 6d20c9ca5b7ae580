"""Every vendor refuses a tool call with no result after it, and a result with no call."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    ToolMessage,
    convert_to_messages,
)

NO_RESULT = (
    "No result was recorded. The run failed, was stopped, or went on while this call waited for a "
    "person. A call that was not approved has not run; any other may or may not have taken effect."
)


def paired(messages: Sequence[Any]) -> list[BaseMessage]:
    """The conversation with each tool call followed by its result, or by word that it has none."""
    result: list[BaseMessage] = []
    used: set[str] = set()
    waiting: list[tuple[str | None, int, str]] = []
    for message in convert_to_messages(messages):
        if isinstance(message, AIMessage):
            sent = with_own_ids(message, used)
            result.append(sent)
            places = []
            for asked, call in zip(message.tool_calls, sent.tool_calls, strict=True):
                call_id, name = str(call["id"]), call["name"]
                places.append((asked["id"], len(result), call_id))
                result.append(
                    ToolMessage(NO_RESULT, name=name, tool_call_id=call_id, status="error")
                )
            waiting[:0] = places  # A repeated id means its latest call.
        elif not isinstance(message, ToolMessage):
            result.append(message)
        elif found := next((each for each in waiting if each[0] == message.tool_call_id), None):
            waiting.remove(found)
            result[found[1]] = message.model_copy(update={"tool_call_id": found[2]})
        else:
            note = f"(Not from the user. An earlier tool call gave this result.)\n{message.text}"
            result.append(HumanMessage(note, id=message.id))
    return result


def with_own_ids(message: AIMessage, used: set[str]) -> AIMessage:
    """The message with only its whole calls, none of which has an id in `used`."""
    calls = []
    for call in message.tool_calls:
        call_id = call["id"]
        while not call_id or call_id in used:
            call_id = f"{call_id or 'call'}_{len(used)}"
        used.add(call_id)
        calls.append({**call, "id": call_id})
    if calls == message.tool_calls and not message.invalid_tool_calls:
        return message
    # A vendor's own blocks would still hold the calls as they were.
    extras = {key: value for key, value in message.additional_kwargs.items() if key != "tool_calls"}
    return AIMessage(str(message.text), tool_calls=calls, additional_kwargs=extras, id=message.id)
