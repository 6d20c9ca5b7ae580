"""Sending only the end of a long conversation."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import BaseMessage, trim_messages

from .pairing import paired
from .tokens import count_tokens


def latest(conversation: Sequence[Any], tokens: int) -> list[BaseMessage]:
    """The latest whole turns that fit, and the current one even if it does not."""
    messages = paired(conversation)
    instructions = [message for message in messages[:1] if message.type == "system"]
    rest, room = messages[len(instructions) :], max(tokens - count_tokens(instructions), 0)
    kept = trim_messages(rest, max_tokens=room, token_counter=count_tokens, start_on="human")
    turns = [place for place, message in enumerate(rest) if message.type == "human"]
    return instructions + (kept or rest[turns[-1] if turns else 0 :])
