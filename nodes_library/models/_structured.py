"""Asks a model for an answer in a set form, in a way that its server accepts."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

from nodes_library._writing import helper
from nodes_library.models._client import Client
from nodes_library.models._openai_clients import Compatible
from studio.model.kinds import Code, parse_expression, parse_module

_QUIET = """\
import warnings

# The OpenAI client says this of every streamed structured reply, and nothing is wrong.
warnings.filterwarnings("ignore", r"Pydantic serializer warnings:\\s.*field_name='parsed'")
"""
_CLOSED = {"str", "int", "float", "bool", "None", "date", "datetime", "time", "UUID"}
_HOLDERS = {"list", "List", "Sequence", "Optional", "Union"}


def structured(client: Client, code: Code, model: str, schema: str, is_open: bool) -> str:
    """An expression for a runnable that turns messages into an instance of `schema`."""
    match client.method(is_open):
        case "offered_tool":
            return f"{helper(code, 'models.offered_tool', 'answering_by_tool')}({model}, {schema})"
        case "loose_schema":
            loose = f"{model}.with_structured_output({schema}.model_json_schema(), strict=False)"
            return f"({loose} | {schema}.model_validate)"
        case "forced_tool":
            method = ', method="function_calling"'
        case "json_schema" if isinstance(client, Compatible):
            if client.uses_responses:
                code.helper(_QUIET, "warnings")
            method = ""
        case "json_schema":
            method = ', method="json_schema"'
        case None:
            method = ""
    return f"{model}.with_structured_output({schema}{method})"


def are_open(annotations: Iterable[str], shared_code: str) -> bool:
    """Whether any type may hold an open dict or an untyped list, which no strict schema can."""
    try:
        classes = {c.name: c for c in parse_module(shared_code).body if isinstance(c, ast.ClassDef)}
        types = [parse_expression(text.strip()) for text in annotations]
    except SyntaxError:
        return True
    seen: set[str] = set()

    def is_closed(node: ast.expr) -> bool:
        name = re.sub(r"\[.*", "", ast.unparse(node)).rpartition(".")[2]
        match node:
            case ast.BinOp(left, _, right):
                return is_closed(left) and is_closed(right)
            case ast.Tuple(items) | ast.Dict(values=items):
                return bool(items) and all(map(is_closed, items))
            case ast.Subscript(slice=ast.Tuple([first, *_])) if name == "Annotated":
                return is_closed(first)
            case ast.Subscript(slice=inner):
                return name == "Literal" or (name in _HOLDERS and is_closed(inner))
        if name in _CLOSED or name in seen:
            return True
        if name not in classes:
            return False
        seen.add(name)
        own = classes[name]
        bases = [base for base in own.bases if ast.unparse(base) in classes]
        fields = [line.annotation for line in own.body if isinstance(line, ast.AnnAssign)]
        return all(map(is_closed, [*bases, *fields]))

    return not all(map(is_closed, types))
