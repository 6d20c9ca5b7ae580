"""The rules of all vendors at once, since a fallback or a gateway may be any of them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from .pairing import paired

YOUR_TURN = "(The user has added nothing. Reply as your instructions say.)"


def sendable(messages: Sequence[Any]) -> list[BaseMessage]:
    """The conversation in a form that any model server takes. The saved one is not changed."""
    instructions: list[BaseMessage] = []
    turns: list[BaseMessage] = []
    for message in filter(says_something, with_text_results(paired(messages))):
        if isinstance(message, SystemMessage) and not turns:
            instructions.append(message)
        elif isinstance(message, SystemMessage):
            turns.append(HumanMessage(f"(A system message, not from the user.)\n{message.text}"))
        else:
            if isinstance(message, AIMessage) and (not turns or isinstance(turns[-1], AIMessage)):
                turns.append(HumanMessage(YOUR_TURN))
            turns.append(message)
    if not turns or isinstance(turns[-1], AIMessage):
        turns.append(HumanMessage(YOUR_TURN))
    if len(instructions) > 1:
        instructions = [SystemMessage("\n\n".join(message.text for message in instructions))]
    return [*instructions, *turns]


def with_text_results(messages: Sequence[BaseMessage]) -> Iterator[BaseMessage]:
    """Most servers take a tool's images and files only as a message after the results."""
    for are_results, group in groupby(messages, lambda message: message.type == "tool"):
        files: list[Any] = []
        for message in group:
            blocks = message.content_blocks if are_results else []
            files += (own := [block for block in blocks if block["type"] in ("image", "file")])
            yield message.model_copy(update={"content": str(message.text)}) if own else message
        if files:
            note = {"type": "text", "text": "(Not from the user. The tools above gave these.)"}
            yield HumanMessage([note, *files])


def says_something(message: BaseMessage) -> bool:
    if message.text.strip() or isinstance(message, ToolMessage):
        return True
    if isinstance(message, AIMessage):
        return bool(message.tool_calls)
    return any(block["type"] != "text" for block in message.content_blocks)
