"""Middleware may rewrite an agent's conversation, so its messages are told apart by their ids."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_messages


def numbered(messages: Sequence[Any], history: Sequence[Any]) -> list[BaseMessage]:
    """The messages, where those that are not in `history` have an id that outlasts a pause."""
    known = {getattr(message, "id", None) for message in history} - {None}
    return [
        message if message.id in known else message.model_copy(update={"id": f"unsaved-{place}"})
        for place, message in enumerate(convert_to_messages(messages))
    ]


def saved(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    return [message for message in messages if not str(message.id).startswith("unsaved-")]


def added(given: Sequence[BaseMessage], messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """What the agent and its tools said."""
    known = {message.id for message in given}
    return [message for message in messages if message.id not in known and message.type != "human"]
