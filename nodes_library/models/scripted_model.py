"""A model that says what the user listed, for work with no key."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from nodes_library._writing import helper, update
from studio.model.kinds import (
    Code,
    Control,
    Field,
    Part,
    Problem,
    ResourceKind,
    Settings,
    Text,
    did_you_mean,
    identifier,
    literal,
    sentences,
)

_COLUMNS = (
    Field("when", "When the prompt has", placeholder="order {id}"),
    Field("text", "Reply", Control.LONG_TEXT),
    Field("tool", "Or call the tool", Control.TOOL),
    Field("arguments", "With (JSON)", placeholder='{"order_id": "{id}"}'),
    Field("together", "At once with the call above", Control.FLAG, False),
)


class Scripted(ResourceKind):
    id = "scripted"
    section = "models"
    title = "Scripted"
    category = "Models"
    color = "accent"
    icon = "article"
    description = "Not a real model: it gives the replies that you list, with no key or network."
    scripted = True
    fields = (
        Field(
            "replies",
            "Replies",
            Control.ROWS,
            (),
            help="Tool calls and the reply after them make one turn, chosen by its first row's "
            "“when”; turns without one are used in order. {input} is the user's last message, "
            "{result} what the last calls gave, and any other {name} what it matched in a “when”.",
            required=True,
            columns=_COLUMNS,
        ),
        Field("delay", "Seconds per word", Control.NUMBER, 0, minimum=0, advanced=True),
    )

    def starter(self, part: Part) -> Settings:
        return {"replies": [{"text": "This is a scripted reply. You said: {input}"}], "delay": 0.03}

    def summary(self, part: Part) -> str:
        return Text("scripted")

    def problems(self, part: Part) -> Iterable[Problem]:
        for number, row in enumerate(part.rows("replies"), 1):
            names = re.findall(r"\{([A-Za-z]\w*)(?:\.\.\.)?\}", row["when"])
            if len(names) != len(set(names)):
                message = Text(
                    "Reply {number} of the model “{name}” matches one name twice. Rename one.",
                    number=number,
                    name=part.name,
                )
                yield row.problem("bad-setting", message)
            if _arguments(row) is None:
                message = Text(
                    "The arguments of reply {number} of the model “{name}” are not a "
                    'JSON object. Write them like {"city": "Oslo"}.',
                    number=number,
                    name=part.name,
                )
                yield row.problem("bad-setting", message)
        yield from _unknown_tools(part)

    def write(self, part: Part, code: Code) -> str:
        model = helper(code, "models.scripted", "ScriptedModel")
        name, lines = code.name(identifier(f"{part.name} model")), []
        for row in part.rows("replies"):
            reply = {k: literal(row[k]) for k in ("when", "text", "tool", "together") if row[k]}
            reply.update({"text": code.text(row["text"])} if row["text"] else {})
            reply.update({"arguments": literal(_arguments(row))} if row["tool"] else {})
            lines.append(f"        {update(reply)},\n")
        delay = f"    delay={literal(part['delay'])},\n" if part["delay"] else ""
        code.add(f"{name} = {model}(\n    replies=[\n{''.join(lines)}    ],\n{delay})")
        return name


def _unknown_tools(part: Part) -> Iterator[Problem]:
    tools = part.project.resources("tools")
    kinds = (part.other(tool).kind for tool in tools.values())
    if any(isinstance(kind, ResourceKind) and kind.is_server for kind in kinds):
        return
    for name in (row["tool"] for row in part.rows("replies")):
        if name and name not in tools and not name.startswith("transfer_to_"):
            cause = Text(
                "A reply of the model “{model}” calls “{tool}”, which is not a tool, so it is "
                "skipped. Add the tool, or correct it.",
                model=part.name,
                tool=name,
            )
            message = sentences(cause, did_you_mean(name, tools))
            yield part.problem("unknown-tool", message, severity="warning", field="replies")


def _arguments(row: Part) -> dict[str, Any] | None:
    try:
        value = json.loads(row["arguments"].strip() or "{}")
    except ValueError:
        return None
    return value if isinstance(value, dict) else None
