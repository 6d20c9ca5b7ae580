"""What a piece of a notebook reads, binds, changes and calls, as far as its text shows."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from studio.model.analysis.trees import Definition, last_name

_RUNS = re.compile(
    r"a?(invoke|stream|stream_events|stream_log|batch|batch_as_completed|run|predict|generate"
    r"|create|generate_content|update_state)|draw_\w*png|system|popen|Popen|check_call"
    r"|check_output|getoutput|run_line_magic|run_cell_magic|launch"
)
"""Methods that ask a model, run a tool or a graph, start a program or call a drawing service."""
_REQUESTS = re.compile(r"(requests|httpx)\.(get|post|put|patch|delete|request)|\w+\.urlopen")
_ASKS = ("input", "getpass")
_SETTINGS = (
    *("load_dotenv", "chdir", "putenv", "makedirs", "seed", "setlocale", "set_llm_cache"),
    *("basicConfig", "filterwarnings", "simplefilter", "configure"),
)
_WRITERS = re.compile(
    r"a?(add|append|clear|delete|discard|execute|extend|fit|index|insert|pop|put|register|remove"
    r"|set|update|upsert)(_\w+|default|many|script|left)?"
)
_READERS = re.compile(
    r"a?(get|list|search|similarity|find|fetch|read|is|as|to|model_dump|model_json|copy|format"
    r"|count|exists|embed|print|pretty|draw|show|display|plot|head|tail|info|describe|keys|values"
    r"|items|dict|json|schema|compile|bind|with|query|retrieve|load|close|chat|complete)(_\w+)?"
)


@dataclass
class Effects:
    reads: set[str] = field(default_factory=set)
    reads_later: set[str] = field(default_factory=set)
    """The names that its functions read when they are called."""
    binds: set[str] = field(default_factory=set)
    shares: set[str] = field(default_factory=set)
    """The names that it declares `global`."""
    changes: set[str] = field(default_factory=set)
    """The names whose objects it changes."""
    may_change: set[str] = field(default_factory=set)
    """The names on which it calls a method that is not known, and drops the result."""
    assigns_into: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    """Functions by name, and methods by name after a dot."""
    passes: set[str] = field(default_factory=set)
    """The names that it gives as arguments to those functions."""
    defines: dict[str, Effects] = field(default_factory=dict)
    """What calling each of its functions does, by the names that `calls` has."""
    aliases: list[tuple[str, str]] = field(default_factory=list)
    """Pairs of names that it gives one object, or an object and a part of it."""
    changes_arguments: bool = False
    runs: bool = False
    asks: bool = False
    is_setting: bool = False
    """It sets something for the whole process, such as a variable of the environment."""

    def add_call(self, called: Effects) -> None:
        self.reads |= called.reads
        self.shares |= called.shares
        self.changes |= called.changes | (self.passes if called.changes_arguments else set())
        self.assigns_into |= called.assigns_into
        self.runs |= called.runs
        self.asks |= called.asks
        self.is_setting |= called.is_setting


def effects_of(nodes: Iterable[ast.AST]) -> Effects:
    reader = _Reader()
    for node in nodes:
        reader.visit(node)
    return reader.found


def is_display(node: ast.AST) -> bool:
    """Whether it only shows a picture. That is left out even inside a function that is needed."""
    if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
        return False
    calls = (last_name(each.func) for each in ast.walk(node) if isinstance(each, ast.Call))
    return any(re.fullmatch(r"draw_\w*png", name) for name in calls)


def root_of(node: ast.AST) -> str:
    """The `a` of `a.b[c].d`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


class _Reader(ast.NodeVisitor):
    def __init__(self) -> None:
        self.found = Effects()

    def visit_Name(self, node: ast.Name) -> None:
        (self.found.reads if isinstance(node.ctx, ast.Load) else self.found.binds).add(node.id)

    def visit_Global(self, node: ast.Global) -> None:
        self.found.shares.update(node.names)

    def visit_alias(self, node: ast.alias) -> None:
        self.found.binds.add(node.asname or node.name.partition(".")[0])

    def visit_Assign(self, node: ast.Assign) -> None:
        self.generic_visit(node)
        if other := root_of(node.value):
            self.found.aliases += [(root_of(target), other) for target in node.targets]

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.generic_visit(node)
        self.found.reads.add(root_of(node.target))
        self.found.changes.add(root_of(node.target))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self.generic_visit(node)
        self._annotation(node.annotation)

    def visit_arg(self, node: ast.arg) -> None:
        self.generic_visit(node)
        self._annotation(node.annotation)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            self.found.changes.add(root_of(node))
            self.found.assigns_into.add(root_of(node))
            self.found.is_setting |= last_name(node.value) == "environ"

    visit_Subscript = visit_Attribute

    def visit_Expr(self, node: ast.Expr) -> None:
        if is_display(node):
            return
        self.generic_visit(node)
        call = node.value.value if isinstance(node.value, ast.Await) else node.value
        if isinstance(call, ast.Call) and isinstance(method := call.func, ast.Attribute):
            is_known = _READERS.fullmatch(method.attr) or _RUNS.fullmatch(method.attr)
            self.found.may_change.update([] if is_known else [root_of(method)])

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        found, name, owner = self.found, last_name(node.func), root_of(node.func)
        found.asks |= name in _ASKS or owner == "userdata"
        found.runs |= bool(_REQUESTS.fullmatch(f"{owner}.{name}"))
        found.is_setting |= name in _SETTINGS
        if not isinstance(node.func, ast.Attribute):
            found.calls.add(name)
            found.passes.update(map(root_of, (*node.args, *(x.value for x in node.keywords))))
            found.changes.update(map(root_of, node.args[: name == "setattr"]))
            return
        found.calls.add(f".{name}")
        if _RUNS.fullmatch(name):
            found.runs |= owner not in ("asyncio", "platform")
        elif _WRITERS.fullmatch(name):
            found.changes.add(owner)
            found.is_setting |= last_name(node.func.value) == "environ" or owner == "sys"

    def visit_ListComp(self, node: ast.expr) -> None:
        """Its variables are its own."""
        binds, reads = set(self.found.binds), set(self.found.reads)
        self.generic_visit(node)
        targets = (x.target for x in ast.iter_child_nodes(node) if isinstance(x, ast.comprehension))
        own = effects_of(targets).binds
        self.found.binds -= own - binds
        self.found.reads -= own - reads

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._function(node.args, [node.body])

    def visit_FunctionDef(self, node: Definition) -> None:
        self._decorate(node)
        if node.returns:
            self.visit(node.returns)
            self._annotation(node.returns)
        self.found.defines[node.name] = self._function(node.args, node.body)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._decorate(node)
        found, body = self.found, effects_of((*node.bases, *node.keywords, *node.body))
        found.add_call(body)
        found.reads_later |= body.reads_later
        found.defines |= {f".{name}": each for name, each in body.defines.items()}
        found.defines[node.name] = body.defines.get("__init__", Effects())

    def _decorate(self, node: Definition | ast.ClassDef) -> None:
        self.found.binds.add(node.name)
        for each in node.decorator_list:
            call = each if isinstance(each, ast.Call) else ast.Call(each, [], [])
            self.visit(ast.Expr(call))

    def _function(self, spec: ast.arguments, body: Iterable[ast.AST]) -> Effects:
        self.visit(spec)
        inner = effects_of(body)
        for name in inner.calls & inner.defines.keys():
            inner.add_call(inner.defines[name])
            inner.calls = inner.calls | inner.defines[name].calls
        parameters = {each.arg for each in ast.walk(spec) if isinstance(each, ast.arg)}
        own = (inner.binds | parameters) - inner.shares
        inner.changes |= inner.may_change
        inner.changes |= {other for name, other in inner.aliases if name in inner.changes}
        inner.changes_arguments = bool(inner.changes & parameters - {"self"})
        inner.reads = (inner.reads | inner.reads_later) - own
        inner.changes -= own
        inner.assigns_into -= own
        inner.shares &= inner.binds
        self.found.reads_later |= inner.reads
        return inner

    def _annotation(self, node: ast.expr | None) -> None:
        """LangGraph and Pydantic look up the names that an annotation has in quotes."""
        for part in ast.walk(node) if node else ():
            if isinstance(part, ast.Constant) and isinstance(part.value, str):
                is_type = re.fullmatch(r"\w+(\[.*\])?( \| \w+)*", part.value)
                names = re.findall(r"\w+", part.value) if is_type else []
                self.found.reads.update(names)
                self.found.reads_later.update(names)
