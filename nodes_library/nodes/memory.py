"""Saves and finds what is known about a user, across threads."""

from __future__ import annotations

from nodes_library._writing import function, helper, latest_text, update
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    NodeKind,
    Part,
    Settings,
    Text,
    base_type,
)

_SEARCH = ("action", ("search",))


class Memory(NodeKind):
    id = "memory"
    title = "Memory"
    category = "Tools and data"
    icon = "brain"
    description = "Saves a fact about a user, or finds those that bear on a question."
    fields = (
        Field(
            "action",
            "Action",
            Control.CHOICE,
            "search",
            choices=(("search", "Search"), ("save", "Save")),
        ),
        Field(
            "user",
            "Whose memory",
            Control.PROMPT,
            "everyone",
            help="Each name has memories of its own.",
            placeholder="{user_id}",
            required=True,
        ),
        Field(
            "text",
            "Text",
            Control.PROMPT,
            help="What to save or to search for. Empty text saves nothing, and finds the newest.",
        ),
        Field("limit", "Most results", Control.INTEGER, 5, minimum=1, shown_if=_SEARCH),
        Field(
            "output",
            "Results go to",
            Control.STATE_KEY,
            "memories",
            required=True,
            shown_if=_SEARCH,
            access="write",
            key_type="list[str]",
            gives=("list", "str"),
        ),
    )

    def starter(self, part: Part) -> Settings:
        settings = {"user": "{user_id}"} if "user_id" in part.keys else {}
        return {**settings, "text": latest_text(part)}

    def summary(self, part: Part) -> str:
        if part["action"] == "save":
            return Text("saves for {user}", user=part["user"])
        return Text("recalls for {user}", user=part["user"])

    def has_effect(self, part: Part) -> bool:
        return bool(part["action"] == "save")

    def write(self, part: Part, code: Code) -> Action:
        user, text = code.prompt(part["user"]), code.prompt(part["text"])
        if part["action"] == "save":
            save = helper(code, "retrieval.memory", "save_memory")
            return function(part, code, [f"{save}({user}, {text})", "return {}"])
        known = f"known = {helper(code, 'retrieval.memory', 'memories_of')}({user})"
        found = (
            f"{helper(code, 'retrieval.recall', 'most_relevant')}(known, {text}, {part['limit']})"
        )
        if base_type(part, part["output"]) == "str":
            found = f'"\\n".join({found})'
        body = [known, f"return {update({part['output']: found})}"]
        return function(part, code, body)
