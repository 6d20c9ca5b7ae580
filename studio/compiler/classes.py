"""The classes for the objects that a type describes in place.

They are `TypedDict`s, so the state holds plain data, which any checkpointer and any server takes.
"""

from __future__ import annotations

import ast
import keyword
import re
import unicodedata
from collections.abc import Callable

from studio.model.kinds import Code, literal
from studio.model.schemas.types import entries, without_none


def is_attribute(name: str) -> bool:
    """Whether a class can have a field called exactly `name`."""
    same = unicodedata.normalize("NFKC", name) == name
    return name.isidentifier() and same and not keyword.iskeyword(name) and name[:2] != "__"


class ClassWriter:
    def __init__(self, code: Code, embed: Callable[[str], str], written: dict[object, str]) -> None:
        """`embed` puts in a type that the user wrote, and `written` has the module's classes."""
        self._code, self._embed, self._written = code, embed, written

    def annotation(self, node: ast.expr, name: str) -> str:
        """The type with a class, named after `name`, in place of each object."""
        if entries(node):
            return self._class(node, name)
        match node:
            case _ if not has_objects(node):
                return self._embed(_source(node))
            case ast.BinOp(left, _, right):
                return f"{self.annotation(left, name)} | {self.annotation(right, name)}"
            case ast.Subscript(holder, inner):
                items = inner.elts if isinstance(inner, ast.Tuple) else [inner]
                name = _singular(name) if ast.unparse(holder) == "list" else name
                inside = ", ".join(self.annotation(item, name) for item in items)
                return f"{self._embed(ast.unparse(holder))}[{inside}]"
        raise AssertionError(node)

    def _class(self, node: ast.expr, name: str) -> str:
        if (key := ("class", ast.dump(node))) in self._written:
            return self._written[key]
        fields = {field: self._field(field, value, text) for field, value, text in entries(node)}
        # Providers accept only ASCII in a schema's name.
        title = "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", name))
        own = self._written[key] = self._code.name(title if title[:1].isalpha() else "Item")
        base = self._imported("typing_extensions", "TypedDict")
        if all(map(is_attribute, fields)):
            lines = [f"class {own}({base}):", *(f"    {k}: {v}" for k, v in fields.items())]
        else:
            inside = (f"    {literal(field)}: {text}," for field, text in fields.items())
            lines = [f'{own} = {base}("{own}", {{', *inside, "})"]
        self._code.add("\n".join(lines))
        return own

    def _field(self, name: str, node: ast.expr, description: str) -> str:
        text = self.annotation(node, name)
        if description:
            field = f"{self._imported('pydantic', 'Field')}(description={literal(description)})"
            text = f"{self._imported('typing', 'Annotated')}[{text}, {field}]"
        if without_none(node) is not node:
            text = f"{self._imported('typing', 'NotRequired')}[{text}]"
        return text

    def _imported(self, module: str, name: str) -> str:
        return self._code.helper(f"from {module} import {name}", name)


def has_objects(node: ast.expr | None) -> bool:
    match node:
        case ast.BinOp(left, _, right):
            return has_objects(left) or has_objects(right)
        case ast.Subscript(holder, inner) if not ast.unparse(holder).endswith("Annotated"):
            return any(map(has_objects, inner.elts if isinstance(inner, ast.Tuple) else [inner]))
    return bool(node and entries(node))


def _source(node: ast.expr) -> str:
    """As `ast.unparse`, but with the module's quotes in a list of choices."""
    text = ast.unparse(node)
    return text if '"' in text or "\\" in text else text.replace("'", '"')


def _singular(name: str) -> str:
    if re.search(r"[^su]s$", name):
        return re.sub(r"(?<=ss|ch|sh)es$|s$", "", re.sub(r"ies$", "y", name))
    return f"{name} item"
