"""Follows the state through functions, to find every place that spells one of its keys."""

from __future__ import annotations

import ast
from collections import defaultdict

from studio.model.analysis.idioms import key_access
from studio.model.analysis.trees import called, own_nodes, return_values
from studio.source.patches.variables import (
    function_around,
    is_report,
    occurrences,
    variable_at,
)
from studio.source.reader.expressions import evaluate
from studio.source.reader.interpreter import entered
from studio.source.reader.objects.attributes import as_function
from studio.source.reader.scope import Class, Function, Scope
from studio.source.reader.values import UNKNOWN, Arguments, Const, StaticValue, resolved
from studio.source.text import Place

_COPIES = ("dict", "copy", "deepcopy", "model_copy", "model_dump", "asdict", "replace")
_IGNORE_KEYS = ("len", "isinstance", "type", "bool", "Send", "Command")
_SHOWING = ("dumps", "str", "repr", "pformat", "list", "sorted")
_RESULT = "return"


class KeyFlow:
    """A *state* here is the state or an update of it: anything whose keys are the state's."""

    def __init__(self, key: str, classes: set[ast.ClassDef]) -> None:
        self._key = key
        self._classes = classes
        self.uses: dict[Place, None] = {}
        """The strings, attributes and keywords that are surely the key."""
        self.lost: dict[Place, None] = {}
        """Where a state goes to, or comes from, code that cannot be followed."""
        self.entered: dict[Place, defaultdict[str, set[Place]]] = {}
        """The functions that were followed. For each parameter that is a state, and for the
        result, the callees of the calls in which it was seen to be one."""
        self.runs: set[ast.AST] = set()
        """The calls that run the graph."""
        self._done: set[object] = set()
        self._giving: set[ast.AST] = set()
        """The functions that return a state."""

    def part(self, function: Function, is_node: bool) -> None:
        """Follows the state through the function of a node or a router."""
        self._enter(function, 0)
        if is_node:
            self._results(function)

    def run(self, call: Place, scope: Scope) -> None:
        """Follows the input and the result of a call in `runs`."""
        for given in call.node.args[:1]:
            self.made(call.at(given), scope)
        if called(call.node).endswith("invoke"):
            self.read(call, scope)

    def read(self, place: Place, scope: Scope) -> None:
        """Follows the state that `place` gives forwards, to what is done with it."""
        parent = place.at(place.parent)
        access = key_access(
            parent.parent if isinstance(parent.node, ast.Attribute) else parent.node
        )
        match parent.node:
            case _ if access and access.owner is place.node:
                self._spelled(place.at(access.key), scope)
            case ast.Compare(_, _, [ast.Constant()]) | ast.If() | ast.UnaryOp() | ast.Expr():
                pass
            case ast.IfExp(test) if test is place.node:
                pass
            case ast.IfExp() | ast.BoolOp() | ast.Await() | ast.BinOp(_, ast.BitOr()):
                self._both(parent, scope)
            case ast.Dict(keys, values) if (None, place.node) in zip(keys, values, strict=True):
                self._both(parent, scope)
            case ast.Assign([ast.Name() as name]) | ast.AnnAssign(ast.Name() as name):
                self._variable(place.at(name), scope)
            case ast.Return() | ast.Lambda() if (
                scope.node and function_around(place) == scope.region
            ):
                self._giving.add(scope.node)
            case ast.Attribute():
                self._attribute(parent, scope)
            case ast.Call():
                self._passed(parent, parent.node.args.index(place.node), scope)
            case ast.keyword(name):
                self._passed(place.at(parent.parent), name or "", scope)
            case _:
                self._lose(place)

    def made(self, place: Place, scope: Scope) -> None:
        """Follows the state that `place` gives backwards, to where its keys come from."""
        if place.node in self.runs or not self._first(("made", place)):
            return
        parts: list[ast.expr] = []
        match place.node:
            case ast.Constant(value) if value != self._key:  # An update may be a list of pairs.
                pass
            case ast.Dict(keys, values):
                for key in filter(None, keys):
                    self._spelled(place.at(key), scope)
                parts = [value for key, value in zip(keys, values, strict=True) if key is None]
            case ast.IfExp(_, first, second) | ast.BinOp(first, ast.BitOr(), second):
                parts = [first, second]
            case ast.BoolOp(_, parts) | ast.List(parts) | ast.Tuple(parts):
                pass
            case ast.Await(inner) | ast.ListComp(inner):
                parts = [inner]
            case ast.Name():
                self._variable(place, scope)
            case ast.Call():
                parts = self._call(place, scope)
            case _:
                self._lose(place)
        for part in parts:
            self.made(place.at(part), scope)

    def _call(self, call: Place, scope: Scope) -> list[ast.expr]:
        """Follows a call that gives a state, and returns the arguments that are states too."""
        node, name = call.node, called(call.node)
        if name == "Command":
            return [keyword.value for keyword in node.keywords if keyword.arg in ("update", None)]
        if name == "Send":
            return [*node.args[1:], *(x.value for x in node.keywords if x.arg != "node")]
        callee = _callee(node, scope)
        if isinstance(callee, Function):
            self._results(callee)
            self.entered[callee.place][_RESULT].add(call.at(node.func))
            return []
        if name in _COPIES or (isinstance(callee, Class) and callee.node in self._classes):
            is_method = isinstance(node.func, ast.Attribute) and not node.args
            own = [node.func.value] if is_method and name in _COPIES else node.args
            return [*own, *self._keywords(call)]
        self._lose(call)
        return []

    def _keywords(self, call: Place) -> list[ast.expr]:
        """Notes the keyword that is the key. Returns the keywords' values that are states."""
        keywords = call.node.keywords
        self.uses |= dict.fromkeys(call.at(x) for x in keywords if x.arg == self._key)
        is_copy = called(call.node) == "model_copy"
        return [x.value for x in keywords if x.arg is None or (is_copy and x.arg == "update")]

    def _attribute(self, place: Place, scope: Scope) -> None:
        name, call = place.node.attr, place.at(place.parent)
        if getattr(call.node, "func", None) is not place.node:
            if name == self._key:
                self.uses[place] = None
            elif name.startswith("__") or name == "update":  # A `Command` has an `update`.
                self._lose(place)
        elif name == "update":
            for part in (*call.node.args, *self._keywords(call)):
                self.made(place.at(part), scope)
        elif name in _COPIES:
            self._both(call, scope)
        else:
            self._lose(place)

    def _passed(self, call: Place, argument: int | str, scope: Scope) -> None:
        node, name = call.node, called(call.node)
        if not isinstance(node, ast.Call) or node in self.runs or name in _IGNORE_KEYS:
            return
        callee = _callee(node, scope)
        if name in _COPIES or (isinstance(callee, Class) and callee.node in self._classes):
            self._both(call, scope)
        elif (function := as_function(callee)) and argument != "":
            self._enter(function, argument).add(call.at(node.func))
            if function.node in self._giving:
                self._both(call, scope)
        else:
            self._lose(call)

    def _enter(self, function: Function, argument: int | str) -> set[Place]:
        """Follows a state into a function, and returns the callees known to pass one there."""
        scope, spec = self._scope(function), function.node.args
        listed = [x.arg for x in function.parameters]
        names = listed[argument : argument + 1] if isinstance(argument, int) else [argument]
        if not names or names[0] not in (*listed, *(x.arg for x in spec.kwonlyargs)):
            self._lose(function.place)
            return set()
        if self._first((names[0], function.place)):
            self._occurrences(names[0], function.place, scope)
        return self.entered[function.place][names[0]]

    def _results(self, function: Function) -> None:
        scope, node = self._scope(function), function.node
        self._giving.add(node)
        self.entered[function.place].setdefault(_RESULT, set())
        yielded = (x.value for x in own_nodes(node) if isinstance(x, ast.Yield) and x.value)
        for result in (*return_values(node), *yielded):
            self.made(function.place.at(result), scope)

    def _scope(self, function: Function) -> Scope:
        scope = entered(function, Arguments())
        if function.place not in self.entered:
            self.entered[function.place] = defaultdict(set)
            words = (word for word in ("Send", "Command") if word in function.place.text)
            for node in function.scope.file.index.near(*words, within=function.node):
                if called(node) in ("Send", "Command"):
                    self.made(function.place.at(node), scope)
        return scope

    def _variable(self, place: Place, scope: Scope) -> None:
        variable = variable_at(place)
        if variable is None or variable.region is None:
            self._lose(place)
        elif self._first((variable.name, variable.region)):
            spec = getattr(variable.region.node, "args", None)
            if spec and any(getattr(x, "arg", "") == variable.name for x in ast.walk(spec)):
                self._lose(place)  # No call was seen to give this parameter the state.
            self._occurrences(variable.name, variable.region, scope)

    def _occurrences(self, name: str, region: Place, scope: Scope) -> None:
        for place in occurrences(name, region):
            match place.node.ctx, place.parent:
                case ast.Load(), _:
                    self.read(place, scope)
                case _, ast.Assign([_], value) | ast.AnnAssign(_, _, value) | ast.AugAssign(
                    _, _, value
                ):
                    if value:
                        self.made(place.at(value), scope)
                case _:
                    self._lose(place)

    def _spelled(self, key: Place, scope: Scope) -> None:
        if isinstance(key.node, ast.Constant):
            self.uses |= dict.fromkeys([key] * (key.node.value == self._key))
            return
        is_fixed = isinstance(key.node, ast.Name) and key.node.id.isupper()
        value = resolved(evaluate(scope, key.node)) if is_fixed else None
        if not isinstance(value, Const) or value.value == self._key:
            self.lost[key] = None

    def _both(self, place: Place, scope: Scope) -> None:
        self.made(place, scope)
        if self._first(("read", place)):
            self.read(place, scope)

    def _first(self, task: object) -> bool:
        is_new = task not in self._done
        self._done.add(task)
        return is_new

    def _lose(self, place: Place) -> None:
        """A state that is only shown is not lost, unless code may pick keys from it on the way."""
        is_work = isinstance(place.node, ast.Call) and not isinstance(place.parent, ast.stmt)
        is_work &= called(place.node) not in _SHOWING
        if is_work or isinstance(place.parent, ast.BinOp) or not is_report(place):
            self.lost[place] = None


def _callee(call: ast.Call, scope: Scope) -> StaticValue:
    """What is called, unless finding that out would mean following another call."""
    has_call = any(isinstance(inner, ast.Call) for inner in ast.walk(call.func))
    return UNKNOWN if has_call else resolved(evaluate(scope, call.func))
