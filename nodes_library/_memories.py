"""Saving and finding memories, as a node and as a tool."""

from __future__ import annotations

from dataclasses import replace

from nodes_library._embeddings import (
    EMBEDDING_FIELDS,
    SEARCH_BY,
    Searching,
    embeddings,
    method,
    model_name,
)
from nodes_library._writing import helper
from studio.model.kinds import Code, Control, Field, Part, Text, identifier, literal

SEARCHES = ("action", ("search",))
ACTION = Field(
    "action", "Action", Control.CHOICE, "search", choices=(("search", "Search"), ("save", "Save"))
)
USER = Field(
    "user",
    "Whose memory",
    Control.PROMPT,
    "everyone",
    help="Each name has memories of its own.",
    placeholder="{user_id}",
    required=True,
)
RECALL_FIELDS = (
    Field("limit", "Most results", Control.INTEGER, 5, minimum=1, shown_if=SEARCHES),
    replace(SEARCH_BY, shown_if=SEARCHES),
    *EMBEDDING_FIELDS,
)


class Remembering(Searching):
    """A kind whose form has `ACTION`, `USER` and `RECALL_FIELDS`."""

    icon = "brain"
    changes_only_store = True

    def summary(self, part: Part) -> str:
        if part["action"] == "save":
            return Text("saves for {user}", user=part["user"])
        return Text("recalls for {user}", user=part["user"])

    def has_effect(self, part: Part) -> bool:
        return bool(part["action"] == "save")


def saving(code: Code, user: str, text: str) -> str:
    return f"{helper(code, 'retrieval.memory', 'save_memory')}({user}, {text})"


def recalling(part: Part, code: Code, user: str, text: str) -> str:
    """An expression for the memories that bear on a text."""
    if method(part) == "keywords":
        known = f"{helper(code, 'retrieval.memory', 'memories_of')}({user})"
        relevant = helper(code, "retrieval.recall", "most_relevant")
        return f"{relevant}({known}, {text}, {part['limit']})"
    name = code.name(f"{identifier(part.name)}_memories")
    recall = helper(code, "retrieval.recall_by_meaning", "RecallByMeaning")
    options = f"model={model_name(part, code)}, least_score={literal(part['min_score'])}"
    code.add(f"{name} = {recall}({embeddings(part, code)}, {options})")
    return f"{name}.search({user}, {text}, {part['limit']})"
