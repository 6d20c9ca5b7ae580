"""Small pieces of code that several kinds write."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Iterable
from functools import cache
from importlib import resources
from importlib.util import resolve_name

from studio.model.kinds import (
    END,
    Action,
    Code,
    Part,
    holds_messages,
    identifier,
    literal,
    parse_expression,
)

QUESTIONS = {"langgraph": "langgraph>=1.3.2,<2"}
"""What code that asks a person needs, for the `response_schema` of `interrupt`."""
_BRACKETED = re.compile(r"""\((state\.get\("\w+"\) or [^()]+|\n( +f?["'].*\n)+ +)\)""")
"""What `Code` puts in brackets: a key with its default, and a text of several lines."""


@cache
def _helper_source(module: str) -> str:
    file = f"{module.replace('.', '/')}.py"
    return resources.files(__package__).joinpath("helpers", file).read_text("utf-8")


def helper(code: Code, module: str, name: str) -> str:
    """Copy a module of `helpers` and its own helpers into the code, and return a name in it."""
    source, package = _helper_source(module), f"helpers.{module}".rpartition(".")[0]
    for line, relative, names in re.findall(r"(?m)^(from (\.[\w.]+) import ([\w, ]+)\n)", source):
        source, other = source.replace(line, ""), resolve_name(relative, package).partition(".")[2]
        for needed in names.split(", "):
            source = re.sub(rf"\b{needed}\b", helper(code, other, needed), source)
    return code.helper(source, name)


def imported(code: Code, module: str, name: str = "") -> str:
    return code.helper(
        f"from {module} import {name}" if name else f"import {module}", name or module
    )


def subclass(code: Code, name: str, *bases: str) -> str:
    """Write a class that only joins its bases."""
    return code.helper(f"class {name}({', '.join(bases)}): ...", name)


def function(
    part: Part,
    code: Code,
    body: Iterable[str],
    *,
    returns: str = "dict",
    prefix: str = "",
    is_async: bool = False,
) -> Action:
    """Write a function of the state, named after the part's node."""
    name, (*steps, last) = code.name(prefix + identifier(part.name)), body
    returns_once = not any(line.lstrip().startswith("return") for line in steps)
    returned = re.fullmatch(r"return (\{.*\})", last, re.DOTALL) if returns_once else None
    # A comprehension has no room for more entries.
    if returned and isinstance(parse_expression(returned[1]), ast.Dict):
        entries = [last[len("return {") : -1], *(f"{literal(k)}: 0" for k in code.take_resets())]
        last = f"return {{{', '.join(filter(None, entries))}}}"
    head = f"{'async ' if is_async else ''}def {name}(state: {code.state}) -> {returns}:"
    code.add("\n".join([head, *(f"    {line}" for line in (*steps, last))]))
    return Action(name, is_async)


def router(part: Part, code: Code, body: Iterable[str], returns: str = "") -> Action:
    """Write a router, which by default returns one of its routes' labels."""
    return function(part, code, body, returns=returns or labels(code, part.routes), prefix="route_")


def labels(code: Code, routes: Iterable[Part]) -> str:
    """The type of these routes' labels."""
    names = dict.fromkeys("__end__" if route.label == END else route.label for route in routes)
    return one_of(code, names) if names else "str"


def command_to(code: Code, routes: Iterable[Part]) -> str:
    """The type of a `Command` that takes one of these routes."""
    names = dict.fromkeys("__end__" if route.target == END else route.target for route in routes)
    return f"{imported(code, 'langgraph.types', 'Command')}[{one_of(code, names)}]"


def one_of(code: Code, texts: Iterable[str]) -> str:
    return f"{imported(code, 'typing', 'Literal')}{literal(list(texts))}"


def bare(expression: str) -> str:
    """An expression without the brackets around it, for use as an argument or an item."""
    return expression[1:-1] if _BRACKETED.fullmatch(expression) else expression


def invoke(runnable: str, argument: str, is_async: bool) -> str:
    return f"await {runnable}.ainvoke({argument})" if is_async else f"{runnable}.invoke({argument})"


def update(values: dict[str, str]) -> str:
    plain = {key: value if "\n" in value else bare(value) for key, value in values.items()}
    return "{" + ", ".join(f"{literal(key)}: {value}" for key, value in plain.items()) + "}"


def secret(code: Code, variable: str) -> str:
    return f"{imported(code, 'os')}.environ[{literal(variable)}]"


def variable_for(part: Part, setting: str) -> str:
    """The environment variable that replaces a setting, such as GRAPH_MAIN_MODEL."""
    # The prefix keeps other programs' variables out. A shell takes only ASCII in a name.
    letters = (x if x.isascii() else f"U{ord(x):X}" for x in identifier(part.name))
    return f"GRAPH_{''.join(letters)}_{setting}".upper()


def settable(part: Part, code: Code, setting: str, value: str) -> str:
    """An expression for a value of the form's, unless the environment has another."""
    variable = literal(variable_for(part, setting))
    return f"{imported(code, 'os')}.getenv({variable}) or {literal(value)}"


def typed(text: str, sort: str) -> str | float | bool | None:
    """What text in a form means for a key of that base type; `None` if it cannot be one."""
    if sort == "bool":
        return {"true": True, "yes": True, "false": False, "no": False}.get(text.strip().lower())
    if sort not in ("int", "float"):
        return text
    try:
        return int(text)
    except ValueError:
        try:
            return number if math.isfinite(number := float(text)) else None
        except ValueError:
            return None


def latest_text(part: Part) -> str:
    """A prompt for what the user has most likely just said."""
    keys = [key for key in part.keys.values() if key.name.isidentifier()]
    chats = (f"{{{key.name}.last.content}}" for key in keys if holds_messages(key))
    return next(chats, "") or next((f"{{{key.name}}}" for key in keys if key.type == "str"), "")
