"""State keys for which no right class can be written."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from studio.compiler.scan import expression_error, scan
from studio.compiler.state import is_attribute
from studio.model import edits
from studio.model.graph import Graph
from studio.model.kinds import Fix, Part, Problem
from studio.model.kinds.common import is_context, is_pydantic
from studio.model.kinds.part import Parts
from studio.model.kinds.trees import unquoted
from studio.model.names import is_reserved
from studio.model.project import Project
from studio.model.records import StateKey
from studio.model.syntax import parse_expression

_PYDANTIC_OWN = re.compile(r"model_(config|copy|fields|dump|validate|post_init|json_schema).*")


def key_problems(part: Part, key: StateKey) -> Iterator[Problem]:
    for field, text in (("type", key.type), ("reducer", key.reducer or "add")):
        if not text.strip() or expression_error(text):
            message = f"The {field} of the key “{key.name}” is not Python: “{text}”. Correct it."
            yield part.problem("syntax-error", message, field=field)
            return
    if reason := _unusable_name(part, key):
        yield part.problem("bad-name", f"{reason}. Rename the key.")
    yield from _reducer_in_type(part, key)


def hidden_types(parts: Parts, graph: Graph) -> Iterator[Problem]:
    """A field's default is bound in its class before its annotation, and later ones, are read."""
    users: dict[tuple[bool, str], str] = {}
    for key in reversed([*graph.state.values()]):
        if (in_context := is_context(key)) or is_pydantic(graph):
            used = _names(unquoted(key.type)) | _names(key.reducer)
            users.update({(in_context, name): key.name for name in used})
            if user := users.get((in_context, key.name)):
                message = f"A field called “{key.name}” hides that name from the type of “{user}”"
                yield parts.of(graph, key).problem("bad-name", f"{message}. Rename the key.")


def change_key(key: Part, label: str, **changed: str) -> Fix:
    def change(project: Project) -> None:
        live = key.live(project)
        edits.update(project, live.graph, live.record, **changed)

    return Fix(label, change)


def _unusable_name(part: Part, key: StateKey) -> str:
    name = key.name
    if is_reserved(name):
        return f"LangGraph keeps the name “{name}” for itself"
    if not is_context(key) and not is_pydantic(part.graph):
        return ""
    if not is_attribute(name) or name.startswith("_") or _PYDANTIC_OWN.fullmatch(name):
        return f"A class cannot have a field called “{name}”"
    return ""


def _names(text: str) -> frozenset[str]:
    return frozenset() if expression_error(text) else scan(f"({text}\n)").free


def _reducer_in_type(part: Part, key: StateKey) -> Iterator[Problem]:
    """Forms and checks go by the reducer, and would take such a key for one that is replaced."""
    match "Annotated" in key.type and parse_expression(f"({unquoted(key.type)}\n)"):
        case ast.Subscript(ast.Name("Annotated"), ast.Tuple([inner, last])) if isinstance(
            last, ast.Name | ast.Attribute | ast.Lambda
        ):
            reducer = re.sub(r"^operator\.add$", "add", ast.unparse(last))
            message = f"The type of “{key.name}” holds its reducer. Give {reducer} as the reducer."
            fix = change_key(part, "Move the reducer", type=ast.unparse(inner), reducer=reducer)
            yield part.problem("reducer-in-type", message, field="type", fix=fix)
