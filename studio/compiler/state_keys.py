"""State keys for which no right class can be written."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from studio.compiler.classes import is_attribute
from studio.compiler.scan import expression_error, scan
from studio.core.text import Text, sentences
from studio.model import edits
from studio.model.analysis.trees import unquoted
from studio.model.graph import Graph
from studio.model.kinds import Fix, Part, Problem
from studio.model.kinds.key_types import is_context, is_pydantic
from studio.model.kinds.part import Parts
from studio.model.names import is_reserved
from studio.model.project import Project
from studio.model.records import StateKey
from studio.model.syntax import parse_expression

_PYDANTIC_OWN = re.compile(r"model_(config|copy|fields|dump|validate|post_init|json_schema).*")


def key_problems(part: Part, key: StateKey) -> Iterator[Problem]:
    for field, text in (("type", key.type), ("reducer", key.reducer or "add")):
        if not text.strip() or expression_error(text):
            message = Text(
                "The {setting} of the key “{key}” is not Python: “{text}”. Correct it.",
                setting=key_setting(field),
                key=key.name,
                text=text,
            )
            yield part.problem("syntax-error", message, field=field)
            return
    if reason := _unusable_name(part, key):
        yield part.problem("bad-name", sentences(reason, Text("Rename the key.")))
    yield from _reducer_in_type(part, key)


def key_setting(field: str) -> str:
    """The word that a message has for a key's type, reducer or default."""
    return {"type": Text("type"), "reducer": Text("reducer"), "default": Text("default")}[field]


def hidden_types(parts: Parts, graph: Graph) -> Iterator[Problem]:
    """Keys that hide a type, since a class binds a default before it reads later annotations."""
    users: dict[tuple[bool, str], str] = {}
    for key in reversed([*graph.state.values()]):
        if (in_context := is_context(key)) or is_pydantic(graph):
            used = _names(unquoted(key.type)) | _names(key.reducer)
            users.update({(in_context, name): key.name for name in used})
            if user := users.get((in_context, key.name)):
                message = Text(
                    "A field called “{key}” hides that name from the type of “{user}”. "
                    "Rename the key.",
                    key=key.name,
                    user=user,
                )
                yield parts.of(graph, key).problem("bad-name", message)


def change_key(key: Part, label: str, **changed: str) -> Fix:
    def change(project: Project) -> None:
        live = key.live(project)
        edits.update(project, live.graph, live.record, **changed)

    return Fix(label, change)


def _unusable_name(part: Part, key: StateKey) -> str:
    name = key.name
    if is_reserved(name):
        return Text("LangGraph keeps the name “{name}” for itself.", name=name)
    if not is_context(key) and not is_pydantic(part.graph):
        return ""
    if not is_attribute(name) or name.startswith("_") or _PYDANTIC_OWN.fullmatch(name):
        return Text("A class cannot have a field called “{name}”.", name=name)
    return ""


def _names(text: str) -> frozenset[str]:
    return frozenset() if expression_error(text) else scan(f"({text}\n)").free


def _reducer_in_type(part: Part, key: StateKey) -> Iterator[Problem]:
    """A reducer inside `Annotated`, where forms and checks would not see it."""
    match "Annotated" in key.type and parse_expression(f"({unquoted(key.type)}\n)"):
        case ast.Subscript(ast.Name("Annotated"), ast.Tuple([inner, last])) if isinstance(
            last, ast.Name | ast.Attribute | ast.Lambda
        ):
            reducer = re.sub(r"^operator\.add$", "add", ast.unparse(last))
            message = Text(
                "The type of “{key}” holds its reducer. Give {reducer} as the reducer.",
                key=key.name,
                reducer=reducer,
            )
            fix = change_key(
                part, Text("Move the reducer"), type=ast.unparse(inner), reducer=reducer
            )
            yield part.problem("reducer-in-type", message, field="type", fix=fix)
