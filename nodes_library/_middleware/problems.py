"""Mistakes in the rows."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nodes_library._middleware.form import SORTS, rows_of
from studio.model.kinds import Control, Part, Problem, Text


def summary_problems(part: Part) -> Iterator[Problem]:
    if part["keep_tokens"] >= part["summarise_at"]:
        message = Text(
            "“{name}” keeps as many tokens as it summarises at, so it would summarise "
            "every time. Keep fewer.",
            name=part.name,
        )
        yield part.problem("bad-value", message, field="keep_tokens")


def middleware_problems(agent: Part) -> Iterator[Problem]:
    seen = set()
    for row in agent.rows("middleware"):
        sort = SORTS[row["kind"]]
        identity = (row["kind"], *(row[key] for key in sort.differs_by or ()))
        if sort.differs_by is not None and identity in seen:
            message = Text("“{name}” has the same middleware twice. Remove one.", name=agent.name)
            yield row.problem("bad-value", message)
        seen.add(identity)
        named = (row[field.key] for field in sort.fields if field.control is Control.TOOLS)
        for tool in (name for names in named for name in names if name not in agent["tools"]):
            message = Text(
                "The middleware of “{name}” names “{tool}”, which is not one of its tools.",
                name=agent.name,
                tool=tool,
            )
            yield row.problem("bad-value", message)
    for row in rows_of(agent, "summarise"):
        yield from summary_problems(row)
    for row in rows_of(agent, "pattern"):
        yield from _pattern_problems(row)
    if rows_of(agent, "model_limit") and "max_calls" in agent.settings:
        message = Text("“{name}” limits its model calls twice. Remove one.", name=agent.name)
        fix = agent.fix(Text("Keep the middleware's limit"), max_calls=None)
        yield agent.problem("bad-value", message, field="max_calls", fix=fix)


def _pattern_problems(row: Part) -> Iterator[Problem]:
    try:
        is_usable = not re.compile(row["pattern"]).fullmatch("")
    except re.error:
        is_usable = False
    if not is_usable:
        message = Text(
            "The pattern in “{name}” must be a regular expression that matches some text.",
            name=row.name,
        )
        yield row.problem("bad-value", message)
