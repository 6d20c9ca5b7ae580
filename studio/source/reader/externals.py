"""The few built-ins and library names whose meaning the reader relies on."""

from __future__ import annotations

import builtins
import itertools
from dataclasses import replace
from pathlib import Path

from studio.core.text import Text
from studio.source.reader.budget import spend, spend_on
from studio.source.reader.data.changes import CHANGES
from studio.source.reader.data.loading import call_on_files
from studio.source.reader.naming import is_tool, loaded_tools, server_tools, text_of
from studio.source.reader.operators import add, collection_method, computed, extend, forget, item_of
from studio.source.reader.scope import MAX_ITEMS, Function, Reader
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Builder,
    BuilderCall,
    Collection,
    Compiled,
    Const,
    External,
    ExternalResult,
    Method,
    PlacedValue,
    StaticValue,
    constant_of,
    either,
    exact_items,
    if_resolved,
    is_external,
    made_by,
    options,
    printed,
    resolved,
    truth,
)
from studio.source.text import Place

TERMINAL_VALUES = {"START": "__start__", "END": "__end__"}
WIRING_METHODS = {
    *("add_node", "add_sequence", "add_edge", "add_conditional_edges"),
    *("set_entry_point", "set_finish_point", "set_conditional_entry_point"),
}
AGENTS = ("create_agent", "create_react_agent", "create_deep_agent")
TEAMS = ("create_supervisor", "create_swarm")
MAKERS = {
    "create_agent": "langchain",
    "create_react_agent": "langgraph",
    "create_deep_agent": "deepagents",
    "create_supervisor": "langgraph_supervisor",
    "create_swarm": "langgraph_swarm",
}
"""The package of each maker. Others have functions of the same names, which give no graph."""
WRAPPING_METHODS = {
    *("bind", "bind_tools", "map", "partial", "with_retry", "with_fallbacks", "with_listeners"),
    *("configurable_fields", "configurable_alternatives", "with_config", "with_types"),
}
CHAIN_METHODS = {
    *("pipe", "assign", "pick", "with_structured_output", "as_retriever"),
    *WRAPPING_METHODS,
}
"""The methods that give a Runnable. Their result is a call of `.name` with the owner first."""
_BUILDERS = ("StateGraph", "MessageGraph", "Graph")
_REORDERING = ("random.shuffle", "numpy.random.shuffle", "heapq.heap", "bisect.insort")
_COLLECTIONS: dict[str, type] = {"list": list, "tuple": tuple, "set": set, "dict": dict}


def external(path: str) -> StaticValue:
    value = External(path)
    if path.startswith("langgraph.") and value.name in TERMINAL_VALUES:
        return Const(TERMINAL_VALUES[value.name])
    return value


def call_external(reader: Reader, callee: External, given: Arguments, place: Place) -> StaticValue:
    if callee.path.startswith("langgraph.") and callee.name in _BUILDERS:
        builder = Builder(reader.context.uncertainties)
        reader.builders.append(builder)
        return call_builder(reader, builder, callee.name, given, place)
    if callee.name in MAKERS:
        return _call_maker(reader, callee, given, place)
    if data := call_on_files(reader, callee.path, given, place):
        return data
    if callee.path.startswith("importlib.") and (
        module := _loaded_module(reader, callee, given, place)
    ):
        return module
    if callee.name == "load_mcp_tools":
        return server_tools(reader, given.get(None, "server_name"), UNKNOWN)
    if callee.path in ("map", "filter"):
        note_escapes(reader, given, place)
    if callee.path == "itertools.chain.from_iterable" and (lists := exact_items(given.value(0))):
        return _built_in(reader, "chain", Arguments(lists), place)
    if callee.path.startswith("langchain") and callee.name == "load_tools":
        return loaded_tools(reader, given, place)
    if hasattr(builtins, callee.path) or callee.path in ("itertools.pairwise", "itertools.chain"):
        return _built_in(reader, callee.name, given, place)
    if callee.path.startswith(_REORDERING) and isinstance(changed := given.value(0), Collection):
        forget(changed)
    match callee.name:
        case "cast" if len(given.listed) == 2:
            return given.listed[1].value
        case "RunnableLambda" | "RunnableCallable" if given.listed and not reader.reads_chains:
            return given.listed[0].value
        case "RunnableConfig":
            return _built_in(reader, "dict", given, place)
        case "run" if callee.path == "asyncio.run":
            return given.value(0)
        case "partial" if isinstance(function := given.value(0), Function):
            listed = (*function.given, *given.listed[1:])
            return replace(
                function, given=listed, given_by_name=function.given_by_name | given.named
            )
        case "copy" | "deepcopy" if isinstance(held := given.value(0), Collection) and _is_flat(
            held
        ):
            return collection_method(reader, held, "copy", Arguments())
        case "choice" if isinstance(choices := given.value(0), Collection):
            return item_of(choices, UNKNOWN)
    note_escapes(reader, given, place)
    return ExternalResult(callee, given, place)


def call_builder(
    reader: Reader, builder: Builder, method: str, given: Arguments, place: Place
) -> StaticValue:
    uncertainty = reader.uncertainty_since(builder.created_under)
    if given.open and method in WIRING_METHODS and not given.listed:
        uncertainty = uncertainty or Text("its arguments are worked out when the program runs")
    spend(3)
    call = BuilderCall(method, as_now(given), place, reader.context.call_path, uncertainty)
    if not reader.context.running or not uncertainty:
        builder.calls.append(call)
        reader.log.append((builder, call))
    return Compiled(builder, len(builder.calls)) if method == "compile" else builder


def note_escapes(reader: Reader, given: Arguments, place: Place) -> None:
    """A builder, or a list's `append`, that is handed to code we cannot read may add anything."""
    for item in given.all():
        value = if_resolved(item.value)
        builder = value.owner if isinstance(value, Method) else value
        if isinstance(value, Method) and isinstance(builder, Collection) and value.name in CHANGES:
            forget(builder)
        if isinstance(builder, Builder) and not reader.context.running:
            uncertainty = Text("the builder is handed to code that cannot be read")
            builder.calls.append(
                BuilderCall("", Arguments(), place, reader.context.call_path, uncertainty)
            )


def _call_maker(reader: Reader, maker: External, given: Arguments, place: Place) -> StaticValue:
    note_escapes(reader, given, place)
    # deepagents passes on what it imports from the others.
    if maker.path.partition(".")[0] not in (MAKERS[maker.name], "deepagents"):
        return UNKNOWN
    # A list that was put off is read now, before anything is added to it for the next agent.
    for item in (given.get(1, "tools"), given.get(None, "middleware")):
        options(item.value if item and not reader.context.running else UNKNOWN)
    made = ExternalResult(maker, as_now(given), place)
    if not reader.context.running:
        reader.prebuilt.append((made, reader.context.call_path))
    return made


def _loaded_module(
    reader: Reader, by: External, given: Arguments, place: Place
) -> StaticValue | None:
    """A module that is imported by its whole name, or by its path inside the project."""
    if by.name == "import_module" and (name := text_of(given.get(0, "name"))):
        is_whole = all(map(str.isidentifier, name.split(".")))
        return reader.imported(place.file, 0, name) if is_whole else None
    if by.name == "module_from_spec" and (
        spec := made_by(given.value(0), "spec_from_file_location")
    ):
        path = constant_of(spec.arguments.value(1, "location"))
        file = reader.data.find(Path(path)) if isinstance(path, str | Path) else None
        return reader.readable(file) if file and file.suffix == ".py" else None
    return None


def _is_flat(collection: Collection) -> bool:
    return not any(isinstance(resolved(x.value), Collection) for x, _ in collection.in_order())


def as_now(given: Arguments) -> Arguments:
    """The libraries copy a path map or a list of tools, so later additions do not count."""
    named = {name: _frozen(item) for name, item in given.named.items()}
    return replace(given, listed=list(map(_frozen, given.listed)), named=named)


def _frozen(item: PlacedValue) -> PlacedValue:
    possible = options(item.value, if_resolved)
    if not any(isinstance(value, Collection) for value in possible):
        return item
    return replace(item, value=either(map(_copied, possible)))


def _copied(value: StaticValue) -> StaticValue:
    if not isinstance(value, Collection):
        return value
    spend_on(value.items)
    return replace(value, items=[*value.items], maybe=[*value.maybe])


def _built_in(reader: Reader, name: str, given: Arguments, place: Place) -> StaticValue:
    values = [item.value for item in given.listed]
    if name in _COLLECTIONS or name == "chain":
        made = Collection(_COLLECTIONS.get(name, list), [], once=name == "chain")
        made.created_under = reader.context.uncertainties
        for value in values:
            extend(made, value)
        for key, each in given.named.items():
            add(made, replace(each, key=PlacedValue(Const(key))))
        return UNKNOWN if given.open else made
    if name == "sum" and isinstance(start := given.value(1, "start"), Collection):
        lists = exact_items(given.value(0))
        if lists is not None and start.kind in (list, tuple):
            joined = Arguments([PlacedValue(start), *lists])
            return _built_in(reader, start.kind.__name__, joined, place)
    if name == "str" and len(values) == 1:
        value = printed(values[0])
        return value if isinstance(constant_of(value), str) else computed(str, [value], place)
    if name == "filter" and len(values) == 2 and constant_of(values[0]) is None:
        kept = Collection(list, [], once=True)
        for each in exact_items(values[1]) or [PlacedValue(UNKNOWN)]:
            if (holds := truth(each.value)) is not False:
                add(kept, each, bool(holds))
        return kept
    if name in ("any", "all") and values and (items := exact_items(values[0], True)) is not None:
        answers, decides = {truth(x.value) for x in items}, name == "any"
        if decides in answers or None not in answers:
            return Const((decides in answers) == decides)
    if name == "bool" and values and (holds := truth(values[0])) is not None:
        return Const(holds)
    if name == "isinstance" and len(values) == 2:
        return _is_instance(resolved(values[0]), resolved(values[1]))
    if name == "range" and isinstance(
        numbers := constant_of(computed(range, values, place)), range
    ):
        if len(numbers[: MAX_ITEMS + 1]) <= MAX_ITEMS:
            spend(len(numbers) / 2)
            return Collection(list, [PlacedValue(Const(number)) for number in numbers])
    elif name in ("len", "reversed", "sorted", "zip", "enumerate", "pairwise") and values:
        return _over_sequences(name, values, given)
    return UNKNOWN


def _is_instance(value: StaticValue, kind: StaticValue) -> StaticValue:
    """It is known for plain values and Python's own types, and for whether something is a tool."""
    if is_external(kind, "BaseTool"):
        return UNKNOWN if (holds := is_tool(value)) is None else Const(holds)
    wanted = (_COLLECTIONS | {"str": str}).get(kind.path) if isinstance(kind, External) else None
    if wanted and isinstance(value, Const) and value.value is None:
        return Const(False)
    if wanted and isinstance(value, Const) and not value.is_member:
        return Const(isinstance(value.value, wanted))
    if (
        wanted
        and isinstance(value, Collection)
        and (value.place or value.is_data)
        and not value.once
    ):
        return Const(value.kind is wanted)
    return UNKNOWN


def _over_sequences(name: str, values: list[StaticValue], given: Arguments) -> StaticValue:
    any_order = name in ("len", "sorted")
    columns = [exact_items(value, any_order) for value in (values if name == "zip" else values[:1])]
    lists = [items for items in columns if items is not None]
    if len(lists) != len(columns):
        return UNKNOWN
    items = lists[0]
    spend(0 if name == "len" else len(items))
    start = constant_of(given.value(1, "start")) if given.get(1, "start") else 0
    match name:
        case "len":
            return Const(len(items))
        case "reversed":
            return Collection(list, items[::-1], once=True)
        case "sorted" if not given.named and any(
            all(isinstance(constant_of(x.value), kind) for x in items) for kind in (str, Path)
        ):
            return Collection(list, sorted(items, key=lambda item: constant_of(item.value)))
        case "enumerate" if isinstance(start, int):
            lists = [[PlacedValue(Const(start + index)) for index in range(len(items))], items]
        case "pairwise":
            lists = [items, items[1:]]
        case "sorted" | "enumerate":
            return UNKNOWN
    rows = itertools.islice(zip(*lists, strict=False), MAX_ITEMS)
    return Collection(list, [PlacedValue(Collection(tuple, list(row))) for row in rows], once=True)
