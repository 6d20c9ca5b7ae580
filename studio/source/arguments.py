"""What LangGraph's builder calls take, in any release from 1.0 to 1.3."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from studio.core.hints import did_you_mean
from studio.core.text import Text, sentences
from studio.source.reader.values import BuilderCall


class Signature(NamedTuple):
    positional: tuple[str, ...]
    required: int
    """How many of the positional parameters have no default."""
    keywords: tuple[str, ...] = ()
    deprecated: tuple[str, ...] | None = None
    """The old keywords that still work. A call that has some ignores every unknown keyword."""


_POLICIES = ("retry_policy", "cache_policy", "error_handler", "timeout")
SIGNATURES = {
    "StateGraph": Signature(
        ("state_schema", "context_schema"),
        1,
        ("input_schema", "output_schema"),
        ("config_schema", "input", "output"),
    ),
    "add_node": Signature(
        ("node", "action"),
        1,
        ("defer", "metadata", "input_schema", "destinations", "trace_policy", *_POLICIES),
        ("retry", "input"),
    ),
    "add_edge": Signature(("start_key", "end_key"), 2),
    "add_conditional_edges": Signature(("source", "path", "path_map"), 2),
    "add_sequence": Signature(("nodes",), 1),
    "set_entry_point": Signature(("key",), 1),
    "set_conditional_entry_point": Signature(("path", "path_map"), 1),
    "set_finish_point": Signature(("key",), 1),
    "set_node_defaults": Signature((), 0, _POLICIES),
    "validate": Signature(("interrupt",), 0),
    "compile": Signature(
        ("checkpointer",),
        0,
        ("cache", "store", "interrupt_before", "interrupt_after", "debug", "name", "transformers"),
    ),
}
_RENAMED = {
    "input": "input_schema",
    "output": "output_schema",
    "config_schema": "context_schema",
    "schema": "state_schema",
    "retry": "retry_policy",
    "key": "node",
    "start_key": "source",
    "condition": "path",
    "conditional_edge_mapping": "path_map",
}
_THEN = Text("`then` was removed. Add an edge from each target to that node.")
_WITH_CONFIG = Text("Give it to `.with_config(…)` on the compiled graph, or to the run.")
_REMEDIES = {
    ("add_conditional_edges", "then"): _THEN,
    ("set_conditional_entry_point", "then"): _THEN,
    **{("compile", name): _WITH_CONFIG for name in ("config", "recursion_limit", "callbacks")},
}


def argument_mistakes(call: BuilderCall) -> Iterator[tuple[str, str]]:
    """The code and the message of each mistake in the arguments of a builder call."""
    if (signature := SIGNATURES.get(call.method)) is None:
        return
    known = (*signature.positional, *signature.keywords)
    unknown = [name for name in call.arguments.named if name not in known]
    yield from (_keyword(call.method, name, signature) for name in unknown if name.isidentifier())
    count, most = len(call.arguments.listed), len(signature.positional)
    if count > most:
        message = Text(
            "`{call}` takes at most {most} arguments without a name, and is given {count}.",
            call=call.method,
            most=most,
            count=count,
        )
        remedy = _REMEDIES.get((call.method, "then")) or Text("Name or remove the others.")
        yield "bad-argument", sentences(message, remedy)
    for index, name in enumerate(signature.positional):
        is_named = name in call.arguments.named
        if is_named and index < count:
            message = Text(
                "`{call}` is given `{name}` twice. Remove one.", call=call.method, name=name
            )
            yield "bad-argument", message
        is_misnamed = unknown and signature.deprecated is None
        if count <= index < signature.required and not (
            is_named or is_misnamed or call.arguments.open
        ):
            message = Text("`{call}` needs `{name}`. Add it.", call=call.method, name=name)
            yield "bad-argument", message


def _keyword(method: str, name: str, signature: Signature) -> tuple[str, str]:
    known, new = (*signature.positional, *signature.keywords), _RENAMED.get(name)
    if name in (signature.deprecated or ()):
        return "deprecated-api", Text("`{old}=` is out of date. Write `{new}=`.", old=name, new=new)
    remedy = (
        (Text("Write `{new}=`.", new=new) if new in known else "")
        or _REMEDIES.get((method, name))
        or did_you_mean(name, known)
        or Text("Remove it.")
    )
    if signature.deprecated is None:
        message = Text("`{call}` takes no `{name}=`.", call=method, name=name)
        return "bad-argument", sentences(message, remedy)
    message = Text("`{call}` ignores `{name}=`.", call=method, name=name)
    return "ignored-argument", sentences(message, remedy)
