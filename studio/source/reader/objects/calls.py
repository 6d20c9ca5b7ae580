"""What calling a function, a method or a class gives."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from studio.core.text import Text
from studio.model.analysis.trees import own_nodes
from studio.source.reader.data.loading import path_method, read_stream
from studio.source.reader.externals import (
    CHAIN_METHODS,
    TEAMS,
    WIRING_METHODS,
    call_builder,
    call_external,
    note_escapes,
)
from studio.source.reader.naming import is_tool, toolkit_tools
from studio.source.reader.objects.attributes import (
    attribute,
    class_member,
    method_of,
    set_attribute,
    set_by_name,
)
from studio.source.reader.operators import add, collection_method, string_method
from studio.source.reader.scope import Class, Function, Instance, Reader
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Builder,
    BuilderCall,
    Collection,
    Compiled,
    Const,
    Either,
    External,
    ExternalResult,
    Method,
    PathStep,
    PlacedValue,
    StaticValue,
    Template,
    Uncertainty,
    constant_of,
    either,
    exact_items,
    is_external,
    made_by,
    options,
    resolved,
    truth,
)
from studio.source.text import Place

MAX_CALL_DEPTH = 16
_PLAIN_BASES = ("object", "ABC", "NamedTuple", "AgentMiddleware")
_MODELS = ("BaseModel", "BaseTool")
_HOOKS = re.compile(r"validat|post_init|alias|model_config|class Config:")
"""What lets a pydantic model hold other values than it was given."""
_TOOL_MEMBERS = ("name", "description", "invoke", "ainvoke", "run")
_RUNNERS = ("run", "run_until_complete")
_SAME_GRAPH = ("with_config", "with_retry", "with_types", "copy")


def call(reader: Reader, callee: StaticValue, given: Arguments, place: Place) -> StaticValue:
    match callee := resolved(callee):
        case Either():
            return _call_any(reader, callee, given, place)
        case Function():
            call_path = reader.context.call_path
            if len(call_path) < MAX_CALL_DEPTH and all(step.place != place for step in call_path):
                with reader.within(call_path=(*call_path, PathStep(place))):
                    return _call_function(reader, callee, given, place)
        case Class():
            only = _singleton(reader, callee, given, place)
            return only or _construct(reader, callee, given, place)
        case Instance() if method := class_member(callee.of, "__call__", callee):
            return call(reader, method, given, place)
        case External("getattr") if isinstance(name := constant_of(given.value(1)), str):
            return attribute(reader, given.value(0), name, place)
        case External("setattr" | "object.__setattr__") if len(given.listed) == 3:
            set_by_name(reader, *(item.value for item in given.listed))
        case External("functools.update_wrapper") if len(given.listed) == 2:
            named = attribute(reader, given.value(1), "__name__", place)
            set_attribute(reader, given.value(0), "__name__", named)
            return given.value(0)
        case External("vars"):
            return attribute(reader, given.value(0), "__dict__", place)
        case External("hasattr" | "callable") if _surely_has(callee.name, given):
            return Const(True)
        case External("map" | "filter") if mapped := _mapped(reader, callee, given, place):
            return mapped
        case External():
            return call_external(reader, callee, given, place)
        case ExternalResult() if callee.by.name == "StateGraph":
            return call_external(reader, callee.by, given, place)
        case ExternalResult() if wraps := made_by(callee, "wraps"):
            inner, outer = wraps.arguments.value(0), given.value(0)
            if isinstance(inner, Function) and isinstance(outer, Function):
                return replace(inner, wrapper=outer, is_altered=not outer.passes_to(inner))
            return inner
        case ExternalResult() if made_by(callee, "tool", "task"):
            both = replace(callee.arguments, listed=[*callee.arguments.listed, *given.listed])
            return replace(callee, arguments=both)
        case ExternalResult() if made_by(callee, "entrypoint") and not callee.arguments.listed:
            return entrypoint(reader, callee.by, given.value(0), place)
        case ExternalResult() if made_by(callee, "partial") and callee.arguments.listed:
            first, (function, *listed) = callee.arguments, callee.arguments.listed
            both = Arguments(
                [*listed, *given.listed],
                first.named | given.named,
                first.open or given.open,
                first.maybe + given.maybe,
            )
            return call(reader, function.value, both, place)
        case Method():
            return _call_method(reader, callee, given, place)
    note_escapes(reader, given, place)
    return UNKNOWN


def entrypoint(reader: Reader, by: External, function: StaticValue, place: Place) -> StaticValue:
    made = ExternalResult(by, Arguments([PlacedValue(function)]), place)
    if not reader.context.running:
        reader.prebuilt.append((made, reader.context.call_path))
    return made


def deferred(place: Place) -> Uncertainty:
    return Uncertainty(
        Text("the code at {where} runs only when something asks for its result", where=place.where)
    )


def _surely_has(test: str, given: Arguments) -> bool:
    """Programs check what they put in a list of tools."""
    value = given.value(0)
    if test == "callable":
        return isinstance(value, Function) and not (value.is_altered or value.marks)
    return constant_of(given.value(1)) in _TOOL_MEMBERS and is_tool(value) is True


def _call_function(
    reader: Reader, function: Function, given: Arguments, place: Place
) -> StaticValue:
    reader.followed.add(place.node)
    generates = _is_generator(function)
    if not generates and not (
        isinstance(function.node, ast.AsyncFunctionDef) and _is_unawaited(place)
    ):
        if function.is_cached and not (given.all() or given.open):
            key = function.node, *(item.value for item in function.given)
            return _kept(reader, key, lambda: reader.invoke(function, given))
        return reader.invoke(function, given)
    with reader.within(uncertainties=(*reader.context.uncertainties, deferred(place))):
        result = reader.invoke(function, given)
    return Collection(list, [], [PlacedValue(result)], once=True) if generates else result


def _kept(reader: Reader, key: object, make: Callable[[], StaticValue]) -> StaticValue:
    """What one caller adds to a cached object, the next one sees. A graph is read for each anew."""
    if key in reader.kept:
        return reader.kept[key]
    graphs = len(reader.builders) + len(reader.prebuilt)
    made = make()
    if graphs == len(reader.builders) + len(reader.prebuilt) and not reader.context.running:
        reader.kept[key] = made
    return made


def _mapped(reader: Reader, by: External, given: Arguments, place: Place) -> Collection | None:
    """What `map` or `filter` gives for a function and one list that is known."""
    if len(given.listed) != 2 or not isinstance(given.value(0), Function | Class | External):
        return None
    if (items := exact_items(given.value(1))) is None:
        return None
    with reader.within(uncertainties=(*reader.context.uncertainties, deferred(place))):
        results = [call(reader, given.value(0), Arguments([item]), place) for item in items]
    holders = source.holders if isinstance(source := given.value(1), Collection) else frozenset()
    made = Collection(list, [], once=True, holders=holders)
    for item, result in zip(items, results, strict=True):
        if by.name == "map":
            add(made, PlacedValue(result))
        elif (holds := truth(result)) is not False:
            add(made, item, bool(holds))
    return made


def _is_generator(function: Function) -> bool:
    """A decorated generator counts as a context manager, which gives what it yields."""
    if getattr(function.node, "decorator_list", None) or "yield" not in function.place.text:
        return False
    return any(isinstance(x, ast.Yield | ast.YieldFrom) for x in own_nodes(function.node))


def _is_unawaited(call: Place) -> bool:
    """Whether the coroutine that a call makes is not awaited on the spot."""
    user = call.parent
    runs = isinstance(user, ast.Call) and ast.unparse(user.func).endswith(_RUNNERS)
    return not runs and not any(isinstance(x, ast.Await) for x in (call.node, user))


def _call_any(reader: Reader, callee: Either, given: Arguments, place: Place) -> StaticValue:
    callees = [option for option in options(callee) if constant_of(option) is not None]
    # Whichever builder it is, that one does get the call.
    builders = all(isinstance(x, Method) and isinstance(x.owner, Builder) for x in callees)
    uncertainty = Uncertainty(
        Text("which function is called at {where} depends on the run", where=place.where)
    )
    uncertainties = () if builders or len(callees) == 1 else (uncertainty,)
    with reader.within(uncertainties=reader.context.uncertainties + uncertainties):
        return either([call(reader, option, given, place) for option in callees])


def _call_method(reader: Reader, method: Method, given: Arguments, place: Place) -> StaticValue:
    match method.owner:
        case owner if reader.reads_chains and method.name in CHAIN_METHODS:
            at = place.at(getattr(getattr(place.node, "func", None), "value", place.node))
            bound = replace(given, listed=[PlacedValue(owner, at), *given.listed])
            return ExternalResult(External(f".{method.name}"), bound, place)
        case Builder() as builder if method.name in (*WIRING_METHODS, "compile"):
            return call_builder(reader, builder, method.name, given, place)
        case Builder() as builder if method.name in ("validate", "set_node_defaults"):
            builder.settings.append(BuilderCall(method.name, given, place, ()))
            return builder
        case Compiled() | ExternalResult() if method.name in _SAME_GRAPH:
            return method.owner
        case ExternalResult() as team if method.name == "compile" and made_by(team, *TEAMS):
            return replace(team, compiled_with=given)
        case ExternalResult() | Compiled() if method.name == "as_tool":
            bound = replace(given, listed=[PlacedValue(method.owner), *given.listed])
            return ExternalResult(External(method.name), bound, place)
        case ExternalResult() as toolkit if method.name == "get_tools":
            return toolkit_tools(reader, toolkit, given, place)
        case Instance() as tool if method.name == "__init__":  # `BaseTool` sets its fields.
            tool.attributes |= {name: item.value for name, item in given.named.items()}
        case Collection() as collection:
            return collection_method(reader, collection, method.name, given)
        case Const(Path() as path):
            return path_method(reader, path, method.name, given, place)
        case ExternalResult(External("open")) as stream if (
            method.name == "read" and not given.all()
        ):
            return read_stream(reader, stream, place)
        case Const() | Template() as text:
            return string_method(text, method.name, given, place)
    note_escapes(reader, given, place)
    return UNKNOWN


def _construct(reader: Reader, made: Class, given: Arguments, place: Place) -> StaticValue:
    if made.is_enum:
        return given.value(0)
    instance = Instance(made, reader.context.uncertainties, place)
    foreign = [base for base in made.lineage() if not isinstance(base, Class)]
    own = (base.scope.region.text for base in made.lineage() if isinstance(base, Class))
    has_hooks = any(is_external(x, *_MODELS) for x in foreign) and any(map(_HOOKS.search, own))
    plain = _PLAIN_BASES if has_hooks else (*_PLAIN_BASES, *_MODELS)
    # Another base may fill the attributes from anywhere, as pydantic's settings do.
    instance.open = any(not is_external(x, *plain) and not made_by(x, "Generic") for x in foreign)
    if start := class_member(made, "__init__", instance):
        call(reader, start, given, place)
        return instance
    fields = [
        statement.target.id
        for base in reversed(made.lineage())
        if isinstance(base, Class)
        for statement in base.node.body
        if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name)
    ]
    passed = dict(zip(fields, given.listed, strict=False)) | given.named
    instance.attributes = {name: item.value for name, item in passed.items()}
    reader.followed.add(place.node)
    reader.bindings += ((None, name, value) for name, value in instance.attributes.items())
    instance.open |= given.open
    is_filled = given.open or any(is_external(base, "BaseSettings") for base in foreign)
    for name in (x for x in fields if x not in passed):
        if default := _default(reader, made, name, place):
            instance.attributes[name] = either([default, *[UNKNOWN] * is_filled])
    if finish := class_member(made, "__post_init__", instance):
        call(reader, finish, Arguments(), place)
    if finish := class_member(made, "model_post_init", instance):
        call(reader, finish, Arguments([PlacedValue(Const(None))]), place)
    return instance


def _singleton(reader: Reader, made: Class, given: Arguments, place: Place) -> StaticValue | None:
    """The one object of a class that has only one. After `__new__`, Python starts it again."""
    classes = [x for x in made.lineage() if isinstance(x, Class)]
    new = method_of(made, "__new__")
    if new and "instance" in new.place.text:
        if (first := reader.kept.get(made)) and isinstance(first, Instance):
            call(reader, method_of(first, "__init__") or UNKNOWN, given, place)
    elif not any("singleton" in ast.unparse(k).lower() for x in classes for k in x.node.keywords):
        return None
    return _kept(reader, made, lambda: _construct(reader, made, given, place))


def _default(reader: Reader, owner: Class, name: str, place: Place) -> StaticValue | None:
    """What a field holds when it is not given, if that is a collection or stands in `Field`."""
    found = class_member(owner, name, None) or UNKNOWN
    if not (field := made_by(found, "Field", "field")):
        return found if isinstance(found, Collection) else None
    if factory := field.arguments.get(None, "default_factory"):
        return reader.later(lambda: call(reader, factory.value, Arguments(), place))
    default = field.arguments.get(0, "default")
    return default.value if default and constant_of(default.value) is not ... else UNKNOWN
