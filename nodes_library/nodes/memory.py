"""Saves and finds what is known about a user, across threads."""

from __future__ import annotations

from types import MappingProxyType

from nodes_library._memories import (
    ACTION,
    RECALL_FIELDS,
    SEARCHES,
    USER,
    Remembering,
    recalling,
    saving,
)
from nodes_library._writing import function, latest_text, update
from studio.model.kinds import Action, Code, Control, Field, NodeKind, Part, Settings, base_type


class Memory(Remembering, NodeKind):
    id = "memory"
    title = "Memory"
    category = "Tools and data"
    description = "Saves a fact about a user, or finds those that bear on a question."
    keywords = "remember recall store save 记忆 记住"
    keyword_settings = MappingProxyType(
        {word: {"action": "save"} for word in ("save", "remember", "记住")}
    )
    fields = (
        ACTION,
        USER,
        Field(
            "text",
            "Text",
            Control.PROMPT,
            help="What to save or to search for. Empty text saves nothing, and finds the newest.",
        ),
        Field(
            "output",
            "Results go to",
            Control.STATE_KEY,
            "memories",
            required=True,
            shown_if=SEARCHES,
            access="write",
            key_type="list[str]",
            gives=("list", "str"),
            collects=True,
        ),
        *RECALL_FIELDS,
    )

    def starter(self, part: Part) -> Settings:
        settings = {"user": "{user_id}"} if "user_id" in part.keys else {}
        return {**settings, "text": latest_text(part)}

    def write(self, part: Part, code: Code) -> Action:
        user, text = code.prompt(part["user"]), code.prompt(part["text"])
        if part["action"] == "save":
            return function(part, code, [saving(code, user, text), "return {}"])
        found = recalling(part, code, user, text)
        if base_type(part, part["output"]) == "str":
            found = f'"\\n".join({found})'
        return function(part, code, [f"return {update({part['output']: found})}"])
