"""Follows a string through variables and calls, to find what else its spelling decides."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

from studio.model.analysis.idioms import send_target
from studio.model.analysis.trees import called
from studio.source.patches.variables import (
    PythonVariable,
    function_around,
    is_report,
    is_shared,
    reads,
    variable_at,
)
from studio.source.reader.externals import WIRING_METHODS
from studio.source.reader.reading import Reading
from studio.source.reader.scope import Class
from studio.source.reader.values import (
    Collection,
    Const,
    ExternalResult,
    StaticValue,
    if_resolved,
    options,
)
from studio.source.text import Place

_WRAPPERS = (
    ast.List | ast.Tuple | ast.Set | ast.Starred | ast.BoolOp | ast.BinOp | ast.Await | ast.Constant
)
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
_PASS_ON = {
    *("list", "tuple", "set", "dict", "str", "cast", "choice"),
    *("zip", "enumerate", "reversed", "sorted", "pairwise"),
}
_GROWING = ("append", "add", "extend", "update")
NAMING_KEYWORDS = ("goto", "as_node", "interrupt_before", "interrupt_after")
_NEVER_A_NODE = ("None", "END", "START")


def other_uses(reading: Reading, origins: Iterable[Place]) -> list[Place]:
    """Where these strings may serve for more than to name a node or a route of the graph."""
    return _NameFlow(reading, set(origins)).other_uses()


def constant_reads(reading: Reading, origins: Iterable[Place]) -> list[Place]:
    """Where the constants that hold just one of these strings are read."""
    spelled = set(origins)
    constants = {
        variable
        for variable, value in _bindings(reading)
        if isinstance(held := if_resolved(value), Const) and held.origin in spelled
        if variable.name.isupper()
    }
    return [place for variable in constants for place in reads(reading, variable)]


def _bindings(reading: Reading) -> Iterator[tuple[PythonVariable, StaticValue]]:
    for scope, name, value in list(reading.reader.bindings):
        yield PythonVariable(name, None if scope is None or scope.is_class else scope.region), value


class _NameFlow:
    """The reader says which variables hold the string. Each read of them must be harmless."""

    def __init__(self, reading: Reading, origins: set[Place]) -> None:
        self._reading = reading
        self._origins = origins
        self._holders: dict[PythonVariable, bool] = {}
        """The variables that hold the string, each with whether it is a dict's key there."""
        self._enums: set[str] = set()
        self._functions: set[ast.AST] = set()
        ways: dict[StaticValue, set[bool]] = {}
        for variable, value in _bindings(reading):
            if found := self._ways_in(value, ways):
                self._holders[variable] = True in found or self._holders.get(variable, False)
        graph_codes = reading.graph_codes.values()
        self._wiring = {call.place.node for each in graph_codes for call in each.calls}
        self._foreign = {call.place.node for _, call in reading.reader.log} - self._wiring
        self._routers = [code.outcomes for each in graph_codes for code in each.routers.values()]

    def other_uses(self) -> list[Place]:
        carriers = dict.fromkeys(self._origins, False)
        for variable, as_key in self._holders.items():
            carriers |= dict.fromkeys(reads(self._reading, variable), as_key)
        found = (use for place, as_key in carriers.items() for use in self._follow(place, as_key))
        return sorted(found, key=lambda place: (place.file.path, place.line))

    def _ways_in(self, value: StaticValue, seen: dict[StaticValue, set[bool]]) -> set[bool]:
        """Whether the value holds the string as a key (true), and otherwise (false)."""
        if value in seen:
            return seen[value]
        found = seen[value] = set()
        for option in options(value, if_resolved):
            match option:
                case Const() if option.origin in self._origins:
                    found.add(False)
                case Collection():
                    for item in (*option.items, *option.maybe):
                        found |= self._ways_in(item.value, seen)
                        found |= (
                            {True} if item.key and self._ways_in(item.key.value, seen) else set()
                        )
                case ExternalResult() if not isinstance(
                    option.place.node, ast.Call
                ):  # It is a type.
                    found.update(*(self._ways_in(x.value, seen) for x in option.arguments.listed))
                case Class() if _spells(option, self._origins) and option.is_enum:
                    self._enums.add(option.node.name)
                    found.add(True)
        return found

    def _follow(self, place: Place, as_key: bool) -> Iterator[Place]:
        """Yields the other uses of the string, or of its container, that `place` gives."""
        node, parent = place.node, place.at(place.parent)
        onwards: Place | None = None
        harmless = False
        match parent.node:
            case ast.Expr() | ast.If() | ast.While() | ast.UnaryOp(ast.Not()) | ast.arg():
                harmless = True
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                harmless = node is parent.node.returns
            case ast.IfExp(test):
                harmless, onwards = node is test, parent
            case ast.Dict(keys):
                onwards, as_key = parent, as_key or node in keys
            case ast.Compare(left, _, [right]):
                harmless = ast.unparse(right if node is left else left) in _NEVER_A_NODE
            case ast.AnnAssign(_, annotation) if node is annotation:
                harmless = function_around(parent) is not None  # A class may validate its fields.
            case ast.Assign(targets):
                harmless = all(self._is_held(place.at(target)) for target in targets)
            case ast.AnnAssign(target) | ast.AugAssign(target) | ast.For(target):
                harmless = self._is_held(place.at(target))
            case ast.NamedExpr(target) if self._is_held(place.at(target)):
                onwards = parent
            case ast.comprehension(target):
                harmless = node in parent.node.ifs or self._is_held(place.at(target))
            case ast.arguments():
                function = place.at(parent.parent)
                harmless = any(variable.region == function for variable in self._holders)
            case ast.Subscript(owner, _, ast.Store()):
                harmless = self._is_held(place.at(owner))
            case ast.Subscript(owner):
                is_type = ast.unparse(owner).endswith(("Literal", "Command", "Union", "Optional"))
                onwards = parent if is_type or (node is owner and not as_key) else None
            case ast.Attribute(_, name):
                is_member = (
                    place.text.rpartition(".")[2] in self._enums
                )  # It is followed separately.
                harmless = is_member or name in (*_GROWING, "name")
                if name == "value":
                    onwards = parent
                elif name in ("items", "keys", "values", "copy") or (name == "get" and not as_key):
                    onwards = place.at(parent.parent)
            case ast.Call() | ast.keyword():
                call = parent if isinstance(parent.node, ast.Call) else place.at(parent.parent)
                harmless = self._takes_names(call, parent, node)
                name = called(call.node)
                is_default = name == "get" and node in call.node.args[1:]
                onwards = call if name in _PASS_ON or is_default else None
            case ast.Return() | ast.Lambda():
                yield from self._returned(place, as_key)
                return
            case outer if isinstance(outer, _WRAPPERS | _COMPREHENSIONS):
                onwards, as_key = parent, as_key or node is getattr(outer, "key", None)
        if onwards and not harmless:
            yield from self._follow(onwards, as_key)
        elif not harmless and not is_report(place):
            yield place

    def _is_held(self, target: Place) -> bool:
        """Whether the reader saw the string arrive there, so that its next uses are followed."""
        if isinstance(target.node, ast.Tuple | ast.List):
            return any(self._is_held(target.at(part)) for part in target.node.elts)
        return variable_at(target) in self._holders

    def _takes_names(self, call: Place, parent: Place, argument: ast.AST) -> bool:
        name = called(call.node)
        if name in WIRING_METHODS or call.node in self._wiring:
            return call.node not in self._foreign
        if name in _GROWING and isinstance(call.node.func, ast.Attribute):
            return self._is_held(call.at(call.node.func.value))
        if isinstance(parent.node, ast.keyword) and parent.node.arg in NAMING_KEYWORDS:
            return call.node not in self._foreign
        if name == "Send":
            return argument is send_target(call.node)
        return name == "len" or call.node in self._reading.reader.followed

    def _returned(self, place: Place, as_key: bool) -> Iterator[Place]:
        function = function_around(place)
        if function is None or function.node in self._functions:
            return
        self._functions.add(function.node)
        routers = [
            outcomes
            for outcomes in self._routers
            if (found := outcomes.function)
            if function.node in (found.node, found.wrapper and found.wrapper.node)
        ]
        if routers and not is_shared(self._reading, routers[0], routers):
            return
        region = place.at(place.file.tree) if function.parent is place.file.tree else None
        is_named = hasattr(function.node, "name")
        users = reads(self._reading, PythonVariable(function.node.name, region)) if is_named else []
        if (
            routers
            or not users
            or any(getattr(x.parent, "func", None) is not x.node for x in users)
        ):
            yield place
        else:
            for user in users:
                yield from self._follow(user.at(user.parent), as_key)


def _spells(enum: Class, origins: set[Place]) -> bool:
    return any(isinstance(x, Const) and x.origin in origins for x in enum.scope.names.values())
