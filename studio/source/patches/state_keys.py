"""Changes to the state class."""

from __future__ import annotations

import ast
import builtins
import keyword
import re
from collections.abc import Iterator, Mapping

from studio.core.errors import ErrorCode, StudioError
from studio.core.text import Text
from studio.model.records import StateKey
from studio.model.syntax import parse_expression
from studio.source.patches.key_doubts import Doubt
from studio.source.patches.key_uses import KeyUses, key_uses, sharing, template_field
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
from studio.source.reader.graph_code import GraphCode
from studio.source.reader.reading import Reading
from studio.source.reader.scope import Class
from studio.source.reader.state import split_annotation
from studio.source.reader.values import Collection, is_external, made_by
from studio.source.text import Place, SourceFile

_MODULE_OF = {
    **dict.fromkeys(("Annotated", "Any", "Literal", "Optional", "Union"), "typing"),
    **dict.fromkeys(("AnyMessage", "BaseMessage"), "langchain_core.messages"),
    "Document": "langchain_core.documents",
    "add_messages": "langgraph.graph.message",
}
_EMPTY = {"str": '""', "int": "0", "float": "0.0", "bool": "False"}

Answers = Mapping[Doubt, bool]
"""The doubts that the user has settled, each with whether its spelling is to be renamed."""


def add_key(reading: Reading, graph_code: GraphCode, key: StateKey) -> Patch:
    creation = graph_code.calls[0]
    given = creation.arguments.get(0, "state_schema")
    schema = creation.arguments.value(0, "state_schema")
    made = made_by(schema, "TypedDict")
    if made and isinstance(fields := made.arguments.value(1), Collection) and fields.place:
        style = Style(reading, graph_code, fields.place.file)
        entry = f"{quoted(key.name, fields.place.text)}: {_annotation(style, key)}"
        return [*add_element(fields.place, entry), *style.imports]
    _check_name(key.name)
    if isinstance(schema, Class):
        style = Style(reading, graph_code, schema.scope.file)
        body = [schema.scope.place(node) for node in schema.node.body]
        fields_ = [x for x in body if isinstance(x.node, ast.AnnAssign)]
        line = f"{key.name}: {_annotation(style, key)}{_default(style, schema, key)}"
        last = (fields_ or [x for x in body if not hasattr(x.node, "body")] or body)[-1]
        if last.text in ("pass", "..."):
            return [swap(last, line), *style.imports]
        return [after(last, f"{last.indent}{line}\n"), *style.imports]
    if given and given.place and is_external(schema, "MessagesState"):
        return _extend(Style(reading, graph_code, given.place.file), given.place, key)
    raise refusal(Text("The state's class is not in this project's files."), [creation.place])


def change_key(
    reading: Reading, graph_code: GraphCode, old: StateKey, new: StateKey, answers: Answers
) -> Patch:
    """Changes the type and the reducer if they differ, and else the name."""
    if (new.description, new.settings) != (old.description, old.settings):
        raise StudioError(
            ErrorCode.EDIT, "A hand-written key has a name, a type and a reducer, and nothing else."
        )
    if (new.type, new.reducer) == (old.type, old.reducer):
        return _rename(reading, graph_code, old.name, new.name, answers)
    patch: Patch = []
    styles: dict[SourceFile, Style] = {}
    for place in graph_code.schema.places[old.name]:
        style = styles.setdefault(place.file, Style(reading, graph_code, place.file))
        patch += _retype(style, place, old, new)
    return patch + [splice for style in styles.values() for splice in style.imports]


def remove_key(reading: Reading, graph_code: GraphCode, name: str) -> Iterator[Patch]:
    if name not in graph_code.schema.places:
        return
    uses = key_uses(reading, graph_code, name)
    if uses.sure or uses.doubtful:
        problem = Text("“{key}” cannot be deleted, because these lines may use it:", key=name)
        raise refusal(problem, [*uses.sure, *uses.doubtful])
    for place in graph_code.schema.places[name]:
        is_field = isinstance(place.parent, ast.AnnAssign)
        yield [remove_statement(place.at(place.parent))] if is_field else remove_element(place)


def _retype(style: Style, place: Place, old: StateKey, new: StateKey) -> Patch:
    """Wrappers such as `NotRequired`, and whatever else is in an `Annotated`, stay."""
    annotation, reducer = split_annotation(place)
    text = _with_imports(style, new.type) if new.type != old.type else annotation.text
    if new.reducer == old.reducer or not (reducer or new.reducer):
        return [swap(annotation, text)]
    holder = annotation.at(annotation.parent)
    if not isinstance(holder.node, ast.Tuple):
        style.need("typing", "Annotated")
        return [swap(annotation, f"Annotated[{text}, {_reducer(style, new)}]")]
    if reducer and not new.reducer and len(holder.node.elts) == 2:
        return [swap(holder.at(holder.parent), text)]
    if reducer and not new.reducer:
        return [swap(annotation, text), *remove_element(reducer)]
    function = _reducer(style, new)
    change = [swap(reducer, function)] if reducer else add_element(holder, function)
    return [swap(annotation, text), *change]


def _rename(reading: Reading, graph_code: GraphCode, old: str, new: str, answers: Answers) -> Patch:
    if not new.strip():
        raise StudioError(ErrorCode.EDIT, "Name the key.")
    if any(new in each.schema.keys for each in sharing(reading, graph_code, old)):
        raise StudioError(ErrorCode.EDIT, "There is already a key called “{key}”.", key=new)
    uses = key_uses(reading, graph_code, old)
    if uses.fixed:
        problem = Text("“{name}” cannot be renamed, because these lines need that name:", name=old)
        raise refusal(problem, uses.fixed)
    if uses.sure and (taken := key_uses(reading, graph_code, new).sure):
        raise refusal(Text("These lines already use “{key}” as a key:", key=new), taken)
    doubts = _doubts(uses)
    if undecided := [place for doubt, place in doubts.items() if doubt not in answers]:
        problem = Text("These lines may depend on the name “{name}”:", name=old)
        message = refusal(problem, undecided).message
        raise StudioError(ErrorCode.DOUBTFUL, message, doubts=sorted(doubts))
    chosen = [place for doubt, place in doubts.items() if doubt.spelling and answers[doubt]]
    for place in chosen:
        reading.reader.module(place.file.path)  # Only a file that has been read can be patched.
    places = (*map(_name_of, uses.declared), *uses.sure, *chosen)
    return [_respelled(place, old, new) for place in places]


def _doubts(uses: KeyUses) -> dict[Doubt, Place]:
    """A line on which the state goes out of sight is asked about once."""
    unseen = {(place.file, place.span.line): place for place in uses.unseen}.values()
    spelled = {Doubt.at(place, True): place for place in uses.possible}
    return spelled | {Doubt.at(place, False): place for place in unseen}


def _name_of(annotation: Place) -> Place:
    holder = annotation.parent
    if isinstance(holder, ast.Dict):
        return annotation.at(holder.keys[holder.values.index(annotation.node)] or holder)
    return annotation.at(holder.target if isinstance(holder, ast.AnnAssign) else holder)


def _respelled(place: Place, old: str, new: str) -> Splice:
    if isinstance(place.node, ast.Constant) and place.node.value != old:
        _check_name(new)
        return swap(place, template_field(old).sub(new, place.text))
    if not isinstance(place.node, ast.Name | ast.Attribute | ast.keyword):
        return swap(place, quoted(new, place.text))
    _check_name(new)
    size = len(old.encode())
    start = place.start if isinstance(place.node, ast.keyword) else place.end - size
    return Splice(place, start, start + size, new)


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
        for code in style.graph_code.parts
        if code.outcomes.function and code.outcomes.function.scope.file is style.file
        for parameter in code.outcomes.function.node.args.args
        if parameter.annotation and ast.unparse(parameter.annotation) == argument.text
    ]
    return [*style.imports, before(first, text), *(swap(x, name) for x in (argument, *hints))]


def _annotation(style: Style, key: StateKey) -> str:
    text = f"Annotated[{key.type}, {_reducer(style, key)}]" if key.reducer else key.type
    return _with_imports(style, text)


def _reducer(style: Style, key: StateKey) -> str:
    if key.reducer == "add" and not style.has("add"):
        style.need("operator")
        return "operator.add"
    return _with_imports(style, key.reducer)


def _with_imports(style: Style, text: str) -> str:
    try:
        tree = parse_expression(text)
    except (SyntaxError, ValueError):
        raise StudioError(ErrorCode.EDIT, "“{text}” is not a Python type.", text=text) from None
    own = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    for name in dict.fromkeys(x.id for x in ast.walk(tree) if isinstance(x, ast.Name)):
        if name in _MODULE_OF:
            style.need(_MODULE_OF[name], name)
        elif not (style.has(name) or hasattr(builtins, name) or name in (*own, "operator")):
            raise StudioError(
                ErrorCode.EDIT,
                "{file} does not define “{name}”. Import it first.",
                file=style.file.path.name,
                name=name,
            )
    return text


def _default(style: Style, schema: Class, key: StateKey) -> str:
    """The default for a new field, so that inputs that lack the key go on working."""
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
        raise StudioError(
            ErrorCode.EDIT,
            "A key of a Python class cannot be called “{name}”. Use a Python name.",
            name=name,
        )
