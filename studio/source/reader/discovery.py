"""Finds the graphs of a file, and the one that an entry names."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from studio.core.errors import ErrorCode, StudioError, suppressed
from studio.model.analysis.idioms import parameters
from studio.model.analysis.trees import Definition
from studio.source.reader import agents
from studio.source.reader.budget import StepLimitError, refill
from studio.source.reader.chains import finding
from studio.source.reader.chains.parts import Read, is_chain
from studio.source.reader.expressions import evaluate
from studio.source.reader.externals import MAKERS
from studio.source.reader.interpreter import Interpreter
from studio.source.reader.objects.attributes import as_function
from studio.source.reader.objects.calls import call
from studio.source.reader.scope import Class, Function, Instance, Scope, module_scope
from studio.source.reader.statements import follow
from studio.source.reader.values import (
    UNKNOWN,
    Arguments,
    Builder,
    BuilderCall,
    Compiled,
    Const,
    ExternalResult,
    PathStep,
    PlacedValue,
    StaticValue,
    if_resolved,
    made_by,
    options,
    resolved,
)
from studio.source.text import Place, SourceFile

MAIN = "__main__"
PREBUILT = (*MAKERS, "entrypoint")
GRAPH_WORDS = ("StateGraph", "MessageGraph", "add_node", "add_edge", *PREBUILT)
_ENTRY = Path("entry")


@dataclass(frozen=True)
class FoundGraph:
    entry: str
    graph: Compiled | None = None
    """The graph, or `None` when only a run can show it."""
    returned: bool = True
    """Whether the entry gives the graph, and does not merely build it on the way."""
    compiled: bool = False
    prebuilt: tuple[ExternalResult, ...] = ()
    """The calls of a library, one of which makes the graph. If none is returned, all are made."""
    is_part: bool = False
    """Whether it is a node of another graph of the file, or is called by one."""
    is_made_on_import: bool = False
    """Whether it is a factory whose graph the file keeps in some way that cannot be read."""
    chain: Read | None = None

    @property
    def can_run(self) -> bool:
        return self.returned and "(...)" not in self.entry

    @property
    def is_sure(self) -> bool:
        """Whether a run that names no entry can take this one without looking further."""
        return self.can_run and not self.is_made_on_import

    @property
    def calls(self) -> list[BuilderCall]:
        return self.graph.builder.calls[: self.graph.calls] if self.graph else []


def as_graph(value: StaticValue) -> Compiled | None:
    """The one graph that a value stands for, leaving aside a `None` from a failed start."""
    graphs = [
        Compiled(option, len(option.calls)) if isinstance(option, Builder) else option
        for option in options(value)
        if isinstance(option, Builder | Compiled)
    ]
    if len({graph.builder for graph in graphs}) != 1:
        return None
    return max(graphs, key=lambda graph: graph.calls)


def resolve(reader: Interpreter, module: Scope, entry: str) -> FoundGraph:
    """Finds the graph that an entry gives. In it, `...` stands for unknown arguments."""
    before, made_before = len(reader.builders), len(reader.prebuilt)
    bound_before = len(reader.bindings)
    value = _run_as_script(module) if entry == MAIN else _evaluate_entry(module, entry)
    if reader.reads_chains:
        return FoundGraph(entry, chain=finding.named_chain(value))
    possible = options(value)
    prebuilt = tuple(filter(None, (made_by(option, *PREBUILT) for option in possible)))
    if prebuilt or any(isinstance(option, Builder | Compiled) for option in possible):
        compiled = any(isinstance(option, Compiled) for option in possible)
        compiled |= any(each.compiled_with for each in prebuilt)
        return FoundGraph(entry, None if prebuilt else as_graph(value), True, compiled, prebuilt)
    built = [b for b in reader.builders[before:] if b.calls[0].call_path or entry == MAIN]
    inner = {nested for builder in built for nested in _nested(builder.calls)}
    # An import that was put off until now may have made agents too.
    made = [each for each, path in reader.prebuilt[made_before:] if _stands_in(module, each, path)]
    used = {_maker(member) for each in made for member in agents.members(reader, each)}
    outer = [builder for builder in built if builder not in inner and builder.place not in used]
    if len({builder.place for builder in outer}) == 1:
        return FoundGraph(entry, as_graph(outer[0]), returned=False)
    whole = tuple(each for each in made if each.place not in used) or tuple(made)
    if not outer and (whole := whole or _handed_on(reader, bound_before)):
        return FoundGraph(entry, returned=False, prebuilt=whole)
    return FoundGraph(entry, returned=not outer)


def _handed_on(reader: Interpreter, since: int) -> tuple[ExternalResult, ...]:
    """The agents of the inner functions that were defined since then, which other code calls."""
    before = len(reader.prebuilt)
    for scope, _, value in reader.bindings[since:]:
        if isinstance(value, Function) and value.node not in reader.entered:
            is_inner = value.scope is scope and isinstance(scope.node, Definition)
            if is_inner and any(name in value.place.text for name in MAKERS):
                call(reader, value, Arguments(open=True), value.place)
    return tuple(each for each, _ in reader.prebuilt[before:])


def discover(reader: Interpreter, module: Scope) -> tuple[list[FoundGraph], list[FoundGraph]]:
    """The file's main graphs, and those that are a part of one or merely could be built."""
    variables = _distinct([resolve(reader, module, name) for name in _variables(module)])
    on_import = {builder.place for builder in reader.builders}
    made_on_import = [x.place for x, path in reader.prebuilt if _stands_in(module, x, path)]
    factories = [resolve(reader, module, entry) for entry in _factories(module)]
    factories = [x for x in factories if x.prebuilt or len(x.calls) > 1 or x.compiled]
    factories.sort(key=_rank, reverse=True)
    found = list(variables)
    named = {x.entry for x in variables}  # An `@entrypoint` is both a function and a graph.
    for factory in (x for x in factories if x.entry not in named):
        if factory.prebuilt and not factory.returned and _is_shown(reader, module, factory, found):
            continue
        places = {call.place for call in factory.calls if call.method != "compile"}
        if not places or not any(places <= {call.place for call in x.calls} for x in found):
            is_made = bool(factory.graph and factory.graph.builder.place in on_import)
            found.append(replace(factory, is_made_on_import=is_made))
    if not found:
        script = resolve(reader, module, MAIN)
        found = [script] if script.graph or script.prebuilt else []
    parts = {builder.place for x in found for builder in _nested(x.calls)}
    whole = [x for x in found if not x.graph or x.graph.builder.place not in parts]
    if not whole:  # One function made both the graph and its parts.
        inner = {builder for x in found for builder in _nested(x.calls)}
        whole = [x for x in found if x.graph and x.graph.builder not in inner]
    whole = [
        x for x in whole if not any(_runs(other, x.entry) for other in whole if other is not x)
    ]
    if len(whole) > 1:
        used = {_maker(member) for x in found for member in _members(reader, x)}
        whole = [x for x in whole if not used & _makers(x)] or whole
    if any(map(_has_unread_nodes, whole)) and len(whole) > 1:
        whole = [x for x in whole if not _is_handed_on(module.file, x.entry)] or whole
    tiers = (
        [x for x in whole if x in variables and (len(x.calls) > 1 or x.compiled)],
        [x for x in whole if len(x.calls) > 1],
        [x for x in whole if x in variables],
        [x for x in whole if x.returned],
        whole,
    )
    main = next((tier for tier in tiers if tier), found)
    others = [replace(x, is_part=x not in whole) for x in found if x not in main]
    # A variable that is assigned again loses its agent, and so does one under `__main__`.
    if found and found[0].entry != MAIN and _may_lose_agents(module, made_on_import, found):
        others += _script(reader, module, found)
    return main, others


def discover_chains(
    reader: Interpreter, module: Scope
) -> tuple[list[FoundGraph], list[FoundGraph]]:
    """The file's main chains, and those that are a part of one."""
    assigned = set(_assigned(module.file.tree))
    held = (x for x in list(module.names) if x in assigned)
    variables = [x for x in held if isinstance(resolved(module.names[x]), ExternalResult)]
    for entries in (variables, finding.chain_factories(module)):
        every = (resolve(reader, module, entry) for entry in entries)
        if found := {x.chain.origin.value: x for x in every if x.chain and is_chain(x.chain)}:
            used = {node for value in found for node in finding.made_from(value)}
            inner = [x for value, x in found.items() if (at := _maker(value)) and at.node in used]
            main = [x for x in found.values() if x not in inner] or inner
            return main, [replace(x, is_part=True) for x in inner if x not in main]
    return [], []


def _stands_in(module: Scope, made: ExternalResult, path: tuple[PathStep, ...]) -> bool:
    return (path[0].place if path else made.place).file.path in (_ENTRY, module.file.path)


def _may_lose_agents(module: Scope, made: list[Place], found: list[FoundGraph]) -> bool:
    blocks = (x for x in module.file.tree.body if isinstance(x, ast.If))
    is_guarded = any(name in module.place(x).text for x in blocks for name in PREBUILT)
    return is_guarded or not set(made) <= {place for each in found for place in _makers(each)}


def _script(reader: Interpreter, module: Scope, found: list[FoundGraph]) -> list[FoundGraph]:
    """The file as a script, if it then makes agents that no entry gives."""
    refill()
    with suppress(StepLimitError):  # A long demo must not keep the other graphs from opening.
        script = resolve(reader, module, MAIN)
        if script.prebuilt and not _is_shown(reader, module, script, found):
            return [script]
    return []


def _is_shown(
    reader: Interpreter, module: Scope, user: FoundGraph, found: list[FoundGraph]
) -> bool:
    """Whether a function that returns none of its agents is a node, or makes only found ones."""
    members = [member for each in found for member in _members(reader, each)]
    is_node = any(isinstance(x, Function) and x.name == user.entry for x in members)
    # A factory that lacks its arguments shows less than the function that gives them.
    called = (each for each in found if not lacks_arguments(module, each))
    shown = {*map(_maker, members), *(place for each in called for place in _makers(each))}
    return is_node or _makers(user) <= shown


def lacks_arguments(module: Scope, found: FoundGraph) -> bool:
    function = module.names.get(found.entry)
    return "(...)" in found.entry or (isinstance(function, Function) and bool(_required(function)))


def needs_caller(module: Scope, found: FoundGraph) -> bool:
    """Whether only the program itself can make the graph. A run can give a factory its config."""
    function = module.names.get(found.entry)
    needs = _required(function) if isinstance(function, Function) else []
    return not found.can_run or not all(map(_is_config, needs))


def _required(function: Function) -> list[ast.arg]:
    named = (*function.parameters, *function.node.args.kwonlyargs)
    return [parameter for parameter in named if parameter.arg not in function.defaults]


def _members(reader: Interpreter, found: FoundGraph) -> Iterator[StaticValue]:
    """The agents and graphs that are a graph's nodes, or that its agents' tools run."""
    for each in found.calls:
        if each.method == "add_node":
            yield from (resolved(item.value) for item in each.arguments.all()[:2])
    for made in found.prebuilt:
        yield from agents.members(reader, made)


def _maker(value: StaticValue) -> Place | None:
    graph = as_graph(value)
    return (
        graph.builder.place if graph else value.place if isinstance(value, ExternalResult) else None
    )


def _makers(found: FoundGraph) -> set[Place | None]:
    return set(map(_maker, [found.graph] if found.graph else found.prebuilt))


def _has_unread_nodes(found: FoundGraph) -> bool:
    given = (
        x for each in found.calls if each.method == "add_node" for x in each.arguments.all()[:2]
    )
    return any(resolved(x.value) is UNKNOWN or len(options(x.value)) > 1 for x in given)


def _is_handed_on(file: SourceFile, variable: str) -> bool:
    """Whether a call is given the variable, which may make it one of the nodes that are unread."""
    uses = (Place(file, node) for node in file.index.named(variable))
    return any(isinstance(x.parent, ast.Call) and x.node in x.parent.args for x in uses)


def _runs(found: FoundGraph, variable: str) -> bool:
    """Whether one of a graph's nodes calls the graph in a variable."""
    given = (item for each in found.calls for item in each.arguments.all()[:2])
    functions = filter(None, (as_function(item.value) for item in given))
    pattern = rf"\b{re.escape(variable)}\.a?(invoke|stream|batch)"
    return any(re.search(pattern, function.place.text) for function in functions)


def _evaluate_entry(module: Scope, entry: str) -> StaticValue:
    refill()
    statement = None
    with suppressed(ErrorCode.DOCUMENT), suppress(ValueError):
        file = SourceFile(_ENTRY, f"await ({entry.replace('(...)', '()')}\n)".encode())
        (statement,) = file.tree.body
    if not isinstance(statement, ast.Expr):
        raise StudioError(
            ErrorCode.DOCUMENT, "“{entry}” is neither a name nor a Python expression.", entry=entry
        )
    scope = Scope(module.reader, file, module)
    value = resolved(evaluate(scope, statement.value))
    if isinstance(value, Function) and not finding.is_step_function(value):
        spec = value.node.args
        configs = [x.arg for x in (*spec.args, *spec.kwonlyargs) if _is_config(x)]
        given = Arguments(named=dict.fromkeys(configs, PlacedValue(UNKNOWN)))
        return call(module.reader, value, given, scope.place(statement.value))
    return value


def _is_config(parameter: ast.arg) -> bool:
    return bool(parameter.annotation and "RunnableConfig" in ast.unparse(parameter.annotation))


def _run_as_script(module: Scope) -> StaticValue:
    script = module_scope(module.reader, module.file, MAIN)
    follow(script, module.file.tree.body)
    return Const(None)


def _variables(module: Scope) -> Iterator[str]:
    """Names that the file itself binds to a graph."""
    assigned = {*_assigned(module.file.tree), *module.file.rebound}
    for name, value in list(module.names.items()):
        if name not in assigned or isinstance(if_resolved(value), Const | Function | Class):
            continue
        if any(isinstance(x, Builder | Compiled) or made_by(x, *PREBUILT) for x in options(value)):
            yield name


def _assigned(node: ast.AST) -> Iterator[str]:
    if isinstance(node, Definition | ast.Name):
        yield node.id if isinstance(node, ast.Name) else node.name
        return
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr) or isinstance(getattr(child, "ctx", None), ast.Store):
            yield from _assigned(child)


def _distinct(found: list[FoundGraph]) -> list[FoundGraph]:
    """Keeps the best entry of those that give the same graph."""
    best: dict[object, FoundGraph] = {}
    for each in sorted(found, key=lambda x: (x.compiled, x.entry == "graph")):
        made = id(each.prebuilt[0].arguments) if each.prebuilt else each.entry
        best[each.graph.builder if each.graph else made] = each
    return [each for each in found if each in best.values()]


def _factories(module: Scope) -> Iterator[str]:
    """An entry for each function, method and attribute that may give a graph."""
    file = module.file
    owners: dict[Definition, ast.ClassDef | None] = {}
    for node in file.tree.body:
        owner = node if isinstance(node, ast.ClassDef) else None
        members = owner.body if owner else [node]
        owners |= {member: owner for member in members if isinstance(member, Definition)}
    words = {node: set(re.findall(r"\w+", Place(file, node).text)) for node in owners}
    marks, building = {*GRAPH_WORDS, "compile"}, list[Definition]()
    while more := [node for node in owners if node not in building and words[node] & marks]:
        building += more
        marks |= {node.name for node in more}
    for node in (node for node in owners if node in building):
        if (owner := owners[node]) is None:
            yield node.name
        elif node.name == "__init__":
            yield from _attributes(module, _construction(owner))
        elif any("property" in ast.unparse(decorator) for decorator in node.decorator_list):
            yield f"{_construction(owner)}.{node.name}"
        else:
            yield f"{_construction(owner)}.{node.name}{_parentheses(node)}"


def _construction(owner: ast.ClassDef) -> str:
    starts = (x for x in owner.body if isinstance(x, Definition) and x.name == "__init__")
    return owner.name + next(map(_parentheses, starts), "()")


def _parentheses(method: Definition) -> str:
    spec = method.args
    own = 0 if any(ast.unparse(x) == "staticmethod" for x in method.decorator_list) else 1
    needs = len(parameters(method, own)) > len(spec.defaults) or None in spec.kw_defaults
    return "(...)" if needs else "()"


def _attributes(module: Scope, construction: str) -> Iterator[str]:
    made = _evaluate_entry(module, construction)
    for name, value in list(made.attributes.items()) if isinstance(made, Instance) else ():
        if isinstance(if_resolved(value), Builder | Compiled) or made_by(
            if_resolved(value), *PREBUILT
        ):
            yield f"{construction}.{name}"
    yield construction


def _rank(found: FoundGraph) -> tuple[int, ...]:
    wiring = {call.place for call in found.calls if call.method != "compile"}
    depth = len(found.calls[0].call_path) if found.calls else 0
    public = "._" not in found.entry and not found.entry.startswith("_")
    return len(wiring), found.returned, "..." not in found.entry, found.compiled, public, -depth


def _nested(calls: list[BuilderCall]) -> Iterator[Builder]:
    for each in calls:
        if each.method == "add_node":
            graphs = (as_graph(item.value) for item in each.arguments.all()[:2])
            yield from (graph.builder for graph in graphs if graph)
