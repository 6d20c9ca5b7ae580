"""Lets the model decide what to remember, and when to look it up."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nodes_library._memories import ACTION, RECALL_FIELDS, USER, Remembering, recalling, saving
from nodes_library._tools import APPROVAL, DESCRIPTION, ToolKind
from nodes_library.tools._functions import context_problems, tool_function
from studio.model.kinds import Action, Code, Part, Problem, Settings, is_context


class MemoryTool(Remembering, ToolKind):
    id = "memory"
    title = "Memory"
    description = "Lets the model save a fact about the user, or search those that were saved."
    fields = (
        ACTION,
        replace(USER, help="A name, or a context key. The model never chooses it."),
        *RECALL_FIELDS,
        DESCRIPTION,
        APPROVAL,
    )

    def starter(self, part: Part) -> Settings:
        key = part.keys.get("user_id")
        return {"user": "{user_id}"} if key and is_context(key) else {}

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from super().problems(part)
        yield from context_problems(part)

    def write(self, part: Part, code: Code) -> Action:
        user = code.prompt(part["user"])
        if part["action"] == "save":
            body = [
                "if not fact.strip():",
                '    return "The fact is empty, so nothing was saved."',
                saving(code, user, "fact"),
                'return "Saved."',
            ]
            about = "Save a fact about the user for later conversations."
            return tool_function(part, code, about, ["fact: str"], body)
        body = [
            f"found = {recalling(part, code, user, 'query')}",
            'return "\\n".join(found) or "Nothing was found."',
        ]
        about = "Search what was saved about the user. An empty query gives the newest facts."
        return tool_function(part, code, about, ["query: str"], body)
