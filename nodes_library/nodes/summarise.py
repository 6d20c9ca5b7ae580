"""Replaces the older part of a long conversation with a model's summary."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from nodes_library import _models as shared
from nodes_library._middleware.form import SUMMARY_FIELDS
from nodes_library._middleware.problems import summary_problems
from nodes_library._middleware.writing import summariser
from nodes_library._tools import CONVERSATION
from nodes_library._writing import function, helper, imported, update
from studio.model.kinds import (
    Action,
    Code,
    NodeKind,
    Part,
    Problem,
    Text,
    identifier,
    merges_messages,
)


class Summarise(NodeKind):
    id = "summarise"
    title = "Summarise history"
    category = "Models"
    color = "accent"
    icon = "note"
    description = "Once a conversation is long, replaces its older messages with a summary."
    keywords = "summarize summary compress trim shorten 总结 摘要 压缩"
    fields = (shared.MODEL, replace(CONVERSATION, access="both"), *SUMMARY_FIELDS)

    def summary(self, part: Part) -> str:
        return Text("at {count} tokens", count=part["summarise_at"])

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from summary_problems(part)
        if not merges_messages(part.keys[part["messages"]]):
            message = Text(
                "“{name}” cannot remove messages from “{key}”. "
                "Give that key the reducer add_messages.",
                name=part.name,
                key=part["messages"],
            )
            yield part.problem("wrong-key-type", message, field="messages")

    def packages(self, part: Part) -> Mapping[str, str]:
        return {"langchain": "langchain"}

    def write(self, part: Part, code: Code) -> Action:
        name, key = code.name(f"{identifier(part.name)}_middleware"), part["messages"]
        code.add(f"{name} = {summariser(part, code, part['model'])}")
        runtime = imported(code, "langgraph.runtime", "get_runtime")
        changes = helper(code, "history.changes", "changes")
        body = [
            f"messages = {code.read(key, '[]')}",
            f'result = {name}.before_model({{"messages": messages}}, {runtime}())',
            "if not result:",
            "    return {}",
            'shorter = [message for message in result["messages"] if message.type != "remove"]',
            f"return {update({key: f'{changes}(messages, shorter)'})}",
        ]
        return function(part, code, body)
