"""The Python for each row."""

from __future__ import annotations

from nodes_library._middleware.form import rows_of
from nodes_library._tools import tool_failed, tool_list
from nodes_library._writing import helper, imported
from studio.model.kinds import Code, Part, literal

MODULE = "langchain.agents.middleware"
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


def pii_type(row: Part, agent: Part) -> str:
    own = rows_of(agent, "pattern")
    return f"private_{own.index(row) + 1}" if row in own else str(row["pii"])


def _pii(row: Part, agent: Part, code: Code) -> str:
    return call(
        code,
        "PIIMiddleware",
        literal(pii_type(row, agent)),
        f"detector={literal(row['pattern'])}" if row["kind"] == "pattern" else "",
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


_WRITERS = {
    "summarise": _summarise,
    "clear_results": _clear_results,
    "model_limit": _model_limit,
    "tool_limit": _tool_limit,
    "model_retry": _model_retry,
    "tool_retry": _tool_retry,
    "fallback": _fallback,
    "pii": _pii,
    "pattern": _pii,
    "todos": _todos,
    "select_tools": _select_tools,
    "approval": _approval,
    "python": _python,
}


def write_rows(agent: Part, code: Code) -> list[str]:
    written = (_WRITERS[row["kind"]](row, agent, code) for row in agent.rows("middleware"))
    return list(filter(None, written))
