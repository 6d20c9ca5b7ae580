"""Asks a person, and waits."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nodes_library._writing import QUESTIONS, bare, function, helper, imported, typed, update
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    NodeKind,
    Part,
    Problem,
    Settings,
    Text,
    base_type,
    holds_messages,
    json_schema,
    literal,
    parse_schema,
    split_choices,
)

_JSON_TYPES = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "list": "array",
    "dict": "object",
}


def answer_schema(part: Part, key: str) -> dict[str, Any]:
    """A JSON schema from which the form for a value of `key` is built."""
    schema = parse_schema(part.keys[key].type)
    optional = {"nullable": True} if schema.is_optional else {}
    if schema.fields or schema.choices:
        return json_schema(schema) | optional
    sort = "str" if holds_messages(part.keys[key]) else base_type(part, key)
    return {"type": _JSON_TYPES[sort], **optional} if sort in _JSON_TYPES else {}


class AskingKind(NodeKind):
    category = "People"
    color = "purple"
    asks = True

    def packages(self, part: Part) -> Mapping[str, str]:
        return QUESTIONS


class Ask(AskingKind):
    id = "ask"
    title = "Ask a person"
    icon = "chat-circle-dots"
    description = "Pauses the run with a question, and saves the answer."
    keywords = "human input question user interrupt 询问 提问 输入 人工"
    fields = (
        Field("question", "Question", Control.PROMPT, required=True),
        Field(
            "output",
            "Answer goes to",
            Control.STATE_KEY,
            "answer",
            help="Its type decides the form. A list of messages gets the answer as the user's.",
            required=True,
            access="write",
            key_type="str",
        ),
        Field("choices", "One of", help="Leave empty for any answer.", placeholder="red, green"),
    )

    def starter(self, part: Part) -> Settings:
        return {"question": "What should happen next?"}

    def summary(self, part: Part) -> str:
        return Text("asks for {key}", key=part["output"])

    def choices(self, part: Part) -> Mapping[str, Sequence[str]]:
        is_text = base_type(part, part["output"]) == "str"
        return {part["output"]: split_choices(part["choices"])} if is_text else {}

    def problems(self, part: Part) -> Iterable[Problem]:
        sort = base_type(part, part["output"])
        is_many = sort in ("list", "dict") and not holds_messages(part.keys[part["output"]])
        if part["choices"] and (is_many or None in _options(part)):
            message = Text(
                "A choice in “{name}” is not a {type}, as “{key}” is. Correct it.",
                name=part.name,
                type=sort,
                key=part["output"],
            )
            yield part.problem("bad-value", message, field="choices")

    def write(self, part: Part, code: Code) -> Action:
        key, options = part["output"], _options(part)
        schema = {**answer_schema(part, key), **({"enum": options} if options else {})}
        question = bare(code.prompt(part["question"]))
        if schema:
            ask = f"{helper(code, 'people.asking', 'ask_person')}({question}, {literal(schema)})"
        else:
            ask = f"{imported(code, 'langgraph.types', 'interrupt')}({question})"
        body, value = [f"answer = {ask}"], "answer"
        if holds_messages(part.keys[key]):
            value = f"[{imported(code, 'langchain_core.messages', 'HumanMessage')}(answer)]"
        return function(part, code, [*body, f"return {update({key: value})}"])


def _options(part: Part) -> list[object]:
    return [typed(text, base_type(part, part["output"])) for text in split_choices(part["choices"])]
