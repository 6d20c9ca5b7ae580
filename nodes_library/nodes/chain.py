"""Prompt, model and parser as LCEL, or any Runnable of the user's."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nodes_library import _models as shared
from nodes_library._writing import function, helper, imported, update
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
    collects,
    holds_messages,
    identifier,
    prompt_pieces,
)

_BUILT = ("source", ("form",))
_OWN = ("source", ("runnable",))
_PARSERS = {"text": "StrOutputParser", "list": "CommaSeparatedListOutputParser"}


class Chain(NodeKind):
    id = "chain"
    title = "Chain"
    category = "Models"
    color = "accent"
    icon = "link"
    description = "A prompt, a model and a parser in a row, or a Runnable of your own."
    keywords = "lcel runnable pipeline template 链 管道 模板"
    fields = (
        Field(
            "source",
            "Made of",
            Control.CHOICE,
            "form",
            choices=(("form", "Prompt, model and parser"), ("runnable", "My own Runnable")),
        ),
        replace(shared.MODEL, shown_if=_BUILT),
        replace(shared.SYSTEM, shown_if=_BUILT),
        Field("prompt", "Prompt", Control.PROMPT, required=True, shown_if=_BUILT),
        Field(
            "parser",
            "Read the reply as",
            Control.CHOICE,
            "text",
            choices=(("text", "Text"), ("json", "JSON"), ("list", "A list with commas")),
            shown_if=_BUILT,
        ),
        Field(
            "runnable",
            "Runnable",
            Control.EXPRESSION,
            help="An expression, usually a name from the shared code.",
            required=True,
            shown_if=_OWN,
        ),
        Field("input", "Its input", Control.EXPRESSION, "state", required=True, shown_if=_OWN),
        Field(
            "output",
            "Result goes to",
            Control.STATE_KEY,
            "result",
            required=True,
            access="write",
            key_type="str",
            collects=True,
        ),
        replace(shared.FALLBACK, shown_if=_BUILT),
    )

    def starter(self, part: Part) -> Settings:
        key = next(iter(part.keys), "")
        subject = f"\n\n{{{key}}}" if key.isidentifier() else ""
        return {"prompt": f"Sum this up in one sentence.{subject}"}

    def summary(self, part: Part) -> str:
        made = shared.model_title(part) if part["source"] == "form" else part["runnable"]
        return Text("{chain} → {key}", chain=made, key=part["output"])

    def problems(self, part: Part) -> Iterable[Problem]:
        key, parser = part["output"], part["parser"]
        unfit = ("int", "float", "bool", "dict", *(["str"] if parser == "list" else []))
        if part["source"] == "form" and parser != "json" and base_type(part, key) in unfit:
            message = Text(
                "“{name}” reads its reply as {parser}, which “{key}” cannot hold. "
                "Change the key's type, or how the reply is read.",
                name=part.name,
                parser=parser,
                key=key,
            )
            yield part.problem("wrong-key-type", message, field="output")

    def write(self, part: Part, code: Code) -> Action:
        chain = code.name(f"{identifier(part.name)}_chain")
        if part["source"] == "runnable":
            code.add(f"{chain} = {code.expression(part, 'runnable')}")
            result = f"{chain}.invoke({code.expression(part, 'input')})"
            return function(part, code, [f"return {update({part['output']: result})}"])
        values: dict[str, str] = {}
        roles = (("system", part["system"]), ("human", part["prompt"]))
        messages = [f'("{role}", {_template(text, code, values)})' for role, text in roles if text]
        template = imported(code, "langchain_core.prompts", "ChatPromptTemplate")
        if part["parser"] == "json":
            parser = helper(code, "models.whole_json", "WholeJsonParser")
        else:
            parser = imported(code, "langchain_core.output_parsers", _PARSERS[part["parser"]])
        prompt = code.name(f"{identifier(part.name)}_prompt")
        steps = [prompt, shared.models(part, code), f"{parser}()"]
        if shared.asks_server(part):  # A prompt may be empty once it is filled in.
            steps.insert(1, helper(code, "history.sendable", "sendable"))
        code.add(f"{prompt} = {template}([{', '.join(messages)}])\n{chain} = {' | '.join(steps)}")
        result = "str(result)" if part["parser"] == "text" else "result"
        if holds_messages(part.keys[part["output"]]):
            result = f"[{imported(code, 'langchain_core.messages', 'AIMessage')}(str(result))]"
        elif part["parser"] == "text" and base_type(part, part["output"]) == "list":
            result = f"[{result}]"
        elif part["parser"] == "json" and collects(part.keys[part["output"]]):
            result = "result if isinstance(result, list) else [result]"
        body = [f"result = {chain}.invoke({update(values)})"]
        return function(part, code, [*body, f"return {update({part['output']: result})}"])


def _template(text: str, code: Code, values: dict[str, str]) -> str:
    """`text` in LangChain's own syntax, noting in `values` what each variable stands for."""
    written = ""
    for piece in prompt_pieces(text):
        if isinstance(piece, str):
            written += piece.replace("{", "{{").replace("}", "}}")
        else:
            name = "__".join([piece.key, *piece.path])
            values[name] = code.prompt(str(piece))
            written += f"{{{name}}}"
    return code.text(written)
