"""Changes to the state class."""

from __future__ import annotations

import ast
import builtins
import keyword
import re

from studio.model.project import EditError
from studio.model.records import StateKey
from studio.model.syntax import parse_expression
from studio.source.drawing import Drawing
from studio.source.patches.splices import (
    Patch,
    Splice,
    add_element,
    after,
    before,
    refusal,
    remove_element,
    remove_statement,
    swap,
)
from studio.source.patches.style import Style, quoted
from studio.source.reading import Reading
from studio.source.state import split_annotation
from studio.source.text import Place
from studio.source.values import Class, Collection, is_external, made_by

_HOMES = {
    **dict.fromkeys(("Annotated", "Any", "Literal", "Optional", "Union"), "typing"),
    **dict.fromkeys(("AnyMessage", "BaseMessage"), "langchain_core.messages"),
    "Document": "langchain_core.documents",
    "add_messages": "langgraph.graph.message",
}
_EMPTY = {"str": '""', "int": "0", "float": "0.0", "bool": "False"}


def add_key(reading: Reading, drawing: Drawing, key: StateKey) -> Patch:
    creation = drawing.calls[0]
    given = creation.arguments.get(0, "state_schema")
    schema = creation.arguments.value(0, "state_schema")
    made = made_by(schema, "TypedDict")
    if made and isinstance(fields := made.arguments.value(1), Collection) and fields.place:
        style = Style(reading, drawing, fields.place.file)
        entry = f"{quoted(key.name, fields.place.text)}: {_annotation(style, key)}"
        return [*add_element(fields.place, entry), *style.imports]
    _check_name(key.name)
    if isinstance(schema, Class):
        style = Style(reading, drawing, schema.scope.file)
        body = [schema.scope.place(node) for node in schema.node.body]
        fields_ = [x for x in body if isinstance(x.node, ast.AnnAssign)]
        line = f"{key.name}: {_annotation(style, key)}{_default(style, schema, key)}"
        last = (fields_ or [x for x in body if not hasattr(x.node, "body")] or body)[-1]
        if last.text in ("pass", "..."):
            return [swap(last, line), *style.imports]
        return [after(last, f"{last.indent}{line}\n"), *style.imports]
    if given and given.place and is_external(schema, "MessagesState"):
        return _extend(Style(reading, drawing, given.place.file), given.place, key)
    raise refusal("The state's class is not in this project's files.", [creation.place])


def change_key(reading: Reading, drawing: Drawing, old: StateKey, new: StateKey) -> Patch:
    if (new.description, new.settings) != (old.description, old.settings):
        raise EditError("A hand-written key has a name, a type and a reducer, and nothing else.")
    place = drawing.schema.places[old.name]
    style, patch = Style(reading, drawing, place.file), []
    if new.reducer != old.reducer:
        patch.append(swap(place, _annotation(style, new)))
    elif new.type != old.type:
        patch.append(swap(split_annotation(place)[0], _with_imports(style, new.type)))
    if new.name != old.name:
        patch.append(_rename(reading, place, old.name, new.name))
    return [*patch, *style.imports]


def remove_key(drawing: Drawing, name: str) -> Patch:
    place = drawing.schema.places[name]
    if isinstance(place.parent, ast.AnnAssign):
        return [remove_statement(place.at(place.parent))]
    return remove_element(place)


def _rename(reading: Reading, annotation: Place, old: str, new: str) -> Splice:
    holder = annotation.parent
    if isinstance(holder, ast.Dict):
        name = annotation.at(holder.keys[holder.values.index(annotation.node)] or holder)
    else:
        name = annotation.at(holder.target if isinstance(holder, ast.AnnAssign) else holder)
        _check_name(new)
    users = [
        Place(module.file, node)
        for module in reading.reader.modules.values()
        for node in module.file.index.near(old)
        if isinstance(node, ast.Constant | ast.Attribute | ast.keyword) and node is not name.node
        if old in (getattr(node, field, None) for field in ("value", "attr", "arg"))
    ]
    if users:
        raise refusal(f"“{old}” cannot be renamed here, because these lines may use it:", users)
    return swap(name, quoted(new, name.text) if isinstance(holder, ast.Dict) else new)


def _extend(style: Style, argument: Place, key: StateKey) -> Patch:
    name = "State"
    while re.search(rf"\b{name}\b", style.file.text):
        name = f"Graph{name}"
    text = f"class {name}({argument.text}):\n    {key.name}: {_annotation(style, key)}\n\n\n"
    definitions = [x for x in style.file.tree.body if hasattr(x, "decorator_list")]
    first = min(
        [*map(argument.at, definitions), list(argument.statements())[-1]], key=lambda x: x.line
    )
    # A node is given only the keys of the class that it names, so the hints follow.
    hints = [
        code.outcomes.function.place.at(parameter.annotation)
        for code in style.drawing.parts
        if code.outcomes.function and code.outcomes.function.scope.file is style.file
        for parameter in code.outcomes.function.node.args.args
        if parameter.annotation and ast.unparse(parameter.annotation) == argument.text
    ]
    return [*style.imports, before(first, text), *(swap(x, name) for x in (argument, *hints))]


def _annotation(style: Style, key: StateKey) -> str:
    reducer = key.reducer
    if reducer == "add" and not style.has("add"):
        style.need("operator")
        reducer = "operator.add"
    return _with_imports(style, f"Annotated[{key.type}, {reducer}]" if reducer else key.type)


def _with_imports(style: Style, text: str) -> str:
    try:
        tree = parse_expression(text)
    except (SyntaxError, ValueError):
        raise EditError(f"“{text}” is not a Python type.") from None
    own = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    for name in dict.fromkeys(x.id for x in ast.walk(tree) if isinstance(x, ast.Name)):
        if name in _HOMES:
            style.need(_HOMES[name], name)
        elif not (style.has(name) or hasattr(builtins, name) or name in (*own, "operator")):
            raise EditError(f"{style.file.path.name} does not define “{name}”. Import it first.")
    return text


def _default(style: Style, schema: Class, key: StateKey) -> str:
    """Inputs that lack the new key must go on working."""
    is_dataclass = any("dataclass" in ast.unparse(x) for x in schema.node.decorator_list)
    if not is_dataclass and not any(is_external(x, "BaseModel") for x in schema.lineage()):
        return ""
    container = key.type.partition("[")[0]
    if container not in ("list", "dict"):
        return f" = {_EMPTY.get(key.type, 'None')}"
    if not is_dataclass:
        return " = []" if container == "list" else " = {}"
    style.need("dataclasses", "field")
    return f" = field(default_factory={container})"


def _check_name(name: str) -> None:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise EditError(f"A key of a Python class cannot be called “{name}”. Use a Python name.")
