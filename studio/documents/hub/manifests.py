"""Reads and changes the JSON in which the hub keeps a prompt. It stays data throughout."""

from __future__ import annotations

from typing import Any, NamedTuple

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.documents.hub.templates import F_STRING, template_of, text_of
from studio.model.prompts import prompt_keys

Json = dict[str, Any]
_HOLDERS = {"RunnableSequence": "first", "PromptPlayground": "first"}
"""What holds a prompt together with its model, and under which field."""
_CHATS = ("ChatPromptTemplate", "StructuredPrompt")


class Message(NamedTuple):
    role: str
    template: Json | None
    """The fields of its `PromptTemplate`, if it is one text."""


def new_manifest() -> Json:
    path = ["langchain", "prompts", "prompt", "PromptTemplate"]
    return {"lc": 1, "type": "constructor", "id": path, "kwargs": {"template": ""}}


def read_text(manifest: Json, number: int | None, unescaped: bool) -> str:
    prompt = _prompt(manifest)
    fields = _chosen(prompt, number)
    text = text_of(fields["template"], str(fields.get("template_format", F_STRING)), unescaped)
    for given in (x.get("partial_variables") for x in (fields, _fields(prompt))):
        if filled := [key for key in prompt_keys(text) if isinstance(given, dict) and key in given]:
            raise StudioError(
                ErrorCode.REQUEST,
                "The hub keeps a value for “{name}”, which a plain text would lose.",
                name=filled[0],
            )
    return text


def write_text(manifest: Json, number: int | None, text: str) -> None:
    """Replace one message. The others, the model and the output schema stay as they are."""
    prompt = _prompt(manifest)
    fields, before = _chosen(prompt, number), _variables(prompt)
    template, form = template_of(text, str(fields.get("template_format")))
    fields |= {"template": template, "template_format": form}
    fields["input_variables"] = sorted(prompt_keys(text))
    if (chat := _fields(prompt)) is not fields:
        own = set(_texts(chat.get("input_variables"))) - before
        filled = set(_texts(chat.get("partial_variables")))
        chat["input_variables"] = sorted((own | _variables(prompt)) - filled)


def _prompt(manifest: Any) -> Any:
    holder = _HOLDERS.get(_class(manifest))
    prompt = _fields(manifest).get(holder) if holder else manifest
    if _class(prompt) not in ("PromptTemplate", *_CHATS):
        raise StudioError(
            ErrorCode.REQUEST,
            "The hub keeps a {kind} there, and only a text or a chat prompt can be converted.",
            kind=_class(prompt) or "?",
        )
    return prompt


def _messages(prompt: Any) -> list[Message]:
    if _class(prompt) not in _CHATS:
        return [Message("text", _template(prompt))]
    listed = _fields(prompt).get("messages")
    return [
        Message(_class(each).partition("Message")[0].lower() or "placeholder", _inner(each))
        for each in (listed if isinstance(listed, list) else [])
    ]


def _inner(message: Any) -> Json | None:
    held = _fields(message).get("prompt")
    return _template(held[0] if isinstance(held, list) and len(held) == 1 else held)


def _template(value: Any) -> Json | None:
    fields = _fields(value)
    is_text = _class(value) == "PromptTemplate" and isinstance(fields.get("template"), str)
    return fields if is_text else None


def _chosen(prompt: Any, number: int | None) -> Json:
    messages = _messages(prompt)
    if not 1 <= (number or int(len(messages) == 1)) <= len(messages):
        roles = [f"{n} {each.role}" for n, each in enumerate(messages, 1)]
        raise StudioError(
            ErrorCode.REQUEST,
            "Choose one of the prompt’s messages: {messages}.",
            messages=", ".join(roles) or Text("none"),
            choices=roles,
        )
    if (fields := messages[(number or 1) - 1].template) is None:
        raise StudioError(
            ErrorCode.REQUEST, "Message {number} is not one text template.", number=number or 1
        )
    return fields


def _variables(prompt: Any) -> set[str]:
    templates = filter(None, (each.template for each in _messages(prompt)))
    return {name for each in templates for name in _texts(each.get("input_variables"))}


def _texts(value: Any) -> list[str]:
    return [x for x in value if isinstance(x, str)] if isinstance(value, list | dict) else []


def _class(value: Any) -> str:
    path = _texts(value.get("id")) if isinstance(value, dict) else []
    return path[-1][:80] if path else ""


def _fields(value: Any) -> Json:
    fields = value.get("kwargs") if isinstance(value, dict) else None
    return fields if isinstance(fields, dict) else {}
