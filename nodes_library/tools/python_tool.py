"""A tool that is the user's own function."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from nodes_library._tools import APPROVAL, DESCRIPTION, ToolKind
from studio.model.kinds import (
    Action,
    Code,
    Control,
    Field,
    FunctionFacts,
    Part,
    Problem,
    Settings,
    Text,
    function_facts,
    identifier,
    literal,
)


class PythonTool(ToolKind):
    id = "python"
    title = "Python function"
    icon = "code"
    description = "Your own function. The model sees its docstring and its typed parameters."
    fields = (
        Field(
            "code",
            "Code",
            Control.CODE,
            help="Leave empty to use the function of this name in the shared code.",
        ),
        replace(DESCRIPTION, help="Used instead of the docstring."),
        APPROVAL,
    )

    def starter(self, part: Part) -> Settings:
        name = identifier(part.name, "tool")
        return {
            "code": f'def {name}(text: str) -> str:\n    """Repeat the text."""\n    return text\n'
        }

    def summary(self, part: Part) -> str:
        facts = _facts(part)
        return f"{facts.name}({', '.join(facts.parameters)})"

    def problems(self, part: Part) -> Iterable[Problem]:
        yield from super().problems(part)
        if not _facts(part).name:
            message = Text(
                "The tool “{name}” has no code, and the shared code has no function of "
                "that name. Write one.",
                name=part.name,
            )
            yield part.problem("no-function", message, field="code")
        source = part["code"].strip() or part.project.code
        if "config" in _facts(part).parameters and "RunnableConfig" not in source:
            # LangChain offers it to the model, and then drops the value.
            message = Text(
                "The tool “{name}” cannot have an argument called “config”. "
                "Rename it, or give it the type RunnableConfig.",
                name=part.name,
            )
            yield part.problem("bad-name", message, field="code")

    def write(self, part: Part, code: Code) -> Action:
        facts = _facts(part)
        own = part["code"].strip()
        function = code.function(part, "code").expression if own else code.shared(part.name)
        if "tool" in facts.decorators:
            changed = {"name": part.name, "description": part["description"]}
            given = literal({key: value for key, value in changed.items() if value})
            tool = code.name(f"{identifier(part.name, 'tool')}_tool")
            code.add(f"{tool} = {function}.model_copy(update={given})")
        else:
            unsaid = (
                [] if facts.doc or part["description"] else [f"description={literal(part.name)}"]
            )
            tool = self.as_tool(part, code, function, *unsaid)
        return Action(tool, facts.is_async, is_function=False)


def _facts(part: Part) -> FunctionFacts:
    if part["code"].strip():
        return function_facts(part["code"])
    return function_facts(part.project.code, part.name)
