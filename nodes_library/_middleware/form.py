"""The rows that the form offers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from studio.model.kinds import Control, Field, Part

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


@dataclass(frozen=True)
class _Sort:
    title: str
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
SORTS = {
    "summarise": _Sort("Summarise the conversation", (_MODEL, *SUMMARY_FIELDS)),
    "clear_results": _Sort(
        "Clear old tool results",
        (
            Field("clear_at", "Clear at (tokens)", Control.INTEGER, 20000, minimum=1),
            Field("keep", "Results to keep", Control.INTEGER, 3, minimum=1),
        ),
    ),
    "model_limit": _Sort(
        "Limit model calls",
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
    "model_retry": _Sort("Retry the model", _RETRIES),
    "tool_retry": _Sort(
        "Retry tools",
        (
            _TOOLS,
            *_RETRIES,
            Field("report_errors", "Tell the model when a tool fails", Control.FLAG, False),
        ),
    ),
    "fallback": _Sort(
        "Fall back to another model",
        (Field("fallback", "Fallback model", Control.MODEL, required=True),),
        None,
    ),
    "pii": _Sort(
        "Hide personal data",
        (Field("pii", "Look for", Control.CHOICE, "email", choices=_PII), *_HIDING),
        ("pii",),
    ),
    "pattern": _Sort(
        "Hide what matches a pattern",
        (Field("pattern", "Regular expression", required=True), *_HIDING),
        ("pattern",),
    ),
    "todos": _Sort(
        "Keep a todo list",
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
        (
            _MODEL,
            Field("max_tools", "Most tools", Control.INTEGER, 3, minimum=1),
            Field("always", "Always offer", Control.TOOLS, ()),
        ),
    ),
    "approval": _Sort(
        "Ask a person first",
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
    titles = tuple((name, sort.title) for name, sort in SORTS.items())
    yield Field("kind", "Does", Control.CHOICE, "summarise", choices=titles)
    for field in dict.fromkeys(field for sort in SORTS.values() for field in sort.fields):
        having = tuple(name for name, sort in SORTS.items() if field in sort.fields)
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
