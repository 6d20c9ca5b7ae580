"""What the kinds that call a model have in common."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from nodes_library._writing import bare, helper, imported, invoke
from studio.model.kinds import (
    MESSAGES,
    Code,
    Control,
    Field,
    Part,
    Problem,
    ResourceKind,
    Settings,
    Text,
    holds_messages,
)

MODEL = Field("model", "Model", Control.MODEL, required=True)
SYSTEM = Field(
    "system", "Instructions", Control.PROMPT, help="The system message. {key} is a state value."
)
PROMPT = Field(
    "prompt",
    "Prompt",
    Control.PROMPT,
    help="Sent as the user's message, after the conversation. It is not saved in the state.",
)
HISTORY = Field(
    "history",
    "Conversation",
    Control.STATE_KEY,
    help="The list of messages to send.",
    key_type=MESSAGES,
)
HISTORY_TOKENS = Field(
    "history_tokens",
    "Trim conversation to (tokens)",
    Control.INTEGER,
    0,
    help="Send only the latest turns that fit, by an estimate. 0 sends them all.",
    minimum=0,
    advanced=True,
)
FALLBACK = Field(
    "fallback", "Fallback model", Control.MODEL, help="Asked when the first fails.", advanced=True
)
OUTPUT = Field(
    "output",
    "Reply goes to",
    Control.STATE_KEY,
    "messages",
    help="A list of messages gets the message, and any other key gets its text.",
    required=True,
    access="write",
    key_type=MESSAGES,
    gives=("str", "list", "messages"),
    collects=True,
)


def is_scripted(profile: Part | None) -> bool:
    return bool(profile and isinstance(profile.kind, ResourceKind) and profile.kind.scripted)


def model_title(part: Part) -> str:
    profile = part.resource("models", part["model"])
    title = profile.summary() if profile else Text("no model")
    return Text("scripted") if is_scripted(profile) else title


def first_history(part: Part) -> Settings:
    """A new node is sent the conversation, unless its graph does without one."""
    return {"history": "messages"} if "messages" in part.keys or not part.keys else {}


def history_key(part: Part) -> str:
    """The conversation that a node sends. With no prompt, it is the one that it replies to."""
    if part["history"] or part["prompt"]:
        return str(part["history"])
    key = str(part.settings.get("output", "messages"))
    return key if holds_messages(part.keys.get(key)) else ""


def conversation(part: Part, code: Code, note: str = "") -> str:
    """An expression for the messages to send. `note` is text that follows the instructions."""
    return sendable(part, code, gathered(part, code, note=note))


def gathered(part: Part, code: Code, with_system: bool = True, note: str = "") -> str:
    """An expression for the instructions, the history and the prompt, as they stand."""
    texts = [code.prompt(part["system"])] if with_system and part["system"] else []
    items = [
        f"{imported(code, 'langchain_core.messages', 'SystemMessage')}({bare(text)})"
        for text in ([*texts, code.text(note)] if note else texts)
    ]
    if key := history_key(part):
        history = code.read(key, "[]")
        if part["history_tokens"]:
            history = (
                f"{helper(code, 'history.trimming', 'latest')}({history}, {part['history_tokens']})"
            )
        items.append(f"*{history}")
    if part["prompt"]:
        human = imported(code, "langchain_core.messages", "HumanMessage")
        items.append(f"{human}({bare(code.prompt(part['prompt']))})")
    return items[0][1:] if len(items) == 1 and key else f"[{', '.join(items)}]"


def asks_server(part: Part) -> bool:
    """Whether any of its models is a real one. A scripted model takes any conversation."""
    profiles = (part.resource("models", name) for _, _, (_, name) in part.references("model"))
    return not all(map(is_scripted, profiles))


def sendable(part: Part, code: Code, messages: str) -> str:
    """An expression for the messages in a form that no server refuses."""
    if not asks_server(part):
        return messages
    return f"{helper(code, 'history.sendable', 'sendable')}({messages})"


def asking(part: Part, code: Code, model: str, is_async: bool = False) -> str:
    """An expression for a model's answer to `messages`."""
    if not ((key := history_key(part)) and asks_server(part)):
        return invoke(model, "messages", is_async)
    ask = helper(code, "history.refused_files", "aask_readable" if is_async else "ask_readable")
    saved = code.read(key, "[]")
    if is_async:
        return f"await {ask}({model}.ainvoke, messages, {saved})"
    return f"{ask}({model}.invoke, messages, {saved})"


def conversation_problems(part: Part) -> Iterator[Problem]:
    key = history_key(part)
    if key and not holds_messages(part.keys.get(key)):
        message = Text(
            "“{key}” is not a list of messages. Put {{key}} in the prompt of “{name}”.",
            key=key,
            name=part.name,
        )
        yield part.problem("wrong-key-type", message, field="history")
    elif not key and not part["prompt"] and not part["system"]:
        message = Text(
            "“{name}” has nothing to send. Write a prompt, or choose a conversation.",
            name=part.name,
        )
        yield part.problem("missing-setting", message, field="prompt")


def models(part: Part, code: Code, bind: str = "", schema: str = "", is_open: bool = False) -> str:
    """The part's model and its fallback, each with tools or an output schema bound.

    `is_open` says that the schema may have an open dict or an untyped list.
    """

    def bound(name: str) -> str:
        model, profile = code.resource("models", name).expression, part.resource("models", name)
        if schema and profile and isinstance(profile.kind, ResourceKind):
            return profile.kind.structured(profile, code, model, schema, is_open)
        return f"{model}.bind_tools({bind})" if bind else model

    first = bound(part["model"])
    return f"{first}.with_fallbacks([{bound(part['fallback'])}])" if part["fallback"] else first


def script_of(part: Part, model: str) -> Part | None:
    """A model if it is scripted, or else the script that was set aside when it was switched."""
    profiles = (part.resource("models", name) for name in (model, f"{model}_scripted"))
    return next(filter(is_scripted, profiles), None)


def script_reply(part: Part, reply: dict[str, Any]) -> None:
    """Give a new part's scripted model a structured reply, so that the part runs at once."""
    profile = script_of(part, part["model"])
    row = {"text": json.dumps(reply, ensure_ascii=False)}
    if profile and row not in profile["replies"]:
        profile.configure(replies=[*profile["replies"], row])


def answered(answer: str = "answer") -> list[str]:
    """Lines that refuse the `None` which stands for a model's failure to fill in a schema."""
    return [
        f"if {answer} is None:",
        '    raise ValueError("The model did not answer in the form that was asked for.")',
    ]
