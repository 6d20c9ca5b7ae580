"""A file stays in its conversation, so one that a model cannot read would fail every later turn."""

import logging
import re
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_messages

FILE_TYPES = ("image", "file", "audio", "video")
ABOUT_FILES = re.compile(
    r"(?i)(?<![a-z])(image|file|pdf|document(?!ation)|audio|video|media|mime|multimodal|vision)"
)


def ask_readable(ask: Callable[[Any], Any], messages: Sequence[Any], saved: Sequence[Any]) -> Any:
    """Ask a model, and again without the files of earlier turns if it refuses a file."""
    while True:
        try:
            return ask(messages)
        except Exception as error:
            if not (messages := with_fewer_files(messages, saved, error)):
                raise


async def aask_readable(
    ask: Callable[[Any], Awaitable[Any]], messages: Sequence[Any], saved: Sequence[Any]
) -> Any:
    while True:
        try:
            return await ask(messages)
        except Exception as error:
            if not (messages := with_fewer_files(messages, saved, error)):
                raise


def with_fewer_files(messages: Sequence[Any], saved: Sequence[Any], error: Exception) -> list[Any]:
    """The next request, or nothing. The user's last message in `saved` keeps its files."""
    status = getattr(error, "status_code", None)
    is_refusal = status in (None, 400, 404, 415, 422, 500) and not hasattr(error, "raw_message")
    if not (status == 413 or (is_refusal and ABOUT_FILES.search(str(error)))):
        return []
    said = [each.id for each in convert_to_messages(saved) if is_from_user(each)]
    current = next((at for at, each in enumerate(messages) if each.id in said[-1:]), 0)
    earlier = messages[:current]
    held = {block["type"] for message in earlier for block in message.content_blocks}
    types = held.intersection(FILE_TYPES)
    if not types:
        return []
    # More models read images than other files, so images are the last to go.
    types = types - {"image"} or types
    logging.getLogger(__name__).warning(
        "The model refused a file. It is asked again without each %s of earlier turns.",
        " and ".join(sorted(types)),
    )
    return [*(without_files(message, types) for message in earlier), *messages[current:]]


def is_from_user(message: BaseMessage) -> bool:
    return message.type == "human" and "lc_source" not in message.additional_kwargs


def without_files(message: BaseMessage, types: set[str]) -> BaseMessage:
    blocks: list[Any] = list(message.content_blocks)
    if not any(block["type"] in types for block in blocks):
        return message
    for place, block in enumerate(blocks):
        if block["type"] in types:
            name = block.get("extras", {}).get("filename") or block["type"]
            note = f"(Not from the user. The attachment {name} is left out: it could not be sent.)"
            blocks[place] = {"type": "text", "text": note}
    return message.model_copy(update={"content": blocks})
