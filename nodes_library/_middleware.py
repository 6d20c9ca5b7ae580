"""An agent's middleware: the rows of its form, and the LangChain class that each one writes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from nodes_library._tools import tool_failed, tool_list
from nodes_library._writing import helper, imported
from studio.model.kinds import Code, Control, Field, Part, Problem, Text, literal

MODULE = "langchain.agents.middleware"

SUMMARY_FIELDS = (
    Field(
        "summarise_at",
        "Summarise at (tokens)",
        Control.INTEGER,
        8000,
        help="A shorter conversation is left as it is.",
        minimum=1,
    ),
    Field(
        "keep_tokens",
        "Keep the latest (tokens)",
        Control.INTEGER,
        2000,
        help="These stay word for word, and the summary replaces the rest.",
        minimum=1,
    ),
)
_PII = (
    ("email", "Email addresses"),
    ("credit_card", "Card numbers"),
    ("ip", "IP addresses"),
    ("mac_address", "MAC addresses"),
    ("url", "Web addresses"),
)
_DECISIONS = {
    "edit": ["approve", "edit", "reject"],
    "approve": ["approve", "reject"],
    "respond": ["approve", "edit", "reject", "respond"],
}


def call(code: Code, name: str, *arguments: str) -> str:
    return f"{imported(code, MODULE, name)}({', '.join(filter(None, arguments))})"


def summariser(part: Part, code: Code, model: str) -> str:
    return call(
        code,
        "SummarizationMiddleware",
        code.resource("models", model).expression,
        f'trigger=("tokens", {part["summarise_at"]})',
        f'keep=("tokens", {part["keep_tokens"]})',
        _counter(code),
        "trim_tokens_to_summarize=None",  # By default, all but the last 4,000 are lost unread.
    )


def summary_problems(part: Part) -> Iterator[Problem]:
    if part["keep_tokens"] >= part["summarise_at"]:
        message = Text(
            "“{name}” keeps as many tokens as it summarises at, so it would summarise "
            "every time. Keep fewer.",
            name=part.name,
        )
        yield part.problem("bad-value", message, field="keep_tokens")


def model_limit(code: Code, limit: int, then: str = "error") -> str:
    # An agent's thread lasts for one run of its node. A `run_limit` would restart at each pause.
    return call(
        code, "ModelCallLimitMiddleware", f"thread_limit={limit}", f"exit_behavior={literal(then)}"
    )


def fallback(code: Code, names: list[str]) -> str:
    models = (code.resource("models", name).expression for name in names)
    return call(code, "ModelFallbackMiddleware", *models)


def _counter(code: Code) -> str:
    return f"token_counter={helper(code, 'history.tokens', 'count_tokens')}"


def _summarise(row: Part, agent: Part, code: Code) -> str:
    return summariser(row, code, row["model"] or agent["model"])


def _model_limit(row: Part, agent: Part, code: Code) -> str:
    return model_limit(code, row["limit"], row["at_limit"])


def _tool_limit(row: Part, agent: Part, code: Code) -> str:
    return call(
        code,
        "ToolCallLimitMiddleware",
        f"tool_name={literal(row['tool'])}" if row["tool"] else "",
        f"thread_limit={row['limit']}",
        f"exit_behavior={literal(row['past_limit'])}",
    )


def _model_retry(row: Part, agent: Part, code: Code) -> str:
    # By default the error's text would stand as the model's answer.
    return call(code, "ModelRetryMiddleware", *_retries(row), 'on_failure="error"')


def _tool_retry(row: Part, agent: Part, code: Code) -> str:
    return call(
        code,
        "ToolRetryMiddleware",
        *_retries(row),
        f"tools={tool_list(agent, code, row['tools']).expression}" if row["tools"] else "",
        f"on_failure={tool_failed(code) if row['report_errors'] else literal('error')}",
    )


def _retries(row: Part) -> list[str]:
    return [f"max_retries={row['retries']}", f"initial_delay={literal(row['wait'])}"]


def _fallback(row: Part, agent: Part, code: Code) -> str:
    """An agent takes this class once, so the first row names the models of all."""
    rows = rows_of(agent, "fallback")
    names = [agent["fallback"], *(each["fallback"] for each in rows)]
    return fallback(code, list(filter(None, names))) if row is rows[0] else ""


def _clear_results(row: Part, agent: Part, code: Code) -> str:
    edit = call(code, "ClearToolUsesEdit", f"trigger={row['clear_at']}", f"keep={row['keep']}")
    return call(code, "ContextEditingMiddleware", f"edits=[{edit}]", _counter(code))


def _pii(row: Part, agent: Part, code: Code) -> str:
    own = rows_of(agent, "pattern")
    is_own = row in own
    return call(
        code,
        "PIIMiddleware",
        literal(f"private_{own.index(row) + 1}" if is_own else row["pii"]),
        f"detector={literal(row['pattern'])}" if is_own else "",
        f"strategy={literal(row['strategy'])}",
        "apply_to_tool_results=True" if row["in_results"] else "",
        "apply_to_output=True" if row["in_replies"] else "",
    )


def _todos(row: Part, agent: Part, code: Code) -> str:
    return call(code, "TodoListMiddleware")


def _select_tools(row: Part, agent: Part, code: Code) -> str:
    always = tool_list(agent, code, row["always"]).expression
    return call(
        code,
        "LLMToolSelectorMiddleware",
        f"model={code.resource('models', row['model']).expression}" if row["model"] else "",
        f"max_tools={row['max_tools']}",
        f"always_include=[each.name for each in {always}]" if row["always"] else "",
    )


def _approval(row: Part, agent: Part, code: Code) -> str:
    tools = tool_list(agent, code, row["tools"] or agent["tools"]).expression
    allowed = literal({"allowed_decisions": _DECISIONS[row["decisions"]]})
    # In the other mode answers go by order, and a malformed one is saved and fails every resume.
    return call(
        code,
        "HumanInTheLoopMiddleware",
        f"{{each.name: {allowed} for each in {tools}}}",
        'interrupt_mode="per_call"',
    )


def _python(row: Part, agent: Part, code: Code) -> str:
    return code.expression(row, "python")


@dataclass(frozen=True)
class _Sort:
    title: str
    write: Callable[[Part, Part, Code], str]
    fields: tuple[Field, ...]
    differs_by: tuple[str, ...] | None = ()
    """The settings that let an agent have two; `None` if it may have any number."""


_MODEL = Field("model", "Model", Control.MODEL, help="Leave empty for the agent's own.")
_LIMIT = Field("limit", "Most calls", Control.INTEGER, 10, minimum=1)
_TOOLS = Field("tools", "Tools", Control.TOOLS, (), placeholder="Leave empty for all the agent's.")
_RETRIES = (
    Field("retries", "Retries", Control.INTEGER, 2, minimum=1),
    Field("wait", "First wait (s)", Control.NUMBER, 1, help="It doubles each time.", minimum=0),
)
_HIDING = (
    Field(
        "strategy",
        "When found",
        Control.CHOICE,
        "redact",
        choices=(
            ("redact", "Replace it"),
            ("mask", "Show only a part"),
            ("hash", "Replace it with a hash"),
            ("block", "Fail"),
        ),
    ),
    Field("in_results", "Also in tool results", Control.FLAG, True),
    Field("in_replies", "Also in replies", Control.FLAG, False),
)
_SORTS = {
    "summarise": _Sort("Summarise the conversation", _summarise, (_MODEL, *SUMMARY_FIELDS)),
    "clear_results": _Sort(
        "Clear old tool results",
        _clear_results,
        (
            Field("clear_at", "Clear at (tokens)", Control.INTEGER, 20000, minimum=1),
            Field("keep", "Results to keep", Control.INTEGER, 3, minimum=1),
        ),
    ),
    "model_limit": _Sort(
        "Limit model calls",
        _model_limit,
        (
            _LIMIT,
            Field(
                "at_limit",
                "At the limit",
                Control.CHOICE,
                "error",
                choices=(("error", "Fail"), ("end", "Say so, and go on")),
            ),
        ),
    ),
    "tool_limit": _Sort(
        "Limit tool calls",
        _tool_limit,
        (
            _LIMIT,
            Field("tool", "Tool", Control.TOOL, help="Leave empty to count all calls."),
            Field(
                "past_limit",
                "Past the limit",
                Control.CHOICE,
                "continue",
                choices=(("continue", "Refuse the call"), ("error", "Fail")),
            ),
        ),
        ("tool",),
    ),
    "model_retry": _Sort("Retry the model", _model_retry, _RETRIES),
    "tool_retry": _Sort(
        "Retry tools",
        _tool_retry,
        (
            _TOOLS,
            *_RETRIES,
            Field("report_errors", "Tell the model when a tool fails", Control.FLAG, False),
        ),
    ),
    "fallback": _Sort(
        "Fall back to another model",
        _fallback,
        (Field("fallback", "Fallback model", Control.MODEL, required=True),),
        None,
    ),
    "pii": _Sort(
        "Hide personal data",
        _pii,
        (Field("pii", "Look for", Control.CHOICE, "email", choices=_PII), *_HIDING),
        ("pii",),
    ),
    "pattern": _Sort(
        "Hide what matches a pattern",
        _pii,
        (Field("pattern", "Regular expression", required=True), *_HIDING),
        ("pattern",),
    ),
    "todos": _Sort(
        "Keep a todo list",
        _todos,
        (
            Field(
                "todos",
                "The list goes to",
                Control.STATE_KEY,
                access="write",
                key_type="list[dict]",
                gives=("list",),
            ),
        ),
    ),
    "select_tools": _Sort(
        "Select tools first",
        _select_tools,
        (
            _MODEL,
            Field("max_tools", "Most tools", Control.INTEGER, 3, minimum=1),
            Field("always", "Always offer", Control.TOOLS, ()),
        ),
    ),
    "approval": _Sort(
        "Ask a person first",
        _approval,
        (
            _TOOLS,
            Field(
                "decisions",
                "The person may",
                Control.CHOICE,
                "edit",
                choices=(
                    ("approve", "Approve or reject"),
                    ("edit", "Also edit"),
                    ("respond", "Also edit, or answer for the tool"),
                ),
            ),
        ),
    ),
    "python": _Sort(
        "Python",
        _python,
        (
            Field(
                "python",
                "Middleware",
                Control.EXPRESSION,
                help="One of LangChain's classes, or a name from the shared code.",
                placeholder="ModelRefusalMiddleware()",
                required=True,
            ),
        ),
        ("python",),
    ),
}


def _columns() -> Iterator[Field]:
    titles = tuple((name, sort.title) for name, sort in _SORTS.items())
    yield Field("kind", "Does", Control.CHOICE, "summarise", choices=titles)
    for field in dict.fromkeys(field for sort in _SORTS.values() for field in sort.fields):
        having = tuple(name for name, sort in _SORTS.items() if field in sort.fields)
        yield replace(field, shown_if=("kind", having))


MIDDLEWARE = Field(
    "middleware",
    "Middleware",
    Control.ROWS,
    (),
    help="Each wraps those below it.",
    columns=tuple(_columns()),
)


def rows_of(agent: Part, *sorts: str) -> list[Part]:
    return [row for row in agent.rows("middleware") if row["kind"] in sorts]


def rewrites_history(agent: Part) -> bool:
    """Whether its middleware may change or remove the messages that it was given."""
    return bool(rows_of(agent, "summarise", "pii", "pattern", "python"))


def write_rows(agent: Part, code: Code) -> list[str]:
    written = (_SORTS[row["kind"]].write(row, agent, code) for row in agent.rows("middleware"))
    return list(filter(None, written))


def middleware_problems(agent: Part) -> Iterator[Problem]:
    seen = set()
    for row in agent.rows("middleware"):
        sort = _SORTS[row["kind"]]
        identity = (row["kind"], *(row[key] for key in sort.differs_by or ()))
        if sort.differs_by is not None and identity in seen:
            message = Text("“{name}” has the same middleware twice. Remove one.", name=agent.name)
            yield row.problem("bad-value", message)
        seen.add(identity)
        named = (row[field.key] for field in sort.fields if field.control is Control.TOOLS)
        for tool in (name for names in named for name in names if name not in agent["tools"]):
            message = Text(
                "The middleware of “{name}” names “{tool}”, which is not one of its tools.",
                name=agent.name,
                tool=tool,
            )
            yield row.problem("bad-value", message)
    for row in rows_of(agent, "summarise"):
        yield from summary_problems(row)
    for row in rows_of(agent, "pattern"):
        yield from _pattern_problems(row)
    if rows_of(agent, "model_limit") and "max_calls" in agent.settings:
        message = Text("“{name}” limits its model calls twice. Remove one.", name=agent.name)
        fix = agent.fix(Text("Keep the middleware's limit"), max_calls=None)
        yield agent.problem("bad-value", message, field="max_calls", fix=fix)


def _pattern_problems(row: Part) -> Iterator[Problem]:
    try:
        is_usable = not re.compile(row["pattern"]).fullmatch("")
    except re.error:
        is_usable = False
    if not is_usable:
        message = Text(
            "The pattern in “{name}” must be a regular expression that matches some text.",
            name=row.name,
        )
        yield row.problem("bad-value", message)
